//! Standing on something that moves: a lift, a turning deck or a conveyor.

use glam::Vec3;

use super::body::Player;
use super::column::Sliding;
use super::footing::Ground;
use super::terrain::{Solidity, Terrain};
use crate::geometry::{SKIN, ray_cast};
use crate::math::{Velocity, twist_between};

/// A floor that moves further in a tick has been teleported, and leaves the player behind.
const LONGEST_RIDE: f32 = 1.0;

impl Player {
    /// Goes along with the ground. Returns its turn and its velocity.
    pub(super) fn ride(&mut self, terrain: Terrain, dt: f32) -> (f32, Vec3) {
        let under = self.ground.and_then(|ground| {
            Some((
                ground,
                terrain.iter().find(|(_, body, _)| body.id == ground.id)?,
            ))
        });
        let Some((ground, (index, body, _))) = under else {
            return Default::default();
        };
        let belt = terrain.surfaces[index].belt * dt;
        let mut moved = match body.pose == ground.pose {
            true if belt == Velocity::ZERO => return Default::default(),
            true => Vec3::ZERO,
            false => {
                body.pose
                    .transform_point(ground.pose.inverse_transform_point(self.base))
                    - self.base
            }
        };
        if moved.y < 0.0 {
            // Ground that sinks past another floor leaves the player on that.
            let end = self.sole.slide(
                terrain,
                self.base,
                Vec3::Y * moved.y,
                Sliding::Free,
                Some(index),
            );
            moved.y = end.y - self.base.y;
        }
        // With only the sole's rim on it, the player is standing on something else.
        let (from, down) = (
            self.base + Vec3::Y * SKIN,
            Vec3::NEG_Y * (self.hollow + 2.0 * SKIN + moved.y.abs()),
        );
        let is_underfoot = ray_cast(from + moved, down, &body.collider, &body.pose).is_some()
            || terrain.ray(from, from + down, Solidity::Bulky).is_none();
        if !is_underfoot {
            (self.base.y, self.hollow) = (self.base.y + moved.y, self.hollow + moved.y);
            self.ground = Some(Ground {
                pose: body.pose,
                ..ground
            });
            return Default::default();
        }
        let motion = moved + belt.at(self.base - body.pose.translation);
        // A rat that runs under the feet is no floor.
        if motion.length() > LONGEST_RIDE * self.settings.scale.max(1.0)
            || body
                .collider
                .bounds()
                .is_none_or(|bounds| bounds.extents().max_element() < 1.5 * self.settings.radius)
        {
            return Default::default();
        }
        // The floor takes the feet up whatever is overhead, and the body then stoops.
        let column = self
            .column
            .resize(self.settings.radius, self.settings.lift(), self.height);
        self.base = column.slide(
            terrain,
            self.base,
            motion.with_y(0.0),
            Sliding::Level,
            Some(index),
        );
        let room = if moved.y > 0.0 {
            self.free_rise_beside(terrain, moved.y, index)
        } else {
            moved.y
        };
        self.height = (self.height - (moved.y - room)).max(self.least_height());
        (self.base.y, self.floor_height) = (self.base.y + moved.y, self.floor_height + moved.y);
        self.ground = Some(Ground {
            pose: body.pose,
            ..ground
        });
        (
            twist_between(ground.pose.rotation, body.pose.rotation, Vec3::Y) + belt.angular.y,
            motion / dt,
        )
    }

    fn free_rise_beside(&self, terrain: Terrain, rise: f32, floor: usize) -> f32 {
        let hit = terrain.cast(
            &self.column.shape,
            self.base,
            Vec3::Y * rise,
            |index, solidity| index != floor && solidity > Solidity::Bulky,
        );
        hit.map_or(rise, |(_, hit)| rise * hit.fraction)
    }
}
