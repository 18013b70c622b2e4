//! A tracker that follows a bare hand: its gesture, and where its fingers are.

use glam::{Mat3, Quat, Vec3};
use heft_core::hand::BareHand;
use heft_core::math::Pose;

use crate::engine::xr::HandReport;

/// The middle of a fist, from the palm's joint in that joint's axes.
const GRIP_ON_PALM: Vec3 = Vec3::new(0.0, 0.018, 0.033);

#[derive(Default)]
pub struct TrackedFingers {
    /// Its points are in the space of the node that is tracked.
    pub hand: BareHand,
    /// Where a controller's grip would be, in the same space.
    pub grip: Pose,
    pub is_left: bool,
}

impl TrackedFingers {
    /// `local` is the node's pose in its rig.
    pub(super) fn read(&mut self, report: &HandReport, local: &Pose, world_scale: f32) {
        self.is_left = report.is_left;
        let Some((palm, joints)) = &report.joints else {
            return;
        };
        let side = if report.is_left { 1.0 } else { -1.0 };
        let turn = Quat::from_mat3(&Mat3::from_cols(
            Vec3::Z * side,
            Vec3::NEG_Y,
            Vec3::X * side,
        ));
        self.grip = local.inv_mul(palm) * Pose::from_parts(GRIP_ON_PALM * world_scale, turn);
        self.hand.read(
            &joints.map(|joint| local.inverse_transform_point(joint)),
            report.is_left,
        );
    }
}
