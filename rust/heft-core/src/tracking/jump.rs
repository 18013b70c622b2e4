//! Tells a jump from motion. A move is a jump if it is longer than the thing's known motion
//! explains, by more than a threshold: `distance > explained + threshold`.

use glam::Vec3;

use crate::math::{Pose, Velocity, turn_between};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Jump {
    /// Tracking came back somewhere else. What is held goes along, but not through walls.
    Tracking,
    /// The player was moved or turned at once, and everything goes along.
    Teleport,
}

/// How much of a move may go unexplained, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JumpThreshold(f32);

impl JumpThreshold {
    /// For a pose that must be the same as another, but for rounding.
    pub const ROUNDING: Self = Self(0.002);
    /// For a presser against its button, when a teleport may have carried both. A hand moves this
    /// far in a tick.
    pub const CARRIED_TOGETHER: Self = Self(0.03);
    /// For a body whose velocity is known before and after. Contacts move it by less.
    pub const RIGID_BODY: Self = Self(0.05);
    /// For a body whose velocity is known only before, and that a hand may have driven since.
    pub const DRIVEN_BODY: Self = Self(0.1);
    /// For a board, which is drawn ahead of its body and rocked by its load.
    pub const BOARD: Self = Self(0.2);
    /// For a button. No panel starts moving at this much in a tick.
    pub const BUTTON: Self = Self(0.25);
    /// For a node of unknown velocity, which a game may start moving at a throw's speed.
    pub const NODE: Self = Self(0.5);
    /// For a node whose motion is not followed at all, so that none of it is explained.
    pub const SCRIPTED: Self = Self(1.0);
    /// For a held body, past its `break_distance`. A heavy one trails by less in the fastest swing.
    pub const HELD_BODY: Self = Self(1.0);
    /// For a hand with no rig to say that the player was moved. No arm is this long.
    pub const ARM_SPAN: Self = Self(2.0);
    /// For a hand, whose own jumps [`MotionLimits`] has taken out already.
    pub const NEVER: Self = Self(f32::MAX);

    /// For a platform over `dt` seconds. No lift or vehicle that things ride on goes 60 m/s.
    pub fn platform(dt: f32) -> Self {
        Self(60.0 * dt)
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self(self.0 * factor)
    }

    pub fn is_exceeded_by(self, distance: f32, explained: f32) -> bool {
        distance > explained + self.0
    }

    /// Counts a turn too, as the move of a point 1 m from the axis.
    pub fn is_exceeded_between(self, from: &Pose, to: &Pose, explained: &Velocity) -> bool {
        let turn = turn_between(from.rotation, to.rotation).length();
        self.is_exceeded_by(
            from.translation.distance(to.translation),
            explained.linear.length(),
        ) || self.is_exceeded_by(turn, explained.angular.length())
    }
}

/// The thresholds for a thing that is sampled at a known rate: the most that its velocity changes
/// from one sample to the next.
#[derive(Clone, Copy, Debug)]
pub struct MotionLimits {
    pub speed: f32,
    pub spin: f32,
    /// A slower frame gets no more allowance than one of this length, or a jump could hide in it.
    pub longest_step_seconds: f32,
    /// Whether a jump counts only once the next sample agrees with it.
    pub needs_confirmation: bool,
}

impl MotionLimits {
    /// Above the fastest pitcher's hand.
    pub const HAND: Self = Self {
        speed: 32.0,
        spin: 90.0,
        // Enough for an arm to go anywhere in a hitch.
        longest_step_seconds: 0.06,
        needs_confirmation: true,
    };
    /// Above a sprint begun at once, and a smooth turn.
    pub const RIG: Self = Self {
        speed: 15.0,
        spin: 8.0,
        longest_step_seconds: 0.025,
        needs_confirmation: false,
    };

    pub fn scaled(self, world_scale: f32) -> Self {
        Self {
            speed: self.speed * world_scale,
            ..self
        }
    }

    /// For a hand's limits, the scale that they were given.
    pub(super) fn world_scale(&self) -> f32 {
        self.speed / Self::HAND.speed
    }

    /// Whether a real thing could go from one velocity to the next between two samples.
    pub(super) fn allow(&self, last: &Velocity, next: &Velocity, seconds: f32) -> bool {
        let share = (self.longest_step_seconds / seconds).min(1.0);
        // In a slow frame the limit is on distance, but a body at speed covers more than that.
        let is_motion = |limit: f32, last: Vec3, next: Vec3| {
            let explained = last.length() * (1.0 - share) * seconds;
            let distance = last.distance(next) * seconds;
            distance.is_finite()
                && !JumpThreshold(limit * share * seconds).is_exceeded_by(distance, explained)
        };
        is_motion(self.speed, last.linear, next.linear)
            && is_motion(self.spin, last.angular, next.angular)
    }
}
