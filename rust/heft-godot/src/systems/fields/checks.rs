//! Notices what the game has done to the bodies that a field has claimed.

use heft_core::field::Item;

use super::carrier::Carrier;
use super::claim::{Claim, describe, describe_motion};
use super::components::FieldComponents;
use crate::world::World;

impl Carrier {
    /// Reads the bodies that the engine moves, and lets go of those that cannot stay.
    pub(super) fn refresh(
        &mut self,
        components: &FieldComponents,
        fresh: &mut Item,
        world: &mut World,
    ) {
        for (id, claim) in &self.claims {
            match world.bodies.get_mut(claim.body) {
                Some(record) => _ = record.ignore_parent(),
                None => self.field.remove(*id),
            }
        }
        let mut lost = Vec::new();
        for item in self.field.pulled_mut() {
            let stays = (self.claims.get_mut(&item.id))
                .and_then(|claim| read(claim, item, false, components, world));
            lost.extend(stays.is_none().then_some(item.id));
        }
        let cargo = &mut self.field.cargo;
        for (turn, id) in cargo.due_for_checks(world.physics.tick).enumerate() {
            let Some(claim) = self.claims.get_mut(&id) else {
                continue;
            };
            let stays = match turn {
                0 => read(claim, fresh, true, components, world),
                _ => claim.check(world),
            };
            if stays.is_none() {
                lost.push(id);
            } else if turn == 0 && (!cargo.is_welded() || cargo.is_stale(fresh)) {
                cargo.refresh(fresh);
            }
        }
        lost.into_iter().for_each(|id| self.field.remove(id));
    }
}

/// Fills `item` from a claimed body. `None` if it cannot stay.
fn read(
    claim: &mut Claim,
    item: &mut Item,
    with_shape: bool,
    components: &FieldComponents,
    world: &mut World,
) -> Option<()> {
    claim.check(world)?;
    let (component, rigid) = (
        components.active_on(claim.body.id, world)?,
        world.read(claim.body)?,
    );
    if with_shape {
        claim.placement = rigid.placement;
        describe(claim.body, &rigid, item, world)?;
    }
    let node = world.bodies.node(claim.body)?;
    describe_motion(node, &rigid, item);
    item.grip = component.socket_on(node).unwrap_or(item.center);
    Some(())
}
