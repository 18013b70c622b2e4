use heft_core::fencing::{Endurance, EnduranceEvent, EnduranceSettings};
use heft_core::grip::Strain;

use crate::arena::RATES;

const SETTINGS: EnduranceSettings = EnduranceSettings {
    capacity: 100.0,
    recovery_rate: 0.08,
    strength_multiplier: 1.0,
    min_strength: 0.25,
    drains: strain([200.0, 30.0, 0.1, 0.04]),
    condition_drain: 0.0,
};

const fn strain(parts: [f32; 4]) -> Strain {
    Strain {
        linear_deflection: parts[0],
        angular_deflection: parts[1],
        linear_acceleration: parts[2],
        angular_acceleration: parts[3],
    }
}

/// The change of energy over a second, from half full.
fn change(settings: &EnduranceSettings, hands: &[Strain], rate: f32) -> f32 {
    let (mut endurance, mut energy) = (Endurance::default(), 0.5);
    for _ in 0..rate as usize {
        hands.iter().for_each(|strain| endurance.spend(strain));
        endurance.step(&mut energy, settings, rate.recip());
    }
    energy - 0.5
}

#[test]
fn each_strain_drains_by_its_own_weight_at_any_tick_rate() {
    let costing_ten = [0.052, 0.02 + 1.0 / 3.0, 103.0, 265.0];
    for rate in RATES {
        for index in 0..4 {
            let mut parts = [0.0; 4];
            parts[index] = costing_ten[index];
            for hands in 1..=2 {
                let change = change(&SETTINGS, &vec![strain(parts); hands], rate);
                assert!(
                    (change + 0.1 * hands as f32).abs() < 1e-4,
                    "{index}: {change}"
                );
            }
        }
    }
}

#[test]
fn noise_and_bad_numbers_are_free() {
    for parts in [[0.001, 0.01, 2.0, 10.0], [f32::NAN; 4], [f32::INFINITY; 4]] {
        assert!((change(&SETTINGS, &[strain(parts)], 90.0) - 0.08).abs() < 1e-4);
    }
}

#[test]
fn an_injury_or_a_buff_adds_to_recovery() {
    for (condition_drain, wanted) in [(20.0, -0.12), (-20.0, 0.28)] {
        let settings = EnduranceSettings {
            condition_drain,
            ..SETTINGS
        };
        assert!((change(&settings, &[], 90.0) - wanted).abs() < 1e-4);
    }
}

#[test]
fn gasping_at_the_bottom_is_one_exhaustion() {
    let (mut endurance, mut energy, mut events) = (Endurance::default(), 0.1, Vec::new());
    for tick in 0..2000 {
        if tick < 1000 && tick % 100 < 50 {
            endurance.spend(&strain([0.0, 1.0, 0.0, 0.0]));
        }
        events.extend(endurance.step(&mut energy, &SETTINGS, 0.01));
    }
    assert_eq!(
        events,
        [EnduranceEvent::Exhausted, EnduranceEvent::Recovered]
    );
}
