//! A mechanism on a body that the solve moves. It is then a joint, and a hand on it pulls both.

use glam::Vec3;

use super::grip::HandTarget;
use super::grips::GrippingHand;
use super::guide::{Freedom, Guide};
use super::state::{Mechanism, MechanismSettings};
use crate::dynamics::{Axis, Body, Drive, Effort, Joint, JointAxes, JointEnd};
use crate::grip::{Grasp, Strength};
use crate::math::Pose;

/// In the player's metres. No hand follows a lid's arc exactly, and this much is let off before it
/// drags the chest.
const SLACK: f32 = 0.02;
/// In radians. An engine's joint counts no turn past a half.
const WIDEST_TURN: f32 = 3.0;

impl Mechanism {
    /// The joint of a body that is at its pose on the path. `mount` has the guide's frame there.
    pub fn joint(
        &mut self,
        settings: &MechanismSettings,
        mount: JointEnd,
        body: &Body,
        pull: &HandTarget,
        dt: f32,
    ) -> Joint {
        self.carried = None;
        let mut joint = Joint::new(
            [mount, JointEnd::Body(body.id, settings.guide.frame())],
            JointAxes::default(),
        );
        if !settings.locked {
            let (coordinate, axis) = match settings.guide.freedom {
                Freedom::Slide => (0, &mut joint.axes.linear[0]),
                Freedom::Turn => (3, &mut joint.axes.angular[0]),
            };
            *axis = Axis::Free;

            joint.motor = Some((
                coordinate,
                self.motor(settings, settings.guide.jacobian(body).inertia, pull, dt),
            ));
        }
        joint
    }
}

impl MechanismSettings {
    /// How it can move from `value`, in the guide's frame there.
    pub fn axes_from(&self, value: f64) -> JointAxes {
        let mut axes = JointAxes::default();
        let (axis, most) = match self.guide.freedom {
            Freedom::Slide => (&mut axes.linear[0], f32::MAX),
            Freedom::Turn => (&mut axes.angular[0], WIDEST_TURN),
        };
        let range = |limits: [f64; 2]| {
            Axis::Limited(limits.map(|limit| ((limit - value) as f32).clamp(-most, most)))
        };
        if !self.locked {
            *axis = self.limits.map_or(Axis::Free, range);
        }
        axes
    }
}

/// The hands on a mounted mechanism, which hold it as by a ball joint unless it is locked.
#[derive(Default)]
pub struct MountedGrasp {
    grasp: Grasp,
    hands: Vec<i64>,
}

impl MountedGrasp {
    /// `has_slack` is for a mount that no other hand is steering.
    pub fn drive<'a>(
        &mut self,
        hands: impl Iterator<Item = GrippingHand<'a>> + Clone,
        settings: &MechanismSettings,
        body: &Body,
        has_slack: bool,
        dt: f32,
    ) -> Option<Drive> {
        let Some(first) = hands.clone().next() else {
            self.hands.clear();
            return None;
        };
        let motions = [first.model.motion(), hands.clone().last()?.model.motion()];
        if !hands
            .clone()
            .map(|hand| hand.id)
            .eq(self.hands.iter().copied())
            || motions.iter().any(|motion| motion.jump.is_some())
        {
            (self.grasp, self.hands) = (
                Grasp::default(),
                hands.clone().map(|hand| hand.id).collect(),
            );
            for hand in hands.clone() {
                // With a second hand steering, as on a bow, a grab point must come to this one or the aim is off.
                let start = hand.model.motion().start;
                let goal = Pose::from_parts(hand.offset, body.pose.inv_mul(&start).rotation);
                self.grasp
                    .add(&start, &body.pose, (!has_slack).then_some(goal));
            }
        }
        self.grasp.ease(dt);
        let strength: Strength = hands.map(|hand| hand.strength).sum();
        let (grip, mut effort) = (
            self.grasp.grip(),
            strength.effort(body.mass.mass + body.load, self.grasp.span()),
        );
        let [from, to] = [
            motions.map(|motion| motion.start),
            motions.map(|motion| motion.end),
        ]
        .map(|hands| self.grasp.target(&hands));
        if settings.locked {
            return Some(Drive {
                grip,
                from,
                to,
                effort,
            });
        }
        if let Effort::Limited { max_torque, .. } = &mut effort {
            *max_torque = 0.0;
        }
        // So that being locked later twists nothing.
        self.grasp
            .take_turns(&motions.map(|motion| motion.start), &body.pose);
        let slack = if has_slack {
            SLACK * first.model.world_scale()
        } else {
            0.0
        };
        let (held, along) = (
            body.pose.transform_point(grip),
            body.pose
                .transform_vector(direction_at(&settings.guide, grip)),
        );
        let carried = motions[0].rig_velocity(held, 1.0).linear;
        let [from, to] = [(from, Vec3::ZERO), (to, carried)].map(|(target, carried)| {
            let error = target.transform_point(grip) - held;
            let off_path = (error - carried).reject_from_normalized(along);
            body.pose
                .append_translation(error - off_path.clamp_length_max(slack))
        });
        Some(Drive {
            grip,
            from,
            to,
            effort,
        })
    }
}

/// The way that a point of the body goes along the path, in the body's space.
fn direction_at(guide: &Guide, point: Vec3) -> Vec3 {
    match guide.freedom {
        Freedom::Slide => guide.axis,
        Freedom::Turn => guide
            .axis
            .cross(point)
            .normalize_or(guide.axis.any_orthonormal_vector()),
    }
}
