//! Hands on climbing holds. The player's body does the pulling.

use godot::prelude::*;
use heft_core::geometry::Collider;
use heft_core::math::Pose;

use super::Holding;
use super::grab::GRAB_PULSE;
use crate::engine::{NodeRef, Placement};
use crate::world::{Components, Event, World};

#[derive(Clone, Copy)]
pub struct ClimbableProfile {
    /// Its parent, unless it is switched off.
    pub hold: Option<InstanceId>,
    /// The energy that hanging costs each second.
    pub drain: f32,
}

pub struct Climb {
    /// Where the hand is, in the hold's unscaled space.
    pub anchor: Pose,
    pub drain: f32,
    pub(super) hold: NodeRef<Node3D>,
    pub(super) emitter: InstanceId,
    /// The hold's shapes around the hand, with their pose in the hold's space.
    pub(super) surface: (Collider, Pose),
    /// From the anchor to where the hand is shown.
    pub(super) shown: Pose,
}

impl Climb {
    /// The hold's global pose.
    pub fn frame(&self) -> Option<Pose> {
        Some(Placement::of_node(self.hold.get()?)?.pose)
    }
}

/// Each with its drain.
pub(super) type Climbables = Components<f32>;

impl Holding {
    pub fn add_climbable(&mut self, id: InstanceId, profile: ClimbableProfile, world: &mut World) {
        self.climbables.insert(id, profile.hold, profile.drain);
        let climbs = self.hands.iter_mut().filter_map(|hand| hand.climb.as_mut());
        climbs
            .filter(|climb| climb.emitter == id)
            .for_each(|climb| climb.drain = profile.drain);
        self.end_impossible_holds(world);
    }

    pub fn update_climbable(
        &mut self,
        id: InstanceId,
        profile: ClimbableProfile,
        world: &mut World,
    ) {
        if self.climbables.contains(id) {
            self.add_climbable(id, profile, world);
        }
    }

    pub fn remove_climbable(&mut self, id: InstanceId, _: &mut World) {
        self.climbables.remove(id);
    }

    pub fn is_climbable(&self, node: InstanceId) -> bool {
        self.climbables.on(node).next().is_some()
    }

    pub fn climbing_hands(&self, rig: InstanceId) -> Vec<InstanceId> {
        self.hands_of(rig)
            .filter(|hand| hand.climb.is_some())
            .map(|hand| hand.id())
            .collect()
    }

    /// `None` unless the hand is a player's, and able to.
    pub fn begin_climb(
        &mut self,
        id: InstanceId,
        hold: InstanceId,
        world: &mut World,
    ) -> Option<()> {
        let ((emitter, &drain), hand) = (self.climbables.on(hold).next()?, self.hand(id)?);
        let is_spent = drain > 0.0
            && hand
                .profile
                .endurance
                .upgrade()
                .is_some_and(|pool| pool.state.get().is_exhausted());
        world
            .player_of(hand.tracker.rig_id())
            .filter(|_| hand.is_able(world.paused) && !is_spent)?;
        let mut climb = Climb {
            anchor: Pose::IDENTITY,
            drain,
            hold: NodeRef::new(hold)?,
            emitter,
            surface: Default::default(),
            shown: Pose::IDENTITY,
        };
        let reading = hand.tracker.read();
        climb.anchor = climb
            .frame()?
            .inv_mul(&(reading.rig * hand.tracker.model.drawn_local(&reading, &world.clock)));
        let hand = self.hands.iter().find(|hand| hand.id() == id)?;
        if let Some((collider, pose)) = self.hover.read_hold(hand, hold, world) {
            let (frame, from) = (climb.frame()?, hand.pose());
            let seen = hand
                .fit_to_palm(&collider, &from.inv_mul(&pose), false)
                .map_or(from, |fit| pose * fit.pose.inverse());
            (climb.shown, climb.surface) = (
                (frame * climb.anchor).inv_mul(&seen),
                (collider, frame.inv_mul(&pose)),
            );
        }
        self.drop_held(id, world);
        let hand = self.hand_mut(id)?;
        hand.hover(None, &mut world.events);
        hand.pulse(GRAB_PULSE, &mut world.events);
        hand.climb = Some(climb);
        world.events.push(emitter, Event::Grabbed(id));
        Some(())
    }

    pub(super) fn end_climb(&mut self, id: InstanceId, world: &mut World) {
        if let Some(climb) = self.hand_mut(id).and_then(|hand| hand.climb.take()) {
            world.events.push(climb.emitter, Event::Released(Some(id)));
        }
    }

    pub(super) fn end_impossible_climbs(&mut self, world: &mut World) {
        for index in 0..self.hands.len() {
            let hand = &self.hands[index];
            let is_possible = |climb: &Climb| {
                climb.hold.get().is_some()
                    && self.is_climbable(climb.hold.id())
                    && hand.is_able(world.paused)
                    && world.player_of(hand.tracker.rig_id()).is_some()
            };
            if hand.climb.as_ref().is_some_and(|climb| !is_possible(climb)) {
                self.end_climb(hand.id(), world);
            }
        }
    }
}
