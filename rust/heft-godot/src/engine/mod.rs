//! The border with Godot. Every call to its servers is made here, and nothing here knows a Heft class.

mod boundaries;
pub mod character;
mod colliders;
pub mod convert;
mod joint_nodes;
mod lookup;
mod movable;
mod near_shapes;
mod node_ref;
mod obstacles;
pub mod openxr;
mod physics;
mod queries;
mod read_ahead;
pub mod report;
mod rigid;
mod saved;
mod sensor;
pub mod server;
mod server_joint;
mod shapes;
pub mod time;
pub mod xr;

use godot::classes::node::ProcessMode;
use godot::classes::{AnimatableBody3D, Os, StaticBody3D};
use godot::prelude::*;

pub use colliders::{ColliderCache, ShapeOwner};
pub use convert::Placement;
pub use joint_nodes::{JointNode, JointSetup};
pub use lookup::node;
pub use movable::Movable;
pub use node_ref::NodeRef;
pub use obstacles::describe_platform;
pub use physics::{Found, Physics, Search};
pub use rigid::{Rigid, describe_layers, describe_material};
pub use saved::Borrowed;
pub use sensor::Sensor;
pub use server_joint::ServerJoint;

/// The parent of a node, then its parent, and so on.
pub fn ancestors(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_parent(), |node| node.get_parent())
}

/// A node and then its ancestors.
pub fn lineage(node: &Gd<impl Inherits<Node>>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node.clone().upcast::<Node>()), |node| {
        node.get_parent()
    })
}

/// The first `T` among a node and its ancestors.
pub fn nearest<T: Inherits<Node>>(node: &Gd<impl Inherits<Node>>) -> Option<Gd<T>> {
    lineage(node).find_map(|node| node.try_cast().ok())
}

/// Whether `inner` is `outer` or one of its descendants.
pub fn contains(outer: &Gd<impl Inherits<Node>>, inner: &Gd<impl Inherits<Node>>) -> bool {
    outer.instance_id() == inner.instance_id()
        || outer
            .upcast_ref::<Node>()
            .is_ancestor_of(&inner.clone().upcast::<Node>())
}

/// Whether the game has disabled a node. `can_process` is false in a pause too.
pub fn is_disabled(node: &Gd<impl Inherits<Node>>) -> bool {
    lineage(node)
        .map(|node| node.get_process_mode())
        .find(|mode| *mode != ProcessMode::INHERIT)
        == Some(ProcessMode::DISABLED)
}

/// The physics space that a node is in.
pub fn space_of(node: &Node3D) -> Rid {
    let world = node.is_inside_tree().then(|| node.get_world_3d()).flatten();
    world.map_or(Rid::Invalid, |world| world.get_space())
}

/// Godot's own answer. On Android, libraries are loaded on another thread than the game's.
pub fn is_main_thread() -> bool {
    thread_local! {
        static IS_MAIN: bool = Os::singleton().get_thread_caller_id() == Os::singleton().get_main_thread_id();
    }
    IS_MAIN.with(|is_main| *is_main)
}

/// A node's global transform as the engine will draw it.
pub fn drawn_transform<T: Inherits<Node3D>>(node: &Gd<T>, is_interpolated: bool) -> Transform3D {
    match is_interpolated {
        true => node
            .clone()
            .upcast_mut::<Node3D>()
            .get_global_transform_interpolated(),
        false => node.upcast_ref::<Node3D>().get_global_transform(),
    }
}

/// Whether it is a static body that is not meant to move.
pub fn is_scenery(id: InstanceId) -> bool {
    node::<StaticBody3D>(id).is_some() && node::<AnimatableBody3D>(id).is_none()
}
