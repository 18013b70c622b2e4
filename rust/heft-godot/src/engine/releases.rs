//! What must outlast a hold by a little: collision exceptions, and staying awake.

use godot::classes::{PhysicsBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use heft_core::geometry::{Collider, nearest};
use rustc_hash::FxHashMap;

use super::convert::Placement;
use super::obstacles::are_excepted;
use super::physics::Physics;

/// Godot Physics counts the time that a body was held still, and would put it to sleep in mid-air.
const WAKEFUL_SECONDS: f32 = 0.25;
const CLEARANCE: f32 = 0.01;

#[derive(Default)]
struct Entry {
    /// Only exceptions that Heft added.
    passes: Vec<(InstanceId, Rid)>,
    /// `None` while the body is still held.
    seconds_free: Option<f32>,
}

#[derive(Default)]
pub struct Releases {
    entries: FxHashMap<InstanceId, Entry>,
    colliders: [Collider; 2],
}

impl Releases {
    /// Lets `body` pass through `others`, until it has been let go and is clear of them.
    pub fn take(&mut self, body: &Gd<RigidBody3D>, others: &[Gd<PhysicsBody3D>]) {
        let entry = self.entries.entry(body.instance_id()).or_default();
        entry.seconds_free = None;
        for other in others.iter().filter(|other| other.is_instance_valid()) {
            let ids = [body.instance_id(), other.instance_id()];
            let known = entry.passes.iter().any(|(id, _)| *id == ids[1]);
            if ids[0] != ids[1] && !known && !are_excepted(Some(ids[0]), Some(ids[1])) {
                PhysicsServer3D::singleton()
                    .body_add_collision_exception(body.get_rid(), other.get_rid());
                entry.passes.push((ids[1], other.get_rid()));
            }
        }
    }

    pub fn let_go(&mut self, body: InstanceId) {
        self.entries.entry(body).or_default().seconds_free = Some(0.0);
    }

    pub fn tick(&mut self, physics: &mut Physics, dt: f32) {
        self.entries.retain(|id, entry| {
            let Some(seconds) = &mut entry.seconds_free else {
                return id.lookup_validity();
            };
            let Some(body) = super::node::<RigidBody3D>(*id) else {
                return false;
            };
            let (rid, server) = (body.get_rid(), &mut PhysicsServer3D::singleton());
            *seconds += dt;
            if *seconds < WAKEFUL_SECONDS
                && let Some(mut state) = server.body_get_direct_state(rid)
                && state.is_sleeping()
            {
                state.set_sleep_state(false);
            }
            entry.passes.retain(|(other, other_rid)| {
                let inside = super::node(*other).is_some_and(|other| {
                    overlap([body.clone().upcast(), other], physics, &mut self.colliders)
                });
                if !inside {
                    server.body_remove_collision_exception(rid, *other_rid);
                }
                inside
            });
            *seconds < WAKEFUL_SECONDS || !entry.passes.is_empty()
        });
    }
}

fn overlap(
    bodies: [Gd<PhysicsBody3D>; 2],
    physics: &mut Physics,
    colliders: &mut [Collider; 2],
) -> bool {
    let poses = [0, 1].map(|side| {
        let body = &bodies[side];
        let placement = body.is_inside_tree().then(|| Placement::of_node(body))??;
        colliders[side].clear();
        physics.read_collider(
            &body.clone().upcast(),
            placement.stretch,
            &mut colliders[side],
        );
        Some(placement.pose)
    });
    let [Some(a), Some(b)] = poses else {
        return false;
    };
    nearest(&colliders[0], &a, &colliders[1], &b, CLEARANCE).is_some()
}
