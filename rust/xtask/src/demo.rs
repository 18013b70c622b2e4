//! Runs the demo.

use std::env;
use std::ffi::OsString;
use std::process::Command;

use anyhow::{Context, Result};
use lexopt::prelude::*;

use crate::addon::{self, Profile};
use crate::{godot, paths, shell, test};

/// What the command line asked for. The demo itself checks the stations' names.
#[derive(Default)]
pub struct Visit {
    is_tour: bool,
    stations: Vec<OsString>,
    godot_arguments: Vec<OsString>,
}

impl Visit {
    pub fn whole_tour() -> Self {
        Self {
            is_tour: true,
            ..Self::default()
        }
    }

    pub fn parse(mut arguments: Vec<OsString>) -> Result<Self> {
        let mut visit = Self::default();
        if let Some(dashes) = arguments.iter().position(|argument| argument == "--") {
            visit.godot_arguments = arguments.drain(dashes..).skip(1).collect();
        }
        let mut parser = lexopt::Parser::from_args(arguments);
        while let Some(argument) = parser.next()? {
            match argument {
                Long("tour") => visit.is_tour = true,
                Value(station) => visit.stations.push(station),
                _ => return Err(argument.unexpected().into()),
            }
        }
        Ok(visit)
    }

    /// Ends a command that starts the demo. Godot leaves what follows `--` to the game.
    pub fn add_to(&self, demo: &mut Command) {
        demo.args(&self.godot_arguments).arg("--");
        demo.args(self.is_tour.then_some("--tour"));
        demo.args(&self.stations);
    }
}

pub fn run(arguments: Vec<OsString>) -> Result<bool> {
    let mut visit = Visit::parse(arguments)?;
    let godot = godot::find()?;
    addon::build(Profile::Release)?;
    addon::link_into_projects()?;
    if !has_display() {
        shell::announce("There is no display, so the demo plays its tour");
        visit.is_tour = true;
        return test::tour::show(&godot, &visit);
    }

    let on_demo = || {
        let mut command = Command::new(&godot);
        command.arg("--path").arg(paths::demo());
        command
    };
    shell::announce("Importing the demo's assets");
    shell::read(on_demo().args(["--headless", "--xr-mode", "off", "--import"]))?;
    shell::announce("Starting the demo");
    let mut demo = on_demo();
    visit.add_to(&mut demo);
    Ok(demo.status().context("could not start Godot")?.success())
}

fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passed_on(line: &str) -> Result<String> {
        let mut demo = Command::new("godot");
        Visit::parse(line.split_whitespace().map(OsString::from).collect())?.add_to(&mut demo);
        let arguments: Vec<_> = demo.get_args().map(|word| word.to_string_lossy()).collect();
        Ok(arguments.join(" "))
    }

    #[test]
    fn stations_go_to_the_game_and_the_rest_to_godot() {
        assert_eq!(passed_on("river").unwrap(), "-- river");
        assert_eq!(
            passed_on("swords --tour river -- --max-fps 30").unwrap(),
            "--max-fps 30 -- --tour swords river"
        );
        assert!(passed_on("--max-fps 30").is_err());
    }
}
