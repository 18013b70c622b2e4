use godot::prelude::*;
use heft_core::mechanism::Freedom;

use super::mechanism::mechanism_class;
use super::setting::{Setting, SharedSetting};
use super::setup_warnings;

mechanism_class! {
    /// A drawer, bolt or sliding door that hands can move.
    ///
    /// It slides along [member axis], and is anchored to its parent with no joint to set up. Give it a
    /// [CollisionShape3D].
    struct VelocitySlider {
        /// While off, it cannot be grabbed, and hands that hold it let go.
        #[export]
        pub(super) enabled: Setting<bool>,
        /// The direction that it slides in, in its own space. Its length does not matter.
        #[export]
        pub(super) axis: Setting<Vector3>,
        /// Holds it where it is. Hands can still take hold of it.
        #[export]
        pub(super) locked: Setting<bool>,
        /// The distance from where it was placed, in metres. Setting it moves the body there.
        #[var]
        pub(super) value: SharedSetting<f32>,

        /// Stops it at the two limits. Turn this off for an endless rail.
        #[export_group(name = "Limits")]
        #[export]
        pub(super) use_limits: Setting<bool>,
        /// The least [member value] that it can reach.
        #[export(range = (-2.0, 2.0, 0.001, or_greater, or_less, suffix = "m"))]
        pub(super) lower_limit: Setting<f32>,
        /// The greatest [member value] that it can reach.
        #[export(range = (-2.0, 2.0, 0.001, or_greater, or_less, suffix = "m"))]
        pub(super) upper_limit: Setting<f32>,

        /// A constant force against its motion, which also holds it at rest.
        #[export_group(name = "Resistance")]
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "N"))]
        pub(super) friction: Setting<f32>,
        /// How fast it loses speed while it coasts. Higher values feel like a door closer.
        #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "/s"))]
        pub(super) damping: Setting<f32>,

        /// Pulls it back to [member spring_rest]. 0 is no spring.
        #[export_group(name = "Spring")]
        #[export(range = (0.0, 1000.0, 0.01, or_greater, suffix = "N/m"))]
        pub(super) spring_stiffness: Setting<f32>,
        /// The [member value] that the spring returns it to.
        #[export(range = (-2.0, 2.0, 0.001, or_greater, or_less, suffix = "m"))]
        pub(super) spring_rest: Setting<f32>,

        /// The step between the notches that it clicks into, counted from 0. 0 is no notches.
        #[export_group(name = "Detents")]
        #[export(range = (0.0, 2.0, 0.001, or_greater, suffix = "m"))]
        pub(super) detent_spacing: Setting<f32>,
        /// The force that it takes to leave a notch.
        #[export(range = (0.0, 200.0, 0.01, or_greater, suffix = "N"))]
        pub(super) detent_strength: Setting<f32>,
    }

    init(of) {
        enabled: of.flag("enabled", true),
        axis: of.axis("axis", Vector3::BACK),
        locked: of.flag("locked", false),
        value: SharedSetting::new(of.number("value", 0.0, -1e6..=1e6)),
        use_limits: of.flag("use_limits", true),
        lower_limit: of.number("lower_limit", 0.0, -10000.0..=10000.0),
        upper_limit: of.number("upper_limit", 0.3, -10000.0..=10000.0),
        friction: of.number("friction", 1.0, 0.0..=1e6),
        damping: of.number("damping", 0.5, 0.0..=1000.0),
        spring_stiffness: of.number("spring_stiffness", 0.0, 0.0..=1e6),
        spring_rest: of.number("spring_rest", 0.0, -10000.0..=10000.0),
        detent_spacing: of.number("detent_spacing", 0.0, 0.0..=10000.0),
        detent_strength: of.number("detent_strength", 10.0, 0.0..=1e6),
    }

    freedom = Freedom::Slide;
    warnings = setup_warnings::slider;
}
