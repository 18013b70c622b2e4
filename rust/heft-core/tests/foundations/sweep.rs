//! The sweep against Parry's own distances between the true shapes, taken in fine steps.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, Vec3};
use heft_core::geometry::{Collider, Mesh, Path, SKIN, Shape, find_free_pose, nearest, sweep};
use heft_core::math::{Pose, Velocity};
use rapier3d::parry::query::{self, contact};
use rapier3d::parry::shape::SharedShape;

use super::{between, rotation, vector};

fn any_shape(rng: &mut Rng) -> (Collider, SharedShape) {
    let (radius, half) = (between(rng, 0.005, 0.1), between(rng, 0.01, 0.5));
    let (shape, truth) = match rng.u8(0..4) {
        0 => (
            Shape::Box {
                half_size: Vec3::new(radius, 0.005, half),
            },
            SharedShape::cuboid(radius, 0.005, half),
        ),
        1 => (Shape::Sphere { radius }, SharedShape::ball(radius)),
        2 => (
            Shape::Capsule {
                radius,
                height: 2.0 * (half + radius),
            },
            SharedShape::capsule_y(half, radius),
        ),
        _ => (
            Shape::Cylinder {
                radius,
                height: 2.0 * half,
            },
            SharedShape::cylinder(half, radius),
        ),
    };
    (Collider::of(&shape, Affine3A::IDENTITY), truth)
}

fn any_path(rng: &mut Rng) -> Path {
    let start = Pose::from_parts(vector(rng, 0.25), rotation(rng));
    Path {
        start,
        center: vector(rng, 0.1),
        step: Velocity::new(vector(rng, 0.3), vector(rng, 0.45)),
    }
}

fn cube(half: f32) -> Collider {
    Collider::of(
        &Shape::Box {
            half_size: Vec3::splat(half),
        },
        Affine3A::IDENTITY,
    )
}

fn drop_onto(ground: &Collider, from: Vec3, by: f32) -> Option<f32> {
    let path = Path::shift(Pose::from_translation(from), Vec3::Y * -by);
    let hit = sweep(&cube(0.05), &path, ground, &Path::still(Pose::IDENTITY))?;
    Some(path.at(hit.fraction).translation.y)
}

#[test]
fn two_tumbling_shapes_stop_just_before_they_touch() {
    let (mut hits, mut misses) = (0, 0);
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let ((a, true_a), (b, true_b)) = (any_shape(rng), any_shape(rng));
        let (path_a, path_b) = (any_path(rng), any_path(rng));
        let distance = |at: f32| {
            let (pose_a, pose_b) = (path_a.at(at), path_b.at(at));
            let found = contact(&pose_a, &*true_a, &pose_b, &*true_b, 0.1).unwrap();
            // Each of Parry's two queries now and then stops at points that are not the nearest.
            let apart = query::distance(&pose_a, &*true_a, &pose_b, &*true_b).unwrap();
            found.map_or(0.1, |found| found.dist).min(apart.distance)
        };
        if distance(0.0) < 2.0 * SKIN {
            continue;
        }
        let hit = sweep(&a, &path_a, &b, &path_b);
        let end = hit.map_or(1.0, |hit| hit.fraction);
        let closest = (0..=100)
            .map(|step| distance(end * step as f32 / 100.0))
            .fold(1.0, f32::min);
        assert!(
            closest > 0.0,
            "seed {seed}: {closest} m inside before stopping"
        );
        assert!(
            hit.is_none() || distance(end) < SKIN,
            "seed {seed}: stopped {} m early",
            distance(end)
        );
        *(if hit.is_some() {
            &mut hits
        } else {
            &mut misses
        }) += 1;
    }
    assert!(
        hits > 200 && misses > 200,
        "{hits} hits and {misses} misses"
    );
}

#[test]
fn an_overlapping_start_may_slide_and_part_but_not_sink() {
    let floor = Collider::of(
        &Shape::Box {
            half_size: Vec3::new(30.0, 0.5, 30.0),
        },
        Affine3A::from_translation(Vec3::Y * -0.5),
    );
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let depth = [0.0, between(rng, 0.0, 0.02)][seed as usize % 2];
        let start = Pose::new(
            vector(rng, 20.0).with_y(0.05 - depth),
            Vec3::Y * between(rng, 0.0, 6.0),
        );
        let fraction = |by: Vec3| {
            sweep(
                &cube(0.05),
                &Path::shift(start, by),
                &floor,
                &Path::still(Pose::IDENTITY),
            )
            .map(|hit| hit.fraction)
        };
        assert_eq!(fraction(vector(rng, 0.2).with_y(0.0)), None, "seed {seed}");
        assert_eq!(fraction(Vec3::Y), None, "seed {seed}");
        assert!(
            fraction(Vec3::NEG_Y).is_some_and(|sunk| sunk < SKIN / 2.0),
            "seed {seed}"
        );
    }
}

#[test]
fn a_one_sided_triangle_is_solid_from_its_front_even_when_mirrored() {
    let upward = [
        Vec3::new(-1.0, 0.0, -1.0),
        Vec3::new(0.0, 0.0, 1.0),
        Vec3::new(1.0, 0.0, -1.0),
    ];
    for (scale, two_sided) in [
        (Vec3::ONE, false),
        (Vec3::new(-2.0, 1.0, 1.0), false),
        (Vec3::ONE, true),
    ] {
        let mesh = Arc::new(Mesh::from_triangles(vec![upward], two_sided).unwrap());
        let ground = Collider::of(&Shape::Mesh(mesh), Affine3A::from_scale(scale));
        assert!(drop_onto(&ground, Vec3::Y, 2.0).is_some());
        assert_eq!(drop_onto(&ground, Vec3::NEG_Y, -2.0).is_some(), two_sided);
    }
}

#[test]
fn a_height_map_and_its_triangles_agree_before_and_after_indexing() {
    let rng = &mut Rng::with_seed(1);
    let heights: Vec<f32> = (0..81).map(|_| between(rng, -0.3, 0.3)).collect();
    let point = |x: usize, z: usize| Vec3::new(x as f32 - 4.0, heights[z * 9 + x], z as f32 - 4.0);
    let cells = (0..64).map(|cell| (cell % 8, cell / 8));
    let triangles = cells.flat_map(|(x, z)| {
        [
            [point(x, z), point(x, z + 1), point(x + 1, z)],
            [point(x + 1, z), point(x, z + 1), point(x + 1, z + 1)],
        ]
    });
    let soup = Arc::new(Mesh::from_triangles(triangles.collect(), true).unwrap());
    let map = Arc::new(Mesh::from_heights(9, heights.clone()).unwrap());
    let place = Affine3A::from_scale_rotation_translation(
        Vec3::new(0.5, 1.0, 0.7),
        glam::Quat::from_rotation_y(0.4),
        Vec3::X,
    );
    let [as_soup, as_map] =
        [&soup, &map].map(|mesh| Collider::of(&Shape::Mesh(mesh.clone()), place));
    for round in 0..200 {
        if round == 100 {
            soup.index();
        }
        let from = vector(rng, 1.3).with_y(1.0) + Vec3::X;
        let [a, b] = [&as_soup, &as_map].map(|ground| drop_onto(ground, from, 2.0).unwrap());
        assert!((a - b).abs() < 3e-4, "round {round}: {a} and {b}");
    }
}

#[test]
fn a_body_teleported_into_a_wall_is_put_clear_on_the_player_s_side() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let half = between(rng, 0.005, 0.5);
        let wall = Collider::of(
            &Shape::Box {
                half_size: Vec3::new(5.0, 5.0, half),
            },
            Affine3A::IDENTITY,
        );
        let wanted = Pose::from_parts(Vec3::Z * between(rng, -half - 0.2, half), rotation(rng));
        let (body, player) = (cube(0.1), Vec3::Z * (half + between(rng, 0.05, 0.6)));
        let pose = find_free_pose(
            &body,
            &wanted,
            Some(player),
            1.0,
            [(&wall, Pose::IDENTITY)].into_iter(),
        )
        .unwrap();
        let gap = nearest(&body, &pose, &wall, &Pose::IDENTITY, 1.0)
            .unwrap()
            .distance;
        assert!(
            pose.translation.z > half && (-SKIN..0.01).contains(&gap),
            "seed {seed}: {gap} m at {pose:?}"
        );
    }
}
