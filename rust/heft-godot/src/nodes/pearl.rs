use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::prelude::*;
use heft_core::field::{FieldMode, FieldSettings, Region};
use heft_core::grip::Coupling;

use super::field;
use super::grabbable_class::grabbable_class;
use super::setting::Setting;
use super::setup_warnings;
use crate::engine::convert::vec3;
use crate::engine::report;
use crate::runtime::{self, Described};
use crate::systems::control::Control;
use crate::systems::fields::{Pearl, PearlProfile};
use crate::world::{GrabProfile, World};

/// In m/s, which is Jolt's own limit.
const FASTEST_LAUNCH: f32 = 500.0;

grabbable_class! {
    /// A ball that is thrown, hangs in the air, and pushes and pulls around itself.
    ///
    /// It moves each body that has a [WhaliumComponent], by the rules of a [WhaliumGlove]. Give it a
    /// [CollisionShape3D].
    struct WhaliumPearl {
        /// While off, it drops its cargo and cannot be grabbed.
        #[export]
        pub(super) enabled: Setting<bool>,
        /// The radius of its field.
        #[export(range = (0.1, 10.0, 0.01, or_greater, or_less, suffix = "m"))]
        pub(super) radius: Setting<f32>,
        /// How long after a throw it stops in the air by itself. 0 is never.
        #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
        pub(super) suspend_after: Setting<f32>,

        /// The speed that the burst at the start of a push gives.
        #[export_group(name = "Push")]
        #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m/s"))]
        pub(super) push_speed: Setting<f32>,
        /// The steady push that follows the burst.
        #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m/s²"))]
        pub(super) push_acceleration: Setting<f32>,

        /// How fast pulled bodies come in.
        #[export_group(name = "Pull")]
        #[export(range = (0.1, 30.0, 0.1, or_greater, or_less, suffix = "m/s"))]
        pub(super) pull_speed: Setting<f32>,
        /// How long a pull takes in new bodies. It switches off if it found none by then.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
        pub(super) pull_time: Setting<f32>,

        /// Cargo that stays outside the field for this long is let go.
        #[export_group(name = "Cargo")]
        #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
        pub(super) release_delay: Setting<f32>,
        /// The most mass that it carries at once.
        #[export(range = (1.0, 1000.0, 0.1, or_greater, or_less, suffix = "kg"))]
        pub(super) max_cargo_mass: Setting<f32>,
        /// The most bodies that it carries at once.
        #[export(range = (1.0, 256.0, 1.0, or_greater))]
        pub(super) max_cargo_count: Setting<i32>,
    }

    after_grabbing {}

    init(of) {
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
    }

    on_notification = runtime::follow_tree;
    warnings = setup_warnings::pearl;

    api {
        /// Emitted when [param body] joins the cargo.
        #[signal]
        fn picked_up(body: Gd<RigidBody3D>);

        /// Emitted when [param body] leaves the cargo. It is null if it has been freed.
        #[signal]
        fn dropped(body: Option<Gd<RigidBody3D>>);

        /// Emitted when a push or a pull ends.
        #[signal]
        fn deactivated();

        /// Emitted when it arrives after [method recall].
        #[signal]
        fn recalled();

        /// Starts a push: a burst, then a steady force until [method stop]. It fires any cargo.
        #[func(gd_self)]
        fn start_push(this: Gd<Self>) {
            start(&this, FieldMode::Push);
        }

        /// Starts a pull, which takes in bodies for [member pull_time] and carries them until
        /// [method stop].
        #[func(gd_self)]
        fn start_pull(this: Gd<Self>) {
            start(&this, FieldMode::Pull);
        }

        /// Ends a push or a pull, and drops the cargo.
        #[func(gd_self)]
        fn stop(this: Gd<Self>) {
            field::stop(this.instance_id());
        }

        /// Returns whether it is pushing.
        #[func(gd_self)]
        fn is_pushing(this: Gd<Self>) -> bool {
            field::is_in_mode(this.instance_id(), FieldMode::Push)
        }

        /// Returns whether it is pulling or carrying.
        #[func(gd_self)]
        fn is_pulling(this: Gd<Self>) -> bool {
            field::is_in_mode(this.instance_id(), FieldMode::Pull)
        }

        /// Returns the cargo, in the order it arrived. Bodies still on their way are not in it.
        #[func(gd_self)]
        fn get_carried(this: Gd<Self>) -> Array<Gd<RigidBody3D>> {
            field::carried(this.instance_id())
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
            order(&this, Control::free_pearl, move |pearl, world| {
                pearl.launch(velocity, world)
            });
        }

        /// Fixes it where it is, out of any hand that has it, until [method resume] or a grab.
        #[func(gd_self)]
        fn suspend(this: Gd<Self>) {
            order(&this, Control::free_pearl, Pearl::suspend);
        }

        /// Lets it fall again after [method suspend] or [method recall].
        #[func(gd_self)]
        fn resume(this: Gd<Self>) {
            order(&this, as_it_is, Pearl::resume);
        }

        /// Returns whether it is fixed in the air.
        #[func(gd_self)]
        fn is_suspended(this: Gd<Self>) -> bool {
            let id = this.instance_id();
            runtime::ask(id, |systems, _| systems.control.fields.is_suspended(id)) == Some(true)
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
            order(&this, stopped_and_free, move |pearl, world| {
                pearl.recall(target, world)
            });
        }
    }
}

impl Described for WhaliumPearl {
    type Profile = (GrabProfile, PearlProfile);

    fn profile(&self) -> Self::Profile {
        let settings = FieldSettings {
            region: Region::Ball(self.radius.get()),
            grab_offset: Vec3::ZERO,
            turns_cargo: false,
            push_from_center: true,
            push_speed: self.push_speed.get(),
            push_acceleration: self.push_acceleration.get(),
            pull_speed: self.pull_speed.get(),
            pull_time: self.pull_time.get(),
            release_delay: self.release_delay.get(),
            max_cargo_mass: self.max_cargo_mass.get(),
            max_cargo_count: self.max_cargo_count.get() as usize,
            max_lift: 0.0,
            world_scale: 1.0,
        };
        let pearl = PearlProfile {
            enabled: self.enabled.get(),
            settings,
            suspend_after: self.suspend_after.get(),
        };
        (self.grab_profile(Coupling::Velocity), pearl)
    }
}

/// Readies an enabled pearl for an order.
type Prepare = for<'a> fn(&'a mut Control, InstanceId, &mut World) -> Option<&'a mut Pearl>;

fn as_it_is<'a>(control: &'a mut Control, id: InstanceId, _: &mut World) -> Option<&'a mut Pearl> {
    control.fields.pearl(id)
}

fn stopped_and_free<'a>(
    control: &'a mut Control,
    id: InstanceId,
    world: &mut World,
) -> Option<&'a mut Pearl> {
    control.fields.set_mode(id, FieldMode::Off, world);
    control.free_pearl(id, world)
}

/// It works outside the tree too, and takes effect as the pearl enters.
fn order(
    pearl: &Gd<WhaliumPearl>,
    prepare: Prepare,
    act: impl FnOnce(&mut Pearl, &mut World) + Send + 'static,
) {
    let (id, (_, profile)) = (pearl.instance_id(), pearl.bind().profile());
    runtime::command(id, move |systems, world| {
        systems.control.fields.list_pearl(id, profile);
        if let Some(pearl) = prepare(&mut systems.control, id, world) {
            act(pearl, world);
        }
    });
}

fn start(pearl: &Gd<WhaliumPearl>, mode: FieldMode) {
    order(pearl, as_it_is, move |pearl, world| {
        pearl.carrier.set_mode(mode, world)
    });
}
