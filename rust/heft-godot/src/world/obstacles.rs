//! The bodies around one place, for questions that are asked outside the solve.

use glam::Vec3;
use godot::prelude::*;
use heft_core::dynamics::{Body, Scene};
use heft_core::geometry::{Collider, find_free_pose, has_passage};
use heft_core::math::Pose;

use super::filter::are_excepted;
use super::{Controller, World};
use crate::engine::{Found, Search};

/// How far from the player a teleported body may be put: within an arm's reach.
const FREE_POSE_RANGE: f32 = 1.0;

#[derive(Default)]
pub struct Surroundings {
    scene: Scene,
    found: Vec<Found>,
}

impl Surroundings {
    pub fn clear(&mut self) {
        self.scene.clear();
    }

    /// Finds the bodies in a sphere that `owner` would collide with.
    pub fn gather(
        &mut self,
        search: Search,
        owner: InstanceId,
        (center, radius): (Vec3, f32),
        dt: f32,
        world: &mut World,
    ) {
        self.found.clear();
        self.scene.clear();
        world
            .physics
            .overlaps(search, center, radius, &mut self.found);
        for body in self.found.chunk_by(|a, b| a.rid == b.rid) {
            if !body[0].node.is_some_and(|other| are_excepted(owner, other)) {
                world
                    .physics
                    .add_obstacle(body, center, radius, dt, &mut self.scene);
            }
        }
    }

    pub fn bodies(&self) -> &[Body] {
        self.scene.bodies()
    }

    pub fn obstacles(&self) -> impl Iterator<Item = (&Collider, Pose)> + Clone {
        self.bodies().iter().map(|body| (&body.collider, body.pose))
    }

    /// The bodies in a sphere, each where the server has it.
    pub fn of(search: Search, owner: InstanceId, sphere: (Vec3, f32), world: &mut World) -> Self {
        let mut around = Self::default();
        around.gather(search, owner, sphere, 1.0, world);
        around
    }
}

impl World {
    /// The free pose nearest to `wanted` for a body that has been teleported with a player.
    pub fn find_free_pose(
        &mut self,
        search: Search,
        owner: InstanceId,
        collider: &Collider,
        wanted: &Pose,
        player: Option<Vec3>,
    ) -> Option<Pose> {
        let center = player.unwrap_or(wanted.translation);
        let radius =
            center.distance(wanted.translation) + collider.reach(Vec3::ZERO) + FREE_POSE_RANGE;
        let around = Surroundings::of(search, owner, (center, radius), self);
        find_free_pose(
            collider,
            wanted,
            player,
            FREE_POSE_RANGE,
            self.staying(&around),
        )
    }

    /// Whether a ball can go straight between two points, for all that is not held.
    pub fn has_passage(
        &mut self,
        search: Search,
        owner: InstanceId,
        radius: f32,
        ends: [Vec3; 2],
    ) -> bool {
        let sphere = (
            ends[0].midpoint(ends[1]),
            ends[0].distance(ends[1]) / 2.0 + radius,
        );
        let around = Surroundings::of(search, owner, sphere, self);
        has_passage(radius, ends, self.staying(&around))
    }

    /// What the other hand has goes along with the player, and may be around the body.
    fn staying<'a>(
        &self,
        around: &'a Surroundings,
    ) -> impl Iterator<Item = (&'a Collider, Pose)> + Clone + use<'a> {
        let is_held = |id: InstanceId| {
            self.assemblies.of(id).is_some()
                || matches!(
                    self.bodies.controller(id),
                    Controller::Hand | Controller::Passenger
                )
        };
        let held: Vec<u64> = around
            .found
            .iter()
            .filter(|found| found.node.is_some_and(is_held))
            .map(|found| found.rid.to_u64())
            .collect();
        around
            .bodies()
            .iter()
            .filter(move |body| !held.contains(&body.id))
            .map(|body| (&body.collider, body.pose))
    }
}
