//! Lets every part of a held thing pass through the player who has it.

use godot::classes::CharacterBody3D;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::Holding;
use super::hand::Hand;
use crate::world::{BodyHandle, ExceptionReason, World};

/// In kg. No hand moves a heavier thing, so it blocks its holder as the level does.
const BARRICADE_MASS: f32 = 160.0;

/// The hand that a part passes the player of, and whether it was anchored then.
#[derive(Clone, Copy, PartialEq)]
struct Passage {
    hand: InstanceId,
    is_anchored: bool,
}

#[derive(Default)]
pub(super) struct HeldParts {
    /// Each with the last tick in which it was part of a held thing.
    known: FxHashMap<InstanceId, (Passage, u64)>,
    whole: Vec<BodyHandle>,
}

impl HeldParts {
    pub fn admit(&mut self, part: BodyHandle, hand: &Hand, is_anchored: bool, world: &mut World) {
        let passage = Passage {
            hand: hand.id(),
            is_anchored,
        };
        let last = self
            .known
            .insert(part.id, (passage, world.physics.tick))
            .map(|(last, _)| last);
        if last == Some(passage) {
            return;
        }
        let mut player = hand.tracker.player_bodies(&world.rigs);
        // A door blocks whoever holds it, though not their fists.
        if is_anchored {
            player.retain(|body| body.clone().try_cast::<CharacterBody3D>().is_err());
            world.bodies.give_back(part, |borrowed| {
                borrowed.is_exception(ExceptionReason::Player)
            });
        }
        world.pass_through(part, &player);
    }

    pub fn forget(&mut self, part: InstanceId) {
        self.known.remove(&part);
    }
}

impl Holding {
    pub(super) fn update_parts(&mut self, world: &mut World) {
        let (mut whole, tick) = (std::mem::take(&mut self.parts.whole), world.physics.tick);
        for hold in &self.holds {
            let Some(hands) = hold.hands(&self.hands) else {
                continue;
            };
            // A stab or a socket's rail anchors a blade only for now, and its hilt may be inside the player.
            let is_anchored = match world
                .assemblies
                .of(hold.body.id)
                .map(|assembly| assembly.is_anchored)
            {
                Some(true) if hold.is_driven() => world.group_of(hold.body).is_anchored,
                known => known.unwrap_or(!hold.is_driven()),
            } || world.mass_of(hold.body) > BARRICADE_MASS;
            whole.clear();
            world.list_whole(hold.body, &mut whole);
            for part in &whole {
                if self
                    .parts
                    .known
                    .get(&part.id)
                    .is_none_or(|(passage, last)| {
                        *last != tick || passage.is_anchored != is_anchored
                    })
                {
                    self.parts.admit(*part, hands[0], is_anchored, world);
                }
            }
        }
        self.parts.whole = whole;
        self.parts
            .known
            .extract_if(|_, (_, last)| *last != tick)
            .for_each(|(part, _)| world.let_go(part));
    }
}
