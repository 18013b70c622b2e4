use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use crate::departures::Departure;
use crate::setting::{Link, Owner, Setting};
use crate::{runtime, setup_warnings};

/// Lets a [WhaliumGlove] or [WhaliumPearl] move a body.
///
/// Make it a direct child of any [RigidBody3D], grabbables included.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct WhaliumComponent {
    /// While off, gloves and pearls drop the body and ignore it.
    #[export]
    pub(crate) enabled: Setting<bool>,
    /// The point of the body that is brought to the grab location. Set it on bulky things, to keep
    /// them out of the player's view.
    #[export]
    pub(crate) pick_up_socket: Link<Node3D>,

    base: Base<Node>,
}

#[godot_api]
impl INode for WhaliumComponent {
    fn init(base: Base<Node>) -> Self {
        let of = Owner::new(&base);
        Self {
            enabled: of.flag("enabled", true),
            pick_up_socket: of.link(),
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        let body = || self.base().get_parent().map(|body| body.instance_id());
        if what == NodeNotification::ENTER_TREE
            && let Some(body) = body()
        {
            runtime::notify(self, move |runtime, this| {
                (runtime.fields).component_entered(body, this.instance_id_unchecked());
            });
        } else if what == NodeNotification::EXIT_TREE
            && let Some(body) = body().map(Departure::of)
        {
            // It speaks for its body, which may be of any class.
            runtime::notify(self, move |runtime, this| {
                let component = this.instance_id_unchecked();
                (runtime.fields).component_exited(body.node(), component, &mut runtime.releases);
            });
        }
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
        body.and_then(|body| runtime::ask(|runtime| runtime.fields.is_picked_up(body)))
            == Some(true)
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::component(self)
    }
}
