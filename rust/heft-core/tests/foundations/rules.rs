//! The small rules that a tick's systems rely on.

use fastrand::Rng;
use glam::{Mat3, Vec3};
use heft_core::button::{BroadPhase, ButtonArea};
use heft_core::grip::{GripInput, GripSwitch};
use heft_core::math::{Aabb, BoundingVolume, Velocity, decompose};
use heft_core::mechanism::WrittenVelocity;

use super::{rotation, vector};

#[test]
fn a_grip_grabs_on_closing_and_a_toggle_lets_go_on_the_next_press() {
    for toggles in [false, true] {
        let (mut switch, mut is_holding) = (GripSwitch::default(), false);
        let holding = [0.0, 1.0, 0.5, 0.0, 1.0].map(|level| {
            switch.read(Some(level), toggles, is_holding);
            is_holding = switch
                .take(true)
                .map_or(is_holding, |input| input == GripInput::Grab);
            is_holding
        });
        assert_eq!(holding, [false, true, true, toggles, !toggles]);
    }
}

#[test]
fn any_frame_is_its_rotation_times_its_stretch() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let turn = Mat3::from_quat(rotation(rng));
        let basis = turn * Mat3::from_diagonal(vector(rng, 3.0));
        let (rotation, stretch) = decompose(basis);
        assert!(
            (Mat3::from_quat(rotation) * stretch).abs_diff_eq(basis, 1e-4),
            "seed {seed}"
        );
        assert_eq!(decompose(turn).1, Mat3::IDENTITY, "seed {seed}");
    }
}

#[test]
fn the_broad_phase_finds_the_buttons_that_a_scan_finds_and_its_queries_cover_them() {
    let rng = &mut Rng::with_seed(0);
    let mut any_box = |size| Aabb::from_half_extents(vector(rng, 20.0), Vec3::splat(size));
    let buttons: Vec<Aabb> = (0..200).map(|_| any_box(0.1)).collect();
    let area = |bounds: &Aabb| ButtonArea {
        space: 0,
        mask: 1,
        bounds: *bounds,
    };
    let broad_phase = BroadPhase::new(buttons.iter().map(area).enumerate());
    let mut total = 0;
    for _ in 0..100 {
        let reach = any_box(4.0);
        let mut found: Vec<usize> = broad_phase.buttons_in(&reach).collect();
        found.sort_unstable();
        let scanned = (0..buttons.len()).filter(|index| buttons[*index].intersects(&reach));
        assert_eq!(found, scanned.collect::<Vec<_>>());
        total += found.len();
    }
    assert!(total > 50);
    assert!(buttons.iter().all(|button| {
        broad_phase
            .queries(0.0)
            .any(|query| query.meets(button.center(), 0.0))
    }));
}

#[test]
fn only_what_was_added_to_a_written_velocity_is_external() {
    let (rng, gravity, dt) = (&mut Rng::with_seed(0), Vec3::NEG_Y * 9.8, 0.01);
    for _ in 0..100 {
        let [written, added] = [(); 2].map(|()| Velocity::new(vector(rng, 2.0), vector(rng, 2.0)));
        let change = WrittenVelocity::new(written, gravity, dt).external_change(
            written + added,
            Velocity::ZERO,
            gravity,
            dt,
        ) - added;
        assert!(change.linear.length() + change.angular.length() < 1e-5);
    }
}
