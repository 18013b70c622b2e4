//! A floor of many parts is as smooth as a floor of one.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3};
use heft_core::geometry::{Collider, Mesh, Shape};
use heft_core::math::Pose;

use super::{Room, add_box, any_frame, at, between, cuboid};

#[derive(Clone, Copy, Debug)]
enum Floor {
    Whole,
    Bodies,
    Pieces,
    Triangles,
}

/// Its top is at zero, from -1 to 1 along X.
fn floor(kind: Floor, cell: f32) -> Vec<Collider> {
    let (count, rows) = ((1.0 / cell).ceil() as i32, (0.2 / cell).ceil() as i32);
    let corners = (-count..count)
        .flat_map(|x| (-rows..rows).map(move |z| Vec3::new(x as f32, 0.0, z as f32) * cell));
    let size = Vec3::new(cell, 0.2, cell);
    let tile = |mut collider: Collider, corner: Vec3| {
        add_box(
            &mut collider,
            size,
            Affine3A::from_translation(corner + size * Vec3::new(0.5, -0.5, 0.5)),
        );
        collider
    };
    match kind {
        Floor::Whole => vec![Collider::of(
            &Shape::Box {
                half_size: Vec3::new(2.0, 0.1, 2.0),
            },
            Affine3A::from_translation(Vec3::Y * -0.1),
        )],
        Floor::Bodies => corners
            .map(|corner| tile(Collider::default(), corner))
            .collect(),
        Floor::Pieces => vec![corners.fold(Collider::default(), tile)],
        Floor::Triangles => {
            let (x, z) = (Vec3::X * cell, Vec3::Z * cell);
            let triangles = corners.flat_map(|p| [[p, p + z, p + x], [p + x, p + z, p + x + z]]);
            let mesh = Mesh::from_triangles(triangles.collect(), false).unwrap();
            mesh.index();
            vec![Collider::of(
                &Shape::Mesh(Arc::new(mesh)),
                Affine3A::IDENTITY,
            )]
        }
    }
}

/// The worst lag along the floor, and the count of impacts, once it has landed.
fn wipe(seed: u64, kind: Floor) -> (f32, usize) {
    let rng = &mut Rng::with_seed(seed);
    let (frame, size) = (any_frame(rng), between(rng, 0.04, 0.15));
    let shape = match rng.u8(0..3) {
        0 => Shape::Sphere { radius: size / 2.0 },
        1 => Shape::Cylinder {
            radius: size / 2.0,
            height: size,
        },
        _ => Shape::Box {
            half_size: Vec3::splat(size / 2.0),
        },
    };
    let turn = Pose::from_rotation(Quat::from_rotation_y(between(rng, -1.0, 1.0).max(0.0)));
    let (height, z) = (
        size / 2.0 - between(rng, 0.0, 0.01),
        between(rng, -0.05, 0.05),
    );
    let hand = |x: f32, y: f32| frame * at(x, y, z) * turn;
    let mut room = Room::holding(
        Collider::of(&shape, Affine3A::IDENTITY),
        hand(-0.8, size),
        between(rng, 0.3, 2.0),
    );
    floor(kind, between(rng, 0.05, 0.3))
        .into_iter()
        .for_each(|part| room.add(part, frame, 0.0));
    let speed = between(rng, 0.3, 2.5);
    room.slide(hand(-0.8, height), 0.2, |_| {});
    room.slide(hand(-0.5, height), 0.3 / speed, |_| {});
    let (landings, mut lag) = (room.impacts, 0.0_f32);
    room.slide(hand(0.8, height), 1.3 / speed, |room| {
        lag = lag.max(frame.inverse_transform_vector(room.error()).x.abs())
    });
    assert_eq!(room.depth(0), 0.0, "seed {seed}");
    (lag, room.impacts - landings)
}

#[test]
fn a_wiped_body_lags_no_more_over_seams_and_hits_nothing() {
    let mut snags = Vec::new();
    for seed in 0..60 {
        let (smooth, _) = wipe(seed, Floor::Whole);
        for kind in [Floor::Bodies, Floor::Pieces, Floor::Triangles] {
            let (lag, impacts) = wipe(seed, kind);
            snags.extend(
                (lag > smooth + 0.002 || impacts > 0)
                    .then(|| format!("{seed} {kind:?}: {lag} m for {smooth}, {impacts} impacts")),
            );
        }
    }
    assert_eq!(snags, [""; 0]);
}

#[test]
fn a_step_of_five_millimetres_still_stops_it() {
    let mut room = Room::holding(cuboid(Vec3::splat(0.1)), at(-0.3, 0.052, 0.0), 1.0);
    room.add(cuboid(Vec3::new(1.0, 0.2, 1.0)), at(-0.5, -0.1, 0.0), 0.0);
    room.add(cuboid(Vec3::new(1.0, 0.2, 1.0)), at(0.5, -0.095, 0.0), 0.0);
    room.slide(at(-0.2, 0.04, 0.0), 0.2, |_| {});
    let landings = room.impacts;
    room.slide(at(-0.03, 0.04, 0.0), 0.3, |room| {
        assert_eq!(room.depth(0), 0.0)
    });
    assert!(room.error().x < -0.015 && room.impacts == landings + 1);
}
