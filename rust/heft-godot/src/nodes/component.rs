use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::setting::{Link, Owner, Setting};
use super::setup_warnings;
use crate::runtime::{self, Described};
use crate::systems::fields::ComponentProfile;

/// Lets a [WhaliumGlove] or [WhaliumPearl] move a body.
///
/// Make it a direct child of any [RigidBody3D], grabbables included.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct WhaliumComponent {
    /// While off, gloves and pearls drop the body and ignore it.
    #[export]
    pub(super) enabled: Setting<bool>,
    /// The point of the body that is brought to the grab location. Set it on bulky things, to keep
    /// them out of the player's view.
    #[export]
    pub(super) pick_up_socket: Link<Node3D>,

    base: Base<Node>,
}

#[godot_api]
impl INode for WhaliumComponent {
    fn init(base: Base<Node>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            pick_up_socket: of.link(),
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
impl WhaliumComponent {
    /// Returns whether its body is the cargo of a glove or pearl. One that is still on its way is not.
    #[func(gd_self)]
    fn is_picked_up(this: Gd<Self>) -> bool {
        let body = this.get_parent().map(|body| body.instance_id());
        let is_cargo = |body| {
            runtime::ask(this.instance_id(), |systems, world| {
                systems.control.fields.is_picked_up(body, world)
            })
        };
        body.and_then(is_cargo) == Some(true)
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::component)
    }
}

impl Described for WhaliumComponent {
    type Profile = ComponentProfile;

    fn profile(&self) -> Self::Profile {
        ComponentProfile {
            enabled: self.enabled.get(),
            body: self.base().get_parent().map(|body| body.instance_id()),
            socket: self.pick_up_socket.id(),
        }
    }
}
