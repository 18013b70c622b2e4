//! Reads and writes a rigid body on a field's behalf.

use glam::Vec3;
use godot::classes::collision_object_3d::DisableMode;
use godot::classes::node::ProcessMode;
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::rigid_body_3d::FreezeMode;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use heft_core::dynamics::Mass;
use heft_core::field::Item;
use heft_core::math::{Velocity, rotate_tensor};

use crate::engine::convert::{Placement, vec3, vector3};
use crate::engine::{Physics, Rigid, ancestors};
use crate::nodes::WhaliumComponent;

/// Gives a body the mode that its node's own settings call for.
pub fn restore_mode(node: &Gd<RigidBody3D>) {
    let parked = node.get_disable_mode() == DisableMode::MAKE_STATIC
        && node.is_inside_tree()
        && is_disabled(node);
    let mode = match (node.is_freeze_enabled(), node.get_freeze_mode()) {
        _ if parked => BodyMode::STATIC,
        (true, FreezeMode::KINEMATIC) => BodyMode::KINEMATIC,
        (true, _) => BodyMode::STATIC,
        (false, _) if node.is_lock_rotation_enabled() => BodyMode::RIGID_LINEAR,
        (false, _) => BodyMode::RIGID,
    };
    PhysicsServer3D::singleton().body_set_mode(node.get_rid(), mode);
}

/// `can_process` is false in a pause too, which does not disable a body.
fn is_disabled(node: &Node) -> bool {
    let above = ancestors(node).map(|node| node.get_process_mode());
    let mut modes = std::iter::once(node.get_process_mode()).chain(above);
    modes.find(|mode| *mode != ProcessMode::INHERIT) == Some(ProcessMode::DISABLED)
}

pub fn set_velocity(node: &mut Gd<RigidBody3D>, velocity: Velocity) {
    if velocity.is_finite() {
        node.set_linear_velocity(vector3(velocity.linear));
        node.set_angular_velocity(vector3(velocity.angular));
    }
}

/// Fills `item` from a body.
pub fn describe(node: &Gd<RigidBody3D>, rigid: &Rigid, physics: &mut Physics, item: &mut Item) {
    item.collider.clear();
    physics.read_collider(
        &node.clone().upcast(),
        rigid.placement.stretch,
        &mut item.collider,
    );
    describe_motion(node, rigid, item);
}

/// Leaves the item's shape as it is. Its inertia is that of its bounds, since the engine reports
/// none for a body that is welded or has its rotation locked.
pub fn describe_motion(node: &Gd<RigidBody3D>, rigid: &Rigid, item: &mut Item) {
    let size = item
        .collider
        .bounds()
        .map_or(Vec3::ZERO, |bounds| bounds.extents());
    let mut mass = Mass::of_box(node.get_mass(), size.max(Vec3::splat(0.01)));
    mass.inertia = rotate_tensor(mass.inertia, rigid.placement.pose.rotation);
    (item.id, item.pose, item.velocity) =
        (rigid.rid.to_u64(), rigid.placement.pose, rigid.velocity);
    (item.center, item.grip, item.mass) = (rigid.center, rigid.center, mass);
}

/// Where a component's socket is on its body, in the body's unscaled space.
pub fn socket(component: &Gd<WhaliumComponent>, body: &Gd<RigidBody3D>) -> Option<Vec3> {
    let socket = component.bind().pick_up_socket.get()?;
    // One that does not move with the body would be chased for ever.
    if !socket.is_inside_tree()
        || !(body.is_ancestor_of(&socket) || socket == body.clone().upcast())
    {
        return None;
    }
    let pose = Placement::of_node(body)?.pose;
    Some(pose.inverse_transform_point(vec3(socket.get_global_position())))
        .filter(|grip| grip.length() < 1e4)
}
