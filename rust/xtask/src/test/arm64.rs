//! Godot for arm64 under qemu: the nearest that a PC comes to a Quest's processor.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use gdext_test_utils::ScratchProject;

use crate::cache::Cache;
use crate::platform::Platform;
use crate::{debian, shell};

const LAUNCHER: &str = r#"#!/bin/sh
root=$(dirname "$0")
libraries=$root/usr/lib/aarch64-linux-gnu
exec qemu-aarch64-static "$libraries/ld-linux-aarch64.so.1" \
  --library-path "$libraries:$libraries/pulseaudio" "$root/usr/bin/godot" "$@"
"#;

/// Adds the optimised arm64 library to a project, and returns a Godot that will load it.
pub fn set_up(project: &ScratchProject) -> Result<PathBuf> {
    ensure!(debian::is_this_system(), "--arm64 works only on Debian");
    debian::require("qemu-aarch64-static", &["qemu-user-static"])?;
    let root = Cache::of_user()?.entry("godot-debian-arm64", |staging, _| {
        debian::Root::unpack(staging, &["godot"], Some("arm64"))?;
        fs::write(staging.join("godot"), LAUNCHER)?;
        shell::run(Command::new("chmod").arg("+x").arg(staging.join("godot")))
    })?;
    let platform = Platform::LinuxArm64;
    let addon = project.path().join("addons/heft");
    fs::copy(platform.prepare()?()?, addon.join(platform.library()))?;
    Ok(root.join("godot"))
}
