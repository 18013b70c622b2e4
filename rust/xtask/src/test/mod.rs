//! `cargo xtask test`: the stages, and what they share.

mod arm64;
mod cargo;
mod editor;
mod harness;
mod manual;
mod openxr;
mod package;
mod suites;
pub mod tour;
mod types;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use gdext_test_utils::{Mode, Outcome, SuiteOptions, Tally};
use lexopt::prelude::*;

use crate::addon::{self, Profile};
use crate::godot;

/// A stage runs those of its tests that the filters select, and reports each to the tally.
type Stage = fn(&Plan, &mut Tally) -> Result<()>;

const STAGES: &[(&str, Stage)] = &[
    ("cargo", cargo::run),
    ("harness", harness::run),
    ("suites", suites::run),
    ("editor", editor::run),
    ("manual", manual::run),
    ("openxr", openxr::run),
    ("types", types::run),
    ("tour", tour::run),
    ("package", package::run),
];

/// What the command line asked for.
#[derive(Default)]
struct Plan {
    godot: PathBuf,
    filters: Vec<String>,
    modes: Vec<Mode>,
    seed: u32,
    no_build: bool,
    arm64: bool,
}

impl Plan {
    fn parse(arguments: Vec<OsString>) -> Result<Self> {
        let mut plan = Self::default();
        let mut parser = lexopt::Parser::from_args(arguments);
        while let Some(argument) = parser.next()? {
            match argument {
                Long("mode") => plan.modes.push(parser.value()?.string()?.parse()?),
                Long("seed") => plan.seed = parser.value()?.parse()?,
                Long("no-build") => plan.no_build = true,
                Long("arm64") => plan.arm64 = true,
                Value(filter) => plan.filters.push(filter.string()?),
                _ => return Err(argument.unexpected().into()),
            }
        }
        Ok(plan)
    }

    fn suite_options(&self) -> SuiteOptions<'_> {
        SuiteOptions {
            godot: &self.godot,
            modes: &self.modes,
            seed: self.seed,
            time_limit: Duration::from_secs(if self.arm64 { 7200 } else { 900 }),
        }
    }

    fn wants(&self, test: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| test.contains(filter))
    }
}

pub fn run(arguments: Vec<OsString>) -> Result<bool> {
    let mut plan = Plan::parse(arguments)?;
    plan.godot = godot::find()?;
    if plan.no_build {
        ensure!(
            addon::library()?.exists(),
            "addons/heft/bin has no library yet; run once without --no-build"
        );
    } else {
        addon::build(Profile::Dev)?;
    }
    addon::link_into_projects()?;

    let mut tally = Tally::default();
    for (name, stage) in STAGES
        .iter()
        .filter(|(name, _)| !plan.arm64 || *name == "suites")
    {
        if let Err(error) = stage(&plan, &mut tally) {
            tally.report(Outcome::failed(name, format!("{error:#}")));
        }
    }
    println!("\n{tally}");
    Ok(tally.is_success())
}
