//! A board in the tree: reads its body, floats it, and lets it sleep.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use heft_core::dynamics::Mass;
use heft_core::geometry::Collider;
use heft_core::math::Velocity;
use heft_core::paddling::{
    BladeSupport, Board, BoardBody, BoardCommand, BoardSettings, Course, Hull, Surface,
};

use super::deck::Deck;
use super::water::Waters;
use crate::engine::{Placement, Rigid, server, space_of};
use crate::world::{BodyHandle, Event, Freshness, Override, World};

pub struct BoardProfile {
    pub enabled: bool,
    pub settings: BoardSettings,
    pub rider: Option<InstanceId>,
    pub rider_sway: f32,
    pub status: Rc<BoardStatus>,
}

/// What the node and the system share.
#[derive(Default)]
pub struct BoardStatus {
    pub in_water: Cell<bool>,
    /// Its global transform when the rider was assigned, until the system has seen that.
    pub boarded_at: Cell<Option<Transform3D>>,
}

pub(super) struct FloatingBody {
    pub body: BodyHandle,
    pub profile: BoardProfile,
    pub deck: Deck,
    space: Rid,
    board: Board,

    /// This tick's state, if the engine is to step it.
    rigid: Option<Rigid>,
    state: BoardBody,
    probes: Option<Range<usize>>,
    last_water: Vec<Option<Surface>>,
    /// What the hull was traced from.
    collider: Rc<Collider>,
    resting: bool,
}

impl FloatingBody {
    pub fn new(body: BodyHandle, profile: BoardProfile, world: &mut World) -> Option<Self> {
        let node = world.bodies.node(body)?;
        world.rigs.set_vehicle(body, [profile.rider, None]);
        Some(Self {
            body,
            profile,
            deck: Deck::new(body, Placement::of_node(node).unwrap_or_default()),
            space: space_of(node),
            board: Board::default(),
            rigid: None,
            state: BoardBody::default(),
            probes: None,
            last_water: Vec::new(),
            collider: Rc::default(),
            resting: false,
        })
    }

    pub fn leave(self, world: &mut World) {
        world.rigs.remove_vehicle(self.body.id);
        world.bodies.give_back(self.body, |borrowed| {
            matches!(borrowed, Override::NoSleep | Override::NoInterpolation)
        });
        world.bodies.retire(self.body.id);
    }

    /// How it carries a blade. A rider who is kept level does not move with its tilt.
    pub fn support(&self, is_fixed_to_hull: bool) -> BladeSupport<'_> {
        let sway = if is_fixed_to_hull {
            1.0
        } else {
            self.profile.rider_sway
        };
        BladeSupport {
            board: &self.board,
            body: &self.state,
            sway,
        }
    }

    /// Whether blades can move it in this tick.
    pub fn is_stepping_in(&self, space: Rid) -> bool {
        self.rigid.is_some() && self.space == space
    }

    pub fn push(&mut self, point: Vec3, force: Vec3, dt: f32) {
        self.board.push(&self.state, point, force * dt, dt);
    }

    pub fn begin_tick(&mut self, world: &mut World) {
        (self.rigid, self.probes) = (None, None);
        self.deck.catch_up(&self.profile, world);
        if world.is_stepping() {
            self.rigid = self.read_body(world);
            match self.rigid {
                Some(_) => self.set_course(self.state.velocity, world),
                None => self.stand_down(world),
            }
        }
        self.deck.show_tick(world);
    }

    pub fn stand_still(&self, world: &World) {
        if (world.bodies.get(self.body))
            .is_some_and(|record| record.overrides.has(Override::NoSleep))
        {
            world.cancel_weight(self.body);
        }
    }

    pub fn probe(&mut self, waters: &mut Waters) {
        if self.rigid.is_some() {
            self.probes = Some(waters.probe(self.space, self.board.hull.probes(self.state.pose)));
        }
    }

    pub fn step(&mut self, waters: &Waters, world: &mut World) -> Option<()> {
        let (mut rigid, water, dt) = (
            self.rigid.take()?,
            waters.surfaces(self.probes.take()?),
            world.dt(),
        );
        let is_still = self.last_water == water;
        water.clone_into(&mut self.last_water);
        self.resting &= is_still && !self.board.is_stroked();
        let record = world.bodies.get_mut(self.body).filter(|_| !self.resting)?;
        let may_sleep = is_still && record.rigid_node()?.is_able_to_sleep();
        // The step caps the velocity itself, and must see that there is something to cap.
        let state = BoardBody {
            velocity: rigid.velocity,
            ..self.state
        };
        let was_in_water = self.board.is_in_water();
        let command = self
            .board
            .step(&self.profile.settings, &state, water, may_sleep, dt);
        self.profile.status.in_water.set(self.board.is_in_water());
        match command {
            // The engine would put it to sleep in a slow glide or current.
            BoardCommand::Move(_) => record.overrides.set(Override::NoSleep),
            _ => record
                .overrides
                .clear(|borrowed| *borrowed == Override::NoSleep),
        }
        match command {
            BoardCommand::Move(velocity) => {
                rigid.write(velocity, dt);
                self.set_course(self.board.expected(velocity, dt), world);
            }
            BoardCommand::Sleep => self.fall_asleep(world),
            // Its water has gone from under it.
            BoardCommand::Leave if was_in_water => rigid.wake(),
            BoardCommand::Leave => {}
        }
        Some(())
    }

    /// `None` if it is switched off, or the engine is not simulating it.
    fn read_body(&mut self, world: &mut World) -> Option<Rigid> {
        let is_on = |node: &&Gd<_>| self.profile.enabled && is_simulated(node);
        let mut node = world.bodies.node(self.body).filter(is_on)?.clone();
        // A move that the game has just made is otherwise still on its way to the server.
        node.force_update_transform();
        let rigid = world.read(self.body)?;
        let state = BoardBody {
            pose: rigid.placement.pose,
            center: rigid.center,
            // Godot Physics takes up a new mass only as it steps.
            mass: Mass {
                mass: node.get_mass(),
                ..rigid.mass
            },
            velocity: self.board.capped(&self.profile.settings, rigid.velocity),
            gravity: rigid.gravity,
            acceleration: rigid.constant_acceleration(),
        };
        let balance =
            |state: &BoardBody| (state.pose, state.center, state.mass.mass, state.gravity);
        self.resting &= rigid.is_sleeping() && balance(&state) == balance(&self.state);
        self.state = state;

        let record = world.bodies.get_mut(self.body)?;
        let cache = record.collider(
            &mut world.physics,
            rigid.placement.stretch,
            Freshness::Recent,
        );
        if !Rc::ptr_eq(&cache.collider, &self.collider) {
            self.collider = cache.collider.clone();
            (self.board.hull, self.resting) = (Hull::trace(&self.collider), false);
        }
        Some(rigid)
    }

    /// A board that is asleep, or dry and empty, is left for the engine to draw.
    fn set_course(&mut self, velocity: Velocity, world: &mut World) {
        if self.resting || !(self.board.is_in_water() || self.deck.has_rider()) {
            return self.deck.let_go(Some(self.state.pose), world);
        }
        self.deck.course = Some(Course::new(&self.state, velocity, world.dt()));
    }

    /// Through the node, because the engine tells a node nothing once its body sleeps.
    fn fall_asleep(&mut self, world: &mut World) {
        self.resting = true;
        self.deck.let_go(Some(self.state.pose), world);
        if let Some(node) = world.bodies.node(self.body) {
            server::set_velocity(node, Velocity::ZERO);
            node.clone().set_sleeping(true);
            world.events.push(self.body.id, Event::SleepingStateChanged);
        }
    }

    /// Becomes an ordinary body.
    fn stand_down(&mut self, world: &mut World) {
        world
            .bodies
            .give_back(self.body, |borrowed| *borrowed == Override::NoSleep);
        if std::mem::take(&mut self.resting) && world.bodies.get(self.body).is_some() {
            server::wake(self.body.rid);
        }
        self.board.interrupt();
        self.profile.status.in_water.set(false);
        self.deck.let_go(None, world);
    }
}

pub(super) fn is_simulated(body: &Gd<godot::classes::RigidBody3D>) -> bool {
    !body.is_freeze_enabled() && body.can_process()
}
