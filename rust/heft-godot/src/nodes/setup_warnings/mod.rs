//! Mistakes that leave a node doing nothing, each with its cure. The editor shows them as
//! configuration warnings, and a game reads them with `get_setup_warnings()`.

mod actions;
mod bodies;
mod checks;
mod hands;
mod player;
mod scene;
mod tools;

use std::cell::RefCell;

use godot::classes::RigidBody3D;
use godot::obj::WithBaseField;
use godot::prelude::*;

pub use self::hands::*;
pub use self::player::*;
pub use self::tools::*;
use crate::engine;
use crate::nodes::*;

pub struct Warnings {
    node: Gd<Node>,
    messages: RefCell<PackedStringArray>,
}

impl Warnings {
    /// `None` for the root of a scene, which gets its parent only when that scene is used.
    fn parent(&self) -> Option<Gd<Node>> {
        self.node
            .get_parent()
            .filter(|_| !scene::is_edited_root(&self.node))
    }

    fn add_if(&self, is_wrong: bool, message: &str) {
        if is_wrong {
            self.messages.borrow_mut().push(message);
        }
    }
}

/// Runs one of the checks below on its node.
pub fn of<T: WithBaseField + Inherits<Node>>(
    node: &T,
    check: fn(&T, &Warnings),
) -> PackedStringArray {
    let warnings = Warnings {
        node: node.to_gd().upcast(),
        messages: RefCell::default(),
    };
    check(node, &warnings);
    warnings.messages.into_inner()
}

pub fn button(button: &TraceButton, warnings: &Warnings) {
    warnings.add_if(
        button.release_threshold.get() >= button.press_threshold.get(),
        "Release Threshold is not below Press Threshold, so a trembling hand presses many times. \
         Set it at least 0.2 lower.",
    );
    warnings.add_if(
        button
            .cap
            .get()
            .is_some_and(|cap| engine::contains(&cap, &warnings.node)),
        "Cap is this button or one of its parents, so it cannot move against the button. \
         Set Cap to a child, such as a MeshInstance3D.",
    );
    warnings.check_mask(
        button.collision_mask.get(),
        "area or moving body",
        bodies::presser_layers,
    );
}

pub fn hand(hand: &HeftHand, warnings: &Warnings) {
    warnings.check_controller();
    warnings.check_action("Grab Action", &hand.grab_action.get());
    warnings.check_haptics(hand.haptic_strength.get());
    warnings.check_mask(
        hand.collision_mask.get(),
        "grabbable",
        bodies::grabbable_layers,
    );
    warnings.check_above_zero("Max Force", hand.max_force.get(), "it cannot move anything");
    warnings.check_above_zero(
        "Max Torque",
        hand.max_torque.get(),
        "it cannot turn anything",
    );
}

pub fn grabbable(body: &VelocityGrabbable, warnings: &Warnings) {
    warnings.check_grabbable(&body.base(), body.grab_points_only.get());
}

pub fn grab_component(component: &HeftGrabbable, warnings: &Warnings) {
    let Some(parent) = warnings.parent() else {
        return;
    };
    warnings.add_if(
        component.bodies().is_empty(),
        "It has no body. Make it a direct child of a RigidBody3D, a PhysicalBone3D, or a \
         PhysicalBoneSimulator3D that has bones.",
    );
    warnings.add_if(
        bodies::has_grabbable_class(&parent),
        "Its parent is grabbable already, so it does nothing. Remove it.",
    );
    if let Ok(body) = parent.try_cast::<RigidBody3D>() {
        warnings.check_grabbable(&body, component.grab_points_only.get());
    }
}

pub fn grab_point(_: &HeftGrabPoint, warnings: &Warnings) {
    warnings.check_grabbable_parent();
}

pub fn hinge(hinge: &VelocityHinge, warnings: &Warnings) {
    warnings.check_grabbable(&hinge.base(), hinge.grab_points_only.get());
    if hinge.use_limits.get() {
        warnings.check_limits(hinge.lower_limit.get(), hinge.upper_limit.get());
    }
}

pub fn slider(slider: &VelocitySlider, warnings: &Warnings) {
    warnings.check_grabbable(&slider.base(), slider.grab_points_only.get());
    if slider.use_limits.get() {
        warnings.check_limits(slider.lower_limit.get(), slider.upper_limit.get());
    }
}

pub fn sword(sword: &SpringSword, warnings: &Warnings) {
    warnings.check_grabbable(&sword.base(), sword.grab_points_only.get());
    warnings.add_if(
        sword.base().get_collision_mask() == 0,
        "Collision Mask is empty, so the blade hits nothing. Turn on the layers of the level and \
         of other swords.",
    );
    warnings.check_above_zero(
        "Linear Stiffness",
        sword.linear_stiffness.get(),
        "it does not follow the hand",
    );
    warnings.check_above_zero(
        "Angular Stiffness",
        sword.angular_stiffness.get(),
        "it does not turn with the hand",
    );
}

pub fn endurance(endurance: &HeftEndurance, warnings: &Warnings) {
    let is_used =
        |hand: Gd<HeftHand>| hand.bind().endurance.id() == Some(warnings.node.instance_id());
    warnings.add_if(
        scene::are_all_unfit(scene::all(&warnings.node).map(is_used)),
        "No hand uses it. Assign it to the Endurance of each of the fighter's HeftHands.",
    );
    warnings.check_above_zero(
        "Strength Multiplier",
        endurance.strength_multiplier.get(),
        "the fighter cannot hold a sword up",
    );
}

pub fn bot(bot: &SwordBot, warnings: &Warnings) {
    warnings.add_if(
        bot.sword.get().is_none(),
        "It has nothing to fight with. Add a SpringSword to the scene and assign it to Sword.",
    );
}

pub fn water(water: &HeftWater, warnings: &Warnings) {
    let size = water.size.get();
    warnings.add_if(
        (size.x == 0.0) != (size.y == 0.0),
        "Only one side of Size is 0, so the water is an endless strip. Set both to 0 for open \
         water, or both above 0 for a pool.",
    );
}

pub fn blade(blade: &PaddleBlade, warnings: &Warnings) {
    warnings.check_water();
    warnings.add_if(
        blade.board.get().is_none() && scene::has::<PaddleBoard>(&warnings.node),
        "Board is not set, so its strokes move nothing. Assign the PaddleBoard to Board.",
    );
    warnings.check_above_zero("Max Force", blade.max_force.get(), "strokes give no thrust");
    warnings.add_if(
        blade.block_on_contact.get() && blade.collision_mask.get() == 0,
        "Collision Mask is empty, so Block On Contact never acts. Turn on the layers of the rocks \
         and the ground.",
    );
}

pub fn board(board: &PaddleBoard, warnings: &Warnings) {
    warnings.check_body(&board.base());
    warnings.check_water();
    warnings.add_if(
        board
            .rider
            .get()
            .is_some_and(|rider| engine::contains(&rider, &warnings.node)),
        "Rider is this board or one of its parents, so the board would carry itself. \
         Put the rider beside the board in the scene tree.",
    );
}

pub fn glove(glove: &WhaliumGlove, warnings: &Warnings) {
    let (push, pull) = (glove.push_action.get(), glove.pull_action.get());
    warnings.check_controller();
    warnings.check_action("Push Action", &push);
    warnings.check_action("Pull Action", &pull);
    warnings.check_action("Fallback Pull Action", &glove.fallback_pull_action.get());
    warnings.add_if(
        push == pull && !push.is_empty(),
        "Push Action and Pull Action are the same, so one cancels the other. Change one of them.",
    );
    warnings.check_field_mask(glove.collision_mask.get());
    let (size, offset) = (glove.field_size.get(), glove.grab_offset.get());
    let from_centre = (offset - Vector3::FORWARD * size.z / 2.0).abs();
    warnings.add_if(
        from_centre.coord_max(size / 2.0) != size / 2.0,
        "Grab Offset is outside the field, so cargo that falls behind is dropped after Release \
         Delay. Move it inside, or make Field Size larger.",
    );
}

pub fn component(component: &WhaliumComponent, warnings: &Warnings) {
    let Some(Ok(body)) = warnings.node.get_parent().map(Gd::try_cast::<RigidBody3D>) else {
        warnings.add_if(
            !scene::is_edited_root(&warnings.node),
            "Its parent is not a RigidBody3D. Make it a direct child of the body that gloves and \
             pearls should move.",
        );
        return;
    };
    warnings.add_if(
        !bodies::has_shape(&body),
        "Its body has no shape, so no field finds it. Give the body a CollisionShape3D with a Shape.",
    );
    warnings.add_if(
        body.is_freeze_enabled(),
        "Its body is frozen, so fields ignore it. Turn the body's Freeze off, here or from a script.",
    );
    warnings.add_if(
        body.get_collision_layer() == 0,
        "Its body's Collision Layer is empty, so no field finds it. Turn on a layer that the \
         glove's Collision Mask has.",
    );
    warnings.add_if(
        component
            .pick_up_socket
            .get()
            .is_some_and(|socket| !engine::contains(&body, &socket)),
        "Pick Up Socket is not part of the body. Set it to a child of the body, such as a Marker3D.",
    );
}

pub fn pearl(pearl: &WhaliumPearl, warnings: &Warnings) {
    warnings.check_grabbable(&pearl.base(), pearl.grab_points_only.get());
    warnings.check_field_mask(pearl.base().get_collision_mask());
}
