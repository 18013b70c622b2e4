//! A steady tick of each mechanic allocates nothing.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use heft_core::dynamics::{ContactCache, Drive, Effort, Mass, PairRules, Role, Scene};
use heft_core::geometry::{Mesh, Shape};
use heft_core::math::{Pose, Velocity, rotate_tensor};
use heft_core::tracking::{Clock, HandModel, Reading};

const DT: f32 = 1.0 / 90.0;

/// Calls `tick` with the time: ten seconds for buffers to grow, then ten that are counted.
fn assert_steady(mut tick: impl FnMut(f32)) {
    let mut run = |ticks: std::ops::Range<u16>| ticks.for_each(|index| tick(f32::from(index) * DT));
    run(0..900);
    let counted = allocation_counter::measure(|| run(900..1800));
    assert_eq!(counted.count_total, 0);
}

#[test]
#[should_panic(expected = "left: 900")]
fn the_counter_sees_an_allocation() {
    assert_steady(|time| drop(std::hint::black_box(Box::new(time))));
}

#[test]
fn a_button_under_a_tapping_box() {
    use heft_core::button::{Face, Stroke, Touch};
    let face = Face::new(glam::Vec2::splat(0.1), 0.02, 1.0);
    let shape = Shape::Box {
        half_size: Vec3::splat(0.03),
    };
    let collider = &heft_core::geometry::Collider::of(&shape, Affine3A::IDENTITY);
    let pose = |time: f32| {
        Pose::from_parts(
            Vec3::Y * 0.1 * (5.0 * time).cos(),
            Quat::from_rotation_z(0.3),
        )
    };
    let (mut touch, mut deepest) = (Touch::default(), 0.0_f32);
    assert_steady(|time| {
        let stroke = Stroke {
            collider,
            from: pose(time),
            to: pose(time + DT),
            noise: 1e-5,
        };
        deepest = deepest.max(touch.follow(&face, &stroke, 0.0));
    });
    assert!(deepest > 0.1);
}

#[test]
fn a_drawer_pulled_against_a_stop() {
    use heft_core::mechanism::{Anchor, Freedom, Guide, HandTarget, Mechanism, MechanismSettings};
    let settings = MechanismSettings::free(Guide {
        freedom: Freedom::Slide,
        axis: Vec3::Z,
    });
    let (mut scene, mut cache) = (Scene::default(), ContactCache::default());
    let (mut drawer, mut furthest) = (Mechanism::default(), 0.0_f64);
    let target = |time: f32| f64::from(0.5 * (3.0 * time).sin());
    assert_steady(|time| {
        scene.clear();
        scene.add(0).collider.add_hull([Vec3::Z * 0.4], 0.1);
        let body = scene.add(1);
        body.collider.add_hull([Vec3::ZERO], 0.1);
        body.pose = drawer.pose(&settings.guide, &Pose::IDENTITY);
        let pull = HandTarget {
            from: target(time),
            to: target(time + DT),
            strength: 400.0,
            ..HandTarget::default()
        };
        drawer.prepare(&settings, &Anchor::default(), &pull, body, DT);
        scene.solve(DT, &mut cache, &mut PairRules::default());
        drawer.advance(&settings, &scene.bodies()[1].velocity, DT);
        furthest = furthest.max(drawer.value);
    });
    assert!((0.19..0.2).contains(&furthest), "{furthest}");
}

/// A tracked hand beats a blade on `obstacle` once a second.
fn beat_on(obstacle: &Shape, effort: Effort) {
    let reading = |time: f32| Reading {
        rig: Pose::IDENTITY,
        local: Pose::from_rotation(Quat::from_rotation_x(
            0.4 + 0.6 * (time * std::f32::consts::TAU).cos(),
        )),
        tracker_velocity: Some(Velocity::ZERO),
        tracked: true,
        world_scale: 1.0,
    };
    let (size, center) = (Vec3::new(0.04, 0.01, 1.0), Vec3::NEG_Z * 0.5);
    let (mut scene, mut cache) = (Scene::default(), ContactCache::default());
    let mut clock = Clock::default();
    let mut hand = HandModel::new(&reading(0.0), &clock);
    let (mut pose, mut velocity, mut impacts) = (reading(0.0).local, Velocity::ZERO, 0);
    assert_steady(|time| {
        clock.begin_frame(DT, 0.0, Some(DT));
        clock.begin_tick();
        hand.observe(&reading(time), &clock);

        scene.clear();
        let place = Affine3A::from_translation(Vec3::new(0.0, -0.1, -0.7));
        scene.add(0).collider.add(obstacle, place);
        let blade = scene.add(1);
        let half_size = size / 2.0;
        let place = Affine3A::from_translation(center);
        blade.collider.add(&Shape::Box { half_size }, place);
        (blade.role, blade.pose, blade.center) = (Role::Driven, pose, center);
        blade.mass = Mass::of_box(1.5, size);
        blade.mass.inertia = rotate_tensor(blade.mass.inertia, pose.rotation);
        blade.free_velocity = velocity;
        blade.drive = Some(Drive {
            grip: Vec3::ZERO,
            from: hand.motion().start,
            to: hand.motion().end,
            effort,
        });
        scene.solve(DT, &mut cache, &mut PairRules::default());
        cache.age(DT);
        impacts += scene.impacts().len();
        (pose, velocity) = (scene.bodies()[1].end_pose(DT), scene.bodies()[1].velocity);

        clock.end_frame();
    });
    assert_eq!(impacts, 20);
}

#[test]
fn holding_sweeping_and_solving() {
    let floor = [Vec3::X * 3.0, Vec3::NEG_Z * 3.0, Vec3::new(-3.0, 0.0, 3.0)];
    let mesh = Mesh::from_triangles(vec![floor; 40], false).unwrap();
    mesh.index();
    let (radius, height) = (0.1, 0.2);
    let obstacles = [
        Shape::Box {
            half_size: Vec3::splat(0.1),
        },
        Shape::Sphere { radius },
        Shape::Cylinder { radius, height },
        Shape::Mesh(Arc::new(mesh)),
        Shape::Mesh(Arc::new(Mesh::from_heights(5, vec![0.0; 25]).unwrap())),
    ];
    let efforts = [
        Effort::Spring {
            linear_stiffness: 8000.0,
            angular_stiffness: 200.0,
            damping_ratio: 0.8,
        },
        Effort::Limited {
            max_force: 400.0,
            max_torque: 60.0,
            max_speed: 10.0,
        },
    ];
    for obstacle in &obstacles {
        for effort in efforts {
            beat_on(obstacle, effort);
        }
    }
}

#[test]
fn bots_and_endurance() {
    use heft_core::fencing::{Bot, BotSettings, Endurance, EnduranceSettings, Style, Threat};
    use heft_core::grip::Strain;
    let settings = [Style::Aggressive, Style::Defensive].map(|style| BotSettings {
        style,
        seed: 1,
        reach: 0.65,
        max_hand_speed: 6.0,
    });
    let pool = EnduranceSettings {
        capacity: 100.0,
        recovery_rate: 0.08,
        strength_multiplier: 1.0,
        min_strength: 0.25,
        drains: Strain::default(),
        condition_drain: 10.0,
    };
    let [mut attacker, mut defender] = settings.each_ref().map(Bot::new);
    let (mut endurance, mut energy) = (Endurance::default(), 1.0);
    assert_steady(|_| {
        attacker.step(&settings[0], Some(pool.strength(energy)), None, DT);
        let (hilt, tip) = (attacker.hand().translation, attacker.hand() * Vec3::NEG_Z);
        defender.step(&settings[1], Some(1.0), Some(Threat { hilt, tip }), DT);
        endurance.spend(&Strain::default());
        endurance.step(&mut energy, &pool, DT);
    });
}

#[test]
fn welded_cargo_carried_over_a_wall() {
    use heft_core::field::{Field, FieldMode, Item};
    let mut item = Item::default();
    item.collider.add_hull([Vec3::ZERO], 0.1);
    let wall = item.collider.clone();
    let place = Pose::from_translation(Vec3::new(0.0, 0.3, -1.5));
    let glove = |time: f32| Pose::from_translation(Vec3::X * time.cos());
    let mut field = Field::default();
    field.set_mode(FieldMode::Pull);
    for index in 0..3 {
        (item.id, item.pose) = (index + 1, glove(0.0) * place);
        item.pose.translation.z += 0.2 * index as f32;
        field.claim(&item);
    }
    let (mut scene, mut cache, mut highest) = (Scene::default(), ContactCache::default(), 0.0_f32);
    assert_steady(|time| {
        field.aim(&glove(time), &glove(time + DT), DT);
        field.step(DT);
        field.lift_over(std::iter::once((&wall, place)), DT);
        scene.clear();
        let (body, whole) = (scene.add(1), field.cargo.whole());
        body.collider.copy_from(&whole.collider);
        (body.role, body.drive) = (Role::Driven, field.cargo_drive());
        (body.pose, body.center) = (whole.pose, whole.center);
        (body.mass, body.free_velocity) = (whole.mass, whole.velocity);
        scene.solve(DT, &mut cache, &mut PairRules::default());
        let body = &scene.bodies()[0];
        field.cargo.set_motion(body.end_pose(DT), body.velocity);
        highest = highest.max(field.lift());
    });
    assert_eq!(field.cargo.len(), 3);
    assert!(highest > 0.2, "{highest}");
}

#[test]
fn a_blade_driving_a_board_past_a_rock() {
    use heft_core::geometry::{Collider, Path};
    use heft_core::paddling::*;
    let (size, face) = (Vec3::new(0.8, 0.15, 3.2), glam::vec2(0.2, 0.4));
    let half_size = size / 2.0;
    let hull = Collider::of(&Shape::Box { half_size }, Affine3A::IDENTITY);
    let mut board = Board::default();
    board.hull = Hull::trace(&hull);
    let body = BoardBody {
        mass: Mass::of_box(90.0, size),
        gravity: Vec3::NEG_Y * 9.8,
        ..BoardBody::default()
    };
    let drag = BoardSettings {
        linear_damp: 0.2,
        side_damp: 2.5,
        angular_damp: 3.0,
        max_linear_speed: 8.0,
        max_angular_speed: 3.0,
    };
    let stroke = BladeSettings {
        max_force: 400.0,
        max_speed: 3.0,
        smoothing_time: 0.05,
    };
    let water = [Some(Surface {
        height: 0.0,
        current: Vec3::X,
        density: 1000.0,
    }); 24];
    let samples: Vec<Vec3> = sample_points(face, 17).collect();
    let rock = Obstacle {
        id: 1,
        collider: &hull,
        path: Path::still(Pose::IDENTITY),
    };
    let (mut blade, mut contacts) = (Blade::default(), PaddleContacts::default());
    let (mut paddle, mut hits) = (Collider::default(), 0);
    assert_steady(|time| {
        let motion = BladeMotion {
            normal: Vec3::Z,
            own: Vec3::Z * 2.0 * time.cos(),
            ..BladeMotion::default()
        };
        let pose = Pose::from_translation(Vec3::Z * 2.0 * time.sin());
        paddle_collider(&mut paddle, face, 1.2, 0.02);
        contacts.begin(Path::shift(pose, motion.own * DT), DT);
        hits += contacts.meet(&paddle, &rock).iter().count();
        blade.step(&stroke, &motion, &samples, &water, DT);
        board.push(&body, pose.translation, blade.force * DT, DT);
        let order = board.step(&drag, &body, &water, true, DT);
        assert!(matches!(order, BoardCommand::Move(_)));
    });
    assert!(hits > 4);
}
