use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::HeftEndurance;
use crate::setting::{Link, Owner, Setting};
use crate::setup_warnings;

/// A hand that grabs, carries and throws.
///
/// Under an [XRController3D] it reads the controller's input and velocity, and drives its haptics.
/// Anywhere else, move it as you like and call [method grab] and [method release].
#[derive(GodotClass)]
#[class(tool, base = Node3D)]
pub struct HeftHand {
    /// While off, it holds nothing and grabs nothing.
    #[export]
    pub(crate) enabled: Setting<bool>,
    /// Which hand this is, for a [HeftGrabPoint] that takes only one: 0 asks the controller, 1 is
    /// left and 2 is right.
    #[export(enum = (Automatic = 0, Left = 1, Right = 2))]
    pub(crate) side: Setting<i32>,

    /// The OpenXR action that grabs. Leave it empty to grab only from a script.
    #[export_group(name = "Grabbing")]
    #[export]
    pub(crate) grab_action: Setting<StringName>,
    /// How far from its origin it can reach a body.
    #[export(range = (0.01, 0.5, 0.001, or_greater, or_less, suffix = "m"))]
    pub(crate) grab_radius: Setting<f32>,
    /// Makes one press grab and the next let go, so that the grip need not be held.
    #[export]
    pub(crate) toggle_grab: Setting<bool>,
    /// The physics layers on which it looks for things to grab.
    #[export(flags_3d_physics)]
    pub(crate) collision_mask: Setting<u32>,

    /// The most force that it moves a held body with. It does not limit a [SpringSword].
    #[export_group(name = "Strength")]
    #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "N"))]
    pub(crate) max_force: Setting<f32>,
    /// The most torque that it turns a held body with. It does not limit a [SpringSword].
    #[export(range = (0.0, 300.0, 0.1, or_greater, suffix = "N·m"))]
    pub(crate) max_torque: Setting<f32>,
    /// The fighter's energy, which a held [SpringSword] drains. Give both hands the same one. With
    /// none, the hand never tires.
    #[export]
    pub(crate) endurance: Link<HeftEndurance>,

    /// Scales the vibration from grabs and impacts. 0 turns it off.
    #[export_group(name = "Feedback")]
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    pub(crate) haptic_strength: Setting<f32>,
    /// Highlights the body that it would grab.
    #[export]
    pub(crate) highlight_hovered: Setting<bool>,

    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for HeftHand {
    fn init(base: Base<Node3D>) -> Self {
        let of = Owner::new(&base);
        Self {
            enabled: of.flag("enabled", true),
            side: of.integer("side", 0, 0..=2),
            grab_action: of.action("grab_action", "grip"),
            grab_radius: of.number("grab_radius", 0.1, 0.001..=100.0),
            toggle_grab: of.flag("toggle_grab", false),
            collision_mask: of.mask("collision_mask", 1),
            max_force: of.number("max_force", 400.0, 0.0..=1e7),
            max_torque: of.number("max_torque", 60.0, 0.0..=1e7),
            endurance: of.link(),
            haptic_strength: of.number("haptic_strength", 1.0, 0.0..=10.0),
            highlight_hovered: of.flag("highlight_hovered", true),
            base,
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl HeftHand {
    /// Emitted when it takes hold of [param body].
    #[signal]
    pub(crate) fn grabbed(body: Gd<RigidBody3D>);

    /// Emitted when it lets go, for any reason. [param body] is null if it has been freed.
    #[signal]
    pub(crate) fn released(body: Option<Gd<RigidBody3D>>);

    /// Emitted when the body that it would grab changes. [param body] is null when none is in
    /// reach.
    #[signal]
    pub(crate) fn hover_changed(body: Option<Gd<RigidBody3D>>);

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::hand(self)
    }
}
