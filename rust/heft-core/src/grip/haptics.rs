/// The closing speed, in m/s, that vibrates a hand most: a hard blow.
const HARDEST_HIT: f32 = 6.0;
/// Even the slowest touch is felt.
const LIGHTEST_AMPLITUDE: f32 = 0.1;
/// The force, in N, at which pressing vibrates a hand most: a hand's default strength.
const FULL_PRESSURE: f32 = 400.0;
/// A blade that only rests on something presses with less than this share of that.
const MIN_PRESSURE_SHARE: f32 = 0.02;
/// Longer than any frame, so that the pulses of a steady press join up.
const PULSE_SECONDS: f32 = 0.05;

/// One vibration of a controller.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pulse {
    pub amplitude: f32,
    pub seconds: f32,
}

impl Pulse {
    pub const fn new(amplitude: f32, seconds: f32) -> Self {
        Self { amplitude, seconds }
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self::new(self.amplitude * factor, self.seconds)
    }
}

/// What the hands feel of a held body's contacts.
#[derive(Clone, Copy, Debug, Default)]
pub struct ContactHaptics {
    seconds_since_pulse: f32,
}

impl ContactHaptics {
    /// `impact` is the speed of the tick's hardest new contact, and `pressure` a steady force.
    pub fn step(&mut self, impact: Option<f32>, pressure: f32, dt: f32) -> Option<Pulse> {
        self.seconds_since_pulse += dt;
        let share = pressure / FULL_PRESSURE;
        let is_due = share > MIN_PRESSURE_SHARE && self.seconds_since_pulse >= PULSE_SECONDS;
        let amplitude = match impact {
            Some(speed) => {
                LIGHTEST_AMPLITUDE + (1.0 - LIGHTEST_AMPLITUDE) * (speed / HARDEST_HIT).min(1.0)
            }
            // Half as strong, so that a blow stands out from a press.
            None => is_due.then_some(0.5 * share.min(1.0))?,
        };
        self.seconds_since_pulse = 0.0;
        Some(Pulse::new(amplitude, PULSE_SECONDS))
    }
}
