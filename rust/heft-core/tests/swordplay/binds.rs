//! Blades pressed against things.

use glam::{Quat, Vec3};
use heft_core::math::Pose;

use crate::arena::{Arena, RATES, Thing, upright, wrist, yaw};

/// Presses a sword into an upright one whose wrist has 100 N·m/rad. They meet `along` each.
fn bind(rate: f32, stiffness: f32, along: [f32; 2], friction: f32, roll: f32) -> Arena {
    let roll = Pose::from_rotation(Quat::from_rotation_z(roll));
    let guard = upright(Vec3::new(0.0, -along[1], -along[0])) * roll;
    let swords = [
        Thing::sword(wrist(8000.0, stiffness), yaw(-30.0) * roll),
        Thing::sword(wrist(8000.0, 100.0), guard),
    ];
    let mut arena = Arena::new(rate, swords.map(|sword| sword.with_friction(friction)));
    arena.glide(yaw(15.0) * roll, 1.0);
    arena.rest(2.0);
    arena
}

fn bend_ratio(arena: &Arena) -> f32 {
    arena.things[1].bend() / arena.things[0].bend()
}

#[test]
fn pressed_blades_rest_without_chatter() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut restless = Vec::new();
    for case in 0..150 {
        let along = [(); 2].map(|()| 0.2 + 0.6 * rng.f32());
        let (stiffness, friction) = (50.0 + 950.0 * rng.f32(), [0.0, 0.3, 1.0][case % 3]);
        let mut arena = bind(RATES[case % 5], stiffness, along, friction, rng.f32() * 3.0);
        let mut fastest = 0.0_f32;
        for _ in 0..60 {
            arena.tick(|_| None);
            for sword in &arena.things {
                fastest = fastest.max(sword.velocity.angular.length());
            }
        }
        if fastest > 0.05 || arena.impacts.len() != 1 || arena.deepest > 0.0 {
            restless.push((case, fastest, arena.impacts.len(), arena.deepest));
        }
    }
    assert!(restless.is_empty(), "{restless:?}");
}

#[test]
fn the_stiffer_wrist_wins_in_proportion() {
    for rate in RATES {
        for times in [0.5, 1.0, 3.0] {
            let ratio = bend_ratio(&bind(rate, 100.0 * times, [0.5, 0.5], 0.0, 0.0));
            assert!(
                (ratio / times - 1.0).abs() < 0.1,
                "{rate}, {times}: {ratio}"
            );
        }
    }
}

#[test]
fn the_hilt_has_leverage_over_the_tip() {
    for rate in RATES {
        let ratio = bend_ratio(&bind(rate, 100.0, [0.25, 0.75], 0.0, 0.0));
        assert!((2.7..3.3).contains(&ratio), "{rate}: {ratio}");
    }
}

#[test]
fn pressure_is_the_force_that_the_wrist_makes() {
    for rate in RATES {
        let arena = bind(rate, 100.0, [0.5, 0.5], 0.0, 0.0);
        let sword = &arena.things[0];
        let force = sword.bend() * 100.0 / 0.5;
        assert!((sword.pressure / force - 1.0).abs() < 0.1, "{rate}");
    }
}

#[test]
fn blades_slide_along_each_other_and_part_freely() {
    for rate in RATES {
        for friction in [0.0, 0.3, 1.0] {
            let mut arena = bind(rate, 200.0, [0.3, 0.5], friction, 0.0);
            let drawn_back = Pose::from_translation(Vec3::Z * 0.4);
            arena.glide(drawn_back * yaw(15.0), 0.5);
            let sword = &arena.things[0];
            let lag = sword.pose.translation.distance(drawn_back.translation);
            assert!(lag < 0.02 && sword.pressure > 5.0, "{rate}: {lag} m");

            arena.glide(drawn_back * yaw(-30.0), 0.3);
            arena.rest(0.5);
            assert!(arena.things.iter().all(|sword| sword.bend() < 0.005));
            assert_eq!((arena.impacts.len(), arena.deepest), (1, 0.0), "{rate}");
        }
    }
}

#[test]
fn the_tip_drags_along_a_wall_while_the_hilt_stays_in_the_hand() {
    for rate in RATES {
        let wall = Thing::block(
            Vec3::new(9.0, 9.0, 1.0),
            Pose::from_translation(Vec3::Z * -1.3),
        );
        let sword = Thing::sword(wrist(8000.0, 200.0), yaw(60.0));
        let mut arena = Arena::new(rate, [sword, wall]);
        arena.glide(yaw(25.0), 0.5);
        let end = Pose::from_translation(Vec3::X) * yaw(25.0);
        arena.glide(end, 1.0);
        let sword = &arena.things[0];
        let lag = sword.pose.translation.distance(end.translation);
        assert!(lag < 0.02 && sword.bend() > 0.2, "{rate}: {lag} m");
        assert_eq!((arena.impacts.len(), arena.deepest), (1, 0.0), "{rate}");
    }
}
