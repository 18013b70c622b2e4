//! One hand's state: its motion, its grip input, and what it holds or would grab.

use godot::prelude::*;
use heft_core::grip::Strength;
use heft_core::tracking::Clock;

use super::overlay::Overlay;
use crate::engine::{Follower, Trigger};
use crate::nodes::HeftHand;
use crate::runtime::signals::{self, Arg};

/// What the grip input has asked for and no step has yet done.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wish {
    Grab,
    Release,
}

pub struct Hand {
    pub id: InstanceId,
    pub node: Gd<HeftHand>,
    pub follower: Follower,
    pub held: Option<InstanceId>,
    pub hovered: Option<InstanceId>,
    pub(super) wish: Option<Wish>,
    pub(super) ghost: Overlay,
    pub(super) highlight: Overlay,
    grip: Trigger,
}

impl Hand {
    pub(super) fn new(node: Gd<HeftHand>, clock: &Clock) -> Self {
        Self {
            id: node.instance_id(),
            follower: Follower::new(node.clone().upcast(), clock),
            node,
            held: None,
            hovered: None,
            wish: None,
            ghost: Overlay::new("Ghost"),
            highlight: Overlay::new("Highlight"),
            grip: Trigger::default(),
        }
    }

    pub fn strength(&self) -> Strength {
        let node = self.node.bind();
        Strength {
            force: node.max_force.get(),
            torque: node.max_torque.get(),
        }
    }

    pub fn pulse(&self, amplitude: f32, seconds: f32) {
        self.follower
            .pulse(amplitude * self.node.bind().haptic_strength.get(), seconds);
    }

    /// Whether it can hold anything now. A pause takes nothing out of a hand.
    pub(super) fn is_able(&self, paused: bool) -> bool {
        let node = &*self.node;
        self.node.bind().enabled.get()
            && !node.is_queued_for_deletion()
            && (paused || node.can_process())
    }

    pub(super) fn is_left(&self) -> Option<bool> {
        match self.node.bind().side.get() {
            HeftHand::SIDE_AUTOMATIC => self.follower.is_left(),
            side => Some(side == HeftHand::SIDE_LEFT),
        }
    }

    pub(super) fn observe(&mut self, clock: &Clock) {
        self.follower.observe(clock);
        if clock.ticks_in_frame > 1
            || self.follower.controller.is_none()
            || !self.node.can_process()
        {
            return;
        }
        let node = self.node.bind();
        self.wish = match (
            self.grip
                .edge(self.follower.input(node.grab_action.stored())),
            node.toggle_grab.get(),
        ) {
            (Some(true), true) if self.held.is_some() => Some(Wish::Release),
            (Some(true), _) => Some(Wish::Grab),
            (Some(false), false) => Some(Wish::Release),
            _ => self.wish,
        };
    }

    pub(super) fn hover(&mut self, body: Option<InstanceId>) {
        if std::mem::replace(&mut self.hovered, body) != body {
            signals::emit(self.id, "hover_changed", [Arg::Node(body)]);
        }
    }
}
