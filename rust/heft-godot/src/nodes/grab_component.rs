use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, PhysicalBone3D, PhysicalBoneSimulator3D};
use godot::prelude::*;
use heft_core::grip::{Coupling, HoldSettings};

use super::setting::{Owner, Setting};
use super::{HeftHand, bone_display, grabbable_class, setup_warnings};
use crate::engine::Movable;
use crate::runtime::{self, Described};
use crate::systems::holding::GrabComponentProfile;
use crate::world::{GrabProfile, HitReport};

/// Makes its parent grabbable, as if that were a [VelocityGrabbable].
///
/// The parent may be any [RigidBody3D] or [PhysicalBone3D], and keeps its own script. Under a
/// [PhysicalBoneSimulator3D], it makes every bone of the ragdoll grabbable while that is simulated.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct HeftGrabbable {
    /// While off, the body cannot be grabbed, and hands that hold it let go.
    #[export]
    pub(super) enabled: Setting<bool>,
    /// A hand lets go when the body is kept this far from it for 0.2 s, as by a wall.
    #[export_group(name = "Grabbing")]
    #[export(range = (0.05, 2.0, 0.01, or_greater, or_less, suffix = "m"))]
    break_distance: Setting<f32>,
    /// Shows an outline at the hand while [method HeftHand.is_blocked] is `true`.
    #[export]
    show_ghost: Setting<bool>,
    /// Lets hands take the body only by its [HeftGrabPoint] children, not wherever they touch it.
    #[export]
    pub(super) grab_points_only: Setting<bool>,
    /// Multiplies the velocity of a throw. 1 is true to the hand.
    #[export(range = (0.0, 3.0, 0.01, or_greater))]
    throw_scale: Setting<f32>,
    /// The ragdoll whose new bones it hears of, and how.
    bone_watch: Option<(InstanceId, Callable)>,
    base: Base<Node>,
}

#[godot_api]
impl INode for HeftGrabbable {
    fn init(base: Base<Node>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            break_distance: of.number("break_distance", 0.5, 0.01..=10000.0),
            show_ghost: of.flag("show_ghost", true),
            grab_points_only: of.flag("grab_points_only", false),
            throw_scale: of.number("throw_scale", 1.0, 0.0..=100.0),
            bone_watch: None,
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        runtime::follow_tree(self, what);
        match what {
            NodeNotification::ENTER_TREE if !Engine::singleton().is_editor_hint() => {
                self.watch_bones()
            }
            NodeNotification::EXIT_TREE => self.stop_watching_bones(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl HeftGrabbable {
    /// Emitted when [param hand] takes hold, for a second hand too.
    #[signal]
    fn grabbed(hand: Gd<HeftHand>);

    /// Emitted when [param hand] lets go, for any reason. It is null if it has been freed.
    #[signal]
    fn released(hand: Option<Gd<HeftHand>>);

    /// Emitted when the body hits something, while held or in the flight after a release. [param point] is
    /// global, and [param speed] is the closing speed in m/s. [param body] is null for a collider that has no node.
    #[signal]
    fn struck(body: Option<Gd<Node>>, point: Vector3, speed: f32);

    /// Returns whether any hand is holding the body, or any bone of the ragdoll.
    #[func(gd_self)]
    fn is_held(this: Gd<Self>) -> bool {
        !grabbable_class::hands_on(this.instance_id()).is_empty()
    }

    /// Returns the hands that are holding it. Each body takes at most two.
    #[func(gd_self)]
    fn get_hands(this: Gd<Self>) -> Array<Gd<HeftHand>> {
        grabbable_class::hands_on(this.instance_id())
            .into_iter()
            .collect()
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::grab_component)
    }
}

impl HeftGrabbable {
    pub(super) fn bodies(&self) -> Vec<InstanceId> {
        let Some(parent) = self.base().get_parent() else {
            return Vec::new();
        };
        if parent
            .clone()
            .try_cast::<PhysicalBoneSimulator3D>()
            .is_err()
        {
            return Movable::of(parent.instance_id())
                .map(|_| parent.instance_id())
                .into_iter()
                .collect();
        }
        parent
            .get_children()
            .iter_shared()
            .filter_map(|child| child.try_cast::<PhysicalBone3D>().ok())
            .map(|bone| bone.instance_id())
            .collect()
    }

    /// A ragdoll's bones may enter the tree after this node does.
    fn watch_bones(&mut self) {
        let Some(mut parent) = self.base().get_parent() else {
            return;
        };
        bone_display::add_to_skeleton_of(&parent);
        if parent.is_class("PhysicalBoneSimulator3D") {
            let id = self.base().instance_id();
            let refresh = Callable::from_fn("find_bones", move |_: &[&Variant]| {
                runtime::changed(id, runtime::update::<Self>)
            });
            parent.connect("child_entered_tree", &refresh);
            self.bone_watch = Some((parent.instance_id(), refresh));
        }
    }

    fn stop_watching_bones(&mut self) {
        if let Some((id, refresh)) = self.bone_watch.take()
            && let Some(mut ragdoll) = crate::engine::node::<Node>(id)
        {
            ragdoll.disconnect("child_entered_tree", &refresh);
        }
    }
}

impl Described for HeftGrabbable {
    type Profile = GrabComponentProfile;

    fn profile(&self) -> Self::Profile {
        let hold = HoldSettings {
            coupling: Coupling::Velocity,
            break_distance: self.break_distance.get(),
            throw_scale: self.throw_scale.get(),
        };
        let grab = GrabProfile {
            enabled: self.enabled.get() && !crate::engine::is_disabled(&self.to_gd()),
            show_ghost: self.show_ghost.get(),
            points_only: self.grab_points_only.get(),
            hits: HitReport::Plain,
            ..GrabProfile::new(self.base().instance_id(), hold)
        };
        GrabComponentProfile {
            grab,
            bodies: self.bodies(),
        }
    }
}
