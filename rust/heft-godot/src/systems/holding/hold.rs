//! A body in one or two hands.

use glam::Mat3;
use godot::classes::RigidBody3D;
use godot::prelude::*;
use heft_core::grip::{ContactHaptics, HoldState, PerHand, Strength};
use heft_core::math::{Pose, Velocity};
use heft_core::tracking::Motion;

use super::hand::{Hand, is_at_work};
use super::points::GrabPoint;
use crate::engine::Placement;
use crate::engine::convert::vec3;
use crate::world::{BodyHandle, GrabProfile, SolverKey, World};

#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub hand: InstanceId,
    pub point: Option<GrabPoint>,
}

pub struct Hold {
    pub body: BodyHandle,
    pub profile: GrabProfile,
    pub state: HoldState,
    pub key: Option<SolverKey>,
    /// One or two, in the order of the state's grasp.
    pub(super) holders: Vec<Holder>,
    pub(super) stretch: Mat3,
    /// Where the hands would have it, as last drawn.
    pub(super) ghost_pose: Pose,
    pub(super) haptics: ContactHaptics,
}

impl Hold {
    pub(super) fn new(
        body: BodyHandle,
        node: &RigidBody3D,
        profile: GrabProfile,
        placement: Placement,
    ) -> Self {
        let velocity = Velocity::new(
            vec3(node.get_linear_velocity()),
            vec3(node.get_angular_velocity()),
        );
        Self {
            body,
            state: HoldState::new(profile.hold, placement.pose, velocity),
            profile,
            key: None,
            holders: Vec::new(),
            stretch: placement.stretch,
            ghost_pose: placement.pose,
            haptics: ContactHaptics::default(),
        }
    }

    /// Whether the hands move and draw it. If not, it has a system of its own for that.
    pub(super) fn is_driven(&self) -> bool {
        self.profile.coupling().is_driven()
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
pub(super) fn grabbable(
    body: BodyHandle,
    world: &World,
) -> Option<(&Gd<RigidBody3D>, &GrabProfile)> {
    let record = world.bodies.get(body)?;
    record.rigid_node().zip(record.grab.as_ref())
}

/// Whether a hand can have the body now. A pause takes nothing out of a hand.
pub(super) fn is_available(body: BodyHandle, world: &World) -> bool {
    grabbable(body, world).is_some_and(|(node, profile)| {
        let node = &**node;
        profile.enabled && !node.is_freeze_enabled() && is_at_work(node, world.paused)
    })
}
