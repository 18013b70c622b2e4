use glam::Vec3;

use crate::dynamics::{Body, Effort};
use crate::math::{Velocity, turn_between};

/// A sword's springs, for one hand at full strength.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wrist {
    pub linear_stiffness: f32,
    pub angular_stiffness: f32,
    pub damping_ratio: f32,
}

impl Wrist {
    /// `strength` is the sum over the hands, and `span` the distance between two, across which
    /// their linear springs resist turning as well.
    pub fn effort(&self, strength: f32, span: f32) -> Effort {
        let linear_stiffness = self.linear_stiffness * strength;
        let angular_stiffness =
            self.angular_stiffness * strength + linear_stiffness * span * span / 4.0;
        Effort::Spring {
            linear_stiffness,
            angular_stiffness,
            damping_ratio: self.damping_ratio,
        }
    }
}

/// What a tick asked of a wrist beyond holding the sword up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strain {
    pub linear_deflection: f32,
    pub angular_deflection: f32,
    pub linear_acceleration: f32,
    pub angular_acceleration: f32,
}

impl Strain {
    /// For a solved body on a spring. `change` is how its velocity changed relative to the rig.
    pub fn of(body: &Body, change: Velocity, dt: f32) -> Self {
        let Some(drive) = body.drive else {
            return Self::default();
        };
        let Effort::Spring {
            linear_stiffness,
            angular_stiffness,
            ..
        } = drive.effort
        else {
            return Self::default();
        };
        let end = body.end_pose(dt);
        let weight = body.gravity * body.mass.mass;
        let moment = end.transform_vector(body.center - drive.grip).cross(weight);
        // A sword that lies on a table does not sag, and is no effort either.
        let beyond_sag = |deflection: Vec3, load: Vec3, stiffness: f32| {
            deflection
                .length()
                .min(deflection.distance(load / stiffness.max(1e-6)))
        };
        let shift = end.transform_point(drive.grip) - drive.to.transform_point(drive.grip);
        Self {
            linear_deflection: beyond_sag(shift, weight, linear_stiffness),
            angular_deflection: beyond_sag(
                turn_between(drive.to.rotation, end.rotation),
                moment,
                angular_stiffness,
            ),
            linear_acceleration: change.linear.length() / (dt * body.tempo * body.tempo),
            angular_acceleration: change.angular.length() / (dt * body.tempo * body.tempo),
        }
    }

    /// Each hand's part. All are bent as far, but they share the work of accelerating.
    pub fn shared_by(self, hands: usize) -> Self {
        Self {
            linear_acceleration: self.linear_acceleration / hands as f32,
            angular_acceleration: self.angular_acceleration / hands as f32,
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BladePart {
    #[default]
    Edge,
    Flat,
    Point,
}

impl BladePart {
    /// The part that faces along `normal`, for a blade of `size`, both in its own axes. The point
    /// is at the end of its longest side, and the flat is across its shortest.
    pub fn facing(normal: Vec3, size: Vec3) -> Self {
        // Of equal sides, Z is the length and Y the thickness.
        let size = size * Vec3::new(1.0, 0.999, 1.001);
        match normal.abs().max_position() {
            axis if axis == size.max_position() => Self::Point,
            axis if axis == size.min_position() => Self::Flat,
            _ => Self::Edge,
        }
    }
}
