//! Godot Physics corrects a joint's error explicitly, and so can blow an assembly apart in a few
//! steps. Such a step shows as energy that came from within.

use glam::Vec3;

use super::mass::Mass;
use crate::math::Velocity;

/// The share of its kinetic energy that an assembly may gain in a step, as from a motor.
const ALLOWED_SHARE: f32 = 0.05;
/// In m/s. It may also gain the energy of this speed.
const ALLOWED_SPEED: f32 = 0.15;

/// Each link comes with the velocity that it was given and the one that the engine left it with.
/// Returns the change of velocity that came from outside, and whether the rest added energy.
pub fn find_divergence(links: impl Iterator<Item = (Mass, [Velocity; 2])> + Clone) -> (Vec3, bool) {
    let total: f32 = links.clone().map(|(mass, _)| mass.mass).sum();
    let outside = links
        .clone()
        .map(|(mass, [given, left])| (left.linear - given.linear) * mass.mass)
        .sum::<Vec3>()
        / total;
    let energy = |side: usize, less: Vec3| -> f32 {
        let speeds = links.clone().map(|(mass, velocities)| {
            (
                mass.mass,
                mass.energy_speed(&(velocities[side] - Velocity::new(less, Vec3::ZERO))),
            )
        });
        speeds.map(|(mass, speed)| mass * speed * speed).sum()
    };
    let allowed =
        energy(0, Vec3::ZERO) * (1.0 + ALLOWED_SHARE) + total * ALLOWED_SPEED * ALLOWED_SPEED;
    (outside, energy(1, outside) > allowed)
}
