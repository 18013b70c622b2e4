//! Runs other programs. Progress goes to standard error, which leaves standard output for results.

use std::env;
use std::io;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

pub fn announce(step: impl AsRef<str>) {
    eprintln!("==> {}", step.as_ref());
}

/// Runs a program to its end, showing what it prints.
pub fn run(command: &mut Command) -> Result<()> {
    read(command.stdout(io::stderr())).map(drop)
}

/// Runs a program to its end and returns its standard output.
pub fn read(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command
        .stdin(Stdio::inherit())
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("could not start {program}"))?;
    ensure!(
        output.status.success(),
        "{program} ended with {}",
        output.status
    );
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

pub fn find_on_path(program: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(format!("{program}{}", env::consts::EXE_SUFFIX)))
        .find(|path| path.is_file())
}

/// A cargo command on this workspace.
pub fn cargo(subcommand: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg(subcommand).current_dir(crate::paths::root());
    command
}

/// Runs a cargo command that compiles, and returns what it says of each artifact.
pub fn cargo_messages(mut command: Command) -> Result<Vec<Value>> {
    let printed = read(command.arg("--message-format=json-render-diagnostics"))?;
    let parse = |line| serde_json::from_str(line).ok();
    Ok(printed.lines().filter_map(parse).collect())
}

pub fn cargo_metadata(arguments: &[&str]) -> Result<Value> {
    let printed = read(cargo("metadata").arg("--format-version=1").args(arguments))?;
    Ok(serde_json::from_str(&printed)?)
}
