//! Finds the bodies that a field may move, and pushes or claims them.

use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use heft_core::dynamics::Scene;
use heft_core::field::{FieldMode, Item, push};

use super::body::{describe, describe_motion, socket};
use super::carrier::Carrier;
use super::claim::Claim;
use super::{Bodies, Tools, footing};
use crate::engine::convert::{Placement, vector3};
use crate::engine::{self, Found, Rigid, Search};
use crate::holding::Grabbable;

struct Candidate {
    node: Gd<RigidBody3D>,
    placement: Placement,
    gravity: glam::Vec3,
    /// Its index in `items`.
    item: usize,
}

/// Memory that the fields share.
#[derive(Default)]
pub struct Reach {
    pub scene: Scene,
    pub item: Item,
    found: Vec<Found>,
    items: Vec<Item>,
    candidates: Vec<Candidate>,
    /// What does not block the field's sight.
    clear: Vec<Rid>,
}

impl Reach {
    /// Pushes, or claims if the field is still taking. `mask` is for the bodies that it moves.
    pub fn act(
        &mut self,
        carrier: &mut Carrier,
        mask: u32,
        bodies: &mut Bodies,
        tools: &mut Tools,
    ) {
        let pushing = carrier.field.mode() == FieldMode::Push;
        if !pushing && !carrier.field.is_taking() {
            return;
        }
        self.gather(carrier, mask, bodies, tools);
        let (field, items) = (&carrier.field, &self.items);
        let distance = |candidate: &Candidate| field.distance_to(&items[candidate.item]);
        self.candidates
            .sort_by(|a, b| distance(a).total_cmp(&distance(b)));

        for Candidate {
            mut node,
            placement,
            gravity,
            item,
        } in self.candidates.drain(..)
        {
            let (item, field) = (&self.items[item], &mut carrier.field);
            let (center, mass) = (item.center_position(), item.mass.mass);
            let mut is_in_sight = || {
                let walls = Search::bodies(carrier.space, node.get_collision_mask(), &self.clear);
                tools
                    .physics
                    .ray(walls, field.owner().translation, center)
                    .is_none()
            };
            if pushing {
                let seconds = (!field.is_starting()).then(|| tools.clock.dt());
                let gain = push(
                    &field.settings,
                    field.owner(),
                    (center, item.velocity.linear),
                    (mass, gravity),
                    seconds,
                );
                if gain.length_squared().is_normal() && is_in_sight() {
                    node.apply_central_impulse(vector3(gain * mass));
                }
            } else if !Grabbable::find(node.instance_id()).is_some_and(|body| body.is_mechanism())
                && field.has_room_for(mass)
                && is_in_sight()
                && field.claim(item)
            {
                tools.releases.take(&node, &carrier.companions);
                bodies.owners.insert(node.instance_id(), carrier.id);
                carrier.claims.insert(item.id, Claim::new(node, placement));
            }
        }
    }

    fn gather(&mut self, carrier: &Carrier, mask: u32, bodies: &Bodies, tools: &mut Tools) {
        let (field, region) = (&carrier.field, carrier.field.settings.region);
        let center = field.owner().transform_point(region.center());
        self.found.clear();
        self.clear.clone_from(carrier.own_bodies());
        tools.physics.overlaps(
            Search::bodies(carrier.space, mask, &self.clear),
            center,
            region.radius(),
            &mut self.found,
        );
        self.found.dedup_by_key(|found| found.rid);
        for found in &self.found {
            let Some(id) = found.node else { continue };
            if bodies.owners.contains_key(&id) || tools.holding.hold_on(id).is_some() {
                self.clear.push(found.rid);
                continue;
            }
            let (Some(component), Some(node)) =
                (bodies.component_of(id), engine::node::<RigidBody3D>(id))
            else {
                continue;
            };
            // A suspended pearl is static in the server alone.
            if node.is_freeze_enabled()
                || PhysicsServer3D::singleton().body_get_mode(found.rid) == BodyMode::STATIC
            {
                continue;
            }
            self.clear.push(found.rid);
            if carrier.footing.contains(&found.rid)
                || footing::rides(carrier.wearer, &node)
                || tools.movers.has(found.rid)
            {
                continue;
            }
            let Some(rigid) = Rigid::read(found.rid) else {
                continue;
            };
            let index = self.candidates.len();
            if index == self.items.len() {
                self.items.push(Item::default());
            }
            let item = &mut self.items[index];
            describe_motion(&node, &rigid, item);
            // A push needs a shape only to tell whether it reaches over the field's edge.
            if field.mode() == FieldMode::Pull || !field.contains(item.center_position()) {
                describe(&node, &rigid, tools.physics, item);
                item.grip = socket(&component, &node).unwrap_or(item.center);
            }
            if field.reaches(item) {
                self.candidates.push(Candidate {
                    node,
                    placement: rigid.placement,
                    gravity: rigid.gravity,
                    item: index,
                });
            }
        }
    }
}
