//! A bot's body, in its own space: it stands at the origin and faces -Z.

use glam::{Mat3, Quat, Vec3};

use crate::math::Pose;

/// An adult's right shoulder.
pub const SHOULDER: Vec3 = Vec3::new(0.15, 1.4, 0.0);
/// What an opponent aims at.
pub const CHEST: Vec3 = Vec3::new(0.0, 1.3, 0.0);

/// The hand at ease, with the blade up and leaning forward.
pub(super) fn guard(reach: f32) -> Pose {
    let hand = SHOULDER + Vec3::new(-0.05, -0.45, -0.55) * reach;
    grip(hand, Vec3::new(0.0, 1.0, -0.35).normalize(), Vec3::Z)
}

/// A hand whose blade runs along the unit vector `blade`, with its edges towards `edge`.
pub(super) fn grip(hand: Vec3, blade: Vec3, edge: Vec3) -> Pose {
    let edge = (edge.reject_from_normalized(blade)).normalize_or(blade.any_orthonormal_vector());
    let axes = Mat3::from_cols(edge, edge.cross(blade), -blade);
    Pose::from_parts(hand, Quat::from_mat3(&axes).normalize())
}

/// The same grip with whichever edge leading takes less of a turn from `now`.
pub(super) fn nearer_edge(grip: Pose, now: &Pose) -> Pose {
    let flipped = grip.rotation * Quat::from_xyzw(0.0, 0.0, 1.0, 0.0);
    if flipped.dot(now.rotation).abs() > grip.rotation.dot(now.rotation).abs() {
        Pose::from_parts(grip.translation, flipped)
    } else {
        grip
    }
}
