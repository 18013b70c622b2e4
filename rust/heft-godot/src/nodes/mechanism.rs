//! What the hinge and the slider have in common.

use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, RigidBody3D};
use godot::obj::WithBaseField;
use godot::prelude::*;

use crate::engine::server;
use crate::runtime::{self, Described};

/// The two classes have the same settings, with other units and help.
macro_rules! describe_mechanism {
    ($class:ident, $freedom:expr) => {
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
pub(super) use describe_mechanism;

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
    runtime::notify(node, move |runtime, id| {
        runtime.systems.control.mechanisms.moved(id, placed_at)
    });
}

/// Tells the engine's own writes to the node from those of a game.
fn is_where_simulated(body: &RigidBody3D) -> bool {
    server::transform(body.get_rid()).is_some_and(|simulated| {
        let placed = body.get_global_transform();
        let rounding = 1e-5 + 1e-6 * placed.origin.length();
        let rows_match =
            (0..3).all(|row| placed.basis.rows[row].distance_to(simulated.basis.rows[row]) < 1e-4);
        rows_match && placed.origin.distance_to(simulated.origin) < rounding
    })
}
