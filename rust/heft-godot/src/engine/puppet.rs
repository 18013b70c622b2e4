//! Draws a body where it is going, and not where the engine last left its node.

use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use super::convert::Placement;

/// A body's node is a whole step behind its body when a frame is drawn. This moves the node alone,
/// with all its children; the engine puts it back before the next `_physics_process`.
/// What it borrows is given back when it is dropped.
pub struct Puppet {
    node: Gd<Node3D>,
    parent: Option<(Gd<Node3D>, Transform3D)>,
    interpolation: Option<PhysicsInterpolationMode>,
    deafened: bool,
}

impl Puppet {
    /// The node must be in the tree, and the puppet dropped when it leaves.
    pub fn new(node: Gd<Node3D>) -> Self {
        let parent = node.get_parent_node_3d().map(|parent| {
            let transform = parent.get_global_transform();
            (parent, transform)
        });
        Self {
            node,
            parent,
            interpolation: None,
            deafened: false,
        }
    }

    /// Call in each tick before reading a rigid body. Godot teleports a body whenever its parent
    /// moves, which would drag a held one through walls.
    pub fn ignore_parent(&mut self) {
        let moved =
            |(parent, was): &mut (Gd<Node3D>, Transform3D)| parent.get_global_transform() != *was;
        if self.parent.take_if(moved).is_none() || !self.node.is_transform_notification_enabled() {
            return;
        }
        if let Ok(body) = self.node.clone().try_cast::<RigidBody3D>()
            && let Some(mut state) =
                PhysicsServer3D::singleton().body_get_direct_state(body.get_rid())
        {
            let simulated = state.get_transform();
            self.node.force_update_transform();
            // Through the server too, whose queue is behind when physics has its own thread.
            PhysicsServer3D::singleton().body_set_state(
                body.get_rid(),
                BodyState::TRANSFORM,
                &simulated.to_variant(),
            );
            state.set_transform(simulated);
            self.node.set_notify_transform(false);
            self.deafened = true;
        }
    }

    pub fn show(&mut self, placement: &Placement) {
        if !placement.pose.is_finite() {
            return;
        }
        if self.interpolation.is_none() && self.node.is_physics_interpolated_and_enabled() {
            self.interpolation = Some(self.node.get_physics_interpolation_mode());
            self.node
                .set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        }
        // A move that the game made must reach the server before this one hides it.
        self.node.force_update_transform();
        self.node.set_ignore_transform_notification(true);
        self.node.set_global_transform(placement.transform());
        self.node.set_ignore_transform_notification(false);
    }
}

impl Drop for Puppet {
    fn drop(&mut self) {
        if !self.node.is_instance_valid() {
            return;
        }
        if let Some(mode) = self.interpolation {
            self.node.set_physics_interpolation_mode(mode);
        }
        if self.deafened {
            self.node.set_notify_transform(true);
        }
    }
}
