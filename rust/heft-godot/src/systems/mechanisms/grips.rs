use godot::prelude::*;
use heft_core::mechanism::{Anchor, Grip, Guide, HandTarget};
use heft_core::tracking::Clock;

use crate::engine::xr::world_scale;
use crate::systems::holding::Holding;

/// The hands on one mechanism.
#[derive(Default)]
pub(super) struct Grips(Vec<(InstanceId, Grip)>);

impl Grips {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn drop_released(&mut self, body: InstanceId, holding: &Holding) {
        self.0
            .retain(|(id, _)| holding.hands_on(body).any(|hand| hand.id() == *id));
    }

    /// Follows the hands for a tick.
    pub fn pull(
        &mut self,
        body: InstanceId,
        holding: &Holding,
        (guide, value): (&Guide, f64),
        anchor: &Anchor,
        clock: &Clock,
    ) -> HandTarget {
        self.drop_released(body, holding);
        let mut sum = HandTarget::default();
        let offsets = holding.hold_on(body).map(|hold| hold.state.grasp.offsets());
        for (hand, offset) in holding.hands_on(body).zip(offsets.into_iter().flatten()) {
            let (model, strength) = (&hand.tracker.model, hand.profile.strength);
            let motion = model.motion();
            let index = self
                .0
                .iter()
                .position(|(id, _)| *id == hand.id())
                .unwrap_or_else(|| {
                    let grip = Grip::new(
                        guide,
                        value,
                        &anchor.start,
                        &motion.start,
                        offset.translation,
                        world_scale(),
                    );
                    self.0.push((hand.id(), grip));
                    self.0.len() - 1
                });
            let grip = &mut self.0[index].1;
            let target = grip.pull(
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
            sum = sum.with(HandTarget { fling, ..target });
        }
        sum
    }
}
