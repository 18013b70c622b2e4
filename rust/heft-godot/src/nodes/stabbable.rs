use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use heft_core::tools::StabMaterial;

use super::setting::{Owner, Setting};
use super::setup_warnings;
use crate::runtime::{self, Described};
use crate::systems::stabbing::StabbableProfile;

/// Lets a [HeftTip] pierce its parent.
///
/// The parent may be any physics body, a CSG shape or a [GridMap]. Under a [PhysicalBoneSimulator3D], it is for every bone.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct HeftStabbable {
    /// While off, nothing pierces the parent, and whatever is in it comes loose.
    #[export]
    enabled: Setting<bool>,
    /// A point that arrives more slowly does not go in.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]
    min_speed: Setting<f32>,
    /// The friction on a blade for each metre of it that is inside. Try 200 for fruit, 400 for flesh and 3,000 for wood.
    #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "N/m"))]
    resistance: Setting<f32>,

    base: Base<Node>,
}

#[godot_api]
impl INode for HeftStabbable {
    fn init(base: Base<Node>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            min_speed: of.number("min_speed", 1.0, 0.0..=1e4),
            resistance: of.number("resistance", 400.0, 0.0..=1e7),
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
impl HeftStabbable {
    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::stabbable)
    }
}

impl Described for HeftStabbable {
    type Profile = StabbableProfile;

    fn profile(&self) -> Self::Profile {
        StabbableProfile {
            target: super::active_parent(&self.base(), self.enabled.get()),
            material: StabMaterial {
                min_speed: self.min_speed.get(),
                resistance: self.resistance.get(),
            },
        }
    }
}
