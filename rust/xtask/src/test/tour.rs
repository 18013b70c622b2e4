//! The demo's tour, played with no window.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use gdext_test_utils::{Mode, Outcome, Tally, Verdict, judge_program, run_with_deadline};

use super::Plan;
use crate::{addon, paths, shell};

const NAME: &str = "demo.tour";
const TIME_LIMIT: Duration = Duration::from_secs(600);

pub(super) fn run(plan: &Plan, tally: &mut Tally) -> Result<()> {
    if plan.wants(NAME) {
        shell::announce("Playing the demo's tour");
        tally.report(play_from_source(&plan.godot)?);
    }
    Ok(())
}

/// Prints what happened at each station, and returns whether all went well.
pub fn show(godot: &Path) -> Result<bool> {
    let outcome = play_from_source(godot)?;
    for line in outcome.output.iter().chain(&outcome.faults) {
        println!("{line}");
    }
    Ok(outcome.verdict == Verdict::Passed)
}

fn play_from_source(godot: &Path) -> Result<Outcome> {
    let project = addon::scratch_copy(&paths::demo())?;
    let import = project.import(godot, NAME)?;
    if import.verdict == Verdict::Failed {
        return Ok(import);
    }
    play(NAME, project.headless(godot))
}

/// Plays the tour through a command that starts the demo with no window.
pub(super) fn play(name: &str, mut demo: Command) -> Result<Outcome> {
    demo.args([
        "--fixed-fps",
        &Mode::JOLT.frames.to_string(),
        "--",
        "--tour",
    ]);
    let mut outcome = judge_program(name, &run_with_deadline(demo, TIME_LIMIT)?);
    if outcome.output.is_empty() {
        outcome.add_fault("the tour reported no station");
    }
    Ok(outcome)
}
