//! The demo's tour, played with no window.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use gdext_test_utils::{
    Mode, Outcome, ScratchProject, Tally, Verdict, judge_program, run_with_deadline,
};

use super::Plan;
use crate::demo::Visit;
use crate::{addon, paths, shell};

const NAME: &str = "demo.tour";
const NAMED_STATIONS: &str = "demo.named_stations";
const TIME_LIMIT: Duration = Duration::from_secs(600);

/// A scratch copy of the demo, ready to play.
pub struct Demo<'a> {
    godot: &'a Path,
    project: ScratchProject,
}

impl<'a> Demo<'a> {
    pub fn import(godot: &'a Path) -> Result<Self> {
        let project = addon::imported_copy(&paths::demo(), godot)?;
        Ok(Self { godot, project })
    }

    pub fn play(&self, visit: &Visit, mode: Mode) -> Result<Outcome> {
        self.play_in(&self.project, visit, mode)
    }

    fn play_in(&self, project: &ScratchProject, visit: &Visit, mode: Mode) -> Result<Outcome> {
        project.override_settings(&mode.project_settings())?;
        let demo = project.headless(self.godot);
        play(&format!("{NAME} {mode}"), demo, visit, mode)
    }
}

pub(super) fn run(plan: &Plan, tally: &mut Tally) -> Result<()> {
    if plan.wants(NAME) {
        shell::announce("Playing the demo's tour");
        let demo = Demo::import(&plan.godot)?;
        demo.project.run_on_all_cores(
            Visit::tour_of(&[]).headless_runs(),
            |project, (visit, mode)| demo.play_in(project, &visit, mode),
            |outcome| tally.report(outcome),
        )?;
    }
    if plan.wants(NAMED_STATIONS) {
        tally.report(check_named_stations(&Demo::import(&plan.godot)?)?);
    }
    Ok(())
}

/// Only the station that is named is played, and a name that is no station fails.
fn check_named_stations(demo: &Demo) -> Result<Outcome> {
    let tour_of = |station| demo.play(&Visit::tour_of(&[station]), Mode::JOLT);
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
    let demo = Demo::import(godot)?;
    let mut has_passed = true;
    for (visit, mode) in visit.headless_runs() {
        shell::announce(format!("Playing the tour in {mode}"));
        let outcome = demo.play(&visit, mode)?;
        for line in outcome.output.iter().chain(&outcome.faults) {
            println!("{line}");
        }
        has_passed &= outcome.verdict == Verdict::Passed;
    }
    Ok(has_passed)
}

/// Plays the tour through a command that starts the demo with no window.
pub(super) fn play(name: &str, mut demo: Command, visit: &Visit, mode: Mode) -> Result<Outcome> {
    demo.args(["--fixed-fps", &mode.frames.to_string()]);
    visit.add_to(&mut demo);
    demo.args(mode.irregular.then_some("--irregular"));
    let mut outcome = judge_program(name, &run_with_deadline(demo, TIME_LIMIT)?);
    if outcome.output.is_empty() {
        outcome.add_fault("the tour reported no station");
    }
    Ok(outcome)
}
