use godot::classes::notify::Node3DNotification;
use godot::classes::{IRigidBody3D, RigidBody3D};
use godot::prelude::*;

use super::setting::{Owner, Setting};
use super::setup_warnings;
use crate::runtime::{self, Described};
use crate::systems::holding::HandBodyProfile;

/// Makes an empty hand solid, so that it rests on tables, pushes things and punches.
///
/// Make it a direct child of a [HeftHand], and give it any shapes. It follows the hand with the hand's strength, and passes through nothing but its own player. While the hand holds something, it stays on the grip and touches nothing. Put the hand's model under it.
#[derive(GodotClass)]
#[class(tool, base = RigidBody3D)]
pub struct HeftHandBody {
    /// While off, it follows the hand and touches nothing.
    #[export]
    enabled: Setting<bool>,
    /// When it is left this far behind, it jumps back to the hand as soon as there is room there.
    #[export(range = (0.1, 2.0, 0.01, or_greater, or_less, suffix = "m"))]
    return_distance: Setting<f32>,
    base: Base<RigidBody3D>,
}

#[godot_api]
impl IRigidBody3D for HeftHandBody {
    fn init(base: Base<RigidBody3D>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            return_distance: of.number("return_distance", 0.6, 0.01..=10000.0),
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
impl HeftHandBody {
    /// Emitted when it hits something. [param point] is global, and [param speed] is the closing speed in m/s. [param body] is null for a collider that has no node.
    #[signal]
    fn struck(body: Option<Gd<Node>>, point: Vector3, speed: f32);

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::hand_body)
    }
}

impl Described for HeftHandBody {
    type Profile = HandBodyProfile;

    fn profile(&self) -> Self::Profile {
        HandBodyProfile {
            enabled: self.enabled.get() && !crate::engine::is_disabled(&self.to_gd()),
            return_distance: self.return_distance.get(),
        }
    }
}
