use godot::classes::notify::Node3DNotification;
use godot::classes::{IRigidBody3D, RigidBody3D};
use godot::prelude::*;
use heft_core::grip::BladePart;

use super::HeftHand;
use crate::engine::convert::vector3;
use crate::holding::LastHit;
use crate::runtime::Runtime;
use crate::setting::{Owner, Setting};
use crate::{departures, holding, runtime, setup_warnings};

/// A melee weapon, held by a spring wrist, that walls and other swords stop.
///
/// With no [HeftGrabPoint], its origin is the grip and its blade runs along -Z. Any shape works,
/// such as an axe, a staff or a shield.
#[derive(GodotClass)]
#[class(tool, base = RigidBody3D)]
pub struct SpringSword {
    /// While off, it cannot be grabbed, and hands that hold it let go.
    #[export]
    pub(crate) enabled: Setting<bool>,

    /// How hard the grip is pulled to the hand.
    #[export_group(name = "Wrist")]
    #[export(range = (0.0, 50000.0, 1.0, or_greater, suffix = "N/m"))]
    pub(crate) linear_stiffness: Setting<f32>,
    /// How hard the blade is turned to match the hand. Of two pressed blades, the stiffer wins.
    #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "N·m/rad"))]
    pub(crate) angular_stiffness: Setting<f32>,
    /// Below 1 the blade overshoots a little, and above 1 it trails.
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    pub(crate) damping_ratio: Setting<f32>,
    /// Checks the whole path of each swing. While off, a fast blade can pass through thin things.
    #[export]
    pub(crate) sweep_enabled: Setting<bool>,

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

    pub(crate) last_hit: LastHit,
    base: Base<RigidBody3D>,
}

#[godot_api]
impl IRigidBody3D for SpringSword {
    fn init(base: Base<RigidBody3D>) -> Self {
        let of = Owner::new(&base);
        Self {
            enabled: of.flag("enabled", true),
            linear_stiffness: of.number("linear_stiffness", 8000.0, 0.0..=1e7),
            angular_stiffness: of.number("angular_stiffness", 200.0, 0.0..=1e6),
            damping_ratio: of.number("damping_ratio", 0.8, 0.0..=100.0),
            sweep_enabled: of.flag("sweep_enabled", true),
            break_distance: of.number("break_distance", 0.5, 0.01..=10000.0),
            show_ghost: of.flag("show_ghost", true),
            grab_points_only: of.flag("grab_points_only", false),
            last_hit: LastHit::default(),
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
impl SpringSword {
    /// A hit with the edge of the blade.
    #[constant]
    pub(crate) const PART_EDGE: i32 = 0;

    /// A hit with the flat of the blade.
    #[constant]
    pub(crate) const PART_FLAT: i32 = 1;

    /// A hit with the point of the blade.
    #[constant]
    pub(crate) const PART_POINT: i32 = 2;

    /// Emitted when [param hand] takes hold, for a second hand too.
    #[signal]
    pub(crate) fn grabbed(hand: Gd<HeftHand>);

    /// Emitted when [param hand] lets go, for any reason. It is null if it has been freed.
    #[signal]
    pub(crate) fn released(hand: Option<Gd<HeftHand>>);

    /// Emitted once for each contact with something that is not a sword. [param point] is global,
    /// and [param speed] is the closing speed in m/s. [param body] is null for a collider that has
    /// no node.
    #[signal]
    pub(crate) fn struck(body: Option<Gd<Node>>, point: Vector3, speed: f32);

    /// Emitted once for each contact with another sword. [param point] is global, and [param speed]
    /// is the closing speed in m/s. [param sword] is null if an earlier handler has freed it.
    #[signal]
    pub(crate) fn clashed(sword: Option<Gd<SpringSword>>, point: Vector3, speed: f32);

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

    /// Returns what its springs are multiplied by: 1 for a fresh hand, less for a tired one, and
    /// the sum for two. It is 1 while the sword is not held.
    #[func(gd_self)]
    fn get_strength(this: Gd<Self>) -> f32 {
        let strength = runtime::ask(|runtime| {
            let hands = runtime.holding.hands_on(this.instance_id());
            hands
                .map(|hand| runtime.wrist_strength(hand))
                .reduce(|sum, strength| sum + strength)
        });
        strength.flatten().unwrap_or(1.0)
    }

    /// Returns the impulse of the latest hit in N·s: what it takes to stop the two closing.
    #[func]
    fn get_hit_impulse(&self) -> f32 {
        self.last_hit.impulse
    }

    /// Returns the global normal of the latest hit, pointing from what was hit towards the sword.
    #[func]
    fn get_hit_normal(&self) -> Vector3 {
        vector3(self.last_hit.normal)
    }

    /// Returns the part that made the latest hit: [constant PART_EDGE], [constant PART_FLAT] or
    /// [constant PART_POINT].
    #[func]
    fn get_hit_part(&self) -> i32 {
        match self.last_hit.part {
            BladePart::Edge => Self::PART_EDGE,
            BladePart::Flat => Self::PART_FLAT,
            BladePart::Point => Self::PART_POINT,
        }
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::sword(self)
    }
}
