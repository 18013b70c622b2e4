use glam::Vec3;

use super::board::BoardBody;
use crate::math::{Pose, Velocity};

/// Where a board is as a tick ends, and how it goes on from there.
#[derive(Clone, Copy)]
pub struct Course {
    pub end: Pose,
    center: Vec3,
    velocity: Velocity,
    dt: f32,
}

impl Course {
    pub fn new(body: &BoardBody, velocity: Velocity, dt: f32) -> Self {
        Self {
            end: velocity.advance(&body.pose, body.center, dt),
            center: body.center,
            velocity,
            dt,
        }
    }

    pub fn ahead(&self, seconds: f32) -> Pose {
        self.velocity.advance(&self.end, self.center, seconds)
    }

    /// A game sees a board up to two ticks' travel from where it was drawn, which is no jump.
    pub fn seen_travel(self) -> Velocity {
        self.velocity * (2.0 * self.dt)
    }
}
