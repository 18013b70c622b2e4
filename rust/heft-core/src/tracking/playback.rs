//! Plays a tracker's poses to the ticks at their true speed.
//!
//! An engine's time and a tracker's drift apart at each late frame. The difference becomes a lag,
//! which is worked off too slowly to change a blow, or skipped where nothing is in the way.

/// The share by which playing may be faster or slower than the truth.
const SPEED_SHARE: f32 = 0.03;
/// In m/s. This much more is allowed too, so a hand that is nearly still catches up at once.
const SPEED_SLACK: f32 = 0.03;
/// Poses that are early and late by turns make a smaller lag, which cancels by itself.
const SHORTEST_SKIP: f32 = 0.006;
/// How far past the newest pose a track is guessed: one frame at half rate.
pub(super) const LONGEST_GUESS: f32 = 0.025;

#[derive(Clone, Copy, Default)]
pub(super) struct Playback {
    /// The seconds by which the ticks are behind the tracker. It is negative if they are ahead.
    pub lag: f32,
    /// The part of the lag that has lasted for two poses. An engine often makes up the rest.
    overdue: f32,
    last_lag: f32,
}

impl Playback {
    /// Takes the seconds by which a new pose's interval was longer than the engine's.
    pub fn add(&mut self, excess: f32) {
        self.lag += excess;
        self.overdue = self
            .lag
            .min(std::mem::replace(&mut self.last_lag, self.lag));
    }

    /// `speed` is that of the motion which the lag spans.
    pub fn work_off(&mut self, speed: f32, tick_seconds: f32) {
        let most = tick_seconds * (SPEED_SHARE + SPEED_SLACK / speed.max(1e-6));
        self.lag -= self.lag.clamp(-most, most);
    }

    pub fn skippable(&self) -> Option<f32> {
        Some(self.overdue.min(self.lag)).filter(|seconds| *seconds > SHORTEST_SKIP)
    }

    pub fn skip(&mut self, seconds: f32) {
        self.lag -= seconds;
        (self.overdue, self.last_lag) = (0.0, self.lag);
    }
}
