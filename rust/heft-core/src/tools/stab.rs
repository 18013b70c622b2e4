//! A point in a target is a prismatic joint with dry friction: `|λ| ≤ resistance·(embedded + bite)·dt`.
//! A damper would creep.

use glam::Vec3;

use crate::dynamics::{Axis, AxisMotor, JointAxes, Motor};
use crate::geometry::{Collider, ray_cast};
use crate::math::Pose;

/// The cosine, 35°, within which a point must move along its own line.
const POINT_FIRST: f32 = 0.82;
/// The cosine, 70°, beyond which it glances off a surface.
const GLANCING: f32 = 0.34;
/// The line is looked along from this far behind the point, which may be marked beyond its shape, to
/// this far past its move, since the corners of a wide blade touch first.
const LOOK: [f32; 2] = [0.05, 0.03];
/// Even the surface holds as much as this length of the inside.
const BITE: f32 = 0.03;

#[derive(Clone, Copy, Debug)]
pub struct StabMaterial {
    pub min_speed: f32,
    /// In newtons for each metre that is in it.
    pub resistance: f32,
}

/// A point with its global pose and velocity. It pierces along its -Z.
#[derive(Clone, Copy, Debug)]
pub struct Thrust {
    pub tip: Pose,
    pub velocity: Vec3,
}

impl Thrust {
    pub fn axis(&self) -> Vec3 {
        self.tip.transform_vector(Vec3::NEG_Z)
    }

    /// The line on which it could enter something in this tick. `closing` is the most that a target adds.
    pub fn line(&self, closing: f32, dt: f32) -> [Vec3; 2] {
        let ahead = (self.velocity.dot(self.axis()).max(0.0) + closing) * dt + LOOK[1];
        [-LOOK[0], ahead].map(|distance| self.tip.translation + self.axis() * distance)
    }

    /// Its speed into a target that moves at `velocity`, if that is enough and is point first.
    pub fn speed_into(&self, material: &StabMaterial, velocity: Vec3) -> Option<f32> {
        let relative = self.velocity - velocity;
        Some(relative.dot(self.axis())).filter(|speed| {
            *speed
                >= material
                    .min_speed
                    .max(POINT_FIRST * relative.length())
                    .max(1e-3)
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Stab {
    /// The point's pose as it meets the surface, in the target's space.
    pub entry: Pose,
    /// From there to where the line comes out.
    thickness: f32,
}

impl Stab {
    /// `None` unless the line of `tip` meets the target within `line`, and steeply enough.
    pub fn begin(
        tip: &Pose,
        [from, to]: [Vec3; 2],
        target: &Collider,
        pose: &Pose,
        max_depth: f32,
    ) -> Option<Self> {
        let axis = tip.transform_vector(Vec3::NEG_Z);
        let hit = ray_cast(from, to - from, target, pose)
            .filter(|hit| -hit.gap.normal.dot(axis) > GLANCING)?;
        let point = from.lerp(to, hit.fraction);
        let exit = ray_cast(point + axis * max_depth, -axis * max_depth, target, pose)
            .map(|hit| max_depth * (1.0 - hit.fraction));
        Some(Self {
            entry: pose.inv_mul(&Pose::from_parts(point, tip.rotation)),
            thickness: exit.filter(|exit| *exit > 1e-3).unwrap_or(max_depth),
        })
    }

    /// Negative while the point is outside.
    pub fn depth(&self, target: &Pose, tip: &Pose) -> f32 {
        -(*target * self.entry)
            .inverse_transform_point(tip.translation)
            .z
    }

    pub fn axes(max_depth: f32) -> JointAxes {
        JointAxes {
            linear: [
                Axis::Locked,
                Axis::Locked,
                Axis::Limited([-max_depth, f32::MAX]),
            ],
            ..JointAxes::default()
        }
    }

    /// The friction on the joint's Z, at the depth that it has in the middle of the tick.
    pub fn friction(&self, material: &StabMaterial, depth: f32, dt: f32) -> (usize, AxisMotor) {
        let force = if depth > 0.0 {
            material.resistance * (depth.min(self.thickness) + BITE)
        } else {
            0.0
        };
        (
            2,
            AxisMotor {
                motors: [
                    Motor {
                        rate: 0.0,
                        max_impulse: force * dt,
                    },
                    Motor::default(),
                    Motor::default(),
                ],
                ..AxisMotor::default()
            },
        )
    }
}
