//! The player against loose things. To an engine the player's body has endless mass, so its
//! contacts would crush and launch them. Here mass counts.

use glam::Vec3;

use super::body::Player;
use super::terrain::{Solidity, Terrain};
use crate::geometry::nearest;
use crate::math::Pose;

/// Nearer than this, the body touches a thing.
const TOUCH: f32 = 0.008;
/// In m/s. A thing that is this much faster than the player has been thrown at them, and bounces off.
const THROWN_SPEED: f32 = 2.0;
/// In m/s. Anything slower is at rest.
const CREEP_SPEED: f32 = 0.1;
/// A kick goes this much sideways for each unit forwards, so that nothing is dribbled along.
const SIDEWAYS_SHARE: f32 = 0.6;

impl Player {
    /// Call after a step. `touch` is given each loose body that the engine must not push out of the
    /// player, with the velocity that a kick adds to it.
    pub fn meet_loose_things(
        &mut self,
        terrain: Terrain,
        dt: f32,
        mut touch: impl FnMut(usize, Vec3),
    ) {
        let (pose, own) = (
            Pose::from_translation(self.base),
            self.own_velocity.with_y(0.0),
        );
        let sunk = (self.feet().y - self.base.y).min(0.0);
        let shape = &self
            .column
            .resize(self.settings.radius, sunk, self.height)
            .shape;
        for (index, body, solidity) in terrain
            .iter()
            .filter(|(.., solidity)| *solidity != Solidity::Wall)
        {
            let velocity = body.free_velocity.linear - body.gravity * dt;
            let reach = TOUCH
                + if solidity == Solidity::Heavy {
                    velocity.length() * dt
                } else {
                    0.0
                };
            let Some(gap) = nearest(shape, &pose, &body.collider, &body.pose, reach) else {
                continue;
            };
            let is_ground = self.ground.is_some_and(|ground| ground.id == body.id);
            let outward = (body.center_position() - self.base)
                .with_y(0.0)
                .normalize_or(Vec3::X);
            let outward = if gap.distance > 0.0 && gap.normal.y.abs() < 0.7 {
                -gap.normal.with_y(0.0).normalize()
            } else {
                outward
            };
            match solidity {
                _ if is_ground => touch(index, Vec3::ZERO),
                _ if self.ascent.is_some() => touch(index, Vec3::ZERO),
                Solidity::Heavy | Solidity::Anchored
                    if gap.distance < 0.0
                        && (velocity.length() < 3.0 * CREEP_SPEED
                            || gap.point.y < self.base.y + self.settings.lift()) =>
                {
                    touch(index, Vec3::ZERO)
                }
                Solidity::Heavy if -velocity.dot(outward) > CREEP_SPEED => {
                    // An inelastic collision: the player gains `m / (m + M)` of the closing speed.
                    let closing = (self.velocity - velocity).dot(outward).max(0.0);
                    self.velocity -=
                        outward * closing * body.mass.mass / (body.mass.mass + self.settings.mass);
                }

                Solidity::Heavy | Solidity::Anchored => {}
                _ if velocity.length() > own.length() + THROWN_SPEED => {}
                _ if own.dot(outward) > CREEP_SPEED => {
                    let aside = outward
                        .reject_from(own)
                        .normalize_or(own.cross(Vec3::Y).normalize());
                    let direction = if solidity == Solidity::Clutter {
                        outward + aside * SIDEWAYS_SHARE
                    } else {
                        outward
                    };
                    touch(index, direction * (own - velocity).dot(outward).max(0.0));
                }
                _ if gap.distance < 0.0 => touch(index, Vec3::ZERO),
                _ => {}
            }
        }
    }
}
