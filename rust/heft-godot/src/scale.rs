//! How large the player and a node are.

use glam::{Mat3, Vec3};
use godot::classes::XrServer;
use godot::prelude::*;

/// The metres of the world in one of the player's.
pub fn world_scale() -> f32 {
    XrServer::singleton().get_world_scale() as f32
}

/// A node's scale along each of its own axes, without any mirroring.
pub fn axis_scales(stretch: Mat3) -> Vec3 {
    [stretch.x_axis, stretch.y_axis, stretch.z_axis]
        .map(Vec3::length)
        .into()
}
