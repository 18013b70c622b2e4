//! Finds the bodies that a field may move, and pushes or claims them.

use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::prelude::*;
use heft_core::field::{FieldMode, Item, push};

use super::carrier::Carrier;
use super::claim::{Claim, describe, describe_motion};
use super::components::FieldComponents;
use crate::engine::convert::vector3;
use crate::engine::{self, Found, Placement, Rigid, Search, server};
use crate::systems::holding::Holding;
use crate::world::{Controller, Surroundings, World};

struct Candidate {
    node: Gd<RigidBody3D>,
    placement: Placement,
    gravity: Vec3,
    /// Its index in `items`.
    item: usize,
}

/// What the fields share: the components, and memory for their queries.
#[derive(Default)]
pub(super) struct FieldQuery {
    pub components: FieldComponents,
    pub around: Surroundings,
    pub item: Item,
    found: Vec<Found>,
    items: Vec<Item>,
    candidates: Vec<Candidate>,
    /// What does not block the field's sight.
    transparent: Vec<Rid>,
}

impl FieldQuery {
    /// Pushes, or claims if the field is still taking. `mask` is for the bodies that it moves.
    pub fn act(&mut self, carrier: &mut Carrier, mask: u32, holding: &Holding, world: &mut World) {
        let is_pushing = carrier.field.mode() == FieldMode::Push;
        if !(is_pushing || carrier.field.is_taking() && carrier.field.has_room_for(0.0)) {
            return;
        }
        self.gather(carrier, mask, holding, world);
        // The bits of a float that is not negative are in its order.
        let distance = |candidate: &Candidate| {
            carrier
                .field
                .distance_to(&self.items[candidate.item])
                .to_bits()
        };
        self.candidates.sort_by_cached_key(distance);

        let controller = Controller::Field(carrier.id);
        for Candidate {
            mut node,
            placement,
            gravity,
            item,
        } in self.candidates.drain(..)
        {
            let (item, field, id) = (&self.items[item], &mut carrier.field, node.instance_id());
            let (center, mass, dt) = (item.center_position(), item.mass.mass, world.dt());
            let is_in_sight = |world: &mut World| {
                let walls =
                    Search::bodies(carrier.space, node.get_collision_mask(), &self.transparent);
                world
                    .physics
                    .ray(walls, field.owner().translation, center)
                    .is_none()
                    && world.can_reach(field.owner().translation, center, &[])
            };
            if is_pushing {
                let seconds = (!field.is_starting()).then_some(dt);
                let gain = push(
                    &field.settings,
                    field.owner(),
                    (center, item.velocity.linear),
                    (mass, gravity),
                    seconds,
                );
                if gain.length_squared().is_normal() && is_in_sight(world) {
                    node.apply_central_impulse(vector3(gain * mass));
                }
            } else if controller.outranks(world.bodies.controller(id))
                && field.has_room_for(mass)
                && is_in_sight(world)
                && let Some(body) = world.bodies.enter(id)
                && field.claim(item)
            {
                world.bodies.take_control(body, controller);
                world.pass_through(body, &carrier.companions);
                carrier
                    .claims
                    .insert(item.id, Claim::new(body, &node, placement));
            }
        }
    }

    fn gather(&mut self, carrier: &Carrier, mask: u32, holding: &Holding, world: &mut World) {
        let (field, region) = (&carrier.field, carrier.field.settings.region);
        let center = field.owner().transform_point(region.center());
        let mut found = std::mem::take(&mut self.found);
        found.clear();
        self.transparent.clone_from(&carrier.own);
        let search = Search::bodies(carrier.space, mask, &self.transparent);
        world
            .physics
            .overlaps(search, center, region.radius(), &mut found);
        found.dedup_by_key(|found| found.rid);
        for body in &found {
            self.consider(body, carrier, holding, world);
        }
        self.found = found;
    }

    /// Adds a body to the candidates if the field may move it and reaches it.
    fn consider(
        &mut self,
        found: &Found,
        carrier: &Carrier,
        holding: &Holding,
        world: &mut World,
    ) -> Option<()> {
        let (id, field) = (found.node?, &carrier.field);
        let controller = world.bodies.controller(id);
        if matches!(controller, Controller::Field(_) | Controller::Hand)
            || holding.hold_on(id).is_some()
        {
            self.transparent.push(found.rid);
            return None;
        }
        let component = self.components.active_on(id, world)?;
        // A suspended pearl is static in the server alone.
        let node =
            engine::node::<RigidBody3D>(id).filter(|_| server::fixed_mode(found.rid).is_none())?;
        self.transparent.push(found.rid);
        let is_ridden =
            || engine::node(carrier.wearer).is_some_and(|wearer| world.rigs.rides(&wearer, id));
        if controller == Controller::Pearl || carrier.footing.contains(&found.rid) || is_ridden() {
            return None;
        }
        let (rigid, index) = (Rigid::read(found.rid)?, self.candidates.len());
        self.items
            .resize_with(self.items.len().max(index + 1), Item::default);
        let item = &mut self.items[index];
        describe_motion(&node, &rigid, item);
        // A push needs a shape only to tell whether it reaches over the field's edge.
        if field.mode() == FieldMode::Pull || !field.contains(item.center_position()) {
            describe(world.bodies.enter(id)?, &rigid, item, world)?;
            item.grip = component.socket_on(&node).unwrap_or(item.center);
        }
        let candidate = Candidate {
            node,
            placement: rigid.placement,
            gravity: rigid.gravity,
            item: index,
        };
        field.reaches(item).then(|| self.candidates.push(candidate))
    }
}
