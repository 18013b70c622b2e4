//! The hand model under a real runtime's timing: late, early and stale poses, and hitches.

use fastrand::Rng;
use glam::{Quat, Vec3};
use heft_core::grip::{HapticMixer, Pulse};
use heft_core::math::{Pose, Velocity};
use heft_core::tracking::{Clock, HandModel, Reading};

use super::between;

const FRAME: f32 = 1.0 / 90.0;

/// What a runtime tells besides its poses.
#[derive(Clone, Copy, Debug)]
struct Runtime {
    /// The age of its velocities, if it has any.
    latency: Option<f32>,
    has_display_time: bool,
}

const WITH_VELOCITY: Runtime = Runtime {
    latency: Some(0.0),
    has_display_time: false,
};
const WITH_TIME: Runtime = Runtime {
    latency: None,
    has_display_time: true,
};

struct Player<Path> {
    path: Path,
    runtime: Runtime,
    clock: Clock,
    model: Option<HandModel>,
    time: f32,
}

impl<Path: Fn(f32) -> Vec3> Player<Path> {
    fn new(path: Path, runtime: Runtime) -> Self {
        Self {
            path,
            runtime,
            clock: Clock::default(),
            model: None,
            time: 0.0,
        }
    }

    fn velocity(&self, time: f32) -> Vec3 {
        ((self.path)(time + 0.001) - (self.path)(time - 0.001)) / 0.002
    }

    /// Plays a frame whose pose is `seconds` after the last. Returns the speed of each tick.
    fn frame(&mut self, seconds: f32, ticks: u32) -> Vec<f32> {
        self.time += seconds;
        let velocity = self
            .runtime
            .latency
            .map_or(Vec3::ZERO, |latency| self.velocity(self.time - latency));
        let reading = Reading {
            rig: Pose::IDENTITY,
            local: Pose::from_translation((self.path)(self.time)),
            tracker_velocity: Some(Velocity::new(velocity, Vec3::ZERO)),
            tracked: true,
            world_scale: 1.0,
        };
        let model = self
            .model
            .get_or_insert_with(|| HandModel::new(&reading, &self.clock));
        self.clock
            .begin_frame(FRAME, 0.0, Some(FRAME * ticks as f32));
        if self.runtime.has_display_time {
            self.clock.pose_seconds = seconds.max(1e-3);
        }
        let speeds = (0..ticks).map(|_| {
            self.clock.begin_tick();
            model.observe(&reading, &self.clock);
            assert_eq!(
                model.motion().jump,
                None,
                "a late frame was taken for a jump"
            );
            model
                .motion()
                .start
                .translation
                .distance(model.motion().end.translation)
                / FRAME
        });
        let speeds = speeds.collect();
        self.clock.end_frame();
        speeds
    }

    /// The share by which a throw's speed is off, and its degrees.
    fn throw_error(&self) -> (f32, f32) {
        let (thrown, truth) = (
            self.model.as_ref().unwrap().velocity(&self.clock).linear,
            self.velocity(self.time),
        );
        (
            (thrown.length() / truth.length() - 1.0).abs(),
            thrown.angle_between(truth).to_degrees(),
        )
    }
}

/// An arm of 0.6 m that rests for a moment, and then quickens evenly to `speed` in 0.3 s.
fn quickening_arc(speed: f32) -> impl Fn(f32) -> Vec3 {
    move |time| {
        Quat::from_rotation_x(speed / 0.6 * (time - 0.1).max(0.0).powi(2) / 0.6) * Vec3::Y * 0.6
    }
}

/// The intervals and ticks of frames that are early, late, stale, at half rate or held up.
fn ragged_frames(rng: &mut Rng, count: usize) -> Vec<(f32, u32)> {
    let (mut frames, mut offset) = (vec![(FRAME, 1); 4], 0.0);
    while frames.len() < count {
        let next = between(rng, -0.002, 0.002);
        let seconds = FRAME + next - std::mem::replace(&mut offset, next);
        match rng.u8(0..30) {
            0 => frames.extend([(0.0, 1), (seconds + FRAME, 1)]),
            1 => frames.extend([(seconds + FRAME, 1), (FRAME, 2)]),
            2 => frames.extend([(seconds + FRAME, 2); 3]),
            _ => frames.push((seconds, 1)),
        }
    }
    frames
}

#[test]
fn ragged_frames_change_no_tick_s_speed() {
    for (runtime, most) in [(WITH_VELOCITY, 0.1), (WITH_TIME, 0.15)] {
        for seed in 0..100 {
            let rng = &mut Rng::with_seed(seed);
            let speed = between(rng, 2.0, 9.0);
            let mut player = Player::new(|time| Vec3::X * speed * time, runtime);
            let frames = ragged_frames(rng, 90).into_iter();
            let speeds: Vec<f32> = frames
                .flat_map(|(seconds, ticks)| player.frame(seconds, ticks))
                .collect();
            let worst = speeds[4..]
                .iter()
                .map(|each| (each / speed - 1.0).abs())
                .fold(0.0, f32::max);
            assert!(worst < most, "seed {seed}, {runtime:?}: {worst} off");
        }
    }
}

#[test]
fn a_hitch_adds_no_speed_and_its_lag_goes_once_the_hand_rests() {
    for hitch in [
        [(0.2, 8), (FRAME, 1)],
        [(0.2, 1), (FRAME, 8)],
        [(0.05, 1), (FRAME, 4)],
    ] {
        for runtime in [WITH_VELOCITY, WITH_TIME] {
            let mut player = Player::new(|time: f32| Vec3::X * 3.0 * time.min(0.5), runtime);
            let frames = [&[(FRAME, 1); 9][..], &hitch, &[(FRAME, 1); 60]].concat();
            let speeds = frames
                .into_iter()
                .flat_map(|(seconds, ticks)| player.frame(seconds, ticks));
            let fastest = speeds.fold(0.0, f32::max);
            assert!(fastest < 3.3, "{hitch:?}, {runtime:?}: {fastest} m/s");
            assert_eq!(
                player.model.unwrap().motion().end.translation,
                Vec3::X * 1.5
            );
        }
    }
}

#[test]
fn a_throw_is_true_however_old_the_runtime_s_velocity() {
    for latency in [None, Some(0.0), Some(FRAME / 2.0), Some(0.01), Some(0.02)] {
        for speed in [3.0, 5.0, 8.0] {
            let mut player = Player::new(
                quickening_arc(speed),
                Runtime {
                    latency,
                    has_display_time: false,
                },
            );
            (0..36).for_each(|_| drop(player.frame(FRAME, 1)));
            let (share, degrees) = player.throw_error();
            assert!(
                share < 0.03 && degrees < 3.0,
                "{latency:?} at {speed} m/s: {share} and {degrees}° off"
            );
        }
    }
}

#[test]
fn a_throw_is_true_on_ragged_frames() {
    for (runtime, most) in [(WITH_VELOCITY, 0.1), (WITH_TIME, 0.15)] {
        for seed in 0..200 {
            let rng = &mut Rng::with_seed(seed);
            let mut player = Player::new(quickening_arc(between(rng, 3.0, 8.0)), runtime);
            for (seconds, ticks) in ragged_frames(rng, 60) {
                if player.time < 0.4 {
                    player.frame(seconds, ticks);
                }
            }
            let (share, degrees) = player.throw_error();
            assert!(
                share < most && degrees < 10.0,
                "seed {seed}, {runtime:?}: {share} and {degrees}° off"
            );
        }
    }
}

#[test]
fn the_strongest_pulse_is_always_the_one_that_plays() {
    for seed in 0..50 {
        let rng = &mut Rng::with_seed(seed);
        let (mut mixer, mut asked) = (HapticMixer::default(), Vec::<Pulse>::new());
        let mut playing = Pulse::new(0.0, 0.0);
        for _ in 0..200 {
            if rng.u8(0..4) == 0 {
                let pulse = Pulse::new(rng.f32(), f32::from(rng.u8(1..20)));
                asked.push(pulse);
                playing = mixer.add(pulse).unwrap_or(playing);
            }
            let felt = |pulse: &Pulse| {
                if pulse.seconds > 0.0 {
                    pulse.amplitude
                } else {
                    0.0
                }
            };
            assert_eq!(
                felt(&playing),
                asked.iter().map(felt).fold(0.0, f32::max),
                "seed {seed}"
            );
            asked
                .iter_mut()
                .chain([&mut playing])
                .for_each(|pulse| pulse.seconds -= 1.0);
            playing = mixer.advance(1.0).unwrap_or(playing);
        }
    }
}

#[test]
fn runs_of_stale_poses_with_no_velocity_spoil_no_throw() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let runtime = Runtime {
            latency: None,
            has_display_time: false,
        };
        let mut player = Player::new(quickening_arc(between(rng, 3.0, 8.0)), runtime);
        let mut stale = 0;
        for frame in 0..36 {
            stale += 1;
            if (20..35).contains(&frame) && stale < 5 && rng.bool() {
                player.frame(0.0, 1);
            } else {
                player.frame(FRAME * std::mem::take(&mut stale) as f32, 1);
            }
        }
        let (share, _) = player.throw_error();
        assert!(share < 0.15, "seed {seed}: {share} off");
    }
}
