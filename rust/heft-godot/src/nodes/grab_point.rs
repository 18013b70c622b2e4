use godot::classes::notify::Node3DNotification;
use godot::classes::{IMarker3D, Marker3D};
use godot::prelude::*;

use super::setting::{Owner, Setting};
use super::setup_warnings;
use crate::runtime::{self, Described};
use crate::systems::holding::GrabPointProfile;
use crate::world::Side;

/// A place to hold a grabbable by.
///
/// Make it a direct child of the grabbable. The body eases into the hand until this node and the
/// [HeftHand] have the same position and orientation.
#[derive(GodotClass)]
#[class(tool, base = Marker3D)]
pub struct HeftGrabPoint {
    /// While off, hands ignore this point.
    #[export]
    pub(super) enabled: Setting<bool>,
    /// Which hand may use it: 0 is either, 1 is left and 2 is right.
    #[export(enum = (Either = 0, Left = 1, Right = 2))]
    pub(super) hand: Setting<i32>,

    base: Base<Marker3D>,
}

#[godot_api]
impl IMarker3D for HeftGrabPoint {
    fn init(base: Base<Marker3D>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            hand: of.integer("hand", 0, 0..=2),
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
impl HeftGrabPoint {
    /// Either hand may use it.
    #[constant]
    const HAND_EITHER: i32 = 0;
    /// Only a left hand may use it.
    #[constant]
    pub(super) const HAND_LEFT: i32 = 1;
    /// Only a right hand may use it.
    #[constant]
    const HAND_RIGHT: i32 = 2;

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::grab_point)
    }
}

impl Described for HeftGrabPoint {
    type Profile = GrabPointProfile;

    fn profile(&self) -> Self::Profile {
        GrabPointProfile {
            enabled: self.enabled.get(),
            line: None,
            side: match self.hand.get() {
                Self::HAND_LEFT => Some(Side::Left),
                Self::HAND_RIGHT => Some(Side::Right),
                _ => None,
            },
        }
    }
}
