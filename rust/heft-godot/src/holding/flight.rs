//! A body that has been let go is still swept while it is fast, so that a throw hits thin things.

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::BodyMode;
use godot::prelude::*;

use super::grabbable::{Grabbable, Kind};
use super::impacts;
use crate::engine::{Rigid, Ticket};
use crate::runtime::Runtime;

/// Swept this much smaller than it is, a body really touches what it hits, so that the engine's
/// own contact signals fire too.
const INSET: f32 = 0.003;
/// Slower than this, in m/s, the engine is enough.
const SLOW: f32 = 1.0;
const SLOW_SECONDS: f32 = 0.4;
const LONGEST_SECONDS: f32 = 10.0;

pub(super) struct Flight {
    pub id: InstanceId,
    body: Grabbable,
    space: Rid,
    ticket: Option<Ticket>,
    seconds: f32,
    slow_seconds: f32,
}

impl Flight {
    pub fn new(id: InstanceId, body: Grabbable, space: Rid) -> Self {
        Self {
            id,
            body,
            space,
            ticket: None,
            seconds: 0.0,
            slow_seconds: 0.0,
        }
    }

    fn is_over(&self) -> bool {
        let node = &self.body.node;
        let unswept =
            |kind: &Kind| matches!(kind, Kind::Sword(sword) if !sword.bind().sweep_enabled.get());
        self.seconds > LONGEST_SECONDS
            || self.slow_seconds > SLOW_SECONDS
            || !node.is_instance_valid()
            || !self.body.settings().enabled
            || unswept(&self.body.kind)
            || matches!(
                PhysicsServer3D::singleton().body_get_mode(node.get_rid()),
                BodyMode::STATIC | BodyMode::KINEMATIC
            )
    }
}

impl Runtime {
    /// Call after everything else has submitted its movers, since any of that outranks a flight.
    pub fn sweep_flights(&mut self, dt: f32) {
        self.holding.flights.retain_mut(|flight| {
            if flight.is_over() || self.movers.has(flight.body.node.get_rid()) {
                return false;
            }
            let Some(rigid) = Rigid::read(flight.body.node.get_rid()) else {
                return false;
            };
            let velocity = rigid.velocity;
            let (ticket, body) = self.movers.add_rigid(
                &mut self.physics,
                &flight.body.node,
                flight.space,
                rigid,
                dt,
            );
            body.collider.inset(INSET);
            let speed = velocity.linear.length()
                + velocity.angular.length() * body.collider.reach(body.center);
            flight.slow_seconds = if speed < SLOW {
                flight.slow_seconds + dt
            } else {
                0.0
            };
            flight.ticket = Some(ticket);
            true
        });
    }

    pub fn review_flights(&mut self, dt: f32) {
        for flight in &mut self.holding.flights {
            if let Some(ticket) = flight.ticket.take() {
                impacts::announce(&flight.body, &self.movers, ticket, flight.seconds == 0.0);
                flight.seconds += dt;
            }
        }
    }
}
