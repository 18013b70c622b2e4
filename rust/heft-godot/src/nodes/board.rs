use std::rc::Rc;

use godot::classes::notify::Node3DNotification;
use godot::classes::{IRigidBody3D, RigidBody3D};
use godot::prelude::*;
use heft_core::paddling::BoardSettings;

use super::setting::{Link, Owner, Setting};
use super::setup_warnings;
use crate::runtime::{self, Described};
use crate::systems::paddling::{BoardProfile, BoardStatus};

/// A board or boat that floats on a [HeftWater] and carries a rider.
///
/// Its collision shapes are its hull, and its bow points along -Z. Out of the water it is an
/// ordinary body.
#[derive(GodotClass)]
#[class(tool, base = RigidBody3D)]
pub struct PaddleBoard {
    /// While off, it is an ordinary body and carries no rider.
    #[export]
    pub(super) enabled: Setting<bool>,
    /// The node that it carries, usually the [XROrigin3D]. The rider keeps the offset that it had
    /// when assigned. Clear this to get off.
    #[export]
    #[var(set = set_rider)]
    pub(super) rider: Link<Node3D>,
    /// How much the rider tilts with the board. 0 stays level, which is the most comfortable.
    #[export(range = (0.0, 1.0, 0.01))]
    pub(super) rider_sway: Setting<f32>,

    /// How fast the water slows it along its length. Lower glides further.
    #[export_group(name = "Drag")]
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "/s"))]
    pub(super) water_linear_damp: Setting<f32>,
    /// How fast the water stops it sliding sideways. Higher tracks straighter.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "/s"))]
    pub(super) water_side_damp: Setting<f32>,
    /// How fast the water stops it turning.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "/s"))]
    pub(super) water_angular_damp: Setting<f32>,

    /// Its top speed in the water, which also keeps a squeeze against a rock from launching it.
    #[export_group(name = "Speed Limits")]
    #[export(range = (0.1, 15.0, 0.1, or_greater, or_less, suffix = "m/s"))]
    pub(super) max_linear_speed: Setting<f32>,
    /// Its fastest turn in the water, in radians a second.
    #[export(range = (1.0, 360.0, 0.1, or_greater, or_less, radians_as_degrees, suffix = "°/s"))]
    pub(super) max_angular_speed: Setting<f32>,

    status: Rc<BoardStatus>,
    base: Base<RigidBody3D>,
}

#[godot_api]
impl IRigidBody3D for PaddleBoard {
    fn init(base: Base<RigidBody3D>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            rider: of.link(),
            rider_sway: of.number("rider_sway", 0.0, 0.0..=1.0),
            water_linear_damp: of.number("water_linear_damp", 0.2, 0.0..=1000.0),
            water_side_damp: of.number("water_side_damp", 2.5, 0.0..=1000.0),
            water_angular_damp: of.number("water_angular_damp", 3.0, 0.0..=1000.0),
            max_linear_speed: of.number("max_linear_speed", 8.0, 0.01..=500.0),
            max_angular_speed: of.number("max_angular_speed", 3.0, 0.01..=100.0),
            status: Rc::default(),
            base,
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        runtime::follow_world(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl PaddleBoard {
    /// Returns whether any of its hull is in water.
    #[func]
    fn is_in_water(&self) -> bool {
        self.status.in_water.get() && self.base().is_inside_tree()
    }

    /// Sets [member rider].
    #[func]
    fn set_rider(&mut self, rider: Option<Gd<Node3D>>) {
        if self.rider.get() != rider && self.base().is_inside_tree() {
            self.status
                .boarded_at
                .set(Some(self.base().get_global_transform()));
        }
        self.rider.put(rider.as_ref());
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::board)
    }
}

impl Described for PaddleBoard {
    type Profile = BoardProfile;

    fn profile(&self) -> Self::Profile {
        BoardProfile {
            enabled: self.enabled.get(),
            settings: BoardSettings {
                linear_damp: self.water_linear_damp.get(),
                side_damp: self.water_side_damp.get(),
                angular_damp: self.water_angular_damp.get(),
                max_linear_speed: self.max_linear_speed.get(),
                max_angular_speed: self.max_angular_speed.get(),
            },
            rider: self.rider.id(),
            rider_sway: self.rider_sway.get(),
            status: self.status.clone(),
        }
    }
}
