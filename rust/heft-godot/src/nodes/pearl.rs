use godot::classes::notify::Node3DNotification;
use godot::classes::{IRigidBody3D, RigidBody3D};
use godot::prelude::*;
use heft_core::field::FieldMode;

use super::HeftHand;
use crate::engine::convert::vec3;
use crate::glove::Pearl;
use crate::setting::{Owner, Setting};
use crate::{departures, holding, report, runtime, setup_warnings};

/// In m/s, which is Jolt's own limit.
const FASTEST_LAUNCH: f32 = 500.0;

/// A ball that is thrown, hangs in the air, and pushes and pulls around itself.
///
/// It moves each body that has a [WhaliumComponent], by the rules of a [WhaliumGlove]. Give it a
/// [CollisionShape3D].
#[derive(GodotClass)]
#[class(tool, base = RigidBody3D)]
pub struct WhaliumPearl {
    /// While off, it drops its cargo and cannot be grabbed.
    #[export]
    pub(crate) enabled: Setting<bool>,
    /// The radius of its field.
    #[export(range = (0.1, 10.0, 0.01, or_greater, or_less, suffix = "m"))]
    pub(crate) radius: Setting<f32>,
    /// How long after a throw it stops in the air by itself. 0 is never.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    pub(crate) suspend_after: Setting<f32>,

    /// The speed that the burst at the start of a push gives.
    #[export_group(name = "Push")]
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m/s"))]
    pub(crate) push_speed: Setting<f32>,
    /// The steady push that follows the burst.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m/s²"))]
    pub(crate) push_acceleration: Setting<f32>,

    /// How fast pulled bodies come in.
    #[export_group(name = "Pull")]
    #[export(range = (0.1, 30.0, 0.1, or_greater, or_less, suffix = "m/s"))]
    pub(crate) pull_speed: Setting<f32>,
    /// How long a pull takes in new bodies. It switches off if it found none by then.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    pub(crate) pull_time: Setting<f32>,

    /// Cargo that stays outside the field for this long is let go.
    #[export_group(name = "Cargo")]
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    pub(crate) release_delay: Setting<f32>,
    /// The most mass that it carries at once.
    #[export(range = (1.0, 1000.0, 0.1, or_greater, or_less, suffix = "kg"))]
    pub(crate) max_cargo_mass: Setting<f32>,
    /// The most bodies that it carries at once.
    #[export(range = (1.0, 256.0, 1.0, or_greater))]
    pub(crate) max_cargo_count: Setting<i32>,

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

    base: Base<RigidBody3D>,
}

#[godot_api]
impl IRigidBody3D for WhaliumPearl {
    fn init(base: Base<RigidBody3D>) -> Self {
        let of = Owner::new(&base);
        Self {
            enabled: of.flag("enabled", true),
            radius: of.number("radius", 2.0, 0.01..=1000.0),
            suspend_after: of.number("suspend_after", 0.0, 0.0..=3600.0),
            push_speed: of.number("push_speed", 8.0, 0.0..=200.0),
            push_acceleration: of.number("push_acceleration", 12.0, 0.0..=1000.0),
            pull_speed: of.number("pull_speed", 6.0, 0.01..=200.0),
            pull_time: of.number("pull_time", 0.3, 0.0..=3600.0),
            release_delay: of.number("release_delay", 1.0, 0.0..=3600.0),
            max_cargo_mass: of.number("max_cargo_mass", 200.0, 0.001..=1e6),
            max_cargo_count: of.integer("max_cargo_count", 128, 1..=1024),
            break_distance: of.number("break_distance", 0.5, 0.01..=10000.0),
            show_ghost: of.flag("show_ghost", true),
            grab_points_only: of.flag("grab_points_only", false),
            base,
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            runtime::notify(self, |runtime, this| {
                runtime.field_entered(this.instance_id_unchecked())
            });
        } else if what == Node3DNotification::EXIT_TREE {
            departures::announce(self, |runtime, id| {
                runtime.grabbable_left(id);
                runtime.fields.exited(id, &mut runtime.releases);
            });
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl WhaliumPearl {
    /// Emitted when [param hand] takes hold, for a second hand too.
    #[signal]
    pub(crate) fn grabbed(hand: Gd<HeftHand>);

    /// Emitted when [param hand] lets go, for any reason. It is null if it has been freed.
    #[signal]
    pub(crate) fn released(hand: Option<Gd<HeftHand>>);

    /// Emitted when [param body] joins the cargo.
    #[signal]
    pub(crate) fn picked_up(body: Gd<RigidBody3D>);

    /// Emitted when [param body] leaves the cargo. It is null if it has been freed.
    #[signal]
    pub(crate) fn dropped(body: Option<Gd<RigidBody3D>>);

    /// Emitted when a push or a pull ends.
    #[signal]
    pub(crate) fn deactivated();

    /// Emitted when it arrives after [method recall].
    #[signal]
    pub(crate) fn recalled();

    /// Starts a push: a burst, then a steady force until [method stop]. It fires any cargo.
    #[func(gd_self)]
    fn start_push(this: Gd<Self>) {
        runtime::command(|runtime| {
            runtime
                .fields
                .start_pearl(this, FieldMode::Push, &mut runtime.releases)
        });
    }

    /// Starts a pull, which takes in bodies for [member pull_time] and carries them until
    /// [method stop].
    #[func(gd_self)]
    fn start_pull(this: Gd<Self>) {
        runtime::command(|runtime| {
            runtime
                .fields
                .start_pearl(this, FieldMode::Pull, &mut runtime.releases)
        });
    }

    /// Ends a push or a pull, and drops the cargo.
    #[func(gd_self)]
    fn stop(this: Gd<Self>) {
        let id = this.instance_id();
        runtime::command(move |runtime| runtime.fields.stop(id, &mut runtime.releases));
    }

    /// Returns whether it is pushing.
    #[func(gd_self)]
    fn is_pushing(this: Gd<Self>) -> bool {
        runtime::ask(|runtime| runtime.fields.mode(this.instance_id())) == Some(FieldMode::Push)
    }

    /// Returns whether it is pulling or carrying.
    #[func(gd_self)]
    fn is_pulling(this: Gd<Self>) -> bool {
        runtime::ask(|runtime| runtime.fields.mode(this.instance_id())) == Some(FieldMode::Pull)
    }

    /// Returns the cargo, in the order it arrived. Bodies still on their way are not in it.
    #[func(gd_self)]
    fn get_carried(this: Gd<Self>) -> Array<Gd<RigidBody3D>> {
        runtime::ask(|runtime| runtime.fields.carried(this.instance_id())).unwrap_or_default()
    }

    /// Throws it with a global [param velocity], out of any hand that has it.
    #[func(gd_self)]
    fn launch(this: Gd<Self>, velocity: Vector3) {
        if !velocity.is_finite() {
            return report::warn(
                this.instance_id(),
                "launch() is refused: its velocity must be finite.",
            );
        }
        if velocity.length() > FASTEST_LAUNCH {
            report::warn(
                this.instance_id(),
                &format!("launch() is limited to {FASTEST_LAUNCH} m/s."),
            );
        }
        let velocity = vec3(velocity)
            .as_dvec3()
            .clamp_length_max(FASTEST_LAUNCH.into())
            .as_vec3();
        runtime::command(move |runtime| {
            if let Some(pearl) = runtime.free_pearl(this) {
                pearl.launch(velocity);
            }
        });
    }

    /// Fixes it where it is, out of any hand that has it, until [method resume] or a grab.
    #[func(gd_self)]
    fn suspend(this: Gd<Self>) {
        runtime::command(|runtime| {
            runtime
                .free_pearl(this)
                .into_iter()
                .for_each(Pearl::suspend)
        });
    }

    /// Lets it fall again after [method suspend] or [method recall].
    #[func(gd_self)]
    fn resume(this: Gd<Self>) {
        runtime::command(|runtime| {
            runtime
                .fields
                .pearl(this)
                .into_iter()
                .for_each(Pearl::resume)
        });
    }

    /// Returns whether it is fixed in the air.
    #[func(gd_self)]
    fn is_suspended(this: Gd<Self>) -> bool {
        runtime::ask(|runtime| runtime.fields.is_suspended(this.instance_id())) == Some(true)
    }

    /// Drops its cargo and flies to the [Node3D] [param target], jumping past whatever stops it. An empty
    /// [HeftHand] takes it on arrival. At any other target it stays suspended.
    #[func(gd_self)]
    fn recall(this: Gd<Self>, target: Variant) {
        let Some(target) = target
            .try_to::<Gd<Node3D>>()
            .ok()
            .filter(|target| target.is_inside_tree())
        else {
            return report::warn(
                this.instance_id(),
                "recall() is refused: its target must be a Node3D in the tree.",
            );
        };
        let target = target.instance_id();
        runtime::command(move |runtime| {
            runtime
                .fields
                .stop(this.instance_id_unchecked(), &mut runtime.releases);
            if let Some(pearl) = runtime.free_pearl(this) {
                pearl.recall(target);
            }
        });
    }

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
        setup_warnings::pearl(self)
    }
}
