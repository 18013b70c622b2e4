//! The in-engine suites in `tests/suites`, named `SUITE.TEST`.

use anyhow::{Result, ensure};
use gdext_test_utils::{Suite, SuiteOptions, Tally, Verdict, run_suites};

use super::{Plan, arm64};
use crate::{addon, paths, shell};

pub fn run(plan: &Plan, tally: &mut Tally) -> Result<()> {
    let all = Suite::find_all(&paths::tests(), "suites")?;
    ensure!(!all.is_empty(), "tests/suites has no suite");
    let suites: Vec<_> = all
        .into_iter()
        .filter_map(|suite| suite.narrowed(|test| plan.wants(&format!("suites.{test}"))))
        .collect();
    if suites.is_empty() {
        return Ok(());
    }

    shell::announce(format!(
        "Running the suites in Godot, with seed {}",
        plan.seed
    ));
    let project = addon::scratch_copy(&paths::tests())?;
    let import = project.import(&plan.godot, "suites.import")?;
    if import.verdict == Verdict::Failed {
        tally.report(import);
    }
    let godot = match plan.arm64 {
        true => arm64::set_up(&project)?,
        false => plan.godot.clone(),
    };
    let options = SuiteOptions {
        godot: &godot,
        ..plan.suite_options()
    };
    run_suites(&project, &suites, &options, |outcome| tally.report(outcome))
}
