use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use heft_core::fencing::{Endurance, EnduranceSettings};
use heft_core::grip::Strain;

use crate::setting::{Owner, Setting};
use crate::{runtime, setup_warnings};

/// A fighter's energy, which swordplay drains and rest restores.
///
/// Assign it to [member HeftHand.endurance] on both hands. As it runs low, the wrist of a held
/// [SpringSword] weakens.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct HeftEndurance {
    /// While off, it neither drains nor recovers, and the fighter has full strength.
    #[export]
    pub(crate) enabled: Setting<bool>,
    /// The share of [member capacity] that is left.
    #[export(range = (0.0, 1.0, 0.01))]
    pub(crate) energy: Setting<f32>,
    /// The size of the pool, in the units that the drains take. Doubling it halves every drain.
    #[export(range = (1.0, 1000.0, 0.1, or_greater, or_less))]
    pub(crate) capacity: Setting<f32>,
    /// The [member energy] that returns each second at rest. Effort slows it, then stops it.
    #[export(range = (0.0, 1.0, 0.001, or_greater, suffix = "/s"))]
    pub(crate) recovery_rate: Setting<f32>,

    /// Scales the fighter's strength at every level of energy.
    #[export_group(name = "Strength")]
    #[export(range = (0.0, 3.0, 0.01, or_greater))]
    pub(crate) strength_multiplier: Setting<f32>,
    /// The share of strength that is left with no energy.
    #[export(range = (0.0, 1.0, 0.01))]
    pub(crate) min_strength: Setting<f32>,

    /// The drain each second, for each metre that the grip is forced from the hand.
    #[export_group(name = "Drains")]
    #[export(range = (0.0, 1000.0, 0.01, or_greater))]
    pub(crate) linear_deflection_drain: Setting<f32>,
    /// The drain each second, for each radian that the blade is forced from the hand's aim.
    #[export(range = (0.0, 200.0, 0.01, or_greater))]
    pub(crate) angular_deflection_drain: Setting<f32>,
    /// The drain each second, for each m/s² of the sword's acceleration.
    #[export(range = (0.0, 1.0, 0.001, or_greater))]
    pub(crate) linear_acceleration_drain: Setting<f32>,
    /// The drain each second, for each rad/s² of the sword's angular acceleration.
    #[export(range = (0.0, 1.0, 0.001, or_greater))]
    pub(crate) angular_acceleration_drain: Setting<f32>,
    /// A steady drain. Positive is an injury, and negative a buff.
    #[export(range = (-50.0, 50.0, 0.1, or_greater, or_less, suffix = "/s"))]
    pub(crate) condition_drain: Setting<f32>,

    pub(crate) state: Endurance,
    /// Whether it is on the list of pools to step.
    pub(crate) is_awake: bool,
    base: Base<Node>,
}

#[godot_api]
impl INode for HeftEndurance {
    fn init(base: Base<Node>) -> Self {
        let of = Owner::new(&base);
        Self {
            enabled: of.flag("enabled", true),
            energy: of.number("energy", 1.0, 0.0..=1.0),
            capacity: of.number("capacity", 100.0, 0.001..=1e9),
            recovery_rate: of.number("recovery_rate", 0.08, 0.0..=1000.0),
            strength_multiplier: of.number("strength_multiplier", 1.0, 0.0..=100.0),
            min_strength: of.number("min_strength", 0.25, 0.0..=1.0),
            linear_deflection_drain: of.number("linear_deflection_drain", 200.0, 0.0..=1e6),
            angular_deflection_drain: of.number("angular_deflection_drain", 30.0, 0.0..=1e6),
            linear_acceleration_drain: of.number("linear_acceleration_drain", 0.1, 0.0..=1e6),
            angular_acceleration_drain: of.number("angular_acceleration_drain", 0.04, 0.0..=1e6),
            condition_drain: of.number("condition_drain", 0.0, -1e6..=1e6),
            state: Endurance::default(),
            is_awake: false,
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::ENTER_TREE {
            runtime::notify(self, |runtime, this| {
                runtime.fencing.notice(this.instance_id_unchecked());
            });
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl HeftEndurance {
    /// Emitted when the energy runs out.
    #[signal]
    pub(crate) fn exhausted();

    /// Emitted when an exhausted fighter is back to an [member energy] of 0.3.
    #[signal]
    pub(crate) fn recovered();

    /// Returns what a sword's springs are multiplied by: from [member min_strength] with no energy
    /// to 1 with all of it, times [member strength_multiplier].
    #[func]
    pub(crate) fn get_strength(&self) -> f32 {
        if self.enabled.get() {
            self.settings().strength(self.energy.get())
        } else {
            1.0
        }
    }

    /// Returns `true` from [signal exhausted] until [signal recovered].
    #[func]
    fn is_exhausted(&self) -> bool {
        self.state.is_exhausted()
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::endurance(self)
    }
}

impl HeftEndurance {
    pub(crate) fn settings(&self) -> EnduranceSettings {
        EnduranceSettings {
            capacity: self.capacity.get(),
            recovery_rate: self.recovery_rate.get(),
            strength_multiplier: self.strength_multiplier.get(),
            min_strength: self.min_strength.get(),
            drains: Strain {
                linear_deflection: self.linear_deflection_drain.get(),
                angular_deflection: self.angular_deflection_drain.get(),
                linear_acceleration: self.linear_acceleration_drain.get(),
                angular_acceleration: self.angular_acceleration_drain.get(),
            },
            condition_drain: self.condition_drain.get(),
        }
    }
}
