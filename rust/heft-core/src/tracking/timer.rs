//! Keeps a [`Clock`] in step with an engine's frames.

use super::clock::Clock;

/// Longer than this, a hitch is a load, and the hand's path in it is unknown anyway.
const LONGEST_POSE_SECONDS: f32 = 0.5;
/// The share of its drift that a clock keeps in each frame, so that two clocks never part for good.
const DRIFT_KEPT: f32 = 0.99;

/// What the engine says about time as a frame opens.
#[derive(Clone, Copy, Debug)]
pub struct FrameTiming {
    /// The time since the last frame opened: by the wall clock, unless frames have a fixed length.
    pub frame_seconds: f32,
    pub has_fixed_frames: bool,
    /// The time between the moments at which a headset will show the last frame and this one.
    pub display_seconds: Option<f32>,
    /// The real seconds of a tick, at the rate that is set now.
    pub tick_seconds: f32,
    pub time_scale: f32,
    pub max_ticks_in_frame: u32,
    /// The share of a tick by which the frame is later than its last tick.
    pub overhang: f32,
}

#[derive(Default)]
pub struct FrameTimer {
    is_open: bool,
    /// Whether this frame's length is known exactly. The wall clock is too noisy to draw by.
    is_exact: bool,
    next_tick_seconds: Option<f32>,
}

impl FrameTimer {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// `tick_delta` is the game seconds of the frame's first tick, if it has one.
    pub fn open(&mut self, clock: &mut Clock, timing: &FrameTiming, tick_delta: Option<f32>) {
        (self.is_open, self.is_exact) = (
            true,
            timing.has_fixed_frames || timing.display_seconds.is_some(),
        );
        // A rate that was changed during this frame counts from the next.
        let current = timing.tick_seconds;
        let is_current = |delta: f32| (delta - current * timing.time_scale).abs() < 1e-6;
        let tick_seconds = (self.next_tick_seconds)
            .filter(|last| *last != current && !tick_delta.is_some_and(is_current))
            .unwrap_or(current);
        // An engine does not say how many ticks a frame will have.
        let expected = timing
            .frame_seconds
            .min(tick_seconds * timing.max_ticks_in_frame as f32);
        clock.begin_frame(tick_seconds, timing.overhang, tick_delta.map(|_| expected));
        clock.pose_seconds = timing
            .display_seconds
            .unwrap_or(timing.frame_seconds)
            .clamp(1e-3, LONGEST_POSE_SECONDS);
    }

    /// `tick_seconds` is at the rate that is set as the frame ends.
    pub fn close(&mut self, clock: &mut Clock, tick_seconds: f32) {
        (self.is_open, self.next_tick_seconds) = (false, Some(tick_seconds));
        clock.end_frame();
        let gain = if self.is_exact {
            clock.pose_seconds - clock.frame_seconds
        } else {
            0.0
        };
        // More than Godot's `physics_jitter_fix` ever moves a frame by is a late frame, which is lost.
        let is_nudge = gain.abs() < clock.tick_seconds / 2.0;
        let drift = DRIFT_KEPT * clock.drift + if is_nudge { gain } else { 0.0 };
        clock.drift = drift.clamp(-clock.tick_seconds / 2.0, clock.tick_seconds / 2.0);
    }
}
