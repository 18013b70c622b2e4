//! Taking hold and letting go.

use godot::prelude::*;
use heft_core::grip::MAX_HANDS;
use heft_core::math::{Pose, Velocity};

use super::flight::Flight;
use super::grabbable::{GrabPoint, Grabbable, Kind};
use super::hand::{Hand, Wish};
use super::hold::{Hold, Holder, motions};
use crate::departures::has_left;
use crate::engine::convert::{Placement, vector3};
use crate::engine::space_of;
use crate::report;
use crate::runtime::Runtime;
use crate::runtime::signals::{self, Arg};

/// Two hands that open within this long of each other make one throw.
const TWO_HANDED_THROW_SECONDS: f32 = 0.1;
/// A second hand is drawn to a free grab point from this many grab radii.
const SECOND_POINT_REACH: f32 = 1.5;

impl Runtime {
    /// Whether the hand holds the body afterwards.
    pub fn grab(&mut self, hand_id: InstanceId, body_id: InstanceId) -> bool {
        let Some(index) = self.holding.hand_index(hand_id) else {
            report::warn(hand_id, "cannot grab while it is outside the scene tree.");
            return false;
        };
        let is_spoilt = || has_left(hand_id) || has_left(body_id);
        if is_spoilt() {
            return false;
        }
        let Some(body) = Grabbable::find(body_id) else {
            report::warn(
                hand_id,
                "cannot grab what is not a Heft grabbable, such as a plain RigidBody3D.",
            );
            return false;
        };
        let hand = &self.holding.hands[index];
        if hand.held == Some(body_id) {
            return true;
        }
        if space_of(&body.node) != space_of(&hand.node) {
            report::warn(
                hand_id,
                "cannot grab a body that is outside the scene tree or in another World3D.",
            );
            return false;
        }
        if body.node.is_freeze_enabled() {
            report::warn(
                body_id,
                "cannot be grabbed while it is frozen. Turn off `freeze` first.",
            );
        }
        let holders = self
            .holding
            .hold_on(body_id)
            .map_or(&[][..], |hold| &hold.holders);
        if !hand.is_able(self.paused)
            || !body.is_available(self.paused)
            || holders.len() == MAX_HANDS
        {
            return false;
        }
        let reading = hand.follower.read();
        let pose = if reading.tracked {
            reading.rig * reading.local
        } else {
            hand.follower.model.latest()
        };
        let Some(placement) = Placement::of_node(&body.node) else {
            return false;
        };

        let mut other = holders.first().copied();
        let mut point = choose_point(&body, hand, &pose, other);
        if point.is_none() && body.settings().points_only {
            // The only place to hold it is taken, so it changes hands.
            let Some((only, _)) = body.nearest_point(&pose, hand.is_left(), None) else {
                return false;
            };
            point = Some(only);
            other.take().inspect(|other| self.drop_held(other.hand));
        }
        self.drop_held(hand_id);
        self.before_grab(&body);
        if !is_spoilt() {
            // A body that a script has just put in the hand is still far away in the server.
            body.node.clone().force_update_transform();
        }
        if is_spoilt() {
            return false;
        }
        self.holding.flights.retain(|flight| flight.id != body_id);

        let hand = &mut self.holding.hands[index];
        hand.follower.model.trust(&reading, &self.clock);
        hand.hover(None);
        hand.held = Some(body_id);
        hand.pulse(0.25, 0.02);
        self.releases
            .take(&body.node, &hand.follower.player_bodies());
        let hold_index = self.holding.hold_index(body_id).unwrap_or_else(|| {
            self.holding.holds.push(Hold::new(body, placement));
            self.holding.holds.len() - 1
        });
        let hold = &mut self.holding.holds[hold_index];
        let goal = goal_of(&hold.body, point, other.is_none());
        match goal.filter(|_| hold.body.is_mechanism()) {
            // A mechanism cannot come to the hand, so the hand is taken to be on the point.
            Some(goal) => hold.grasp.add(&goal, &Pose::IDENTITY, None),
            None => hold.grasp.add(&pose, &placement.pose, goal),
        }
        hold.holders.push(Holder {
            hand: hand_id,
            point,
        });
        signals::emit(hand_id, "grabbed", [Arg::node(body_id)]);
        signals::emit(body_id, "grabbed", [Arg::node(hand_id)]);
        true
    }

    pub fn grab_nearest(&mut self, hand_id: InstanceId) -> bool {
        let hovered = self.holding.hand(hand_id).and_then(|hand| hand.hovered);
        hovered.is_some_and(|body| self.grab(hand_id, body))
    }

    /// Opens the hand, and throws the body if no other hand has it.
    pub fn release(&mut self, hand_id: InstanceId) {
        let held = self.holding.hand(hand_id).and_then(|hand| hand.held);
        let hold = held.and_then(|body| self.holding.hold_on(body));
        let thrown = hold.filter(|hold| hold.holders.len() == 1 && !hold.body.is_mechanism());
        let throw = thrown.and_then(|hold| Some((hold.body.clone(), self.throw_velocity(hold)?)));
        self.drop_held(hand_id);
        if let Some((mut body, velocity)) = throw.filter(|_| !held.is_some_and(has_left)) {
            body.node.set_linear_velocity(vector3(velocity.linear));
            body.node.set_angular_velocity(vector3(velocity.angular));
            if let Some(flight) = self.holding.flights.last_mut() {
                flight.velocity = velocity;
            }
            self.after_throw(&body);
        }
    }

    /// Every hand on the body lets go, and it keeps the velocity that it has.
    pub fn take_from_hands(&mut self, body: InstanceId) {
        while let Some(holder) = self
            .holding
            .hold_on(body)
            .and_then(|hold| hold.holders.last())
        {
            self.drop_held(holder.hand);
        }
    }

    /// The hand lets go, and the body keeps the velocity that it has.
    pub fn drop_held(&mut self, hand_id: InstanceId) {
        let holding = &mut self.holding;
        let Some(body_id) = holding
            .hand_index(hand_id)
            .and_then(|index| holding.hands[index].held.take())
        else {
            return;
        };
        let Some(index) = holding.hold_index(body_id) else {
            return;
        };
        let hold = &mut holding.holds[index];
        if let (Some(hands), MAX_HANDS) =
            (hold.hands_even_if_gone(&holding.hands), hold.holders.len())
        {
            let leaving = usize::from(hands[1].id == hand_id);
            let ends = motions(&hands).map(|motion| motion.end);
            hold.holders.remove(leaving);
            let (stays, keeper) = (&mut hold.holders[0], hands[1 - leaving]);
            // Anything but a sword is kept as it was passed.
            let regrips = matches!(hold.body.kind, Kind::Sword(_))
                && !has_left(body_id)
                && !has_left(keeper.id);
            if regrips {
                stays.point = choose_point(&hold.body, keeper, &ends[1 - leaving], None);
            }
            let goal = if regrips {
                goal_of(&hold.body, stays.point, true)
            } else {
                None
            };
            match hold.body.is_mechanism() {
                true => hold.grasp.remove_in_place(leaving),
                false => hold.grasp.remove(leaving, &ends, goal),
            }
            hold.seconds_with_one_hand = 0.0;
        } else {
            let hold = holding.holds.remove(index);
            self.releases.let_go(body_id);
            if !hold.body.is_mechanism() {
                holding.flights.push(Flight::after(hold));
            }
        }
        signals::emit(hand_id, "released", [Arg::node(body_id)]);
        signals::emit(body_id, "released", [Arg::node(hand_id)]);
    }

    /// Lets go of what can no longer be held. A node queued for deletion goes now, while the
    /// signals can still name it.
    pub fn end_impossible_holds(&mut self) {
        for index in 0..self.holding.hands.len() {
            let hand = &self.holding.hands[index];
            let hold = hand.held.and_then(|body| self.holding.hold_on(body));
            if hold.is_some_and(|hold| {
                has_left(hand.id)
                    || has_left(hold.id)
                    || !hand.is_able(self.paused)
                    || !hold.body.is_available(self.paused)
            }) {
                self.drop_held(hand.id);
            }
        }
    }

    /// A grab waits for a tick, in which the hand can look around.
    pub fn obey_grips(&mut self) {
        let in_tick = self.clock.ticks_in_frame > 0;
        for index in 0..self.holding.hands.len() {
            let hand = &mut self.holding.hands[index];
            let id = hand.id;
            match hand.wish.take_if(|wish| in_tick || *wish == Wish::Release) {
                Some(Wish::Release) => self.release(id),
                Some(Wish::Grab) => _ = self.grab_nearest(id),
                None => {}
            }
        }
    }

    /// `None` if the body is to keep its own velocity.
    fn throw_velocity(&self, hold: &Hold) -> Option<Velocity> {
        let hands = hold.hands(&self.holding.hands)?;
        let (model, last) = (&hands[0].follower.model, &hold.last);
        let own_is_truer = hold.blocked || hold.seconds_with_one_hand < TWO_HANDED_THROW_SECONDS;
        let velocity = if own_is_truer {
            last.velocity
        } else {
            let hand = model.latest();
            let arm = hold
                .grasp
                .target(&[hand; MAX_HANDS])
                .transform_point(last.center)
                - hand.translation;
            hold.strength(&hands).throw(
                hold.body.node.get_mass(),
                last.velocity,
                model.velocity(&self.clock).shifted(arm),
            )
        };
        let scale = if let Kind::Plain(node) = &hold.body.kind {
            node.bind().throw_scale.get()
        } else {
            1.0
        };
        // Walking is not part of the throw, so it is not scaled.
        let velocity = last.rig_velocity + (velocity - last.rig_velocity) * scale;
        Some(velocity).filter(|velocity| velocity.is_finite() && self.is_stepping())
    }
}

/// A first hand always takes the nearest point. A second takes a free one only if it is at it.
fn choose_point(
    body: &Grabbable,
    hand: &Hand,
    pose: &Pose,
    other: Option<Holder>,
) -> Option<GrabPoint> {
    let taken = other.and_then(|other| other.point).map(|point| point.id);
    let (point, distance) = body.nearest_point(pose, hand.is_left(), taken)?;
    (other.is_none() || distance < SECOND_POINT_REACH * hand.node.bind().grab_radius.get())
        .then_some(point)
}

fn goal_of(body: &Grabbable, point: Option<GrabPoint>, alone: bool) -> Option<Pose> {
    let hilt = (alone && matches!(body.kind, Kind::Sword(_))).then_some(Pose::IDENTITY);
    point.map(|point| point.offset).or(hilt)
}
