//! Loose bodies that move with a held one, such as a cube on a tray. Left to the engine they
//! would be drawn a step behind it, and seem to sink in or slide.

use godot::classes::RigidBody3D;
use godot::prelude::*;
use heft_core::math::Pose;

use crate::engine::convert::Placement;
use crate::engine::{self, Movers, Puppet, Ticket};

/// Faster than this past the held body, in m/s, a body is hit by it and not carried.
const RIDING_SPEED: f32 = 0.3;

#[derive(Default)]
pub(super) struct Passengers(Vec<(InstanceId, Puppet)>);

impl Passengers {
    /// `shift` takes the held body from where its tick ends to where it is drawn.
    pub fn draw(&mut self, movers: &Movers, ticket: Ticket, shift: &Pose, dt: f32) {
        let (Some(scene), Some(held)) = (movers.scene(ticket), movers.body(ticket)) else {
            return;
        };
        let held_center = held.pose.transform_point(held.center);
        let riding = || {
            let pushed = scene.bodies().iter().filter(|body| body.was_pushed());
            let along = pushed.filter(|body| {
                let arm = body.pose.transform_point(body.center) - held_center;
                body.velocity.linear.distance(held.velocity.at(arm)) < RIDING_SPEED
            });
            along.filter_map(|body| Some((movers.node(body.id)?, body)))
        };
        self.0
            .retain(|(id, _)| riding().any(|(rider, _)| rider == *id));
        for (id, body) in riding() {
            // Any node may be attached to a server's body, but only its own is put back after.
            let Some(node) = engine::node::<RigidBody3D>(id)
                .filter(|node| node.get_rid().to_u64() == body.id && node.is_inside_tree())
            else {
                continue;
            };
            let Some(placement) = Placement::of_node(&node) else {
                continue;
            };
            let index = self
                .0
                .iter()
                .position(|(known, _)| *known == id)
                .unwrap_or_else(|| {
                    self.0.push((id, Puppet::new(node.upcast())));
                    self.0.len() - 1
                });
            self.0[index]
                .1
                .show(&placement.at(*shift * body.end_pose(dt)));
        }
    }
}
