//! The hand model, fed as an engine feeds it.

use fastrand::Rng;
use glam::Vec3;
use heft_core::math::{Pose, Velocity};
use heft_core::tracking::{Clock, HandModel, Jump, Motion, Reading};

use super::{between, vector};

const RATES: [(f32, f32); 5] = [
    (90.0, 90.0),
    (60.0, 90.0),
    (120.0, 72.0),
    (72.0, 120.0),
    (144.0, 45.0),
];

/// Plays one second of `tracker`, a function of the frame's number and time that gives the rig's
/// position and the hand's. Velocities are differences, as noisy as a runtime's can be.
fn play(
    (ticks, frames): (f32, f32),
    mut tracker: impl FnMut(u32, f32) -> (Vec3, Vec3),
) -> (Vec<Motion>, Vec3) {
    let mut last = tracker(0, 0.0).1;
    let mut read = |frame: u32| {
        let (rig, hand) = tracker(frame, frame as f32 / frames);
        let velocity = (hand - std::mem::replace(&mut last, hand)) * frames;
        Reading {
            rig: Pose::from_translation(rig),
            local: Pose::from_translation(hand),
            tracker_velocity: Some(Velocity::new(velocity, Vec3::ZERO)),
            tracked: true,
            world_scale: 1.0,
        }
    };
    let mut clock = Clock::default();
    let mut model = HandModel::new(&read(0), &clock);
    let mut motions = Vec::new();
    for frame in 1..=frames as u32 {
        let due = frame as f32 * ticks / frames;
        let count = due as usize - motions.len();
        clock.begin_frame(
            1.0 / ticks,
            due.fract(),
            (count > 0).then_some(1.0 / frames),
        );
        let reading = read(frame);
        if count == 0 {
            model.observe(&reading, &clock);
        }
        for _ in 0..count {
            clock.begin_tick();
            model.observe(&reading, &clock);
            motions.push(*model.motion());
        }
        clock.end_frame();
    }
    (motions, model.velocity(&clock).linear)
}

fn speed(motion: &Motion, ticks: f32) -> f32 {
    motion.start.translation.distance(motion.end.translation) * ticks
}

#[test]
fn steady_motion_is_steady_on_every_tick_at_any_rates() {
    for rates in RATES {
        let (motions, _) = play(rates, |_, time| {
            (Vec3::X * 3.0 * time, Vec3::Z * 4.0 * time)
        });
        for motion in &motions[12..] {
            assert!(
                (speed(motion, rates.0) - 5.0).abs() < 0.01,
                "{rates:?}: {}",
                speed(motion, rates.0)
            );
            assert_eq!(motion.jump, None);
        }
    }
}

#[test]
fn a_glitch_is_ignored_and_a_lasting_jump_has_no_speed() {
    for (seed, rates) in (0..100).zip(RATES.into_iter().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let (when, offset) = (
            rng.u32(10..30),
            vector(rng, 1.0).normalize() * between(rng, 0.9, 1.5),
        );
        let walk = |time: f32| Vec3::X * time;
        let glitch = play(rates, |frame, time| {
            (Vec3::ZERO, walk(time) + offset * f32::from(frame == when))
        })
        .0;
        let jump = play(rates, |frame, time| {
            (Vec3::ZERO, walk(time) + offset * f32::from(frame >= when))
        })
        .0;
        let teleport = play(rates, |frame, time| {
            (offset * f32::from(frame >= when), walk(time))
        })
        .0;
        for (motions, jumps) in [
            (glitch, vec![]),
            (jump, vec![Jump::Tracking]),
            (teleport, vec![Jump::Teleport]),
        ] {
            assert_eq!(
                motions
                    .iter()
                    .filter_map(|motion| motion.jump)
                    .collect::<Vec<_>>(),
                jumps,
                "seed {seed}"
            );
            let fastest = motions[5..]
                .iter()
                .map(|motion| speed(motion, rates.0))
                .fold(0.0, f32::max);
            assert!(fastest < 1.05, "seed {seed}: {fastest} m/s");
        }
    }
}

#[test]
fn a_throw_survives_noise_and_a_small_glitch_at_any_of_its_last_frames() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let (truth, glitch_frame) = (vector(rng, 1.0).normalize() * 6.0, rng.u32(84..=90));
        let glitch = vector(rng, 1.0).normalize() * between(rng, 0.05, 0.2);
        let (_, thrown) = play((90.0, 90.0), |frame, time| {
            (
                Vec3::ZERO,
                truth * time + vector(rng, 0.001) + glitch * f32::from(frame == glitch_frame),
            )
        });
        assert!(
            thrown.distance(truth) < 0.1 * truth.length(),
            "seed {seed}: {thrown} for {truth}"
        );
    }
}
