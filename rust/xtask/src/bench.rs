//! Runs the benchmarks in Godot, on each engine, with the optimised library.

use std::ffi::OsString;

use anyhow::{Result, ensure};
use gdext_test_utils::{Mode, Verdict};

use crate::addon::{self, Profile};
use crate::{godot, paths, shell};

pub fn run(arguments: &[OsString]) -> Result<()> {
    let godot = godot::find()?;
    addon::build(Profile::Release)?;
    let project = addon::scratch_copy(&paths::tests())?;
    let import = project.import(&godot, "import")?;
    ensure!(import.verdict == Verdict::Passed, "{import}");
    for mode in [Mode::JOLT, Mode::GODOT_PHYSICS] {
        project.override_settings(&mode.project_settings())?;
        shell::announce(&format!("Running the benchmarks in {mode}"));
        let status = project
            .headless(&godot)
            .args(["--fixed-fps", &mode.frames.to_string()])
            .args(["--script", "res://bench/run.gd", "--"])
            .args(arguments)
            .status()?;
        ensure!(status.success(), "the benchmarks ended with {status}");
    }
    Ok(())
}
