//! What carries hands about: rigs, the bodies of their players, and the vehicles that they ride.

use godot::classes::{CharacterBody3D, PhysicsBody3D, RigidBody3D, XrNode3D, XrOrigin3D};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::BodyHandle;
use crate::engine::{self, nearest};

/// A body that carries a rider who need not be its child.
pub struct Vehicle {
    pub body: BodyHandle,
    /// The rider that the game has named, and the one that is being carried.
    pub assigned: Option<InstanceId>,
    pub mounted: Option<InstanceId>,
}

#[derive(Default)]
pub struct Rigs {
    /// Nodes that are rigs of no player.
    pub bots: FxHashSet<InstanceId>,
    /// For each hand, the simulated bodies that it is under.
    pub ridden: FxHashMap<InstanceId, Vec<InstanceId>>,
    vehicles: Vec<Vehicle>,
}

impl Rigs {
    /// The nearest bot above a node, or else the nearest `XROrigin3D`, or else the nearest character.
    pub fn rig_of(&self, node: &Gd<Node3D>) -> Option<Gd<Node3D>> {
        let bot = engine::lineage(node).find(|above| self.bots.contains(&above.instance_id()));
        (bot.and_then(|bot| bot.try_cast().ok()))
            .or_else(|| nearest::<XrOrigin3D>(node).map(Gd::upcast))
            .or_else(|| nearest::<CharacterBody3D>(node).map(Gd::upcast))
    }

    /// The bodies that are the player: the one that `node` hangs from, characters in its rig, and
    /// colliders fixed to its trackers. Slow, so ask once for each hold.
    pub fn player_bodies(
        &self,
        node: &Gd<Node3D>,
        rig: Option<&Gd<Node3D>>,
    ) -> Vec<Gd<PhysicsBody3D>> {
        let is_character =
            |body: &Gd<PhysicsBody3D>| body.clone().try_cast::<CharacterBody3D>().is_ok();
        let is_rigid = |body: &Gd<PhysicsBody3D>| body.clone().try_cast::<RigidBody3D>().is_ok();
        let above = nearest::<PhysicsBody3D>(node).filter(|body| {
            (is_character(body) || is_rigid(body)) && self.vehicle(body.instance_id()).is_none()
        });
        let below = rig
            .unwrap_or(node)
            .find_children_ex("*")
            .type_("PhysicsBody3D")
            .owned(false)
            .done();
        let below = (below.iter_shared())
            .filter_map(|body| body.try_cast::<PhysicsBody3D>().ok())
            .filter(|body| {
                is_character(body) || (!is_rigid(body) && nearest::<XrNode3D>(body).is_some())
            });
        above.into_iter().chain(below).collect()
    }

    pub fn vehicle(&self, body: InstanceId) -> Option<&Vehicle> {
        self.vehicles.iter().find(|vehicle| vehicle.body.id == body)
    }

    /// Whether a hand is under the body, and so cannot pull it along.
    pub fn is_ridden(&self, body: InstanceId) -> bool {
        self.ridden.values().flatten().any(|other| *other == body)
    }

    /// The vehicle that `node` goes along with.
    pub fn vehicle_under(&self, node: &Gd<Node3D>) -> Option<BodyHandle> {
        let vehicle = self.vehicles.iter().find(|vehicle| vehicle.carries(node))?;
        Some(vehicle.body)
    }

    /// Whether `node` is under `body`, or under the rider that the game has named for it.
    pub fn rides(&self, node: &Gd<Node3D>, body: InstanceId) -> bool {
        let rider = self.vehicle(body).and_then(|vehicle| vehicle.assigned);
        is_under(node, [Some(body), rider])
    }

    pub fn set_vehicle(&mut self, body: BodyHandle, [assigned, mounted]: [Option<InstanceId>; 2]) {
        self.remove_vehicle(body.id);
        self.vehicles.push(Vehicle {
            body,
            assigned,
            mounted,
        });
    }

    pub fn remove_vehicle(&mut self, body: InstanceId) {
        self.vehicles.retain(|vehicle| vehicle.body.id != body);
    }
}

impl Vehicle {
    pub fn carries(&self, node: &Gd<Node3D>) -> bool {
        is_under(node, [Some(self.body.id), self.mounted])
    }
}

fn is_under(node: &Gd<Node3D>, roots: [Option<InstanceId>; 2]) -> bool {
    (roots.into_iter().flatten().filter_map(engine::node::<Node>))
        .any(|root| engine::contains(&root, node))
}
