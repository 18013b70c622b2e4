//! Where holding meets the other families.

use godot::prelude::*;
use heft_core::grip::Strain;

use super::Runtime;
use crate::engine;
use crate::holding::{Grabbable, Hand};

impl Runtime {
    /// A hand is about to take the body, and outranks whatever else has it.
    pub fn before_grab(&mut self, body: &Grabbable) {
        self.mechanisms
            .before_grab(body.node.instance_id(), &self.holding);
        self.fields
            .hand_took(body.node.instance_id(), &mut self.releases);
    }

    /// The body has just been given a throw's velocity.
    pub fn after_throw(&mut self, body: &Grabbable) {
        self.fields.hand_threw(body.node.instance_id());
    }

    /// Takes the next move of `node`, and of everything that follows its rig, as a teleport.
    pub fn announce_teleport(&mut self, node: InstanceId, rig: Option<Gd<Node3D>>) {
        self.holding.announce_teleport(node, rig.as_ref());
        self.buttons.announce_teleport(rig.as_ref());
        self.paddling.announce_teleport(node, rig.as_ref());
        self.fields.announce_teleport(node, rig.as_ref());
    }

    /// Held bodies press buttons from where this tick ends, and their hands feel the click.
    pub(super) fn step_buttons(&mut self) {
        if self.clock.ticks_in_frame > 0 && self.buttons.are_approached() {
            self.show_held_at_tick();
        }
        self.buttons
            .step(&mut self.physics, &self.movers, &self.clock, self.paused);
        for click in &self.buttons.clicks {
            let Some(presser) = engine::node::<Node>(click.presser) else {
                continue;
            };
            for carrier in std::iter::once(presser.clone()).chain(engine::ancestors(&presser)) {
                let hands = self.holding.hands_on(carrier.instance_id());
                hands.for_each(|hand| hand.pulse(click.amplitude, click.seconds));
            }
        }
    }

    /// The board that the hand's rig is riding.
    pub fn board_under(&self, hand: &Hand) -> Option<Rid> {
        self.paddling.board_under(&hand.follower)
    }

    /// What the hand's endurance multiplies a sword's springs by.
    pub fn wrist_strength(&self, hand: &Hand) -> f32 {
        crate::fencing::strength_of(&hand.node)
    }

    /// Charges the hand's endurance for its share of a sword's tick.
    pub fn strain_wrist(&mut self, hand: InstanceId, strain: &Strain) {
        if let Some(hand) = self.holding.hand(hand) {
            self.fencing.spend(&hand.node, strain);
        }
    }
}
