//! Checks of sockets and weapons.

use godot::classes::RigidBody3D;

use super::scene::{self, is};
use super::{Warnings, bodies};
use crate::engine;
use crate::nodes::*;

pub fn socket(socket: &HeftSocket, warnings: &Warnings) {
    let Some(item) = socket.item.get() else {
        return;
    };
    warnings.add_if(
        engine::contains(&item, &warnings.node),
        "Item is one of this socket's parents, so it would carry itself. Choose another body.",
    );
    warnings.add_if(
        engine::ancestors(&item).any(|above| is::<RigidBody3D>(&above)),
        "Item is under another RigidBody3D, which would drag it about once it is taken out. Put it beside that body in the scene tree.",
    );
}

pub fn plug(_: &HeftPlug, warnings: &Warnings) {
    warnings.check_rigid_parent();
}

pub fn striker(_: &HeftStriker, warnings: &Warnings) {
    warnings.check_rigid_parent();
}

pub fn tip(tip: &HeftTip, warnings: &Warnings) {
    warnings.check_rigid_parent();
    warnings.check_above_zero(
        "Max Depth",
        tip.max_depth.get(),
        "it cannot go into anything",
    );
}

pub fn stabbable(_: &HeftStabbable, warnings: &Warnings) {
    warnings.check_solid_parent();
}

pub fn usable(usable: &HeftUsable, warnings: &Warnings) {
    warnings.check_grabbable_parent();
    warnings.check_action("Action", &usable.action.get());
}

pub fn grab_line(_: &HeftGrabLine, warnings: &Warnings) {
    warnings.check_grabbable_parent();
}

impl Warnings {
    fn check_rigid_parent(&self) {
        self.add_if(self.parent().is_some_and(|parent| !is::<RigidBody3D>(&parent)), "Its parent is not a RigidBody3D. Make it a direct child of one, such as a VelocityGrabbable.");
    }

    pub(super) fn check_grabbable_parent(&self) {
        self.add_if(
            !scene::is_edited_root(&self.node)
                && !self
                    .parent()
                    .is_some_and(|parent| bodies::is_grabbable(&parent)),
            "Its parent cannot be grabbed. Make it a direct child of a VelocityGrabbable, \
             VelocityHinge, VelocitySlider, SpringSword or WhaliumPearl, or of a body that has a \
             HeftGrabbable.",
        );
    }
}
