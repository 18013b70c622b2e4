use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use crate::setting::{Owner, Setting};
use crate::{departures, paddling, runtime, setup_warnings};

/// Water for a [PaddleBoard] to float on and a [PaddleBlade] to push against.
///
/// The surface is at its global height, and blades and boards find it by themselves. It draws
/// nothing; add a mesh as a child.
#[derive(GodotClass)]
#[class(tool, base = Node3D)]
pub struct HeftWater {
    /// While off, blades and boards ignore it.
    #[export]
    pub(crate) enabled: Setting<bool>,
    /// Its extent along X and Z, centred on its origin. A side of zero is endless.
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
    pub(crate) size: Setting<Vector2>,
    /// The global velocity of the water.
    #[export(range = (-5.0, 5.0, 0.01, or_greater, or_less, suffix = "m/s"))]
    pub(crate) current: Setting<Vector3>,
    /// Denser water floats a board higher.
    #[export(range = (100.0, 2000.0, 1.0, or_greater, or_less, suffix = "kg/m³"))]
    pub(crate) density: Setting<f32>,

    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for HeftWater {
    fn init(base: Base<Node3D>) -> Self {
        let of = Owner::new(&base);
        Self {
            enabled: of.flag("enabled", true),
            size: of.vector2("size", Vector2::ZERO, 0.0..=1e6),
            current: of.vector3("current", Vector3::ZERO, -100.0..=100.0),
            density: of.number("density", 1000.0, 1.0..=1e5),
            base,
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => runtime::notify(self, |runtime, this| {
                runtime.paddling.water_entered(this);
            }),
            Node3DNotification::EXIT_WORLD => {
                departures::announce(self, |runtime, id| runtime.paddling.left(id))
            }
            _ => {}
        }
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
        paddling::wave_height(this, point).unwrap_or(still)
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
        setup_warnings::water(self)
    }
}
