//! The hand model on a real node: finds its rig and controller, and reads them.

use glam::Vec3;
use godot::classes::xr_positional_tracker::TrackerHand;
use godot::classes::{
    CharacterBody3D, PhysicsBody3D, RigidBody3D, XrCamera3D, XrController3D, XrNode3D, XrOrigin3D,
    XrServer,
};
use godot::prelude::*;
use heft_core::math::Pose;
use heft_core::tracking::{Clock, HandModel, Reading};

use super::convert::{pose, vec3};
use super::tracker::Tracker;
use crate::nodes::{PaddleBoard, SwordBot};
use crate::report;
use crate::runtime::signals;

/// The output in Godot's default action map.
pub const HAPTIC_ACTION: &str = "haptic";

/// Make it when the node enters the tree, and drop it when the node leaves.
pub struct Follower {
    pub node: Gd<Node3D>,
    /// What carries the hand about: the nearest `XROrigin3D`, or else a bot or character.
    pub rig: Option<Gd<Node3D>>,
    pub controller: Option<Gd<XrController3D>>,
    pub model: HandModel,
    tracker: Option<Tracker>,
    reading: Reading,
}

fn nearest<T: Inherits<Node>>(node: &Gd<Node3D>) -> Option<Gd<T>> {
    let mut line = std::iter::once(node.clone().upcast()).chain(super::ancestors(node));
    line.find_map(|node: Gd<Node>| node.try_cast().ok())
}

impl Follower {
    pub fn new(node: Gd<Node3D>, clock: &Clock) -> Self {
        let rig = (nearest::<SwordBot>(&node).map(Gd::upcast))
            .or_else(|| nearest::<XrOrigin3D>(&node).map(Gd::upcast))
            .or_else(|| nearest::<CharacterBody3D>(&node).map(Gd::upcast));
        let reading = Reading {
            rig: Pose::IDENTITY,
            local: Pose::IDENTITY,
            tracker_velocity: None,
            tracked: true,
            world_scale: 1.0,
        };
        let model = HandModel::new(&reading, clock);
        let mut follower = Self {
            controller: nearest(&node),
            tracker: nearest(&node).map(Tracker::new),
            node,
            rig,
            model,
            reading,
        };
        follower.reading = follower.read();
        follower.model = HandModel::new(&follower.reading, clock);
        follower
    }

    /// Call on every tick, and on every frame that has none.
    pub fn observe(&mut self, clock: &Clock) {
        self.observe_at(pose(self.node.get_global_transform()), clock);
    }

    /// As `observe`, for a caller that has just read the node's global pose.
    pub fn observe_at(&mut self, global: Option<Pose>, clock: &Clock) {
        self.reading = self.read_at(global);
        self.model.observe(&self.reading, clock);
    }

    /// The node's poses now. If they are not finite, the last good ones as if tracking were lost.
    pub fn read(&self) -> Reading {
        self.read_at(pose(self.node.get_global_transform()))
    }

    fn read_at(&self, global: Option<Pose>) -> Reading {
        let Some(mut reading) = self.split(global, |rig| rig.get_global_transform()) else {
            report::warn(
                self.node.instance_id(),
                "its transform is not finite, so it is kept where it last was.",
            );
            return Reading {
                tracked: false,
                ..self.reading
            };
        };
        let Some(tracker) = &self.tracker else {
            return Reading {
                tracked: true,
                ..reading
            };
        };
        let server = &*XrServer::singleton();
        reading.world_scale = server.get_world_scale() as f32;
        let Some(report) = tracker.report(server, reading.world_scale) else {
            // A controller that never had a tracker is a plain node, which a game may move itself.
            reading.tracked = self.reading.tracker_velocity.is_none();
            reading.tracker_velocity = None;
            return reading;
        };
        let mut velocity = report.velocity;
        if velocity.linear != Vec3::ZERO {
            let origin = vec3(tracker.node.get_global_position());
            let arm = reading.local.translation - reading.rig.inverse_transform_point(origin);
            velocity = velocity.shifted(arm);
        }
        Reading {
            tracked: report.is_tracked,
            tracker_velocity: Some(velocity),
            ..reading
        }
    }

    /// The node's poses as they will be drawn, which physics interpolation may hold back.
    pub fn read_drawn(&self, interpolating: bool) -> Reading {
        let drawn = |node: &Gd<Node3D>| match interpolating {
            true => node.clone().get_global_transform_interpolated(),
            false => node.get_global_transform(),
        };
        self.split(pose(drawn(&self.node)), drawn)
            .unwrap_or(self.reading)
    }

    /// An input of its controller from 0 to 1. `None` with no controller, action or tracking.
    pub fn input(&self, action: &StringName) -> Option<f32> {
        let controller = self
            .controller
            .as_ref()
            .filter(|_| self.model.is_tracked() && !action.is_empty())?;
        Some(controller.get_float(action))
    }

    /// Whether its controller is the left one, if it is either.
    pub fn is_left(&self) -> Option<bool> {
        let controller = self.controller.as_ref()?;
        match controller.get_tracker_hand() {
            TrackerHand::LEFT => Some(true),
            TrackerHand::RIGHT => Some(false),
            _ => [("left_hand", true), ("right_hand", false)]
                .into_iter()
                .find_map(|(name, left)| (controller.get_tracker() == name).then_some(left)),
        }
    }

    /// Takes its next move as a teleport, if it follows `node` or is carried by `rig`.
    pub fn announce_teleport(&mut self, node: InstanceId, rig: Option<&Gd<Node3D>>) {
        if self.node.instance_id_unchecked() == node || (rig.is_some() && self.rig.as_ref() == rig)
        {
            self.model.announce_teleport();
        }
    }

    pub fn is_bot(&self) -> bool {
        self.rig
            .as_ref()
            .is_some_and(|rig| super::node::<SwordBot>(rig.instance_id()).is_some())
    }

    /// Vibrates its controller, if it has one.
    pub fn pulse(&self, amplitude: f32, seconds: f32) {
        if let Some(controller) = self
            .controller
            .as_ref()
            .filter(|_| amplitude > 0.0 && seconds > 0.0)
        {
            let id = controller.instance_id();
            signals::later(move || {
                if let Some(mut controller) = super::node::<XrController3D>(id) {
                    controller.trigger_haptic_pulse(
                        HAPTIC_ACTION,
                        0.0,
                        amplitude.min(1.0).into(),
                        seconds.into(),
                        0.0,
                    );
                }
            });
        }
    }

    /// Where the player stands, at the given height.
    pub fn player_at(&self, height: f32) -> Option<Vec3> {
        let rig = self.rig.as_ref()?;
        let camera = rig
            .get_children()
            .iter_shared()
            .find_map(|child| child.try_cast::<XrCamera3D>().ok());
        let head = camera.map_or_else(
            || rig.get_global_position(),
            |camera| camera.get_global_position(),
        );
        Some(vec3(head).with_y(height)).filter(|point| point.is_finite())
    }

    /// The bodies that are the player: the one that the hand hangs from, characters in its rig,
    /// and colliders fixed to its trackers. Slow, so ask once for each hold.
    pub fn player_bodies(&self) -> Vec<Gd<PhysicsBody3D>> {
        let is_character =
            |body: &Gd<PhysicsBody3D>| body.clone().try_cast::<CharacterBody3D>().is_ok();
        let is_rigid = |body: &Gd<PhysicsBody3D>| body.clone().try_cast::<RigidBody3D>().is_ok();
        let is_board = |body: &Gd<PhysicsBody3D>| body.clone().try_cast::<PaddleBoard>().is_ok();
        let above = nearest::<PhysicsBody3D>(&self.node)
            .filter(|body| (is_character(body) || is_rigid(body)) && !is_board(body));
        let root = self.rig.as_ref().unwrap_or(&self.node);
        let below = root
            .find_children_ex("*")
            .type_("PhysicsBody3D")
            .owned(false)
            .done();
        let below = below
            .iter_shared()
            .filter_map(|body| body.try_cast::<PhysicsBody3D>().ok())
            .filter(|body| {
                is_character(body)
                    || (!is_rigid(body) && nearest::<XrNode3D>(&body.clone().upcast()).is_some())
            });
        above.into_iter().chain(below).collect()
    }

    /// Splits the node's global pose into the rig's and its own within the rig.
    fn split(
        &self,
        global: Option<Pose>,
        transform_of: impl Fn(&Gd<Node3D>) -> Transform3D,
    ) -> Option<Reading> {
        let rig = self
            .rig
            .as_ref()
            .map_or(Some(Pose::IDENTITY), |rig| pose(transform_of(rig)))?;
        Some(Reading {
            rig,
            local: rig.inv_mul(&global?),
            ..self.reading
        })
    }
}
