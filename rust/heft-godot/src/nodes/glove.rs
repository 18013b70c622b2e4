use godot::classes::RigidBody3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use heft_core::field::{FieldMode, FieldSettings, Region};

use super::field;
use super::setting::{Owner, Setting};
use super::setup_warnings;
use crate::engine::convert::vec3;
use crate::runtime::{self, Described};
use crate::systems::fields::GloveProfile;

/// Pushes, pulls and carries bodies from a distance.
///
/// Its field is a box from its origin along -Z, and moves each body that has a [WhaliumComponent].
/// Under an [XRController3D] it reads the controller. Anywhere else, call [method start_push],
/// [method start_pull] and [method stop].
#[derive(GodotClass)]
#[class(tool, base = Node3D)]
pub struct WhaliumGlove {
    /// While off, it drops its cargo and does nothing.
    #[export]
    pub(super) enabled: Setting<bool>,

    /// The width, height and length of the field.
    #[export_group(name = "Field")]
    #[export(range = (0.1, 10.0, 0.01, or_greater, or_less, suffix = "m"))]
    pub(super) field_size: Setting<Vector3>,
    /// Where cargo is held, in the glove's own space.
    #[export(range = (-5.0, 5.0, 0.01, or_greater, or_less, suffix = "m"))]
    pub(super) grab_offset: Setting<Vector3>,
    /// The physics layers of the bodies that it moves.
    #[export(flags_3d_physics)]
    pub(super) collision_mask: Setting<u32>,

    /// The OpenXR action that pushes. Leave it empty to push only from a script.
    #[export_group(name = "Controller")]
    #[export]
    pub(super) push_action: Setting<StringName>,
    /// The OpenXR action that pulls. Leave it empty to pull only from a script.
    #[export]
    pub(super) pull_action: Setting<StringName>,
    /// The action that pulls on a controller with no binding for [member pull_action], such as a Vive wand.
    #[export]
    pub(super) fallback_pull_action: Setting<StringName>,
    /// Scales the vibration from pushing and picking up. 0 turns it off.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    pub(super) haptic_strength: Setting<f32>,

    /// The speed that the burst at the start of a push gives.
    #[export_group(name = "Push")]
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m/s"))]
    pub(super) push_speed: Setting<f32>,
    /// The steady push that follows the burst.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m/s²"))]
    pub(super) push_acceleration: Setting<f32>,
    /// Pushes away from the centre of the field, not away from the glove.
    #[export]
    pub(super) push_from_center: Setting<bool>,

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
    /// How far cargo is raised to clear an obstacle. 0 never raises it.
    #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "m"))]
    pub(super) max_lift: Setting<f32>,

    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for WhaliumGlove {
    fn init(base: Base<Node3D>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            field_size: of.vector3("field_size", Vector3::new(2.0, 2.0, 3.0), 0.01..=1000.0),
            grab_offset: of.vector3(
                "grab_offset",
                Vector3::new(0.0, 0.3, -1.5),
                -1000.0..=1000.0,
            ),
            collision_mask: of.mask("collision_mask", 1),
            push_action: of.action("push_action", "trigger"),
            pull_action: of.action("pull_action", "ax_button"),
            fallback_pull_action: of.action("fallback_pull_action", ""),
            haptic_strength: of.number("haptic_strength", 1.0, 0.0..=10.0),
            push_speed: of.number("push_speed", 8.0, 0.0..=200.0),
            push_acceleration: of.number("push_acceleration", 12.0, 0.0..=1000.0),
            push_from_center: of.flag("push_from_center", false),
            pull_speed: of.number("pull_speed", 6.0, 0.01..=200.0),
            pull_time: of.number("pull_time", 0.3, 0.0..=3600.0),
            release_delay: of.number("release_delay", 1.0, 0.0..=3600.0),
            max_cargo_mass: of.number("max_cargo_mass", 200.0, 0.001..=1e6),
            max_cargo_count: of.integer("max_cargo_count", 128, 1..=1024),
            max_lift: of.number("max_lift", 1.0, 0.0..=100.0),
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
impl WhaliumGlove {
    /// Emitted when [param body] joins the cargo.
    #[signal]
    fn picked_up(body: Gd<RigidBody3D>);

    /// Emitted when [param body] leaves the cargo. It is null if it has been freed.
    #[signal]
    fn dropped(body: Option<Gd<RigidBody3D>>);

    /// Emitted when a push or a pull ends.
    #[signal]
    fn deactivated();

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

    /// Returns the global point at which cargo is held, with any lift over an obstacle.
    #[func(gd_self)]
    fn get_grab_location(this: Gd<Self>) -> Vector3 {
        let lift = field::read(this.instance_id(), |carrier| carrier.field.lift());
        let frame = if this.is_inside_tree() {
            this.get_global_transform()
        } else {
            this.get_transform()
        };
        frame * this.bind().grab_offset.get() + Vector3::UP * lift.unwrap_or(0.0)
    }

    /// Takes the glove's next move as a teleport, which brings cargo along at once. Long jumps and
    /// snap turns are found without this.
    #[func(gd_self)]
    fn notify_teleport(this: Gd<Self>) {
        let id = this.instance_id();
        runtime::command(id, move |systems, _| systems.announce_teleport(id));
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::glove)
    }
}

impl Described for WhaliumGlove {
    type Profile = GloveProfile;

    fn profile(&self) -> Self::Profile {
        let settings = FieldSettings {
            region: Region::Beam(vec3(self.field_size.get())),
            grab_offset: vec3(self.grab_offset.get()),
            turns_cargo: true,
            push_from_center: self.push_from_center.get(),
            push_speed: self.push_speed.get(),
            push_acceleration: self.push_acceleration.get(),
            pull_speed: self.pull_speed.get(),
            pull_time: self.pull_time.get(),
            release_delay: self.release_delay.get(),
            max_cargo_mass: self.max_cargo_mass.get(),
            max_cargo_count: self.max_cargo_count.get() as usize,
            max_lift: self.max_lift.get(),
            world_scale: 1.0,
        };
        GloveProfile {
            enabled: self.enabled.get(),
            settings,
            mask: self.collision_mask.get(),
            push_action: self.push_action.get(),
            pull_action: self.pull_action.get(),
            fallback_pull_action: self.fallback_pull_action.get(),
            haptic_strength: self.haptic_strength.get(),
        }
    }
}

fn start(glove: &Gd<WhaliumGlove>, mode: FieldMode) {
    let (id, profile) = (glove.instance_id(), glove.bind().profile());
    runtime::command(id, move |systems, world| {
        systems.control.fields.start_glove(id, profile, mode, world)
    });
}
