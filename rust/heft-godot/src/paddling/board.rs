//! A `PaddleBoard` in the tree: floats it, and shows it and its rider at each frame's time.

use std::ops::Range;

use glam::Vec3;
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::BodyState;
use godot::prelude::*;
use heft_core::geometry::Collider;
use heft_core::math::{Pose, Velocity, turn_between};
use heft_core::paddling::{Board, BoardBody, BoardSettings, Hull, Order, Surface};

use super::rider::Rider;
use super::water::Waters;
use crate::engine::convert::{Placement, pose};
use crate::engine::{Physics, Puppet, Rigid, space_of};
use crate::nodes::PaddleBoard;
use crate::report;
use crate::runtime::signals;

/// Nothing announces an edit of a body's shapes or mass, so they are looked at this often.
const TICKS_BETWEEN_SURVEYS: u32 = 16;
/// A board found this many metres or radians from where its motion can have taken it was put there.
const TELEPORT: f32 = 0.2;

pub(super) struct Craft {
    pub id: InstanceId,
    pub rid: Rid,
    node: Gd<PaddleBoard>,
    space: Rid,
    board: Board,
    settings: BoardSettings,
    sway: f32,
    rider: Option<Rider>,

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

    puppet: Option<Puppet>,
    /// Where it is to be shown as the tick ends, and its velocity from there.
    course: Option<(Pose, Velocity)>,
    /// Where it was when hands were last read.
    tick_pose: Pose,
    shown: Placement,
    dt: f32,
}

impl Craft {
    pub fn new(node: Gd<PaddleBoard>) -> Self {
        let settings = node.bind().settings();
        let shown = Placement::of_node(&node).unwrap_or_default();
        Self {
            id: node.instance_id(),
            rid: node.get_rid(),
            space: space_of(&node),
            node,
            board: Board::default(),
            settings,
            sway: 0.0,
            rider: None,
            rigid: None,
            body: BoardBody::default(),
            probes: None,
            last_water: Vec::new(),
            colliders: Default::default(),
            ticks_to_survey: 0,
            resting: false,
            kept_awake: false,
            puppet: None,
            course: None,
            tick_pose: shown.pose,
            shown,
            dt: 0.0,
        }
    }

    pub fn rider(&self) -> Option<&Gd<Node3D>> {
        let node = &self.rider.as_ref()?.node;
        node.is_instance_valid().then_some(node)
    }

    /// Whether `node` goes where the board goes.
    pub fn carries(&self, node: &Gd<Node3D>) -> bool {
        let under = |rider: &Gd<Node3D>| rider == node || rider.is_ancestor_of(node);
        self.rider().is_some_and(under) || self.node.is_ancestor_of(node)
    }

    /// The velocity that it gives what it carries at a global point, before and after this tick's
    /// strokes so far. A rider who is kept level does not move with its tilt.
    pub fn carrying_velocity(&self, point: Vec3, is_fixed_to_hull: bool) -> [Vec3; 2] {
        let sway = if is_fixed_to_hull { 1.0 } else { self.sway };
        [self.body.velocity, self.board.stroked_velocity(&self.body)].map(|velocity| {
            let spin = velocity.angular * Vec3::new(sway, 1.0, sway);
            velocity.linear + spin.cross(self.body.arm_to(point))
        })
    }

    pub fn give(&self, point: Vec3, direction: Vec3) -> f32 {
        let mobility = self.body.mass.mobility();
        mobility.give(self.body.arm_to(point), direction)
    }

    /// Whether blades can move it in this tick.
    pub fn is_stepping_in(&self, space: Rid) -> bool {
        self.rigid.is_some() && self.space == space
    }

    pub fn push(&mut self, point: Vec3, force: Vec3, dt: f32) {
        self.board.push(&self.body, point, force * dt, dt);
    }

    pub fn begin_tick(&mut self, physics: &mut Physics, dt: Option<f32>) {
        (self.rigid, self.probes, self.course) = (None, None, None);
        let is_on = self.read_node();
        let Some(dt) = dt else {
            return self.show(self.tick_pose);
        };
        self.dt = dt;
        if is_on && !self.node.is_freeze_enabled() {
            // A move that the game has just made is otherwise still on its way to the server.
            self.node.force_update_transform();
            self.rigid = Rigid::read(self.rid);
        }
        match &self.rigid {
            Some(rigid) => {
                self.resting &= rigid.state.is_sleeping()
                    && rigid.placement.pose.translation == self.body.pose.translation
                    && rigid.mass.mass == self.body.mass.mass;
                self.body = BoardBody {
                    pose: rigid.placement.pose,
                    center: rigid.center,
                    mass: rigid.mass,
                    velocity: self.board.capped(&self.settings, rigid.velocity),
                    gravity: rigid.gravity,
                    acceleration: rigid.constant_acceleration(),
                };
                self.survey(physics);
                self.set_course(self.body.velocity);
            }
            None => self.stand_down(),
        }
        self.tick_pose = self.course.map_or(self.shown.pose, |(end, _)| end);
        self.show(self.tick_pose);
    }

    pub fn undo_draw(&mut self) {
        if self.rider.is_some() {
            self.read_node();
            self.show(self.tick_pose);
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
        self.keep_awake(matches!(order, Order::Move(_)));
        match order {
            Order::Move(velocity) => {
                rigid.write(velocity, dt);
                self.set_course(self.board.expected(velocity, dt));
            }
            Order::Sleep => self.fall_asleep(),
            // Its water has gone from under it.
            Order::Leave if was_in_water => rigid.state.set_sleep_state(false),
            Order::Leave => {}
        }
    }

    pub fn draw(&mut self, lead: f32) {
        if self.rider.is_none() && self.course.is_none() && !self.node.bind().has_new_rider() {
            return;
        }
        self.read_node();
        let center = self.body.center;
        let ahead = |(end, velocity): (Pose, Velocity)| velocity.advance(&end, center, lead);
        self.show(self.course.map_or(self.shown.pose, ahead));
    }

    /// Takes in what the game has done to the board and its rider. Returns whether it is on.
    fn read_node(&mut self) -> bool {
        let (is_on, wanted, boarded_at) = {
            let mut node = self.node.bind_mut();
            (self.settings, self.sway) = (node.settings(), node.rider_sway.get());
            (node.enabled.get(), node.rider.get(), node.boarded_at.take())
        };
        let Some(now) = Placement::of_node(&self.node) else {
            return false;
        };
        let was_teleported = self.is_far(&self.shown.pose, &now.pose);
        let wanted = wanted.filter(|rider| is_on && self.can_carry(rider));
        if boarded_at.is_some() || wanted.as_ref() != self.rider() {
            self.rider = None;
        }
        if let Some(rider) = self.rider.as_mut().filter(|_| wanted.is_some()) {
            if rider.was_moved() {
                if !was_teleported && let Some(puppet) = &mut self.puppet {
                    // The rider may be its child, and the engine may have moved it since.
                    puppet.show(&self.shown);
                }
                rider.accept_move(was_teleported.then_some(&now.pose));
            }
        } else {
            let then = boarded_at.and_then(pose);
            let then = then.filter(|then| !self.is_far(then, &now.pose));
            self.rider = wanted.and_then(|rider| Rider::mount(rider, &then.unwrap_or(now.pose)));
        }
        if was_teleported || self.puppet.is_none() {
            (self.shown, self.tick_pose) = (now, now.pose);
        }
        if was_teleported || !is_on {
            self.course = None;
        }
        self.shown.stretch = now.stretch;
        is_on && self.node.can_process()
    }

    fn is_far(&self, a: &Pose, b: &Pose) -> bool {
        // It may be seen up to two ticks before or after where it was shown.
        let travel = self.body.velocity * (2.0 * self.dt);
        a.translation.distance(b.translation) > TELEPORT + travel.linear.length()
            || turn_between(a.rotation, b.rotation).length() > TELEPORT + travel.angular.length()
    }

    fn can_carry(&self, rider: &Gd<Node3D>) -> bool {
        if !rider.is_inside_tree() {
            return false;
        }
        let is_above = rider.instance_id() == self.id || rider.is_ancestor_of(&self.node);
        if is_above {
            report::warn(
                self.id,
                "rider is this board or one of its parents, so it would carry itself. It is ignored.",
            );
        }
        !is_above
    }

    /// A board that is dry and empty is left for the engine to draw.
    fn set_course(&mut self, velocity: Velocity) {
        let body = &self.body;
        let is_shown = self.board.is_in_water() || self.rider.is_some();
        let end = velocity.advance(&body.pose, body.center, self.dt);
        self.course = (is_shown && !self.resting).then_some((end, velocity));
        if self.course.is_none() {
            (self.puppet, self.shown.pose) = (None, body.pose);
        }
    }

    fn show(&mut self, pose: Pose) {
        self.shown.pose = pose;
        if self.course.is_some() && self.puppet.is_none() {
            self.puppet = Some(Puppet::new(self.node.clone().upcast()));
        }
        if let Some(puppet) = &mut self.puppet {
            puppet.show(&self.shown);
        }
        if let Some(rider) = &mut self.rider {
            rider.place(&pose, self.sway);
        }
    }

    fn survey(&mut self, physics: &mut Physics) {
        self.ticks_to_survey = self.ticks_to_survey.saturating_sub(1);
        let [traced, read] = &mut self.colliders;
        if self.ticks_to_survey > 0 && traced.bounds().is_some() {
            return;
        }
        self.ticks_to_survey = TICKS_BETWEEN_SURVEYS;
        read.clear();
        let stretch = self
            .rigid
            .as_ref()
            .map_or(self.shown, |rigid| rigid.placement)
            .stretch;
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
        self.show(self.body.pose);
        self.set_course(Velocity::ZERO);
        self.tick_pose = self.body.pose;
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
        if self.puppet.take().is_some() {
            self.shown = Placement::of_node(&self.node).unwrap_or(self.shown);
        }
    }
}

impl Drop for Craft {
    fn drop(&mut self) {
        if self.node.is_instance_valid() {
            self.keep_awake(false);
        }
    }
}
