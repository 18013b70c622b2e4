//! The work of a tick follows what is touched, and a heap is as safe as one thing.

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3};
use heft_core::geometry::Collider;
use heft_core::math::Pose;

use super::{Room, add_box, at, between, cuboid};

#[test]
fn a_row_of_boxes_pinned_to_a_thin_wall_stops_the_hand() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let (count, size) = (rng.usize(1..=3), between(rng, 0.06, 0.2));
        let mut room = Room::holding(cuboid(Vec3::splat(size)), at(-0.01, 0.0, 0.0), 1.0);
        for index in 1..=count {
            room.add(
                cuboid(Vec3::splat(size)),
                at(size * index as f32, 0.0, 0.0),
                between(rng, 0.5, 2.0),
            );
        }
        room.add(
            cuboid(Vec3::new(0.01, 2.0, 2.0)),
            at(size * (count as f32 + 0.5) + 0.005, 0.0, 0.0),
            0.0,
        );
        room.add(
            cuboid(Vec3::new(4.0, 1.0, 4.0)),
            at(0.0, -0.503 - size / 2.0, 0.0),
            0.0,
        );
        room.slide(at(0.15, 0.0, 0.0), 0.1, |_| {});
        room.slide(room.hand, 0.5, |_| {});
        let (x, depth) = (room.things[0].pose.translation.x, room.depth(count));
        assert!(
            x < 0.015 && depth < 0.003,
            "seed {seed}: at {x} m, and {depth} m in the wall"
        );
    }
}

/// The most work of a tick in which a board is pushed into a square of cubes.
fn work_of_pushing(side: u16) -> usize {
    let mut room = Room::holding(cuboid(Vec3::new(0.03, 0.1, 0.3)), at(-0.06, 0.03, 0.0), 2.0);
    room.add(cuboid(Vec3::new(9.0, 1.0, 9.0)), at(0.0, -0.53, 0.0), 0.0);
    for index in 0..side * side {
        let (x, z) = (
            f32::from(index / side),
            f32::from(index % side) - f32::from(side / 2),
        );
        room.add(
            cuboid(Vec3::splat(0.06)),
            at(x * 0.061, 0.0, z * 0.061),
            0.1,
        );
    }
    let mut most = 0;
    room.slide(at(0.02, 0.03, 0.0), 0.06, |room| {
        most = most.max(room.scene.work())
    });
    assert!(
        room.things[2..]
            .iter()
            .any(|cube| cube.velocity.linear.x > 0.5)
    );
    most
}

#[test]
fn a_heap_sixteen_times_as_large_takes_no_more_work() {
    let [small, large] = [8, 32].map(work_of_pushing);
    assert!(
        large < 30_000 && large < small * 3 / 2,
        "{small} and {large}"
    );
}

#[test]
fn past_the_budget_nothing_leaves_a_shaken_box_and_a_wall_still_stops_it() {
    let mut walls = Collider::default();
    for face in [Vec3::X, Vec3::Y, Vec3::Z]
        .into_iter()
        .flat_map(|axis| [axis, -axis])
    {
        add_box(
            &mut walls,
            Vec3::splat(0.42) - face.abs() * 0.41,
            Affine3A::from_translation(face * 0.205),
        );
    }
    let mut room = Room::holding(walls, at(0.0, 0.0, 0.0), 2.0);
    room.add(cuboid(Vec3::new(0.01, 2.0, 2.0)), at(0.4, 0.0, 0.0), 0.0);
    for index in 0..100_u8 {
        let (x, z) = (f32::from(index / 10) - 4.5, f32::from(index % 10) - 4.5);
        room.add(
            cuboid(Vec3::splat(0.03)),
            at(x * 0.038, -0.184, z * 0.038),
            0.02,
        );
    }
    let mut most = 0;
    for x in [0.3, -0.2, 0.3] {
        room.slide(at(x, 0.0, 0.0), 0.15, |room| {
            most = most.max(room.scene.work());
            assert!(room.depth(0) < 0.0005, "{} m in the wall", room.depth(0));
            let inside = room.things[2..]
                .iter()
                .map(|cube| room.things[0].pose.inv_mul(&cube.pose).translation);

            let furthest = inside.fold(0.0_f32, |most, place| most.max(place.abs().max_element()));
            assert!(furthest < 0.195, "a cube is at {furthest} m");
        });
    }
    assert!(most > 12_000, "the budget was never spent");
}

#[test]
fn a_board_that_is_wedged_on_a_heap_launches_nothing() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let lean = Pose::from_rotation(Quat::from_rotation_z(between(rng, 0.1, 0.7)));
        let mut room = Room::holding(
            cuboid(Vec3::new(0.03, 0.6, 1.6)),
            at(-0.3, 0.31, 0.0) * lean,
            2.0,
        );
        room.add(cuboid(Vec3::new(9.0, 1.0, 9.0)), at(0.0, -0.5, 0.0), 0.0);
        room.add(cuboid(Vec3::new(0.02, 2.0, 4.0)), at(0.3, 0.0, 0.0), 0.0);
        for index in 0..12_u8 {
            let (x, z) = (f32::from(index / 4) * 0.07, f32::from(index % 4) * 0.09);
            let turn = Pose::from_rotation(Quat::from_rotation_y(between(rng, -0.1, 0.1)));
            room.add(cuboid(Vec3::splat(0.06)), at(x, 0.03, z) * turn, 0.1);
        }
        let mut fastest = 0.0_f32;
        room.slide(at(0.3, 0.2, 0.0), 0.6, |room| {
            fastest = fastest.max(room.things[0].velocity.linear.length())
        });
        assert!(fastest < 8.0, "seed {seed}: {fastest} m/s");
    }
}
