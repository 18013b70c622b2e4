//! Draws a body where it is going, and not where the engine last left its node.

use godot::classes::physics_server_3d::BodyState;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use super::convert::Placement;
use crate::interpolation::Uninterpolated;

/// A node that has gone this far within its parent, and without its body, was moved by the game.
const MIN_LEAP: f32 = 0.5;

/// A body's node is a whole step behind its body when a frame is drawn. This moves the node alone,
/// with all its children; the engine puts it back before the next `_physics_process`.
/// What it borrows is given back when it is dropped.
pub struct Puppet {
    node: Gd<Node3D>,
    parent: Option<(Gd<Node3D>, Transform3D)>,
    uninterpolated: Uninterpolated,
    /// Its last local position, while the server does not hear of its moves.
    deafened_at: Option<Vector3>,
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
            uninterpolated: Uninterpolated::default(),
            deafened_at: None,
        }
    }

    /// Call in each tick before reading a rigid body. Godot teleports a body whenever its parent
    /// moves, which would drag a held one through walls.
    pub fn ignore_parent(&mut self) {
        self.pass_on_leap();
        let moved =
            |(parent, was): &mut (Gd<Node3D>, Transform3D)| parent.get_global_transform() != *was;
        if self.parent.take_if(moved).is_none() || !self.node.is_transform_notification_enabled() {
            return;
        }
        if let Some(body) = self.body()
            && let Some(mut state) =
                PhysicsServer3D::singleton().body_get_direct_state(body.get_rid())
        {
            let simulated = state.get_transform();
            self.node.force_update_transform();
            // Through the server too, whose queue is behind when physics has its own thread.
            put(&body, simulated);
            state.set_transform(simulated);
            self.node.set_notify_transform(false);
            self.deafened_at = Some(self.node.get_position());
        }
    }

    pub fn show(&mut self, placement: &Placement) {
        if !placement.pose.is_finite() {
            return;
        }
        self.uninterpolated.keep(&mut self.node);
        // A move that the game made must reach the server before this one hides it.
        self.pass_on_leap();
        let node: &mut Node3D = &mut self.node;
        node.force_update_transform();
        node.set_ignore_transform_notification(true);
        node.set_global_transform(placement.transform());
        node.set_ignore_transform_notification(false);
        if let Some(position) = &mut self.deafened_at {
            *position = node.get_position();
        }
    }

    /// A respawn must still reach the server, though the moves of a parent do not.
    fn pass_on_leap(&mut self) {
        let Some(last) = &mut self.deafened_at else {
            return;
        };
        let position = self.node.get_position();
        if std::mem::replace(last, position).distance_to(position) > MIN_LEAP
            && let Some(body) = self.body()
            && let Ok(simulated) = PhysicsServer3D::singleton()
                .body_get_state(body.get_rid(), BodyState::TRANSFORM)
                .try_to::<Transform3D>()
            && simulated.origin.distance_to(body.get_global_position()) > MIN_LEAP
        {
            put(&body, body.get_global_transform());
        }
    }

    fn body(&self) -> Option<Gd<RigidBody3D>> {
        super::node(self.node.instance_id_unchecked())
    }
}

impl Drop for Puppet {
    fn drop(&mut self) {
        if !self.node.is_instance_valid() {
            return;
        }
        if self.deafened_at.is_some() {
            self.node.set_notify_transform(true);
        }
        // The engine never puts a frozen body's node back, so it stays where it was drawn.
        if let Some(body) = self.body()
            && body.is_freeze_enabled()
            && body.is_inside_tree()
        {
            put(&body, body.get_global_transform());
        }
    }
}

fn put(body: &Gd<RigidBody3D>, transform: Transform3D) {
    if transform.is_finite() {
        PhysicsServer3D::singleton().body_set_state(
            body.get_rid(),
            BodyState::TRANSFORM,
            &transform.to_variant(),
        );
    }
}
