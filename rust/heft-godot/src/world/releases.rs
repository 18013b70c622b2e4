//! Bodies that pass through each other for a time, and must be apart before they collide again.

use godot::classes::PhysicsBody3D;
use godot::prelude::*;
use heft_core::geometry::nearest;
use rustc_hash::FxHashMap;

use super::{BodyHandle, ExceptionReason, Override, World};
use crate::engine::{Placement, server};

/// Godot Physics counts the time that a body was held still, and would put it to sleep in mid-air.
const WAKEFUL_SECONDS: f32 = 0.25;
/// A body that is this far from another is not pushed by it once they collide again.
const CLEARANCE: f32 = 0.01;

#[derive(Default)]
pub(super) struct Releases {
    /// The seconds since each body was let go. It is by node, so that it lasts through a reparent.
    let_go: FxHashMap<InstanceId, f32>,
    parting: Vec<InstanceId>,
}

impl World {
    /// Lets `body` pass through `others`, until it has been let go and is clear of them.
    pub fn pass_through(&mut self, body: BodyHandle, others: &[Gd<PhysicsBody3D>]) {
        self.releases.let_go.remove(&body.id);
        for other in others.iter().filter(|other| other.is_instance_valid()) {
            self.except(
                body,
                other.get_rid(),
                Some(other.instance_id()),
                ExceptionReason::Player,
            );
        }
    }

    pub fn let_go(&mut self, body: InstanceId) {
        self.releases.let_go.insert(body, 0.0);
        // If it has left the tree, it is given its exceptions back unless it returns at once.
        self.bodies.retire(body);
    }

    /// Lets `body` pass through another, until [`Self::part`].
    pub fn join(&mut self, body: BodyHandle, other: Rid, node: Option<InstanceId>) {
        self.except(body, other, node, ExceptionReason::Joined);
    }

    /// Lets `body` collide again with `from`, or with all that it was joined to, once it is clear.
    pub fn part(&mut self, body: BodyHandle, from: Option<Rid>) {
        let Some(body) = self.bodies.find(body.id) else {
            // It has left the tree, and must not bring these back with it.
            let left = self.bodies.last_handle(body.id).unwrap_or(body);
            return self.bodies.give_back(left, |borrowed| {
                borrowed.is_exception(ExceptionReason::Joined)
            });
        };
        for joined in self.exceptions_of(body, ExceptionReason::Joined) {
            if let Override::Exception { other, node, .. } = joined
                && from.is_none_or(|from| from == other)
            {
                self.bodies.borrow(
                    body,
                    Override::Exception {
                        other,
                        node,
                        reason: ExceptionReason::Parting,
                    },
                );
                self.bodies.give_back(body, |borrowed| *borrowed == joined);
            }
        }
        if !self.releases.parting.contains(&body.id) {
            self.releases.parting.push(body.id);
        }
    }

    pub fn step_releases(&mut self) {
        let mut releases = std::mem::take(&mut self.releases);
        releases.let_go.retain(|id, seconds| {
            let Some(body) = self.follow_or_release(*id) else {
                return false;
            };
            *seconds += self.dt();
            if *seconds < WAKEFUL_SECONDS {
                server::keep_awake(body.rid);
            }
            self.end_clear_exceptions(body, ExceptionReason::Player) || *seconds < WAKEFUL_SECONDS
        });
        releases.parting.retain(|id| {
            self.follow_or_release(*id)
                .is_some_and(|body| self.end_clear_exceptions(body, ExceptionReason::Parting))
        });
        self.releases = releases;
    }

    /// The body's handle, through a reparent too. One that is out of the tree is clear of everything.
    fn follow_or_release(&mut self, id: InstanceId) -> Option<BodyHandle> {
        let body = self.bodies.enter(id);
        if body.is_none()
            && let Some(left) = self.bodies.last_handle(id)
        {
            self.bodies.give_back(left, |borrowed| {
                borrowed.is_exception(ExceptionReason::Player)
                    || borrowed.is_exception(ExceptionReason::Parting)
            });
        }
        body
    }

    /// An exception that the game has made is the game's to end.
    pub fn except(
        &mut self,
        body: BodyHandle,
        other: Rid,
        node: Option<InstanceId>,
        reason: ExceptionReason,
    ) {
        if let Some(record) = self.bodies.get_mut(body).filter(|_| other != body.rid)
            && (record.overrides.excepts(other)
                || node.is_none_or(|node| !server::exceptions(body.id).contains(&node)))
        {
            record.overrides.set(Override::Exception {
                other,
                node,
                reason,
            });
        }
    }

    fn exceptions_of(&self, body: BodyHandle, reason: ExceptionReason) -> Vec<Override> {
        let all = self
            .bodies
            .get(body)
            .into_iter()
            .flat_map(|record| record.overrides.iter());
        all.filter(|borrowed| borrowed.is_exception(reason))
            .copied()
            .collect()
    }

    /// Returns whether any is left.
    fn end_clear_exceptions(&mut self, body: BodyHandle, reason: ExceptionReason) -> bool {
        let mut exceptions = self.exceptions_of(body, reason);
        exceptions.retain(|exception| {
            let is_inside = match exception {
                Override::Exception {
                    node: Some(other), ..
                } => self.overlap([body.id, *other], CLEARANCE),
                _ => false,
            };
            if !is_inside {
                self.bodies
                    .give_back(body, |borrowed| borrowed == exception);
            }
            is_inside
        });
        !exceptions.is_empty()
    }

    /// Whether two bodies are nearer than `margin`, as their nodes are placed.
    pub fn overlap(&mut self, bodies: [InstanceId; 2], margin: f32) -> bool {
        let shapes = bodies.map(|id| {
            let body = self.bodies.enter(id)?;
            let Placement { pose, stretch } = self.bodies.placement(body)?;
            Some((self.collider(body, stretch)?, pose))
        });
        matches!(&shapes, [Some(a), Some(b)] if nearest(&a.0, &a.1, &b.0, &b.1, margin).is_some())
    }
}
