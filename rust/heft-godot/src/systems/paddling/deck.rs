//! Shows a board and its rider together: where a tick ends, and then at each frame's own time.

use godot::prelude::*;
use heft_core::math::{Pose, Velocity};
use heft_core::paddling::Course;
use heft_core::tracking::JumpThreshold;

use super::BoardProfile;
use super::rider::Rider;
use crate::engine::convert::pose;
use crate::engine::{self, Placement, report};
use crate::world::{BodyHandle, World};

pub(super) struct Deck {
    /// `None` while the engine or the game places the board's node.
    pub course: Option<Course>,
    body: BodyHandle,
    sway: f32,
    rider: Option<Rider>,
    /// Where it was when hands were last read.
    tick_pose: Pose,
    shown: Placement,
    lead: f32,
    /// While the game is paused, it is drawn where it last was.
    is_halted: bool,
}

impl Deck {
    pub fn new(body: BodyHandle, shown: Placement) -> Self {
        Self {
            course: None,
            body,
            sway: 0.0,
            rider: None,
            tick_pose: shown.pose,
            shown,
            lead: 0.0,
            is_halted: false,
        }
    }

    pub fn has_rider(&self) -> bool {
        self.rider
            .as_ref()
            .is_some_and(|rider| rider.node.is_instance_valid())
    }

    /// Takes in what the game has done to the board and its rider.
    pub fn catch_up(&mut self, profile: &BoardProfile, world: &mut World) {
        let Some(node) = world.bodies.node(self.body) else {
            return;
        };
        self.sway = profile.rider_sway;
        let boarded_at = profile.status.boarded_at.take();
        let Some(now) = Placement::of_node(node) else {
            return self.end_course(world);
        };
        let was_teleported = self.is_jump(JumpThreshold::BOARD, &self.shown.pose, &now.pose);
        let wanted = profile
            .rider
            .filter(|_| profile.enabled)
            .and_then(engine::node::<Node3D>);
        let wanted = wanted.filter(|rider| self.can_carry(rider, node));
        if boarded_at.is_some()
            || wanted.is_none()
            || wanted.as_ref().map(Gd::instance_id) != self.rider_id()
        {
            let then = boarded_at
                .and_then(pose)
                .filter(|then| !self.is_jump(JumpThreshold::BOARD, then, &now.pose));
            // The old one goes first, because it may be the same node.
            self.rider = None;
            self.rider = wanted.and_then(|rider| Rider::mount(rider, &then.unwrap_or(now.pose)));
        } else if self.rider.as_ref().is_some_and(Rider::was_moved) {
            self.follow_rider(was_teleported.then_some(now.pose), world);
        }
        world
            .rigs
            .set_vehicle(self.body, [profile.rider, self.rider_id()]);
        if was_teleported {
            self.end_course(world);
        }
        if self.course.is_none() {
            (self.shown.pose, self.tick_pose) = (now.pose, now.pose);
        }
        self.shown.stretch = now.stretch;
    }

    /// Leaves the board's node to the engine, which has its body at `pose` if that is known.
    pub fn let_go(&mut self, pose: Option<Pose>, world: &mut World) {
        if let Some(pose) = pose {
            self.show_board(&self.shown.at(pose), world);
        }
        self.end_course(world);
        let now = world
            .bodies
            .node(self.body)
            .and_then(|node| Placement::of_node(node));
        self.shown = now.unwrap_or(self.shown);
    }

    pub fn show_tick(&mut self, world: &mut World) {
        self.is_halted = !world.is_stepping();
        if !self.is_halted {
            self.tick_pose = self.course.map_or(self.shown.pose, |course| course.end);
        }
        self.show(self.tick_pose, world);
    }

    pub fn undo_draw(&mut self, profile: &BoardProfile, world: &mut World) {
        if self.rider.is_some() {
            self.catch_up(profile, world);
            self.show(self.tick_pose, world);
        }
    }

    pub fn draw(&mut self, profile: &BoardProfile, world: &mut World) {
        if self.rider.is_none()
            && self.course.is_none()
            && profile.status.boarded_at.get().is_none()
        {
            return;
        }
        self.catch_up(profile, world);
        if !self.is_halted {
            self.lead = world.clock.steady_lead();
        }
        let ahead = |course: Course| course.ahead(self.lead);
        self.show(self.course.map_or(self.shown.pose, ahead), world);
    }

    fn rider_id(&self) -> Option<InstanceId> {
        Some(self.rider.as_ref()?.node.instance_id_unchecked())
    }

    /// The game has moved the rider, and perhaps has also put the board somewhere else.
    fn follow_rider(&mut self, board: Option<Pose>, world: &mut World) {
        let Some(mut rider) = self.rider.take() else {
            return;
        };
        let mut went_along = false;
        if let Some(board) = board {
            let seat = rider.seat_on(&board, self.sway);
            let now = pose(rider.node.get_global_transform());
            went_along = now.is_some_and(|now| !self.is_jump(JumpThreshold::ROUNDING, &seat, &now));
        } else {
            // The rider may be the board's child, and the engine may have moved the board since.
            self.show_board(&self.shown, world);
        }
        if !went_along {
            rider.accept_move();
        }
        self.rider = Some(rider);
    }

    fn is_jump(&self, threshold: JumpThreshold, from: &Pose, to: &Pose) -> bool {
        let travel = self.course.map_or(Velocity::ZERO, Course::seen_travel);
        threshold.is_exceeded_between(from, to, &travel)
    }

    fn can_carry(&self, rider: &Gd<Node3D>, board: &Gd<impl Inherits<Node>>) -> bool {
        let is_above = engine::contains(rider, board);
        if is_above {
            report::warn(
                self.body.id,
                "rider is this board or one of its parents, so it would carry itself. It is ignored.",
            );
        }
        !is_above && rider.is_inside_tree()
    }

    fn end_course(&mut self, world: &mut World) {
        if self.course.take().is_some()
            && let Some(record) = world.bodies.get_mut(self.body)
        {
            record.stop_showing();
        }
    }

    fn show_board(&self, placement: &Placement, world: &mut World) {
        (self.course.and(world.bodies.get_mut(self.body)))
            .and_then(|record| record.show(placement));
    }

    fn show(&mut self, pose: Pose, world: &mut World) {
        self.shown.pose = pose;
        self.show_board(&self.shown, world);
        if let Some(rider) = world.bodies.get(self.body).and(self.rider.as_mut()) {
            rider.place(&pose, self.sway);
        }
    }
}
