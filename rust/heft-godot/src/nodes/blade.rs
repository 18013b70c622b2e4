use godot::prelude::*;

use super::PaddleBoard;
use crate::setting::{Link, Owner, Setting};
use crate::setup_warnings;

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

    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for PaddleBlade {
    fn init(base: Base<Node3D>) -> Self {
        let of = Owner::new(&base);
        Self {
            enabled: of.flag("enabled", true),
            size: of.vector2("size", Vector2::new(0.2, 0.4), 0.001..=100.0),
            board: of.link(),
            max_force: of.number("max_force", 400.0, 0.0..=1e6),
            max_speed: of.number("max_speed", 3.0, 0.01..=1000.0),
            smoothing_time: of.number("smoothing_time", 0.05, 0.0..=2.0),
            haptic_strength: of.number("haptic_strength", 1.0, 0.0..=10.0),
            sample_count: of.integer("sample_count", 17, 1..=256),
            show_samples: of.flag("show_samples", false),
            block_on_contact: of.flag("block_on_contact", false),
            shaft_length: of.number("shaft_length", 1.2, 0.0..=100.0),
            shaft_radius: of.number("shaft_radius", 0.02, 0.001..=10.0),
            collision_mask: of.mask("collision_mask", 1),
            base,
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

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::blade(self)
    }
}
