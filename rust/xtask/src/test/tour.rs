//! The demo's tour, played with no window.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use gdext_test_utils::{Mode, Outcome, Tally, Verdict, judge_program, run_with_deadline};

use super::Plan;
use crate::demo::Visit;
use crate::{addon, paths, shell};

const NAME: &str = "demo.tour";
const NAMED_STATIONS: &str = "demo.named_stations";
const TIME_LIMIT: Duration = Duration::from_secs(600);

pub(super) fn run(plan: &Plan, tally: &mut Tally) -> Result<()> {
    if plan.wants(NAME) {
        shell::announce("Playing the demo's tour");
        tally.report(play_from_source(&plan.godot, &Visit::whole_tour())?);
    }
    if plan.wants(NAMED_STATIONS) {
        tally.report(check_named_stations(&plan.godot)?);
    }
    Ok(())
}

/// Only the station that is named is played, and a name that is no station fails.
fn check_named_stations(godot: &Path) -> Result<Outcome> {
    let tour_of = |station: &str| {
        let visit = Visit::parse(vec!["--tour".into(), station.into()])?;
        play_from_source(godot, &visit)
    };
    let (known, unknown) = (tour_of("mechanisms")?, tour_of("moon")?);
    // Each act prints its title, and then its measurements indented.
    let is_title = |line: &&String| !line.contains(' ');
    let played: Vec<_> = known.output.iter().filter(is_title).collect();
    let mut outcome = Outcome::new(NAMED_STATIONS, Vec::new(), known.faults.clone());
    if played != ["Mechanisms"] {
        outcome.add_fault(format!("a tour of mechanisms played {played:?}"));
    }
    if !unknown.faults.iter().any(|fault| fault.contains("moon")) {
        outcome.add_fault("an unknown station went unnoticed");
    }
    Ok(outcome)
}

/// Prints what happened at each station, and returns whether all went well.
pub fn show(godot: &Path, visit: &Visit) -> Result<bool> {
    let outcome = play_from_source(godot, visit)?;
    for line in outcome.output.iter().chain(&outcome.faults) {
        println!("{line}");
    }
    Ok(outcome.verdict == Verdict::Passed)
}

fn play_from_source(godot: &Path, visit: &Visit) -> Result<Outcome> {
    let project = addon::scratch_copy(&paths::demo())?;
    let import = project.import(godot, NAME)?;
    if import.verdict == Verdict::Failed {
        return Ok(import);
    }
    play(NAME, project.headless(godot), visit)
}

/// Plays the tour through a command that starts the demo with no window.
pub(super) fn play(name: &str, mut demo: Command, visit: &Visit) -> Result<Outcome> {
    demo.args(["--fixed-fps", &Mode::JOLT.frames.to_string()]);
    visit.add_to(&mut demo);
    let mut outcome = judge_program(name, &run_with_deadline(demo, TIME_LIMIT)?);
    if outcome.output.is_empty() {
        outcome.add_fault("the tour reported no station");
    }
    Ok(outcome)
}
