//! A joint: two frames on two bodies, with each of the six axes between them locked, limited or free.
//!
//! Its coordinates are the second frame's place along the first's axes, and its turn as a twist
//! about one axis and a swing about the other two. A locked one is kept at zero.

use glam::{Quat, Vec3};

use super::body::BodyId;
use super::motors::AxisMotor;
use crate::math::{Pose, Velocity, turn_between};

/// Three of place, three of turn, and the angle of the swing.
pub(super) const COORDINATES: usize = 7;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Axis {
    #[default]
    Locked,
    Limited([f32; 2]),
    Free,
}

impl Axis {
    /// As engines have it: limits in the wrong order are none.
    pub fn between(lower: f32, upper: f32) -> Self {
        match upper - lower {
            _ if lower == 0.0 && upper == 0.0 => Self::Locked,
            0.0.. => Self::Limited([lower, upper]),
            _ => Self::Free,
        }
    }
}

/// The default is a weld.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JointAxes {
    pub linear: [Axis; 3],
    pub angular: [Axis; 3],
    /// The widest angle between the two X axes.
    pub cone: Option<f32>,
}

impl JointAxes {
    pub const PIN: Self = Self {
        linear: [Axis::Locked; 3],
        angular: [Axis::Free; 3],
        cone: None,
    };

    pub(super) fn get(&self, coordinate: usize) -> Axis {
        match coordinate {
            0..3 => self.linear[coordinate],
            3..6 => self.angular[coordinate - 3],
            _ => self
                .cone
                .map_or(Axis::Free, |span| Axis::Limited([f32::MIN, span])),
        }
    }

    /// A hinge twists about its own axis, and anything else about X.
    fn twist_axis(&self) -> usize {
        match self.angular.map(|axis| axis == Axis::Locked) {
            [true, false, true] => 1,
            [true, true, false] => 2,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum JointEnd {
    /// A frame in a body's own space.
    Body(BodyId, Pose),
    /// A global frame that nothing in the solve can move, with the velocity of its origin.
    Ground(Pose, Velocity),
}

impl JointEnd {
    pub fn body(&self) -> Option<BodyId> {
        match self {
            Self::Body(id, _) => Some(*id),
            Self::Ground(..) => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Joint {
    pub ends: [JointEnd; 2],
    pub axes: JointAxes,
    /// For one of the coordinates that are not locked.
    pub motor: Option<(usize, AxisMotor)>,
    /// Whether an engine has the same joint, and will solve it again.
    pub is_solved_again: bool,
    /// The result: how far the motor's coordinate moves in this tick.
    pub travel: f32,
}

impl Joint {
    pub fn new(ends: [JointEnd; 2], axes: JointAxes) -> Self {
        Self {
            ends,
            axes,
            motor: None,
            is_solved_again: false,
            travel: 0.0,
        }
    }

    /// Its coordinates with its frames at these global poses.
    pub(super) fn measure(&self, [a, b]: &[Pose; 2]) -> [f32; COORDINATES] {
        let place = a.inverse_transform_point(b.translation);
        if self.axes.angular == [Axis::Free; 3] && self.axes.cone.is_none() {
            return [place.x, place.y, place.z, 0.0, 0.0, 0.0, 0.0];
        }
        let (turn, twist_axis) = (a.rotation.inverse() * b.rotation, self.axes.twist_axis());
        let axis = Vec3::AXES[twist_axis];
        let twist = 2.0 * (turn.xyz().dot(axis) * 1.0_f32.copysign(turn.w)).atan2(turn.w.abs());
        let mut angles = turn_between(Quat::from_axis_angle(axis, twist), turn);
        let swing = angles.length();
        angles[twist_axis] = twist;
        [
            place.x, place.y, place.z, angles.x, angles.y, angles.z, swing,
        ]
    }

    /// The rate of a coordinate is `linear·(v₂ - v₁) + angular·(ω₂ - ω₁)`, with both velocities
    /// taken at the second frame's origin.
    pub(super) fn jacobian(&self, coordinate: usize, [a, b]: &[Pose; 2]) -> Velocity {
        let twist_axis = self.axes.twist_axis();
        let [own, other] = [a, b].map(|frame| frame.transform_vector(Vec3::AXES[twist_axis]));
        let angular = match coordinate {
            0..3 => return Velocity::new(a.transform_vector(Vec3::AXES[coordinate]), Vec3::ZERO),
            // It is unbounded where the swing is half a turn.
            _ if coordinate == 3 + twist_axis => (own + other) / (1.0 + own.dot(other)).max(0.2),
            3..6 => a.transform_vector(Vec3::AXES[coordinate - 3]),
            _ => own.cross(other).normalize_or_zero(),
        };
        Velocity::new(Vec3::ZERO, angular)
    }
}
