//! The recent poses of one thing, with its jumps taken out.

use glam::Vec3;

use super::clock::Clock;
use super::jump::MotionLimits;
use super::throw::{self, WINDOW};
use crate::math::{Pose, Velocity, blend, turn_between};

/// A runtime's velocity explains this much time, so that a late frame is not taken for a jump.
const EXPLAINED_SECONDS: f32 = 0.1;
/// Well above tracking noise, and below a visible jump.
const UNEXPLAINED_DISTANCE: f32 = 0.05;

#[derive(Clone, Copy, Default)]
struct TimedPose {
    time: f64,
    pose: Pose,
    velocity: Velocity,
}

/// A step that was too sudden to be motion.
#[derive(Clone, Copy)]
struct SuddenStep {
    pose: Pose,
    velocity: Velocity,
    confirmed: bool,
}

#[derive(Clone)]
pub struct Track {
    /// Newest first.
    samples: [TimedPose; WINDOW],
    count: usize,
    sudden: Option<SuddenStep>,
    /// Whether it moves once a drawn frame, as trackers do, and not once a tick.
    per_frame: bool,
    last_seen: Pose,
    was_moving: bool,
    reports_velocity: bool,
    /// Whether the newest sample's velocity is the runtime's, and not a difference of poses.
    is_velocity_reported: bool,
    jumped: f32,
    /// Where it is as the latest tick starts and ends. A jump moves both.
    pub start: Pose,
    pub end: Pose,
}

impl Track {
    pub fn new(pose: Pose, clock: &Clock) -> Self {
        Self {
            samples: [TimedPose {
                time: clock.tick_time,
                pose,
                velocity: Velocity::ZERO,
            }; WINDOW],
            count: 1,
            sudden: None,
            per_frame: false,
            last_seen: pose,
            was_moving: false,
            reports_velocity: false,
            is_velocity_reported: false,
            jumped: -1.0,
            start: pose,
            end: pose,
        }
    }

    /// Call on every tick, and on every frame that has none. It finds out by itself whether the
    /// thing moves with frames or with ticks.
    pub fn observe(&mut self, pose: Pose, limits: MotionLimits, clock: &Clock) {
        let noise = 1e-6 * (10.0 + pose.translation.length());
        let moving = !pose
            .translation
            .abs_diff_eq(self.last_seen.translation, noise)
            || !pose.rotation.abs_diff_eq(self.last_seen.rotation, 1e-5);
        if clock.ticks_in_frame != 1 && (moving || self.was_moving) {
            self.per_frame = moving == (clock.ticks_in_frame == 0);
        }
        (self.last_seen, self.was_moving) = (pose, moving);
        self.record(pose, None, limits, clock);
    }

    /// As [`Track::observe`], for a tracker that is known to move with frames.
    pub(super) fn observe_tracker(
        &mut self,
        pose: Pose,
        velocity: Velocity,
        limits: MotionLimits,
        clock: &Clock,
    ) {
        self.per_frame = true;
        self.reports_velocity |= velocity.linear != Vec3::ZERO;
        let reported = (self.reports_velocity && velocity.is_finite()).then_some(velocity);
        self.is_velocity_reported = reported.is_some() && velocity.linear != Vec3::ZERO;
        self.record(pose, reported, limits, clock);
    }

    /// Call once a tick, after observing. Returns how far it jumped since the last tick, if it did.
    pub fn advance(&mut self, clock: &Clock) -> Option<f32> {
        (self.start, self.end) = (self.end, self.pose_at(clock.tick_time));
        let jumped = std::mem::replace(&mut self.jumped, -1.0);
        (jumped >= 0.0).then_some(jumped)
    }

    /// Takes `pose` as where it now is, having got there without moving.
    pub fn jump_to(&mut self, pose: Pose) {
        self.rebase(self.samples[0].pose, pose);
        (self.sudden, self.last_seen) = (None, pose);
    }

    /// Where it would have been one sample ago, had it come to `pose` at its present velocity.
    pub(super) fn before_step_to(&self, pose: Pose, clock: &Clock) -> Pose {
        let seconds = if self.per_frame {
            clock.frame_seconds
        } else {
            clock.tick_seconds
        };
        self.samples[0]
            .velocity
            .advance(&pose, Vec3::ZERO, -seconds)
    }

    pub(super) fn latest(&self) -> Pose {
        self.samples[0].pose
    }

    /// Whether the latest pose read is being held back as a possible glitch.
    pub(super) fn is_unconfirmed(&self) -> bool {
        self.sudden.is_some_and(|sudden| !sudden.confirmed)
    }

    pub(super) fn moves_with_frames(&self) -> bool {
        self.per_frame
    }

    pub(super) fn has_pending_jump(&self) -> bool {
        self.jumped >= 0.0
    }

    /// Whether getting to `pose` by the next sample would be motion, and not a jump.
    pub(super) fn could_reach(&self, pose: &Pose, limits: MotionLimits, clock: &Clock) -> bool {
        let seconds = clock.frame_seconds.max(clock.tick_seconds);
        let velocity = Velocity::between(&self.latest(), pose, Vec3::ZERO, seconds);
        [Velocity::ZERO, self.samples[0].velocity]
            .iter()
            .any(|last| limits.allow(last, &velocity, seconds))
    }

    /// Its velocity now, in units a real second, with noise and glitches taken out.
    pub fn velocity(&self) -> Velocity {
        // A difference of two poses is the velocity half-way between them.
        let staleness = if self.is_velocity_reported {
            0.0
        } else {
            (self.samples[0].time - self.samples[1].time) / 2.0
        };
        let newest = self.samples[0].time + staleness;
        let history = self
            .samples
            .map(|sample| ((sample.time - newest) as f32, sample.velocity));
        throw::estimate(&history[..self.count])
    }

    fn record(
        &mut self,
        pose: Pose,
        reported: Option<Velocity>,
        limits: MotionLimits,
        clock: &Clock,
    ) {
        let (time, usual) = match (self.per_frame, clock.ticks_in_frame) {
            (true, 0 | 1) => (clock.frame_time, clock.frame_seconds),
            (false, 1..) => (clock.tick_time, clock.tick_seconds),
            _ => return,
        };
        // The last frame's time was an estimate, and the cadence may have changed since.
        let slip = time - self.samples[0].time - f64::from(usual);
        self.samples
            .iter_mut()
            .for_each(|sample| sample.time += slip);

        let last = self.samples[0];
        let step = Velocity::between(&last.pose, &pose, Vec3::ZERO, usual);
        let unexplained = reported.is_some_and(|reported| {
            let speed = reported.linear.length().max(last.velocity.linear.length());
            let allowance = UNEXPLAINED_DISTANCE * limits.speed / MotionLimits::HAND.speed;
            step.linear.length() * usual > speed * EXPLAINED_SECONDS.max(2.0 * usual) + allowance
        });
        let smooth = [Velocity::ZERO, last.velocity]
            .iter()
            .any(|last| limits.allow(last, &step, usual));
        let sudden = self.sudden.take();
        let from_sudden =
            sudden.map(|sudden| Velocity::between(&sudden.pose, &pose, Vec3::ZERO, usual));
        let keeps_going = sudden
            .zip(from_sudden)
            .is_some_and(|(sudden, step)| limits.allow(&sudden.velocity, &step, usual));

        let sample = if smooth && !unexplained {
            TimedPose {
                time,
                pose,
                velocity: reported.map_or(step, |reported| filled_in(reported, step)),
            }
        } else if let Some(velocity) = from_sudden.filter(|_| keeps_going && !smooth) {
            TimedPose {
                time,
                pose,
                velocity,
            }
        } else {
            let expected = last.velocity.advance(&last.pose, Vec3::ZERO, usual);
            let confirmed = !limits.needs_confirmation || sudden.is_some();
            self.sudden = Some(SuddenStep {
                pose,
                velocity: step,
                confirmed,
            });
            if confirmed {
                self.rebase(expected, pose);
            }
            TimedPose {
                time,
                pose: if confirmed { pose } else { expected },
                velocity: self.samples[0].velocity,
            }
        };
        self.samples.rotate_right(1);
        self.samples[0] = sample;
        self.count = WINDOW.min(self.count + 1);
    }

    /// Moves the whole history as `from` moves to `to`, so that the motion carries on there.
    fn rebase(&mut self, from: Pose, to: Pose) {
        let moved = |pose: &Pose| {
            let pose = to * from.inv_mul(pose);
            Pose::from_parts(pose.translation, pose.rotation.normalize())
        };
        let turn = glam::Quat::from_scaled_axis(turn_between(from.rotation, to.rotation));
        for sample in &mut self.samples {
            (sample.pose, sample.velocity) = (moved(&sample.pose), sample.velocity.rotated(turn));
        }
        (self.start, self.end) = (moved(&self.start), moved(&self.end));
        self.jumped = self.jumped.max(from.translation.distance(to.translation));
    }

    fn pose_at(&self, time: f64) -> Pose {
        let samples = &self.samples[..self.count];
        if time >= samples[0].time - 1e-6 {
            return samples[0].pose;
        }
        let Some([later, earlier]) = samples
            .array_windows()
            .find(|[_, earlier]| earlier.time <= time)
        else {
            return samples[self.count - 1].pose;
        };
        blend(
            &earlier.pose,
            &later.pose,
            ((time - earlier.time) / (later.time - earlier.time)) as f32,
        )
    }
}

/// A runtime may know neither velocity, or only one, at any moment. Godot then gives exactly zero.
fn filled_in(reported: Velocity, step: Velocity) -> Velocity {
    let known_or = |part: Vec3, other: Vec3| if part == Vec3::ZERO { other } else { part };
    Velocity::new(
        known_or(reported.linear, step.linear),
        known_or(reported.angular, step.angular),
    )
}
