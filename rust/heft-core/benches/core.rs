//! The core's work for one tick, with no engine.

use std::hint::black_box;
use std::sync::Arc;

use criterion::{Criterion, criterion_group, criterion_main};
use glam::{Affine3A, Quat, Vec3, vec2, vec3};
use heft_core::dynamics::{ContactCache, Drive, Effort, Mass, PairRules, Role, Scene};
use heft_core::geometry::{Collider, Mesh, Path, Shape, sweep};
use heft_core::math::{Pose, Velocity, rotate_tensor};
use heft_core::paddling::{
    Blade, BladeMotion, BladeSettings, Board, BoardBody, BoardSettings, Hull, Surface,
    sample_points,
};
use heft_core::tracking::{Clock, HandModel, Reading};

const DT: f32 = 1.0 / 90.0;
const BLADE: Vec3 = vec3(0.04, 0.01, 1.0);
const BLADE_CENTER: Vec3 = vec3(0.0, 0.0, -0.5);

fn box_at(size: Vec3, center: Vec3) -> Collider {
    let half_size = size / 2.0;
    Collider::of(
        &Shape::Box { half_size },
        Affine3A::from_translation(center),
    )
}

fn yawed(angle: f32) -> Pose {
    Pose::from_parts(Vec3::ZERO, Quat::from_rotation_y(angle))
}

/// Level ground of about `count` triangles, in cells of 25 cm.
fn ground(count: u32) -> Vec<[Vec3; 3]> {
    let half = (count / 8).isqrt() as i32;
    let cells = (-half..half).flat_map(|z| (-half..half).map(move |x| (x, z)));
    let triangles = cells.flat_map(|(x, z)| {
        let corner = |(dx, dz)| vec3((x + dx) as f32, 0.0, (z + dz) as f32) / 4.0;
        [[(0, 0), (0, 1), (1, 0)], [(1, 0), (0, 1), (1, 1)]].map(|corners| corners.map(corner))
    });
    triangles.collect()
}

fn sweeps(criterion: &mut Criterion) {
    let blade = box_at(BLADE, BLADE_CENTER);
    let still = Path::still(Pose::IDENTITY);
    let mut time_hit = |name: &str, path: Path, other: Collider| {
        assert!(sweep(&blade, &path, &other, &still).is_some());
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| sweep(&blade, black_box(&path), &other, &still));
        });
    };
    let swing = Path::between(yawed(-0.4), yawed(0.1), Vec3::ZERO);
    let pole = box_at(vec3(0.02, 2.0, 0.02), Vec3::NEG_Z * 0.9);
    time_hit("sweep/swing at a pole", swing, pole);

    let chop = Path::shift(Pose::from_translation(Vec3::Y * 0.1), Vec3::NEG_Y * 0.2);
    for count in [100_000, 1_000_000] {
        let mesh = Mesh::from_triangles(ground(count), false).unwrap();
        mesh.index();
        let collider = Collider::of(&Shape::Mesh(Arc::new(mesh)), Affine3A::IDENTITY);
        time_hit(&format!("sweep/chop at {count} triangles"), chop, collider);
    }
}

/// Two sprung swords, moved as an engine would move them.
struct Duel {
    scene: Scene,
    cache: ContactCache,
    blade: Collider,
    swords: [(Pose, Velocity); 2],
}

impl Duel {
    fn tick(&mut self, hands: [Pose; 2]) {
        self.scene.clear();
        for (id, ((pose, velocity), hand)) in (1..).zip(self.swords.into_iter().zip(hands)) {
            let body = self.scene.add(id);
            body.collider.copy_from(&self.blade);
            (body.role, body.pose, body.center) = (Role::Driven, pose, BLADE_CENTER);
            (body.mass, body.free_velocity) = (Mass::of_box(1.5, BLADE), velocity);
            body.mass.inertia = rotate_tensor(body.mass.inertia, pose.rotation);
            body.drive = Some(Drive {
                grip: Vec3::ZERO,
                from: hand,
                to: hand,
                effort: Effort::Spring {
                    linear_stiffness: 8000.0,
                    angular_stiffness: 200.0,
                    damping_ratio: 0.8,
                },
            });
        }
        self.scene
            .solve(DT, &mut self.cache, &mut PairRules::default());
        for (sword, body) in self.swords.iter_mut().zip(self.scene.bodies()) {
            *sword = (body.end_pose(DT), body.velocity);
        }
    }
}

fn swords(criterion: &mut Criterion) {
    let guard = Pose::from_parts(vec3(0.0, -0.3, -0.7), Quat::from_rotation_x(1.57));
    for (name, angle, touching) in [("swords/apart", -0.5, false), ("swords/pressed", 0.2, true)] {
        let mut duel = Duel {
            scene: Scene::default(),
            cache: ContactCache::default(),
            blade: box_at(BLADE, BLADE_CENTER),
            swords: [guard, yawed(-0.5)].map(|pose| (pose, Velocity::ZERO)),
        };
        let hands = [guard, yawed(angle)];
        (0..90).for_each(|_| duel.tick(hands));
        assert_eq!(duel.scene.touching().next().is_some(), touching);
        criterion.bench_function(name, |bencher| bencher.iter(|| duel.tick(black_box(hands))));
    }
}

fn hand(criterion: &mut Criterion) {
    let mut clock = Clock::default();
    let mut reading = Reading {
        rig: Pose::IDENTITY,
        local: Pose::IDENTITY,
        tracker_velocity: Some(Velocity::ZERO),
        tracked: true,
        world_scale: 1.0,
    };
    let mut model = HandModel::new(&reading, &clock);
    criterion.bench_function("hand/a frame with one tick", |bencher| {
        bencher.iter(|| {
            clock.begin_frame(DT, 0.0, Some(DT));
            clock.begin_tick();
            reading.local = yawed(clock.tick_time.sin() as f32);
            model.observe(&reading, &clock);
            clock.end_frame();
            model.motion().end
        });
    });
}

fn paddling(criterion: &mut Criterion) {
    let size = vec3(0.8, 0.15, 3.2);
    let collider = box_at(size, Vec3::ZERO);
    criterion.bench_function("paddling/trace a hull", |bencher| {
        bencher.iter(|| Hull::trace(black_box(&collider)));
    });

    let water = [Some(Surface {
        height: 0.0,
        current: Vec3::X,
        density: 1000.0,
    }); 24];
    let mut board = Board::default();
    board.hull = Hull::trace(&collider);
    let settings = BoardSettings {
        linear_damp: 0.2,
        side_damp: 2.5,
        angular_damp: 3.0,
        max_linear_speed: 8.0,
        max_angular_speed: 3.0,
    };
    let body = BoardBody {
        pose: Pose::from_translation(Vec3::Y * 0.04),
        mass: Mass::of_box(90.0, size),
        gravity: Vec3::NEG_Y * 9.8,
        ..BoardBody::default()
    };
    criterion.bench_function("paddling/board", |bencher| {
        bencher.iter(|| board.step(&settings, black_box(&body), &water, true, DT));
    });

    let samples: Vec<Vec3> = sample_points(vec2(0.2, 0.4), 17).collect();
    let settings = BladeSettings {
        max_force: 400.0,
        max_speed: 3.0,
        smoothing_time: 0.05,
    };
    let motion = BladeMotion {
        normal: Vec3::Z,
        own: Vec3::Z,
        ..BladeMotion::default()
    };
    let mut blade = Blade::default();
    criterion.bench_function("paddling/blade", |bencher| {
        bencher.iter(|| black_box(&mut blade).step(&settings, &motion, &samples, &water, DT));
    });
}

criterion_group!(benches, sweeps, swords, hand, paddling);
criterion_main!(benches);
