//! Runs the GDScript in the README and in `docs`, through the suite in `tests/manual`.

use std::fs;

use anyhow::{Context, Result};
use gdext_test_utils::{Mode, Suite, SuiteOptions, Tally, Verdict, copy_folder, run_suites};

use super::Plan;
use crate::{addon, paths, shell};

pub fn run(plan: &Plan, tally: &mut Tally) -> Result<()> {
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
