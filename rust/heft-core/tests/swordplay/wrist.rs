use glam::{Quat, Vec3};
use heft_core::math::{Pose, ease};

use crate::arena::{Arena, RATES, Thing, wrist, yaw};

#[test]
fn sag_is_weight_over_stiffness_at_any_tick_rate() {
    for rate in RATES {
        for (linear, angular) in [(2000.0, 60.0), (8000.0, 200.0), (50000.0, 3000.0)] {
            let mut arena = Arena::new(rate, [Thing::sword(wrist(linear, angular), yaw(50.0))]);
            arena.gravity = Vec3::NEG_Y * 9.8;
            arena.rest(3.0);
            let (sword, weight) = (&arena.things[0], 1.5 * 9.8);
            let force = -sword.pose.translation.y * linear;
            let torque = sword.bend() * angular / sword.bend().cos();
            assert!((force / weight - 1.0).abs() < 0.02, "{rate}: {force} N");
            assert!((torque / weight - 0.5).abs() < 0.01, "{rate}: {torque} N·m");
        }
    }
}

/// The blade's yaw, six times a second, as the hand makes a quarter turn in a quarter second.
fn quarter_turn(rate: f32) -> Vec<f32> {
    let mut arena = Arena::new(rate, [Thing::sword(wrist(8000.0, 200.0), yaw(0.0))]);
    let mut sample = |index: u8| {
        let start = f32::from(index) / 6.0;
        arena.play(1.0 / 6.0, |_, time| {
            Some(yaw(90.0 * ease((start + time) * 4.0)))
        });
        let blade = arena.things[0].pose.rotation * Vec3::Z;
        blade.x.atan2(blade.z).to_degrees()
    };
    (0..6).map(&mut sample).collect()
}

#[test]
fn a_swing_is_the_same_at_any_tick_rate() {
    let exact = quarter_turn(2400.0);
    for rate in RATES {
        let errors = quarter_turn(rate).into_iter().zip(&exact);
        let worst = errors.map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        println!("{rate} ticks: {worst:.2}° from the exact spring");
        assert!(worst < 1.5, "{rate}: {worst}°");
    }
}

#[test]
fn from_any_pose_it_springs_into_the_hand_and_rests() {
    let mut rng = fastrand::Rng::with_seed(1);
    for case in 0..300 {
        let mut signed = || rng.f32() * 2.0 - 1.0;
        let stiffness = 10.0_f32.powf(2.0 * signed().abs());
        let mut sword = Thing::sword(wrist(4000.0 * stiffness, 100.0 * stiffness), yaw(0.0));
        sword.pose = Pose::from_parts(
            Vec3::new(signed(), signed(), signed()) * 0.5,
            Quat::from_xyzw(signed(), signed(), signed(), signed()).normalize(),
        );
        let mut arena = Arena::new(RATES[case % 5], [sword]);
        arena.rest(1.0);
        let sword = &arena.things[0];
        let errors = [
            sword.pose.translation,
            sword.turn_from_hand(),
            sword.velocity.angular * 0.1,
        ];
        assert!(
            errors.iter().all(|error| error.length() < 0.002),
            "case {case}: {errors:?}"
        );
    }
}

#[test]
fn a_fast_cut_does_not_roll_the_blade() {
    for rate in RATES {
        for roll in [0.0, 0.4, 0.8, 1.2] {
            let hand =
                |degrees: f32| yaw(degrees) * Pose::from_rotation(Quat::from_rotation_z(roll));
            let mut arena = Arena::new(rate, [Thing::sword(wrist(8000.0, 200.0), hand(0.0))]);
            for tick in 0..rate as usize {
                arena.tick(|_| Some(hand(150.0 * ease(tick as f32 / rate / 0.15))));
                let sword = &arena.things[0];
                let rolled = sword.turn_from_hand().dot(sword.pose.rotation * Vec3::Z);
                assert!(rolled.abs() < 0.1, "{rate}, {roll}: {rolled} rad");
            }
        }
    }
}
