use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::HeftHand;
use super::setting::{Owner, Setting, check_vector};
use super::setup_warnings;
use crate::runtime::{self, Described};
use crate::systems::usables::UsableProfile;

/// Lets a hand's trigger use what it holds: a gun, a torch or a spray can.
///
/// Make it a direct child of any grabbable. Add one for each button that does something.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct HeftUsable {
    /// While off, no hand activates it.
    #[export]
    enabled: Setting<bool>,
    /// The OpenXR action that uses it. A bare hand's trigger is its index finger.
    #[export]
    pub(super) action: Setting<StringName>,

    base: Base<Node>,
}

#[godot_api]
impl INode for HeftUsable {
    fn init(base: Base<Node>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            action: of.action("action", "trigger"),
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
impl HeftUsable {
    /// Emitted when a hand that holds the body presses [member action]. One that was down before the grab does not count.
    #[signal]
    fn activated(hand: Gd<HeftHand>);

    /// Emitted when that press ends, or the hand lets go. [param hand] is null if it has been freed.
    #[signal]
    fn deactivated(hand: Option<Gd<HeftHand>>);

    /// Returns how far [member action] is pressed, from 0 to 1. It is 0 while no hand holds the body.
    #[func(gd_self)]
    fn get_strength(this: Gd<Self>) -> f32 {
        let id = this.instance_id();
        runtime::ask(id, |systems, _| systems.usables.strength(id)).unwrap_or(0.0)
    }

    /// Kicks the body by a global [param impulse] in N·s, at a global [param point]. The hands give way and recover, and two give way less than one. A body that nobody holds takes the impulse. A pistol's is about 3 N·s.
    #[func(gd_self)]
    fn apply_recoil(this: Gd<Self>, impulse: Vector3, point: Vector3) {
        let kick = check_vector(&this, "apply_recoil()", impulse, 1e4).zip(check_vector(
            &this,
            "apply_recoil()",
            point,
            1e6,
        ));
        if let Some(((impulse, point), body)) =
            kick.zip(this.get_parent().map(|body| body.instance_id()))
        {
            runtime::command(this.instance_id(), move |systems, world| {
                _ = systems
                    .control
                    .holding
                    .apply_recoil(body, impulse, point, world)
            });
        }
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::usable)
    }
}

impl Described for HeftUsable {
    type Profile = UsableProfile;

    fn profile(&self) -> Self::Profile {
        UsableProfile {
            body: super::active_parent(&self.base(), self.enabled.get()),
            action: self.action.get(),
        }
    }
}
