//! The recent poses of one thing, with its jumps taken out.

use glam::Vec3;

use super::clock::Clock;
use super::jump::MotionLimits;
use super::playback::{LONGEST_GUESS, Playback};
use super::stamp::{self, Interval, Stamper, TrackerStep};
use super::throw::{self, WINDOW};
use crate::math::{Pose, Velocity, blend, turn_between};

/// A runtime's velocity explains this much time, so that a late frame is not taken for a jump.
const EXPLAINED_SECONDS: f32 = 0.1;
/// Well above tracking noise, and below a visible jump.
const UNEXPLAINED_DISTANCE: f32 = 0.05;
/// In m/s². A hand can start and stop again within a hitch, and so go `a·t²/4` unseen.
const HIDDEN_ACCELERATION: f32 = 150.0;
/// At any refresh rate, this many poses span the lag of a long hitch.
const HISTORY: usize = 32;

#[derive(Clone, Copy, Default)]
struct TimedPose {
    time: f64,
    pose: Pose,
    /// The runtime's if it has one, and otherwise the same as `step`.
    velocity: Velocity,
    /// The mean velocity since the last pose, and how long ago that was.
    step: Velocity,
    seconds: f32,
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
    samples: [TimedPose; HISTORY],
    count: usize,
    sudden: Option<SuddenStep>,
    /// Whether it moves once a drawn frame, as trackers do, and not once a tick.
    per_frame: bool,
    is_tracker: bool,
    last_seen: Pose,
    was_moving: bool,
    reports_velocity: bool,
    /// Whether the newest sample's velocity is the runtime's, and not a difference of poses.
    is_velocity_reported: bool,
    jumped: f32,
    world_scale: f32,
    stamper: Stamper,
    playback: Playback,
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
                ..TimedPose::default()
            }; HISTORY],
            count: 1,
            sudden: None,
            per_frame: false,
            is_tracker: false,
            last_seen: pose,
            was_moving: false,
            reports_velocity: false,
            is_velocity_reported: false,
            jumped: -1.0,
            world_scale: 1.0,
            stamper: Stamper::default(),
            playback: Playback::default(),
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
        // A teleport can come at any moment, and says nothing of when a moving thing is moved.
        let is_teleport = || self.was_moving && !self.could_reach(&pose, limits, clock);
        if clock.ticks_in_frame != 1 && (moving || self.was_moving) && !is_teleport() {
            self.per_frame = moving == (clock.ticks_in_frame == 0);
        }
        (self.last_seen, self.was_moving) = (pose, moving);
        let (time, seconds) = match (self.per_frame, clock.ticks_in_frame) {
            (true, 0 | 1) => (clock.frame_time, clock.frame_seconds),
            (false, 1..) => (clock.tick_time, clock.tick_seconds),
            _ => return,
        };
        (self.playback, self.is_tracker) = Default::default();
        self.restamp(time, seconds);
        self.record(pose, None, limits, (time, seconds));
    }

    /// As [`Track::observe`], for a tracker that is known to move with frames.
    pub(super) fn observe_tracker(
        &mut self,
        pose: Pose,
        velocity: Velocity,
        limits: MotionLimits,
        clock: &Clock,
    ) {
        (self.per_frame, self.is_tracker) = (true, true);
        if clock.ticks_in_frame > 1 {
            return;
        }
        let velocity = if velocity.is_finite() {
            velocity
        } else {
            Velocity::ZERO
        };
        self.world_scale = limits.world_scale();
        let unscaled = |velocity: Velocity| {
            Velocity::new(velocity.linear / limits.world_scale(), velocity.angular)
        };
        let Some(Interval { seconds, retracted }) = self.stamper.interval(&TrackerStep {
            step: unscaled(Velocity::between(&self.latest(), &pose, Vec3::ZERO, 1.0)),
            reported: unscaled(velocity),
            last_speed: stamp::length(&unscaled(self.samples[0].velocity)),
            expected_seconds: clock.pose_seconds,
        }) else {
            return;
        };
        self.retract(retracted.min(self.count - 1));
        self.reports_velocity |= velocity.linear != Vec3::ZERO;
        self.is_velocity_reported = velocity.linear != Vec3::ZERO;
        let slip = self.restamp(clock.frame_time, seconds);
        self.playback.add(-slip);
        self.record(
            pose,
            self.reports_velocity.then_some(velocity),
            limits,
            (clock.frame_time, seconds),
        );
    }

    /// Call once a tick, after observing. Returns how far it jumped since the last tick, if it did.
    pub fn advance(&mut self, clock: &Clock) -> Option<f32> {
        self.start = self.end;
        if self.playback.lag != 0.0 {
            let (lag, time) = (self.playback.lag, self.play_time(clock));
            let speed = |from: f64, seconds: f32| {
                let step = Velocity::between(
                    &self.pose_at(from),
                    &self.pose_at(from + f64::from(seconds)),
                    Vec3::ZERO,
                    1.0,
                );
                stamp::length(&Velocity::new(step.linear / self.world_scale, step.angular))
                    / seconds.abs()
            };
            let tick = clock.tick_seconds;
            self.playback.work_off(
                speed(time, lag)
                    .max(speed(time, -tick))
                    .max(speed(time, tick)),
                tick,
            );
        }
        let stalled = (self.play_time(clock) - self.samples[0].time) as f32 - LONGEST_GUESS;
        self.playback.lag += stalled.max(0.0);
        self.end = self.pose_at(self.play_time(clock));
        let forgotten = (self.samples[HISTORY - 1].time - self.play_time(clock)) as f32;
        if self.count == HISTORY && forgotten > 0.0 && self.playback.lag > 0.0 {
            self.jumped = self.jumped.max(0.0);
            self.skip(self.playback.lag, clock);
        }
        let jumped = std::mem::replace(&mut self.jumped, -1.0);
        (jumped >= 0.0).then_some(jumped)
    }

    /// The lag that the engine has not made up, if that is worth skipping.
    pub(super) fn skippable(&self) -> Option<f32> {
        self.playback.skippable()
    }

    /// Where the latest tick would start if it were this much later.
    pub(super) fn start_after(&self, seconds: f32, clock: &Clock) -> Pose {
        self.pose_at(self.play_time(clock) + f64::from(seconds - clock.tick_seconds))
    }

    /// Makes the latest tick this much later.
    pub(super) fn skip(&mut self, seconds: f32, clock: &Clock) {
        self.start = self.start_after(seconds, clock);
        self.playback.skip(seconds);
        self.end = self.pose_at(self.play_time(clock));
    }

    /// Where the latest tick would end if there were no lag.
    pub(super) fn end_without_lag(&self, clock: &Clock) -> Pose {
        if self.playback.lag == 0.0 {
            self.end
        } else {
            self.pose_at(clock.tick_time)
        }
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
        let (newest, count) = (&self.samples[0], self.count.min(WINDOW));
        let age = |index: usize| (self.samples[index].time - newest.time) as f32;
        // A difference of two poses is the velocity half-way between them.
        let steps: [_; WINDOW] = std::array::from_fn(|index| {
            (
                age(index) - self.samples[index].seconds / 2.0,
                self.samples[index].step,
            )
        });
        if !self.is_velocity_reported {
            return throw::estimate(&steps[..count], &[]);
        }
        let usual = self.samples[..count]
            .iter()
            .map(|sample| sample.seconds)
            .fold(f32::MAX, f32::min);
        let latency = self.stamper.latency(usual);
        let reported: [_; WINDOW] =
            std::array::from_fn(|index| (age(index) - latency, self.samples[index].velocity));
        throw::estimate(&reported[..count], &steps[..count])
    }

    fn play_time(&self, clock: &Clock) -> f64 {
        clock.tick_time - f64::from(self.playback.lag)
    }

    /// Forgets the newest samples. The ticks stood still for them, so they go on from before them.
    fn retract(&mut self, count: usize) {
        self.playback.lag += (self.samples[0].time - self.samples[count].time) as f32;
        self.samples.rotate_left(count);
        self.count -= count;
    }

    /// Moves the history in time so that it ends `seconds` before `time`, and returns by how much.
    fn restamp(&mut self, time: f64, seconds: f32) -> f32 {
        let slip = time - self.samples[0].time - f64::from(seconds);
        self.samples
            .iter_mut()
            .for_each(|sample| sample.time += slip);
        slip as f32
    }

    fn record(
        &mut self,
        pose: Pose,
        reported: Option<Velocity>,
        limits: MotionLimits,
        (time, seconds): (f64, f32),
    ) {
        let last = self.samples[0];
        let step = Velocity::between(&last.pose, &pose, Vec3::ZERO, seconds);
        let unexplained = reported.is_some_and(|reported| {
            let speed = reported.linear.length().max(last.velocity.linear.length());
            let allowance = (UNEXPLAINED_DISTANCE + HIDDEN_ACCELERATION * seconds * seconds / 4.0)
                * limits.world_scale();
            step.linear.length() * seconds
                > speed * EXPLAINED_SECONDS.max(2.0 * seconds) + allowance
        });
        let smooth = [Velocity::ZERO, last.velocity]
            .iter()
            .any(|last| limits.allow(last, &step, seconds));
        let sudden = self.sudden.take();
        let from_sudden =
            sudden.map(|sudden| Velocity::between(&sudden.pose, &pose, Vec3::ZERO, seconds));
        let keeps_going = sudden
            .zip(from_sudden)
            .is_some_and(|(sudden, step)| limits.allow(&sudden.velocity, &step, seconds));

        let (pose, velocity, step) = if smooth && !unexplained {
            (
                pose,
                reported.map_or(step, |reported| filled_in(reported, step)),
                step,
            )
        } else if let Some(velocity) = from_sudden.filter(|_| keeps_going && !smooth) {
            (pose, velocity, velocity)
        } else {
            let expected = last.velocity.advance(&last.pose, Vec3::ZERO, seconds);
            let confirmed = !limits.needs_confirmation || sudden.is_some();
            self.sudden = Some(SuddenStep {
                pose,
                velocity: step,
                confirmed,
            });
            if confirmed {
                self.rebase(expected, pose);
            }
            let velocity = self.samples[0].velocity;
            (if confirmed { pose } else { expected }, velocity, velocity)
        };
        self.samples.rotate_right(1);
        self.samples[0] = TimedPose {
            time,
            pose,
            velocity,
            step,
            seconds,
        };
        self.count = HISTORY.min(self.count + 1);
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
            sample.step = sample.step.rotated(turn);
        }
        (self.start, self.end) = (moved(&self.start), moved(&self.end));
        self.jumped = self.jumped.max(from.translation.distance(to.translation));
    }

    fn pose_at(&self, time: f64) -> Pose {
        let samples = &self.samples[..self.count];
        let ahead = (time - samples[0].time) as f32;
        if ahead > -1e-6 {
            return match self.is_tracker && ahead > 1e-6 {
                true => samples[0].velocity.advance(
                    &samples[0].pose,
                    Vec3::ZERO,
                    ahead.min(LONGEST_GUESS),
                ),
                false => samples[0].pose,
            };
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
