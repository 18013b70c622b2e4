//! The hands on one mechanism.

use glam::Vec3;

use super::grip::{Grip, HandTarget};
use super::guide::Guide;
use super::state::Anchor;
use crate::grip::Strength;
use crate::tracking::{Clock, HandModel};

pub struct GrippingHand<'a> {
    pub id: i64,
    pub model: &'a HandModel,
    pub strength: Strength,
    /// Where it holds the body, in the body's space.
    pub offset: Vec3,
}

#[derive(Default)]
pub struct Grips(Vec<(i64, Grip)>);

impl Grips {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Forgets the hands that have let go, so that one that comes back takes a new grip.
    pub fn retain<'a>(&mut self, hands: impl Iterator<Item = GrippingHand<'a>> + Clone) {
        (self.0).retain(|(id, _)| hands.clone().any(|hand| hand.id == *id));
    }

    /// Follows the hands for a tick.
    pub fn pull<'a>(
        &mut self,
        hands: impl Iterator<Item = GrippingHand<'a>> + Clone,
        (guide, value): (&Guide, f64),
        anchor: &Anchor,
        clock: &Clock,
    ) -> HandTarget {
        self.retain(hands.clone());
        let mut sum = HandTarget::default();
        for hand in hands {
            let (motion, scale) = (hand.model.motion(), hand.model.world_scale());
            let known = self.0.iter().position(|(id, _)| *id == hand.id);
            let index = known.unwrap_or_else(|| {
                let grip = Grip::new(
                    guide,
                    value,
                    &anchor.start,
                    &motion.start,
                    hand.offset,
                    scale,
                );
                self.0.push((hand.id, grip));
                self.0.len() - 1
            });
            let (grip, Strength { force, torque }) = (&mut self.0[index].1, hand.strength);
            let target = grip.pull(
                guide,
                value,
                anchor,
                motion,
                [force, torque].map(|limit| limit * clock.tempo().powi(2)),
            );
            let velocity = hand.model.velocity(clock);
            let fling = grip.fling(guide, anchor, &motion.end, &velocity, clock.dt());
            sum = sum.with(HandTarget { fling, ..target });
        }
        sum
    }
}
