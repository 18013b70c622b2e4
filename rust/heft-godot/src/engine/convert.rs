//! Between Godot's maths types and glam's. Godot has a private glam of its own, so this goes by fields.

use glam::{Affine3A, Mat3, Vec3};
use godot::prelude::*;
use heft_core::math::{Pose, decompose};

pub fn vec3(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn vector3(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

/// A `Basis` holds rows.
pub fn mat3(basis: Basis) -> Mat3 {
    let [x, y, z] = basis.rows.map(vec3);
    Mat3::from_cols(x, y, z).transpose()
}

pub fn affine(transform: Transform3D) -> Affine3A {
    Affine3A::from_mat3_translation(mat3(transform.basis), vec3(transform.origin))
}

/// A transform without its scale. `None` if it is not finite.
pub fn pose(transform: Transform3D) -> Option<Pose> {
    Placement::of(transform).map(|placement| placement.pose)
}

pub fn transform(pose: &Pose) -> Transform3D {
    Placement::default().at(*pose).transform()
}

/// A transform as a rigid pose, and the scale, shear and mirroring that come before it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    pub pose: Pose,
    pub stretch: Mat3,
}

impl Placement {
    /// Works at any scale, where `Basis::get_quaternion` panics. `None` if it is not finite.
    pub fn of(transform: Transform3D) -> Option<Self> {
        let (basis, origin) = (mat3(transform.basis), vec3(transform.origin));
        // Beyond this, squares overflow.
        let sound = basis.abs_diff_eq(Mat3::ZERO, 1e9) && origin.abs_diff_eq(Vec3::ZERO, 1e9);
        sound.then(|| {
            let (rotation, stretch) = decompose(basis);
            let pose = Pose::from_parts(origin, rotation);
            Self { pose, stretch }
        })
    }

    /// A node's global placement.
    pub fn of_node(node: &Node3D) -> Option<Self> {
        Self::of(node.get_global_transform())
    }

    pub fn at(&self, pose: Pose) -> Self {
        Self { pose, ..*self }
    }

    pub fn transform(&self) -> Transform3D {
        let basis = Mat3::from_quat(self.pose.rotation) * self.stretch;
        let [x, y, z] = [basis.x_axis, basis.y_axis, basis.z_axis].map(vector3);
        Transform3D::new(Basis::from_cols(x, y, z), vector3(self.pose.translation))
    }
}

/// Whether two transforms differ by no more than `turn` in their bases and `shift` in their origins.
pub fn is_near(a: Transform3D, b: Transform3D, turn: f32, shift: f32) -> bool {
    mat3(a.basis).abs_diff_eq(mat3(b.basis), turn) && a.origin.distance_to(b.origin) < shift
}
