//! A `CharacterBody3D` that is moved by other rules than its own.

use glam::Vec3;
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{CapsuleShape3D, CharacterBody3D, CollisionShape3D};
use godot::prelude::*;

use super::convert::vector3;
use super::server;

/// That of its first capsule, without any scale.
pub fn capsule_radius(body: &CharacterBody3D) -> Option<f32> {
    let shapes = body.get_children();
    let mut shapes = shapes
        .iter_shared()
        .filter_map(|child| super::node::<CollisionShape3D>(child.instance_id()));
    shapes.find_map(|shape| {
        Some(
            shape
                .get_shape()?
                .try_cast::<CapsuleShape3D>()
                .ok()?
                .get_radius(),
        )
    })
}

/// A kinematic body has its move as its velocity, and would throw whatever it lands on.
pub fn teleport(body: &mut Gd<CharacterBody3D>, position: Vec3) {
    let rid = body.get_rid();
    server::set_mode(rid, BodyMode::STATIC);
    body.set_global_position(vector3(position));
    server::set_transform(rid, body.get_global_transform());
    server::set_mode(rid, BodyMode::KINEMATIC);
    // Godot Physics takes the first pose of a kinematic body as a jump.
    server::set_transform(rid, body.get_global_transform());
    body.reset_physics_interpolation();
}

/// Makes its `is_on_floor()` true or false, which only a move of its own can do.
pub fn set_on_floor(body: &mut Gd<CharacterBody3D>, is_on_floor: bool) {
    if body.is_on_floor() != is_on_floor {
        let (transform, velocity) = (body.get_global_transform(), body.get_velocity());
        body.set_velocity(Vector3::UP * if is_on_floor { -20.0 } else { 1.0 });
        body.move_and_slide();
        body.set_global_transform(transform);
        body.set_velocity(velocity);
    }
}
