//! A hand that gives way to a kick and recovers: a critically damped spring on the drive's target.

use std::f32::consts::E;

use glam::{Mat3, Vec3};

use super::strength::Strength;
use crate::dynamics::Body;
use crate::math::{Pose, Velocity, invert_tensor};

/// What a hand and its forearm add to the mass and the inertia that are kicked.
const ARM_MASS: f32 = 2.0;
const WRIST_INERTIA: f32 = 0.012;
/// In rad/s, for a hand of this force in N. It goes with the root of the force.
const FREQUENCY: (f32, f32) = (20.0, 400.0);
/// No kick takes the grip further, in metres and radians.
const MAX_OFFSET: [f32; 2] = [0.2, 1.0];

#[derive(Clone, Copy, Debug, Default)]
pub struct Recoil {
    /// Of the grip, in global axes.
    offset: Velocity,
    rate: Velocity,
    frequency: f32,
}

impl Recoil {
    /// `arm` is from the grip to where the impulse acts. `span` is the distance between two hands.
    pub(super) fn kick(
        &mut self,
        body: &Body,
        grip: Vec3,
        [impulse, arm]: [Vec3; 2],
        (hands, span): (f32, f32),
        strength: &Strength,
    ) {
        let own = body
            .mass
            .inertia_about(body.pose.transform_vector(grip - body.center));
        let inertia = own + Mat3::IDENTITY * hands * (WRIST_INERTIA + ARM_MASS * span * span / 4.0);
        self.frequency = (FREQUENCY.0 * (strength.force / FREQUENCY.1).sqrt()).clamp(4.0, 60.0);
        let rate = self.rate
            + Velocity::new(
                impulse / (body.mass.mass + body.load + hands * ARM_MASS),
                invert_tensor(inertia) * arm.cross(impulse),
            );
        // The offset peaks at `rate / (ω·e)`.
        let [linear, angular] = MAX_OFFSET.map(|most| most * self.frequency * E);
        self.rate = Velocity::new(
            rate.linear.clamp_length_max(linear),
            rate.angular.clamp_length_max(angular),
        );
    }

    pub(super) fn step(&mut self, dt: f32) {
        let (slope, decay) = (
            self.rate + self.offset * self.frequency,
            (-self.frequency * dt).exp(),
        );
        self.offset = (self.offset + slope * dt) * decay;
        self.rate = (self.rate - slope * (self.frequency * dt)) * decay;
        if self.offset.dot(&self.offset) + self.rate.dot(&self.rate) < 1e-9 {
            *self = Self::default();
        }
    }

    pub(super) fn apply(&self, target: Pose, grip: Vec3) -> Pose {
        if self.frequency == 0.0 {
            target
        } else {
            self.offset.advance(&target, grip, 1.0)
        }
    }
}
