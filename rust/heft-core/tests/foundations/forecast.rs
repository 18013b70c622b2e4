//! The guess at a frame's length, when frames follow the wall clock and when they do not.

use fastrand::Rng;
use heft_core::tracking::FrameForecast;

use super::between;

const FRAME: f32 = 1.0 / 90.0;

/// Real time for each frame: mostly about one frame's worth, with a hitch every so often.
fn wall_times(seed: u64) -> impl Iterator<Item = f32> {
    let mut rng = Rng::with_seed(seed);
    (1..500).map(move |frame| match frame % 50 {
        0 => FRAME * between(&mut rng, 2.5, 8.0),
        _ => FRAME * between(&mut rng, 0.9, 1.1),
    })
}

#[test]
fn frames_of_a_fixed_length_are_never_guessed_from_the_wall_clock() {
    for seed in 0..20 {
        let mut forecast = FrameForecast::default();
        forecast.learn(FRAME);
        for wall in wall_times(seed) {
            assert_eq!(forecast.predict(wall), FRAME, "seed {seed}");
            forecast.learn(FRAME);
        }
    }
}

#[test]
fn every_hitch_after_the_first_is_foretold() {
    for seed in 0..20 {
        let mut forecast = FrameForecast::default();
        for (frame, wall) in wall_times(seed).enumerate() {
            let guess = forecast.predict(wall);
            assert!(frame < 50 || guess == wall, "seed {seed}, frame {frame}");
            // An engine smooths its frames to whole refreshes of the display.
            forecast.learn((wall / FRAME).round() * FRAME);
        }
    }
}
