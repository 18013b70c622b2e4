//! Stands in for the engine's continuous collision around a steered body. Jolt casts a fast body
//! against where the others will be after the step, so a ball meets the back of a fast racket.

use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use crate::engine;

#[derive(Default)]
pub(super) struct Casts {
    suspended: Vec<InstanceId>,
}

impl Casts {
    /// Turns a body's continuous collision off for one step. Returns whether it was on.
    pub fn suspend(&mut self, node: Option<InstanceId>) -> bool {
        let body = node.and_then(engine::node::<RigidBody3D>);
        let Some(body) = body.filter(|body| body.is_using_continuous_collision_detection()) else {
            return false;
        };
        PhysicsServer3D::singleton()
            .body_set_enable_continuous_collision_detection(body.get_rid(), false);
        self.suspended.push(body.instance_id());
        true
    }

    pub fn restore(&mut self) {
        for body in self
            .suspended
            .drain(..)
            .filter_map(engine::node::<RigidBody3D>)
        {
            let enabled = body.is_using_continuous_collision_detection();
            PhysicsServer3D::singleton()
                .body_set_enable_continuous_collision_detection(body.get_rid(), enabled);
        }
    }
}
