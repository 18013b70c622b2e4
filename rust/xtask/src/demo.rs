//! Runs the demo.

use std::env;
use std::ffi::OsString;
use std::process::Command;

use anyhow::{Context, Result};
use gdext_test_utils::Mode;
use lexopt::prelude::*;

use crate::addon::{self, Profile};
use crate::{godot, paths, shell, test};

/// The station that uses every family together, so it is played in more modes than the rest.
pub const DUNGEON: &str = "dungeon";
const DUNGEON_MODES: [Mode; 3] = [
    Mode::GODOT_PHYSICS,
    Mode::JOLT.with_irregular_poses(),
    Mode::GODOT_PHYSICS.with_irregular_poses(),
];

/// What the command line asked for. The demo itself checks the stations' names.
#[derive(Clone, Default)]
pub struct Visit {
    is_tour: bool,
    is_timed: bool,
    stations: Vec<OsString>,
    modes: Vec<Mode>,
    godot_arguments: Vec<OsString>,
}

impl Visit {
    /// With no stations, the tour plays them all.
    pub fn tour_of(stations: &[&str]) -> Self {
        Self {
            is_tour: true,
            stations: stations.iter().map(OsString::from).collect(),
            ..Self::default()
        }
    }

    /// Has the tour print the time of each frame.
    pub fn timed(self) -> Self {
        Self {
            is_timed: true,
            ..self
        }
    }

    /// The runs that make up this tour when it has no window.
    pub fn headless_runs(&self) -> Vec<(Self, Mode)> {
        if !self.modes.is_empty() {
            return self
                .modes
                .iter()
                .map(|&mode| (self.clone(), mode))
                .collect();
        }
        let mut runs = vec![(self.clone(), Mode::JOLT)];
        if self.stations.is_empty() || self.stations.iter().any(|station| station == DUNGEON) {
            let dungeon = Self {
                stations: vec![DUNGEON.into()],
                ..self.clone()
            };
            runs.extend(DUNGEON_MODES.map(|mode| (dungeon.clone(), mode)));
        }
        runs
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
                Long("mode") => visit.modes.push(parser.value()?.string()?.parse()?),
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
        demo.args(self.is_timed.then_some("--timed"));
        demo.args(&self.stations);
    }
}

pub fn run(arguments: Vec<OsString>) -> Result<bool> {
    let mut visit = Visit::parse(arguments)?;
    let godot = godot::find()?;
    addon::build(Profile::Release)?;
    addon::link_into_projects()?;
    if !has_display() || !visit.modes.is_empty() {
        shell::announce("With no window, the demo plays its tour");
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

    #[test]
    fn the_dungeon_is_played_on_both_engines_and_irregularly_unless_a_mode_is_named() {
        let runs = |line: &str| -> Vec<String> {
            let visit = Visit::parse(line.split_whitespace().map(OsString::from).collect());
            let runs = visit.unwrap().headless_runs().into_iter();
            runs.map(|(visit, mode)| format!("{} {mode}", visit.stations.len()))
                .collect()
        };
        assert_eq!(runs("river"), ["1 jolt:90:90"]);
        assert_eq!(runs("dungeon --mode godot:60:90"), ["1 godot:60:90"]);
        assert_eq!(
            runs("river dungeon"),
            [
                "2 jolt:90:90",
                "1 godot:90:90",
                "1 jolt:90:90:irregular",
                "1 godot:90:90:irregular"
            ]
        );
    }
}
