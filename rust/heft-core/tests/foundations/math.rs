//! Turns, against the same sums in double precision.

use fastrand::Rng;
use glam::{DQuat, Quat};
use heft_core::math::turn_between;

use super::{between, vector};

#[test]
fn a_turn_of_any_size_is_found_to_single_precision() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..10_000 {
        let angle = 3.0 * 10.0_f32.powf(between(rng, -6.0, 0.0));
        let turn = vector(rng, 1.0).normalize() * angle;
        let rotation = DQuat::from_scaled_axis(turn.as_dvec3()).as_quat();
        for same in [rotation, -rotation] {
            let error = turn_between(Quat::IDENTITY, same).distance(turn) / angle;
            assert!(error < 1e-6, "{error} of a turn of {angle} rad");
        }
    }
}
