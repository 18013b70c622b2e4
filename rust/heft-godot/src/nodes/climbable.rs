use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::setting::{Owner, Setting};
use super::{HeftHand, setup_warnings};
use crate::runtime::{self, Described};
use crate::systems::holding::ClimbableProfile;

/// Makes its parent a hold that a player can climb.
///
/// The parent may be any physics body, a CSG shape or a [GridMap], still or moving. The player's rig needs a [HeftPlayerBody], which the ready rigs have.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct HeftClimbable {
    /// While off, it cannot be taken, and hands that hold it let go.
    #[export]
    enabled: Setting<bool>,
    /// The energy that hanging from it takes from the hand's [HeftEndurance] each second. An exhausted player lets go. 0 never tires them.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "/s"))]
    endurance_drain: Setting<f32>,
    base: Base<Node>,
}

#[godot_api]
impl INode for HeftClimbable {
    fn init(base: Base<Node>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            endurance_drain: of.number("endurance_drain", 0.0, 0.0..=1e6),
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
impl HeftClimbable {
    /// Emitted when [param hand] takes hold.
    #[signal]
    fn grabbed(hand: Gd<HeftHand>);

    /// Emitted when [param hand] lets go, for any reason. It is null if it has been freed.
    #[signal]
    fn released(hand: Option<Gd<HeftHand>>);

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::climbable)
    }
}

impl Described for HeftClimbable {
    type Profile = ClimbableProfile;

    fn profile(&self) -> Self::Profile {
        ClimbableProfile {
            hold: super::active_parent(&self.base(), self.enabled.get()),
            drain: self.endurance_drain.get(),
        }
    }
}
