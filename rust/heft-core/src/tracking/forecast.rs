//! Guesses how long a frame is before its ticks have run.

/// A frame this many times as long or as short as the last shows which guess is the right one.
const TELLING_RATIO: f32 = 1.75;

/// An engine does not say how many ticks a frame will have, and a slow frame has many. The wall
/// clock foretells it, unless frames have a fixed length, as when a film is recorded.
#[derive(Clone, Copy, Debug, Default)]
pub struct FrameForecast {
    follows_wall_clock: bool,
    wall_seconds: f32,
    last_seconds: f32,
}

impl FrameForecast {
    /// `wall_seconds` is the real time since the last frame began, up to the longest frame that
    /// the engine allows.
    pub fn predict(&mut self, wall_seconds: f32) -> f32 {
        self.wall_seconds = wall_seconds;
        if self.follows_wall_clock {
            wall_seconds
        } else {
            self.last_seconds
        }
    }

    /// Takes the length that the frame turned out to have.
    pub fn learn(&mut self, seconds: f32) {
        let (wall, last) = (self.wall_seconds, self.last_seconds);
        // Frames that both guesses fit prove nothing: a slow machine can match a fixed length.
        if last > 0.0 && wall.max(last) > TELLING_RATIO * wall.min(last) {
            self.follows_wall_clock = (seconds - wall).abs() < (seconds - last).abs();
        }
        self.last_seconds = seconds;
    }
}
