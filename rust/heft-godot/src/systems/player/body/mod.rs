//! One player's tick: find out what the game has done to the rig, step the body, and move the rig.

mod rig;
mod sight;

use glam::Vec3;
use godot::classes::{CharacterBody3D, XrOrigin3D};
use godot::prelude::*;
use heft_core::player::{Intent, Player, PlayerSettings, WallCrossing};
use rustc_hash::FxHashMap;

use super::PlayerProfile;
use super::climbing::Climber;
use super::terrain::TerrainCache;
use crate::engine::convert::{vec3, vector3};
use crate::engine::{self, NodeRef, Search, character, server, space_of, xr};
use crate::systems::endurance::EnergyPools;
use crate::systems::holding::Holding;
use crate::world::{BodyHandle, ExceptionReason, Override, World};

/// How far down to look for something to fall onto.
const LONGEST_FALL: f32 = 200.0;
/// A hand that is further than this from the middle of the body is not being looked after.
const LONGEST_REACH: f32 = 2.0;
/// Covers the fade's distance, and a head's move until the next tick.
const VIEW_MARGIN: f32 = 0.25;

/// What the game wants of the body in this tick.
#[derive(Clone, Copy)]
pub enum Order {
    Move {
        velocity: Vec3,
        max_lean: f32,
    },
    /// Something else carries the rig.
    Follow,
}

pub struct PlayerBody {
    pub profile: PlayerProfile,
    pub order: Option<Order>,
    pub jump_speed: f32,
    pub fade: f32,
    pub player: Player,
    node: NodeRef<Node>,
    character: BodyHandle,
    rig: NodeRef<Node3D>,
    /// The rig's global transform as it was left. `None` if the body must be put under the head.
    left_at: Option<Transform3D>,
    written_velocity: Vector3,
    is_teleported: bool,
    terrain: TerrainCache,
    climber: Climber,
    head: WallCrossing,
    hands: FxHashMap<InstanceId, WallCrossing>,
}

impl PlayerBody {
    pub(super) fn new(id: InstanceId, profile: PlayerProfile, world: &mut World) -> Option<Self> {
        let node = NodeRef::<Node>::new(id)?;
        let parent = node
            .get()?
            .get_parent()?
            .try_cast::<CharacterBody3D>()
            .ok()?;
        let rig = NodeRef::new(engine::nearest::<XrOrigin3D>(&parent)?.instance_id())?;
        let character = world.bodies.enter(parent.instance_id())?;
        // It is not where the player is until its first tick.
        world.bodies.borrow(character, Override::NoCollision);
        world.physics.read_ahead(id);
        Some(Self {
            profile,
            order: None,
            jump_speed: 0.0,
            fade: 0.0,
            player: Player::default(),
            node,
            character,
            rig,
            left_at: None,
            written_velocity: Vector3::ZERO,
            is_teleported: true,
            terrain: TerrainCache::default(),
            climber: Climber::default(),
            head: WallCrossing::default(),
            hands: FxHashMap::default(),
        })
    }

    pub(super) fn id(&self) -> InstanceId {
        self.node.id()
    }

    pub(super) fn retire(&self, world: &mut World) {
        world.players.retain(|player| player.rig != self.rig.id());
        world.bodies.give_back(self.character, |_| true);
    }

    pub fn is_climbing(&self) -> bool {
        self.climber.is_climbing()
    }

    /// Puts the body under the head. The server hears of it in the next tick.
    pub fn place(&mut self, holding: &mut Holding, world: &mut World) -> Option<()> {
        self.climber.let_go(self.rig.id(), holding, world);
        let (rig, head) = self.read_head()?;
        self.player.place(self.feet_under(rig, head));
        (self.left_at, self.is_teleported, self.fade) = (Some(rig), true, 0.0);
        self.head = WallCrossing::new(vec3(rig * head));
        self.hands.clear();
        let mut node = self.character_node()?;
        node.set_ignore_transform_notification(true);
        node.set_global_position(vector3(self.player.feet()));
        node.set_ignore_transform_notification(false);
        Some(())
    }

    /// Call it only in a tick.
    pub fn find_wall(&self, line: [Vec3; 2], world: &mut World) -> Option<Vec3> {
        world.find_wall(self.rig.id(), line, &[])
    }

    /// Call it only in a tick.
    pub fn can_stand_at(&mut self, feet: Vec3, world: &mut World) -> Option<bool> {
        let (mut around, node) = (TerrainCache::default(), self.character_node()?);
        let search = Search::bodies(space_of(&node), node.get_collision_mask(), &[]);
        around.gather(
            search,
            (feet, self.player.settings.scale),
            self.owners(),
            &self.player,
            world,
        );
        Some(self.player.can_stand_at(around.terrain(), feet))
    }

    pub(super) fn step(
        &mut self,
        holding: &mut Holding,
        endurance: &mut EnergyPools,
        world: &mut World,
    ) -> Option<()> {
        let (order, jump_speed) = (self.order.take(), std::mem::take(&mut self.jump_speed));
        // Godot takes a disabled character out of its space.
        let is_simulated = server::space(self.character.rid).is_valid();
        if !self.profile.enabled || engine::is_disabled(self.node.get()?) || !is_simulated {
            (self.left_at, self.fade) = (None, 0.0);
            self.retire(world);
            return None;
        }
        let node = self.character_node()?;
        self.read_settings(&node, order);
        self.follow_rig(matches!(order, Some(Order::Follow)), holding, world)?;
        let (rig, head) = self.read_head()?;
        let (head, space, mask) = (vec3(rig * head), space_of(&node), node.get_collision_mask());
        let walk = match order {
            Some(Order::Move { velocity, .. }) if world.is_stepping() => Some(velocity.with_y(0.0)),
            _ => None,
        };
        let climb = walk.and_then(|_| self.climber.pull(self.rig.id(), holding, endurance, world));
        let travel = (walk.unwrap_or_default() + self.player.velocity).length() * world.dt()
            + climb.map_or(0.0, |pull| pull.shift.length());
        world.bodies.give_back(self.character, |borrowed| {
            borrowed.is_exception(ExceptionReason::Ghost)
        });
        // The engine gives the jump to the body as a velocity. Making it static for a moment would end
        // its overlaps with areas, so it passes through what it leaves and what it comes to instead.
        if self.is_teleported {
            self.terrain.pass_loose_things(self.character, world);
        }
        let sphere = self.reach(head, travel, holding);
        self.terrain.gather(
            Search::bodies(space, mask, &[self.character.rid]),
            sphere,
            self.owners(),
            &self.player,
            world,
        );
        if self.is_teleported {
            self.terrain.pass_loose_things(self.character, world);
        }
        if let Some(walk) = walk {
            let gravity = self.gravity(&node, world);
            if node.get_velocity() != self.written_velocity && node.get_velocity().is_finite() {
                self.player.velocity.y = node.get_velocity().y;
            }
            let before = self.player.feet();
            let moved = self.player.step(
                &Intent {
                    head,
                    walk,
                    jump_speed,
                    gravity,
                    climb,
                },
                self.terrain.terrain(),
                world.dt(),
            );
            self.written_velocity = vector3(moved.shift / world.dt());
            self.move_rig(rig, before, moved)?;
        }
        self.write_character(walk.is_some(), world)?;
        self.update_fade();
        self.publish(space, mask, holding, world);
        Some(())
    }

    fn owners(&self) -> [InstanceId; 2] {
        [self.rig.id(), self.character.id]
    }

    fn character_node(&self) -> Option<Gd<CharacterBody3D>> {
        self.node
            .get()
            .and_then(|_| engine::node(self.character.id))
    }

    fn read_settings(&mut self, node: &CharacterBody3D, order: Option<Order>) {
        let (own, scale) = (self.profile.settings, xr::world_scale());
        self.player.settings = PlayerSettings {
            radius: character::capsule_radius(node)
                .unwrap_or(own.radius)
                .max(0.01)
                * scale,
            step_height: own.step_height * scale,
            max_slope: node.get_floor_max_angle().clamp(0.0, 1.5),
            max_lean: if let Some(Order::Move { max_lean, .. }) = order {
                max_lean * scale
            } else {
                self.player.settings.max_lean
            },
            max_fling_speed: own.max_fling_speed * scale,
            scale,
            ..own
        };
    }

    /// A sphere around the body's path, its head and its hands.
    fn reach(&self, head: Vec3, travel: f32, holding: &Holding) -> (Vec3, f32) {
        let (feet, settings) = (
            self.player.neck() - Vec3::Y * self.player.height(),
            self.player.settings,
        );
        let half = (head.y - feet.y).max(self.player.height()) / 2.0;
        // One-sided faces are found only from in front, and a climber's legs may be inside a ledge.
        let raised = if self.player.has_legs_tucked() {
            (half - settings.radius).max(0.0)
        } else {
            0.0
        };
        let (center, half) = (feet + Vec3::Y * (half + raised), half + raised);
        let hands = holding
            .hands_of(self.rig.id())
            .map(|hand| hand.tracker.model.latest().translation.distance(center));
        let furthest = hands
            .filter(|distance| *distance < LONGEST_REACH * settings.scale)
            .fold(head.distance(center), f32::max);
        (
            center,
            (furthest + VIEW_MARGIN * settings.scale)
                .max(half + settings.step_height + settings.radius)
                + travel,
        )
    }

    /// A rig in a scene that has no floor yet stays where it was put.
    fn gravity(&mut self, node: &CharacterBody3D, world: &mut World) -> f32 {
        let (from, own) = (self.player.neck(), [self.character.rid]);
        let search = Search::bodies(space_of(node), node.get_collision_mask(), &own);
        let mut exclude = own.to_vec();
        let mut has_ground_below = || {
            while let Some((found, _)) = world.physics.ray(
                Search {
                    exclude: &exclude,
                    ..search
                },
                from,
                from - Vec3::Y * LONGEST_FALL,
            ) {
                if !world.goes_with_player(&found, self.owners()) {
                    return true;
                }
                exclude.push(found.rid);
            }
            false
        };
        if self.player.is_on_ground()
            || self.profile.falls_without_ground
            || self.player.is_above_last_floor()
            || has_ground_below()
        {
            return -node.get_gravity().y;
        }
        self.player.velocity = Vec3::ZERO;
        0.0
    }

    fn write_character(&mut self, has_moved: bool, world: &mut World) -> Option<()> {
        let (mut node, feet) = (self.character_node()?, self.player.feet());
        if std::mem::take(&mut self.is_teleported)
            && world
                .bodies
                .get(self.character)?
                .overrides
                .has(Override::NoCollision)
        {
            character::teleport(&mut node, feet);
            world.bodies.give_back(self.character, |borrowed| {
                *borrowed == Override::NoCollision
            });
        } else {
            node.set_global_position(vector3(feet));
        }
        if has_moved {
            self.character_node()?.set_velocity(self.written_velocity);
            character::set_on_floor(&mut node, self.player.is_on_ground());
            self.terrain
                .meet_loose_things(&mut self.player, self.character, world);
        }
        Some(())
    }
}
