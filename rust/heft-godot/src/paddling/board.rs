//! A `PaddleBoard` in the tree: reads its body, floats it, and lets it sleep.

use std::ops::Range;

use glam::{Mat3, Vec3};
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::BodyState;
use godot::prelude::*;
use heft_core::dynamics::Mass;
use heft_core::geometry::Collider;
use heft_core::math::Velocity;
use heft_core::paddling::{Board, BoardBody, BoardCommand, BoardSettings, Hull, Surface};

use super::deck::{Course, Deck};
use super::water::Waters;
use crate::departures::has_left;
use crate::engine::{Physics, Rigid, space_of};
use crate::nodes::PaddleBoard;
use crate::runtime::signals;
use crate::standstill;

/// Nothing announces an edit of a body's shapes, so they are looked at this often.
const TICKS_BETWEEN_SURVEYS: u32 = 16;

pub(super) struct Craft {
    pub id: InstanceId,
    pub rid: Rid,
    node: Gd<PaddleBoard>,
    space: Rid,
    board: Board,
    settings: BoardSettings,
    pub deck: Deck,

    /// This tick's state, if the engine is to step it.
    rigid: Option<Rigid>,
    body: BoardBody,
    probes: Option<Range<usize>>,
    last_water: Vec<Option<Surface>>,
    /// As traced, and as last read.
    colliders: [Collider; 2],
    ticks_to_survey: u32,
    resting: bool,
    kept_awake: bool,
}

impl Craft {
    pub fn new(node: Gd<PaddleBoard>) -> Self {
        let settings = node.bind().settings();
        Self {
            id: node.instance_id(),
            rid: node.get_rid(),
            space: space_of(&node),
            deck: Deck::new(node.clone()),
            node,
            board: Board::default(),
            settings,
            rigid: None,
            body: BoardBody::default(),
            probes: None,
            last_water: Vec::new(),
            colliders: Default::default(),
            ticks_to_survey: 0,
            resting: false,
            kept_awake: false,
        }
    }

    /// Whether `node` goes where the board goes.
    pub fn carries(&self, node: &Gd<Node3D>) -> bool {
        let under = |rider: &Gd<Node3D>| rider == node || rider.is_ancestor_of(node);
        !has_left(self.id)
            && (self.deck.rider().is_some_and(under) || self.node.is_ancestor_of(node))
    }

    /// The velocity that it gives what it carries at a global point, before and after this tick's
    /// strokes so far. A rider who is kept level does not move with its tilt.
    pub fn carrying_velocity(&self, point: Vec3, is_fixed_to_hull: bool) -> [Vec3; 2] {
        let sway = if is_fixed_to_hull {
            1.0
        } else {
            self.deck.sway
        };
        [self.body.velocity, self.board.stroked_velocity(&self.body)].map(|velocity| {
            let spin = velocity.angular * Vec3::new(sway, 1.0, sway);
            velocity.linear + spin.cross(self.body.arm_to(point))
        })
    }

    pub fn inverse_effective_mass(&self, point: Vec3, direction: Vec3) -> f32 {
        let mobility = self.body.mass.mobility();
        mobility.inverse_effective_mass(self.body.arm_to(point), direction)
    }

    /// Whether blades can move it in this tick.
    pub fn is_stepping_in(&self, space: Rid) -> bool {
        self.rigid.is_some() && self.space == space
    }

    pub fn push(&mut self, point: Vec3, force: Vec3, dt: f32) {
        self.board.push(&self.body, point, force * dt, dt);
    }

    pub fn begin_tick(&mut self, physics: &mut Physics, dt: Option<f32>) {
        (self.rigid, self.probes) = (None, None);
        self.deck.catch_up();
        if let Some(dt) = dt.filter(|_| !has_left(self.id)) {
            self.rigid = self.read_body(physics);
            match self.rigid {
                Some(_) => self.set_course(self.body.velocity, dt),
                None => self.stand_down(),
            }
        }
        self.deck.show_tick(dt.is_none());
    }

    pub fn stand_still(&self) {
        if self.kept_awake {
            standstill::cancel_weight(&self.node.clone().upcast());
        }
    }

    pub fn probe(&mut self, waters: &mut Waters) {
        if self.rigid.is_some() {
            self.probes = Some(waters.probe(self.space, self.board.hull.probes(self.body.pose)));
        }
    }

    pub fn step(&mut self, waters: &Waters, dt: f32) {
        let (Some(mut rigid), Some(probes)) = (self.rigid.take(), self.probes.take()) else {
            return;
        };
        let water = waters.surfaces(probes);
        let is_still = self.last_water == water;
        water.clone_into(&mut self.last_water);
        self.resting &= is_still && !self.board.is_stroked();
        if self.resting {
            return;
        }
        let may_sleep = is_still && self.node.is_able_to_sleep();
        let body = BoardBody {
            // The step caps this itself, and must see that there is something to cap.
            velocity: rigid.velocity,
            ..self.body
        };
        let was_in_water = self.board.is_in_water();
        let order = self.board.step(&self.settings, &body, water, may_sleep, dt);
        self.node.bind_mut().in_water = self.board.is_in_water();
        self.keep_awake(matches!(order, BoardCommand::Move(_)));
        match order {
            BoardCommand::Move(velocity) => {
                rigid.write(velocity, dt);
                self.set_course(self.board.expected(velocity, dt), dt);
            }
            BoardCommand::Sleep => self.fall_asleep(),
            // Its water has gone from under it.
            BoardCommand::Leave if was_in_water => rigid.state.set_sleep_state(false),
            BoardCommand::Leave => {}
        }
    }

    /// `None` if it is switched off, or the engine is not simulating it.
    fn read_body(&mut self, physics: &mut Physics) -> Option<Rigid> {
        self.settings = self.node.bind().settings();
        let is_on = self.node.bind().enabled.get() && self.node.can_process();
        if !is_on || self.node.is_freeze_enabled() {
            return None;
        }
        // A move that the game has just made is otherwise still on its way to the server.
        self.node.force_update_transform();
        if has_left(self.id) {
            return None;
        }
        let rigid = Rigid::read(self.rid)?;
        let body = BoardBody {
            pose: rigid.placement.pose,
            center: rigid.center,
            // Godot Physics takes up a new mass only as it steps.
            mass: Mass {
                mass: self.node.get_mass(),
                ..rigid.mass
            },
            velocity: self.board.capped(&self.settings, rigid.velocity),
            gravity: rigid.gravity,
            acceleration: rigid.constant_acceleration(),
        };
        let balance = |body: &BoardBody| (body.pose, body.center, body.mass.mass, body.gravity);
        self.resting &= rigid.state.is_sleeping() && balance(&body) == balance(&self.body);
        self.body = body;
        self.survey(physics, rigid.placement.stretch);
        Some(rigid)
    }

    /// A board that is asleep, or dry and empty, is left for the engine to draw.
    fn set_course(&mut self, velocity: Velocity, dt: f32) {
        let BoardBody { pose, center, .. } = self.body;
        if self.resting || !(self.board.is_in_water() || self.deck.rider().is_some()) {
            return self.deck.let_go(Some(pose));
        }
        self.deck.set_course(Course {
            end: velocity.advance(&pose, center, dt),
            center,
            velocity,
            dt,
        });
    }

    fn survey(&mut self, physics: &mut Physics, stretch: Mat3) {
        self.ticks_to_survey = self.ticks_to_survey.saturating_sub(1);
        let [traced, read] = &mut self.colliders;
        if self.ticks_to_survey > 0 && traced.bounds().is_some() {
            return;
        }
        self.ticks_to_survey = TICKS_BETWEEN_SURVEYS;
        read.clear();
        physics.read_collider(&self.node.clone().upcast(), stretch, read);
        if !read.has_same_pieces(traced) {
            std::mem::swap(traced, read);
            self.board.hull = Hull::trace(traced);
            self.resting = false;
        }
    }

    /// The engine would put it to sleep in a slow glide or current.
    fn keep_awake(&mut self, keep: bool) {
        if std::mem::replace(&mut self.kept_awake, keep) != keep {
            let can_sleep = (!keep && self.node.is_able_to_sleep()).to_variant();
            PhysicsServer3D::singleton().body_set_state(self.rid, BodyState::CAN_SLEEP, &can_sleep);
        }
    }

    /// Through the node, because the engine tells a node nothing once its body sleeps.
    fn fall_asleep(&mut self) {
        self.resting = true;
        self.deck.let_go(Some(self.body.pose));
        self.node.set_linear_velocity(Vector3::ZERO);
        self.node.set_angular_velocity(Vector3::ZERO);
        self.node.set_sleeping(true);
        signals::emit(self.id, "sleeping_state_changed", []);
    }

    /// Becomes an ordinary body.
    fn stand_down(&mut self) {
        self.keep_awake(false);
        if std::mem::take(&mut self.resting) {
            let awake = false.to_variant();
            PhysicsServer3D::singleton().body_set_state(self.rid, BodyState::SLEEPING, &awake);
        }
        self.board.interrupt();
        self.node.bind_mut().in_water = false;
        self.deck.let_go(None);
    }
}

impl Drop for Craft {
    fn drop(&mut self) {
        if self.node.is_instance_valid() {
            self.keep_awake(false);
        }
    }
}
