use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec2, Vec3};
use heft_core::button::{Cap, CapSettings, Edge, Face, Stroke, Touch};
use heft_core::geometry::{Collider, Mesh, Shape};
use heft_core::math::Pose;

const TRAVEL: f32 = 0.02;
const DT: f32 = 1.0 / 60.0;
const FEEL: CapSettings = CapSettings {
    press_threshold: 0.8,
    release_threshold: 0.5,
    return_time: 0.08,
};

struct Bench {
    face: Face,
    collider: Collider,
    pose: Pose,
    touch: Touch,
    cap: Cap,
    presses: usize,
    deepest: f32,
}

impl Bench {
    fn new(shape: &Shape, start: Vec3, rotation: Quat) -> Self {
        Self {
            face: Face::new(Vec2::splat(0.1), TRAVEL, 1.0),
            collider: Collider::of(shape, Affine3A::IDENTITY),
            pose: Pose::from_parts(start, rotation),
            touch: Touch::default(),
            cap: Cap::default(),
            presses: 0,
            deepest: 0.0,
        }
    }

    fn step(&mut self, to: Pose) {
        let stroke = Stroke {
            collider: &self.collider,
            from: self.pose,
            to,
            noise: 1e-5,
        };
        let depth = self
            .touch
            .follow(&self.face, &stroke, self.cap.depth() * TRAVEL);
        self.presses +=
            usize::from(self.cap.step(depth / TRAVEL, &FEEL, DT) == Some(Edge::Pressed));
        self.deepest = self.deepest.max(self.cap.depth());
        self.pose = to;
    }

    fn go(&mut self, target: Vec3, speed: f32) {
        while self.pose.translation != target {
            let next = self.pose.translation.move_towards(target, speed * DT);
            self.step(Pose::from_parts(next, self.pose.rotation));
        }
    }
}

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

fn any_rotation(rng: &mut Rng) -> Quat {
    Quat::from_array([0; 4].map(|_| between(rng, -1.0, 1.0))).normalize()
}

fn any_shape(rng: &mut Rng) -> Shape {
    let radius = between(rng, 0.004, 0.12);
    let height = 2.0 * radius + between(rng, 0.0, 0.2);
    match rng.u8(..4) {
        0 => Shape::Sphere { radius },
        1 => Shape::Capsule { radius, height },
        2 => Shape::Cylinder { radius, height },
        _ => Shape::Box {
            half_size: Vec3::new(radius, between(rng, 0.001, 0.02), height / 2.0),
        },
    }
}

#[test]
fn any_hit_on_the_top_is_one_press() {
    let mut rng = Rng::with_seed(1);
    for case in 0..1500 {
        let mut spread = |range: f32| between(&mut rng, -range, range);
        let aim = Vec3::new(spread(0.03), 0.0, spread(0.03));
        let up = Vec3::new(spread(0.5), 1.0, spread(0.5));
        let speed = between(&mut rng, 0.5, 100.0);
        let start = aim + up * (0.5 + rng.f32() * speed * DT);
        let mut bench = Bench::new(&any_shape(&mut rng), start, any_rotation(&mut rng));
        bench.go(aim - up * 2.0, speed);
        assert_eq!(bench.presses, 1, "case {case}");
    }
}

#[test]
fn nothing_that_moves_level_from_deep_in_the_side_presses() {
    let mut rng = Rng::with_seed(2);
    let mut touched = 0;
    for case in 0..1000 {
        let height = between(&mut rng, -0.02, 0.0);
        let across = Quat::from_rotation_y(between(&mut rng, 0.0, 6.3)) * Vec3::X * 0.5;
        let start = Vec3::Y * height + across;
        let mut bench = Bench::new(&any_shape(&mut rng), start, any_rotation(&mut rng));
        let speed = between(&mut rng, 0.5, 10.0);
        bench.go(Vec3::Y * height, speed);
        touched += usize::from(!bench.touch.is_clear());
        bench.go(Vec3::Y * height - across, speed);
        assert!(bench.deepest < 0.05, "case {case}: {}", bench.deepest);
    }
    assert_eq!(touched, 1000);
}

#[test]
fn nothing_presses_from_behind() {
    let mut rng = Rng::with_seed(3);
    for case in 0..500 {
        let aim = Vec3::new(between(&mut rng, -0.08, 0.08), 0.0, 0.0);
        let mut bench = Bench::new(&any_shape(&mut rng), aim - Vec3::Y, any_rotation(&mut rng));
        bench.go(aim + Vec3::Y, between(&mut rng, 0.5, 30.0));
        assert_eq!(bench.deepest, 0.0, "case {case}");
        assert!(bench.touch.is_clear(), "case {case}");
    }
}

#[test]
fn the_cap_sits_under_a_fingertip() {
    let mut bench = Bench::new(
        &Shape::Sphere { radius: 0.005 },
        Vec3::Y * 0.1,
        Quat::IDENTITY,
    );
    for share in [0.1, 0.25, 0.5, 0.75, 1.0] {
        bench.go(Vec3::Y * (0.005 - share * TRAVEL), 0.1);
        assert!(
            (bench.cap.depth() - share).abs() < 0.005,
            "{} for {share}",
            bench.cap.depth()
        );
    }
}

#[test]
fn the_offset_of_a_side_entry_shrinks_as_it_rises() {
    let mut bench = Bench::new(
        &Shape::Sphere { radius: 0.005 },
        Vec3::new(0.2, -0.013, 0.0),
        Quat::IDENTITY,
    );
    for height in [-0.013, -0.003, -0.013] {
        bench.go(Vec3::Y * height, 0.2);
    }
    assert!(
        (bench.cap.depth() - 0.5).abs() < 0.02,
        "{}",
        bench.cap.depth()
    );
}

#[test]
fn a_hook_that_reaches_under_the_cap_presses_by_its_own_descent() {
    let mut bench = Bench::new(
        &Shape::Sphere { radius: 0.01 },
        Vec3::Y * 0.03,
        Quat::IDENTITY,
    );
    bench.collider.add_hull([Vec3::Y * -0.2], 0.01);
    bench.go(Vec3::ZERO, 0.1);
    assert!((bench.deepest - 0.5).abs() < 0.03, "{}", bench.deepest);
}

#[test]
fn a_mesh_presses() {
    let underside = [
        Vec3::new(-0.2, 0.0, -0.2),
        Vec3::new(0.2, 0.0, -0.2),
        Vec3::Z * 0.2,
    ];
    let mesh = Shape::Mesh(Arc::new(
        Mesh::from_triangles(vec![underside], false).unwrap(),
    ));
    let mut bench = Bench::new(&mesh, Vec3::Y, Quat::IDENTITY);
    bench.go(Vec3::Y * -0.3, 15.0);
    assert_eq!((bench.presses, bench.cap.depth()), (1, 1.0));
}

#[test]
fn thresholds_in_the_wrong_order_do_not_chatter() {
    let feel = CapSettings {
        release_threshold: 0.9,
        ..FEEL
    };
    let mut cap = Cap::default();
    assert_eq!((0..50).filter_map(|_| cap.step(0.85, &feel, DT)).count(), 1);
}
