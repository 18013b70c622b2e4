use godot::prelude::*;
use heft_core::grip::Coupling;

use super::grabbable_class::grabbable_class;
use super::setting::Setting;
use super::setup_warnings;
use crate::runtime::{self, Described};
use crate::world::{GrabProfile, HitReport};

grabbable_class! {
    /// A body that a [HeftHand] can pick up and throw.
    ///
    /// It stays simulated while it is held, so walls stop it and its mass counts. Give it a
    /// [CollisionShape3D], and a [HeftGrabPoint] if it should be held in one way.
    struct VelocityGrabbable {
        /// While off, it cannot be grabbed, and hands that hold it let go.
        #[export]
        pub(super) enabled: Setting<bool>,
    }

    after_grabbing {
        /// Multiplies the velocity of a throw. 1 is true to the hand.
        #[export(range = (0.0, 3.0, 0.01, or_greater))]
        pub(super) throw_scale: Setting<f32>,
    }

    init(of) {
        enabled: of.flag("enabled", true),
        throw_scale: of.number("throw_scale", 1.0, 0.0..=100.0),
    }

    on_notification = runtime::follow_tree;
    warnings = setup_warnings::grabbable;

    api {
        /// Emitted when it hits something, while held or in the flight after a release. [param point]
        /// is global, and [param speed] is the closing speed in m/s. [param body] is null for a
        /// collider that has no node.
        #[signal]
        fn struck(body: Option<Gd<Node>>, point: Vector3, speed: f32);
    }
}

impl Described for VelocityGrabbable {
    type Profile = GrabProfile;

    fn profile(&self) -> Self::Profile {
        let mut profile = self.grab_profile(Coupling::Velocity);
        (profile.hold.throw_scale, profile.hits) = (self.throw_scale.get(), HitReport::Plain);
        profile
    }
}
