//! Hands, and the bodies that they hold and throw.

mod draw;
mod drive;
mod flight;
mod grab;
mod hand;
mod hold;
mod hover;
mod impacts;
mod jumps;
mod late;
mod points;

use godot::prelude::*;
use heft_core::grip::{GripInput, Pulse};

pub use grab::GrabPlan;
pub use hand::{Hand, HandProfile};
pub use hold::Hold;
pub use points::GrabPointProfile;

use crate::world::{BodyHandle, Controller, Events, GrabProfile, OverlayMaterials, Tracker, World};

#[derive(Default)]
pub struct Holding {
    pub points: points::GrabPoints,
    hands: Vec<Hand>,
    holds: Vec<Hold>,
    flights: Vec<flight::Flight>,
    passengers: Vec<BodyHandle>,
    hover: hover::HoverQuery,
    materials: OverlayMaterials,
}

impl Holding {
    pub fn add_hand(&mut self, id: InstanceId, profile: HandProfile, world: &mut World) {
        world.physics.read_ahead(id);
        (self.hands).extend(Tracker::new(id, world).map(|tracker| Hand::new(tracker, profile)));
    }

    pub fn update_hand(&mut self, id: InstanceId, profile: HandProfile, world: &mut World) {
        if let Some(index) = self.hand_index(id) {
            self.hands[index].profile = profile;
            self.end_impossible_holds(world);
        }
    }

    pub fn remove_hand(&mut self, id: InstanceId, world: &mut World) {
        self.drop_held(id, world);
        self.hands.retain(|hand| hand.id() != id);
    }

    pub fn add_grabbable(&mut self, id: InstanceId, profile: GrabProfile, world: &mut World) {
        if let Some(record) = world.bodies.entry(id) {
            record.grab = Some(profile);
        }
    }

    pub fn update_grabbable(&mut self, id: InstanceId, profile: GrabProfile, world: &mut World) {
        let Some(record) = world
            .bodies
            .entry(id)
            .filter(|record| record.grab.is_some())
        else {
            return;
        };
        record.grab = Some(profile.clone());
        if let Some(index) = self.hold_index(id) {
            (self.holds[index].state.settings, self.holds[index].profile) = (profile.hold, profile);
            self.end_impossible_holds(world);
        }
    }

    pub fn remove_grabbable(&mut self, id: InstanceId, world: &mut World) {
        self.take_from_hands(id, world);
        for flight in self.flights.extract_if(.., |flight| flight.body.id == id) {
            world
                .bodies
                .give_up_control(flight.body, Controller::Flight);
        }
        for hand in self
            .hands
            .iter_mut()
            .filter(|hand| hand.hovered == Some(id))
        {
            hand.hover(None, &mut world.events);
        }
        world.bodies.retire(id);
    }

    pub fn hand(&self, id: InstanceId) -> Option<&Hand> {
        self.hands.iter().find(|hand| hand.id() == id)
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

    pub fn observe(&mut self, world: &World) {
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
