//! How a presser gets about, which tells its motion from its teleports.

use glam::Vec3;
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{
    AnimatableBody3D, CollisionObject3D, PhysicsServer3D, PhysicsTestMotionParameters3D,
    PhysicsTestMotionResult3D, RigidBody3D, StaticBody3D, XrOrigin3D,
};
use godot::prelude::*;
use heft_core::math::Pose;

use super::Moment;
use super::trail::Trail;
use crate::engine::convert::{transform, vec3, vector3};
use crate::engine::{self, Follower};

/// A sudden move longer than this is a teleport. A rigid body's velocity says more.
const LEAP: f32 = 0.5;
const RIGID_LEAP: f32 = 0.05;
/// Jolt turns a bouncing body round up to 2 cm short of what it hits. This looks a little further.
const BOUNCE_GAP: f32 = 0.03;
/// In m/s.
const SLOWEST_BOUNCE: f32 = 0.5;

pub(super) enum Gait {
    Scenery,
    Free,
    Rigid {
        node: Gd<RigidBody3D>,
        /// Before and after its last move.
        velocities: [Vec3; 2],
    },
    OnRig(Box<Follower>),
}

impl Gait {
    pub fn of(node: &Gd<CollisionObject3D>, moment: Moment) -> Self {
        let rigid = node.clone().try_cast::<RigidBody3D>().ok();
        let is_simulated = rigid
            .as_ref()
            .is_some_and(|rigid| !rigid.is_freeze_enabled());
        if !is_simulated
            && engine::ancestors(node).any(|ancestor| ancestor.try_cast::<XrOrigin3D>().is_ok())
        {
            Self::OnRig(Box::new(Follower::new(node.clone().upcast(), moment.clock)))
        } else if let Some(node) = rigid {
            Self::Rigid {
                velocities: [vec3(node.get_linear_velocity()); 2],
                node,
            }
        } else if node.clone().try_cast::<StaticBody3D>().is_ok()
            && node.clone().try_cast::<AnimatableBody3D>().is_err()
        {
            Self::Scenery
        } else {
            Self::Free
        }
    }

    /// Adds the pose that its node has now to its trail.
    pub fn record(&mut self, trail: &mut Trail, pose: Pose, moment: Moment) {
        match self {
            Self::Rigid { node, velocities } if pose != trail.now && !node.is_freeze_enabled() => {
                *velocities = [velocities[1], vec3(node.get_linear_velocity())];
                let mut speed = velocities[0].length().max(velocities[1].length());
                // A held body is shown where the velocity that it has just been given takes it.
                if moment.is_tick() {
                    let given = PhysicsServer3D::singleton()
                        .body_get_state(node.get_rid(), BodyState::LINEAR_VELOCITY);
                    speed = speed.max(given.try_to::<Vector3>().map_or(0.0, Vector3::length));
                }
                trail.record(pose, RIGID_LEAP + 2.0 * speed * moment.clock.dt(), moment);
            }
            Self::OnRig(follower) => {
                follower.observe_at(Some(pose), moment.clock);
                let model = &follower.model;
                let believed = if model.is_unconfirmed() {
                    model.latest()
                } else {
                    pose
                };
                trail.record(believed, f32::MAX, moment);
                trail.jumped = match moment.is_tick() {
                    true => model.motion().jump.is_some(),
                    false => model.has_pending_jump(),
                };
            }
            _ => trail.record(pose, moment.at_least(LEAP), moment),
        }
    }

    /// Where it turned round, if it has just bounced. This closes the gap that the engine left,
    /// which can be the whole travel of a cap.
    pub fn find_bounce(&self, trail: &Trail, moment: Moment) -> Option<Pose> {
        let Self::Rigid {
            node,
            velocities: [before, after],
        } = self
        else {
            return None;
        };
        let inward = (before - after).normalize_or_zero();
        let bounced = before.dot(inward) > SLOWEST_BOUNCE && after.dot(inward) < 0.0;
        if !bounced || !trail.has_moved(moment) || trail.jumped {
            return None;
        }
        let start = trail.before(moment);
        let motion = inward * BOUNCE_GAP;
        let mut test = PhysicsTestMotionParameters3D::new_gd();
        test.set_from(transform(&start));
        test.set_motion(vector3(motion));
        let result = PhysicsTestMotionResult3D::new_gd();
        let is_stopped = PhysicsServer3D::singleton()
            .body_test_motion_ex(node.get_rid(), &test)
            .result(&result)
            .done();
        is_stopped.then(|| start.append_translation(motion * result.get_collision_safe_fraction()))
    }
}
