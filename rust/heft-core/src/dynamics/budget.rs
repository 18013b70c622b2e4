//! The work that one island may spend in a tick on making its result exact. It is counted and not
//! timed, so that a game plays the same on every machine.

/// In steps of one contact, which take about 30 ns on a desktop processor.
const WORK: usize = 12_000;
/// What testing two convex pieces costs, in those steps.
const PIECE_TEST: usize = 30;
/// Warm-started contacts converge in a few, so this bounds only a jam.
pub(super) const MAX_ITERATIONS: usize = 40;
/// Enough to carry a warm start on, and to stop a body on the four corners of a face.
const MIN_ITERATIONS: usize = 4;
/// Covers a few things that are pinned in a row. A heap is the engine's.
const MAX_LOOSE_PAIRS: usize = 12;
/// Covers a few things on a tray, or before a broom.
const MAX_LIGHT_BODIES: usize = 3;

#[derive(Default)]
pub(super) struct Budget {
    pub spent: usize,
    loose_pairs: usize,
    light_bodies: usize,
}

impl Budget {
    pub fn is_spent(&self) -> bool {
        self.spent >= WORK
    }

    pub fn spend_on_tests(&mut self, piece_pairs: usize) {
        self.spent += PIECE_TEST * piece_pairs;
    }

    /// A solve may take half of what is left, since a sweep may call for another.
    pub fn iterations(&self, contacts: usize) -> usize {
        (WORK.saturating_sub(self.spent) / (2 * contacts).max(1))
            .clamp(MIN_ITERATIONS, MAX_ITERATIONS)
    }

    /// Returns whether one more light body that is being pushed may be solved exactly.
    pub fn take_light_body(&mut self) -> bool {
        self.light_bodies += 1;
        !self.is_crowded()
    }

    pub fn is_crowded(&self) -> bool {
        self.light_bodies > MAX_LIGHT_BODIES
    }

    /// Returns whether one more pair of two loose bodies may be solved.
    pub fn take_loose_pair(&mut self) -> bool {
        let is_allowed = self.loose_pairs < MAX_LOOSE_PAIRS && !self.is_spent();
        self.loose_pairs += usize::from(is_allowed);
        is_allowed
    }
}
