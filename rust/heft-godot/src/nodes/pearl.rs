use godot::classes::{IRigidBody3D, RigidBody3D};
use godot::prelude::*;

use super::HeftHand;
use crate::setting::{Owner, Setting};
use crate::setup_warnings;

/// A ball that is thrown, hangs in the air, and pushes and pulls around itself.
///
/// It moves each body that has a [WhaliumComponent], by the rules of a [WhaliumGlove]. Give it a
/// [CollisionShape3D].
#[derive(GodotClass)]
#[class(tool, base = RigidBody3D)]
pub struct WhaliumPearl {
    /// While off, it drops its cargo and cannot be grabbed.
    #[export]
    pub(crate) enabled: Setting<bool>,
    /// The radius of its field.
    #[export(range = (0.1, 10.0, 0.01, or_greater, or_less, suffix = "m"))]
    pub(crate) radius: Setting<f32>,
    /// How long after a throw it stops in the air by itself. 0 is never.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    pub(crate) suspend_after: Setting<f32>,

    /// The speed that the burst at the start of a push gives.
    #[export_group(name = "Push")]
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m/s"))]
    pub(crate) push_speed: Setting<f32>,
    /// The steady push that follows the burst.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m/s²"))]
    pub(crate) push_acceleration: Setting<f32>,

    /// How fast pulled bodies come in.
    #[export_group(name = "Pull")]
    #[export(range = (0.1, 30.0, 0.1, or_greater, or_less, suffix = "m/s"))]
    pub(crate) pull_speed: Setting<f32>,
    /// How long a pull takes in new bodies. It switches off if it found none by then.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    pub(crate) pull_time: Setting<f32>,

    /// Cargo that stays outside the field for this long is let go.
    #[export_group(name = "Cargo")]
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    pub(crate) release_delay: Setting<f32>,
    /// The most mass that it carries at once.
    #[export(range = (1.0, 1000.0, 0.1, or_greater, or_less, suffix = "kg"))]
    pub(crate) max_cargo_mass: Setting<f32>,
    /// The most bodies that it carries at once.
    #[export(range = (1.0, 256.0, 1.0, or_greater))]
    pub(crate) max_cargo_count: Setting<i32>,

    /// A hand lets go when the body is kept this far from it, as by a wall.
    #[export_group(name = "Grabbing")]
    #[export(range = (0.05, 2.0, 0.01, or_greater, or_less, suffix = "m"))]
    pub(crate) break_distance: Setting<f32>,
    /// Shows an outline at the hand while the body is blocked.
    #[export]
    pub(crate) show_ghost: Setting<bool>,
    /// Lets hands take it only by its [HeftGrabPoint] children, not wherever they touch it.
    #[export]
    pub(crate) grab_points_only: Setting<bool>,

    base: Base<RigidBody3D>,
}

#[godot_api]
impl IRigidBody3D for WhaliumPearl {
    fn init(base: Base<RigidBody3D>) -> Self {
        let of = Owner::new(&base);
        Self {
            enabled: of.flag("enabled", true),
            radius: of.number("radius", 2.0, 0.01..=1000.0),
            suspend_after: of.number("suspend_after", 0.0, 0.0..=3600.0),
            push_speed: of.number("push_speed", 8.0, 0.0..=200.0),
            push_acceleration: of.number("push_acceleration", 12.0, 0.0..=1000.0),
            pull_speed: of.number("pull_speed", 6.0, 0.01..=200.0),
            pull_time: of.number("pull_time", 0.3, 0.0..=3600.0),
            release_delay: of.number("release_delay", 1.0, 0.0..=3600.0),
            max_cargo_mass: of.number("max_cargo_mass", 200.0, 0.001..=1e6),
            max_cargo_count: of.integer("max_cargo_count", 128, 1..=1024),
            break_distance: of.number("break_distance", 0.5, 0.01..=10000.0),
            show_ghost: of.flag("show_ghost", true),
            grab_points_only: of.flag("grab_points_only", false),
            base,
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl WhaliumPearl {
    /// Emitted when [param hand] takes hold, for a second hand too.
    #[signal]
    pub(crate) fn grabbed(hand: Gd<HeftHand>);

    /// Emitted when [param hand] lets go, for any reason.
    #[signal]
    pub(crate) fn released(hand: Gd<HeftHand>);

    /// Emitted when [param body] joins the cargo.
    #[signal]
    pub(crate) fn picked_up(body: Gd<RigidBody3D>);

    /// Emitted when [param body] leaves the cargo.
    #[signal]
    pub(crate) fn dropped(body: Gd<RigidBody3D>);

    /// Emitted when a push or a pull ends.
    #[signal]
    pub(crate) fn deactivated();

    /// Emitted when it arrives after [method recall].
    #[signal]
    pub(crate) fn recalled();

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::pearl(self)
    }
}
