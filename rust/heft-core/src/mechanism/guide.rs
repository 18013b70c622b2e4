use std::f64::consts::TAU;

use glam::{Mat3, Quat, Vec3};

use crate::dynamics::{Body, Mobility, Row};
use crate::math::{Pose, Velocity};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freedom {
    Turn,
    Slide,
}

/// The one path, through the origin of the body at value 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guide {
    pub freedom: Freedom,
    /// A unit vector in the body's own space.
    pub axis: Vec3,
}

impl Guide {
    /// The body's pose at `value`, in the space of its pose at 0.
    pub fn offset(&self, value: f64) -> Pose {
        match self.freedom {
            Freedom::Turn => Pose::from_parts(
                Vec3::ZERO,
                Quat::from_axis_angle(self.axis, (value % TAU) as f32),
            ),
            Freedom::Slide => Pose::from_translation(self.axis * value as f32),
        }
    }

    /// A frame in the body's space whose X is the axis.
    pub fn frame(&self) -> Pose {
        Pose::from_rotation(Quat::from_rotation_arc(Vec3::X, self.axis))
    }

    /// The same path on a body that is scaled or mirrored by `stretch`.
    pub fn stretched(self, stretch: Mat3) -> Self {
        let axis = (stretch * self.axis).normalize_or(self.axis);
        let is_reversed = self.freedom == Freedom::Turn && stretch.determinant() < 0.0;
        Self {
            axis: if is_reversed { -axis } else { axis },
            ..self
        }
    }

    /// Under Jolt's cap on spin, which would otherwise read back as a blow.
    pub(super) fn top_rate(&self) -> f32 {
        match self.freedom {
            Freedom::Turn => 40.0,
            Freedom::Slide => 50.0,
        }
    }

    /// More than a held hand trembles.
    pub(super) fn tremor(&self) -> f64 {
        match self.freedom {
            Freedom::Turn => 0.02,
            Freedom::Slide => 0.006,
        }
    }

    pub(super) fn jacobian(&self, body: &Body) -> AxisJacobian {
        let axis = body.pose.transform_vector(self.axis);
        let arm = body.pose.transform_vector(body.center);
        let (unit, inertia) = match self.freedom {
            Freedom::Turn => (
                Velocity::new(axis.cross(arm), axis),
                axis.dot(body.mass.inertia_about(arm) * axis),
            ),
            Freedom::Slide => (Velocity::new(axis, Vec3::ZERO), body.mass.mass),
        };
        AxisJacobian {
            freedom: self.freedom,
            axis,
            unit,
            inertia: inertia.max(1e-9),
        }
    }
}

/// A guide in global axes, with a body on it.
#[derive(Clone, Copy)]
pub(super) struct AxisJacobian {
    freedom: Freedom,
    axis: Vec3,
    /// The velocity of the centre of mass at a rate of 1.
    pub unit: Velocity,
    pub inertia: f32,
}

impl AxisJacobian {
    /// For a body that is described at its origin.
    pub fn mobility(&self, inertia: f32) -> Mobility {
        match self.freedom {
            Freedom::Turn => Mobility::hinged(self.axis, Vec3::ZERO, inertia),
            Freedom::Slide => Mobility::railed(self.axis, inertia),
        }
    }

    /// A row whose speed is the rate.
    pub fn row(&self) -> Row {
        match self.freedom {
            Freedom::Turn => Row {
                angular: self.axis,
                ..Row::default()
            },
            Freedom::Slide => Row {
                linear: self.axis,
                ..Row::default()
            },
        }
    }
}
