use godot::prelude::*;

use super::SpringSword;
use crate::setting::{Link, Owner, Setting};
use crate::setup_warnings;

/// A sparring partner with the same hand, wrist and endurance as the player.
///
/// It stands at its origin, facing -Z, and takes up [member sword] by itself. It has no body or
/// mesh; add your own as children.
#[derive(GodotClass)]
#[class(tool, base = Node3D)]
pub struct SwordBot {
    /// While off, it lets go of its sword.
    #[export]
    pub(crate) enabled: Setting<bool>,
    /// How it fights: 0 holds a guard, 1 blocks the nearest blade, and 2 swings at random.
    #[export(enum = (Dummy = 0, Defensive = 1, Aggressive = 2))]
    pub(crate) style: Setting<i32>,
    /// The sword that it fights with.
    #[export]
    pub(crate) sword: Link<SpringSword>,
    /// The same seed gives the same swings.
    #[export]
    pub(crate) random_seed: Setting<i64>,

    /// How far its hand can go from its shoulder.
    #[export_group(name = "Arm")]
    #[export(range = (0.2, 2.0, 0.01, or_greater, or_less, suffix = "m"))]
    pub(crate) reach: Setting<f32>,
    /// The fastest that it moves its hand.
    #[export(range = (0.1, 15.0, 0.1, or_greater, or_less, suffix = "m/s"))]
    pub(crate) max_hand_speed: Setting<f32>,

    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for SwordBot {
    fn init(base: Base<Node3D>) -> Self {
        let of = Owner::new(&base);
        Self {
            enabled: of.flag("enabled", true),
            style: of.integer("style", 0, 0..=2),
            sword: of.link(),
            random_seed: of.seed("random_seed", 0),
            reach: of.number("reach", 0.65, 0.1..=100.0),
            max_hand_speed: of.number("max_hand_speed", 6.0, 0.01..=100.0),
            base,
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl SwordBot {
    /// Emitted when it begins an attack.
    #[signal]
    pub(crate) fn swing_started();

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::bot(self)
    }
}
