//! Settings that are borrowed from a game's node. Each is given back when it is cleared, and all of
//! them when their list is dropped.

use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{CollisionObject3D, RigidBody3D};
use godot::prelude::*;

use crate::engine::{self, Borrowed, Movable, server};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExceptionReason {
    /// The other body is part of the player who has this one, or had it lately.
    Player,
    /// This one is a mechanism that was built into the other.
    Housing,
    /// The two are one thing for now: welded, seated or skewered.
    Joined,
    /// They were, and are not yet apart.
    Parting,
    /// For a step in which the engine would make a false contact, or take a jump for a velocity.
    Ghost,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Override {
    /// In the server alone, so that the node's `freeze` stays the game's.
    Mode(BodyMode),
    /// Interpolation would only delay a node that is placed for each frame's own time.
    NoInterpolation,
    /// The server does not hear of the node's moves.
    NoTransformNotification,
    NoContinuousCollision,
    NoSleep,
    /// It is on no layer and has no mask, in the server alone.
    NoCollision,
    Exception {
        other: Rid,
        node: Option<InstanceId>,
        reason: ExceptionReason,
    },
}

impl Override {
    pub fn is_mode(&self) -> bool {
        matches!(self, Self::Mode(_))
    }

    pub fn is_exception(&self, wanted: ExceptionReason) -> bool {
        matches!(self, Self::Exception { reason, .. } if *reason == wanted)
    }
}

pub struct Overrides {
    node: InstanceId,
    /// Invalid for a node that is no body.
    rid: Rid,
    active: Vec<Override>,
}

impl Overrides {
    pub fn new(node: InstanceId, rid: Rid) -> Self {
        Self {
            node,
            rid,
            active: Vec::new(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Override> {
        self.active.iter()
    }

    pub fn has(&self, wanted: Override) -> bool {
        self.active.contains(&wanted)
    }

    pub fn excepts(&self, body: Rid) -> bool {
        self.active
            .iter()
            .any(|each| matches!(each, Override::Exception { other, .. } if *other == body))
    }

    /// The bodies that it passes through for longer than one step.
    pub fn lasting_exceptions(&self) -> impl Iterator<Item = Rid> {
        self.active.iter().filter_map(|each| match each {
            Override::Exception { other, reason, .. } if *reason != ExceptionReason::Ghost => {
                Some(*other)
            }
            _ => None,
        })
    }

    /// A mode is written every time, because setting `freeze` or `lock_rotation` resets it.
    pub fn set(&mut self, wanted: Override) {
        if wanted.is_mode() {
            self.active.retain(|other| !other.is_mode());
        }
        if !self.has(wanted) && self.write(wanted, true).is_some() {
            self.active.push(wanted);
        }
    }

    /// Call before each move of `node`, since a game may turn interpolation on at any time.
    pub fn keep_uninterpolated(&mut self, node: &Node3D) {
        if node.is_physics_interpolated_and_enabled() {
            self.active
                .retain(|other| *other != Override::NoInterpolation);
            self.set(Override::NoInterpolation);
        }
    }

    pub fn clear(&mut self, which: impl Fn(&Override) -> bool) {
        while let Some(index) = self.active.iter().position(&which) {
            let ended = self.active.swap_remove(index);
            self.write(ended, false);
        }
    }

    /// `None` if the node has been freed.
    fn write(&mut self, setting: Override, is_on: bool) -> Option<()> {
        let (mut node, rid) = (engine::node::<Node3D>(self.node)?, self.rid);
        match setting {
            Override::Mode(mode) if is_on => server::set_mode(rid, mode),
            Override::Mode(_) => server::set_mode(rid, server::own_mode(&Movable::of(self.node)?)),
            Override::NoInterpolation if is_on => {
                Borrowed::Interpolation.remember(&mut node);
                node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
            }
            Override::NoInterpolation => Borrowed::Interpolation.restore(&mut node),
            Override::NoTransformNotification => node.set_notify_transform(!is_on),
            Override::NoContinuousCollision => {
                let has_own = engine::node::<RigidBody3D>(self.node)
                    .is_some_and(|body| body.is_using_continuous_collision_detection());
                server::set_continuous_collision(rid, !is_on && has_own);
            }
            Override::NoCollision if is_on => server::set_layers(rid, 0, 0),
            Override::NoCollision => {
                let node = engine::node::<CollisionObject3D>(self.node)?;
                server::set_layers(rid, node.get_collision_layer(), node.get_collision_mask());
            }
            Override::NoSleep => {
                server::set_can_sleep(rid, !is_on && Movable::of(self.node)?.can_sleep());
            }
            // The server has one exception, however many reasons there are for it.
            Override::Exception { other, .. } if self.excepts(other) => {}
            Override::Exception { other, .. } => server::set_exception(rid, other, is_on),
        }
        Some(())
    }
}

impl Drop for Overrides {
    fn drop(&mut self) {
        self.clear(|_| true);
    }
}
