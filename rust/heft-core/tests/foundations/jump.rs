use fastrand::Rng;
use glam::{Quat, Vec3};
use heft_core::math::{Pose, Velocity};
use heft_core::tracking::{JumpThreshold, PoseHistory, Trigger};

use crate::{between, vector};

#[test]
fn a_thing_that_gathers_speed_never_jumps_until_it_is_put_elsewhere() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..100 {
        let (direction, gain) = (
            vector(&mut rng, 1.0).normalize(),
            between(&mut rng, 0.0, 0.2),
        );
        let (mut history, mut pose) = (PoseHistory::new(Pose::IDENTITY), Pose::IDENTITY);
        for sample in 1..40_u64 {
            // Ticks outnumber frames, so every fourth sample finds it still.
            if sample % 4 != 0 {
                pose = pose.append_translation(direction * gain * sample as f32);
            }
            history.record(pose, JumpThreshold::BUTTON, 0.0, sample);
            assert!(!history.has_jumped(sample));
            assert_eq!(history.has_moved(sample), sample % 4 != 0);
        }
        history.record(
            pose.append_translation(direction * 20.0),
            JumpThreshold::BUTTON,
            0.0,
            40,
        );
        assert!(history.has_jumped(40));
        assert_eq!(history.before(40), pose);
        assert_eq!(history.before(41), history.now);
    }
}

#[test]
fn a_turn_is_a_jump_unless_spin_explains_it() {
    let turned = Pose::from_parts(Vec3::ZERO, Quat::from_rotation_y(0.5));
    let is_jump = |spin: f32| {
        let explained = Velocity::new(Vec3::ZERO, Vec3::Y * spin);
        JumpThreshold::BOARD.is_exceeded_between(&Pose::IDENTITY, &turned, &explained)
    };
    assert!(is_jump(0.0));
    assert!(!is_jump(0.4));
}

#[test]
fn a_trembling_finger_presses_once() {
    let (mut rng, mut trigger) = (Rng::with_seed(2), Trigger::default());
    let ramp = (0..200).map(|step| Some(step as f32 / 200.0 + between(&mut rng, -0.09, 0.09)));
    let edges: Vec<bool> = ramp.filter_map(|level| trigger.edge(level)).collect();
    assert_eq!(edges, [true]);
    assert_eq!(trigger.edge(None), None);
    assert_eq!(trigger.edge(Some(0.0)), Some(false));
}
