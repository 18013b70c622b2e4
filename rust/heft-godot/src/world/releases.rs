//! What must outlast a hold by a little: passing through the player, and staying awake.

use godot::classes::PhysicsBody3D;
use godot::prelude::*;
use heft_core::geometry::nearest;
use rustc_hash::FxHashMap;

use super::{BodyHandle, ExceptionReason, Override, World, are_excepted};
use crate::engine::{Placement, server};

/// Godot Physics counts the time that a body was held still, and would put it to sleep in mid-air.
const WAKEFUL_SECONDS: f32 = 0.25;
/// A body that is this far from the player is not pushed by them once they collide again.
const CLEARANCE: f32 = 0.01;

/// The seconds since each body was let go. It is by node, so that it lasts through a reparent.
pub(super) type Releases = FxHashMap<InstanceId, f32>;

impl World {
    /// Lets `body` pass through `others`, until it has been let go and is clear of them.
    pub fn pass_through(&mut self, body: BodyHandle, others: &[Gd<PhysicsBody3D>]) {
        self.releases.remove(&body.id);
        let Some(record) = self.bodies.get_mut(body) else {
            return;
        };
        for other in others.iter().filter(|other| other.is_instance_valid()) {
            let node = other.instance_id();
            if node != body.id && !are_excepted(body.id, node) {
                record.overrides.set(Override::Exception {
                    other: other.get_rid(),
                    node: Some(node),
                    reason: ExceptionReason::Player,
                });
            }
        }
    }

    pub fn let_go(&mut self, body: InstanceId) {
        self.releases.insert(body, 0.0);
        // If it has left the tree, it is given its exceptions back unless it returns at once.
        self.bodies.retire(body);
    }

    pub fn step_releases(&mut self) {
        let mut releases = std::mem::take(&mut self.releases);
        releases.retain(|id, seconds| {
            let Some(body) = self.bodies.find(*id) else {
                return false;
            };
            *seconds += self.dt();
            if *seconds < WAKEFUL_SECONDS {
                server::keep_awake(body.rid);
            }
            self.end_clear_exceptions(body) || *seconds < WAKEFUL_SECONDS
        });
        self.releases = releases;
    }

    /// Returns whether any is left.
    fn end_clear_exceptions(&mut self, body: BodyHandle) -> bool {
        let all = self
            .bodies
            .get(body)
            .into_iter()
            .flat_map(|record| record.overrides.iter());
        let mut exceptions: Vec<Override> = all
            .filter(|borrowed| borrowed.is_exception(ExceptionReason::Player))
            .copied()
            .collect();
        exceptions.retain(|exception| {
            let is_inside = matches!(exception, Override::Exception { node: Some(other), .. } if self.overlap([body.id, *other]));
            if !is_inside {
                self.bodies.give_back(body, |borrowed| borrowed == exception);
            }
            is_inside
        });
        !exceptions.is_empty()
    }

    fn overlap(&mut self, bodies: [InstanceId; 2]) -> bool {
        let shapes = bodies.map(|id| {
            let body = self.bodies.enter(id)?;
            let Placement { pose, stretch } = Placement::of_node(self.bodies.get(body)?.node()?)?;
            Some((self.collider(body, stretch)?, pose))
        });
        matches!(&shapes, [Some(a), Some(b)] if nearest(&a.0, &a.1, &b.0, &b.1, CLEARANCE).is_some())
    }
}
