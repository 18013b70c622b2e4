use std::cell::Cell;
use std::rc::Rc;

use godot::prelude::*;
use heft_core::dynamics::Material;
use heft_core::grip::{BladePart, Coupling, Wrist};
use heft_core::math::Pose;

use super::grabbable_class::grabbable_class;
use super::setting::Setting;
use super::setup_warnings;
use crate::engine::convert::vector3;
use crate::runtime::{self, Described};
use crate::systems::holding::Hand;
use crate::world::{BladeHit, GrabProfile, HitReport};

/// Steel on steel, for a sword with no physics material. Godot's default of 1 would make blades stick.
const STEEL: Material = Material {
    friction: 0.2,
    bounce: 0.0,
};

grabbable_class! {
    /// A melee weapon, held by a spring wrist, that walls and other swords stop.
    ///
    /// With no [HeftGrabPoint], its origin is the grip and its blade runs along -Z. Any shape works,
    /// such as an axe, a staff or a shield.
    struct SpringSword {
        /// While off, it cannot be grabbed, and hands that hold it let go.
        #[export]
        pub(super) enabled: Setting<bool>,

        /// How hard the grip is pulled to the hand.
        #[export_group(name = "Wrist")]
        #[export(range = (0.0, 50000.0, 1.0, or_greater, suffix = "N/m"))]
        pub(super) linear_stiffness: Setting<f32>,
        /// How hard the blade is turned to match the hand. Of two pressed blades, the stiffer wins.
        #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "N·m/rad"))]
        pub(super) angular_stiffness: Setting<f32>,
        /// Below 1 the blade overshoots a little, and above 1 it trails.
        #[export(range = (0.0, 2.0, 0.01, or_greater))]
        pub(super) damping_ratio: Setting<f32>,
        /// Checks the whole path of each swing. While off, a fast blade can pass through thin things.
        #[export]
        pub(super) sweep_enabled: Setting<bool>,
    }

    after_grabbing {
        last_hit: Rc<Cell<BladeHit>>,
    }

    init(of) {
        enabled: of.flag("enabled", true),
        linear_stiffness: of.number("linear_stiffness", 8000.0, 0.0..=1e7),
        angular_stiffness: of.number("angular_stiffness", 200.0, 0.0..=1e6),
        damping_ratio: of.number("damping_ratio", 0.8, 0.0..=100.0),
        sweep_enabled: of.flag("sweep_enabled", true),
        last_hit: Rc::default(),
    }

    on_notification = runtime::follow_tree;
    warnings = setup_warnings::sword;

    api {
        /// A hit with the edge of the blade.
        #[constant]
        const PART_EDGE: i32 = 0;

        /// A hit with the flat of the blade.
        #[constant]
        const PART_FLAT: i32 = 1;

        /// A hit with the point of the blade.
        #[constant]
        const PART_POINT: i32 = 2;

        /// Emitted once for each contact with something that is not a sword. [param point] is global,
        /// and [param speed] is the closing speed in m/s. [param body] is null for a collider that has
        /// no node.
        #[signal]
        fn struck(body: Option<Gd<Node>>, point: Vector3, speed: f32);

        /// Emitted once for each contact with another sword. [param point] is global, and [param speed]
        /// is the closing speed in m/s. [param sword] is null if an earlier handler has freed it.
        #[signal]
        fn clashed(sword: Option<Gd<SpringSword>>, point: Vector3, speed: f32);

        /// Returns what its springs are multiplied by: 1 for a fresh hand, less for a tired one, and
        /// the sum for two. It is 1 while the sword is not held.
        #[func(gd_self)]
        fn get_strength(this: Gd<Self>) -> f32 {
            let strength = runtime::ask(this.instance_id(), |systems, _| {
                let hands = systems.control.holding.hands_on(this.instance_id());
                hands
                    .map(Hand::stiffness)
                    .reduce(|sum, strength| sum + strength)
            });
            strength.flatten().unwrap_or(1.0)
        }

        /// Returns the impulse of the latest hit in N·s: what it takes to stop the two closing.
        #[func]
        fn get_hit_impulse(&self) -> f32 {
            self.last_hit.get().impulse
        }

        /// Returns the global normal of the latest hit, pointing from what was hit towards the sword.
        #[func]
        fn get_hit_normal(&self) -> Vector3 {
            vector3(self.last_hit.get().normal)
        }

        /// Returns the part that made the latest hit: [constant PART_EDGE], [constant PART_FLAT] or
        /// [constant PART_POINT].
        #[func]
        fn get_hit_part(&self) -> i32 {
            match self.last_hit.get().part {
                BladePart::Edge => Self::PART_EDGE,
                BladePart::Flat => Self::PART_FLAT,
                BladePart::Point => Self::PART_POINT,
            }
        }
    }
}

impl Described for SpringSword {
    type Profile = GrabProfile;

    fn profile(&self) -> Self::Profile {
        let wrist = Wrist {
            linear_stiffness: self.linear_stiffness.get(),
            angular_stiffness: self.angular_stiffness.get(),
            damping_ratio: self.damping_ratio.get(),
        };
        GrabProfile {
            handle: Some(Pose::IDENTITY),
            material: Some(STEEL),
            is_swept: self.sweep_enabled.get(),
            hits: HitReport::Blade(self.last_hit.clone()),
            ..self.grab_profile(Coupling::Spring(wrist))
        }
    }
}
