use godot::classes::RigidBody3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use heft_core::tools::Slot;

use super::setting::{Link, Owner, Setting};
use super::setup_warnings;
use crate::engine::{self, report};
use crate::runtime::{self, Described};
use crate::systems::sockets::SocketProfile;

/// A place that holds one item: a holster, a sheath, a keyhole or the well of a magazine.
///
/// It takes what a hand lets go within [member radius], and gives it up to a hand. The item's [HeftPlug], or else its origin, sits on this node. Under a rig or a character, the item is worn and touches nothing. On a body that is held or hinged, it adds its weight and its shape to that body.
#[derive(GodotClass)]
#[class(tool, base = Node3D)]
pub struct HeftSocket {
    /// While off, it drops its item and takes none.
    #[export]
    enabled: Setting<bool>,
    /// The body that it holds. Set it to give it a starting item, which need not be one that it accepts. The item keeps its parent.
    #[export]
    pub(super) item: Link<RigidBody3D>,
    /// Keeps hands from taking the item out. A hand on the item takes what the socket is on instead, if that is grabbable.
    #[export]
    locked: Setting<bool>,
    /// The groups whose bodies it takes. If there are none, it takes any body.
    #[export_group(name = "Taking")]
    #[export]
    accepts: Setting<PackedStringArray>,
    /// It takes nothing heavier.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "kg"))]
    max_mass: Setting<f32>,
    /// How near an item must come. Of two sockets in reach, the nearer takes it.
    #[export(range = (0.01, 0.5, 0.001, or_greater, or_less, suffix = "m"))]
    radius: Setting<f32>,
    /// Takes an item as soon as it comes near, from a hand or loose, and not only when a hand lets go.
    #[export]
    take_on_arrival: Setting<bool>,
    /// Above 0, a held item slides in along this node's -Z for this far, and must be drawn out the same way. Its leading end is taken to be this far ahead of its plug.
    #[export(range = (0.0, 1.5, 0.001, or_greater, suffix = "m"))]
    slide_length: Setting<f32>,
    /// Brings its last item home when that is dropped.
    #[export_group(name = "Returning")]
    #[export]
    return_item: Setting<bool>,
    /// How long the item lies loose before it comes home.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
    return_delay: Setting<f32>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for HeftSocket {
    fn init(base: Base<Node3D>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            item: of.link(),
            locked: of.flag("locked", false),
            accepts: of.names("accepts"),
            max_mass: of.number("max_mass", 100.0, 0.0..=1e6),
            radius: of.number("radius", 0.12, 0.001..=100.0),
            take_on_arrival: of.flag("take_on_arrival", false),
            slide_length: of.number("slide_length", 0.0, 0.0..=100.0),
            return_item: of.flag("return_item", false),
            return_delay: of.number("return_delay", 1.0, 0.0..=1e6),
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
impl HeftSocket {
    /// Emitted when [param body] becomes its [member item].
    #[signal]
    fn inserted(body: Gd<RigidBody3D>);

    /// Emitted when its item leaves it, for any reason. [param body] is null if it has been freed.
    #[signal]
    fn removed(body: Option<Gd<RigidBody3D>>);

    /// Emitted when the held body that it would take changes. [param body] is null when there is none.
    #[signal]
    fn hover_changed(body: Option<Gd<RigidBody3D>>);

    /// Seats [param body] at once, and takes it from any hand, glove or other socket. Returns `false` if the socket is full or does not accept it.
    #[func(gd_self)]
    fn insert(this: Gd<Self>, body: Variant) -> bool {
        let id = this.instance_id();
        let Some(body) = body
            .try_to::<Gd<RigidBody3D>>()
            .ok()
            .map(|body| body.instance_id())
        else {
            report::warn(
                id,
                "insert() was given null, a freed node, or no RigidBody3D.",
            );
            return false;
        };
        runtime::act(id, |systems, world| {
            systems
                .control
                .with_sockets(|sockets, owners| sockets.insert(id, body, owners, world))
        }) == Some(true)
    }

    /// Lets its item go, even if it is [member locked]. The item falls from where it is, and does not come home.
    #[func(gd_self)]
    fn eject(this: Gd<Self>) {
        let id = this.instance_id();
        runtime::command(id, move |systems, world| {
            systems
                .control
                .with_sockets(|sockets, owners| sockets.eject(id, owners, world))
        });
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::socket)
    }
}

impl Described for HeftSocket {
    type Profile = SocketProfile;

    fn profile(&self) -> Self::Profile {
        SocketProfile {
            enabled: self.enabled.get() && !engine::is_disabled(&self.to_gd()),
            accepts: self
                .accepts
                .get()
                .as_slice()
                .iter()
                .map(|group| StringName::from(&group.strip_edges()))
                .filter(|group| !group.is_empty())
                .collect(),
            max_mass: self.max_mass.get(),
            slot: Slot {
                length: self.slide_length.get(),
                radius: self.radius.get(),
            },
            locked: self.locked.get(),
            takes_on_arrival: self.take_on_arrival.get(),
            return_delay: self.return_item.get().then(|| self.return_delay.get()),
            item: self.item.share(),
        }
    }
}
