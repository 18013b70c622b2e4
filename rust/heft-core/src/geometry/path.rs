use glam::Vec3;

use super::collider::Collider;
use crate::math::{Pose, Velocity};

/// A body's motion over one tick, as a function of the fraction of that tick.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    pub start: Pose,
    /// The local point that goes straight.
    pub center: Vec3,
    /// The whole shift and turn.
    pub step: Velocity,
}

impl Path {
    pub fn still(pose: Pose) -> Self {
        Self::shift(pose, Vec3::ZERO)
    }

    pub fn shift(start: Pose, by: Vec3) -> Self {
        Self {
            start,
            center: Vec3::ZERO,
            step: Velocity::new(by, Vec3::ZERO),
        }
    }

    pub fn between(start: Pose, end: Pose, center: Vec3) -> Self {
        Self {
            start,
            center,
            step: Velocity::between(&start, &end, center, 1.0),
        }
    }

    pub fn at(&self, fraction: f32) -> Pose {
        if self.step.angular == Vec3::ZERO {
            return self.start.append_translation(self.step.linear * fraction);
        }
        self.step.advance(&self.start, self.center, fraction)
    }

    /// The centre and radius of a sphere that holds `collider` all the way.
    pub fn bounding_sphere(&self, collider: &Collider) -> (Vec3, f32) {
        let middle = collider
            .bounds()
            .map_or(Vec3::ZERO, |bounds| bounds.center());
        let travel =
            self.step.linear.length() + self.angle().min(2.0) * middle.distance(self.center);
        (
            self.start.transform_point(middle),
            collider.reach(middle) + travel,
        )
    }

    pub(super) fn angle(&self) -> f32 {
        self.step.angular.length()
    }

    pub(super) fn up_to(&self, fraction: f32) -> Self {
        Self {
            step: self.step * fraction,
            ..*self
        }
    }

    pub(super) fn displaced(&self, by: Vec3) -> Self {
        Self {
            start: self.start.append_translation(by),
            ..*self
        }
    }
}
