use godot::prelude::*;

use crate::setting::{Link, Owner, Setting};
use crate::setup_warnings;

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

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl WhaliumComponent {
    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::component(self)
    }
}
