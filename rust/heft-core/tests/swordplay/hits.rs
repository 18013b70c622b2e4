use glam::{Quat, Vec3};
use heft_core::math::Pose;

use crate::arena::{Arena, BLADE, RATES, Thing, upright, wrist, yaw};

const POLE: Vec3 = Vec3::new(0.02, 3.0, 0.02);

#[test]
fn a_cut_makes_one_impact_with_its_true_point_and_speed() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut wrong = Vec::new();
    for case in 0..300 {
        let (along, spin) = (0.3 + 0.65 * rng.f32(), 2.0 + 28.0 * rng.f32());
        let start = -100.0 - 40.0 * rng.f32();
        let roll = Pose::from_rotation(Quat::from_rotation_z(6.0 * rng.f32()));
        let mut sword = Thing::sword(wrist(50000.0, 500.0), yaw(start) * roll);
        // Already up to speed, so that the blade's spin is the hand's.
        sword.velocity.angular = Vec3::Y * spin;
        sword.velocity.linear = sword.velocity.angular.cross(sword.pose * (Vec3::Z * -0.5));
        let pole = Thing::block(POLE, Pose::from_translation(Vec3::NEG_Z * along));
        let mut arena = Arena::new(RATES[case % 5], [sword, pole]);
        arena.play(2.0, |_, time| {
            Some(yaw((start + (spin * time).to_degrees()).min(20.0)) * roll)
        });
        let impact = arena.impacts[0];
        let speed = impact.speed / (spin * along);
        let miss = impact.point.distance(Vec3::new(0.01, 0.0, -along));
        if arena.impacts.len() != 1 || (speed - 1.0).abs() > 0.1 || miss > 0.03 {
            wrong.push((case, spin, arena.impacts.len(), speed, miss));
        }
    }
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn a_clash_has_the_closing_speed_of_both_blades() {
    for rate in RATES {
        let hand = |index: usize, time: f32| {
            let x = [2.0 - 3.0 * time, -4.0 / 3.0 + 2.0 * time][index];
            let pose = [yaw(0.0), upright(Vec3::new(0.0, -0.5, -0.5))][index];
            Pose::from_translation(Vec3::X * x) * pose
        };
        let swords = [0, 1].map(|index| Thing::sword(wrist(8000.0, 200.0), hand(index, 0.0)));
        let mut arena = Arena::new(rate, swords);
        arena.play(1.5, |index, time| Some(hand(index, time.min(0.7))));
        let [impact] = arena.impacts[..] else {
            panic!("{rate}: {:?}", arena.impacts);
        };
        assert!((impact.speed - 5.0).abs() < 0.05, "{rate}: {impact:?}");
        // Both are struck at their centres, so each acts as its whole 1.5 kg.
        assert!((impact.impulse - 3.75).abs() < 0.1, "{rate}: {impact:?}");
    }
}

#[test]
fn each_of_several_taps_is_an_impact() {
    let pole = Thing::block(POLE, Pose::from_translation(Vec3::NEG_Z * 0.7));
    let mut arena = Arena::new(90.0, [Thing::sword(wrist(8000.0, 200.0), yaw(-20.0)), pole]);
    for _ in 0..5 {
        arena.glide(yaw(5.0), 0.15);
        arena.glide(yaw(-20.0), 0.15);
    }
    assert_eq!(arena.impacts.len(), 5);
}

#[test]
fn a_struck_prop_leaves_at_the_speed_of_the_blade() {
    for rate in RATES {
        let hand = |time: f32| Pose::from_translation(Vec3::X * (2.0 - 4.0 * time.min(0.7)));
        let place = Pose::from_translation(Vec3::NEG_Z * BLADE.z / 2.0);
        let prop = Thing::prop(0.05, Vec3::splat(0.1), place);
        let mut arena = Arena::new(rate, [Thing::sword(wrist(8000.0, 200.0), hand(0.0)), prop]);
        arena.play(1.0, |_, time| Some(hand(time)));
        let speed = -arena.things[1].velocity.linear.x;
        assert!((3.8..4.4).contains(&speed), "{rate}: {speed}");
    }
}
