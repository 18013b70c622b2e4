use glam::{Quat, Vec3};

use crate::dynamics::{BodyId, Drive, Effort, Mass};
use crate::geometry::Collider;
use crate::math::{Pose, Velocity};

/// A rigid thing that a field moves: one body, or several welded together.
#[derive(Clone, Default)]
pub struct Item {
    pub id: BodyId,
    pub collider: Collider,
    pub pose: Pose,
    /// The centre of mass, in its own space.
    pub center: Vec3,
    /// The point that is brought to the grab location, in its own space.
    pub grip: Vec3,
    pub mass: Mass,
    /// Of the centre of mass.
    pub velocity: Velocity,
}

impl Item {
    pub fn grip_position(&self) -> Vec3 {
        self.pose.transform_point(self.grip)
    }

    pub fn center_position(&self) -> Vec3 {
        self.pose.transform_point(self.center)
    }

    /// The pose that has its grip at `location`.
    pub(super) fn held_at(&self, location: Vec3, rotation: Quat) -> Pose {
        Pose::from_parts(location - rotation * self.grip, rotation)
    }

    /// A drive whose strength grows with the load, so that light and heavy things move alike.
    pub(super) fn drive(&self, [from, to]: [Pose; 2], acceleration: f32, max_speed: f32) -> Drive {
        let max_force = self.mass.mass * acceleration;
        let lever = (self.collider.reach(self.grip)).max(self.center.distance(self.grip));
        Drive {
            grip: self.grip,
            from,
            to,
            effort: Effort::Limited {
                max_force,
                max_torque: max_force * lever.max(0.05),
                max_speed,
            },
        }
    }
}

/// The nearest rotation that has one of its own axes upright, so that a tumbled box stacks.
pub(super) fn leveled(rotation: Quat) -> Quat {
    let up = rotation.inverse() * Vec3::Y;
    let index = up.abs().max_position();
    let axis = rotation * Vec3::AXES[index] * up[index].signum();
    (Quat::from_rotation_arc(axis.normalize(), Vec3::Y) * rotation).normalize()
}
