use std::f64::consts::FRAC_PI_2;

use godot::prelude::*;
use heft_core::mechanism::Freedom;

use super::mechanism::mechanism_class;
use super::setting::{Setting, SharedSetting};
use super::setup_warnings;

mechanism_class! {
    /// A door, lid, lever, knob or wheel that hands can turn.
    ///
    /// It turns about [member axis] through its origin, and is anchored to its parent with no joint to
    /// set up. Give it a [CollisionShape3D].
    struct VelocityHinge {
        /// While off, it cannot be grabbed, and hands that hold it let go.
        #[export]
        pub(super) enabled: Setting<bool>,
        /// The line that it turns about, through its origin and in its own space. Seen from the tip of
        /// the axis, positive is anticlockwise. Its length does not matter.
        #[export]
        pub(super) axis: Setting<Vector3>,
        /// Holds it where it is. Hands can still take hold of it.
        #[export]
        pub(super) locked: Setting<bool>,
        /// The angle from where it was placed, in radians. It counts on past a full turn. Setting it
        /// moves the body there.
        #[var]
        pub(super) value: SharedSetting<f32>,

        /// Stops it at the two limits. Turn this off for an endless wheel.
        #[export_group(name = "Limits")]
        #[export]
        pub(super) use_limits: Setting<bool>,
        /// The least [member value] that it can reach.
        #[export(range = (-360.0, 360.0, 0.1, or_greater, or_less, radians_as_degrees))]
        pub(super) lower_limit: Setting<f32>,
        /// The greatest [member value] that it can reach.
        #[export(range = (-360.0, 360.0, 0.1, or_greater, or_less, radians_as_degrees))]
        pub(super) upper_limit: Setting<f32>,

        /// A constant torque against its motion, which also holds it at rest.
        #[export_group(name = "Resistance")]
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "N·m"))]
        pub(super) friction: Setting<f32>,
        /// How fast it loses speed while it coasts. Higher values feel like a door closer.
        #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "/s"))]
        pub(super) damping: Setting<f32>,

        /// Pulls it back to [member spring_rest]. 0 is no spring.
        #[export_group(name = "Spring")]
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "N·m/rad"))]
        pub(super) spring_stiffness: Setting<f32>,
        /// The [member value] that the spring returns it to.
        #[export(range = (-360.0, 360.0, 0.1, or_greater, or_less, radians_as_degrees))]
        pub(super) spring_rest: Setting<f32>,

        /// The step between the notches that it clicks into, counted from 0. 0 is no notches.
        #[export_group(name = "Detents")]
        #[export(range = (0.0, 360.0, 0.1, or_greater, radians_as_degrees))]
        pub(super) detent_spacing: Setting<f32>,
        /// The torque that it takes to leave a notch.
        #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "N·m"))]
        pub(super) detent_strength: Setting<f32>,
    }

    init(of) {
        enabled: of.flag("enabled", true),
        axis: of.axis("axis", Vector3::UP),
        locked: of.flag("locked", false),
        value: SharedSetting::new(of.number("value", 0.0, -1e6..=1e6)),
        use_limits: of.flag("use_limits", true),
        lower_limit: of.number("lower_limit", 0.0, -1e5..=1e5),
        upper_limit: of.number("upper_limit", FRAC_PI_2, -1e5..=1e5),
        friction: of.number("friction", 0.02, 0.0..=1e6),
        damping: of.number("damping", 0.5, 0.0..=1000.0),
        spring_stiffness: of.number("spring_stiffness", 0.0, 0.0..=1e6),
        spring_rest: of.number("spring_rest", 0.0, -1e5..=1e5),
        detent_spacing: of.number("detent_spacing", 0.0, 0.0..=1e5),
        detent_strength: of.number("detent_strength", 1.0, 0.0..=1e6),
    }

    freedom = Freedom::Turn;
    warnings = setup_warnings::hinge;
}
