//! Checks that physics bodies share.

use godot::classes::{Camera3D, ClassDb, CollisionObject3D, PhysicalBone3D, RigidBody3D};
use godot::prelude::*;

use super::Warnings;
use super::scene::{self, is};
use crate::nodes::*;

/// Above the rounding of a transform that has been through a scene file.
const SCALE_TOLERANCE: f32 = 0.01;

impl Warnings {
    pub(super) fn check_grabbable(&self, body: &Gd<RigidBody3D>, grab_points_only: bool) {
        self.check_body(body);
        self.add_if(
            body.get_collision_layer() == 0,
            "Collision Layer is empty, so no hand finds it. Turn on a layer that the hand's \
             Collision Mask has.",
        );
        self.add_if(
            grab_points_only && !has_grab_point(body),
            "Grab Points Only is on, but it has no grab point. Add a HeftGrabPoint child, or turn \
             Grab Points Only off.",
        );
    }

    pub(super) fn check_body(&self, body: &Gd<RigidBody3D>) {
        self.add_if(
            !has_shape(body),
            "It has no shape, so nothing can touch it. Add a CollisionShape3D child that has a \
             Shape and is not disabled.",
        );
        self.add_if(
            body.is_freeze_enabled(),
            "Freeze is on, so Heft does not move it. Turn Freeze off, here or from a script.",
        );
        self.add_if(
            is_scaled(body),
            "It is scaled, and physics engines may drop a body's scale. Set its scale and that of \
             its parents to 1, and resize its shapes and meshes instead.",
        );
    }
}

pub fn has_shape(body: &Gd<RigidBody3D>) -> bool {
    let owners = body.get_shape_owners();
    owners.as_slice().iter().any(|&owner| {
        let owner = owner as u32;
        !body.is_shape_owner_disabled(owner) && body.shape_owner_get_shape_count(owner) > 0
    })
}

pub fn is_grabbable(node: &Gd<Node>) -> bool {
    let has_component = |node: &Gd<Node>| {
        node.get_children()
            .iter_shared()
            .any(|child| is::<HeftGrabbable>(&child))
    };
    has_grabbable_class(node)
        || has_component(node)
        || (is::<PhysicalBone3D>(node)
            && node
                .get_parent()
                .is_some_and(|simulator| has_component(&simulator)))
}

pub fn has_grabbable_class(node: &Gd<Node>) -> bool {
    // Every grabbable class has the members that they share, and a script cannot add to its class.
    is::<RigidBody3D>(node)
        && ClassDb::singleton().class_has_method(&StringName::from(&node.get_class()), "get_hands")
}

pub fn grabbable_layers(node: &Gd<Node>) -> Vec<u32> {
    scene::all::<CollisionObject3D>(node)
        .filter(|body| is_grabbable(&body.clone().upcast()))
        .map(|body| body.get_collision_layer())
        .collect()
}

pub fn cargo_layers(node: &Gd<Node>) -> Vec<u32> {
    scene::all::<WhaliumComponent>(node)
        .filter_map(|component| component.get_parent()?.try_cast::<RigidBody3D>().ok())
        .map(|body| body.get_collision_layer())
        .collect()
}

/// Fingertips come with the player, so a scene with no camera says nothing of them.
pub fn presser_layers(node: &Gd<Node>) -> Vec<u32> {
    if !scene::has::<Camera3D>(node) {
        return Vec::new();
    }
    scene::all::<CollisionObject3D>(node)
        .filter(|body| !body.is_class("StaticBody3D") || body.is_class("AnimatableBody3D"))
        .map(|body| body.get_collision_layer())
        .collect()
}

fn has_grab_point(body: &Gd<RigidBody3D>) -> bool {
    let children = body.get_children();
    children
        .iter_shared()
        .any(|child| is::<HeftGrabPoint>(&child) || is::<HeftGrabLine>(&child))
}

fn is_scaled(body: &Gd<RigidBody3D>) -> bool {
    let pose = if body.is_inside_tree() {
        body.get_global_transform()
    } else {
        body.get_transform()
    };
    (pose.basis.get_scale() - Vector3::ONE).length() > SCALE_TOLERANCE
}
