//! Builds the library and puts the addon where Godot projects find it.

use std::env::consts::{ARCH, DLL_EXTENSION, DLL_PREFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use gdext_test_utils::{ScratchProject, list_extension};
use serde_json::Value;
use tempfile::NamedTempFile;

use crate::{paths, shell};

#[derive(Clone, Copy)]
pub enum Profile {
    /// Optimised enough for tests, and much faster to link.
    Dev,
    Release,
}

/// This machine's library inside the addon, as `heft.gdextension` names it.
pub fn library() -> PathBuf {
    let platform = match (OS, ARCH) {
        ("macos", _) => OS.to_owned(),
        (_, "aarch64") => format!("{OS}.arm64"),
        _ => format!("{OS}.{ARCH}"),
    };
    paths::addon().join(format!("bin/{DLL_PREFIX}heft.{platform}.{DLL_EXTENSION}"))
}

pub fn build(profile: Profile) -> Result<()> {
    shell::announce("Building the library; the first build takes some minutes");
    install(&compile(&mut build_command(profile))?, &library())
}

pub fn build_command(profile: Profile) -> Command {
    let mut command = shell::cargo("build");
    command.args(["--package", "heft-godot"]);
    if let Profile::Release = profile {
        command.arg("--release");
    }
    command
}

/// Runs a build command and returns the library, wherever cargo's settings put it.
pub fn compile(build: &mut Command) -> Result<PathBuf> {
    shell::read(build.arg("--message-format=json-render-diagnostics"))?
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|message| message["target"]["name"] == "heft")
        .find_map(|message| message["filenames"][0].as_str().map(PathBuf::from))
        .context("cargo built no library")
}

/// Replaces the file by renaming, since writing into a loaded library crashes a running Godot.
fn install(built: &Path, destination: &Path) -> Result<()> {
    let folder = destination.parent().context("the library has no folder")?;
    fs::create_dir_all(folder)?;
    // Staged outside the addon, which a test run may be copying at this moment.
    let staged = NamedTempFile::with_prefix_in(".library-", paths::root())?.into_temp_path();
    fs::copy(built, &staged)?;
    staged.persist(destination).with_context(|| {
        format!(
            "cannot replace {}; close Godot first",
            destination.display()
        )
    })
}

/// Makes the demo and the tests ready to open in the editor.
pub fn link_into_projects() -> Result<()> {
    for project in [paths::demo(), paths::tests()] {
        fs::create_dir_all(project.join("addons"))?;
        link(&project.join("addons").join("heft"))?;
        list_extension(&project, "heft")?;
    }
    Ok(())
}

#[cfg(unix)]
fn link(place: &Path) -> Result<()> {
    if !place.is_symlink() {
        std::os::unix::fs::symlink("../../addons/heft", place)
            .with_context(|| format!("cannot link the addon to {}", place.display()))?;
    }
    Ok(())
}

/// Links need privileges on Windows, so there the projects get copies.
#[cfg(not(unix))]
fn link(place: &Path) -> Result<()> {
    gdext_test_utils::copy_folder(&paths::addon(), place, &[])
}

/// A throw-away copy of a project, with the addon as it is now.
pub fn scratch_copy(project: &Path) -> Result<ScratchProject> {
    let copy = ScratchProject::copy_of(project)?;
    copy.add_addon(&paths::addon())?;
    Ok(copy)
}
