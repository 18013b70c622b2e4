//! Shows in real Godot that each kind of bad test is caught, and for the right reason.

use anyhow::Result;
use gdext_test_utils::{
    Mode, Outcome, ScratchProject, Suite, SuiteOptions, Tally, Verdict, run_suites,
};

use super::Plan;
use crate::{paths, shell};

const NAME: &str = "harness.catches_bad_tests";

/// Each outcome of `tests/support/faulty/faults.gd`, with part of the fault that it must show.
const FAULTS: [(&str, &str); 10] = [
    ("faults.breaks_an_assertion", "wanted at most 1"),
    ("faults.measures_nan", "nan"),
    ("faults.asserts_nothing", "asserts nothing"),
    ("faults.logs_an_error", "ERROR: an error"),
    ("faults.logs_a_warning", "WARNING: a warning"),
    ("faults.logs_too_often", "2 times, wanted 1"),
    ("faults.has_a_script_error", "SCRIPT ERROR"),
    ("faults.waits_for_ever", "still running"),
    ("faults.leaks_a_node", "outside the tree"),
    ("faults", "leaked at exit"),
];

pub fn run(plan: &Plan, tally: &mut Tally) -> Result<()> {
    if !plan.wants(NAME) {
        return Ok(());
    }
    shell::announce("Running tests that must fail");
    let project = ScratchProject::copy_of(&paths::tests())?;
    let suite = Suite::read(&project.path(), "support/faulty", "faults")?;
    let options = SuiteOptions {
        modes: &[Mode::JOLT],
        ..plan.suite_options()
    };
    let mut outcomes = Vec::new();
    run_suites(&project, &[suite], &options, |outcome| {
        outcomes.push(outcome)
    })?;

    let is_caught = |test: &str, fault: &str| {
        outcomes.iter().any(|outcome| {
            outcome.name.split(' ').next() == Some(test)
                && outcome.verdict == Verdict::Failed
                && outcome.faults.iter().any(|text| text.contains(fault))
        })
    };
    let missed: Vec<_> = FAULTS
        .into_iter()
        .filter(|(test, fault)| !is_caught(test, fault))
        .map(|(test, fault)| format!("{test} did not fail with \"{fault}\""))
        .collect();
    let figure = format!("{} of {} caught", FAULTS.len() - missed.len(), FAULTS.len());
    tally.report(Outcome::new(NAME, vec![figure], missed));
    Ok(())
}
