//! Sweeps a paddle among the bodies near it, for `surface_hit`.

use glam::Vec2;
use godot::classes::RigidBody3D;
use godot::prelude::*;
use heft_core::dynamics::Scene;
use heft_core::geometry::{Collider, Path};
use heft_core::paddling::{Obstacle, PaddleContacts, paddle_collider};

use crate::engine::{Found, Search, ancestors};
use crate::world::{Event, Rigs, Strike, Tracker, World, are_excepted};

/// Room for what is itself moving towards the paddle.
const SEARCH_MARGIN: f32 = 0.1;

/// A paddle in one tick.
pub(super) struct PaddleSweep<'a> {
    pub blade: &'a Gd<Node3D>,
    pub space: Rid,
    pub mask: u32,
    pub size: Vec2,
    pub shaft_length: f32,
    pub shaft_radius: f32,
    pub path: Path,
    /// Whether the path is that of the tick before.
    pub is_past: bool,
    pub body: Option<&'a Gd<RigidBody3D>>,
    pub board: Option<InstanceId>,
    pub player: &'a Tracker,
}

/// Memory that all paddles share.
#[derive(Default)]
pub(super) struct PaddleQuery {
    paddle: Collider,
    found: Vec<Found>,
    scene: Scene,
    verdicts: Vec<(Rid, bool)>,
}

#[derive(Default)]
pub(super) struct PaddleSensor {
    contacts: PaddleContacts,
    /// Whether each body that is near counts, which is slow to find out.
    verdicts: Vec<(Rid, bool)>,
    judged_for: Option<InstanceId>,
}

impl PaddleSensor {
    pub fn is_touching(&self) -> bool {
        self.contacts.is_touching()
    }

    pub fn sweep(&mut self, sweep: &PaddleSweep, query: &mut PaddleQuery, world: &mut World) {
        let dt = world.dt();
        self.contacts.begin(sweep.path, dt);
        paddle_collider(
            &mut query.paddle,
            sweep.size,
            sweep.shaft_length,
            sweep.shaft_radius,
        );
        let (center, radius) = sweep.path.bounding_sphere(&query.paddle);
        let radius = radius + SEARCH_MARGIN;
        let own = sweep.body.map(|body| body.get_rid());
        let search = Search::bodies(sweep.space, sweep.mask, own.as_slice());
        query.found.clear();
        if sweep.mask != 0 {
            world
                .physics
                .overlaps(search, center, radius, &mut query.found);
        }

        let player = Some(sweep.player.id());
        if std::mem::replace(&mut self.judged_for, player) != player {
            self.verdicts.clear();
        }
        query.verdicts.clear();
        for found in query.found.chunk_by(|a, b| a.rid == b.rid) {
            let Found { rid, node, .. } = found[0];
            let known = self.verdicts.iter().find(|(known, _)| *known == rid);
            let counts =
                known.map_or_else(|| sweep.can_hit(node, &world.rigs), |(_, counts)| *counts);
            query.verdicts.push((rid, counts));
            query.scene.clear();
            if counts {
                world
                    .physics
                    .add_obstacle(found, center, radius, dt, &mut query.scene);
            }
            for body in query.scene.bodies() {
                let obstacle = Obstacle::of(body, sweep.is_past, dt);
                if let Some(hit) = self.contacts.meet(&query.paddle, &obstacle) {
                    let hit = Strike {
                        other: node,
                        point: hit.point,
                        speed: hit.speed,
                    };
                    world
                        .events
                        .push(sweep.blade.instance_id(), Event::SurfaceHit(hit));
                }
            }
        }
        self.verdicts.clone_from(&query.verdicts);
    }
}

impl PaddleSweep<'_> {
    /// Not the player, nor what it is fixed to. Its board counts even if the two do not collide.
    fn can_hit(&self, other: Option<InstanceId>, rigs: &Rigs) -> bool {
        let Some(id) = other else { return true };
        let mut line = ancestors(self.blade).take_while(|above| !above.is_class("XROrigin3D"));
        let is_mount = line.any(|above| above.instance_id() == id);
        let is_excepted = || {
            self.body
                .is_some_and(|body| are_excepted(body.instance_id(), id))
        };
        let is_player = || {
            self.player
                .player_bodies(rigs)
                .iter()
                .any(|body| body.instance_id() == id)
        };
        !is_mount && (self.board == Some(id) || !(is_excepted() || is_player()))
    }
}
