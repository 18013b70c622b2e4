//! A blade that moves with the board that it drives.

use glam::Vec3;

use super::blade::BladeMotion;
use super::board::{Board, BoardBody};
use crate::geometry::Path;

impl BladeMotion {
    /// Of a blade that takes `path` in a tick, of which a rig gives it `rig_velocity`.
    pub fn along(path: &Path, rig_velocity: Vec3, dt: f32) -> Self {
        Self {
            normal: path.at(1.0).transform_vector(Vec3::Z),
            own: path.step.linear / dt - rig_velocity,
            carried: rig_velocity,
            ..Self::default()
        }
    }
}

pub struct BladeSupport<'a> {
    pub board: &'a Board,
    pub body: &'a BoardBody,
    /// The share of the board's tilt that reaches the blade.
    pub sway: f32,
}

impl BladeSupport<'_> {
    /// Makes the board carry a blade at a global `point`, at its velocity after this tick's strokes
    /// so far. Unless the blade `is_rigged`, its own motion still includes the board's.
    pub fn carry(&self, motion: BladeMotion, point: Vec3, is_rigged: bool) -> BladeMotion {
        let arm = self.body.arm_to(point);
        let [before, after] =
            [self.body.velocity, self.board.stroked_velocity(self.body)].map(|velocity| {
                velocity.linear
                    + (velocity.angular * Vec3::new(self.sway, 1.0, self.sway)).cross(arm)
            });
        BladeMotion {
            own: if is_rigged {
                motion.own
            } else {
                motion.own + motion.carried - before
            },
            carried: after,
            inverse_mass: (self.body.mass.mobility()).inverse_effective_mass(arm, motion.normal),
            ..motion
        }
    }
}
