use glam::Vec2;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use heft_core::paddling::{Blade, BladeSettings, sample_points};

use super::PaddleBoard;
use crate::engine::convert::vector3;
use crate::paddling::SampleView;
use crate::setting::{Link, Owner, Setting};
use crate::{departures, runtime, setup_warnings};

/// The blade of a paddle, which turns strokes through a [HeftWater] into thrust.
///
/// It is a plate centred on its origin, with its face normal along Z and its shaft along +Y. Put it
/// under a controller, or under a grabbable paddle.
#[derive(GodotClass)]
#[class(tool, base = Node3D)]
pub struct PaddleBlade {
    /// While off, it gives no thrust and no signals.
    #[export]
    pub(crate) enabled: Setting<bool>,
    /// The width and height of its face.
    #[export(range = (0.01, 1.0, 0.001, or_greater, or_less, suffix = "m"))]
    pub(crate) size: Setting<Vector2>,
    /// The board that its strokes move.
    #[export]
    pub(crate) board: Link<PaddleBoard>,

    /// The thrust of a fully submerged, face-on stroke at [member max_speed].
    #[export_group(name = "Stroke")]
    #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "N"))]
    pub(crate) max_force: Setting<f32>,
    /// The speed through the water that gives [member max_force].
    #[export(range = (0.1, 10.0, 0.01, or_greater, or_less, suffix = "m/s"))]
    pub(crate) max_speed: Setting<f32>,
    /// The span over which its velocity is averaged. Longer is smoother, but answers later.
    #[export(range = (0.0, 0.5, 0.001, or_greater, suffix = "s"))]
    pub(crate) smoothing_time: Setting<f32>,
    /// Scales the vibration from the water's drag. 0 turns it off.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    pub(crate) haptic_strength: Setting<f32>,

    /// How many points on the face measure the share that is under water.
    #[export_group(name = "Samples")]
    #[export(range = (1.0, 64.0, 1.0, or_greater))]
    pub(crate) sample_count: Setting<i32>,
    /// Draws the sample points in the running game, coloured by whether they are under water.
    #[export]
    pub(crate) show_samples: Setting<bool>,

    /// Stops the thrust while the paddle touches rock, ground or board.
    #[export_group(name = "Contact")]
    #[export]
    pub(crate) block_on_contact: Setting<bool>,
    /// How far along its +Y the shaft is checked for contact.
    #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "m"))]
    pub(crate) shaft_length: Setting<f32>,
    /// The thickness of that check.
    #[export(range = (0.001, 0.1, 0.001, or_greater, suffix = "m"))]
    pub(crate) shaft_radius: Setting<f32>,
    /// The physics layers that the paddle can hit.
    #[export(flags_3d_physics)]
    pub(crate) collision_mask: Setting<u32>,

    pub(crate) state: Blade,
    pub(crate) touching: bool,
    pub(crate) sample_view: Option<SampleView>,
    base: Base<Node3D>,
}

impl PaddleBlade {
    pub(crate) fn settings(&self) -> BladeSettings {
        BladeSettings {
            max_force: self.max_force.get(),
            max_speed: self.max_speed.get(),
            smoothing_time: self.smoothing_time.get(),
        }
    }

    pub(crate) fn face_size(&self) -> Vec2 {
        self.size.get().to_array().into()
    }
}

#[godot_api]
impl INode3D for PaddleBlade {
    fn init(base: Base<Node3D>) -> Self {
        let of = Owner::new(&base);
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
            state: Blade::default(),
            touching: false,
            sample_view: None,
            base,
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => runtime::notify(self, |runtime, this| {
                runtime.paddling.blade_entered(this, &runtime.clock);
            }),
            Node3DNotification::EXIT_WORLD => {
                departures::announce(self, |runtime, id| runtime.paddling.left(id))
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl PaddleBlade {
    /// Emitted when it goes into the water, with its speed in m/s. Use it for a splash.
    #[signal]
    pub(crate) fn entered_water(speed: f32);

    /// Emitted when it has come out of the water.
    #[signal]
    pub(crate) fn exited_water();

    /// Emitted when the paddle meets rock, ground or board. [param point] is global, and
    /// [param speed] is the closing speed in m/s. [param body] is null for a collider that has no
    /// node.
    #[signal]
    pub(crate) fn surface_hit(body: Option<Gd<Node>>, point: Vector3, speed: f32);

    /// Emitted when it starts to sweep fast through the air, with its speed in m/s.
    #[signal]
    pub(crate) fn swished(speed: f32);

    /// Returns the share of its face that is under water, from 0 to 1.
    #[func]
    fn get_submersion(&self) -> f32 {
        self.state.submersion
    }

    /// Returns how squarely it moves: 1 face on, and 0 edge on or at rest.
    #[func]
    fn get_air_resistance(&self) -> f32 {
        self.state.air_resistance
    }

    /// Returns [method get_air_resistance] times [method get_submersion].
    #[func]
    fn get_water_resistance(&self) -> f32 {
        self.state.water_resistance()
    }

    /// Returns the global force on the board, in newtons. It is computed with no board as well.
    #[func]
    fn get_force(&self) -> Vector3 {
        vector3(self.state.force)
    }

    /// Returns its smoothed speed through the water, or through the air while it is dry, in m/s.
    #[func]
    fn get_speed(&self) -> f32 {
        self.state.speed
    }

    /// Returns how hard it is being swung through the air, from 0 to 1. Use it as a volume.
    #[func]
    fn get_swish(&self) -> f32 {
        self.state.swish
    }

    /// Returns whether its face or shaft is touching anything.
    #[func]
    fn is_touching(&self) -> bool {
        self.touching
    }

    /// Returns the points that measure [method get_submersion], in its own space.
    #[func]
    pub(crate) fn get_sample_points(&self) -> PackedVector3Array {
        let count = self.sample_count.get() as usize;
        sample_points(self.face_size(), count)
            .map(vector3)
            .collect()
    }

    /// Takes its next move as a jump, which gives no thrust. Long jumps are found without this.
    #[func(gd_self)]
    fn notify_teleport(this: Gd<Self>) {
        let id = this.instance_id();
        runtime::command(move |runtime| runtime.announce_teleport(id, runtime.paddling.rig_of(id)));
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::blade(self)
    }
}
