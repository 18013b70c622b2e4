//! The hand model on a real node: finds its rig and controller, and reads them.

use glam::Vec3;
use godot::classes::xr_positional_tracker::TrackerHand;
use godot::classes::{PhysicsBody3D, XrCamera3D, XrController3D};
use godot::prelude::*;
use heft_core::grip::Pulse;
use heft_core::math::Pose;
use heft_core::tracking::{Clock, HandModel, Reading};

use super::bare_hand::TrackedFingers;
use super::{Events, Rigs, Side, World};
use crate::engine::convert::{pose, vec3};
use crate::engine::xr::{self, XrTracker};
use crate::engine::{NodeRef, drawn_transform, nearest, report};

/// Once its node has left the tree, it stays as it last was.
pub struct Tracker {
    pub node: NodeRef<Node3D>,
    pub model: HandModel,
    /// `None` unless it follows a bare hand, and [`Self::read_fingers`] has been called.
    pub fingers: Option<TrackedFingers>,
    rig: Option<Gd<Node3D>>,
    controller: Option<Gd<XrController3D>>,
    xr: Option<XrTracker>,
    reading: Reading,
}

impl Tracker {
    /// `None` outside the tree.
    pub fn new(id: InstanceId, world: &World) -> Option<Self> {
        let node = NodeRef::new(id)?;
        let reading = Reading {
            rig: Pose::IDENTITY,
            local: Pose::IDENTITY,
            tracker_velocity: None,
            tracked: true,
            world_scale: 1.0,
        };
        let rig = world.rigs.rig_of(node.get()?);
        let mut tracker = Self {
            controller: nearest(node.get()?),
            xr: nearest(node.get()?).map(XrTracker::new),
            model: HandModel::new(&reading, &world.clock),
            node,
            fingers: None,
            rig: None,
            reading,
        };
        tracker.set_rig(rig, &world.clock);
        Some(tracker)
    }

    /// Starts afresh in another rig, which must be the node or one of its ancestors.
    pub fn set_rig(&mut self, rig: Option<Gd<Node3D>>, clock: &Clock) {
        self.rig = rig;
        self.reading = self.read();
        self.model = HandModel::new(&self.reading, clock);
    }

    pub fn id(&self) -> InstanceId {
        self.node.id()
    }

    pub fn rig(&self) -> Option<&Gd<Node3D>> {
        self.node.get().and(self.rig.as_ref())
    }

    pub fn rig_id(&self) -> Option<InstanceId> {
        self.rig.as_ref().map(Gd::instance_id_unchecked)
    }

    /// Whether it has a controller, and the game lets it act on its inputs.
    pub fn takes_input(&self) -> bool {
        (self.controller.is_some() || self.fingers.is_some())
            && self.node.get().is_some_and(|node| node.can_process())
    }

    /// Call on every tick, and on every frame that has none.
    pub fn observe(&mut self, clock: &Clock) {
        if let Some(node) = self.node.get() {
            self.observe_at(pose(node.get_global_transform()), clock);
        }
    }

    /// As `observe`, for a caller that has just read the node's global pose.
    pub fn observe_at(&mut self, global: Option<Pose>, clock: &Clock) {
        self.reading = self.read_at(global);
        self.model.observe(&self.reading, clock);
    }

    /// Call once in a frame, after observing.
    pub fn read_fingers(&mut self) {
        match self
            .node
            .get()
            .and(self.xr.as_ref())
            .and_then(|xr| xr.report_hand(self.reading.world_scale))
        {
            Some(report) => self.fingers.get_or_insert_default().read(
                &report,
                &self.reading.local,
                self.reading.world_scale,
            ),
            None => self.fingers = None,
        }
    }

    /// The node's poses now. If they are not finite, the last good ones as if tracking were lost.
    pub fn read(&self) -> Reading {
        (self.node.get()).map_or(self.reading, |node| {
            self.read_at(pose(node.get_global_transform()))
        })
    }

    /// The node's poses as they will be drawn, which physics interpolation may hold back.
    pub fn read_drawn(&self, interpolating: bool) -> Reading {
        let drawn = |node: &Gd<Node3D>| drawn_transform(node, interpolating);
        let reading = self
            .node
            .get()
            .and_then(|node| self.split(pose(drawn(node)), drawn));
        reading.unwrap_or(self.reading)
    }

    /// An input of its controller from 0 to 1. `None` with no controller, action or tracking.
    pub fn input(&self, action: &StringName) -> Option<f32> {
        let controller = self
            .controller()
            .filter(|_| self.model.is_tracked() && !action.is_empty())?;
        Some(controller.get_float(action))
    }

    /// The global pose whose -Z it points along: its controller's aim pose, or else its own.
    pub fn aim(&self) -> Option<Pose> {
        let aimed = self
            .node
            .get()
            .and(self.xr.as_ref())
            .and_then(XrTracker::aim);
        self.model
            .is_tracked()
            .then(|| aimed.unwrap_or(self.model.latest()))
    }

    /// The path of its controller's interaction profile, if a runtime has given it one.
    pub fn profile(&self) -> Option<GString> {
        self.node.get().and(self.xr.as_ref())?.profile()
    }

    /// Which hand its controller is, if it is either.
    pub fn side(&self) -> Option<Side> {
        if let Some(fingers) = &self.fingers {
            return Some(if fingers.is_left {
                Side::Left
            } else {
                Side::Right
            });
        }
        let controller = self.controller()?;
        match controller.get_tracker_hand() {
            TrackerHand::LEFT => Some(Side::Left),
            TrackerHand::RIGHT => Some(Side::Right),
            _ => [("left_hand", Side::Left), ("right_hand", Side::Right)]
                .into_iter()
                .find_map(|(name, side)| (controller.get_tracker() == name).then_some(side)),
        }
    }

    /// Vibrates its controller, if it has one.
    pub fn pulse(&self, pulse: Pulse, events: &mut Events) {
        if let Some(controller) = self.controller()
            && pulse.amplitude > 0.0
            && pulse.seconds > 0.0
        {
            events.vibrate(
                controller.instance_id_unchecked(),
                controller.get_tracker(),
                pulse,
            );
        }
    }

    /// Where the player stands, at the given height.
    pub fn player_at(&self, height: f32) -> Option<Vec3> {
        let rig = self.rig()?;
        let camera = (rig.get_children().iter_shared())
            .find_map(|child| child.try_cast::<XrCamera3D>().ok());
        let head = camera.map_or_else(
            || rig.get_global_position(),
            |camera| camera.get_global_position(),
        );
        Some(vec3(head).with_y(height)).filter(|point| point.is_finite())
    }

    pub fn player_bodies(&self, rigs: &Rigs) -> Vec<Gd<PhysicsBody3D>> {
        (self.node.get()).map_or_else(Vec::new, |node| rigs.player_bodies(node, self.rig()))
    }

    fn controller(&self) -> Option<&Gd<XrController3D>> {
        self.node
            .get()
            .and(self.controller.as_ref())
            .filter(|_| self.fingers.is_none())
    }

    fn read_at(&self, global: Option<Pose>) -> Reading {
        let Some(mut reading) = self.split(global, |rig| rig.get_global_transform()) else {
            report::warn(
                self.id(),
                "its transform is not finite, so it is kept where it last was.",
            );
            return Reading {
                tracked: false,
                ..self.reading
            };
        };
        let Some(tracker) = &self.xr else {
            return Reading {
                tracked: true,
                ..reading
            };
        };
        reading.world_scale = xr::world_scale();
        let Some(report) = tracker.report(reading.world_scale) else {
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

    /// Splits the node's global pose into the rig's and its own within the rig.
    fn split(
        &self,
        global: Option<Pose>,
        transform_of: impl Fn(&Gd<Node3D>) -> Transform3D,
    ) -> Option<Reading> {
        let rig =
            (self.rig.as_ref()).map_or(Some(Pose::IDENTITY), |rig| pose(transform_of(rig)))?;
        Some(Reading {
            rig,
            local: rig.inv_mul(&global?),
            ..self.reading
        })
    }
}
