use godot::classes::notify::Node3DNotification;
use godot::classes::{IRigidBody3D, RigidBody3D};
use godot::prelude::*;

use super::HeftHand;
use crate::mechanisms::{self, MechanismNode};
use crate::setting::{Owner, Setting};
use crate::{holding, setup_warnings};

/// A drawer, bolt or sliding door that hands can move.
///
/// It slides along [member axis], and is anchored to its parent with no joint to set up. Give it a
/// [CollisionShape3D].
#[derive(GodotClass)]
#[class(tool, base = RigidBody3D)]
pub struct VelocitySlider {
    /// While off, it cannot be grabbed, and hands that hold it let go.
    #[export]
    pub(crate) enabled: Setting<bool>,
    /// The direction that it slides in, in its own space. Its length does not matter.
    #[export]
    pub(crate) axis: Setting<Vector3>,
    /// Holds it where it is. Hands can still take hold of it.
    #[export]
    pub(crate) locked: Setting<bool>,
    /// The distance from where it was placed, in metres. Setting it moves the body there. Scenes do
    /// not save it.
    #[var]
    pub(crate) value: Setting<f32>,

    /// Stops it at the two limits. Turn this off for an endless rail.
    #[export_group(name = "Limits")]
    #[export]
    pub(crate) use_limits: Setting<bool>,
    /// The least [member value] that it can reach.
    #[export(range = (-2.0, 2.0, 0.001, or_greater, or_less, suffix = "m"))]
    pub(crate) lower_limit: Setting<f32>,
    /// The greatest [member value] that it can reach.
    #[export(range = (-2.0, 2.0, 0.001, or_greater, or_less, suffix = "m"))]
    pub(crate) upper_limit: Setting<f32>,

    /// A constant force against its motion, which also holds it at rest.
    #[export_group(name = "Resistance")]
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "N"))]
    pub(crate) friction: Setting<f32>,
    /// How fast it loses speed while it coasts. Higher values feel like a door closer.
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "/s"))]
    pub(crate) damping: Setting<f32>,

    /// Pulls it back to [member spring_rest]. 0 is no spring.
    #[export_group(name = "Spring")]
    #[export(range = (0.0, 1000.0, 0.01, or_greater, suffix = "N/m"))]
    pub(crate) spring_stiffness: Setting<f32>,
    /// The [member value] that the spring returns it to.
    #[export(range = (-2.0, 2.0, 0.001, or_greater, or_less, suffix = "m"))]
    pub(crate) spring_rest: Setting<f32>,

    /// The step between the notches that it clicks into, counted from 0. 0 is no notches.
    #[export_group(name = "Detents")]
    #[export(range = (0.0, 2.0, 0.001, or_greater, suffix = "m"))]
    pub(crate) detent_spacing: Setting<f32>,
    /// The force that it takes to leave a notch.
    #[export(range = (0.0, 200.0, 0.01, or_greater, suffix = "N"))]
    pub(crate) detent_strength: Setting<f32>,

    /// A hand lets go when the body is kept this far from it for 0.2 s, as by a wall.
    #[export_group(name = "Grabbing")]
    #[export(range = (0.05, 2.0, 0.01, or_greater, or_less, suffix = "m"))]
    pub(crate) break_distance: Setting<f32>,
    /// Shows an outline at the hand while [method HeftHand.is_blocked] is `true`.
    #[export]
    pub(crate) show_ghost: Setting<bool>,
    /// Lets hands take it only by its [HeftGrabPoint] children, not wherever they touch it.
    #[export]
    pub(crate) grab_points_only: Setting<bool>,

    pub(crate) shown_value: f64,
    base: Base<RigidBody3D>,
}

#[godot_api]
impl IRigidBody3D for VelocitySlider {
    fn init(base: Base<RigidBody3D>) -> Self {
        let of = Owner::new(&base);
        Self {
            enabled: of.flag("enabled", true),
            axis: of.axis("axis", Vector3::BACK),
            locked: of.flag("locked", false),
            value: of.number("value", 0.0, -1e6..=1e6),
            use_limits: of.flag("use_limits", true),
            lower_limit: of.number("lower_limit", 0.0, -10000.0..=10000.0),
            upper_limit: of.number("upper_limit", 0.3, -10000.0..=10000.0),
            friction: of.number("friction", 1.0, 0.0..=1e6),
            damping: of.number("damping", 0.5, 0.0..=1000.0),
            spring_stiffness: of.number("spring_stiffness", 0.0, 0.0..=1e6),
            spring_rest: of.number("spring_rest", 0.0, -10000.0..=10000.0),
            detent_spacing: of.number("detent_spacing", 0.0, 0.0..=10000.0),
            detent_strength: of.number("detent_strength", 10.0, 0.0..=1e6),
            break_distance: of.number("break_distance", 0.5, 0.01..=10000.0),
            show_ghost: of.flag("show_ghost", true),
            grab_points_only: of.flag("grab_points_only", false),
            shown_value: 0.0,
            base,
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        mechanisms::on_notification(self, what, MechanismNode::Slider);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl VelocitySlider {
    /// Emitted when [param hand] takes hold, for a second hand too.
    #[signal]
    pub(crate) fn grabbed(hand: Gd<HeftHand>);

    /// Emitted when [param hand] lets go, for any reason. It is null if it has been freed.
    #[signal]
    pub(crate) fn released(hand: Option<Gd<HeftHand>>);

    /// Emitted when it has moved, with the new [member value].
    #[signal]
    pub(crate) fn value_changed(value: f32);

    /// Emitted when it arrives at a limit. [param upper] tells which.
    #[signal]
    pub(crate) fn limit_reached(upper: bool);

    /// Emitted when it arrives at the notch at [param index] times [member detent_spacing].
    #[signal]
    pub(crate) fn detent_reached(index: i64);

    /// Returns where [member value] is between the limits, from 0 at the lower to 1 at the upper.
    #[func]
    fn get_ratio(&self) -> f32 {
        mechanisms::ratio(
            self.value.get(),
            [self.lower_limit.get(), self.upper_limit.get()],
        )
    }

    /// Returns whether any hand is holding it.
    #[func(gd_self)]
    fn is_held(this: Gd<Self>) -> bool {
        holding::is_held(this.instance_id())
    }

    /// Returns the hands that are holding it, in the order they took hold. There are at most two.
    #[func(gd_self)]
    fn get_hands(this: Gd<Self>) -> Array<Gd<HeftHand>> {
        holding::hands_on(this.instance_id())
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::slider(self)
    }
}
