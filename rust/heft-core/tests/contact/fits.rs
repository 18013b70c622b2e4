//! Whatever fits a hole slides in and out of it.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3};
use heft_core::geometry::{Collider, Shape};
use heft_core::math::Pose;

use super::{Room, add_box, any_frame, at, between, cuboid};

const LENGTH: f32 = 0.4;

/// A peg along Z, and the walls of a hole for it, each as its own collider or all as one.
fn peg_and_hole(rng: &mut Rng, spare: f32) -> (Collider, Vec<Collider>) {
    let radius = between(rng, 0.005, 0.04);
    let along_z = Affine3A::from_rotation_x(FRAC_PI_2);
    let (peg, sides) = match rng.u8(0..4) {
        0 => (cuboid(Vec3::new(2.0 * radius, 0.1, LENGTH)), 2),
        1 => (cuboid(Vec3::new(2.0 * radius, 2.0 * radius, LENGTH)), 4),
        2 => (
            Collider::of(
                &Shape::Cylinder {
                    radius,
                    height: LENGTH,
                },
                along_z,
            ),
            rng.usize(3..=16),
        ),
        _ => (
            Collider::of(
                &Shape::Capsule {
                    radius,
                    height: LENGTH,
                },
                along_z,
            ),
            rng.usize(3..=16),
        ),
    };
    let mut walls = vec![Collider::default(); if rng.bool() { 1 } else { sides }];
    for side in 0..sides {
        let turn = Affine3A::from_rotation_z(TAU * side as f32 / sides as f32);
        let place = turn * Affine3A::from_translation(Vec3::X * (radius + spare / 2.0 + 0.01));
        let count = walls.len();
        add_box(
            &mut walls[side % count],
            Vec3::new(0.02, 0.2, LENGTH),
            place,
        );
    }
    (peg, walls)
}

fn room(rng: &mut Rng, spare: f32, z: f32) -> (Room, Pose) {
    let (frame, (peg, walls)) = (any_frame(rng), peg_and_hole(rng, spare));
    let mut room = Room::holding(peg, frame * at(0.0, 0.0, z), between(rng, 0.2, 3.0));
    walls
        .into_iter()
        .for_each(|wall| room.add(wall, frame, 0.0));
    (room, frame)
}

#[test]
fn any_peg_that_fits_is_drawn_out_by_an_unsteady_hand() {
    let mut stuck = Vec::new();
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let spare = [0.0005, 0.001, 0.003, 0.005][seed as usize % 4];
        let (mut room, frame) = room(rng, spare, 0.0);
        room.is_spring = rng.bool();
        let off = at(
            between(rng, -0.002, 0.002),
            between(rng, -0.002, 0.002),
            0.3,
        );
        // A twist far beyond the play would cock it in the hole, which jams a real peg too.
        let twist = Quat::from_rotation_y(between(rng, -1.0, 1.0) * (0.003 + 4.0 * spare));
        let hand = frame * off * Pose::from_rotation(twist);
        let mut depth = 0.0_f32;
        for seconds in [between(rng, 0.3, 1.5), 0.3] {
            room.slide(hand, seconds, |room| depth = depth.max(room.depth(0)));
        }
        let left = frame.inverse_transform_vector(room.error()).z.abs();
        // Friction from its weight and the hand's error, up to 130 N, stretches a spring of 8000 N/m.
        let allowed = if room.is_spring { 0.016 } else { 0.01 };
        stuck.extend((left > allowed || depth > 0.0006).then_some((seed, spare, left, depth)));
    }
    assert_eq!(stuck, [], "seeds, room to spare, metres left and depth");
}

#[test]
fn any_peg_that_fits_goes_in() {
    let mut stuck = Vec::new();
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let spare = [0.001, 0.002, 0.003][seed as usize % 3];
        let (mut room, frame) = room(rng, spare, LENGTH + 0.02);
        room.slide(
            frame * at(0.0, 0.0, LENGTH - 0.02),
            between(rng, 0.05, 1.0),
            |_| {},
        );
        for _ in 0..2 {
            room.slide(frame, 0.5, |_| {});
        }
        let left = room.error().length();
        stuck.extend((left > 0.005).then_some((seed, spare, left)));
    }
    assert_eq!(stuck, [], "seeds, room to spare and metres left");
}

#[test]
fn a_peg_that_is_too_large_stays_out() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let (mut room, frame) = room(rng, -0.002, LENGTH + 0.02);
        room.slide(frame * at(0.0, 0.0, LENGTH - 0.1), 0.5, |room| {
            assert!(
                room.depth(0) < 0.0006,
                "seed {seed}: {} m in",
                room.depth(0)
            );
        });
        assert!(room.error().length() > 0.05, "seed {seed}");
    }
}
