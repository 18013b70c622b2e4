//! Runs the demo.

use std::env;
use std::ffi::OsString;
use std::process::Command;

use anyhow::{Context, Result};

use crate::addon::{self, Profile};
use crate::{godot, paths, shell, test};

pub fn run(godot_arguments: &[OsString]) -> Result<bool> {
    let godot = godot::find()?;
    addon::build(Profile::Release)?;
    addon::link_into_projects()?;
    if !has_display() {
        shell::announce("There is no display, so the demo plays its tour");
        return test::tour::show(&godot);
    }

    let on_demo = || {
        let mut command = Command::new(&godot);
        command.arg("--path").arg(paths::demo());
        command
    };
    shell::announce("Importing the demo's assets");
    shell::read(on_demo().args(["--headless", "--xr-mode", "off", "--import"]))?;
    shell::announce("Starting the demo");
    let status = on_demo().args(godot_arguments).status();
    Ok(status.context("could not start Godot")?.success())
}

fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
