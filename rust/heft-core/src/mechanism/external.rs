//! Tells what the engine's contacts, and a game's impulses and forces, did to a mechanism.

use glam::Vec3;

use crate::math::Velocity;

/// What the engine was last told to move a body at, less the gravity that this allowed for, since
/// a new body has none until its first step.
#[derive(Clone, Copy, Default)]
pub struct WrittenVelocity(Option<Velocity>);

impl WrittenVelocity {
    pub fn new(velocity: Velocity, gravity: Vec3, dt: f32) -> Self {
        Self(Some(velocity - Velocity::new(gravity * dt, Vec3::ZERO)))
    }

    /// What was added to a body that is found at `velocity`, and what its constant forces will add.
    pub fn external_change(
        self,
        velocity: Velocity,
        constant_acceleration: Velocity,
        gravity: Vec3,
        dt: f32,
    ) -> Velocity {
        // A body that was woken may or may not have had a step of gravity since.
        let fall = Velocity::new(gravity * dt, Vec3::ZERO);
        let has_fallen = velocity.linear.distance(fall.linear) < velocity.linear.length();
        let unforced = if has_fallen { fall } else { Velocity::ZERO };
        velocity - self.0.map_or(unforced, |written| written + fall) + constant_acceleration * dt
    }
}
