//! The in-engine suites in `tests/suites`, named `SUITE.TEST`.

use std::time::Duration;

use anyhow::{Result, ensure};
use gdext_test_utils::{Suite, SuiteOptions, Tally, Verdict, run_suites};

use super::Plan;
use crate::{addon, paths, shell};

const TIME_LIMIT: Duration = Duration::from_secs(900);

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
    let options = SuiteOptions {
        godot: &plan.godot,
        modes: &plan.modes,
        seed: plan.seed,
        time_limit: TIME_LIMIT,
    };
    run_suites(&project, &suites, &options, |outcome| tally.report(outcome))
}
