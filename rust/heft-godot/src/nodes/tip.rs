use godot::classes::notify::Node3DNotification;
use godot::classes::{IMarker3D, Marker3D};
use godot::prelude::*;

use super::setting::{Owner, Setting, SharedSetting};
use super::setup_warnings;
use crate::engine;
use crate::runtime::{self, Described};
use crate::systems::stabbing::TipProfile;

/// The point of a blade, a spear or an arrow.
///
/// Make it a direct child of the weapon, at its point. It pierces along its own -Z, and only what has a [HeftStabbable]. The weapon then slides along that line against friction, and stays where it is left.
#[derive(GodotClass)]
#[class(tool, base = Marker3D)]
pub struct HeftTip {
    /// While off, it pierces nothing and comes loose from whatever it is in.
    #[export]
    enabled: Setting<bool>,
    /// How far past a surface it can go, such as the length of the blade.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    pub(super) max_depth: Setting<f32>,
    /// The depth that a scene keeps if it is packed in the game, so that the blade loads stuck. There is no need to set it.
    #[var(usage_flags = [STORAGE])]
    saved_depth: SharedSetting<f32>,

    base: Base<Marker3D>,
}

#[godot_api]
impl IMarker3D for HeftTip {
    fn init(base: Base<Marker3D>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            max_depth: of.number("max_depth", 0.3, 0.0..=100.0),
            saved_depth: SharedSetting::new(of.number("saved_depth", 0.0, 0.0..=100.0)),
            base,
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        runtime::follow_tree(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl HeftTip {
    /// Emitted when it goes into [param body] at the global [param point]. [param speed] is along its own line, in m/s.
    #[signal]
    fn stabbed(body: Option<Gd<Node3D>>, point: Vector3, speed: f32);

    /// Emitted when it comes out, for any reason. [param body] is null if it has been freed.
    #[signal]
    fn withdrawn(body: Option<Gd<Node3D>>);

    /// Returns how far it is past the surface of [method get_stabbed] in metres, or 0.
    #[func]
    fn get_depth(&self) -> f32 {
        self.saved_depth.get()
    }

    /// Returns the thing that it entered last and is still in, or null.
    #[func(gd_self)]
    fn get_stabbed(this: Gd<Self>) -> Option<Gd<Node3D>> {
        let id = this.instance_id();
        engine::node(runtime::ask(id, |systems, _| {
            systems.stabbing.stabbed_by(id)
        })??)
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::tip)
    }
}

impl Described for HeftTip {
    type Profile = TipProfile;

    fn profile(&self) -> Self::Profile {
        TipProfile {
            blade: super::active_parent(&self.base(), self.enabled.get()),
            max_depth: self.max_depth.get(),
            depth: self.saved_depth.cell.clone(),
        }
    }
}
