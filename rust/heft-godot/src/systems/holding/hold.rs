//! A body in one or two hands.

use glam::Mat3;

use godot::prelude::*;
use heft_core::dynamics::AxisLocks;
use heft_core::grip::{ContactHaptics, HoldState, PerHand, Strength};
use heft_core::math::Pose;
use heft_core::tracking::Motion;

use super::hand::{Hand, is_at_work};
use super::points::GrabPoint;
use crate::engine::{Movable, Placement};
use crate::world::{BodyHandle, GrabProfile, SolverKey, World};

#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub hand: InstanceId,
    pub point: Option<GrabPoint>,
    /// Where the hand is shown in the body's space, if that is not where it pulls.
    pub shown: Option<Pose>,
}

impl Holder {
    pub fn new(hand: InstanceId, point: Option<GrabPoint>) -> Self {
        Self {
            hand,
            point,
            shown: None,
        }
    }
}

pub struct Hold {
    pub body: BodyHandle,
    pub profile: GrabProfile,
    pub state: HoldState,
    pub key: Option<SolverKey>,
    /// One or two, in the order of the state's grasp.
    pub(super) holders: Vec<Holder>,
    pub(super) stretch: Mat3,
    pub(super) locks: AxisLocks,
    /// A hand's own signals name nothing but a `RigidBody3D`.
    pub(super) is_rigid: bool,
    /// Where the hands would have it, as last drawn.
    pub(super) ghost_pose: Pose,
    pub(super) haptics: ContactHaptics,
    /// The speed of an impact of another part of its assembly.
    pub(super) felt_impact: Option<f32>,
    /// Whether it has been left behind by hands that keep it.
    pub(super) must_return: bool,
    /// Whether it has had a way to its player since it was taken.
    pub(super) has_been_free: bool,
}

impl Hold {
    pub(super) fn new(
        body: BodyHandle,
        node: &Movable,
        profile: GrabProfile,
        placement: Placement,
    ) -> Self {
        Self {
            body,
            state: HoldState::new(profile.hold, placement.pose, node.velocity()),
            locks: node.locks(),
            is_rigid: matches!(node, Movable::Rigid(_)),
            profile,
            key: None,
            holders: Vec::new(),
            stretch: placement.stretch,
            ghost_pose: placement.pose,
            haptics: ContactHaptics::default(),
            felt_impact: None,
            must_return: false,
            has_been_free: false,
        }
    }

    /// Whether the hands move and draw it. If not, it has a system of its own for that.
    pub(super) fn is_driven(&self) -> bool {
        self.profile.coupling().is_driven()
    }

    pub(super) fn is_present(&self, world: &World) -> bool {
        grabbable(self.body, world).is_some()
    }

    pub(super) fn placed_at(&self, pose: Pose) -> Placement {
        Placement {
            pose,
            stretch: self.stretch,
        }
    }

    /// Its hands among `hands`. A hand is let go before it is removed, so they are always there.
    pub(super) fn hands<'a>(&self, hands: &'a [Hand]) -> Option<PerHand<&'a Hand>> {
        let find = |holder: &Holder| hands.iter().find(|hand| hand.id() == holder.hand);
        Some([find(self.holders.first()?)?, find(self.holders.last()?)?])
    }

    pub(super) fn strength(&self, hands: &PerHand<&Hand>) -> Strength {
        hands[..self.holders.len()]
            .iter()
            .map(|hand| hand.profile.strength)
            .sum()
    }
}

pub(super) fn motions<'a>(hands: &PerHand<&'a Hand>) -> PerHand<&'a Motion> {
    hands.map(|hand| hand.tracker.model.motion())
}

/// The node and profile of a body that hands could take, were it switched on.
pub(super) fn grabbable(body: BodyHandle, world: &World) -> Option<(&Movable, &GrabProfile)> {
    let record = world.bodies.get(body)?;
    record.movable().zip(record.grab.as_ref())
}

/// Whether a hand can have the body now. A pause takes nothing out of a hand.
pub(super) fn is_available(body: BodyHandle, world: &World) -> bool {
    grabbable(body, world).is_some_and(|(node, profile)| {
        profile.enabled && !node.is_frozen() && is_at_work(node, world.paused)
    })
}
