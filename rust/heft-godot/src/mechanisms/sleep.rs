//! A mechanism falls asleep with the loose bodies around it. One that stayed awake would wake it
//! again in every step.

use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use heft_core::dynamics::{Body, Role, Scene};
use heft_core::geometry::nearest;

use crate::engine::{self, Movers};

/// Slower than this, in m/s and rad/s, a neighbour is at rest.
const STILL_SPEED: f32 = 0.03;
/// Jolt takes bodies within 2 cm of each other as touching.
const NEIGHBOUR_GAP: f32 = 0.025;

/// Whether nothing in a solved scene is about to move the mechanism's `body`.
pub(super) fn is_calm(body: &Body, scene: &Scene, dt: f32) -> bool {
    let is_slow = |other: &Body| {
        // What the solve did not hold up, the engine will.
        let fall = if other.was_pushed() { 0.0 } else { dt };
        let speed = other.velocity.linear.distance(other.gravity * fall);
        speed.max(other.velocity.angular.length()) < STILL_SPEED
    };
    scene
        .bodies()
        .iter()
        .all(|other| other.role != Role::Driven && (is_slow(other) || !is_neighbour(body, other)))
}

pub(super) fn settle_neighbours(body: &Body, scene: &Scene, movers: &Movers) {
    let neighbours = scene
        .bodies()
        .iter()
        .filter(|other| is_neighbour(body, other));
    let nodes = neighbours.filter_map(|other| engine::node::<RigidBody3D>(movers.node(other.id)?));
    for mut node in nodes.filter(|node| node.is_able_to_sleep()) {
        put_to_sleep(&mut node);
    }
}

pub(super) fn put_to_sleep(body: &mut Gd<RigidBody3D>) {
    if let Some(mut state) = PhysicsServer3D::singleton().body_get_direct_state(body.get_rid()) {
        state.set_linear_velocity(Vector3::ZERO);
        state.set_angular_velocity(Vector3::ZERO);
    }
    body.set_sleeping(true);
}

fn is_neighbour(body: &Body, other: &Body) -> bool {
    let gap = || {
        nearest(
            &body.collider,
            &body.pose,
            &other.collider,
            &other.pose,
            NEIGHBOUR_GAP,
        )
    };
    other.was_pushed() || (other.role == Role::Dynamic && gap().is_some())
}
