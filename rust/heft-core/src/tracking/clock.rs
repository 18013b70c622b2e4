//! Puts drawn frames and physics ticks on one time line, in real seconds.

/// An engine polls its trackers, runs the ticks that are due, and then draws. Each tick ends at
/// or before the frame's own time, so poses for ticks are interpolated and never guessed.
/// In slower motion than this, an arm would pass the engines' limits of speed.
const MIN_TIME_SCALE: f32 = 0.02;

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// When the latest tick ends.
    pub tick_time: f64,
    /// When this frame's poses hold. An estimate until the frame's last tick has run.
    pub frame_time: f64,
    pub tick_seconds: f32,
    pub frame_seconds: f32,
    /// The time between the last frame's poses and this one's, as well as a clock can tell.
    pub pose_seconds: f32,
    /// How many ticks this frame has begun.
    pub ticks_in_frame: u32,
    /// Game seconds to a real second.
    pub time_scale: f32,
    last_frame_time: f64,
    overhang: f32,
    /// The seconds by which the engine's time is behind a clock that is known to be even.
    pub(super) drift: f32,
}

impl Default for Clock {
    fn default() -> Self {
        let step = 1.0 / 60.0;
        Self {
            tick_time: 0.0,
            frame_time: 0.0,
            tick_seconds: step,
            frame_seconds: step,
            pose_seconds: step,
            ticks_in_frame: 0,
            time_scale: 1.0,
            last_frame_time: 0.0,
            overhang: 0.0,
            drift: 0.0,
        }
    }
}

impl Clock {
    /// `overhang` is the share of a tick by which the frame is later than its last tick.
    /// `expected_seconds` is the best guess at the frame's length; `None` if it has no tick.
    pub fn begin_frame(&mut self, tick_seconds: f32, overhang: f32, expected_seconds: Option<f32>) {
        let ticks = expected_seconds.map_or(0.0, |seconds| {
            let behind = (self.frame_time - self.tick_time) as f32;
            ((behind + seconds) / tick_seconds - overhang)
                .round()
                .max(1.0)
        });
        self.last_frame_time = self.frame_time;
        (self.tick_seconds, self.overhang, self.ticks_in_frame) = (tick_seconds, overhang, 0);
        self.set_frame_time(ticks);
        self.pose_seconds = self.frame_seconds;
    }

    pub fn begin_tick(&mut self) {
        self.tick_time += f64::from(self.tick_seconds);
        self.ticks_in_frame += 1;
    }

    /// Call after the frame's last tick, when its time is known.
    pub fn end_frame(&mut self) {
        self.set_frame_time(0.0);
    }

    /// The game seconds that a tick lasts.
    pub fn dt(&self) -> f32 {
        self.tick_seconds * self.time_scale
    }

    /// How many times as fast as the game a player's arm is, which slow motion does not slow.
    pub fn tempo(&self) -> f32 {
        self.time_scale.clamp(MIN_TIME_SCALE, 1.0).recip()
    }

    /// The game seconds by which the drawn frame is later than the end of the last tick.
    pub fn lead(&self) -> f32 {
        self.overhang * self.dt()
    }

    /// As [`Self::lead`], without the nudges that an engine gives its time to even out its ticks.
    pub fn steady_lead(&self) -> f32 {
        self.lead() + self.drift * self.time_scale
    }

    fn set_frame_time(&mut self, ticks_to_come: f32) {
        self.frame_time =
            self.tick_time + f64::from((ticks_to_come + self.overhang) * self.tick_seconds);
        self.frame_seconds = ((self.frame_time - self.last_frame_time) as f32).max(1e-3);
    }
}
