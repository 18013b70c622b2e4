//! Where each hand is shown: on its grip of what it holds, else at its body, else where it is.

use godot::prelude::*;
use heft_core::hand::Touchable;
use heft_core::math::{Pose, blend, ease};

use super::hand::Hand;
use super::{Holding, draw};
use crate::engine::{self, Placement};
use crate::world::{Event, World};

/// A hand takes this long to go from one of those places to another.
const EASE_SECONDS: f32 = 0.1;

#[derive(Clone, Copy, Default)]
pub struct ShownHand {
    /// In the space of the hand's node, as that was drawn.
    pub in_hand: Pose,
    /// The global pose of that node as it was drawn, once it has been.
    pub hand: Option<Pose>,
    /// What it was last shown on.
    anchor: Option<InstanceId>,
    /// From there to where it was shown before, and the share of that which is left.
    gap: (Pose, f32),
}

impl ShownHand {
    pub fn pose(&self) -> Option<Pose> {
        Some(self.hand? * self.in_hand)
    }

    fn follow(&mut self, hand: Pose, place: Option<(InstanceId, Pose)>, seconds: f32) {
        let (anchor, in_hand) = (
            place.map(|(id, _)| id),
            place.map_or(Pose::IDENTITY, |(_, pose)| hand.inv_mul(&pose)),
        );
        if std::mem::replace(&mut self.anchor, anchor) != anchor {
            self.gap = (in_hand.inv_mul(&self.in_hand), 1.0);
        }
        self.gap.1 = (self.gap.1 - seconds / EASE_SECONDS).max(0.0);
        (self.hand, self.in_hand) = (
            Some(hand),
            in_hand * blend(&Pose::IDENTITY, &self.gap.0, ease(self.gap.1)),
        );
    }
}

impl Holding {
    pub(super) fn draw_hand_bodies(&mut self, world: &mut World) {
        for hold in self.bodies.iter_mut().filter_map(|own| own.hold.as_mut()) {
            hold.hands(&self.hands)
                .and_then(|hands| draw::draw_hold(hold, &hands, &mut self.passengers, world));
        }
    }

    /// Call once everything else is where it will be seen.
    pub fn draw_hands(&mut self, world: &mut World) {
        for index in 0..self.hands.len() {
            let (hand, place) = (&self.hands[index], self.place_of(&self.hands[index], world));
            let reading = hand.tracker.read_drawn(world.interpolating);
            let hand = &mut self.hands[index];
            hand.shown.follow(
                reading.rig * reading.local,
                place,
                world.clock.frame_seconds,
            );
            if let Some(own) = self
                .bodies
                .iter()
                .find(|own| own.hand == hand.id() && own.hold.is_none())
                && let Some(placement) = hand.shown.pose().and_then(|pose| own.placement_at(&pose))
            {
                world.bodies.show(own.body, &placement);
            }
            world.events.push(hand.id(), Event::Drawn);
        }
    }

    /// What a hand's fingers can touch: what it holds, or else what is around its body.
    pub fn finger_surfaces<'a>(&'a self, hand: &'a Hand, world: &'a World) -> Vec<Touchable<'a>> {
        if let Some(climb) = &hand.climb {
            return climb
                .frame()
                .map(|frame| (&climb.surface.0, frame * climb.surface.1))
                .into_iter()
                .collect();
        }
        if let Some(hold) = hand.held.and_then(|body| self.hold_on(body)) {
            let solved = world
                .solver
                .key_of(hold.body.rid)
                .and_then(|key| world.solver.body(key));
            return solved
                .zip(world.bodies.placement(hold.body))
                .map(|(body, placement)| (&body.collider, placement.pose))
                .into_iter()
                .collect();
        }
        let Some((own, scene)) = self
            .body_hold(hand.id())
            .and_then(|hold| Some((hold.body.rid.to_u64(), world.solver.scene(hold.key?)?)))
        else {
            return Vec::new();
        };
        let others = scene
            .bodies()
            .iter()
            .filter(|body| body.id != own && world.solver.collides(own, body));
        others
            .map(|body| (&body.collider, body.end_pose(world.dt())))
            .collect()
    }

    /// The grab point or line that a hand has its body by.
    pub fn point_of(&self, hand: &Hand) -> Option<InstanceId> {
        Some(
            self.hold_on(hand.held?)?
                .holders
                .iter()
                .find(|holder| holder.hand == hand.id())?
                .point?
                .id,
        )
    }

    fn place_of(&self, hand: &Hand, world: &World) -> Option<(InstanceId, Pose)> {
        // What it holds stands still in a pause, while the player needs the hand for a menu.
        let is_running = |body| engine::node::<Node>(body).is_some_and(|node| node.can_process());
        if world.paused && !hand.held.is_some_and(is_running) {
            return None;
        }
        if let Some(climb) = &hand.climb {
            return Some((climb.hold.id(), climb.frame()? * climb.anchor * climb.shown));
        }
        let hold = hand
            .held
            .map_or_else(|| self.body_hold(hand.id()), |body| self.hold_on(body))?;
        let index = hold
            .holders
            .iter()
            .position(|holder| holder.hand == hand.id())?;
        let Placement { pose, .. } = world
            .bodies
            .placement(hold.body)
            .filter(|_| !hold.state.grasp.is_easing_at(index))?;
        Some((
            hold.body.id,
            pose * hold.holders[index]
                .shown
                .unwrap_or(hold.state.grasp.offsets()[index]),
        ))
    }
}
