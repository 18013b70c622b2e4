//! Physics interpolation would only delay a node that is placed for each frame's own time.

use godot::classes::node::PhysicsInterpolationMode;
use godot::prelude::*;

use crate::engine;

/// A node's interpolation mode while it is borrowed. It is given back when this is dropped.
#[derive(Default)]
pub struct Uninterpolated(Option<(InstanceId, PhysicsInterpolationMode)>);

impl Uninterpolated {
    /// Call before each move, since a game may turn interpolation on at any time.
    pub fn keep(&mut self, node: &mut Gd<Node3D>) {
        if self.0.is_none() && node.is_physics_interpolated_and_enabled() {
            self.0 = Some((node.instance_id(), node.get_physics_interpolation_mode()));
            node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        }
    }
}

impl Drop for Uninterpolated {
    fn drop(&mut self) {
        if let Some((node, mode)) = self.0
            && let Some(mut node) = engine::node::<Node>(node)
        {
            node.set_physics_interpolation_mode(mode);
        }
    }
}
