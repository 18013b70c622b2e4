//! Checks of the player's body and of what it climbs.

use godot::classes::{CharacterBody3D, CsgShape3D, PhysicsBody3D, XrCamera3D, XrOrigin3D};
use godot::prelude::*;

use super::Warnings;
use super::scene::{self, is};
use crate::nodes::{HeftClimbable, HeftPlayerBody};

pub fn player_body(_: &HeftPlayerBody, warnings: &Warnings) {
    let Some(parent) = warnings.parent() else {
        return;
    };
    let character = parent.try_cast::<CharacterBody3D>().ok();
    warnings.add_if(!character.is_some_and(|body| body.is_set_as_top_level()), "Its parent is not a top-level CharacterBody3D. Make it a direct child of one, and turn on that body's Top Level.");
    let has_camera = |rig: Gd<XrOrigin3D>| {
        rig.get_children()
            .iter_shared()
            .any(|child| is::<XrCamera3D>(&child))
    };
    warnings.add_if(
        !scene::ancestor::<XrOrigin3D>(&warnings.node).is_some_and(has_camera),
        "It has no rig to move. Put its body under an XROrigin3D that has an XRCamera3D.",
    );
}

pub fn climbable(_: &HeftClimbable, warnings: &Warnings) {
    warnings.check_solid_parent();
}

impl Warnings {
    pub(super) fn check_solid_parent(&self) {
        let Some(parent) = self.parent() else { return };
        let is_solid_csg = |shape: Gd<CsgShape3D>| {
            shape.is_using_collision()
                && !shape
                    .get_parent()
                    .is_some_and(|above| is::<CsgShape3D>(&above))
        };
        self.add_if(
            !(is::<PhysicsBody3D>(&parent) || parent.is_class("GridMap") || parent.is_class("PhysicalBoneSimulator3D") || parent.try_cast().is_ok_and(is_solid_csg)),
            "Its parent is not solid. Make it a direct child of a physics body, a GridMap, or the top CSG shape with Use Collision on.",
        );
    }
}
