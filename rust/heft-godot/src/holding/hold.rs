//! A body in one or two hands.

use glam::Vec3;
use godot::prelude::*;
use heft_core::grip::{Grasp, PerHand, Strength};
use heft_core::math::{Pose, Velocity};
use heft_core::tracking::{Jump, Motion};

use super::grabbable::{GrabPoint, Grabbable};
use super::hand::Hand;
use super::passengers::Passengers;
use crate::departures::has_left;
use crate::engine::convert::{Placement, vec3};
use crate::engine::{Puppet, Ticket};

#[derive(Clone, Copy)]
pub struct Holder {
    pub hand: InstanceId,
    pub(super) point: Option<GrabPoint>,
}

pub struct Hold {
    pub id: InstanceId,
    pub body: Grabbable,
    /// One or two, in the order of `grasp`.
    pub holders: Vec<Holder>,
    pub grasp: Grasp,
    /// Whether something keeps it from where the hands would have it.
    pub blocked: bool,
    /// What a sword's springs were last multiplied by.
    pub wrist_strength: f32,
    pub(super) space: Rid,
    /// `None` for a mechanism, which draws itself.
    pub(super) puppet: Option<Puppet>,
    pub(super) passengers: Passengers,
    pub(super) ticket: Option<Ticket>,
    pub(super) placement: Placement,
    /// Where the hands would have it, as last drawn.
    pub(super) ghost_pose: Pose,
    /// A jump that has not been acted on, because no step has run since.
    pub(super) jump: Option<Jump>,
    pub(super) last: LastTick,
    pub(super) seconds_too_far: f32,
    pub(super) seconds_with_one_hand: f32,
    pub(super) seconds_since_pulse: f32,
}

/// What the latest step made of the body.
#[derive(Clone, Copy, Default)]
pub(super) struct LastTick {
    /// `None` before the first step.
    pub target: Option<Pose>,
    pub center: Vec3,
    pub velocity: Velocity,
    /// What the rig alone gave its centre of mass.
    pub rig_velocity: Velocity,
    pub carried_share: f32,
    /// The furthest that any part of it ended from its target.
    pub miss: f32,
}

impl Hold {
    pub(super) fn new(body: Grabbable, placement: Placement) -> Self {
        let node = &body.node;
        let velocity = Velocity::new(
            vec3(node.get_linear_velocity()),
            vec3(node.get_angular_velocity()),
        );
        Self {
            id: node.instance_id(),
            holders: Vec::new(),
            grasp: Grasp::default(),
            blocked: false,
            wrist_strength: 1.0,
            space: crate::engine::space_of(node),
            puppet: (!body.is_mechanism()).then(|| Puppet::new(node.clone().upcast())),
            passengers: Passengers::default(),
            ticket: None,
            placement,
            ghost_pose: placement.pose,
            jump: None,
            last: LastTick {
                velocity,
                ..LastTick::default()
            },
            seconds_too_far: 0.0,
            seconds_with_one_hand: f32::INFINITY,
            seconds_since_pulse: 0.0,
            body,
        }
    }

    /// Its hands among `hands`. `None` if it or one of them has left the tree in this step.
    pub(super) fn hands<'a>(&self, hands: &'a [Hand]) -> Option<PerHand<&'a Hand>> {
        let is_whole =
            !has_left(self.id) && !self.holders.iter().any(|holder| has_left(holder.hand));
        self.hands_even_if_gone(hands).filter(|_| is_whole)
    }

    /// A hand is let go before it is removed, so they are always there.
    pub(super) fn hands_even_if_gone<'a>(&self, hands: &'a [Hand]) -> Option<PerHand<&'a Hand>> {
        let find = |holder: &Holder| hands.iter().find(|hand| hand.id == holder.hand);
        Some([find(self.holders.first()?)?, find(self.holders.last()?)?])
    }

    pub(super) fn strength(&self, hands: &PerHand<&Hand>) -> Strength {
        hands[..self.holders.len()]
            .iter()
            .map(|hand| hand.strength())
            .fold(Strength::default(), |sum, hand| Strength {
                force: sum.force + hand.force,
                torque: sum.torque + hand.torque,
            })
    }
}

pub(super) fn motions<'a>(hands: &PerHand<&'a Hand>) -> PerHand<&'a Motion> {
    hands.map(|hand| hand.follower.model.motion())
}
