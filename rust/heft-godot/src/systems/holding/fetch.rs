//! Finds what an empty hand points at, beyond its own reach.

use glam::Vec3;
use godot::prelude::*;
use heft_core::grip::aim_at;
use heft_core::math::Pose;

use super::hand::Hand;
use super::hold::is_available;
use crate::engine::convert::vec3;
use crate::engine::{Search, server, space_of};
use crate::world::{BodyHandle, Controller, World};

/// Every grabbable is looked at, so it is done only this often.
const TICKS_BETWEEN_LOOKS: u64 = 3;
/// No part of a thing that can be fetched is further than this from its origin.
const LONGEST_THING: f32 = 1.5;
/// The tangent of the widest angle at which a thing is kept.
const WIDEST_SLOPE: f32 = 0.37;
/// Godot Physics lets a thing rest up to a centimetre inside the floor.
const SINKING: f32 = 0.015;
/// A hand fetches up to a quarter of what it can lift: 10 kg by default.
const FETCHED_MASS_PER_NEWTON: f32 = 0.0255;

impl Hand {
    /// `own` is its body.
    pub(super) fn point(&mut self, own: Option<Rid>, world: &mut World) -> Option<InstanceId> {
        if self.profile.reach_distance == 0.0 {
            self.pointer = Default::default();
        } else if world.physics.tick.is_multiple_of(TICKS_BETWEEN_LOOKS) {
            let aim = self.tracker.aim()?;
            let things: Vec<BodyHandle> = world.bodies.grabbables().collect();
            let seen: Vec<_> = things
                .into_iter()
                .filter_map(|body| Some((body.id, self.angle_to(body, &aim, own, world)?)))
                .collect();
            self.pointer
                .update(&seen, TICKS_BETWEEN_LOOKS as f32 * world.clock.tick_seconds);
        }
        self.pointer
            .chosen()
            .filter(|body| world.bodies.find(*body).is_some())
    }

    fn angle_to(
        &self,
        body: BodyHandle,
        aim: &Pose,
        own: Option<Rid>,
        world: &mut World,
    ) -> Option<f32> {
        let (node, scale) = (world.bodies.node(body)?, self.tracker.model.world_scale());
        let (place, range) = (
            aim.inverse_transform_point(vec3(node.get_global_position())),
            self.profile.reach_distance * scale,
        );
        let margin = LONGEST_THING * scale;
        let is_free = world.bodies.controller(body.id) <= Controller::Flight
            || world
                .seats
                .of(body.id)
                .is_some_and(|seat| seat.seating.is_fetchable);
        if !(-margin..range + margin).contains(&-place.z)
            || place.truncate().length() > margin - place.z * WIDEST_SLOPE
            || !is_free
        {
            return None;
        }
        let (space, mask) = (
            space_of(self.tracker.node.get()?),
            node.get_collision_mask(),
        );
        (node.get_collision_layer() & self.profile.mask != 0
            && is_available(body, world)
            && server::space(body.rid) == space)
            .then_some(())?;
        let placement = world.bodies.placement(body)?;
        let (point, angle) = aim_at(
            aim,
            &world.recent_bounds(body, placement.stretch)?,
            &placement.pose,
        );
        (self.pointer.is_in_cone(body.id, angle) && point.distance(aim.translation) < range)
            .then_some(())?;
        let group = if world.seats.of(body.id).is_some() {
            None
        } else {
            Some(world.group_of(body))
        };
        let mass = group.as_ref().map_or(world.mass_of(body), |group| {
            if group.is_anchored {
                f32::MAX
            } else {
                group.mass
            }
        });
        (mass <= FETCHED_MASS_PER_NEWTON * self.profile.strength.force).then_some(())?;
        let mut parts = group.map_or(vec![body], |group| group.bodies);
        world.welds.list_parts(body.id, &mut parts);
        let player = world
            .player_of(self.tracker.rig_id())
            .and_then(|player| world.bodies.find(player.character));
        let passed: Vec<Rid> = parts
            .iter()
            .chain(&player)
            .map(|part| part.rid)
            .chain(own)
            .collect();
        let mut is_seen = |target: Vec3| {
            world
                .physics
                .ray(
                    Search::bodies(space, mask, &passed),
                    aim.translation,
                    target,
                )
                .is_none()
                && world.can_reach(aim.translation, target, &passed)
        };
        (is_seen(point) || is_seen(point + Vec3::Y * SINKING)).then_some(angle)
    }
}
