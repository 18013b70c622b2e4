//! Makes bodies grabbable, by their own class or through a component.

use godot::prelude::*;

use super::{Hand, Holding};
use crate::engine::{self, space_of};
use crate::world::{Controller, GrabProfile, World};

pub struct GrabComponentProfile {
    pub grab: GrabProfile,
    /// Its parent, or the bones under that.
    pub bodies: Vec<InstanceId>,
}

impl Holding {
    /// A hold lasts if its body leaves the tree and is back before the next step, as in a reparent.
    pub fn add_grabbable(&mut self, id: InstanceId, profile: GrabProfile, world: &mut World) {
        let Some(body) = world.bodies.enter(id) else {
            return;
        };
        world
            .bodies
            .get_mut(body)
            .into_iter()
            .for_each(|record| record.grab = Some(profile.clone()));
        if let Some(index) = self.hold_index(id) {
            let hold = &mut self.holds[index];
            (hold.body, hold.key, hold.profile) = (body, None, profile);
            world.bodies.take_control(
                body,
                if hold.is_driven() {
                    Controller::Hand
                } else {
                    Controller::Engine
                },
            );
            self.end_hold_across_worlds(id, world);
        }
    }

    pub(super) fn end_hold_across_worlds(&mut self, body: InstanceId, world: &mut World) {
        let space = engine::node::<Node3D>(body).map_or(Rid::Invalid, |node| space_of(&node));
        let is_elsewhere = |hand: &Hand| {
            hand.tracker
                .node
                .get()
                .is_some_and(|node| space_of(node) != space)
        };
        if space.is_valid() && self.hands_on(body).any(is_elsewhere) {
            self.take_from_hands(body, world);
        }
    }

    pub fn update_grabbable(&mut self, id: InstanceId, profile: GrabProfile, world: &mut World) {
        let Some(record) = world.bodies.entry(id).filter(|record| {
            record
                .grab
                .as_ref()
                .is_some_and(|own| own.emitter == profile.emitter)
        }) else {
            return;
        };
        record.grab = Some(profile.clone());
        if let Some(index) = self.hold_index(id) {
            (self.holds[index].state.settings, self.holds[index].profile) = (profile.hold, profile);
            self.end_impossible_holds(world);
        }
    }

    pub fn remove_grabbable(&mut self, id: InstanceId, world: &mut World) {
        world.bodies.forget_grab(id);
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
        self.hold_on(id)
            .inspect(|hold| world.bodies.give_up_control(hold.body, Controller::Hand));
        world.bodies.retire(id);
    }

    /// A body that is grabbable already stays as it is, until the component that made it so has gone.
    pub fn add_component(
        &mut self,
        id: InstanceId,
        GrabComponentProfile { grab, mut bodies }: GrabComponentProfile,
        world: &mut World,
    ) {
        let known = self.components.remove(&id).unwrap_or_default();
        known
            .iter()
            .filter(|body| !bodies.contains(body))
            .for_each(|body| self.remove_grabbable(*body, world));
        let wanted = bodies.clone();
        bodies.retain(|body| {
            world
                .bodies
                .entry(*body)
                .is_some_and(|record| record.grab.as_ref().is_none_or(|own| own.emitter == id))
        });
        for body in &bodies {
            match world
                .bodies
                .of_node(*body)
                .is_some_and(|record| record.grab.is_some())
            {
                true => self.update_grabbable(*body, grab.clone(), world),
                false => self.add_grabbable(*body, grab.clone(), world),
            }
        }
        self.waiting_components.remove(&id);
        if bodies.len() < wanted.len() {
            self.waiting_components.insert(
                id,
                GrabComponentProfile {
                    grab,
                    bodies: wanted,
                },
            );
        }
        self.components.insert(id, bodies);
    }

    pub fn update_component(
        &mut self,
        id: InstanceId,
        profile: GrabComponentProfile,
        world: &mut World,
    ) {
        if self.components.contains_key(&id) {
            self.add_component(id, profile, world);
        }
    }

    pub fn remove_component(&mut self, id: InstanceId, world: &mut World) {
        self.waiting_components.remove(&id);
        let bodies = self.components.remove(&id).unwrap_or_default();
        for body in &bodies {
            self.remove_grabbable(*body, world);
        }
        let heirs: Vec<_> = self
            .waiting_components
            .extract_if(|_, waiting| waiting.bodies.iter().any(|body| bodies.contains(body)))
            .collect();
        for (heir, profile) in heirs {
            self.add_component(heir, profile, world);
        }
    }

    /// The hands on whatever a grabbable node stands for, in the order that they took hold.
    pub fn hands_for(&self, emitter: InstanceId, world: &World) -> Vec<InstanceId> {
        let holds = self
            .holds
            .iter()
            .filter(|hold| hold.profile.emitter == emitter && hold.is_present(world));
        holds
            .flat_map(|hold| self.hands_on(hold.body.id))
            .filter(|hand| hand.tracker.node.get().is_some())
            .map(|hand| hand.id())
            .collect()
    }

    /// What a hand has, unless either has just left the tree.
    pub fn held_by(&self, hand: InstanceId, world: &World) -> Option<InstanceId> {
        let hand = self
            .hand(hand)
            .filter(|hand| hand.tracker.node.get().is_some())?;
        let body = hand.held.filter(|body| {
            self.hold_on(*body)
                .is_some_and(|hold| hold.is_present(world))
        });
        body.or_else(|| Some(hand.climb.as_ref()?.hold.get()?.instance_id()))
    }
}
