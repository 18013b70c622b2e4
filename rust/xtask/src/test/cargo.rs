//! The Rust tests, named `cargo.CRATE.TEST`.

use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use gdext_test_utils::{Ending, Outcome, Run, Tally, run_keeping_output};

use super::Plan;
use crate::{paths, shell};

const TIME_LIMIT: Duration = Duration::from_secs(1200);

struct TestProgram {
    name: String,
    path: PathBuf,
    package_folder: PathBuf,
}

pub fn run(plan: &Plan, tally: &mut Tally) -> Result<()> {
    if plan.no_build {
        return Ok(());
    }
    shell::announce("Building the Rust tests");
    for program in compile_all()? {
        let prefix = format!("cargo.{}.", program.name);
        let listing = shell::read(Command::new(&program.path).args(["--list", "--format=terse"]))?;
        let tests: Vec<_> = listing
            .lines()
            .filter_map(|line| line.strip_suffix(": test"))
            .filter(|test| plan.wants(&format!("{prefix}{test}")))
            .collect();
        if tests.is_empty() {
            continue;
        }
        let mut command = Command::new(&program.path);
        command.current_dir(&program.package_folder);
        command.arg("--exact").args(&tests);
        let run = run_keeping_output(command, TIME_LIMIT)?;
        for test in tests {
            tally.report(judge(&format!("{prefix}{test}"), test, &run));
        }
        if let Ending::Failure(how) = run.ending {
            let name = format!("cargo.{}", program.name);
            tally.report(Outcome::failed(&name, format!("the test program {how}")));
        }
    }
    Ok(())
}

/// One package at a time, since cargo would merge their features and build Rapier a second time.
fn compile_all() -> Result<Vec<TestProgram>> {
    let mut programs = Vec::new();
    for folder in fs::read_dir(paths::root().join("rust"))? {
        let folder = folder?;
        let package = folder.file_name();
        // The library cannot run outside Godot; its tests are the suites.
        if package != "heft-godot" && folder.path().join("Cargo.toml").exists() {
            programs.extend(compile(&package)?);
        }
    }
    programs.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(programs)
}

fn compile(package: &OsStr) -> Result<Vec<TestProgram>> {
    let mut command = shell::cargo("test");
    command.args(["--no-run", "--package"]).arg(package);
    let programs = shell::cargo_messages(command)?
        .iter()
        .filter(|message| message["profile"]["test"] == true)
        .filter_map(|message| {
            let manifest = PathBuf::from(message["manifest_path"].as_str()?);
            Some(TestProgram {
                name: message["target"]["name"].as_str()?.to_owned(),
                path: message["executable"].as_str()?.into(),
                package_folder: manifest.parent()?.into(),
            })
        })
        .collect();
    Ok(programs)
}

fn judge(name: &str, test: &str, run: &Run) -> Outcome {
    let result = run.lines.iter().find_map(|line| {
        let (title, result) = line.strip_prefix("test ")?.split_once(" ... ")?;
        (title.trim_end_matches(" - should panic") == test).then_some(result)
    });
    match result {
        Some("ok") => Outcome::new(name, Vec::new(), Vec::new()),
        Some(result) if result.starts_with("ignored") => Outcome::skipped(name, result),
        Some(result) => {
            let heading = format!("---- {test} stdout ----");
            let printed = run
                .lines
                .iter()
                .skip_while(|line| **line != heading)
                .skip(1);
            let is_own = |line: &&String| !line.starts_with("---- ") && *line != "failures:";
            Outcome {
                output: printed.take_while(is_own).cloned().collect(),
                ..Outcome::failed(name, result)
            }
        }
        None => Outcome::failed(name, "it never finished"),
    }
}
