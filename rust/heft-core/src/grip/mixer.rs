use super::haptics::Pulse;

/// A controller plays one pulse at a time, and a new one replaces it. This keeps the strongest
/// playing, and then plays what is left of those that it covered.
#[derive(Default)]
pub struct HapticMixer {
    /// With the time that each has left. Each is weaker than the one before it, and ends later.
    pulses: Vec<Pulse>,
}

impl HapticMixer {
    /// Returns the pulse if it is to be played now.
    pub fn add(&mut self, new: Pulse) -> Option<Pulse> {
        if self
            .pulses
            .iter()
            .any(|old| old.amplitude >= new.amplitude && old.seconds >= new.seconds)
        {
            return None;
        }
        self.pulses
            .retain(|old| old.amplitude > new.amplitude || old.seconds > new.seconds);
        let place = self
            .pulses
            .partition_point(|old| old.amplitude > new.amplitude);
        self.pulses.insert(place, new);
        (place == 0).then_some(new)
    }

    /// Lets time pass. Returns a pulse that has come out from under a stronger one.
    pub fn advance(&mut self, seconds: f32) -> Option<Pulse> {
        let count = self.pulses.len();
        self.pulses.retain_mut(|pulse| {
            pulse.seconds -= seconds;
            pulse.seconds > 0.0
        });
        self.pulses
            .first()
            .copied()
            .filter(|_| self.pulses.len() < count)
    }

    pub fn is_silent(&self) -> bool {
        self.pulses.is_empty()
    }
}
