use godot::prelude::*;
use heft_core::mechanism::{Anchor, Grip, Guide, HandTarget};
use heft_core::tracking::Clock;

use crate::holding::Holding;
use crate::scale::world_scale;

/// The hands on one mechanism.
pub(super) struct Grips {
    body: InstanceId,
    grips: Vec<(InstanceId, Grip)>,
}

impl Grips {
    pub fn new(body: InstanceId) -> Self {
        Self {
            body,
            grips: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.grips.is_empty()
    }

    pub fn drop_released(&mut self, holding: &Holding) {
        self.grips
            .retain(|(id, _)| holding.hands_on(self.body).any(|hand| hand.id == *id));
    }

    /// Follows the hands for a tick.
    pub fn pull(
        &mut self,
        holding: &Holding,
        guide: &Guide,
        value: f64,
        anchor: &Anchor,
        clock: &Clock,
    ) -> HandTarget {
        self.drop_released(holding);
        let mut sum = HandTarget::default();
        let offsets = holding.hold_on(self.body).map(|hold| hold.grasp.offsets());
        for (hand, offset) in holding
            .hands_on(self.body)
            .zip(offsets.into_iter().flatten())
        {
            let (model, strength) = (&hand.follower.model, hand.strength());
            let motion = model.motion();
            let known = self.grips.iter().position(|(id, _)| *id == hand.id);
            let index = known.unwrap_or_else(|| {
                let grip = Grip::new(
                    guide,
                    value,
                    &anchor.start,
                    &motion.start,
                    offset.translation,
                    world_scale(),
                );
                self.grips.push((hand.id, grip));
                self.grips.len() - 1
            });
            let grip = &mut self.grips[index].1;
            let pull = grip.pull(
                guide,
                value,
                anchor,
                motion,
                [strength.force, strength.torque],
            );
            let fling = grip.fling(
                guide,
                anchor,
                &motion.end,
                &model.velocity(clock),
                clock.dt(),
            );
            sum = sum.with(HandTarget { fling, ..pull });
        }
        sum
    }
}
