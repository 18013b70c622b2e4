//! Makes up the time that a late frame took from the engine, where that hits nothing.

use heft_core::grip::PerHand;
use heft_core::tracking::Jump;

use super::Holding;
use super::hand::Hand;
use super::hold::{Hold, motions};

use crate::world::World;

impl Holding {
    /// A hand that is not skipped forward goes through the lost motion at its true speed.
    pub fn skip_lost_time(&mut self, world: &mut World) {
        for index in 0..self.hands.len() {
            let hand = &self.hands[index];
            if hand.tracker.model.skipped_pose(&world.clock).is_none() {
                continue;
            }
            let held = hand.held;
            let hold = held.map_or_else(|| self.body_hold(hand.id()), |body| self.hold_on(body));
            let is_free = |hold: &Hold| {
                hold.hands(&self.hands)
                    .and_then(|hands| is_way_free(hold, &hands, world))
                    == Some(true)
            };
            // A mechanism cannot be carried, and catches up along its path.
            let driven = hold.filter(|hold| hold.is_driven());
            if driven.is_none_or(is_free) {
                let jump = driven.map(|_| Jump::Tracking);
                let skips = |(other, hand): &(usize, &mut Hand)| {
                    *other == index || (held.is_some() && hand.held == held)
                };
                for (_, hand) in self.hands.iter_mut().enumerate().filter(skips) {
                    hand.tracker.model.skip(jump, &world.clock);
                }
            }
        }
    }
}

fn is_way_free(hold: &Hold, hands: &PerHand<&Hand>, world: &mut World) -> Option<bool> {
    // A chain that is moved whole would lose the swing that the lost motion gives it.
    let swings = world
        .assemblies
        .of(hold.body.id)
        .is_some_and(|assembly| assembly.has_game_joints() || assembly.is_anchored);
    if swings || hold.state.is_touching() || !world.is_stepping() {
        return None;
    }
    let starts = motions(hands).map(|motion| motion.start);
    let skipped = [0, 1].map(|index| {
        hands[index]
            .tracker
            .model
            .skipped_pose(&world.clock)
            .unwrap_or(starts[index])
    });
    let shift = hold.state.grasp.target(&skipped) * hold.state.grasp.target(&starts).inverse();
    let load = world.load_of(hold.body)?;
    Some(world.free_share_of(&load, shift * load.pose) == 1.0)
}
