//! Throw-away copies of a Godot project, so that runs share no settings and no import cache.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::log::BUSY_MACHINE;
use crate::{Outcome, judge_program, run_with_deadline};

const IMPORT_LIMIT: Duration = Duration::from_secs(600);

/// A Godot project in a temporary folder, which goes when this is dropped.
pub struct ScratchProject {
    folder: TempDir,
}

impl ScratchProject {
    pub fn empty() -> Result<Self> {
        let folder = TempDir::with_prefix("heft-")?;
        let project = Self { folder };
        fs::create_dir(project.path())?;
        Ok(project)
    }

    /// Copies a project's sources, leaving out its import cache and its addons.
    pub fn copy_of(source: &Path) -> Result<Self> {
        let project = Self::empty()?;
        copy_folder(source, &project.path(), &[".godot", "addons"])?;
        Ok(project)
    }

    /// Copies everything, so that the copy needs no import of its own.
    pub fn duplicate(&self) -> Result<Self> {
        let project = Self::empty()?;
        copy_folder(&self.path(), &project.path(), &[])?;
        Ok(project)
    }

    /// Each core gets a copy of the project, and each result is reported as its job ends.
    pub fn run_on_all_cores<Job: Send, Done: Send>(
        &self,
        jobs: Vec<Job>,
        run: impl Fn(&Self, Job) -> Result<Done> + Sync,
        mut report: impl FnMut(Done),
    ) -> Result<()> {
        let workers = thread::available_parallelism()?.get().min(jobs.len());
        let jobs = Mutex::new(jobs.into_iter());
        let (next_job, run) = (|| jobs.lock().ok()?.next(), &run);
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for _ in 0..workers {
                let (sender, project) = (sender.clone(), self.duplicate()?);
                scope.spawn(move || {
                    std::iter::from_fn(next_job).try_for_each(|job| sender.send(run(&project, job)))
                });
            }
            drop(sender);
            receiver.iter().try_for_each(|done| done.map(&mut report))
        })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join("project")
    }

    /// Where Godot keeps the user's settings and data on Linux, while it runs this project.
    pub fn user_folder(&self) -> PathBuf {
        self.folder.path().join("user")
    }

    pub fn add_addon(&self, addon: &Path) -> Result<()> {
        let name = addon.file_name().context("the addon has no name")?;
        copy_folder(addon, &self.path().join("addons").join(name), &[])?;
        list_extension(&self.path(), &name.to_string_lossy())
    }

    pub fn override_settings(&self, settings: &str) -> Result<()> {
        Ok(fs::write(self.path().join("override.cfg"), settings)?)
    }

    /// A command that runs Godot on this project, with no window and no XR runtime.
    pub fn headless(&self, godot: &Path) -> Command {
        let mut command = Command::new(godot);
        command
            .args(["--headless", "--no-header", "--xr-mode", "off", "--path"])
            .arg(self.path());
        for variable in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"] {
            command.env(variable, self.user_folder());
        }
        // The editor otherwise warns that it runs as root, as it does in most containers.
        command.env("GODOT_SILENCE_ROOT_WARNING", "1");
        // For scripts that listen to the log themselves.
        command.env("HEFT_TEST_BUSY_MACHINE", BUSY_MACHINE);
        command
    }

    /// Has the editor import the assets and register the global classes.
    pub fn import(&self, godot: &Path, name: &str) -> Result<Outcome> {
        let mut command = self.headless(godot);
        command.arg("--import");
        Ok(judge_program(
            name,
            &run_with_deadline(command, IMPORT_LIMIT)?,
        ))
    }
}

/// Names an addon's extension in a project's cache. Godot 4.6 crashes as it leaves an import that
/// found an extension by itself.
pub fn list_extension(project: &Path, addon: &str) -> Result<()> {
    let list = project.join(".godot/extension_list.cfg");
    let entry = format!("res://addons/{addon}/{addon}.gdextension\n");
    let listed = fs::read_to_string(&list).unwrap_or_default();
    if !listed.contains(&entry) {
        fs::create_dir_all(project.join(".godot"))?;
        fs::write(list, listed + &entry)?;
    }
    Ok(())
}

/// Copies a folder, following links, except for the entries at its top that `left_out` names.
pub fn copy_folder(from: &Path, to: &Path, left_out: &[&str]) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from).with_context(|| format!("cannot read {}", from.display()))? {
        let entry = entry?;
        let (source, name) = (entry.path(), entry.file_name());
        if left_out.iter().any(|&unwanted| name == unwanted) {
            continue;
        }
        if source.is_dir() {
            copy_folder(&source, &to.join(name), &[])?;
        } else {
            fs::copy(&source, to.join(name))
                .with_context(|| format!("cannot copy {}", source.display()))?;
        }
    }
    Ok(())
}
