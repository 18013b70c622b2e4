//! All that Heft knows about one body or area, and all that it has borrowed from it.

use std::mem::discriminant;

use glam::Mat3;
use godot::classes::{Area3D, CollisionObject3D, RigidBody3D};
use godot::prelude::*;

use super::display::Display;
use super::overrides::{ExceptionReason, Override, Overrides};
use super::profile::GrabProfile;
use crate::engine::{self, ColliderCache, Movable, NodeRef, Physics, ShapeOwner};

/// Under a fifth of a second, and rare enough that many bodies cost little.
const RECENT_TICKS: u64 = 16;

/// What moves and draws a body, from the lowest priority to the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub enum Controller {
    Engine,
    /// The engine moves it, and it is drawn with the held body that it rides on.
    Passenger,
    /// It is joined to a held or thrown body.
    Assembly,
    /// It has just been let go.
    Flight,
    /// The field of this glove or pearl.
    Field(InstanceId),
    /// A pearl that is suspended or recalled.
    Pearl,
    /// It is in a socket, or stuck in something.
    Seat,
    Hand,
    /// It never leaves its path. Hands only pull on it.
    Mechanism,
}

impl Controller {
    /// Whether the solver moves the body, along a path that it has swept.
    pub fn is_swept(self) -> bool {
        matches!(self, Self::Hand | Self::Flight | Self::Assembly)
    }

    pub fn outranks(self, other: Self) -> bool {
        discriminant(&self) != discriminant(&other) && self > other
    }
}

/// Nothing announces an edit of a body's shapes, so a collider is compared with the server when
/// it is asked for and is older than this.
#[derive(Clone, Copy)]
pub enum Freshness {
    /// From this tick, for a body that is about to be swept.
    Current,
    /// From the last few, for one that is only being watched.
    Recent,
}

pub struct BodyRecord {
    /// `None` unless hands can take it.
    pub grab: Option<GrabProfile>,
    /// A node that signals its hits, whether or not it is grabbable.
    pub striker: Option<InstanceId>,
    pub overrides: Overrides,
    pub(super) display: Option<Display>,
    node: NodeRef<CollisionObject3D>,
    movable: Option<Movable>,
    owner: ShapeOwner,
    controller: Controller,
    collider: ColliderCache,
}

impl BodyRecord {
    /// `old` is its record from before it left the tree. One that is reparented inside the player
    /// must go on passing through them.
    pub(super) fn new(node: NodeRef<CollisionObject3D>, old: Option<Self>) -> Option<Self> {
        let (id, rid) = (node.id(), node.get()?.get_rid());
        let mut overrides = old.map_or_else(|| Overrides::new(id, rid), |old| old.overrides);
        overrides.clear(|borrowed| !borrowed.is_exception(ExceptionReason::Player));
        Some(Self {
            grab: None,
            striker: None,
            overrides,
            display: None,
            node,
            movable: Movable::of(id),
            owner: ShapeOwner {
                rid,
                node: Some(id),
                is_area: engine::node::<Area3D>(id).is_some(),
            },
            controller: Controller::Engine,
            collider: ColliderCache::default(),
        })
    }

    pub fn id(&self) -> InstanceId {
        self.node.id()
    }

    pub fn rid(&self) -> Rid {
        self.owner.rid
    }

    pub fn is_area(&self) -> bool {
        self.owner.is_area
    }

    pub fn node(&self) -> Option<&Gd<CollisionObject3D>> {
        self.node.get()
    }

    pub fn rigid_node(&self) -> Option<&Gd<RigidBody3D>> {
        match self.movable()? {
            Movable::Rigid(node) => Some(node),
            Movable::Bone(_) => None,
        }
    }

    pub fn movable(&self) -> Option<&Movable> {
        self.node.get().and(self.movable.as_ref())
    }

    pub fn controller(&self) -> Controller {
        self.controller
    }

    /// Its enabled shapes, scaled by `stretch`.
    pub fn collider(
        &mut self,
        physics: &mut Physics,
        stretch: Mat3,
        freshness: Freshness,
    ) -> &ColliderCache {
        let max_age = match freshness {
            Freshness::Current => 0,
            Freshness::Recent => RECENT_TICKS - 1,
        };
        let is_empty = self.collider.shape_count() == 0;
        let is_fresh = |tick: u64| physics.tick - tick <= if is_empty { 0 } else { max_age };
        self.collider.set_stretch(stretch);
        if !self.collider.checked_at.is_some_and(is_fresh)
            && let Some(node) = self.node.get()
        {
            self.collider
                .check(self.owner, Some(node), &mut physics.shapes);
        }
        &self.collider
    }

    pub(super) fn is_present(&self) -> bool {
        self.node.get().is_some()
    }

    /// What the last controller borrowed for moving and drawing the body is given back.
    pub(super) fn set_controller(&mut self, controller: Controller) {
        self.overrides.clear(Override::is_mode);
        self.stop_showing();
        self.controller = controller;
        if controller != Controller::Engine {
            self.display = self.movable().map(|node| Display::new(node));
        }
    }
}
