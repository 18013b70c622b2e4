//! Hands, and the bodies that they hold and throw.

mod climbing;
mod draw;
mod drive;
mod fetch;
mod fingertips;
mod flight;
mod grab;
mod grabbables;
mod hand;
mod hand_body;
mod hold;
mod hover;
mod impacts;
mod jumps;
mod keeping;
mod late;
mod parts;
mod points;
mod shown;

use godot::prelude::*;
use heft_core::grip::{GripInput, Pulse};
use rustc_hash::FxHashMap;

pub use climbing::ClimbableProfile;
pub use grab::GrabPlan;
pub use grabbables::GrabComponentProfile;
pub use hand::{Hand, HandProfile};
pub use hand_body::HandBodyProfile;
pub use hold::Hold;
pub use points::GrabPointProfile;

use crate::engine::{self, Movable};
use crate::world::{BodyHandle, Events, OverlayMaterials, Tracker, World};

#[derive(Default)]
pub struct Holding {
    pub points: points::GrabPoints,
    hands: Vec<Hand>,
    holds: Vec<Hold>,
    bodies: Vec<hand_body::HandBody>,
    flights: Vec<flight::Flight>,
    passengers: Vec<BodyHandle>,
    parts: parts::HeldParts,
    /// The bodies that each component makes grabbable.
    components: FxHashMap<InstanceId, Vec<InstanceId>>,
    /// The components that want a body which is grabbable already.
    waiting_components: FxHashMap<InstanceId, GrabComponentProfile>,
    climbables: climbing::Climbables,
    hover: hover::HoverQuery,
    materials: OverlayMaterials,
}

impl Holding {
    /// A hand keeps its hold if it is back in the tree before the next step, as in a reparent.
    pub fn add_hand(&mut self, id: InstanceId, profile: HandProfile, world: &mut World) {
        world.physics.read_ahead(id);
        let Some(tracker) = Tracker::new(id, world) else {
            return;
        };
        let above = |id: &InstanceId| Movable::above(&*engine::node::<Node3D>(*id)?);
        world
            .rigs
            .ridden
            .insert(id, std::iter::successors(above(&id), above).collect());
        match self.hand_index(id) {
            Some(index) => {
                (self.hands[index].tracker, self.hands[index].profile) = (tracker, profile)
            }
            None => self.hands.push(Hand::new(tracker, profile)),
        }
        if let Some(body) = self.hand(id).and_then(|hand| hand.held) {
            self.end_hold_across_worlds(body, world);
        }
    }

    pub fn update_hand(&mut self, id: InstanceId, profile: HandProfile, world: &mut World) {
        if let Some(index) = self.hand_index(id) {
            self.hands[index].profile = profile;
            self.end_impossible_holds(world);
        }
    }

    pub fn remove_hand(&mut self, id: InstanceId, world: &mut World) {
        world.rigs.ridden.remove(&id);
        self.hands
            .retain(|hand| hand.id() != id || !hand.is_empty());
    }

    pub fn hand(&self, id: InstanceId) -> Option<&Hand> {
        self.hands.iter().find(|hand| hand.id() == id)
    }

    pub fn hand_mut(&mut self, id: InstanceId) -> Option<&mut Hand> {
        self.hands.iter_mut().find(|hand| hand.id() == id)
    }

    pub fn hands_of(&self, rig: InstanceId) -> impl Iterator<Item = &Hand> {
        self.hands
            .iter()
            .filter(move |hand| hand.tracker.rig_id() == Some(rig))
    }

    pub fn holds(&self) -> &[Hold] {
        &self.holds
    }

    pub fn hold_on(&self, body: InstanceId) -> Option<&Hold> {
        self.holds.iter().find(|hold| hold.body.id == body)
    }

    /// In the order that they took hold.
    pub fn hands_on(&self, body: InstanceId) -> impl Iterator<Item = &Hand> + Clone {
        let holders = self.hold_on(body).map_or(&[][..], |hold| &hold.holders);
        holders.iter().filter_map(|holder| self.hand(holder.hand))
    }

    pub fn pulse_hands(&self, body: InstanceId, pulse: Pulse, events: &mut Events) {
        self.hands_on(body)
            .for_each(|hand| hand.pulse(pulse, events));
    }

    pub fn trackers(&mut self) -> impl Iterator<Item = &mut Tracker> {
        self.hands.iter_mut().map(|hand| &mut hand.tracker)
    }

    pub fn observe(&mut self, world: &mut World) {
        self.hands.iter_mut().for_each(|hand| hand.observe(world));
    }

    /// The next input that a hand has not acted on.
    pub fn take_input(&mut self, with_grabs: bool) -> Option<(InstanceId, GripInput)> {
        (self.hands.iter_mut()).find_map(|hand| Some((hand.id(), hand.grip.take(with_grabs)?)))
    }

    fn hand_index(&self, id: InstanceId) -> Option<usize> {
        self.hands.iter().position(|hand| hand.id() == id)
    }

    fn hold_index(&self, body: InstanceId) -> Option<usize> {
        self.holds.iter().position(|hold| hold.body.id == body)
    }
}
