use godot::classes::Area3D;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::setting::{Owner, Setting, check_vector};
use super::setup_warnings;
use crate::runtime::{self, Described};
use crate::systems::strikers::StrikerProfile;

/// Reports every hit of a weapon or a projectile, at any speed.
///
/// Make it a direct child of any [RigidBody3D]. While the body is held or is flying fast, it is swept: it passes through no wall, and misses no [Area3D].
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct HeftStriker {
    /// While off, it reports nothing and sweeps nothing.
    #[export]
    enabled: Setting<bool>,
    /// The physics layers of the areas that it reports. It never reports an area of its own body, or of the player who holds it.
    #[export(flags_3d_physics)]
    area_mask: Setting<u32>,

    base: Base<Node>,
}

#[godot_api]
impl INode for HeftStriker {
    fn init(base: Base<Node>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            area_mask: of.mask("area_mask", 1),
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        runtime::follow_tree(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl HeftStriker {
    /// Emitted when the body hits something. [param point] is global, and [param speed] is the closing speed in m/s. [param body] is null for a collider that has no node.
    #[signal]
    fn struck(body: Option<Gd<Node>>, point: Vector3, speed: f32);

    /// Emitted once as the body enters [param area], in the order of entry. [param point] is global, and [param speed] is the body's there, in m/s against the area.
    #[signal]
    fn area_struck(area: Option<Gd<Area3D>>, point: Vector3, speed: f32);

    /// Takes the body from any hand or socket, and sends it off at the global [param velocity] in m/s.
    #[func(gd_self)]
    fn launch(this: Gd<Self>, velocity: Vector3) {
        let id = this.instance_id();
        if let Some(velocity) = check_vector(&this, "launch()", velocity, 500.0) {
            runtime::command(id, move |systems, world| {
                _ = systems
                    .strikers
                    .body_of(id)
                    .map(|body| systems.control.launch(body, velocity, world))
            });
        }
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::striker)
    }
}

impl Described for HeftStriker {
    type Profile = StrikerProfile;

    fn profile(&self) -> Self::Profile {
        StrikerProfile {
            body: super::active_parent(&self.base(), self.enabled.get()),
            area_mask: self.area_mask.get(),
        }
    }
}
