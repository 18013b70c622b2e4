//! Hands, and the bodies that they hold and throw.

mod blades;
mod draw;
mod drive;
mod flight;
mod grab;
mod grabbable;
mod hand;
mod hold;
mod hover;
mod impacts;
mod jumps;
mod overlay;
mod passengers;

use godot::prelude::*;
use heft_core::tracking::Clock;

pub use blades::Blade;
pub use grabbable::{Grabbable, Kind};
pub use hand::Hand;
pub use hold::Hold;
pub use impacts::LastHit;

use crate::departures::has_left;
use crate::nodes::HeftHand;
use crate::runtime::{self, Runtime};

#[derive(Default)]
pub struct Holding {
    hands: Vec<Hand>,
    holds: Vec<Hold>,
    flights: Vec<flight::Flight>,
    scout: hover::Scout,
    materials: overlay::Materials,
}

impl Holding {
    pub fn hand(&self, id: InstanceId) -> Option<&Hand> {
        self.hands
            .iter()
            .find(|hand| hand.id == id && !has_left(id))
    }

    pub fn hold_on(&self, body: InstanceId) -> Option<&Hold> {
        self.holds.iter().find(|hold| hold.id == body)
    }

    pub fn hands_on(&self, body: InstanceId) -> impl Iterator<Item = &Hand> {
        let holders = self.hold_on(body).map_or(&[][..], |hold| &hold.holders);
        holders.iter().filter_map(|holder| self.hand(holder.hand))
    }

    /// Takes the next move of every hand in `rig` as a teleport.
    pub fn announce_teleport(&mut self, node: InstanceId, rig: Option<&Gd<Node3D>>) {
        for hand in &mut self.hands {
            hand.follower.announce_teleport(node, rig);
        }
    }

    pub fn observe(&mut self, clock: &Clock) {
        present(&mut self.hands).for_each(|hand| hand.observe(clock));
    }

    fn hand_index(&self, id: InstanceId) -> Option<usize> {
        self.hands.iter().position(|hand| hand.id == id)
    }

    fn hold_index(&self, body: InstanceId) -> Option<usize> {
        self.holds.iter().position(|hold| hold.id == body)
    }
}

fn present(hands: &mut [Hand]) -> impl Iterator<Item = &mut Hand> {
    hands.iter_mut().filter(|hand| !has_left(hand.id))
}

impl Runtime {
    pub fn hand_entered(&mut self, node: Gd<HeftHand>) {
        if node.is_instance_valid()
            && node.is_inside_tree()
            && self.holding.hand(node.instance_id()).is_none()
        {
            if let Some(root) = node.get_tree().get_root() {
                self.physics.shapes.read_ahead(&root);
            }
            self.holding.hands.push(Hand::new(node, &self.clock));
        }
    }

    pub fn hand_left(&mut self, id: InstanceId) {
        self.drop_held(id);
        self.holding.hands.retain(|hand| hand.id != id);
    }

    /// A grabbable left the tree.
    pub fn grabbable_left(&mut self, id: InstanceId) {
        self.take_from_hands(id);
        self.holding.flights.retain(|flight| flight.id != id);
        for hand in self
            .holding
            .hands
            .iter_mut()
            .filter(|hand| hand.hovered == Some(id))
        {
            hand.hover(None);
        }
    }
}

/// For every grabbable's `is_held`.
pub fn is_held(body: InstanceId) -> bool {
    runtime::ask(|runtime| runtime.holding.hold_on(body).is_some()).unwrap_or(false)
}

/// For every grabbable's `get_hands`.
pub fn hands_on(body: InstanceId) -> Array<Gd<HeftHand>> {
    runtime::ask(|runtime| {
        runtime
            .holding
            .hands_on(body)
            .map(|hand| hand.node.clone())
            .collect()
    })
    .unwrap_or_default()
}
