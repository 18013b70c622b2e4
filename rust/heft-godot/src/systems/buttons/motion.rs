//! What moves a presser, which tells its motion from its teleports.

use glam::Vec3;
use godot::classes::{RigidBody3D, XrOrigin3D};
use godot::prelude::*;
use heft_core::button::{Sample, bounce_probe};
use heft_core::math::Pose;
use heft_core::tracking::{JumpThreshold, PoseHistory};

use crate::engine::convert::vec3;
use crate::engine::{self, server};
use crate::world::{BodyHandle, Tracker, World};

pub(super) enum MotionSource {
    Scenery,
    Unknown,
    Simulation {
        body: BodyHandle,
        /// Before and after its last move.
        velocities: [Vec3; 2],
    },
    Rig(Box<Tracker>),
}

impl MotionSource {
    pub fn of(body: BodyHandle, world: &World) -> Self {
        let rigid = engine::node::<RigidBody3D>(body.id);
        let is_simulated = rigid
            .as_ref()
            .is_some_and(|rigid| !rigid.is_freeze_enabled());
        let is_on_rig = || {
            engine::node::<Node>(body.id)
                .and_then(|node| engine::nearest::<XrOrigin3D>(&node))
                .is_some()
        };
        if !is_simulated
            && is_on_rig()
            && let Some(tracker) = Tracker::new(body.id, world)
        {
            Self::Rig(Box::new(tracker))
        } else if let Some(node) = rigid {
            Self::Simulation {
                body,
                velocities: [vec3(node.get_linear_velocity()); 2],
            }
        } else if engine::is_scenery(body.id) {
            Self::Scenery
        } else {
            Self::Unknown
        }
    }

    pub fn tracker(&mut self) -> Option<&mut Tracker> {
        match self {
            Self::Rig(tracker) => Some(tracker),
            _ => None,
        }
    }

    /// Adds the pose that its node has now to its history.
    pub fn record(&mut self, history: &mut PoseHistory, pose: Pose, sample: Sample, world: &World) {
        if let Self::Simulation { body, velocities } = self
            && pose != history.now
            && let Some(node) = world
                .bodies
                .node(*body)
                .filter(|node| !node.is_freeze_enabled())
        {
            *velocities = [velocities[1], vec3(node.get_linear_velocity())];
            let mut speed = velocities[0].length().max(velocities[1].length());
            // A held body is shown where the velocity that it has just been given takes it.
            if sample.is_tick {
                speed = speed.max(server::linear_velocity(body.rid).length());
            }
            history.record(
                pose,
                JumpThreshold::RIGID_BODY,
                speed * world.dt(),
                sample.number,
            );
        } else if let Self::Rig(tracker) = self {
            tracker.observe_at(Some(pose), &world.clock);
            let model = &tracker.model;
            let confirmed = if model.is_unconfirmed() {
                model.latest()
            } else {
                pose
            };
            history.record(confirmed, JumpThreshold::NEVER, 0.0, sample.number);
            history.jumped = match sample.is_tick {
                true => model.motion().jump.is_some(),
                false => model.has_pending_jump(),
            };
        } else {
            history.record(pose, sample.scaled(JumpThreshold::NODE), 0.0, sample.number);
        }
    }

    /// Where it turned round, if it has just bounced. This closes the gap that the engine left,
    /// which can be the whole travel of a cap.
    pub fn find_bounce(&self, history: &PoseHistory, sample: Sample) -> Option<Pose> {
        let Self::Simulation { body, velocities } = self else {
            return None;
        };
        let motion = bounce_probe(*velocities, history, sample)?;
        let start = history.before(sample.number);
        Some(start.append_translation(motion * server::test_motion(body.rid, &start, motion)?))
    }
}
