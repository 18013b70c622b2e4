//! Poses, velocities and the few operations on them that glam lacks.

use std::ops::{Add, AddAssign, Mul, Sub};

use glam::{Mat3, Quat, Vec3};
pub use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
pub use rapier3d::parry::math::Pose;

/// Below this, the terms that the series for `atan` leaves out are under the rounding of `f32`.
const SMALL_TANGENT: f32 = 0.08;

/// The velocity of one point of a rigid thing, and its spin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity {
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Velocity {
    pub const ZERO: Self = Self::new(Vec3::ZERO, Vec3::ZERO);

    pub const fn new(linear: Vec3, angular: Vec3) -> Self {
        Self { linear, angular }
    }

    /// The steady velocity that takes the local point `center` from one pose to the other.
    pub fn between(from: &Pose, to: &Pose, center: Vec3, seconds: f32) -> Self {
        let shift = to.transform_point(center) - from.transform_point(center);
        Self::new(shift, turn_between(from.rotation, to.rotation)) * seconds.recip()
    }

    /// The velocity of the point `arm` away from the one that this describes.
    pub fn at(&self, arm: Vec3) -> Vec3 {
        self.linear + self.angular.cross(arm)
    }

    /// The same motion, described at the point `arm` away.
    pub fn shifted(&self, arm: Vec3) -> Self {
        Self::new(self.at(arm), self.angular)
    }

    /// The same step of `seconds` from `pose`, for a body whose local centre is the second and not the first.
    pub fn recentered(&self, pose: &Pose, [from, to]: [Vec3; 2], seconds: f32) -> Self {
        if from == to {
            return *self;
        }
        let arm = pose.transform_vector(to - from);
        Self::new(
            self.linear + (Quat::from_scaled_axis(self.angular * seconds) * arm - arm) / seconds,
            self.angular,
        )
    }

    pub fn rotated(&self, rotation: Quat) -> Self {
        Self::new(rotation * self.linear, rotation * self.angular)
    }

    pub fn dot(&self, other: &Self) -> f32 {
        self.linear.dot(other.linear) + self.angular.dot(other.angular)
    }

    pub fn is_finite(&self) -> bool {
        self.linear.is_finite() && self.angular.is_finite()
    }

    /// Moves a pose as both engines do: the local point `center` goes straight, and the rest
    /// turns about it.
    pub fn advance(&self, pose: &Pose, center: Vec3, seconds: f32) -> Pose {
        let rotation = (Quat::from_scaled_axis(self.angular * seconds) * pose.rotation).normalize();
        let swing = pose.rotation * center - rotation * center;
        Pose::from_parts(pose.translation + self.linear * seconds + swing, rotation)
    }
}

impl Add for Velocity {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.linear + other.linear, self.angular + other.angular)
    }
}

impl AddAssign for Velocity {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Velocity {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.linear - other.linear, self.angular - other.angular)
    }
}

impl Mul<f32> for Velocity {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self::new(self.linear * factor, self.angular * factor)
    }
}

/// The global axis times angle that turns `from` into `to`, the short way round.
pub fn turn_between(from: Quat, to: Quat) -> Vec3 {
    let turn = to * from.inverse();
    let axis = turn.xyz() * 1.0_f32.copysign(turn.w);
    let tangent_squared = axis.length_squared() / (turn.w * turn.w);
    if tangent_squared < SMALL_TANGENT * SMALL_TANGENT {
        // Most turns are this small, and the series for `atan` is exact for them in `f32`.
        let series = 1.0 - tangent_squared * (1.0 / 3.0 - tangent_squared / 5.0);
        return axis * (2.0 * series / turn.w.abs());
    }
    axis.normalize_or_zero() * 2.0 * axis.length().atan2(turn.w.abs())
}

/// The part of the turn from `from` to `to` that is about the global unit vector `axis`.
pub fn twist_between(from: Quat, to: Quat, axis: Vec3) -> f32 {
    let turn = to * from.inverse();
    2.0 * (turn.xyz().dot(axis) * 1.0_f32.copysign(turn.w)).atan2(turn.w.abs())
}

/// The pose a share of the way from one to the other.
pub fn blend(from: &Pose, to: &Pose, share: f32) -> Pose {
    match share {
        0.0 => *from,
        1.0 => *to,
        _ => Velocity::between(from, to, Vec3::ZERO, 1.0).advance(from, Vec3::ZERO, share),
    }
}

/// Eases from 0 to 1 as `share` goes from 0 to 1.
pub fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The scale along each of a frame's own axes, without any mirroring.
pub fn axis_scales(stretch: Mat3) -> Vec3 {
    [stretch.x_axis, stretch.y_axis, stretch.z_axis]
        .map(Vec3::length)
        .into()
}

/// Splits a frame into a rotation, and the scale, shear and mirroring that come before it.
pub fn decompose(basis: Mat3) -> (Quat, Mat3) {
    // A mirror is left on X, so that a mirrored hand still points where it did.
    let z = basis.z_axis.normalize_or(Vec3::Z);
    let x = (basis.y_axis.cross(z).try_normalize()).unwrap_or_else(|| z.any_orthonormal_vector());
    let turn = Mat3::from_cols(x, z.cross(x), z);
    let stretch = turn.transpose() * basis;
    // Rounding must not build up in a node that is read and written every frame.
    let is_plain = stretch.abs_diff_eq(Mat3::IDENTITY, 1e-4);
    (
        Quat::from_mat3(&turn).normalize(),
        if is_plain { Mat3::IDENTITY } else { stretch },
    )
}

/// The matrix that projects onto the unit vector `axis`.
pub fn projection_onto(axis: Vec3) -> Mat3 {
    Mat3::from_cols(axis * axis.x, axis * axis.y, axis * axis.z)
}

/// The inertia of a unit mass at `arm`.
pub fn point_inertia(arm: Vec3) -> Mat3 {
    Mat3::IDENTITY * arm.length_squared() - projection_onto(arm)
}

/// A tensor in a body's own axes, seen in global axes.
pub fn rotate_tensor(tensor: Mat3, rotation: Quat) -> Mat3 {
    let basis = Mat3::from_quat(rotation);
    basis * tensor * basis.transpose()
}

/// Inverts an inertia or its inverse. Its determinant is a cube, which `f32` cannot hold for
/// very light or very heavy bodies.
pub fn invert_tensor(tensor: Mat3) -> Mat3 {
    tensor.as_dmat3().inverse().as_mat3()
}
