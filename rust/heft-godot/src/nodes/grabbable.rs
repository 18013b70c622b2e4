use godot::classes::notify::Node3DNotification;
use godot::classes::{IRigidBody3D, RigidBody3D};
use godot::prelude::*;

use super::HeftHand;
use crate::runtime::Runtime;
use crate::setting::{Owner, Setting};
use crate::{departures, holding, setup_warnings};

/// A body that a [HeftHand] can pick up and throw.
///
/// It stays simulated while it is held, so walls stop it and its mass counts. Give it a
/// [CollisionShape3D], and a [HeftGrabPoint] if it should be held in one way.
#[derive(GodotClass)]
#[class(tool, base = RigidBody3D)]
pub struct VelocityGrabbable {
    /// While off, it cannot be grabbed, and hands that hold it let go.
    #[export]
    pub(crate) enabled: Setting<bool>,

    /// A hand lets go when the body is kept this far from it for 0.2 s, as by a wall.
    #[export_group(name = "Grabbing")]
    #[export(range = (0.05, 2.0, 0.01, or_greater, or_less, suffix = "m"))]
    pub(crate) break_distance: Setting<f32>,
    /// Shows an outline at the hand while [method HeftHand.is_blocked] is `true`.
    #[export]
    pub(crate) show_ghost: Setting<bool>,
    /// Lets hands take it only by its [HeftGrabPoint] children, not wherever they touch it.
    #[export]
    pub(crate) grab_points_only: Setting<bool>,
    /// Multiplies the velocity of a throw. 1 is true to the hand.
    #[export(range = (0.0, 3.0, 0.01, or_greater))]
    pub(crate) throw_scale: Setting<f32>,

    base: Base<RigidBody3D>,
}

#[godot_api]
impl IRigidBody3D for VelocityGrabbable {
    fn init(base: Base<RigidBody3D>) -> Self {
        let of = Owner::new(&base);
        Self {
            enabled: of.flag("enabled", true),
            break_distance: of.number("break_distance", 0.5, 0.01..=10000.0),
            show_ghost: of.flag("show_ghost", true),
            grab_points_only: of.flag("grab_points_only", false),
            throw_scale: of.number("throw_scale", 1.0, 0.0..=100.0),
            base,
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::EXIT_TREE {
            departures::announce(self, Runtime::grabbable_left);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl VelocityGrabbable {
    /// Emitted when [param hand] takes hold, for a second hand too.
    #[signal]
    pub(crate) fn grabbed(hand: Gd<HeftHand>);

    /// Emitted when [param hand] lets go, for any reason. It is null if it has been freed.
    #[signal]
    pub(crate) fn released(hand: Option<Gd<HeftHand>>);

    /// Emitted when it hits something, while held or in the flight after a release. [param point]
    /// is global, and [param speed] is the closing speed in m/s. [param body] is null for a
    /// collider that has no node.
    #[signal]
    pub(crate) fn struck(body: Option<Gd<Node>>, point: Vector3, speed: f32);

    /// Returns whether any hand is holding it.
    #[func(gd_self)]
    fn is_held(this: Gd<Self>) -> bool {
        holding::is_held(this.instance_id())
    }

    /// Returns the hands that are holding it, in the order they took hold. There are at most two.
    #[func(gd_self)]
    fn get_hands(this: Gd<Self>) -> Array<Gd<HeftHand>> {
        holding::hands_on(this.instance_id())
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::grabbable(self)
    }
}
