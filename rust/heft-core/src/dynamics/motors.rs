//! Friction, a detent and the hands are velocity motors on one axis, each with a bounded impulse:
//!
//! `inertia·(rate - free_rate) = Σ max_impulseᵢ·sign(rateᵢ - rate)`, with `sign(0)` in `[-1, 1]`.
//!
//! It is solved exactly, because iterating would let a weak motor beat a strong one on a light knob.

#[derive(Clone, Copy, Debug, Default)]
pub struct Motor {
    pub rate: f32,
    pub max_impulse: f32,
}

pub(crate) struct MotorSet<const COUNT: usize> {
    pub inertia: f32,
    /// The rate with no motor.
    pub free_rate: f32,
    pub motors: [Motor; COUNT],
}

impl<const COUNT: usize> MotorSet<COUNT> {
    pub fn solve(&self) -> f32 {
        let mut motors = self.motors;
        motors.sort_unstable_by(|a, b| a.rate.total_cmp(&b.rate));
        let rate_above = |passed: usize| {
            let sum = |motors: &[Motor]| motors.iter().map(|motor| motor.max_impulse).sum::<f32>();
            self.free_rate + (sum(&motors[passed..]) - sum(&motors[..passed])) / self.inertia
        };
        (0..COUNT).rev().fold(rate_above(COUNT), |rate, index| {
            rate.max(motors[index].rate).min(rate_above(index))
        })
    }

    /// The least and most impulse with which the motors would answer a push away from `rate`.
    pub fn spare_impulse(&self, rate: f32) -> [f32; 2] {
        let spent = self.inertia * (rate - self.free_rate);
        let [mut least, mut most] = [-spent; 2];
        for motor in &self.motors {
            least += if motor.rate > rate {
                motor.max_impulse
            } else {
                -motor.max_impulse
            };
            most += if motor.rate < rate {
                -motor.max_impulse
            } else {
                motor.max_impulse
            };
        }
        [least.min(0.0), most.max(0.0)]
    }
}

/// All that acts along one axis. A spring and a damper are implicit, which makes them extra inertia:
/// `(I + added_inertia)·rate = I·free_rate + impulse + Σ motors`, within the limits.
#[derive(Clone, Copy, Debug)]
pub struct AxisMotor {
    pub motors: [Motor; 3],
    pub impulse: f32,
    pub added_inertia: f32,
    pub rate_limits: [f32; 2],
}

impl Default for AxisMotor {
    fn default() -> Self {
        Self {
            motors: Default::default(),
            impulse: 0.0,
            added_inertia: 0.0,
            rate_limits: [f32::MIN, f32::MAX],
        }
    }
}

impl AxisMotor {
    pub(crate) fn acting_on(&self, inertia: f32, free_rate: f32) -> MotorSet<3> {
        let total = inertia + self.added_inertia;
        MotorSet {
            inertia: total,
            free_rate: (inertia * free_rate + self.impulse) / total,
            motors: self.motors,
        }
    }

    pub(crate) fn solve(&self, inertia: f32, free_rate: f32) -> f32 {
        self.acting_on(inertia, free_rate)
            .solve()
            .min(self.rate_limits[1])
            .max(self.rate_limits[0])
    }

    /// Whether it is only a pair of limits, which this rate does not reach.
    pub(super) fn is_idle_at(&self, rate: f32) -> bool {
        self.impulse == 0.0
            && self.added_inertia == 0.0
            && self.motors.iter().all(|motor| motor.max_impulse == 0.0)
            && (self.rate_limits[0]..=self.rate_limits[1]).contains(&rate)
    }
}
