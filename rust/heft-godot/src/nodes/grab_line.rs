use godot::classes::notify::Node3DNotification;
use godot::classes::{IMarker3D, Marker3D};
use godot::prelude::*;

use super::setting::{Owner, Setting};
use super::setup_warnings;
use crate::runtime::{self, Described};
use crate::systems::holding::GrabPointProfile;

/// A shaft that hands can take anywhere along its length, either way up.
///
/// Make it a direct child of a grabbable. It is centred on its origin, and lies along its Z.
#[derive(GodotClass)]
#[class(tool, base = Marker3D)]
pub struct HeftGrabLine {
    /// While off, hands ignore this line.
    #[export]
    enabled: Setting<bool>,
    /// The length of the part that can be held.
    #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "m"))]
    length: Setting<f32>,
    /// Lets the shaft run through the second hand, which then only steers it. The first hand always grips fast.
    #[export]
    slides: Setting<bool>,

    base: Base<Marker3D>,
}

#[godot_api]
impl IMarker3D for HeftGrabLine {
    fn init(base: Base<Marker3D>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            length: of.number("length", 1.0, 0.0..=100.0),
            slides: of.flag("slides", false),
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
impl HeftGrabLine {
    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::grab_line)
    }
}

impl Described for HeftGrabLine {
    type Profile = GrabPointProfile;

    fn profile(&self) -> Self::Profile {
        GrabPointProfile {
            enabled: self.enabled.get(),
            side: None,
            line: Some((self.length.get(), self.slides.get())),
        }
    }
}
