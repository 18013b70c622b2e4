//! The members that every grabbable class has. A Rust class cannot inherit from another.

use godot::prelude::*;

use super::HeftHand;
use crate::runtime;

/// Declares a `RigidBody3D` class with the Grabbing properties, signals and methods added to its
/// own. It must have a setting named `enabled`.
macro_rules! grabbable_class {
    (
        $(#[doc = $doc:tt])*
        struct $class:ident { $($fields:tt)* }
        after_grabbing { $($later_fields:tt)* }
        init($of:ident) { $($init:tt)* }
        on_notification = $on_notification:path;
        warnings = $warnings:path;
        api { $($api:tt)* }
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(tool, base = RigidBody3D)]
        pub struct $class {
            $($fields)*

            /// A hand lets go when the body is kept this far from it for 0.2 s, as by a wall.
            #[export_group(name = "Grabbing")]
            #[export(range = (0.05, 2.0, 0.01, or_greater, or_less, suffix = "m"))]
            break_distance: Setting<f32>,
            /// Shows an outline at the hand while [method HeftHand.is_blocked] is `true`.
            #[export]
            show_ghost: Setting<bool>,
            /// Lets hands take it only by its [HeftGrabPoint] children, not wherever they touch it.
            #[export]
            pub(super) grab_points_only: Setting<bool>,

            $($later_fields)*
            base: Base<godot::classes::RigidBody3D>,
        }

        #[godot_api]
        impl godot::classes::IRigidBody3D for $class {
            fn init(base: Base<godot::classes::RigidBody3D>) -> Self {
                let $of = super::setting::Owner::new::<Self>(&base);
                Self {
                    $($init)*
                    break_distance: $of.number("break_distance", 0.5, 0.01..=10000.0),
                    show_ghost: $of.flag("show_ghost", true),
                    grab_points_only: $of.flag("grab_points_only", false),
                    base,
                }
            }

            fn on_notification(&mut self, what: godot::classes::notify::Node3DNotification) {
                $on_notification(self, what);
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self.get_setup_warnings()
            }
        }

        #[godot_api]
        impl $class {
            /// Emitted when [param hand] takes hold, for a second hand too.
            #[signal]
            fn grabbed(hand: Gd<super::HeftHand>);

            /// Emitted when [param hand] lets go, for any reason. It is null if it has been freed.
            #[signal]
            fn released(hand: Option<Gd<super::HeftHand>>);

            $($api)*

            /// Returns whether any hand is holding it.
            #[func(gd_self)]
            fn is_held(this: Gd<Self>) -> bool {
                !super::grabbable_class::hands_on(this.instance_id()).is_empty()
            }

            /// Returns the hands that are holding it, in the order they took hold. There are at
            /// most two.
            #[func(gd_self)]
            fn get_hands(this: Gd<Self>) -> Array<Gd<super::HeftHand>> {
                super::grabbable_class::hands_on(this.instance_id()).into_iter().collect()
            }

            /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the
            /// same as configuration warnings.
            #[func]
            fn get_setup_warnings(&self) -> PackedStringArray {
                setup_warnings::of(self, $warnings)
            }
        }

        impl $class {
            /// The profile of a plain body that is held in this way.
            fn grab_profile(&self, coupling: heft_core::grip::Coupling) -> crate::world::GrabProfile {
                let hold = heft_core::grip::HoldSettings {
                    coupling,
                    break_distance: self.break_distance.get(),
                    throw_scale: 1.0,
                };
                crate::world::GrabProfile {
                    enabled: self.enabled.get(),
                    show_ghost: self.show_ghost.get(),
                    points_only: self.grab_points_only.get(),
                    ..crate::world::GrabProfile::new(self.base().instance_id(), hold)
                }
            }
        }
    };
}
pub(super) use grabbable_class;

pub(super) fn hands_on(body: InstanceId) -> Vec<Gd<HeftHand>> {
    let hands = runtime::ask(body, |systems, world| {
        let hands = systems.control.holding.hands_for(body, world);
        hands.into_iter().filter_map(crate::engine::node).collect()
    });
    hands.unwrap_or_default()
}
