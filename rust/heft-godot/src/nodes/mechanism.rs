//! What the hinge and the slider have in common.

use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, RigidBody3D};
use godot::obj::WithBaseField;
use godot::prelude::*;

use crate::engine::convert::is_near;
use crate::engine::server;
use crate::runtime::{self, Described};

/// Declares a grabbable class that is a mechanism. The two have the same settings, with other
/// units and help.
macro_rules! mechanism_class {
    (
        $(#[doc = $doc:tt])*
        struct $class:ident { $($fields:tt)* }
        init($of:ident) { $($init:tt)* }
        freedom = $freedom:expr;
        warnings = $warnings:path;
    ) => {
        super::grabbable_class::grabbable_class! {
            $(#[doc = $doc])*
            struct $class { $($fields)* }
            after_grabbing { /// What a scene that is packed in the game keeps: the [member value] that the
                /// transform shows, and then [member value] itself. There is no need to set it.
                #[var(get = get_saved_values, set = set_saved_values, usage_flags = [STORAGE])]
                saved_values: Setting<Vector2>,
                shown_value: std::rc::Rc<std::cell::Cell<f64>>, }
            init($of) { $($init)* saved_values: $of.vector2("saved_values", Vector2::ZERO, -1e6..=1e6),
                shown_value: Default::default(), }
            on_notification = super::mechanism::on_notification;
            warnings = $warnings;

            api {
                /// Emitted when it has moved, with the new [member value].
                #[signal]
                fn value_changed(value: f32);

                /// Emitted when it arrives at a limit. [param upper] tells which.
                #[signal]
                fn limit_reached(upper: bool);

                /// Emitted when it arrives at the notch at [param index] times [member detent_spacing].
                #[signal]
                fn detent_reached(index: i64);

                /// Returns [member saved_values].
                #[func]
                fn get_saved_values(&self) -> Vector2 {
                    Vector2::new(self.shown_value.get() as f32, self.value.get())
                }

                /// Sets [member saved_values]. It does nothing inside the scene tree.
                #[func]
                fn set_saved_values(&mut self, values: Vector2) {
                    self.saved_values.set(values);
                    if !self.base().is_inside_tree() && values.is_finite() {
                        let [shown, value] = self.saved_values.get().to_array().map(f64::from);
                        self.shown_value.set(shown);
                        self.value.set(value);
                    }
                }

                /// Returns where [member value] is between the limits, from 0 at the lower to 1 at the upper.
                #[func]
                fn get_ratio(&self) -> f32 {
                    let limits = [self.lower_limit.get(), self.upper_limit.get()];
                    heft_core::mechanism::ratio(self.value.get(), limits)
                }
            }
        }

        impl crate::runtime::Described for $class {
            type Profile = (
                crate::world::GrabProfile,
                crate::systems::mechanisms::MechanismProfile,
            );

            fn profile(&self) -> Self::Profile {
                let [a, b] = [self.lower_limit.get(), self.upper_limit.get()].map(f64::from);
                let axis =
                    crate::engine::convert::vec3(self.axis.get()).normalize_or(glam::Vec3::Y);
                let settings = heft_core::mechanism::MechanismSettings {
                    guide: heft_core::mechanism::Guide {
                        freedom: $freedom,
                        axis,
                    },
                    limits: self.use_limits.get().then_some([a.min(b), a.max(b)]),
                    locked: self.locked.get(),
                    friction: self.friction.get(),
                    damping: self.damping.get(),
                    spring_stiffness: self.spring_stiffness.get(),
                    spring_rest: self.spring_rest.get().into(),
                    detent_spacing: self.detent_spacing.get().into(),
                    detent_strength: self.detent_strength.get(),
                };
                let mechanism = crate::systems::mechanisms::MechanismProfile {
                    settings,
                    value: self.value.cell.clone(),
                    shown_value: self.shown_value.clone(),
                };
                (
                    self.grab_profile(heft_core::grip::Coupling::Guided),
                    mechanism,
                )
            }
        }
    };
}
pub(super) use mechanism_class;

pub(super) fn on_notification<T: Described + WithBaseField<Base = RigidBody3D>>(
    node: &mut T,
    what: Node3DNotification,
) {
    use Node3DNotification as Notice;
    let placed_at = match what {
        Notice::ENTER_TREE if !Engine::singleton().is_editor_hint() => {
            node.base_mut().set_notify_local_transform(true);
            return runtime::enter(node);
        }
        Notice::EXIT_TREE => return runtime::leave(node),
        Notice::TRANSFORM_CHANGED => None,
        Notice::LOCAL_TRANSFORM_CHANGED if node.base().is_inside_tree() => {
            (!is_where_simulated(&node.base())).then(|| node.base().get_transform())
        }
        _ => return,
    };
    runtime::notify(node, move |systems, _, id| {
        systems.control.mechanisms.moved(id, placed_at)
    });
}

/// Tells the engine's own writes to the node from those of a game.
fn is_where_simulated(body: &RigidBody3D) -> bool {
    let placed = body.get_global_transform();
    let rounding = 1e-5 + 1e-6 * placed.origin.length();
    server::transform(body.get_rid()).is_some_and(|own| is_near(placed, own, 1e-4, rounding))
}
