//! Finds the suites of a test project, and runs each in a Godot of its own for each mode.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::process::run_busy;
use crate::{Ending, Mode, Outcome, Run, ScratchProject, Verdict, judge_suite};

const THREADED_TRIES: usize = 3;
/// Godot runs frames back to back here, so one that rests this long is deadlocked.
const MOST_IDLE: Duration = Duration::from_secs(15);

/// A GDScript file with `test_*` methods.
#[derive(Clone, Debug)]
pub struct Suite {
    pub name: String,
    /// Each as `suite.test`, without the method's prefix.
    pub tests: Vec<String>,
    resource_path: String,
    also_threaded: bool,
    also_irregular: bool,
}

pub struct SuiteOptions<'a> {
    pub godot: &'a Path,
    /// With none, the usual modes, and the threaded and irregular ones for suites that ask for them.
    pub modes: &'a [Mode],
    pub seed: u32,
    /// For one suite in one mode.
    pub time_limit: Duration,
}

impl Suite {
    /// The suites directly inside a folder of the project, by name.
    pub fn find_all(project: &Path, folder: &str) -> Result<Vec<Self>> {
        let mut suites = Vec::new();
        for entry in fs::read_dir(project.join(folder)).context(format!("cannot read {folder}"))? {
            let file_name = entry?.file_name();
            if let Some(name) = file_name.to_string_lossy().strip_suffix(".gd") {
                suites.push(Self::read(project, folder, name)?);
            }
        }
        suites.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(suites)
    }

    /// Reads the tests from the source, so that one which Godot never reaches is still missed.
    pub fn read(project: &Path, folder: &str, name: &str) -> Result<Self> {
        let file = format!("{folder}/{name}.gd");
        let source =
            fs::read_to_string(project.join(&file)).context(format!("cannot read {file}"))?;
        let tests = source
            .lines()
            .filter_map(|line| line.strip_prefix("func test_")?.split_once('('))
            .map(|(test, _)| format!("{name}.{}", test.trim()))
            .collect();
        let declares = |name: &str| {
            source
                .lines()
                .any(|line| line == format!("const {name} := true"))
        };
        Ok(Self {
            name: name.to_owned(),
            tests,
            resource_path: format!("res://{file}"),
            also_threaded: declares("ALSO_THREADED"),
            also_irregular: declares("ALSO_IRREGULAR"),
        })
    }

    /// Keeps the tests that are wanted. A wanted suite with no tests stays, so that it fails.
    pub fn narrowed(mut self, is_wanted: impl Fn(&str) -> bool) -> Option<Self> {
        self.tests.retain(|test| is_wanted(test));
        (!self.tests.is_empty() || is_wanted(&self.name)).then_some(self)
    }

    /// Plays the suite through a command that starts Godot on its project.
    pub fn play(&self, mut godot: Command, mode: Mode, options: &SuiteOptions) -> Result<Run> {
        godot
            .args(["--fixed-fps", &mode.frames.to_string()])
            .env("HEFT_TEST_FRAME_RATE", mode.frames.to_string())
            .env("HEFT_TEST_IRREGULAR", if mode.irregular { "1" } else { "" })
            .args(["--script", "res://runner.gd", "--", &self.resource_path])
            .arg(options.seed.to_string())
            .args(&self.tests);
        let most_idle = if mode.threaded {
            MOST_IDLE
        } else {
            Duration::MAX
        };
        run_busy(godot, options.time_limit, most_idle)
    }

    fn run_in(
        &self,
        mode: Mode,
        project: &ScratchProject,
        options: &SuiteOptions,
    ) -> Result<Vec<Outcome>> {
        project.override_settings(&mode.project_settings())?;
        let play = || self.play(project.headless(options.godot), mode, options);
        let mut run = play()?;
        // On a busy machine, Godot 4.6's physics thread can deadlock on its own command queue.
        for _ in 1..THREADED_TRIES {
            if mode.threaded
                && matches!(&run.ending, Ending::Failure(why) if why.starts_with("hung with"))
            {
                eprintln!("{} [{mode}] deadlocked, and is tried again", self.name);
                run = play()?;
            }
        }
        let mut outcomes = judge_suite(&self.name, &self.tests, &run);
        for outcome in &mut outcomes {
            if outcome.verdict == Verdict::Failed {
                outcome.add_fault(format!(
                    "again: cargo xtask test {} --mode {mode} --seed {}",
                    outcome.name, options.seed
                ));
            }
            outcome.name += &format!(" [{mode}]");
        }
        Ok(outcomes)
    }

    fn modes(&self, chosen: &[Mode]) -> Vec<Mode> {
        if !chosen.is_empty() {
            return chosen.to_vec();
        }
        let applies = |mode: &Mode| {
            (self.also_threaded || !mode.threaded) && (self.also_irregular || !mode.irregular)
        };
        Mode::ALL.into_iter().filter(applies).collect()
    }
}

/// Runs suites of an imported project on all cores, reporting each as it ends.
pub fn run_suites(
    imported: &ScratchProject,
    suites: &[Suite],
    options: &SuiteOptions,
    mut report: impl FnMut(Outcome),
) -> Result<()> {
    let mut jobs = Vec::new();
    for suite in suites {
        let modes = suite.modes(options.modes);
        jobs.extend(modes.into_iter().map(|mode| (suite, mode)));
    }
    imported.run_on_all_cores(
        jobs,
        |project, (suite, mode)| suite.run_in(mode, project, options),
        |outcomes| outcomes.into_iter().for_each(&mut report),
    )
}
