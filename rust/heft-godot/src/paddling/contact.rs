//! Sweeps a paddle among the bodies near it, for `surface_hit`.

use glam::{Vec2, Vec3};
use godot::classes::RigidBody3D;
use godot::prelude::*;
use heft_core::dynamics::Scene;
use heft_core::geometry::{Collider, Path};
use heft_core::paddling::{Obstacle, PaddleContacts, paddle_collider};

use crate::engine::convert::vector3;
use crate::engine::{Follower, Found, Physics, Search, ancestors, are_excepted};
use crate::runtime::signals::{self, Arg};

/// Room for what is itself moving towards the paddle.
const SEARCH_MARGIN: f32 = 0.1;

/// A paddle in one tick.
pub(super) struct Reach<'a> {
    pub blade: InstanceId,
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
    pub player: &'a Follower,
}

/// Memory that all paddles share.
#[derive(Default)]
pub(super) struct Surroundings {
    paddle: Collider,
    found: Vec<Found>,
    scene: Scene,
    verdicts: Vec<(Rid, bool)>,
}

#[derive(Default)]
pub(super) struct Feeler {
    contacts: PaddleContacts,
    /// Whether each body that is near counts, which is slow to find out.
    verdicts: Vec<(Rid, bool)>,
    judged_for: Option<InstanceId>,
}

impl Feeler {
    pub fn is_touching(&self) -> bool {
        self.contacts.is_touching()
    }

    pub fn feel(&mut self, reach: &Reach, near: &mut Surroundings, physics: &mut Physics, dt: f32) {
        self.contacts.begin(reach.path, dt);
        paddle_collider(
            &mut near.paddle,
            reach.size,
            reach.shaft_length,
            reach.shaft_radius,
        );
        let middle = near
            .paddle
            .bounds()
            .map_or(Vec3::ZERO, |bounds| bounds.center());
        let center = reach.path.start.transform_point(middle);
        let (step, length) = (reach.path.step, near.paddle.reach(Vec3::ZERO));
        let travel = step.linear.length() + step.angular.length() * length;
        let radius = near.paddle.reach(middle) + travel + SEARCH_MARGIN;
        let own = reach.body.map(|body| body.get_rid());
        let search = Search::bodies(reach.space, reach.mask, own.as_slice());
        near.found.clear();
        if reach.mask != 0 {
            physics.overlaps(search, center, radius, &mut near.found);
        }

        let player = Some(reach.player.node.instance_id());
        if std::mem::replace(&mut self.judged_for, player) != player {
            self.verdicts.clear();
        }
        near.verdicts.clear();
        for found in near.found.chunk_by(|a, b| a.rid == b.rid) {
            let Found { rid, node, .. } = found[0];
            let known = self.verdicts.iter().find(|(known, _)| *known == rid);
            let counts = known.map_or_else(|| reach.can_hit(node), |(_, counts)| *counts);
            near.verdicts.push((rid, counts));
            near.scene.clear();
            if counts {
                physics.add_obstacle(found, center, radius, dt, &mut near.scene);
            }
            for body in near.scene.bodies() {
                let start = if reach.is_past { -dt } else { 0.0 };
                let obstacle = Obstacle {
                    id: body.id,
                    collider: &body.collider,
                    path: Path {
                        start: body.free_velocity.advance(&body.pose, body.center, start),
                        center: body.center,
                        step: body.free_velocity * dt,
                    },
                };
                if let Some(hit) = self.contacts.meet(&near.paddle, &obstacle) {
                    let (point, speed) = (Arg::value(vector3(hit.point)), Arg::value(hit.speed));
                    signals::emit(reach.blade, "surface_hit", [Arg::Node(node), point, speed]);
                }
            }
        }
        self.verdicts.clone_from(&near.verdicts);
    }
}

impl Reach<'_> {
    /// Not the player, nor what it is fixed to. Its board counts even if the two do not collide.
    fn can_hit(&self, other: Option<InstanceId>) -> bool {
        let Some(id) = other else { return true };
        let blade = crate::engine::node::<Node>(self.blade);
        let is_mount = blade.is_some_and(|blade| {
            let mut line = ancestors(&blade).take_while(|above| !above.is_class("XROrigin3D"));
            line.any(|above| above.instance_id() == id)
        });
        let is_excepted = || are_excepted(self.body.map(Gd::instance_id), other);
        let is_player = || {
            self.player
                .player_bodies()
                .iter()
                .any(|body| body.instance_id() == id)
        };
        !is_mount && (self.board == Some(id) || !(is_excepted() || is_player()))
    }
}
