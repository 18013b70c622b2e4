//! What the engine says about time.

use std::time::Instant;

use godot::classes::Engine;
use godot::prelude::*;
use heft_core::tracking::FrameTiming;

/// `last_frame` is when this was last called.
pub fn frame_timing(last_frame: &mut Option<Instant>) -> FrameTiming {
    let (now, engine) = (Instant::now(), &*Engine::singleton());
    FrameTiming {
        wall_seconds: (now - last_frame.replace(now).unwrap_or(now)).as_secs_f32(),
        tick_seconds: tick_seconds(),
        time_scale: engine.get_time_scale() as f32,
        max_ticks_in_frame: engine.get_max_physics_steps_per_frame() as u32,
        overhang: engine.get_physics_interpolation_fraction() as f32,
    }
}

pub fn tick_seconds() -> f32 {
    1.0 / Engine::singleton().get_physics_ticks_per_second() as f32
}
