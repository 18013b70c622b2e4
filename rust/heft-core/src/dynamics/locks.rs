use glam::{BVec3, Vec3};

use crate::math::{Pose, Velocity};

/// The global axes that an engine keeps a body from moving along, and from turning about.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AxisLocks {
    pub linear: BVec3,
    pub angular: BVec3,
}

impl AxisLocks {
    pub fn apply(&self, velocity: Velocity) -> Velocity {
        Velocity::new(
            Vec3::select(self.linear, Vec3::ZERO, velocity.linear),
            Vec3::select(self.angular, Vec3::ZERO, velocity.angular),
        )
    }

    /// As much of the way from one pose to another as a body with its mass at `center` could go.
    pub fn constrain(&self, from: &Pose, to: Pose, center: Vec3) -> Pose {
        match *self == Self::default() {
            true => to,
            false => self
                .apply(Velocity::between(from, &to, center, 1.0))
                .advance(from, center, 1.0),
        }
    }
}
