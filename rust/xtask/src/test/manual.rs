//! Checks the manual: its reference is current, and its GDScript runs.

use std::fs;

use anyhow::{Context, Result};
use gdext_test_utils::{
    Mode, Outcome, Suite, SuiteOptions, Tally, Verdict, copy_folder, run_suites,
};

use super::Plan;
use crate::{addon, paths, reference, shell};

const REFERENCE: &str = "manual.reference_is_current";

pub fn run(plan: &Plan, tally: &mut Tally) -> Result<()> {
    if plan.wants(REFERENCE) {
        let faults = reference::outdated_pages(&plan.godot)?
            .iter()
            .map(|page| {
                format!(
                    "{} is out of date; run cargo xtask reference",
                    page.display()
                )
            })
            .collect();
        tally.report(Outcome::new(REFERENCE, Vec::new(), faults));
    }
    run_snippets(plan, tally)
}

fn run_snippets(plan: &Plan, tally: &mut Tally) -> Result<()> {
    let suite = Suite::read(&paths::tests(), "manual", "manual")?;
    let Some(suite) = suite.narrowed(|test| plan.wants(test)) else {
        return Ok(());
    };
    shell::announce("Running the manual's snippets");
    let project = addon::scratch_copy(&paths::tests())?;
    let pages = project.path().join("manual/pages");
    copy_folder(&paths::root().join("docs"), &pages, &[])?;
    fs::copy(paths::root().join("README.md"), pages.join("README.md"))
        .context("cannot copy README.md")?;
    // Spares the import of the pictures.
    fs::write(pages.join(".gdignore"), "")?;
    let import = project.import(&plan.godot, "manual.import")?;
    if import.verdict == Verdict::Failed {
        tally.report(import);
    }
    let options = SuiteOptions {
        modes: &[Mode::JOLT],
        ..plan.suite_options()
    };
    run_suites(&project, &[suite], &options, |outcome| {
        tally.report(outcome)
    })
}
