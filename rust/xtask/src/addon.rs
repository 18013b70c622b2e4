//! Builds the library and puts the addon where Godot projects find it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gdext_test_utils::{ScratchProject, Verdict, list_extension};
use tempfile::NamedTempFile;

use crate::platform::Platform;
use crate::{paths, shell};

#[derive(Clone, Copy)]
pub enum Profile {
    /// Optimised enough for tests, and much faster to link.
    Dev,
    Release,
}

/// This machine's library inside the addon.
pub fn library() -> Result<PathBuf> {
    Ok(paths::addon().join(Platform::host()?.library()))
}

pub fn build(profile: Profile) -> Result<()> {
    install(&compile(profile)?, &library()?)
}

/// Returns this machine's library, wherever cargo's settings put it.
pub fn compile(profile: Profile) -> Result<PathBuf> {
    let (name, description) = match profile {
        Profile::Dev => ("dev", "for tests"),
        Profile::Release => ("release", "optimised"),
    };
    shell::announce(format!(
        "Building the library, {description}; a first build takes minutes"
    ));
    let mut build = shell::cargo("build");
    build.args(["--package", "heft-godot", "--profile", name]);
    shell::cargo_messages(build)?
        .iter()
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

/// A [`scratch_copy`] that Godot has imported with no fault.
pub fn imported_copy(project: &Path, godot: &Path) -> Result<ScratchProject> {
    let copy = scratch_copy(project)?;
    let import = copy.import(godot, "import")?;
    ensure!(import.verdict == Verdict::Passed, "{import}");
    Ok(copy)
}

/// A throw-away copy of a project, with the addon as it is now.
pub fn scratch_copy(project: &Path) -> Result<ScratchProject> {
    let copy = ScratchProject::copy_of(project)?;
    copy.add_addon(&paths::addon())?;
    Ok(copy)
}
