//! Keeps the rig and the body together, whichever of them has moved.

use glam::{Quat, Vec3};
use godot::classes::XrCamera3D;
use godot::prelude::*;
use heft_core::player::RigMove;
use heft_core::tracking::JumpThreshold;

use super::PlayerBody;
use crate::engine::convert::{vec3, vector3};
use crate::engine::{self, Placement, xr};
use crate::systems::holding::Holding;
use crate::world::World;

impl PlayerBody {
    /// The rig's global transform, and the head in its space. `None` unless both are finite.
    pub(super) fn read_head(&self) -> Option<(Transform3D, Vector3)> {
        let rig = self.rig.get()?;
        let camera = rig
            .get_children()
            .iter_shared()
            .find_map(|child| engine::node::<XrCamera3D>(child.instance_id()))?;
        Placement::of_node(&camera).map(|_| (rig.get_global_transform(), camera.get_position()))
    }

    pub(super) fn feet_under(&self, rig: Transform3D, head: Vector3) -> Vec3 {
        vec3(rig * Vector3::new(head.x, 0.0, head.z))
            - Vec3::Y * self.profile.height_offset * xr::world_scale()
    }

    /// A game may move the rig at any time, and the body then goes along, through walls too.
    pub(super) fn follow_rig(
        &mut self,
        is_carried: bool,
        holding: &mut Holding,
        world: &mut World,
    ) -> Option<()> {
        let (rig, head) = self.read_head()?;
        let shift = self.left_at.map(|last| vec3(rig * head - last * head));
        let is_short = |shift: &Vec3| {
            !JumpThreshold::NODE
                .scaled(self.player.settings.scale)
                .is_exceeded_by(shift.length(), 0.0)
        };
        match shift.filter(is_short) {
            Some(shift) if is_carried => {
                // The body goes after the head unless that is through a wall.
                self.player.displace(shift);
                self.head.follow(
                    vec3(rig * head),
                    self.player.neck(),
                    self.terrain.terrain(),
                    self.player.settings.scale,
                );
                if !self.head.is_past {
                    self.player.place(self.feet_under(rig, head));
                    self.player
                        .assume_height(vec3(rig * head).y - self.player.feet().y);
                }
            }
            Some(shift) if shift.length() > 1e-4 * (1.0 + 0.01 * rig.origin.length()) => {
                self.player.displace(shift)
            }
            Some(_) => {}
            None => self.place(holding, world)?,
        }
        self.left_at = Some(rig);
        Some(())
    }

    pub(super) fn move_rig(
        &mut self,
        mut rig: Transform3D,
        pivot: Vec3,
        RigMove { turn, mut shift }: RigMove,
    ) -> Option<()> {
        let (_, head) = self.read_head()?;
        // A change of `height_offset`, and what rounding has added up to.
        let slip = pivot.y - self.feet_under(rig, head).y;
        shift.y += if slip.abs() > 1e-3 { slip } else { 0.0 };
        if turn != 0.0 {
            rig.basis = Basis::from_axis_angle(Vector3::UP, turn) * rig.basis;
            rig.origin = vector3(pivot + Quat::from_rotation_y(turn) * (vec3(rig.origin) - pivot));
        }
        rig.origin += vector3(shift);
        if Some(rig) != self.left_at && rig.is_finite() {
            self.rig.get()?.clone().set_global_transform(rig);
            self.left_at = Some(self.rig.get()?.get_global_transform());
        }
        Some(())
    }
}
