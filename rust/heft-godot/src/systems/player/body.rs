//! One player's tick: find out what the game has done to the rig, step the body, and move the rig.

use glam::{Quat, Vec3};
use godot::classes::{CharacterBody3D, XrCamera3D, XrOrigin3D};
use godot::prelude::*;
use heft_core::player::{Intent, Player, PlayerSettings, RigMove, WallCrossing, view_fade};
use heft_core::tracking::JumpThreshold;
use rustc_hash::FxHashMap;

use super::PlayerProfile;
use super::climbing::Climber;
use super::terrain::TerrainCache;
use crate::engine::convert::{vec3, vector3};
use crate::engine::{self, NodeRef, Placement, Search, character, server, space_of, xr};
use crate::systems::endurance::EnergyPools;
use crate::systems::holding::Holding;
use crate::world::{BodyHandle, ExceptionReason, Override, PlayerPresence, World};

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

    /// Call in each tick and in each frame, since the head is newer than the last tick.
    pub(super) fn update_fade(&mut self) -> Option<()> {
        let (rig, head) = self
            .read_head()
            .filter(|(rig, _)| Some(*rig) == self.left_at && !self.is_teleported)?;
        let (head, scale, terrain) = (
            vec3(rig * head),
            self.player.settings.scale,
            self.terrain.terrain(),
        );
        self.head.follow(head, self.player.neck(), terrain, scale);
        self.fade = if self.head.is_past {
            1.0
        } else {
            view_fade(head, terrain, scale)
        };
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

    /// The rig's global transform, and the head in its space. `None` unless both are finite.
    fn read_head(&self) -> Option<(Transform3D, Vector3)> {
        let rig = self.rig.get()?;
        let camera = rig
            .get_children()
            .iter_shared()
            .find_map(|child| engine::node::<XrCamera3D>(child.instance_id()))?;
        Placement::of_node(&camera).map(|_| (rig.get_global_transform(), camera.get_position()))
    }

    fn feet_under(&self, rig: Transform3D, head: Vector3) -> Vec3 {
        vec3(rig * Vector3::new(head.x, 0.0, head.z))
            - Vec3::Y * self.profile.height_offset * xr::world_scale()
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

    /// A game may move the rig at any time, and the body then goes along, through walls too.
    fn follow_rig(
        &mut self,
        is_carried: bool,
        holding: &mut Holding,
        world: &mut World,
    ) -> Option<()> {
        let (rig, head) = self.read_head()?;
        let shift = self.left_at.map(|last| vec3(rig * head - last * head));
        let is_short = |shift: &Vec3| {
            !JumpThreshold::NODE
                .scaled(self.player.settings.scale)
                .is_exceeded_by(shift.length(), 0.0)
        };
        match shift.filter(is_short) {
            Some(shift) if is_carried => {
                // The body goes after the head unless that is through a wall.
                self.player.displace(shift);
                self.head.follow(
                    vec3(rig * head),
                    self.player.neck(),
                    self.terrain.terrain(),
                    self.player.settings.scale,
                );
                if !self.head.is_past {
                    self.player.place(self.feet_under(rig, head));
                    self.player
                        .assume_height(vec3(rig * head).y - self.player.feet().y);
                }
            }
            Some(shift) if shift.length() > 1e-4 * (1.0 + 0.01 * rig.origin.length()) => {
                self.player.displace(shift)
            }
            Some(_) => {}
            None => self.place(holding, world)?,
        }
        self.left_at = Some(rig);
        Some(())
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

    fn move_rig(
        &mut self,
        mut rig: Transform3D,
        pivot: Vec3,
        RigMove { turn, mut shift }: RigMove,
    ) -> Option<()> {
        let (_, head) = self.read_head()?;
        // A change of `height_offset`, and what rounding has added up to.
        let slip = pivot.y - self.feet_under(rig, head).y;
        shift.y += if slip.abs() > 1e-3 { slip } else { 0.0 };
        if turn != 0.0 {
            rig.basis = Basis::from_axis_angle(Vector3::UP, turn) * rig.basis;
            rig.origin = vector3(pivot + Quat::from_rotation_y(turn) * (vec3(rig.origin) - pivot));
        }
        rig.origin += vector3(shift);
        if Some(rig) != self.left_at && rig.is_finite() {
            self.rig.get()?.clone().set_global_transform(rig);
            self.left_at = Some(self.rig.get()?.get_global_transform());
        }
        Some(())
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

    fn publish(&mut self, space: Rid, mask: u32, holding: &Holding, world: &mut World) {
        let (neck, scale, last) = (
            self.player.neck(),
            self.player.settings.scale,
            std::mem::take(&mut self.hands),
        );
        let mut crossings = Vec::new();
        for hand in holding.hands_of(self.rig.id()) {
            let (reading, mut crossing) = (
                hand.tracker.read(),
                last.get(&hand.id())
                    .copied()
                    .unwrap_or(WallCrossing::new(neck)),
            );
            let point = reading.rig.transform_point(reading.local.translation);
            crossing.follow(point, neck, self.terrain.terrain(), scale);
            crossings.extend(crossing.is_past.then_some([point, crossing.last_clear]));
            self.hands.insert(hand.id(), crossing);
        }
        world.players.push(PlayerPresence {
            rig: self.rig.id(),
            character: self.character.id,
            space,
            mask,
            neck,
            scale,
            crossings,
        });
    }
}
