//! A mechanism falls asleep with the dynamic bodies around it. One that stayed awake would wake it
//! again in every step.

use crate::dynamics::{Body, Role, Scene};
use crate::geometry::nearest;

/// Slower than this, in m/s and rad/s, a neighbour is at rest. It is Jolt's own threshold.
const STILL_SPEED: f32 = 0.03;
/// Jolt takes bodies within 2 cm of each other as touching.
const NEIGHBOUR_GAP: f32 = 0.025;

/// Whether nothing in a solved scene is about to move the mechanism's `body`.
pub fn is_calm(body: &Body, scene: &Scene, dt: f32) -> bool {
    let is_slow = |other: &Body| {
        // What the solve did not hold up, the engine will.
        let fall = if other.was_pushed() { 0.0 } else { dt };
        let speed = other.velocity.linear.distance(other.gravity * fall);
        speed.max(other.velocity.angular.length()) < STILL_SPEED
    };
    (scene.bodies().iter())
        .all(|other| other.role != Role::Driven && (is_slow(other) || !is_neighbour(body, other)))
}

pub fn is_neighbour(body: &Body, other: &Body) -> bool {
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
