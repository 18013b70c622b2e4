//! Finds how far apart in time two poses of a tracker really are.
//!
//! A clock gives the expected interval. The runtime's velocity gives a second opinion,
//! `seconds = step·v / v·v`, which wins where the two cannot both be right.

use glam::Vec3;

use crate::math::Velocity;

/// A turn counts as the move of a point this far from the wrist.
const LEVER: f32 = 0.3;
/// Tracking noise in one step, in metres.
const NOISE: f32 = 0.0006;
/// In m/s³, for a hard swing. It bounds how far a step's mean velocity is from that at its ends.
const JERK: f32 = 2000.0;
/// A slower hand may really be at rest, and its velocity says little about time.
const MIN_SPEED: f32 = 0.25;
/// No hand changes its velocity by this much, in m/s, between two poses.
const GLITCH_SPEED: f32 = 15.0;
/// A pose that stays the same for longer has stopped, whatever its velocity says.
const LONGEST_STALE_SECONDS: f32 = 0.1;
/// A step that would have taken this much longer than expected is a jump.
const LONGEST_SURPRISE: f32 = 0.25;
/// A runtime filters its velocities, which delays them by up to about this long.
const LONGEST_LATENCY: f32 = 0.04;
/// In m/s². One step with this acceleration tells as much of the latency as the first guess.
const TELLING_ACCELERATION: f32 = 15.0;
/// The share of what is known of the latency that each step keeps: some seconds' worth.
const MEMORY: f32 = 0.997;

/// The dot product in which a turn counts as a move.
pub(super) fn dot(a: &Velocity, b: &Velocity) -> f32 {
    a.linear.dot(b.linear) + LEVER * LEVER * a.angular.dot(b.angular)
}

pub(super) fn length(velocity: &Velocity) -> f32 {
    dot(velocity, velocity).sqrt()
}

/// One new pose of a tracker, in the player's own metres.
pub(super) struct TrackerStep {
    /// The shift and turn since the last pose.
    pub step: Velocity,
    /// Zero if the runtime has none.
    pub reported: Velocity,
    /// The speed before this step.
    pub last_speed: f32,
    /// The interval by the clock.
    pub expected_seconds: f32,
}

pub(super) struct Interval {
    pub seconds: f32,
    /// How many of the last poses have turned out to be stale. `seconds` is from the one before them.
    pub retracted: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Stamper {
    last_reported: Velocity,
    /// The clock's time since the last pose that was not stale, and since the last that moved.
    skipped_seconds: f32,
    still_seconds: f32,
    /// The speed before it stood still, and how many repeats were taken for rest since.
    moving_speed: f32,
    repeats: usize,
    /// The sums of a least-squares fit of `mean velocity - reported = acceleration·lead`.
    lead_product: f32,
    lead_square: f32,
}

impl Stamper {
    /// How long a step took. `None` if the pose is an old one again.
    pub fn interval(&mut self, new: &TrackerStep) -> Option<Interval> {
        let last = std::mem::replace(&mut self.last_reported, new.reported);

        let expected = new.expected_seconds + std::mem::take(&mut self.skipped_seconds);
        let is_repeat = length(&new.step) < NOISE / 30.0;
        let is_stale = is_repeat
            && new.last_speed > MIN_SPEED
            && match last != Velocity::ZERO {
                true => {
                    length(&(new.reported - last)) < 1e-3
                        && self.still_seconds < LONGEST_STALE_SECONDS
                }
                false => self.still_seconds == 0.0,
            };
        if self.still_seconds == 0.0 {
            self.moving_speed = new.last_speed;
        }
        let still_seconds = self.still_seconds;
        self.still_seconds = if is_repeat {
            self.still_seconds + new.expected_seconds
        } else {
            0.0
        };
        if is_stale {
            self.skipped_seconds = expected;
            return None;
        }
        let repeats = std::mem::take(&mut self.repeats);
        if is_repeat {
            self.repeats = repeats + 1;
        } else if repeats > 0 && self.went_on_unseen(new, still_seconds) {
            return Some(Interval {
                seconds: still_seconds + new.expected_seconds,
                retracted: repeats,
            });
        }
        let is_telling = !is_repeat
            && length(&last).min(length(&new.reported)) > MIN_SPEED
            && length(&(new.reported - last)) < GLITCH_SPEED;
        let seconds = if is_telling {
            self.weigh(new, last, expected)
        } else {
            expected
        };
        Some(Interval {
            seconds,
            retracted: 0,
        })
    }

    /// With no velocity, a run of stale poses looks like a stop until the hand turns up further on.
    fn went_on_unseen(&self, new: &TrackerStep, still_seconds: f32) -> bool {
        new.reported == Velocity::ZERO
            && self.moving_speed > MIN_SPEED
            && still_seconds < LONGEST_STALE_SECONDS
            && length(&new.step) > self.moving_speed * (new.expected_seconds + still_seconds / 2.0)
    }

    /// How old a reported velocity is. Until more is known, it is the mean over its step.
    pub fn latency(&self, step_seconds: f32) -> f32 {
        (self.lead() + step_seconds / 2.0).clamp(0.0, LONGEST_LATENCY)
    }

    /// The seconds by which the middle of a step is later than its reported velocity.
    fn lead(&self) -> f32 {
        self.lead_product / (self.lead_square + TELLING_ACCELERATION.powi(2))
    }

    fn weigh(&mut self, new: &TrackerStep, last: Velocity, expected: f32) -> f32 {
        let known = |part: Vec3, reported: Vec3| {
            if reported == Vec3::ZERO {
                reported
            } else {
                part
            }
        };
        let step = Velocity::new(
            known(new.step.linear, new.reported.linear),
            known(new.step.angular, new.reported.angular),
        );
        let seconds_at =
            |velocity: Velocity| dot(&step, &velocity) / dot(&velocity, &velocity).max(1e-9);
        let acceleration = (new.reported - last) * expected.recip();
        let mean = new.reported + acceleration * self.lead();
        let seconds = seconds_at(mean);

        let certainty = (1.0 + self.lead_square / TELLING_ACCELERATION.powi(2)).sqrt();
        let lead_doubt = (LONGEST_LATENCY / certainty).max(0.002);
        let speed_doubt = length(&acceleration) * lead_doubt + JERK * expected * expected / 12.0;
        let miss = (seconds - expected).abs() * length(&mean);
        if (seconds / expected - 1.0).abs() < 0.5 {
            let excess = step * expected.recip() - new.reported;
            self.lead_product = MEMORY * self.lead_product + dot(&excess, &acceleration);
            self.lead_square = MEMORY * self.lead_square + dot(&acceleration, &acceleration);
        }
        // Over a step of several frames, the velocities at both of its ends count alike.
        let mean = if seconds > 1.5 * expected {
            (new.reported + last) * 0.5
        } else {
            mean
        };
        let seconds = seconds_at(mean);
        let is_along = length(&(step - mean * seconds)) < 0.5 * length(&step);
        let is_refuted = miss > NOISE + speed_doubt * expected.min(seconds) && is_along;
        match is_refuted && seconds > 0.0 && seconds < expected + LONGEST_SURPRISE {
            true => seconds,
            false => expected,
        }
    }
}
