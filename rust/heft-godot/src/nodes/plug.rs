use godot::classes::notify::Node3DNotification;
use godot::classes::{IMarker3D, Marker3D};
use godot::prelude::*;

use super::setting::{Owner, Setting};
use super::setup_warnings;
use crate::runtime::{self, Described};
use crate::systems::sockets::PlugProfile;

/// The place on an item that sits on a [HeftSocket].
///
/// Make it a direct child of the item. When the item is seated, this node and the socket have the same position and orientation.
#[derive(GodotClass)]
#[class(tool, base = Marker3D)]
pub struct HeftPlug {
    /// While off, the item's origin is used.
    #[export]
    enabled: Setting<bool>,

    base: Base<Marker3D>,
}

#[godot_api]
impl IMarker3D for HeftPlug {
    fn init(base: Base<Marker3D>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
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
impl HeftPlug {
    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::plug)
    }
}

impl Described for HeftPlug {
    type Profile = PlugProfile;

    fn profile(&self) -> Self::Profile {
        PlugProfile {
            enabled: self.enabled.get(),
        }
    }
}
