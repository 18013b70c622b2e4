//! Runs the benchmarks in Godot, on each engine, with the optimised library.

mod dungeon;

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, ensure};
use gdext_test_utils::Mode;
use lexopt::prelude::*;

use crate::addon::{self, Profile};
use crate::demo::DUNGEON;
use crate::{godot, paths, shell};

const MODES: [Mode; 2] = [Mode::JOLT, Mode::GODOT_PHYSICS];

pub fn run(arguments: Vec<OsString>) -> Result<()> {
    let (mut rounds, mut minutes, mut names) = (7_u32, 60_u32, Vec::new());
    let mut parser = lexopt::Parser::from_args(arguments);
    while let Some(argument) = parser.next()? {
        match argument {
            Long("rounds") => rounds = parser.value()?.parse()?,
            Long("minutes") => minutes = parser.value()?.parse()?,
            Value(name) => names.push(name.string()?),
            _ => return Err(argument.unexpected().into()),
        }
    }
    ensure!(rounds > 0, "--rounds must be at least 1");

    let godot = godot::find()?;
    addon::build(Profile::Release)?;
    if names != [DUNGEON] {
        let options = [format!("--rounds={rounds}"), format!("--minutes={minutes}")];
        run_cases(&godot, &[&options[..], &names].concat())?;
    }
    if names.is_empty() || names.iter().any(|name| name == DUNGEON) {
        dungeon::run(&godot, rounds)?;
    }
    Ok(())
}

fn run_cases(godot: &Path, arguments: &[String]) -> Result<()> {
    let project = addon::imported_copy(&paths::tests(), godot)?;
    for mode in MODES {
        project.override_settings(&mode.project_settings())?;
        shell::announce(format!("Running the benchmarks in {mode}"));
        let status = project
            .headless(godot)
            .args(["--fixed-fps", &mode.frames.to_string()])
            .args(["--script", "res://bench/run.gd", "--"])
            .args(arguments)
            .status()?;
        ensure!(status.success(), "the benchmarks ended with {status}");
    }
    Ok(())
}
