//! Draws held bodies with the hands, which are newer than the last tick, and their ghosts.

use godot::prelude::*;
use heft_core::grip::PerHand;
use heft_core::math::{Pose, blend};
use heft_core::tracking::{Clock, Reading};

use super::hand::Hand;
use super::hold::{Hold, motions};
use super::{Holding, present};
use crate::departures::has_left;
use crate::engine::{self, Movers, Physics, Search};
use crate::runtime::Runtime;

/// A body within the first distance of its target is drawn as the hand moves. Past the second it
/// has a motion of its own, and is drawn as that would carry on.
const KEEPING_UP: [f32; 2] = [0.002, 0.02];

impl Runtime {
    /// Puts held bodies' nodes where this tick ends, for whatever reads them before they are drawn.
    pub fn show_held_at_tick(&mut self) {
        for hold in self
            .holding
            .holds
            .iter_mut()
            .filter(|hold| hold.last.target.is_some() && !has_left(hold.id))
        {
            if let Some(puppet) = &mut hold.puppet {
                puppet.show(&hold.placement);
            }
        }
    }

    pub fn draw_held(&mut self, interpolating: bool) {
        let holding = &mut self.holding;
        for index in 0..holding.holds.len() {
            let hold = &mut holding.holds[index];
            let Some(hands) = hold.hands(&holding.hands) else {
                continue;
            };
            let first = hands[0].follower.read_drawn(interpolating);
            let last = if hold.holders.len() > 1 {
                hands[1].follower.read_drawn(interpolating)
            } else {
                first
            };
            let view = View::new(hold, &hands, [first, last], &self.clock);
            if let Some(pose) = drawn_pose(
                hold,
                &hands,
                &view,
                &mut self.movers,
                &mut self.physics,
                &self.clock,
            ) && let (Some(puppet), Some(ticket)) = (&mut hold.puppet, hold.ticket)
            {
                puppet.show(&hold.placement.at(pose));
                let shift = pose * hold.placement.pose.inverse();
                if !view.mid_teleport {
                    hold.passengers
                        .draw(&self.movers, ticket, &shift, self.clock.dt());
                }
            }
            hold.ghost_pose = view.ghost(hold);
        }
        holding.draw_ghosts();
        holding.draw_highlights(interpolating);
    }
}

impl Holding {
    fn draw_ghosts(&mut self) {
        for hand in present(&mut self.hands) {
            let is_first = |hold: &&Hold| {
                hold.holders
                    .first()
                    .is_some_and(|first| first.hand == hand.id)
            };
            // A ghost shows a player where their hand is, and a bot has no need of that.
            let blocked = (self.holds.iter().find(is_first)).filter(|hold| {
                hold.blocked
                    && !has_left(hold.id)
                    && !hand.follower.is_bot()
                    && hold.body.settings().show_ghost
            });
            match blocked {
                Some(hold) => {
                    let at = hold.placement.at(hold.ghost_pose).transform();
                    hand.ghost
                        .show(hand.id, hold.id, at, || self.materials.ghost());
                }
                None => hand.ghost.hide(),
            }
        }
    }

    fn draw_highlights(&mut self, interpolating: bool) {
        for hand in present(&mut self.hands) {
            let hovered = (hand.hovered)
                .filter(|body| !has_left(*body) && hand.node.bind().highlight_hovered.get());
            match hovered.and_then(engine::node::<Node3D>) {
                Some(mut body) => {
                    let at = match interpolating {
                        true => body.get_global_transform_interpolated(),
                        false => body.get_global_transform(),
                    };
                    hand.highlight.show(hand.id, body.instance_id(), at, || {
                        self.materials.highlight()
                    });
                }
                None => hand.highlight.hide(),
            }
        }
    }
}

/// Where the hands would have the body: at the last tick, after their own motion since, and
/// after the rig's as well.
struct View {
    at_tick: Pose,
    with_hands: Pose,
    with_rig: Pose,
    mid_teleport: bool,
}

impl View {
    fn new(hold: &Hold, hands: &PerHand<&Hand>, readings: PerHand<Reading>, clock: &Clock) -> Self {
        let motions = motions(hands);
        let locals = [0, 1].map(|index| {
            hands[index]
                .follower
                .model
                .drawn_local(&readings[index], clock)
        });
        Self {
            at_tick: hold.grasp.target(&motions.map(|motion| motion.end)),
            with_hands: hold
                .grasp
                .target(&[0, 1].map(|index| motions[index].rig_end * locals[index])),
            with_rig: hold
                .grasp
                .target(&[0, 1].map(|index| readings[index].rig * locals[index])),
            mid_teleport: hands[0].follower.model.is_mid_teleport(&readings[0], clock),
        }
    }

    /// A whole door turned with the wrist would mean nothing, so a mechanism's ghost only shifts.
    fn ghost(&self, hold: &Hold) -> Pose {
        if !hold.body.is_mechanism() {
            return self.with_rig;
        }
        let (pose, grip) = (hold.placement.pose, hold.grasp.grip());
        pose.append_translation(self.with_rig.transform_point(grip) - pose.transform_point(grip))
    }
}

fn drawn_pose(
    hold: &Hold,
    hands: &PerHand<&Hand>,
    view: &View,
    movers: &mut Movers,
    physics: &mut Physics,
    clock: &Clock,
) -> Option<Pose> {
    let (ticket, last, end) = (hold.ticket?, &hold.last, hold.placement.pose);
    let body = movers.body(ticket)?;
    let lead = hands[0].follower.model.lead(clock);
    let carried_on = (last.velocity - last.rig_velocity).advance(&end, last.center, lead);
    let trailing = ((last.miss - KEEPING_UP[0]) / (KEEPING_UP[1] - KEEPING_UP[0])).clamp(0.0, 1.0);
    let following = view.with_hands * view.at_tick.inv_mul(&end);
    // A body that is catching up will stop at the hand, so it is not drawn past it.
    let grip = |pose: &Pose| pose.transform_point(hold.grasp.grip());
    let (lag, gain) = (
        grip(&view.at_tick) - grip(&end),
        grip(&carried_on) - grip(&following),
    );
    let before_hand = if gain.dot(lag) > 0.0 {
        (lag.length() / gain.length()).min(1.0)
    } else {
        1.0
    };
    let own = blend(&following, &carried_on, trailing * before_hand);
    let wanted = blend(
        &own,
        &(view.with_rig * view.with_hands.inv_mul(&own)),
        last.carried_share,
    );
    if !view.mid_teleport {
        return movers.draw_towards(ticket, wanted, clock.lead());
    }
    if physics.threaded {
        return Some(wanted);
    }
    let exclude = [hold.body.rid];
    let player = hands[0].follower.player_at(wanted.translation.y);
    physics.find_free_pose(
        Search::bodies(hold.space, body.mask, &exclude),
        hold.id,
        &body.collider,
        &wanted,
        player,
    )
}
