//! Eases the eye over steps, by a critically damped spring on its offset from the ground:
//! `x(t) = (x + (v + ω·x)·t)·e^(-ω·t)`.

/// In rad/s. A step of 30 cm then moves the eye at 1.8 m/s at most.
const STEP_FREQUENCY: f32 = 16.0;
/// The same for standing up on a ledge, which is up to four times as far.
const LEDGE_FREQUENCY: f32 = 5.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct EyeHeight {
    pub offset: f32,
    rate: f32,
    /// From 1 on reaching a ledge, down to 0 a second later.
    slowness: f32,
}

impl EyeHeight {
    pub fn slow_down(&mut self) {
        self.slowness = 1.0;
    }

    pub fn step(&mut self, dt: f32) {
        let frequency = STEP_FREQUENCY + (LEDGE_FREQUENCY - STEP_FREQUENCY) * self.slowness;
        let (slope, decay) = (self.rate + frequency * self.offset, (-frequency * dt).exp());
        self.offset = (self.offset + slope * dt) * decay;
        self.rate = (self.rate - frequency * slope * dt) * decay;
        self.slowness = (self.slowness - dt).max(0.0);
        if self.offset.abs() + self.rate.abs() < 1e-5 {
            (self.offset, self.rate) = (0.0, 0.0);
        }
    }
}
