//! The physics engine and the rates that a suite runs with.

use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, anyhow};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Engine {
    Jolt,
    GodotPhysics,
}

/// Written `engine:ticks:frames`, with `:threaded` after it for physics on a separate thread, or
/// `:irregular` for a headset whose poses are late, early and stale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mode {
    pub engine: Engine,
    pub ticks: u32,
    pub frames: u32,
    pub threaded: bool,
    pub irregular: bool,
}

impl Mode {
    pub const JOLT: Self = Self::new(Engine::Jolt, 90, 90);
    pub const GODOT_PHYSICS: Self = Self::new(Engine::GodotPhysics, 90, 90);

    pub const ALL: [Self; 7] = [
        Self::JOLT,
        Self::GODOT_PHYSICS,
        Self::new(Engine::Jolt, 60, 90),
        Self::new(Engine::Jolt, 120, 72),
        Self::JOLT.on_a_thread(),
        Self::GODOT_PHYSICS.on_a_thread(),
        Self::JOLT.with_irregular_poses(),
    ];

    const fn new(engine: Engine, ticks: u32, frames: u32) -> Self {
        Self {
            engine,
            ticks,
            frames,
            threaded: false,
            irregular: false,
        }
    }

    const fn on_a_thread(self) -> Self {
        Self {
            threaded: true,
            ..self
        }
    }

    pub const fn with_irregular_poses(self) -> Self {
        Self {
            irregular: true,
            ..self
        }
    }

    /// The text of an `override.cfg`. The frame rate is an argument of Godot's, not a setting.
    pub fn project_settings(&self) -> String {
        let engine = match self.engine {
            Engine::Jolt => "Jolt Physics",
            Engine::GodotPhysics => "GodotPhysics3D",
        };
        format!(
            "[physics]\n\
             3d/physics_engine=\"{engine}\"\n\
             3d/run_on_separate_thread={}\n\
             common/physics_ticks_per_second={}\n",
            self.threaded, self.ticks
        )
    }

    fn parse(text: &str) -> Option<Self> {
        if let Some(plain) = text.strip_suffix(":threaded") {
            return Self::parse(plain).map(Self::on_a_thread);
        }
        if let Some(plain) = text.strip_suffix(":irregular") {
            return Self::parse(plain).map(Self::with_irregular_poses);
        }
        let [engine, ticks, frames] = text.split(':').collect::<Vec<_>>()[..] else {
            return None;
        };
        let engine = match engine {
            "jolt" => Engine::Jolt,
            "godot" => Engine::GodotPhysics,
            _ => return None,
        };
        let rate = |text: &str| text.parse().ok().filter(|&rate| rate > 0);
        Some(Self::new(engine, rate(ticks)?, rate(frames)?))
    }
}

impl FromStr for Mode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
            .ok_or_else(|| anyhow!("a mode looks like jolt:90:90 or godot:60:90:threaded"))
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let engine = match self.engine {
            Engine::Jolt => "jolt",
            Engine::GodotPhysics => "godot",
        };
        let thread = if self.threaded { ":threaded" } else { "" };
        let poses = if self.irregular { ":irregular" } else { "" };
        write!(f, "{engine}:{}:{}{thread}{poses}", self.ticks, self.frames)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modes_read_back_as_written() {
        for mode in Mode::ALL {
            assert_eq!(mode.to_string().parse::<Mode>().unwrap(), mode);
        }
    }

    #[test]
    fn malformed_modes_are_refused() {
        for text in ["", "jolt", "havok:90:90", "jolt:0:90", "jolt:90:90:fast"] {
            assert!(text.parse::<Mode>().is_err(), "{text}");
        }
    }
}
