//! A body that has been let go is still swept while it is fast, so that a throw hits thin things.

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::BodyMode;
use godot::prelude::*;
use heft_core::math::{Pose, Velocity};
use heft_core::tracking::Clock;

use super::grabbable::{Grabbable, Kind};
use super::hold::Hold;
use super::impacts;
use crate::departures::has_left;
use crate::engine::convert::Placement;
use crate::engine::{Movers, Puppet, Rigid, Ticket};
use crate::runtime::Runtime;

/// Swept this much smaller than it is, a body really touches what it hits, so that the engine's
/// own contact signals fire too.
const INSET: f32 = 0.003;
/// Slower than this, in m/s, the engine is enough.
const SLOW: f32 = 1.0;
const SLOW_SECONDS: f32 = 0.4;
/// With physics interpolation, drawing passes back to the engine over this long.
const HANDOVER_SECONDS: f32 = 0.1;
const LONGEST_SECONDS: f32 = 10.0;

pub(super) struct Flight {
    pub id: InstanceId,
    body: Grabbable,
    space: Rid,
    ticket: Option<Ticket>,
    pub velocity: Velocity,
    placement: Placement,
    /// With the transform that the node was left at. Any other is the game's, and stands.
    puppet: Option<(Puppet, Transform3D)>,
    seconds: f32,
    slow_seconds: f32,
}

impl Flight {
    pub fn after(hold: Hold) -> Self {
        let node = &hold.body.node;
        let in_tree = node.is_instance_valid() && node.is_inside_tree();
        Self {
            id: hold.id,
            space: hold.space,
            ticket: hold.ticket,
            velocity: hold.last.velocity,
            placement: hold.placement,
            puppet: in_tree.then(|| (Puppet::new(node.clone().upcast()), node.get_transform())),
            body: hold.body,
            seconds: 0.0,
            slow_seconds: 0.0,
        }
    }

    /// A held body is drawn ahead of the engine's others, and must not step back when let go.
    fn draw(&mut self, movers: &mut Movers, clock: &Clock, interpolating: bool) -> Option<()> {
        let node = &self.body.node;
        let handed_over = if interpolating {
            self.seconds / HANDOVER_SECONDS
        } else {
            0.0
        };
        self.puppet.take_if(|(_, seen)| {
            handed_over >= 1.0 || has_left(self.id) || node.get_transform() != *seen
        });
        let (ticket, (puppet, seen)) = (self.ticket?, self.puppet.as_mut()?);
        let body = movers.body(ticket)?;
        // Interpolation draws two ticks behind the end of the last.
        let lead = clock.lead() - 2.0 * clock.dt() * handed_over;
        let wanted = self
            .velocity
            .advance(&body.end_pose(clock.dt()), body.center, lead);
        puppet.show(
            &self
                .placement
                .at(movers.draw_towards(ticket, wanted, clock.lead())?),
        );
        *seen = node.get_transform();
        Some(())
    }

    /// A handler that sticks it to what it hit must find it there.
    fn show_at_impact(&mut self, pose: Pose) {
        let node = &self.body.node;
        let (puppet, seen) = (self.puppet)
            .get_or_insert_with(|| (Puppet::new(node.clone().upcast()), Transform3D::IDENTITY));
        puppet.show(&self.placement.at(pose));
        *seen = node.get_transform();
    }

    fn is_over(&self) -> bool {
        let unswept =
            |kind: &Kind| matches!(kind, Kind::Sword(sword) if !sword.bind().sweep_enabled.get());
        self.seconds > LONGEST_SECONDS
            || self.slow_seconds > SLOW_SECONDS
            || has_left(self.id)
            || !self.body.settings().enabled
            || unswept(&self.body.kind)
            || matches!(
                PhysicsServer3D::singleton().body_get_mode(self.body.rid),
                BodyMode::STATIC | BodyMode::KINEMATIC
            )
    }
}

impl Runtime {
    /// Call after everything else has submitted its movers, since any of that outranks a flight.
    pub fn sweep_flights(&mut self, dt: f32) {
        self.holding.flights.retain_mut(|flight| {
            if flight.is_over() || self.movers.has(flight.body.rid) {
                return false;
            }
            let Some(rigid) = Rigid::read(flight.body.rid) else {
                return false;
            };
            let velocity = rigid.velocity;
            flight.placement = rigid.placement;
            // A node that is not where its body is has just been moved by the game.
            let node = &flight.body.node;
            flight.puppet.take_if(|_| {
                node.get_global_position()
                    .distance_to(rigid.state.get_transform().origin)
                    > 1e-3
            });
            if let Some((_, seen)) = &mut flight.puppet {
                *seen = node.get_transform();
            }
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

    pub fn draw_flights(&mut self, interpolating: bool) {
        for flight in &mut self.holding.flights {
            flight.draw(&mut self.movers, &self.clock, interpolating);
        }
    }

    pub fn review_flights(&mut self, dt: f32) {
        for flight in &mut self.holding.flights {
            if let Some(ticket) = flight.ticket.filter(|_| !has_left(flight.id))
                && let Some(body) = self.movers.body(ticket)
            {
                flight.velocity = body.velocity;
                let is_first = flight.seconds == 0.0;
                if impacts::announce(&flight.body, &self.movers, ticket, is_first).is_some() {
                    flight.show_at_impact(body.end_pose(dt));
                }
                flight.seconds += dt;
            }
        }
    }
}
