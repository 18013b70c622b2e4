use glam::{Quat, Vec3};

use crate::math::Pose;

/// The grip on a shaft along the Z of `shaft` that is nearest to `hand`, either way up and at any roll.
pub fn nearest_on_shaft(shaft: &Pose, length: f32, hand: &Pose) -> Pose {
    let along = shaft
        .inverse_transform_point(hand.translation)
        .z
        .clamp(-length / 2.0, length / 2.0);
    let [own, axis] = [hand, shaft].map(|pose| pose.transform_vector(Vec3::Z));
    let turn = Quat::from_rotation_arc(own, axis * 1.0_f32.copysign(own.dot(axis)));
    Pose::from_parts(
        shaft.transform_point(Vec3::Z * along),
        (turn * hand.rotation).normalize(),
    )
}
