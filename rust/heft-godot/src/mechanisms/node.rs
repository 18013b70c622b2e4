//! What the two classes have in common, since Rust classes cannot inherit it.

use godot::classes::notify::Node3DNotification;
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{Engine, PhysicsServer3D, RigidBody3D};
use godot::obj::WithBaseField;
use godot::prelude::*;
use heft_core::mechanism::{Freedom, Guide, MechanismSettings};

use crate::engine::convert::vec3;
use crate::nodes::{VelocityHinge, VelocitySlider};
use crate::{departures, runtime};

#[derive(Clone)]
pub enum MechanismNode {
    Hinge(Gd<VelocityHinge>),
    Slider(Gd<VelocitySlider>),
}

macro_rules! either {
    ($of:expr, $node:ident => $action:expr) => {
        match $of {
            MechanismNode::Hinge($node) => $action,
            MechanismNode::Slider($node) => $action,
        }
    };
}

impl MechanismNode {
    pub(super) fn body(&self) -> Option<Gd<RigidBody3D>> {
        either!(self, node => node.is_instance_valid().then(|| node.clone().upcast()))
    }

    pub(super) fn settings(&self) -> MechanismSettings {
        let freedom = if matches!(self, Self::Hinge(_)) {
            Freedom::Turn
        } else {
            Freedom::Slide
        };
        either!(self, node => {
            let node = node.bind();
            let limits = [node.lower_limit.get(), node.upper_limit.get()].map(f64::from);
            MechanismSettings {
                guide: Guide { freedom, axis: vec3(node.axis.get()).normalize_or(glam::Vec3::Y) },
                limits: node.use_limits.get().then_some([limits[0].min(limits[1]), limits[0].max(limits[1])]),
                locked: node.locked.get(),
                friction: node.friction.get(),
                damping: node.damping.get(),
                spring_stiffness: node.spring_stiffness.get(),
                spring_rest: node.spring_rest.get().into(),
                detent_spacing: node.detent_spacing.get().into(),
                detent_strength: node.detent_strength.get(),
            }
        })
    }

    pub(super) fn value(&self) -> f32 {
        either!(self, node => node.bind().value.get())
    }

    pub(super) fn put_value(&mut self, value: f32) {
        either!(self, node => node.bind_mut().value.put(value));
    }

    /// The value that its transform shows, which it keeps while outside the tree.
    pub(super) fn shown_value(&self) -> f64 {
        either!(self, node => node.bind().shown_value)
    }

    pub(super) fn put_shown_value(&mut self, value: f64) {
        either!(self, node => node.bind_mut().shown_value = value);
    }
}

/// For both classes' `get_ratio`.
pub fn ratio(value: f32, limits: [f32; 2]) -> f32 {
    let (lower, span) = (limits[0].min(limits[1]), (limits[1] - limits[0]).abs());
    if span > 0.0 {
        ((value - lower) / span).clamp(0.0, 1.0)
    } else {
        0.0
    }
}

/// For both classes' `on_notification`.
pub fn on_notification<T>(node: &mut T, what: Node3DNotification, wrap: fn(Gd<T>) -> MechanismNode)
where
    T: WithBaseField<Base = RigidBody3D>,
{
    use Node3DNotification as Notice;
    match what {
        Notice::ENTER_TREE if !Engine::singleton().is_editor_hint() => {
            node.base_mut().set_notify_local_transform(true);
            runtime::notify(node, move |runtime, this| {
                runtime.mechanisms.add(wrap(this), &runtime.clock)
            });
        }
        Notice::EXIT_TREE => departures::announce(node, |runtime, id| {
            runtime.grabbable_left(id);
            runtime.mechanisms.remove(id);
        }),
        Notice::TRANSFORM_CHANGED => runtime::notify(node, |runtime, this| {
            runtime.mechanisms.wake(this.instance_id_unchecked());
        }),
        Notice::LOCAL_TRANSFORM_CHANGED if node.base().is_inside_tree() => {
            let placed_at =
                (!is_where_simulated(&node.base())).then(|| node.base().get_transform());
            runtime::notify(node, move |runtime, this| {
                if let Some((part, local)) = runtime
                    .mechanisms
                    .wake(this.instance_id_unchecked())
                    .zip(placed_at)
                {
                    part.remount(local);
                }
            });
        }
        _ => {}
    }
}

/// Tells the engine's own writes to the node from those of a game.
fn is_where_simulated(body: &RigidBody3D) -> bool {
    let simulated =
        PhysicsServer3D::singleton().body_get_state(body.get_rid(), BodyState::TRANSFORM);
    simulated.try_to::<Transform3D>().is_ok_and(|simulated| {
        let placed = body.get_global_transform();
        let rounding = 1e-5 + 1e-6 * placed.origin.length();
        let rows_match =
            (0..3).all(|row| placed.basis.rows[row].distance_to(simulated.basis.rows[row]) < 1e-4);
        rows_match && placed.origin.distance_to(simulated.origin) < rounding
    })
}
