use glam::Vec3;

use super::settings::FieldSettings;
use crate::math::Pose;

/// A body under gravity that rises or falls slower than this is standing on something.
const STANDING_SPEED: f32 = 0.05;

/// The change of velocity that a push gives a body whose centre of mass is at `position`.
/// `seconds` is the length of the tick, or `None` for the opening burst.
pub fn push(
    settings: &FieldSettings,
    owner: &Pose,
    (position, velocity): (Vec3, Vec3),
    (mass, gravity): (f32, Vec3),
    seconds: Option<f32>,
) -> Vec3 {
    let source = if settings.push_from_center {
        owner.transform_point(settings.region.center())
    } else {
        owner.translation
    };
    let mut away = (position - source).normalize_or(owner.transform_vector(Vec3::NEG_Z));
    // A push into the ground only adds friction, and a hand is usually above what it pushes.
    if let Some(down) = gravity.try_normalize()
        && velocity.dot(down).abs() < STANDING_SPEED
        && away.dot(down) > 0.0
    {
        let along_ground = away.reject_from_normalized(down);
        away = along_ground / along_ground.length().max(0.3);
    }
    let missing = (settings.push_speed - velocity.dot(away)).max(0.0);
    let gain = seconds.map_or(missing, |dt| missing.min(settings.push_acceleration * dt));
    away * gain * (settings.max_cargo_mass / mass).min(1.0)
}
