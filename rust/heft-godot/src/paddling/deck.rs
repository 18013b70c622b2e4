//! Shows a board and its rider together: where a tick ends, and then at each frame's own time.

use glam::Vec3;
use godot::prelude::*;
use heft_core::math::{Pose, Velocity, turn_between};

use super::rider::Rider;
use crate::departures::has_left;
use crate::engine::Puppet;
use crate::engine::convert::{Placement, pose};
use crate::nodes::PaddleBoard;
use crate::report;

/// A board found this many metres or radians from where its motion can have taken it was put there.
const TELEPORT: f32 = 0.2;
const ROUNDING: f32 = 0.002;

/// Where a board is as a tick ends, and how it goes on from there.
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub end: Pose,
    pub center: Vec3,
    pub velocity: Velocity,
    pub dt: f32,
}

pub(super) struct Deck {
    node: Gd<PaddleBoard>,
    pub sway: f32,
    rider: Option<Rider>,
    /// `None` while the engine or the game places the board's node.
    course: Option<(Course, Puppet)>,
    /// Where it was when hands were last read.
    tick_pose: Pose,
    shown: Placement,
    lead: f32,
    /// While the game is paused, it is drawn where it last was.
    is_halted: bool,
}

impl Deck {
    pub fn new(node: Gd<PaddleBoard>) -> Self {
        let shown = Placement::of_node(&node).unwrap_or_default();
        Self {
            node,
            sway: 0.0,
            rider: None,
            course: None,
            tick_pose: shown.pose,
            shown,
            lead: 0.0,
            is_halted: false,
        }
    }

    pub fn rider(&self) -> Option<&Gd<Node3D>> {
        let node = &self.rider.as_ref()?.node;
        node.is_instance_valid().then_some(node)
    }

    /// Takes in what the game has done to the board and its rider.
    pub fn catch_up(&mut self) {
        let (wanted, boarded_at) = {
            let mut node = self.node.bind_mut();
            self.sway = node.rider_sway.get();
            (
                node.rider.get().filter(|_| node.enabled.get()),
                node.boarded_at.take(),
            )
        };
        let Some(now) = Placement::of_node(&self.node) else {
            self.course = None;
            return;
        };
        let was_teleported = !self.is_within(TELEPORT, &self.shown.pose, &now.pose);
        let wanted = wanted.filter(|rider| self.can_carry(rider));
        if boarded_at.is_some() || wanted.is_none() || wanted.as_ref() != self.rider() {
            let then = boarded_at.and_then(pose);
            let then = then.filter(|then| self.is_within(TELEPORT, then, &now.pose));
            // The old one goes first, because it may be the same node.
            self.rider = None;
            let wanted = wanted.filter(|rider| rider.is_instance_valid() && rider.is_inside_tree());
            self.rider = wanted.and_then(|rider| Rider::mount(rider, &then.unwrap_or(now.pose)));
        } else if self.rider.as_ref().is_some_and(Rider::was_moved) {
            self.follow_rider(was_teleported.then_some(now.pose));
        }
        if was_teleported {
            self.course = None;
        }
        if self.course.is_none() {
            (self.shown.pose, self.tick_pose) = (now.pose, now.pose);
        }
        self.shown.stretch = now.stretch;
    }

    pub fn set_course(&mut self, course: Course) {
        let puppet = self.course.take().map(|(_, puppet)| puppet);
        let puppet = puppet.unwrap_or_else(|| Puppet::new(self.node.clone().upcast()));
        self.course = Some((course, puppet));
    }

    /// Leaves the board's node to the engine, which has its body at `pose` if that is known.
    pub fn let_go(&mut self, pose: Option<Pose>) {
        if let (Some((_, mut puppet)), Some(pose)) = (self.course.take(), pose) {
            puppet.show(&self.shown.at(pose));
        }
        if !self.has_left() {
            self.shown = Placement::of_node(&self.node).unwrap_or(self.shown);
        }
    }

    pub fn show_tick(&mut self, is_halted: bool) {
        self.is_halted = is_halted;
        if !is_halted {
            self.tick_pose = self
                .course
                .as_ref()
                .map_or(self.shown.pose, |(course, _)| course.end);
        }
        self.show(self.tick_pose);
    }

    pub fn undo_draw(&mut self) {
        if self.rider.is_some() {
            self.catch_up();
            self.show(self.tick_pose);
        }
    }

    pub fn draw(&mut self, lead: f32) {
        if self.rider.is_none() && self.course.is_none() && self.node.bind().boarded_at.is_none() {
            return;
        }
        self.catch_up();
        if !self.is_halted {
            self.lead = lead;
        }
        self.show(match &self.course {
            Some((course, _)) => course
                .velocity
                .advance(&course.end, course.center, self.lead),
            None => self.shown.pose,
        });
    }

    /// The game has moved the rider, and perhaps has also put the board somewhere else.
    fn follow_rider(&mut self, board: Option<Pose>) {
        let Some(mut rider) = self.rider.take() else {
            return;
        };
        let mut went_along = false;
        if let Some(board) = board {
            let seat = rider.seat_on(&board, self.sway);
            let now = pose(rider.node.get_global_transform());
            went_along = now.is_some_and(|now| self.is_within(ROUNDING, &seat, &now));
        } else if let Some((_, puppet)) = &mut self.course {
            // The rider may be the board's child, and the engine may have moved the board since.
            puppet.show(&self.shown);
        }
        if !went_along {
            rider.accept_move();
        }
        self.rider = Some(rider);
    }

    /// A game sees the board up to two ticks' travel from where it was shown, so that is allowed.
    fn is_within(&self, margin: f32, a: &Pose, b: &Pose) -> bool {
        let travel = |(course, _): &(Course, Puppet)| course.velocity * (2.0 * course.dt);
        let travel = self.course.as_ref().map_or(Velocity::ZERO, travel);
        a.translation.distance(b.translation) <= margin + travel.linear.length()
            && turn_between(a.rotation, b.rotation).length() <= margin + travel.angular.length()
    }

    fn can_carry(&self, rider: &Gd<Node3D>) -> bool {
        let id = self.node.instance_id();
        let is_above = rider.instance_id() == id || rider.is_ancestor_of(&self.node);
        if is_above {
            report::warn(
                id,
                "rider is this board or one of its parents, so it would carry itself. It is ignored.",
            );
        }
        !is_above && rider.is_inside_tree()
    }

    fn has_left(&self) -> bool {
        has_left(self.node.instance_id_unchecked())
    }

    fn show(&mut self, pose: Pose) {
        if self.has_left() {
            return;
        }
        self.shown.pose = pose;
        if let Some((_, puppet)) = &mut self.course {
            puppet.show(&self.shown);
        }
        if let Some(rider) = &mut self.rider {
            rider.place(&pose, self.sway);
        }
    }
}
