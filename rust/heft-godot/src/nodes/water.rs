use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::setting::{Owner, Setting};
use super::setup_warnings;
use crate::engine::convert::vec3;
use crate::runtime::{self, Described};
use crate::systems::paddling::{WaterProfile, wave_height};

/// Water for a [PaddleBoard] to float on and a [PaddleBlade] to push against.
///
/// The surface is at its global height, and blades and boards find it by themselves. It draws
/// nothing; add a mesh as a child.
#[derive(GodotClass)]
#[class(tool, base = Node3D)]
pub struct HeftWater {
    /// While off, blades and boards ignore it.
    #[export]
    pub(super) enabled: Setting<bool>,
    /// Its extent along X and Z, centred on its origin. A side of zero is endless.
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
    pub(super) size: Setting<Vector2>,
    /// The global velocity of the water.
    #[export(range = (-5.0, 5.0, 0.01, or_greater, or_less, suffix = "m/s"))]
    pub(super) current: Setting<Vector3>,
    /// Denser water floats a board higher.
    #[export(range = (100.0, 2000.0, 1.0, or_greater, or_less, suffix = "kg/m³"))]
    pub(super) density: Setting<f32>,

    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for HeftWater {
    fn init(base: Base<Node3D>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            size: of.vector2("size", Vector2::ZERO, 0.0..=1e6),
            current: of.vector3("current", Vector3::ZERO, -100.0..=100.0),
            density: of.number("density", 1000.0, 1.0..=1e5),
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
impl HeftWater {
    /// Returns the global height of the surface above or below the global [param point], with
    /// waves. It takes no notice of [member size].
    #[func(gd_self, rename = get_height_at)]
    fn height_at(this: Gd<Self>, point: Vector3) -> f32 {
        let still = Self::still_height(&this);
        wave_height(this.upcast(), point).unwrap_or(still)
    }

    /// Override this for waves: return the global height of the surface at the global
    /// [param point]. It is called up to 24 times a tick for each board, and once for each sample
    /// of each blade.
    #[func(virtual, gd_self)]
    fn get_height_at(this: Gd<Self>, point: Vector3) -> f32 {
        let _ = point;
        Self::still_height(&this)
    }

    fn still_height(this: &Gd<Self>) -> f32 {
        match this.is_inside_tree() {
            true => this.get_global_position().y,
            false => this.get_position().y,
        }
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::water)
    }
}

impl Described for HeftWater {
    type Profile = WaterProfile;

    fn profile(&self) -> Self::Profile {
        WaterProfile {
            enabled: self.enabled.get(),
            size: self.size.get().to_array().into(),
            current: vec3(self.current.get()),
            density: self.density.get(),
        }
    }
}
