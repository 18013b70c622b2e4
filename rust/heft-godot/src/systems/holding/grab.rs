//! Taking hold and letting go.

use godot::prelude::*;
use heft_core::grip::{MAX_HANDS, Pulse};
use heft_core::math::Pose;
use heft_core::tracking::Reading;

use super::Holding;
use super::flight::Flight;
use super::hold::{Hold, Holder, grabbable, is_available, motions};
use crate::engine::{self, Movable, Placement, report, space_of};
use crate::world::{BodyHandle, Controller, Event, World};

/// A short tick, which says that the hand has closed on something.
pub(super) const GRAB_PULSE: Pulse = Pulse::new(0.25, 0.02);

/// What comes to the palm weighs at most an eighth of what the hand can lift: 5 kg by default.
const SNAPPED_MASS_PER_NEWTON: f32 = 0.0125;

/// The share of its strength that a hand fetches with, so that the thing can stop in it.
const FETCHING_SHARE: f32 = 0.3;

pub enum GrabPlan {
    Refused,
    AlreadyHeld,
    /// The hand is empty now. Other systems must give the body up before [`Holding::attach`].
    Take(Box<Grab>),
}

pub struct Grab {
    holder: Holder,
    body: BodyHandle,
    reading: Reading,
    pose: Pose,
    /// Where the hand is taken to be, if a script has said so.
    from: Option<Pose>,
    placement: Placement,
}

impl Holding {
    pub fn plan_grab(
        &mut self,
        hand: InstanceId,
        body: InstanceId,
        from: Option<Pose>,
        world: &mut World,
    ) -> GrabPlan {
        if self.held_by(hand, world) == Some(body) {
            return GrabPlan::AlreadyHeld;
        }
        let grab = self
            .check_grab(hand, body, world)
            .and_then(|body| self.make_room(hand, body, from, world));
        grab.map_or(GrabPlan::Refused, |grab| GrabPlan::Take(Box::new(grab)))
    }

    /// `None` if a script has removed the hand or the body since the plan.
    pub fn attach(&mut self, grab: Grab, world: &mut World) -> Option<()> {
        let Grab {
            mut holder,
            body,
            reading,
            pose,
            from,
            placement,
        } = grab;
        // A body that a script has just put in the hand is still far away in the server.
        world.bodies.movable(body)?.node().force_update_transform();
        let (node, profile) = grabbable(body, world)?;
        let (known, hand) = (self.hold_index(body.id), self.hand_index(holder.hand)?);
        let hand = &mut self.hands[hand];
        hand.tracker.node.get()?;
        let index = known.unwrap_or_else(|| {
            self.holds
                .push(Hold::new(body, node, profile.clone(), placement));
            self.holds.len() - 1
        });
        world.bodies.take_control(body, Controller::Hand);
        self.parts
            .admit(body, hand, !self.holds[index].is_driven(), world);
        hand.tracker.model.trust(&reading, &world.clock);
        let is_fetched = std::mem::take(&mut hand.pointer).chosen() == Some(body.id);
        hand.hover(None, &mut world.events);
        hand.held = Some(body.id);
        hand.pulse(GRAB_PULSE, &mut world.events);

        let hold = &mut self.holds[index];
        let handle = hold.profile.handle.filter(|_| hold.holders.is_empty());
        let mut goal = holder
            .point
            .map(|point| point.offset)
            .or(handle)
            .map(|goal| goal * hand.grip_offset().inverse())
            .or(from.map(|from| placement.pose.inv_mul(&from)));
        if goal.is_none()
            && is_fetched
            && let Some(collider) = world.collider(body, placement.stretch)
        {
            // It keeps its turn, and its middle comes to the hand.
            let (own, middle) = (
                pose.inv_mul(&placement.pose),
                collider
                    .bounds()
                    .map_or(glam::Vec3::ZERO, |bounds| bounds.center()),
            );
            let arrived = own
                .append_translation(hand.grip_offset().translation - own.transform_point(middle));
            goal = Some(
                hand.fit_to_palm(&collider, &arrived, true)
                    .map_or(arrived, |fit| fit.pose)
                    .inverse(),
            );
        }
        if goal.is_none()
            && hand.profile.snaps_to_palm
            && let Some(collider) = world.collider(body, placement.stretch)
        {
            let group = world.group_of(body);
            let can_move = hold.is_driven()
                && hold.holders.is_empty()
                && !group.is_anchored
                && group.mass < SNAPPED_MASS_PER_NEWTON * hand.profile.strength.force;
            match hand.fit_to_palm(&collider, &pose.inv_mul(&placement.pose), can_move) {
                Some(fit) if fit.moves_hand => holder.shown = Some(fit.pose.inverse()),
                fit => goal = fit.map(|fit| fit.pose.inverse()),
            }
        }
        match goal {
            // A guided body cannot come to the hand, so the hand is taken to be on the point.
            Some(goal) if !hold.is_driven() => hold.state.grasp.add(&goal, &Pose::IDENTITY, None),
            goal => hold.state.grasp.add(&pose, &placement.pose, goal),
        }
        holder
            .point
            .and_then(|point| point.slide)
            .inspect(|ends| hold.state.grasp.slide_along(*ends));
        if is_fetched || (from.is_some() && hold.is_driven() && hold.holders.is_empty()) {
            hold.state.grasp.fetch(
                placement.pose,
                FETCHING_SHARE * hand.profile.strength.force.max(1.0) / world.group_of(body).mass,
            );
        }
        hold.holders.push(holder);
        if hold.is_rigid {
            world.events.push(holder.hand, Event::Grabbed(body.id));
        }
        world
            .events
            .push(hold.profile.emitter, Event::Grabbed(holder.hand));
        Some(())
    }

    /// Opens the hand. Returns the body if it was thrown, which it is unless another hand has it.
    pub fn throw(&mut self, hand: InstanceId, world: &mut World) -> Option<InstanceId> {
        self.end_climb(hand, world);
        let hold = self.hand(hand).and_then(|hand| self.hold_on(hand.held?))?;
        let (body, model) = (hold.body, &self.hand(hand)?.tracker.model);
        let is_thrown = hold.holders.len() == 1 && hold.is_driven() && world.is_stepping();
        let velocity = world.bodies.node(body).filter(|_| is_thrown).and_then(|_| {
            let mass = world.mass_of(body);
            let strength = hold.strength(&hold.hands(&self.hands)?);
            Some(hold.state.throw(
                &model.latest(),
                &model.velocity(&world.clock),
                &strength,
                mass + world.assemblies.load_on(body.id, mass),
            ))
        });
        self.drop_held(hand, world);
        let velocity = velocity.filter(|velocity| velocity.is_finite())?;
        world.bodies.movable(body)?.set_velocity(velocity);
        self.flights.last_mut()?.velocity = velocity;
        Some(body.id)
    }

    /// Every hand on the body lets go, and it keeps the velocity that it has.
    pub fn take_from_hands(&mut self, body: InstanceId, world: &mut World) {
        while let Some(holder) = self.hold_on(body).and_then(|hold| hold.holders.last()) {
            self.drop_held(holder.hand, world);
        }
    }

    /// The hand lets go, and the body keeps the velocity that it has.
    pub fn drop_held(&mut self, hand: InstanceId, world: &mut World) {
        self.end_climb(hand, world);
        let held = self
            .hand_index(hand)
            .and_then(|index| self.hands[index].held.take());
        let Some(index) = held.and_then(|body| self.hold_index(body)) else {
            return;
        };
        let hold = &mut self.holds[index];
        let (body, emitter, is_rigid) = (hold.body, hold.profile.emitter, hold.is_rigid);
        if let (Some(hands), MAX_HANDS) = (hold.hands(&self.hands), hold.holders.len()) {
            let leaving = usize::from(hands[1].id() == hand);
            let (keeper, ends) = (hands[1 - leaving], motions(&hands).map(|motion| motion.end));
            hold.holders.remove(leaving);
            // A body with no handle of its own is kept as it was passed.
            let goal = hold
                .profile
                .handle
                .zip(world.bodies.movable(body))
                .map(|(handle, node)| {
                    hold.holders[0].point =
                        self.points.choose(node, keeper, &ends[1 - leaving], None);
                    hold.holders[0].shown = None;
                    hold.holders[0].point.map_or(handle, |point| point.offset)
                        * keeper.grip_offset().inverse()
                });
            hold.state.remove_hand(leaving, &ends, goal);
        } else {
            let hold = self.holds.remove(index);
            self.parts.forget(body.id);
            world.let_go(body.id);
            world.bodies.give_up_control(body, Controller::Hand);
            self.flights.retain(|flight| flight.body != body);
            self.flights.extend(Flight::after(&hold, world));
        }
        if is_rigid {
            world.events.push(hand, Event::Released(Some(body.id)));
        }
        world.events.push(emitter, Event::Released(Some(hand)));
    }

    /// Lets go of what can no longer be held.
    pub fn end_impossible_holds(&mut self, world: &mut World) {
        self.end_impossible_climbs(world);
        for index in 0..self.hands.len() {
            let hand = &self.hands[index];
            let hold = hand.held.and_then(|body| self.hold_on(body));
            if hold
                .is_some_and(|hold| !hand.is_able(world.paused) || !is_available(hold.body, world))
            {
                self.drop_held(hand.id(), world);
            }
        }
        self.hands.retain(|hand| hand.tracker.node.get().is_some());
    }

    /// Returns the body if the hand may take it, and warns of a game's mistakes.
    fn check_grab(
        &self,
        hand_id: InstanceId,
        body_id: InstanceId,
        world: &World,
    ) -> Option<BodyHandle> {
        let refuse = |message: &str| {
            report::warn(hand_id, message);
            None
        };
        let Some(hand) = self
            .hand(hand_id)
            .filter(|hand| hand.tracker.node.get().is_some())
        else {
            return refuse("cannot grab while it is outside the scene tree.");
        };
        let space = space_of(hand.tracker.node.get()?);
        if engine::node::<Node3D>(body_id).is_some_and(|node| space_of(&node) != space) {
            return refuse(
                "cannot grab a body that is outside the scene tree or in another World3D.",
            );
        }
        let body = world.bodies.find(body_id);
        let Some((body, (node, _))) = body.zip(body.and_then(|body| grabbable(body, world))) else {
            return refuse(
                "cannot grab what is not a Heft grabbable, such as a plain RigidBody3D.",
            );
        };
        if matches!(node, Movable::Rigid(_)) && node.is_frozen() {
            report::warn(
                body_id,
                "cannot be grabbed while it is frozen. Turn off `freeze` first.",
            );
        }
        let is_full = self.hands_on(body_id).count() == MAX_HANDS;
        (hand.is_able(world.paused) && is_available(body, world) && !is_full).then_some(body)
    }

    /// Chooses where the hand holds the body, and empties the hand and that place.
    fn make_room(
        &mut self,
        hand_id: InstanceId,
        body: BodyHandle,
        from: Option<Pose>,
        world: &mut World,
    ) -> Option<Grab> {
        let (hand, (node, profile)) = (self.hand(hand_id)?, grabbable(body, world)?);
        let (reading, placement) = (hand.tracker.read(), Placement::of_node(node)?);
        let pose = if let Some(stopped) = hand.stopped_at {
            stopped
        } else if reading.tracked {
            reading.rig * reading.local
        } else {
            hand.tracker.model.latest()
        };
        let other = self
            .hold_on(body.id)
            .and_then(|hold| hold.holders.first().copied());
        let mut point = self.points.choose(node, hand, &from.unwrap_or(pose), other);
        if point.is_none() && profile.points_only {
            // The only place to hold it is taken, so it changes hands.
            point = Some(
                self.points
                    .nearest(node, hand, &from.unwrap_or(pose), None)?
                    .0,
            );
            other.inspect(|other| self.drop_held(other.hand, world));
        }
        self.drop_held(hand_id, world);
        Some(Grab {
            holder: Holder::new(hand_id, point),
            body,
            reading,
            pose,
            from,
            placement,
        })
    }
}
