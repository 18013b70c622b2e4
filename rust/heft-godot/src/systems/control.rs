//! The systems that take control of bodies, and the passing of a body from one to another.

use glam::Vec3;
use godot::prelude::*;
use heft_core::grip::GripInput;
use heft_core::math::{Pose, Velocity};

use super::fields::{Fields, Pearl};
use super::holding::{GrabPlan, Holding};
use super::mechanisms::Mechanisms;
use super::sockets::{Owners, Sockets};
use crate::world::{BodyHandle, World};

#[derive(Default)]
pub struct Control {
    pub holding: Holding,
    pub fields: Fields,
    pub mechanisms: Mechanisms,
    pub sockets: Sockets,
}

impl Control {
    /// Returns whether the hand holds the body afterwards.
    pub fn grab(&mut self, hand: InstanceId, body: InstanceId, world: &mut World) -> bool {
        self.grab_from(hand, body, None, world)
    }

    /// With `from`, the hand holds the body where it would if it were at that pose.
    pub fn grab_from(
        &mut self,
        hand: InstanceId,
        body: InstanceId,
        from: Option<Pose>,
        world: &mut World,
    ) -> bool {
        if self.holding.is_climbable(body)
            && world
                .bodies
                .of_node(body)
                .is_none_or(|record| record.grab.is_none())
        {
            return self.holding.held_by(hand, world) == Some(body)
                || self.holding.begin_climb(hand, body, world).is_some();
        }
        self.settle_sockets(world);
        if world
            .seats
            .of(body)
            .is_some_and(|seat| seat.seating.is_locked)
        {
            return false;
        }
        match self.holding.plan_grab(hand, body, from, world) {
            GrabPlan::Refused => false,
            GrabPlan::AlreadyHeld => true,
            GrabPlan::Take(grab) => {
                self.mechanisms.before_grab(body, &self.holding);
                self.fields.yield_body(body, world);
                world.unseat(body);
                let is_held = self.holding.attach(*grab, world).is_some();
                self.settle_sockets(world);
                is_held
            }
        }
    }

    pub fn with_sockets<R>(&mut self, act: impl FnOnce(&mut Sockets, &mut Owners) -> R) -> R {
        act(
            &mut self.sockets,
            &mut Owners {
                holding: &mut self.holding,
                fields: &mut self.fields,
            },
        )
    }

    fn settle_sockets(&mut self, world: &mut World) {
        self.with_sockets(|sockets, owners| sockets.settle(owners, world));
    }

    /// Takes a body from whatever has it, and starts a swept flight.
    pub fn launch(&mut self, body: BodyHandle, velocity: Vec3, world: &mut World) {
        self.sockets.give_up(body, world);
        self.holding.take_from_hands(body.id, world);
        self.fields.yield_body(body.id, world);
        world.unseat(body.id);
        world
            .bodies
            .movable(body)
            .inspect(|node| node.set_velocity(Velocity::new(velocity, Vec3::ZERO)));
        self.holding.begin_flight(body, world);
    }

    pub fn grab_nearest(&mut self, hand: InstanceId, world: &mut World) -> bool {
        let hovered = self
            .holding
            .hand(hand)
            .filter(|hand| hand.can_take_hovered())
            .and_then(|hand| hand.hovered.or(hand.near_hold));
        hovered.is_some_and(|body| self.grab(hand, body, world))
    }

    /// An empty hand takes the body.
    pub fn offer(&mut self, hand: InstanceId, body: InstanceId, world: &mut World) {
        if self.holding.hand(hand).is_some_and(|hand| hand.is_empty()) {
            self.grab(hand, body, world);
        }
    }

    /// Opens the hand, and throws the body if no other hand has it.
    pub fn release(&mut self, hand: InstanceId, world: &mut World) {
        if let Some(pearl) = self
            .holding
            .throw(hand, world)
            .and_then(|body| self.fields.pearl(body))
        {
            pearl.begin_flight(world);
        }
    }

    /// A grab waits for a tick, in which the hand can look around.
    pub fn obey_inputs(&mut self, world: &mut World) {
        while let Some((hand, input)) = self.holding.take_input(world.is_tick()) {
            match input {
                GripInput::Release => self.release(hand, world),
                GripInput::Grab => _ = self.grab_nearest(hand, world),
            }
        }
    }

    /// Takes an enabled pearl from any hand or field that has it, so that it can be moved.
    pub fn free_pearl(&mut self, id: InstanceId, world: &mut World) -> Option<&mut Pearl> {
        self.fields.pearl(id)?;
        self.holding.take_from_hands(id, world);
        self.fields.give_up(id, world);
        self.fields.pearl(id)
    }

    /// In place of a step, at a time scale of zero.
    pub fn stand_still(&mut self, world: &mut World) {
        self.holding.stand_still(world);
        self.mechanisms.stand_still(world);
        self.fields.stand_still(world);
    }
}
