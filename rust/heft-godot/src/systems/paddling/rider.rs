//! The node that a board carries.

use godot::prelude::*;
use heft_core::math::Pose;
use heft_core::paddling::Ride;

use crate::engine::Placement;
use crate::world::Overrides;

/// It stays the rider through a reparent, so its node is checked before each use.
pub(super) struct Rider {
    pub node: Gd<Node3D>,
    ride: Ride,
    placement: Placement,
    /// Its local transform as last written. Any other is the game's doing.
    written: Transform3D,
    overrides: Overrides,
}

impl Rider {
    /// `None` if it has left the tree, or its transform is not finite.
    pub fn mount(node: Gd<Node3D>, board: &Pose) -> Option<Self> {
        let node = Some(node).filter(|node| node.is_instance_valid() && node.is_inside_tree())?;
        let placement = Placement::of_node(&node)?;
        Some(Self {
            ride: Ride::new(board, &placement.pose),
            placement,
            written: node.get_transform(),
            overrides: Overrides::new(node.instance_id(), Rid::Invalid),
            node,
        })
    }

    pub fn was_moved(&self) -> bool {
        self.node.get_transform() != self.written
    }

    /// Takes its present pose as its place on the board, as that was last shown.
    pub fn accept_move(&mut self) {
        if self.is_in_tree()
            && let Some(placement) = Placement::of_node(&self.node)
        {
            self.placement = placement;
            self.ride.move_to(&placement.pose);
        }
    }

    /// Where it would be on a board at `board`.
    pub fn seat_on(&mut self, board: &Pose, sway: f32) -> Pose {
        self.ride.place(board, sway)
    }

    pub fn place(&mut self, board: &Pose, sway: f32) {
        if !self.is_in_tree() {
            return;
        }
        self.overrides.keep_uninterpolated(&self.node);
        self.placement.pose = self.seat_on(board, sway);
        self.node.set_global_transform(self.placement.transform());
        self.written = self.node.get_transform();
    }

    fn is_in_tree(&self) -> bool {
        self.node.is_instance_valid() && self.node.is_inside_tree()
    }
}

impl Drop for Rider {
    fn drop(&mut self) {
        if self.is_in_tree() && !self.was_moved() {
            let upright = self.placement.at(self.ride.upright());
            self.node.set_global_transform(upright.transform());
        }
    }
}
