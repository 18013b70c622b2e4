//! The game's own joints. Each is read as soon as it is made, since its frames come from the poses then.

use godot::prelude::*;
use heft_core::dynamics::JointAxes;
use heft_core::math::Pose;
use rustc_hash::FxHashMap;

use super::{Bodies, BodyHandle};
use crate::engine::{JointNode, JointSetup, Physics};

/// Nothing announces a change of a joint's bodies. This many are looked at in turn in each poll.
const CHECKS_A_POLL: usize = 16;
/// Nor of its limits, which take about 10 µs to read. Until then the engine keeps the new ones alone.
const TICKS_BETWEEN_LIMITS: u64 = 16;

/// A joint's frames, each in its body's unscaled space. With no body it is global.
pub(super) type JointBodies = [(Option<BodyHandle>, Pose); 2];

struct GameJoint {
    setup: JointSetup,
    ends: Option<JointBodies>,
    axes: Option<JointAxes>,
}

#[derive(Default)]
pub struct Joints {
    known: FxHashMap<InstanceId, GameJoint>,
    by_body: FxHashMap<InstanceId, Vec<InstanceId>>,
    added: Vec<InstanceId>,
    due: Vec<InstanceId>,
}

impl Joints {
    /// A joint or a bone has entered the tree.
    pub fn note_added(&mut self, joint: InstanceId) {
        self.added.push(joint);
    }

    /// Call after the game's scripts have run, before any node is moved.
    pub fn poll(&mut self, bodies: &mut Bodies, physics: &Physics) {
        while let Some(id) = self.added.pop() {
            self.forget(id);
            self.check(id, bodies, physics);
        }
        if self.due.is_empty() {
            self.due.extend(self.known.keys());
        }
        for _ in 0..CHECKS_A_POLL {
            let Some(id) = self.due.pop() else { return };
            self.check(id, bodies, physics);
        }
    }

    pub fn of_body(&self, body: InstanceId) -> &[InstanceId] {
        self.by_body.get(&body).map_or(&[], Vec::as_slice)
    }

    /// The bodies of every joint on `body`. `None` is the level.
    pub(super) fn partners(&self, body: InstanceId) -> impl Iterator<Item = Option<BodyHandle>> {
        let joints = self.of_body(body).iter().filter(|id| id.lookup_validity());
        joints
            .filter_map(|id| self.known.get(id)?.ends)
            .flatten()
            .map(|(body, _)| body)
    }

    /// A joint as it is now. The engine ends one for good when either body leaves the tree.
    pub(super) fn read(
        &mut self,
        id: InstanceId,
        bodies: &mut Bodies,
        physics: &Physics,
    ) -> Option<(JointBodies, JointAxes)> {
        let node = self.check(id, bodies, physics)?;
        let joint = self.known.get_mut(&id)?;
        let ends = joint.ends.filter(|ends| {
            ends.iter()
                .all(|(body, _)| body.is_none_or(|body| bodies.get(body).is_some()))
        })?;
        if physics
            .tick
            .wrapping_add(id.to_i64().cast_unsigned() >> 24)
            .is_multiple_of(TICKS_BETWEEN_LIMITS)
        {
            joint.axes = None;
        }
        Some((
            ends,
            *joint.axes.get_or_insert_with(|| node.axes(physics.is_jolt)),
        ))
    }

    fn check(
        &mut self,
        id: InstanceId,
        bodies: &mut Bodies,
        physics: &Physics,
    ) -> Option<JointNode> {
        let Some(node) = JointNode::of(id) else {
            self.forget(id);
            return None;
        };
        let setup = node.setup();
        if self.known.get(&id).is_none_or(|known| known.setup != setup) {
            self.forget(id);
            let ends = node.frames(physics.is_jolt).map(|frames| {
                frames.map(|(body, frame)| (body.and_then(|body| bodies.enter(body)), frame))
            });
            for body in ends.iter().flatten().filter_map(|(body, _)| *body) {
                self.by_body.entry(body.id).or_default().push(id);
            }
            self.known.insert(
                id,
                GameJoint {
                    setup,
                    ends,
                    axes: None,
                },
            );
        }
        Some(node)
    }

    fn forget(&mut self, id: InstanceId) {
        let ends = self.known.remove(&id).and_then(|joint| joint.ends);
        for body in ends.iter().flatten().filter_map(|(body, _)| *body) {
            unlist(&mut self.by_body, body.id, id);
        }
    }
}

/// Takes `member` from the list of `owner`, and drops a list that is then empty.
pub fn unlist(
    lists: &mut FxHashMap<InstanceId, Vec<InstanceId>>,
    owner: InstanceId,
    member: InstanceId,
) {
    if let Some(list) = lists.get_mut(&owner) {
        list.retain(|other| *other != member);
        if list.is_empty() {
            lists.remove(&owner);
        }
    }
}
