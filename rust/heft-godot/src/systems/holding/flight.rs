//! A body that has been let go is still swept while it is fast, so that a throw hits thin things.

use godot::prelude::*;
use heft_core::grip::FlightTimer;
use heft_core::math::{Pose, Velocity};

use super::hold::{Hold, grabbable};
use super::{Holding, impacts};
use crate::engine::convert::vec3;
use crate::engine::{Placement, server};
use crate::world::{BodyHandle, Controller, SolverKey, World};

/// Swept this much smaller than it is, a body really touches what it hits, so that the engine's
/// own contact signals fire too.
const INSET: f32 = 0.003;
/// In m/s. It is above the speed at which a flight ends, so that none starts and ends by turns.
const LAUNCH_SPEED: f32 = 1.2;
/// The engine puts a node exactly where its body is, so more than this is the game's doing.
const MOVED_DISTANCE: f32 = 1e-3;

pub(super) struct Flight {
    pub body: BodyHandle,
    pub velocity: Velocity,
    key: Option<SolverKey>,
    placement: Placement,
    /// The transform that its node was left at, while it is drawn here. Any other is the game's,
    /// and stands.
    shown: Option<Transform3D>,
    timer: FlightTimer,
    /// Whether its assembly has been drawing it.
    is_in_assembly: bool,
    /// Whether a striker or a tip has asked for it, so that it need not be grabbable.
    is_launched: bool,
}

impl Flight {
    /// `None` if the body has left the tree, or has another controller.
    pub fn after(hold: &Hold, world: &mut World) -> Option<Self> {
        let shown = Some(world.bodies.movable(hold.body)?.get_transform());
        world
            .bodies
            .take_control(hold.body, Controller::Flight)
            .then(|| Self {
                body: hold.body,
                velocity: hold.state.velocity,
                key: hold.key,
                placement: hold.placed_at(hold.state.pose),
                shown,
                timer: FlightTimer::default(),
                is_in_assembly: false,
                is_launched: false,
            })
    }

    /// A held body is drawn ahead of the engine's others, and must not step back when let go.
    pub fn draw(&mut self, world: &mut World) -> Option<()> {
        let (clock, shown) = (
            world.clock,
            self.shown.filter(|_| self.is_in_control(world))?,
        );
        let handover = if world.interpolating {
            self.timer.handover()
        } else {
            0.0
        };
        if world.assemblies.of(self.body.id).is_some() {
            self.is_in_assembly = true;
            return None;
        }
        if std::mem::take(&mut self.is_in_assembly)
            || handover >= 1.0
            || world.bodies.movable(self.body)?.get_transform() != shown
        {
            return self.stop_showing(world);
        }
        let body = world.solver.body(self.key?)?;
        // Interpolation draws two ticks behind the end of the last.
        let lead = clock.lead() - 2.0 * clock.dt() * handover;
        let wanted = self
            .velocity
            .advance(&body.end_pose(clock.dt()), body.center, lead);
        let pose = world.solver.draw_towards(self.key?, wanted, clock.lead())?;
        self.show(pose, world)
    }

    fn is_in_control(&self, world: &World) -> bool {
        (world.bodies.get(self.body))
            .is_some_and(|record| record.controller() == Controller::Flight)
    }

    /// `None` once it is over.
    fn submit(&mut self, world: &mut World) -> Option<()> {
        let node = world
            .bodies
            .movable(self.body)
            .filter(|_| self.is_in_control(world))?;
        let is_swept = grabbable(self.body, world).map_or(self.is_launched, |(_, profile)| {
            profile.is_swept && (profile.enabled || self.is_launched)
        });
        if self.timer.is_over() || !is_swept || server::fixed_mode(self.body.rid).is_some() {
            return None;
        }
        let rigid = world.read(self.body)?;
        (self.placement, self.velocity) = (rigid.placement, rigid.velocity);
        if self.shown.is_some() {
            self.shown = Some(node.get_transform());
            if vec3(node.get_global_position()).distance(self.placement.pose.translation)
                > MOVED_DISTANCE
            {
                self.stop_showing(world);
            }
        }
        let (key, body) = world.submit(self.body, rigid)?;
        body.collider.inset(INSET);
        self.key = Some(key);
        Some(())
    }

    fn review(&mut self, world: &mut World) -> Option<()> {
        let (key, dt, is_first) = (self.key?, world.dt(), self.timer.is_starting());
        let body = world
            .solver
            .body(key)
            .filter(|_| self.is_in_control(world))?;
        self.timer.step(body, &self.velocity, dt);
        self.velocity = body.velocity;
        let end = body.end_pose(dt);
        // A handler that sticks it to what it hit must find it there.
        impacts::announce(self.body, key, is_first, world)?;
        self.show(end, world)
    }

    fn show(&mut self, pose: Pose, world: &mut World) -> Option<()> {
        world.bodies.show(self.body, &self.placement.at(pose))?;
        self.shown = Some(world.bodies.movable(self.body)?.get_transform());
        Some(())
    }

    fn stop_showing(&mut self, world: &mut World) -> Option<()> {
        self.shown = None;
        world
            .bodies
            .get_mut(self.body)
            .map(|record| record.stop_showing())
    }
}

impl Holding {
    /// Does nothing to a body that another system has.
    pub fn begin_flight(&mut self, body: BodyHandle, world: &mut World) {
        let state = world
            .bodies
            .movable(body)
            .map(|node| node.velocity())
            .zip(world.bodies.placement(body));
        if let Some((velocity, placement)) =
            state.filter(|_| world.bodies.take_control(body, Controller::Flight))
        {
            self.flights.retain(|flight| flight.body != body);
            self.flights.push(Flight {
                body,
                velocity,
                key: None,
                placement,
                shown: None,
                timer: FlightTimer::default(),
                is_in_assembly: false,
                is_launched: true,
            });
        }
    }

    /// For a body that the game may have sent off by itself.
    pub fn sweep_if_fast(&mut self, body: BodyHandle, world: &mut World) {
        let is_loose = world
            .bodies
            .get(body)
            .is_some_and(|record| record.controller() == Controller::Engine);
        if is_loose
            && server::linear_velocity(body.rid).length() > LAUNCH_SPEED
            && server::fixed_mode(body.rid).is_none()
        {
            self.begin_flight(body, world);
        }
    }

    pub fn submit_flights(&mut self, world: &mut World) {
        self.flights.retain_mut(|flight| {
            let is_flying = flight.submit(world).is_some();
            if !is_flying {
                world
                    .bodies
                    .give_up_control(flight.body, Controller::Flight);
            }
            is_flying
        });
    }

    pub(super) fn review_flights(&mut self, world: &mut World) {
        for flight in &mut self.flights {
            flight.review(world);
        }
    }
}
