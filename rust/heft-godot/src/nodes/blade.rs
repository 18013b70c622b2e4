use std::cell::Cell;
use std::rc::Rc;

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use heft_core::paddling::{BladeSettings, sample_points};

use super::PaddleBoard;
use super::setting::{Link, Owner, Setting};
use super::setup_warnings;
use crate::engine::convert::vector3;
use crate::runtime::{self, Described};
use crate::systems::paddling::{BladeProfile, BladeStatus};

/// The blade of a paddle, which turns strokes through a [HeftWater] into thrust.
///
/// It is a plate centred on its origin, with its face normal along Z and its shaft along +Y. Put it
/// under a controller, or under a grabbable paddle.
#[derive(GodotClass)]
#[class(tool, base = Node3D)]
pub struct PaddleBlade {
    /// While off, it gives no thrust and no signals.
    #[export]
    pub(super) enabled: Setting<bool>,
    /// The width and height of its face.
    #[export(range = (0.01, 1.0, 0.001, or_greater, or_less, suffix = "m"))]
    pub(super) size: Setting<Vector2>,
    /// The board that its strokes move.
    #[export]
    pub(super) board: Link<PaddleBoard>,

    /// The thrust of a fully submerged, face-on stroke at [member max_speed].
    #[export_group(name = "Stroke")]
    #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "N"))]
    pub(super) max_force: Setting<f32>,
    /// The speed through the water that gives [member max_force].
    #[export(range = (0.1, 10.0, 0.01, or_greater, or_less, suffix = "m/s"))]
    pub(super) max_speed: Setting<f32>,
    /// The span over which its velocity is averaged. Longer is smoother, but answers later.
    #[export(range = (0.0, 0.5, 0.001, or_greater, suffix = "s"))]
    pub(super) smoothing_time: Setting<f32>,
    /// Scales the vibration from the water's drag. 0 turns it off.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    pub(super) haptic_strength: Setting<f32>,

    /// How many points on the face measure the share that is under water.
    #[export_group(name = "Samples")]
    #[export(range = (1.0, 64.0, 1.0, or_greater))]
    pub(super) sample_count: Setting<i32>,
    /// Draws the sample points in the running game, coloured by whether they are under water.
    #[export]
    pub(super) show_samples: Setting<bool>,

    /// Stops the thrust while the paddle touches rock, ground or board.
    #[export_group(name = "Contact")]
    #[export]
    pub(super) block_on_contact: Setting<bool>,
    /// How far along its +Y the shaft is checked for contact.
    #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "m"))]
    pub(super) shaft_length: Setting<f32>,
    /// The thickness of that check.
    #[export(range = (0.001, 0.1, 0.001, or_greater, suffix = "m"))]
    pub(super) shaft_radius: Setting<f32>,
    /// The physics layers that the paddle can hit.
    #[export(flags_3d_physics)]
    pub(super) collision_mask: Setting<u32>,

    status: Rc<Cell<BladeStatus>>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for PaddleBlade {
    fn init(base: Base<Node3D>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            size: of.vector2("size", Vector2::new(0.2, 0.4), 0.001..=100.0),
            board: of.link(),
            max_force: of.number("max_force", 400.0, 0.0..=1e8),
            max_speed: of.number("max_speed", 3.0, 0.01..=1000.0),
            smoothing_time: of.number("smoothing_time", 0.05, 0.0..=2.0),
            haptic_strength: of.number("haptic_strength", 1.0, 0.0..=10.0),
            sample_count: of.integer("sample_count", 17, 1..=256),
            show_samples: of.flag("show_samples", false),
            block_on_contact: of.flag("block_on_contact", false),
            shaft_length: of.number("shaft_length", 1.2, 0.0..=100.0),
            shaft_radius: of.number("shaft_radius", 0.02, 0.001..=10.0),
            collision_mask: of.mask("collision_mask", 1),
            status: Rc::default(),
            base,
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        runtime::follow_world(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl PaddleBlade {
    /// Emitted when it goes into the water, with its speed in m/s. Use it for a splash.
    #[signal]
    fn entered_water(speed: f32);

    /// Emitted when it has come out of the water.
    #[signal]
    fn exited_water();

    /// Emitted when the paddle meets rock, ground or board. [param point] is global, and
    /// [param speed] is the closing speed in m/s. [param body] is null for a collider that has no
    /// node.
    #[signal]
    fn surface_hit(body: Option<Gd<Node>>, point: Vector3, speed: f32);

    /// Emitted when it starts to sweep fast through the air, with its speed in m/s.
    #[signal]
    fn swished(speed: f32);

    /// Returns the share of its face that is under water, from 0 to 1.
    #[func]
    fn get_submersion(&self) -> f32 {
        self.status.get().blade.submersion
    }

    /// Returns how squarely it moves: 1 face on, and 0 edge on or at rest.
    #[func]
    fn get_air_resistance(&self) -> f32 {
        self.status.get().blade.air_resistance
    }

    /// Returns [method get_air_resistance] times [method get_submersion].
    #[func]
    fn get_water_resistance(&self) -> f32 {
        self.status.get().blade.water_resistance()
    }

    /// Returns the global force on the board, in newtons. It is computed with no board as well.
    #[func]
    fn get_force(&self) -> Vector3 {
        vector3(self.status.get().blade.force)
    }

    /// Returns its smoothed speed through the water, or through the air while it is dry, in m/s.
    #[func]
    fn get_speed(&self) -> f32 {
        self.status.get().blade.speed
    }

    /// Returns how hard it is being swung through the air, from 0 to 1. Use it as a volume.
    #[func]
    fn get_swish(&self) -> f32 {
        self.status.get().blade.swish
    }

    /// Returns whether its face or shaft is touching anything.
    #[func]
    fn is_touching(&self) -> bool {
        self.status.get().is_touching
    }

    /// Returns the points that measure [method get_submersion], in its own space.
    #[func]
    fn get_sample_points(&self) -> PackedVector3Array {
        let profile = self.profile();
        sample_points(profile.size, profile.sample_count)
            .map(vector3)
            .collect()
    }

    /// Takes its next move as a jump, which gives no thrust. Long jumps are found without this.
    #[func(gd_self)]
    fn notify_teleport(this: Gd<Self>) {
        let id = this.instance_id();
        runtime::command(id, move |systems, _| systems.announce_teleport(id));
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::blade)
    }
}

impl Described for PaddleBlade {
    type Profile = BladeProfile;

    fn profile(&self) -> Self::Profile {
        BladeProfile {
            enabled: self.enabled.get(),
            settings: BladeSettings {
                max_force: self.max_force.get(),
                max_speed: self.max_speed.get(),
                smoothing_time: self.smoothing_time.get(),
            },
            size: self.size.get().to_array().into(),
            board: self.board.id(),
            haptic_strength: self.haptic_strength.get(),
            sample_count: self.sample_count.get() as usize,
            shows_samples: self.show_samples.get(),
            blocks_on_contact: self.block_on_contact.get(),
            shaft_length: self.shaft_length.get(),
            shaft_radius: self.shaft_radius.get(),
            mask: self.collision_mask.get(),
            status: self.status.clone(),
        }
    }
}
