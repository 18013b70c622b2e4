//! What all systems share: the clock, the bodies, the rigs, the solver and the events.

mod assemblies;
mod bare_hand;
mod bindings;
mod bodies;
mod components;
mod display;
mod events;
mod filter;
mod groups;
mod joints;
mod obstacles;
mod overlay;
mod overrides;
mod players;
mod profile;
mod record;
mod releases;
mod rigs;
mod seats;
mod solver;
mod tracker;
mod welds;

use std::rc::Rc;

use glam::Mat3;
use godot::classes::SceneTree;
use heft_core::dynamics::Body;
use heft_core::geometry::Collider;
use heft_core::math::Aabb;
use heft_core::tracking::{Clock, FrameTimer};

pub use assemblies::{AssemblyJoint, AssemblyJointEnd};
pub use bindings::Bindings;

pub use bodies::{Bodies, BodyHandle};
pub use components::Components;
pub use events::{Event, Events, Strike};
pub use filter::are_excepted;
pub use obstacles::Surroundings;
pub use overlay::{Overlay, OverlayMaterials, attach_overlay};
pub use overrides::{ExceptionReason, Override, Overrides};
pub use players::PlayerPresence;
pub use profile::{BladeHit, GrabProfile, HitReport, Side};
pub use record::{Controller, Freshness};
pub use rigs::Rigs;
pub use seats::Seating;
pub use solver::{Solver, SolverKey};
pub use tracker::Tracker;

use crate::engine::{Physics, Rigid, time};

#[derive(Default)]
pub struct World {
    pub clock: Clock,
    /// Whether the scene tree is paused, and with it the physics server.
    pub paused: bool,
    /// Whether the scene tree draws with physics interpolation.
    pub interpolating: bool,
    pub physics: Physics,
    pub bodies: Bodies,
    pub joints: joints::Joints,
    pub welds: welds::Welds,
    pub seats: seats::Seats,
    pub assemblies: assemblies::Assemblies,
    pub rigs: Rigs,
    pub players: Vec<PlayerPresence>,
    pub solver: Solver,
    pub events: Events,
    releases: releases::Releases,
    timer: FrameTimer,
    pub time: time::TimeSource,
    pub bindings: Bindings,
}

impl World {
    /// `delta` is the game seconds that the engine will step by.
    pub fn begin_tick(&mut self, delta: f32, paused: bool) {
        self.open_frame(Some(delta));
        self.clock.begin_tick();
        (self.clock.time_scale, self.paused) = (delta / self.clock.tick_seconds, paused);
        self.physics.begin_tick();
        self.bodies.purge(self.physics.tick);
        self.joints.poll(&mut self.bodies, &self.physics);
        self.update_welds();
    }

    /// Opens a frame unless one is open. Returns whether it did.
    pub fn open_frame(&mut self, tick_delta: Option<f32>) -> bool {
        let is_new = !self.timer.is_open();
        if is_new {
            let timing = self.time.frame_timing();
            self.timer.open(&mut self.clock, &timing, tick_delta);
            self.events.advance_pulses(self.clock.pose_seconds);
        }
        is_new
    }

    pub fn close_frame(&mut self, tree: &SceneTree) {
        self.open_frame(None);
        self.timer.close(&mut self.clock, time::tick_seconds());
        self.time.forget_poll();
        self.joints.poll(&mut self.bodies, &self.physics);
        self.paused = tree.is_paused();
        self.interpolating = tree.is_physics_interpolation_enabled();
    }

    /// The game seconds that this tick lasts.
    pub fn dt(&self) -> f32 {
        self.clock.dt()
    }

    pub fn is_tick(&self) -> bool {
        self.clock.ticks_in_frame > 0
    }

    /// Whether the engine will step the bodies after this tick.
    pub fn is_stepping(&self) -> bool {
        !self.paused && self.dt() > 1e-6
    }

    /// Whether the time scale is zero in this tick. The engines then go on stepping, by no time
    /// at all, and neither copes.
    pub fn is_at_standstill(&self) -> bool {
        self.is_tick() && self.dt() == 0.0
    }

    /// Jolt adds a body's weight in each step of a standstill, and applies the sum afterwards.
    pub fn cancel_weight(&self, body: BodyHandle) {
        if !self.paused
            && let Some(node) = self.bodies.movable(body)
            && let Some(mut rigid) = Rigid::read(body.rid).filter(|rigid| !rigid.is_sleeping())
        {
            rigid.cancel_weight(node.mass());
        }
    }

    /// Call it only in a tick.
    pub fn read(&self, body: BodyHandle) -> Option<Rigid> {
        self.bodies.get(body).and_then(|_| Rigid::read(body.rid))
    }

    /// A body's shapes as they are in this tick, scaled by `stretch`, with those of its welded parts.
    pub fn collider(&mut self, body: BodyHandle, stretch: Mat3) -> Option<Rc<Collider>> {
        let mut collider = self.own_collider(body, stretch)?;
        for part in self.welded_parts(body) {
            Rc::make_mut(&mut collider).add_pieces(&part.collider, &part.offset);
        }
        Some(collider)
    }

    /// The bounds of a body's own shapes, as they were within the last few ticks.
    pub fn recent_bounds(&mut self, body: BodyHandle, stretch: Mat3) -> Option<Aabb> {
        self.bodies
            .get_mut(body)?
            .collider(&mut self.physics, stretch, Freshness::Recent)
            .collider
            .bounds()
    }

    fn own_collider(&mut self, body: BodyHandle, stretch: Mat3) -> Option<Rc<Collider>> {
        let record = self.bodies.get_mut(body)?;
        let cache = record.collider(&mut self.physics, stretch, Freshness::Current);
        Some(cache.collider.clone())
    }

    /// Hands a whole body to the solver, which writes its velocity if the solve changes anything.
    pub fn submit(&mut self, body: BodyHandle, rigid: Rigid) -> Option<(SolverKey, &mut Body)> {
        let key = self.stage(body, &rigid)?;
        self.solver.write_back(key, rigid);
        Some((key, self.solver.staged(key)))
    }

    /// Like [`Self::submit`], for a caller that moves the body itself afterwards.
    pub fn stage(&mut self, body: BodyHandle, rigid: &Rigid) -> Option<SolverKey> {
        let (collider, dt) = (self.own_collider(body, rigid.placement.stretch)?, self.dt());
        let (parts, key) = (self.welded_parts(body), self.solver.add(body));
        let staged = self.solver.staged(key);
        rigid.describe(staged, dt);
        staged.collider.copy_from(&collider);
        for part in &parts {
            part.add_to(self.solver.staged(key), dt);
            self.solver.include(key, part.body.rid);
        }
        // The server does not list an exception with CSG, or with a body that has no node. Nor does
        // it know that a part is in this body.
        let records = parts
            .iter()
            .map(|part| part.body)
            .chain([body])
            .filter_map(|part| self.bodies.get(part));
        for other in records.flat_map(|record| record.overrides.lasting_exceptions()) {
            self.solver
                .rules()
                .ignore(body.rid.to_u64(), other.to_u64());
        }
        Some(key)
    }
}
