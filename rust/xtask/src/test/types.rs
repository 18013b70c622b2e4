//! Has Godot compile the scripts of the addon and the demo, with untyped declarations as errors.

use std::fs;
use std::time::Duration;

use anyhow::Result;
use gdext_test_utils::{Outcome, Tally, Verdict, judge_program, run_with_deadline};

use super::Plan;
use crate::{addon, paths, shell};

const NAME: &str = "scripts.are_typed";

/// Godot 4.5 exempts addons from warnings through `exclude_addons`, and 4.6 through rules.
const SETTINGS: &str = "[debug]
gdscript/warnings/untyped_declaration=2
gdscript/warnings/exclude_addons=false
gdscript/warnings/directory_rules={}
";

pub fn run(plan: &Plan, tally: &mut Tally) -> Result<()> {
    if !plan.wants(NAME) {
        return Ok(());
    }
    shell::announce("Checking the types in GDScript");
    let project = addon::scratch_copy(&paths::demo())?;
    // This registers the global classes. Errors in it are the tour's to report.
    project.import(&plan.godot, NAME)?;
    project.override_settings(SETTINGS)?;
    let compile = || -> Result<Outcome> {
        let mut godot = project.headless(&plan.godot);
        godot.arg("--script");
        godot.arg(paths::tests().join("support/compile_scripts.gd"));
        let run = run_with_deadline(godot, Duration::from_secs(300))?;
        Ok(judge_program(NAME, &run))
    };

    let mut outcome = compile()?;
    // If Godot renamed the settings above, everything would pass.
    fs::write(project.path().join("addons/heft/untyped.gd"), "var x = 1\n")?;
    if compile()?.verdict == Verdict::Passed {
        outcome.add_fault("an untyped script in the addon went unnoticed");
    }
    tally.report(outcome);
    Ok(())
}
