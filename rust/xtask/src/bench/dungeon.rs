//! Times the dungeon's tour. As in the other cases, a frame's time is its fastest over the rounds.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use gdext_test_utils::{Outcome, Verdict};

use super::MODES;
use crate::demo::{DUNGEON, Visit};
use crate::shell;
use crate::test::tour::Demo;

pub fn run(godot: &Path, rounds: u32) -> Result<()> {
    shell::announce("Timing the dungeon, in milliseconds");
    let demo = Demo::import(godot)?;
    let visit = Visit::tour_of(&[DUNGEON]).timed();
    println!("\n| Mode | Frames | Mean | 99th percentile | Worst | Worst save or load |");
    println!("|---|---|---|---|---|---|");
    for mode in MODES {
        let tours: Vec<_> = (0..rounds)
            .map(|_| demo.play(&visit, mode))
            .collect::<Result<_>>()?;
        let playing = fastest_frames(&tours, "Frames of play: ")?;
        let saving = fastest_frames(&tours, "Frames that save or load: ")?;
        let count = playing.len();
        println!(
            "| {mode} | {count} | {:.2} | {:.2} | {:.2} | {:.2} |",
            playing.iter().sum::<f64>() / count as f64,
            playing[count * 99 / 100],
            playing[count - 1],
            saving[saving.len() - 1],
        );
    }
    Ok(())
}

/// Each frame's least time, in rising order, from the lines with this label.
fn fastest_frames(tours: &[Outcome], label: &str) -> Result<Vec<f64>> {
    let mut fastest: Vec<f64> = Vec::new();
    for tour in tours {
        ensure!(tour.verdict == Verdict::Passed, "{tour}");
        let line = tour.output.iter().find_map(|line| line.strip_prefix(label));
        let times: Vec<f64> = serde_json::from_str(line.context("the tour printed no times")?)?;
        fastest.resize(fastest.len().max(times.len()), f64::INFINITY);
        for (least, time) in fastest.iter_mut().zip(times) {
            *least = least.min(time);
        }
    }
    ensure!(!fastest.is_empty(), "the tour timed no frame");
    fastest.sort_by(f64::total_cmp);
    Ok(fastest)
}
