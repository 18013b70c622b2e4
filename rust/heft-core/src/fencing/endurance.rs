//! A pool of energy that effort drains and rest refills.

use crate::grip::Strain;

/// An exhausted fighter has recovered at this energy.
const RECOVERED_ENERGY: f32 = 0.3;
/// At this drain a second, the fighter is working too hard to recover at all.
const BREATHLESS_DRAIN: f32 = 8.0;
/// Tracking noise and an easy sway stay under these, and are free.
const EASE: Strain = Strain {
    linear_deflection: 0.002,
    angular_deflection: 0.02,
    linear_acceleration: 3.0,
    angular_acceleration: 15.0,
};

fn parts(strain: &Strain) -> [f32; 4] {
    [
        strain.linear_deflection,
        strain.angular_deflection,
        strain.linear_acceleration,
        strain.angular_acceleration,
    ]
}

#[derive(Clone, Copy, Debug)]
pub struct EnduranceSettings {
    pub capacity: f32,
    /// A share of the capacity each second.
    pub recovery_rate: f32,
    pub strength_multiplier: f32,
    pub min_strength: f32,
    /// The drain each second for one unit of each strain.
    pub drains: Strain,
    pub condition_drain: f32,
}

impl EnduranceSettings {
    pub fn strength(&self, energy: f32) -> f32 {
        self.strength_multiplier * (self.min_strength + (1.0 - self.min_strength) * energy)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnduranceEvent {
    Exhausted,
    Recovered,
}

/// The energy itself is the caller's, since a game may set it at any time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Endurance {
    /// The strains beyond ease since the last step, of every hand.
    spent: [f32; 4],
    /// Any other drain since then.
    drained: f32,
    exhausted: bool,
}

impl Endurance {
    pub fn spend(&mut self, strain: &Strain) {
        for ((spent, part), free) in self.spent.iter_mut().zip(parts(strain)).zip(parts(&EASE)) {
            if part.is_finite() {
                *spent += (part - free).max(0.0);
            }
        }
    }

    /// For one step, as energy each second. It stops all recovery, as hanging by the arms does.
    pub fn drain(&mut self, rate: f32) {
        self.drained += rate;
    }

    pub fn is_exhausted(&self) -> bool {
        self.exhausted
    }

    pub fn step(
        &mut self,
        energy: &mut f32,
        settings: &EnduranceSettings,
        dt: f32,
    ) -> Option<EnduranceEvent> {
        let spent = std::mem::take(&mut self.spent).into_iter();
        let effort: f32 = spent.zip(parts(&settings.drains)).map(|(a, b)| a * b).sum();
        let drained = std::mem::take(&mut self.drained);
        let recovery = if drained > 0.0 {
            0.0
        } else {
            settings.recovery_rate * (1.0 - effort / BREATHLESS_DRAIN).max(0.0)
        };
        let drain = (effort + drained + settings.condition_drain) / settings.capacity;
        let before = *energy;
        *energy = (before + (recovery - drain) * dt).clamp(0.0, 1.0);

        if self.exhausted {
            self.exhausted = *energy < RECOVERED_ENERGY;
            (!self.exhausted).then_some(EnduranceEvent::Recovered)
        } else {
            self.exhausted = before.min(*energy) <= 0.0;
            self.exhausted.then_some(EnduranceEvent::Exhausted)
        }
    }
}
