use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use heft_core::fencing::EnduranceSettings;
use heft_core::grip::Strain;

use super::setting::{Owner, Setting, SharedSetting};
use super::setup_warnings;
use crate::runtime::{self, Described};
use crate::systems::endurance::EnergyPool;

/// A fighter's energy, which swordplay drains and rest restores.
///
/// Assign it to [member HeftHand.endurance] on both hands. As it runs low, the wrist of a held
/// [SpringSword] weakens.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct HeftEndurance {
    /// While off, it neither drains nor recovers, and the fighter has full strength.
    #[export]
    pub(super) enabled: Setting<bool>,
    /// The share of [member capacity] that is left.
    #[export(range = (0.0, 1.0, 0.01))]
    pub(super) energy: SharedSetting<f32>,
    /// The size of the pool, in the units that the drains take. Doubling it halves every drain.
    #[export(range = (1.0, 1000.0, 0.1, or_greater, or_less))]
    pub(super) capacity: Setting<f32>,
    /// The [member energy] that returns each second at rest. Effort slows it, then stops it.
    #[export(range = (0.0, 1.0, 0.001, or_greater, suffix = "/s"))]
    pub(super) recovery_rate: Setting<f32>,

    /// Scales the fighter's strength at every level of energy.
    #[export_group(name = "Strength")]
    #[export(range = (0.0, 3.0, 0.01, or_greater))]
    pub(super) strength_multiplier: Setting<f32>,
    /// The share of strength that is left with no energy.
    #[export(range = (0.0, 1.0, 0.01))]
    pub(super) min_strength: Setting<f32>,

    /// The drain each second, for each metre that the grip is forced from the hand.
    #[export_group(name = "Drains")]
    #[export(range = (0.0, 1000.0, 0.01, or_greater))]
    pub(super) linear_deflection_drain: Setting<f32>,
    /// The drain each second, for each radian that the blade is forced from the hand's aim.
    #[export(range = (0.0, 200.0, 0.01, or_greater))]
    pub(super) angular_deflection_drain: Setting<f32>,
    /// The drain each second, for each m/s² of the sword's acceleration.
    #[export(range = (0.0, 1.0, 0.001, or_greater))]
    pub(super) linear_acceleration_drain: Setting<f32>,
    /// The drain each second, for each rad/s² of the sword's angular acceleration.
    #[export(range = (0.0, 1.0, 0.001, or_greater))]
    pub(super) angular_acceleration_drain: Setting<f32>,
    /// A steady drain. Positive is an injury, and negative a buff.
    #[export(range = (-50.0, 50.0, 0.1, or_greater, or_less, suffix = "/s"))]
    pub(super) condition_drain: Setting<f32>,

    pool: Rc<EnergyPool>,
    base: Base<Node>,
}

#[godot_api]
impl INode for HeftEndurance {
    fn init(base: Base<Node>) -> Self {
        let of = Owner::new::<Self>(&base);
        let energy = SharedSetting::new(of.number("energy", 1.0, 0.0..=1.0));
        Self {
            pool: Rc::new(EnergyPool::new(of.id, energy.cell.clone())),
            enabled: of.flag("enabled", true),
            energy,
            capacity: of.number("capacity", 100.0, 0.001..=1e9),
            recovery_rate: of.number("recovery_rate", 0.08, 0.0..=1000.0),
            strength_multiplier: of.number("strength_multiplier", 1.0, 0.0..=100.0),
            min_strength: of.number("min_strength", 0.25, 0.0..=1.0),
            linear_deflection_drain: of.number("linear_deflection_drain", 200.0, 0.0..=1e6),
            angular_deflection_drain: of.number("angular_deflection_drain", 30.0, 0.0..=1e6),
            linear_acceleration_drain: of.number("linear_acceleration_drain", 0.1, 0.0..=1e6),
            angular_acceleration_drain: of.number("angular_acceleration_drain", 0.04, 0.0..=1e6),
            condition_drain: of.number("condition_drain", 0.0, -1e6..=1e6),

            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        runtime::follow_tree(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl HeftEndurance {
    /// Emitted when the energy runs out.
    #[signal]
    fn exhausted();

    /// Emitted when an exhausted fighter is back to an [member energy] of 0.3.
    #[signal]
    fn recovered();

    /// Returns what a sword's springs are multiplied by: from [member min_strength] with no energy
    /// to 1 with all of it, times [member strength_multiplier].
    #[func]
    fn get_strength(&self) -> f32 {
        self.profile().strength()
    }

    /// Returns `true` from [signal exhausted] until [signal recovered].
    #[func]
    fn is_exhausted(&self) -> bool {
        self.pool.state.get().is_exhausted()
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::endurance)
    }
}

impl Described for HeftEndurance {
    type Profile = Rc<EnergyPool>;

    fn profile(&self) -> Self::Profile {
        let settings = EnduranceSettings {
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
        };
        self.pool
            .settings
            .set(self.enabled.get().then_some(settings));
        self.pool.clone()
    }
}
