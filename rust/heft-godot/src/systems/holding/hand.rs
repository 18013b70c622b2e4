//! One hand's state: its motion, its grip input, and what it holds or would grab.

use std::rc::Weak;

use godot::classes::RigidBody3D;
use godot::prelude::*;
use heft_core::geometry::Collider;
use heft_core::grip::{GripSwitch, Pointer, Pulse, Strength};
use heft_core::hand::{Gesture, PalmFit, fit_to_palm};
use heft_core::math::Pose;

use super::climbing::Climb;
use super::fingertips::Fingertips;
use super::shown::ShownHand;
use crate::engine::{self, openxr};
use crate::systems::endurance::EnergyPool;
use crate::world::{Bindings, Event, Events, Overlay, Side, Tracker, World};

pub struct HandProfile {
    pub enabled: bool,
    /// `None` asks the controller.
    pub side: Option<Side>,
    pub grab_action: StringName,
    pub grab_radius: f32,
    pub toggles: bool,
    pub keeps_through_pause: bool,
    pub mask: u32,
    pub strength: Strength,
    pub endurance: Weak<EnergyPool>,
    pub haptic_strength: f32,
    pub highlights: bool,
    pub snaps_to_palm: bool,
    pub reach_distance: f32,
    pub keeps_when_blocked: bool,
}

pub struct Hand {
    pub tracker: Tracker,
    pub profile: HandProfile,
    pub held: Option<InstanceId>,
    pub hovered: Option<InstanceId>,
    pub climb: Option<Climb>,
    /// The climbing hold that it would take, if it hovers no body.
    pub near_hold: Option<InstanceId>,
    pub shown: ShownHand,
    /// Whether what it hovers is too large for a pinch, or too far from the fingertips.
    pub(super) needs_fist: bool,
    /// Where its body has it, while something keeps that from following.
    pub(super) stopped_at: Option<Pose>,
    fingertips: Fingertips,
    pub(super) pointer: Pointer<InstanceId>,

    pub(super) ghost: Overlay,
    pub(super) highlight: Overlay,
    pub(super) grip: GripSwitch,
}

impl Hand {
    pub(super) fn new(tracker: Tracker, profile: HandProfile) -> Self {
        Self {
            tracker,
            profile,
            held: None,
            hovered: None,
            climb: None,
            near_hold: None,
            shown: ShownHand::default(),
            needs_fist: false,
            stopped_at: None,
            fingertips: Fingertips::default(),
            pointer: Pointer::default(),

            ghost: Overlay::new("Ghost"),
            highlight: Overlay::new("Highlight"),
            grip: GripSwitch::default(),
        }
    }

    pub fn id(&self) -> InstanceId {
        self.tracker.id()
    }

    pub fn is_empty(&self) -> bool {
        self.held.is_none() && self.climb.is_none()
    }

    /// How far from its origin it can take hold.
    pub(super) fn reach(&self) -> f32 {
        self.profile.grab_radius * self.tracker.model.world_scale()
    }

    /// What its endurance multiplies a sword's springs by.
    pub fn stiffness(&self) -> f32 {
        self.profile
            .endurance
            .upgrade()
            .map_or(1.0, |pool| pool.strength())
    }

    /// A bot is slowed with the game, and a player is not.
    pub fn tempo(&self, world: &World) -> f32 {
        if self.is_bot(world) {
            1.0
        } else {
            world.clock.tempo()
        }
    }

    pub fn is_bot(&self, world: &World) -> bool {
        self.tracker
            .rig_id()
            .is_some_and(|rig| world.rigs.bots.contains(&rig))
    }

    pub fn pulse(&self, pulse: Pulse, events: &mut Events) {
        self.tracker
            .pulse(pulse.scaled(self.profile.haptic_strength), events);
    }

    /// Whether it can hold anything now. A pause takes nothing out of a hand.
    pub(super) fn is_able(&self, paused: bool) -> bool {
        self.profile.enabled
            && self
                .tracker
                .node
                .get()
                .is_some_and(|node| is_at_work(node, paused))
    }

    pub fn side(&self) -> Option<Side> {
        self.profile.side.or_else(|| self.tracker.side())
    }

    pub fn is_closed(&self) -> bool {
        self.gesture()
            .map_or(self.grip.is_closed(), |gesture| gesture != Gesture::Open)
    }

    /// Whether it can take what it hovers, closed as it is.
    pub fn can_take_hovered(&self) -> bool {
        self.is_empty() && !(self.needs_fist && self.gesture() == Some(Gesture::Pinch))
    }

    pub(super) fn gesture(&self) -> Option<Gesture> {
        Some(self.tracker.fingers.as_ref()?.hand.gesture)
    }

    /// Where it hovers from.
    pub(super) fn pose(&self) -> Pose {
        self.stopped_at.unwrap_or(self.tracker.model.latest())
    }

    /// Where a controller's grip is, or would be, in its own space.
    pub(super) fn grip_offset(&self) -> Pose {
        self.tracker
            .fingers
            .as_ref()
            .map_or(Pose::IDENTITY, |fingers| fingers.grip)
    }

    /// `pose` is the collider's, in the hand's space. Bare fingers stay where they really are.
    pub(super) fn fit_to_palm(
        &self,
        collider: &Collider,
        pose: &Pose,
        can_move: bool,
    ) -> Option<PalmFit> {
        let shape = (
            self.side() == Some(Side::Left),
            self.tracker.model.world_scale(),
        );
        (self.profile.snaps_to_palm && self.tracker.fingers.is_none())
            .then(|| fit_to_palm(collider, pose, shape, 1.5 * self.reach(), can_move))?
    }

    fn read_fingers(&mut self, events: &mut Events) {
        let before = self.gesture();
        self.tracker.read_fingers();
        self.fingertips.follow(&self.tracker, events);
        match (before, self.gesture()) {
            // A change between a controller and a bare hand lets go of nothing.
            (None, Some(_)) | (Some(_), None) => self.grip.ignore_until_pressed(),
            (Some(Gesture::Pinch), Some(Gesture::Fist))
                if self.is_empty()
                    && self.tracker.takes_input()
                    && !self.profile.grab_action.is_empty() =>
            {
                self.grip.grab_again()
            }
            _ => {}
        }
    }

    pub(super) fn observe(&mut self, world: &mut World) {
        self.tracker.observe(&world.clock);
        if world.clock.ticks_in_frame <= 1 {
            self.read_fingers(&mut world.events);
        }
        let is_in_menu = self.profile.keeps_through_pause
            && !self.is_empty()
            && (world.paused || openxr::is_unfocused());
        if is_in_menu {
            self.grip.ignore_until_pressed();
        } else if world.clock.ticks_in_frame <= 1 && self.tracker.takes_input() {
            let gesture = self
                .gesture()
                .filter(|_| !self.profile.grab_action.is_empty());
            let level = gesture
                .map(|gesture| f32::from(gesture != Gesture::Open))
                .or_else(|| self.tracker.input(&self.profile.grab_action));
            let is_holding = !self.is_empty();
            self.grip.read(level, self.profile.toggles, is_holding);
            if Bindings::are_due(world.physics.tick) {
                world
                    .bindings
                    .check(&self.tracker, &self.profile.grab_action);
            }
        }
    }

    pub(super) fn hover(&mut self, body: Option<InstanceId>, events: &mut Events) {
        let named = |body: Option<InstanceId>| {
            body.filter(|body| {
                !body.lookup_validity() || engine::node::<RigidBody3D>(*body).is_some()
            })
        };
        let last = std::mem::replace(&mut self.hovered, body);
        if last != body && named(last) != named(body) {
            events.push(self.id(), Event::HoverChanged(named(body)));
        }
    }
}

/// A node that is queued for deletion is let go now, while the signals can still name it.
pub(super) fn is_at_work(node: &Node, paused: bool) -> bool {
    !node.is_queued_for_deletion() && (paused || node.can_process())
}
