use crate::dynamics::Effort;
use crate::math::Velocity;

/// No hand accelerates anything faster than this, in m/s². It is why a balloon, which follows as
/// if attached, still cannot shove a crate.
const FASTEST_ACCELERATION: f32 = 1200.0;
/// A throw may make up what the hands could have added in this long.
const THROW_SECONDS: f32 = 0.05;

/// What the hands on a body can do together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strength {
    pub force: f32,
    pub torque: f32,
}

impl std::iter::Sum for Strength {
    fn sum<I: Iterator<Item = Self>>(hands: I) -> Self {
        hands.fold(Self::default(), |sum, hand| Self {
            force: sum.force + hand.force,
            torque: sum.torque + hand.torque,
        })
    }
}

impl Strength {
    /// `span` is the distance between two hands, across which their forces make a torque too.
    pub fn effort(&self, mass: f32, span: f32) -> Effort {
        let max_force = self.force.min(mass * FASTEST_ACCELERATION);
        Effort::Limited {
            max_force,
            max_torque: self.torque + max_force * span / 2.0,
            max_speed: f32::MAX,
        }
    }

    /// How much of the rig's own motion the body takes on for free: all of it while the body is
    /// easy to carry, and none once it is too heavy to lift.
    pub fn carried_share(&self, mass: f32, gravity: f32) -> f32 {
        (5.0 * (1.0 - mass * gravity / self.force.max(1e-6))).clamp(0.0, 1.0)
    }

    /// The velocity of a throw: the hand's, which is smoother and fresher than the body's own,
    /// as far as the body is light enough to have had it.
    pub fn throw(&self, mass: f32, own: Velocity, hand: Velocity) -> Velocity {
        let missing = hand - own;
        let most = self.force / mass * THROW_SECONDS;
        // Spin counts as the speed that it gives a point a hand's breadth away.
        let needed = missing.linear.length().max(missing.angular.length() * 0.1);
        own + missing * (most / needed.max(1e-6)).min(1.0)
    }
}
