//! The border with Godot: reading its bodies, shapes and trackers, and writing to them.

mod boundaries;
mod colliders;
pub mod convert;
mod follower;
mod lookup;
mod movers;
mod obstacles;
mod physics;
mod puppet;
mod queries;
mod releases;
mod rigid;
mod shapes;
mod tracker;
mod trigger;

pub use follower::{Follower, HAPTIC_ACTION};
pub use lookup::node;
pub use movers::{Movers, Ticket};
pub use obstacles::are_excepted;
pub use physics::{Found, Physics, Search};
pub use puppet::Puppet;
pub use releases::Releases;
pub use rigid::Rigid;
pub use trigger::Trigger;

use godot::prelude::*;

/// The parent of a node, then its parent, and so on.
pub fn ancestors(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_parent(), |node| node.get_parent())
}

/// The physics space that a node is in.
pub fn space_of(node: &Node3D) -> Rid {
    let world = node.is_inside_tree().then(|| node.get_world_3d()).flatten();
    world.map_or(Rid::Invalid, |world| world.get_space())
}
