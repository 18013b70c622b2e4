use godot::classes::{IRigidBody3D, RigidBody3D};
use godot::prelude::*;

use crate::setting::{Link, Owner, Setting};
use crate::setup_warnings;

/// A board or boat that floats on a [HeftWater] and carries a rider.
///
/// Its collision shapes are its hull, and its bow points along -Z. Out of the water it is an
/// ordinary body.
#[derive(GodotClass)]
#[class(tool, base = RigidBody3D)]
pub struct PaddleBoard {
    /// While off, it is an ordinary body and carries no rider.
    #[export]
    pub(crate) enabled: Setting<bool>,
    /// The node that it carries, usually the [XROrigin3D]. The rider keeps the offset that it had
    /// when assigned. Clear this to get off.
    #[export]
    pub(crate) rider: Link<Node3D>,
    /// How much the rider tilts with the board. 0 stays level, which is the most comfortable.
    #[export(range = (0.0, 1.0, 0.01))]
    pub(crate) rider_sway: Setting<f32>,

    /// How fast the water slows it along its length. Lower glides further.
    #[export_group(name = "Drag")]
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "/s"))]
    pub(crate) water_linear_damp: Setting<f32>,
    /// How fast the water stops it sliding sideways. Higher tracks straighter.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "/s"))]
    pub(crate) water_side_damp: Setting<f32>,
    /// How fast the water stops it turning.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "/s"))]
    pub(crate) water_angular_damp: Setting<f32>,

    /// Its top speed in the water, which also keeps a squeeze against a rock from launching it.
    #[export_group(name = "Speed Limits")]
    #[export(range = (0.1, 15.0, 0.1, or_greater, or_less, suffix = "m/s"))]
    pub(crate) max_linear_speed: Setting<f32>,
    /// Its fastest turn in the water, in radians a second.
    #[export(range = (1.0, 360.0, 0.1, or_greater, or_less, radians_as_degrees, suffix = "°/s"))]
    pub(crate) max_angular_speed: Setting<f32>,

    base: Base<RigidBody3D>,
}

#[godot_api]
impl IRigidBody3D for PaddleBoard {
    fn init(base: Base<RigidBody3D>) -> Self {
        let of = Owner::new(&base);
        Self {
            enabled: of.flag("enabled", true),
            rider: of.link(),
            rider_sway: of.number("rider_sway", 0.0, 0.0..=1.0),
            water_linear_damp: of.number("water_linear_damp", 0.2, 0.0..=1000.0),
            water_side_damp: of.number("water_side_damp", 2.5, 0.0..=1000.0),
            water_angular_damp: of.number("water_angular_damp", 3.0, 0.0..=1000.0),
            max_linear_speed: of.number("max_linear_speed", 8.0, 0.01..=500.0),
            max_angular_speed: of.number("max_angular_speed", 3.0, 0.01..=100.0),
            base,
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl PaddleBoard {
    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::board(self)
    }
}
