//! `tests/openxr/openxr.gd` in a real OpenXR session, named `openxr.TEST`.

use anyhow::Result;
use gdext_test_utils::{Monado, Outcome, Suite, Tally};

use super::Plan;
use crate::cache::Cache;
use crate::{addon, debian, paths, shell};

pub fn run(plan: &Plan, tally: &mut Tally) -> Result<()> {
    let suite = Suite::read(&paths::tests(), "openxr", "openxr")?;
    let Some(suite) = suite.narrowed(|test| plan.wants(test)) else {
        return Ok(());
    };
    if !debian::is_this_system() {
        tally.report(Outcome::skipped(
            "openxr",
            "Monado is set up only on Debian",
        ));
        return Ok(());
    }
    debian::require("bwrap", &["bubblewrap"])?;
    let root = Cache::of_user()?.entry("openxr-debian", |staging, _| {
        debian::Root::unpack(staging, Monado::PACKAGES, None).map(drop)
    })?;

    shell::announce("Running an OpenXR session on Monado");
    let project = addon::scratch_copy(&paths::tests())?;
    for outcome in (Monado { root }).run(&project, &suite, &plan.suite_options())? {
        tally.report(outcome);
    }
    Ok(())
}
