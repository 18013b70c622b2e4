//! What the engine says about time.

use std::time::Instant;

use godot::classes::{Engine, Os, ProjectSettings};
use godot::prelude::*;
use heft_core::tracking::FrameTiming;

use super::openxr::OpenXr;

pub struct TimeSource {
    /// The length of every frame, if Godot was told to ignore the wall clock, as for a film.
    fixed_seconds: Option<f32>,
    /// When this frame's poses were read, and the last frame's.
    polled: Option<Instant>,
    last_polled: Instant,
    openxr: OpenXr,
}

impl Default for TimeSource {
    fn default() -> Self {
        Self {
            fixed_seconds: fixed_rate().map(f32::recip),
            polled: None,
            last_polled: Instant::now(),
            openxr: OpenXr::default(),
        }
    }
}

impl TimeSource {
    /// Call as early in a frame as can be, since a game's scripts may take any time.
    pub fn note_poll(&mut self) {
        self.polled.get_or_insert_with(Instant::now);
    }

    /// Call as a frame ends.
    pub fn forget_poll(&mut self) {
        self.polled = None;
    }

    pub fn frame_timing(&mut self) -> FrameTiming {
        let (now, engine) = (
            self.polled.unwrap_or_else(Instant::now),
            &*Engine::singleton(),
        );
        let wall_seconds = (now - std::mem::replace(&mut self.last_polled, now)).as_secs_f32();
        FrameTiming {
            frame_seconds: self.fixed_seconds.unwrap_or(wall_seconds),
            has_fixed_frames: self.fixed_seconds.is_some(),
            display_seconds: self.openxr.begin_frame(),
            tick_seconds: tick_seconds(),
            time_scale: engine.get_time_scale() as f32,
            max_ticks_in_frame: engine.get_max_physics_steps_per_frame() as u32,
            overhang: engine.get_physics_interpolation_fraction() as f32,
        }
    }
}

pub fn tick_seconds() -> f32 {
    1.0 / Engine::singleton().get_physics_ticks_per_second() as f32
}

/// Godot keeps this option from scripts, so it is read from the process's own arguments.
fn fixed_rate() -> Option<f32> {
    let given = std::env::args_os()
        .skip_while(|argument| argument != "--fixed-fps")
        .nth(1);
    let of_movie = || {
        let rate = ProjectSettings::singleton().get_setting("editor/movie_writer/fps");
        rate.try_to_relaxed()
            .ok()
            .filter(|_| Os::singleton().has_feature("movie"))
    };
    given
        .and_then(|rate| rate.to_str()?.parse().ok())
        .or_else(of_movie)
        .filter(|rate| *rate > 0.0)
}
