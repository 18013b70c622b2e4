//! Reads the bodies around a player, and sorts them by what they mean to them.

use glam::Vec3;
use godot::classes::{PhysicsBody3D, StaticBody3D};
use godot::prelude::*;
use heft_core::dynamics::{Body, Role, Scene};
use heft_core::math::Velocity;
use heft_core::player::{Player, Solidity, Terrain, TerrainSurface};
use rustc_hash::FxHashMap;

use crate::engine::convert::vec3;
use crate::engine::{self, Found, Placement, Rigid, Search};
use crate::world::{BodyHandle, Controller, ExceptionReason, World};

/// A thing that rattles in a basket is off its floor for fewer ticks than this.
const RATTLE_TICKS: u64 = 60;

#[derive(Default)]
pub(super) struct TerrainCache {
    scene: Scene,
    surfaces: Vec<TerrainSurface>,
    /// The node of each body, and its state if it is free to be kicked.
    sources: Vec<(Option<InstanceId>, Option<Rigid>)>,
    found: Vec<Found>,
    contents: Vec<(Rid, Option<InstanceId>)>,
    /// The tick until which each counts as the content of a held thing.
    carried_until: FxHashMap<Rid, u64>,
}

impl TerrainCache {
    pub fn terrain(&self) -> Terrain<'_> {
        Terrain {
            bodies: self.scene.bodies(),
            surfaces: &self.surfaces,
        }
    }

    /// `owners` are the rig and its character.
    pub fn gather(
        &mut self,
        search: Search,
        (center, radius): (Vec3, f32),
        owners: [InstanceId; 2],
        player: &Player,
        world: &mut World,
    ) {
        let (search, dt) = (
            Search {
                expected: self.found.len(),
                ..search
            },
            world.clock.tick_seconds,
        );
        self.scene.clear();
        self.surfaces.clear();
        self.sources.clear();
        self.contents.clear();
        self.carried_until
            .retain(|_, until| *until > world.physics.tick);
        self.found.clear();
        world
            .physics
            .overlaps(search, center, radius, &mut self.found);
        for shapes in self.found.chunk_by(|a, b| a.rid == b.rid) {
            if world.goes_with_player(&shapes[0], owners) {
                continue;
            }
            let (node, rigid) = (
                shapes[0].node,
                world
                    .physics
                    .add_obstacle(shapes, center, radius, dt, &mut self.scene),
            );
            if let Some(body) = self.scene.bodies_mut().get_mut(self.surfaces.len()) {
                let mut surface = classify(body, node, player, world);
                // What lies in a carried basket goes where the basket does.
                let is_content = (surface.solidity <= Solidity::Bulky || is_small(body, player))
                    && {
                        let last = self.carried_until.entry(shapes[0].rid).or_default();
                        *last = if node
                            .is_some_and(|id| world.bodies.controller(id) == Controller::Passenger)
                        {
                            world.physics.tick + RATTLE_TICKS
                        } else {
                            *last
                        };
                        *last > world.physics.tick
                    };
                if is_content {
                    surface.solidity = Solidity::Clutter;
                    self.contents.push((shapes[0].rid, node));
                }
                self.surfaces.push(surface);
                self.sources.push((
                    node,
                    rigid.filter(|_| !is_content && node.is_none_or(|id| !is_driven(id, world))),
                ));
            }
        }
    }

    pub fn pass_loose_things(&self, character: BodyHandle, world: &mut World) {
        for (body, (node, _)) in self
            .scene
            .bodies()
            .iter()
            .zip(&self.sources)
            .filter(|(body, _)| body.role != Role::Fixed)
        {
            world.except(character, Rid::new(body.id), *node, ExceptionReason::Ghost);
        }
    }

    /// Kicks the light things that the player has walked into, and keeps the engine from pushing them.
    pub fn meet_loose_things(
        &mut self,
        player: &mut Player,
        character: BodyHandle,
        world: &mut World,
    ) {
        let terrain = Terrain {
            bodies: self.scene.bodies(),
            surfaces: &self.surfaces,
        };
        player.meet_loose_things(terrain, world.dt(), |index, kick| {
            if let (node, Some(rigid)) = &mut self.sources[index] {
                world.join(character, rigid.rid, *node);
                if kick != Vec3::ZERO {
                    rigid.add_velocity(Velocity::new(kick, Vec3::ZERO));
                }
            }
        });
        for &(rid, node) in &self.contents {
            let is_near = |body: &Body| {
                body.id == rid.to_u64()
                    && (body.center_position() - player.feet())
                        .with_y(0.0)
                        .length()
                        < body.radius() + 1.2 * player.settings.radius
            };
            if self.scene.bodies().iter().any(is_near) {
                world.join(character, rid, node);
            }
        }
        world.part(character, None);
    }
}

fn is_small(body: &Body, player: &Player) -> bool {
    body.radius() < 2.0 * player.settings.radius
}

/// The solver keeps such a body out of the player.
fn is_driven(id: InstanceId, world: &World) -> bool {
    matches!(
        world.bodies.controller(id),
        Controller::Hand | Controller::Assembly | Controller::Field(_)
    )
}

fn classify(
    body: &mut Body,
    node: Option<InstanceId>,
    player: &Player,
    world: &mut World,
) -> TerrainSurface {
    let is_fixed = body.role == Role::Fixed;
    // A platform is ridden where it is shown, which may be ahead of the server.
    if let Some(placement) = node
        .filter(|_| is_fixed)
        .and_then(engine::node::<PhysicsBody3D>)
        .and_then(|node| Placement::of_node(&node))
    {
        body.pose = placement.pose;
    }
    let linked = node
        .filter(|id| world.is_linked(*id))
        .and_then(|id| world.bodies.enter(id));
    let group = linked
        .map(|body| world.group_of(body))
        .filter(|group| engine::server::fixed_mode(group.bodies[0].rid).is_none());
    let solidity = match group {
        // A lantern on a rope swings aside.
        Some(group)
            if group.is_anchored
                && !(is_small(body, player)
                    && node.is_some_and(|id| {
                        world.bodies.controller(id) != Controller::Mechanism
                    })) =>
        {
            Solidity::Anchored
        }
        Some(group) => Solidity::of_loose(body, group.mass, &player.settings),
        None if is_fixed => Solidity::Wall,
        None => Solidity::of_loose(body, body.mass.mass, &player.settings),
    };
    let belt = node
        .and_then(engine::node::<StaticBody3D>)
        .map_or(Velocity::ZERO, |node| {
            Velocity::new(
                vec3(node.get_constant_linear_velocity()),
                vec3(node.get_constant_angular_velocity()),
            )
        });
    TerrainSurface { solidity, belt }
}
