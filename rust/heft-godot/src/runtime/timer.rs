//! Keeps the [`Clock`] in step with the engine's frames.

use std::time::Instant;

use godot::classes::Engine;
use godot::prelude::*;
use heft_core::tracking::{Clock, FrameForecast};

#[derive(Default)]
pub(super) struct FrameTimer {
    frame_open: bool,
    last_frame_began: Option<Instant>,
    next_tick_seconds: Option<f32>,
    forecast: FrameForecast,
}

impl FrameTimer {
    pub fn begin_tick(&mut self, clock: &mut Clock, delta: f32) {
        self.open_frame(clock, Some(delta));
        clock.begin_tick();
        clock.time_scale = delta / clock.tick_seconds;
    }

    /// Opens a frame unless one is open. Returns whether it did. `tick_delta` is `None` if it has no tick.
    pub fn open_frame(&mut self, clock: &mut Clock, tick_delta: Option<f32>) -> bool {
        if std::mem::replace(&mut self.frame_open, true) {
            return false;
        }
        let now = Instant::now();
        let wall_seconds = self
            .last_frame_began
            .replace(now)
            .map_or(0.0, |began| (now - began).as_secs_f32());
        let engine = &*Engine::singleton();
        let current = project_tick_seconds(engine);
        // A rate that was changed during this frame counts from the next.
        let is_current =
            |delta: f32| (delta - current * engine.get_time_scale() as f32).abs() < 1e-6;
        let tick_seconds = self
            .next_tick_seconds
            .filter(|last| *last != current && !tick_delta.is_some_and(is_current))
            .unwrap_or(current);
        let longest = tick_seconds * engine.get_max_physics_steps_per_frame() as f32;
        let expected = self.forecast.predict(wall_seconds.min(longest));
        clock.begin_frame(
            tick_seconds,
            engine.get_physics_interpolation_fraction() as f32,
            tick_delta.map(|_| expected),
        );
        true
    }

    pub fn close_frame(&mut self, clock: &mut Clock) {
        self.open_frame(clock, None);
        self.frame_open = false;
        self.next_tick_seconds = Some(project_tick_seconds(&Engine::singleton()));
        clock.end_frame();
        self.forecast.learn(clock.frame_seconds);
    }
}

fn project_tick_seconds(engine: &Engine) -> f32 {
    1.0 / engine.get_physics_ticks_per_second() as f32
}
