//! One tick of the player: ride, follow the head, walk or climb, fall, and get out of what has moved in.

use glam::{Quat, Vec3};

use super::climbing::{Ascent, Pull};
use super::column::{Column, SHORTEST_MOVE, Sliding};
use super::eye_height::EyeHeight;
use super::footing::Ground;
use super::terrain::{Solidity, Terrain};
use crate::geometry::{SKIN, are_within, nearest};
use crate::math::Pose;

/// In m/s, as for a skydiver.
const TERMINAL_SPEED: f32 = 55.0;
/// In m/s², of shoes on a floor.
const BRAKING: f32 = 8.0;
/// Enough for a corner.
const MAX_RECOVERIES: usize = 3;

/// Lengths and speeds are the world's: they have been multiplied by `scale`.
#[derive(Clone, Copy, Debug)]
pub struct PlayerSettings {
    pub radius: f32,
    pub step_height: f32,
    pub max_slope: f32,
    pub max_lean: f32,
    pub mass: f32,
    pub max_fling_speed: f32,
    /// The metres of the world in one of the player's.
    pub scale: f32,
}

impl Default for PlayerSettings {
    fn default() -> Self {
        Self {
            radius: 0.18,
            step_height: 0.3,
            max_slope: 45_f32.to_radians(),
            max_lean: 0.7,
            mass: 70.0,
            max_fling_speed: 8.0,
            scale: 1.0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Intent {
    /// Global, as the tick starts.
    pub head: Vec3,
    pub walk: Vec3,
    /// Upwards. It acts only on the ground.
    pub jump_speed: f32,
    /// Downwards.
    pub gravity: f32,
    /// While hands are on holds.
    pub climb: Option<Pull>,
}

/// What a tick does to the rig: a turn about the vertical through the feet as they were, then a shift.
#[derive(Clone, Copy, Debug, Default)]
pub struct RigMove {
    pub turn: f32,
    pub shift: Vec3,
}

#[derive(Default)]
pub struct Player {
    pub settings: PlayerSettings,
    /// What it has besides walking and riding: from a fall, a fling or a blow.
    pub velocity: Vec3,
    /// The middle of the column's bottom, which rests on the highest thing under it.
    pub(super) base: Vec3,
    pub(super) height: f32,
    pub(super) ground: Option<Ground>,
    /// That of the last ground that was not steep.
    pub(super) floor_height: f32,
    pub(super) ascent: Option<Ascent>,
    pub(super) eye: EyeHeight,
    /// How it means to move through its surroundings in this tick.
    pub(super) own_velocity: Vec3,
    pub(super) column: Column,
    pub(super) sole: Column,
    /// How far the ground under its middle is below `base`.
    pub(super) hollow: f32,
    is_newly_placed: bool,
    was_in_air: bool,
}

impl Player {
    pub fn place(&mut self, feet: Vec3) {
        let (column, sole) = (
            std::mem::take(&mut self.column),
            std::mem::take(&mut self.sole),
        );
        *self = Self {
            settings: self.settings,
            base: feet,
            floor_height: feet.y,
            is_newly_placed: true,
            column,
            sole,
            ..Self::default()
        };
        self.height = self.least_height();
    }

    /// The game has moved the rig a little, and with it the body.
    pub fn displace(&mut self, shift: Vec3) {
        (self.base, self.velocity) = (self.base + shift, Vec3::ZERO);
        (self.ground, self.is_newly_placed, self.floor_height) = (None, true, self.base.y);
    }

    /// For a body that is carried, which no roof keeps short.
    pub fn assume_height(&mut self, height: f32) {
        self.height = height.max(self.least_height());
    }

    /// Where the rig's floor is under the body.
    pub fn feet(&self) -> Vec3 {
        self.base + Vec3::Y * (self.eye.offset - self.hollow)
    }

    pub fn height(&self) -> f32 {
        self.height
    }

    /// A point just inside the top of the body, which is never in a wall.
    pub fn neck(&self) -> Vec3 {
        self.base + Vec3::Y * (self.height - 0.02 * self.settings.scale)
    }

    pub fn is_on_ground(&self) -> bool {
        self.ground.is_some()
    }

    /// As it is in a jump, which must come down again even where there is no ground.
    pub fn is_above_last_floor(&self) -> bool {
        self.velocity.y > 0.0 || self.base.y > self.floor_height + SKIN
    }

    /// Whether a crouching player would have level ground under them at `feet`, and room.
    pub fn can_stand_at(&mut self, terrain: Terrain, feet: Vec3) -> bool {
        let (lift, height) = (self.settings.lift(), 2.0 * self.least_height());
        let ground = self.find_ground(terrain, feet, lift, lift);
        let (shape, pose) = (
            &self.column.resize(self.settings.radius, lift, height).shape,
            Pose::from_translation(feet),
        );
        ground.is_some_and(|ground| self.settings.is_walkable(ground.normal))
            && terrain.iter().all(|(_, body, solidity)| {
                solidity <= Solidity::Bulky
                    || !are_within(shape, &pose, &body.collider, &body.pose, 0.0)
            })
    }

    pub fn step(&mut self, intent: &Intent, terrain: Terrain, dt: f32) -> RigMove {
        let (start, stature) = (self.feet(), intent.head.y - self.feet().y);
        let lean = (intent.head - self.base).with_y(0.0);
        let (turn, ride_velocity) = intent
            .climb
            .map_or_else(|| self.ride(terrain, dt), |pull| (pull.turn, Vec3::ZERO));
        if std::mem::replace(&mut self.was_in_air, self.ground.is_none()) {
            // What it has in common with the floor that it has landed on is now that floor's.
            let along = ride_velocity.with_y(0.0).normalize_or_zero();
            self.velocity -= along
                * self
                    .velocity
                    .dot(along)
                    .clamp(0.0, ride_velocity.dot(along).max(0.0));
        }
        let (lean, was_on_ground, carried) = (
            Quat::from_rotation_y(turn) * lean,
            self.ground.is_some(),
            self.base,
        );
        self.fit_height(terrain, stature);
        let (trailed, smooth_rise) = match intent.climb {
            Some(pull) => self.climb(terrain, lean, pull, dt),
            None => self.move_on_foot(intent, terrain, lean, dt),
        };
        self.own_velocity = intent.walk
            + self.velocity
            + (trailed / dt).clamp_length_max(3.0 * self.settings.scale);
        if was_on_ground && self.ground.is_none() && intent.climb.is_none() {
            self.velocity += ride_velocity;
        }
        self.ease_eye(terrain, carried, smooth_rise, dt);
        // What was stepped onto may sink or slide away, and the eased feet must not sink with it.
        let floor = self.base.y - self.hollow;
        self.eye.offset = self.eye.offset.max(start.y.min(floor) - floor);
        self.recover(terrain);
        let left = lean - trailed;
        RigMove {
            turn,
            shift: self.feet() - start - trailed + left.clamp_length_max(self.settings.max_lean)
                - left,
        }
    }

    pub(super) fn least_height(&self) -> f32 {
        (2.0 * self.settings.radius).max(self.settings.lift() + 0.05 * self.settings.scale)
    }

    /// Where the base ends after `motion`, with the legs raised by `lift`.
    pub(super) fn slide(
        &mut self,
        terrain: Terrain,
        lift: f32,
        motion: Vec3,
        sliding: Sliding,
    ) -> Vec3 {
        self.column
            .resize(self.settings.radius, lift, self.height)
            .slide(terrain, self.base, motion, sliding, None)
    }

    fn fit_height(&mut self, terrain: Terrain, stature: f32) {
        let growth = stature.max(self.least_height()) - self.height;
        self.height += if growth > SKIN {
            self.free_rise(terrain, self.base, growth)
        } else {
            growth.min(0.0)
        };
    }

    /// Returns how far it went after the head, and the part of its rise that the eye takes at once.
    fn move_on_foot(
        &mut self,
        intent: &Intent,
        terrain: Terrain,
        lean: Vec3,
        dt: f32,
    ) -> (Vec3, f32) {
        self.let_go(terrain);
        let mut smooth_rise = 0.0;
        if std::mem::take(&mut self.is_newly_placed) {
            smooth_rise -= self.base.y;
            self.land(terrain, self.settings.lift());
            smooth_rise += self.base.y;
        }
        let before = self.base;
        if lean.length() > self.settings.max_lean {
            self.walk(terrain, lean);
        } else if lean.length() > 10.0 * SHORTEST_MOVE {
            self.walk_with_care(terrain, lean);
        }
        let (trailed, before) = ((self.base - before).with_y(0.0), self.base);
        if self.ground.is_some() {
            let drift = self.velocity.with_y(0.0);
            self.velocity = drift
                .move_towards(Vec3::ZERO, BRAKING * self.settings.scale * dt)
                .with_y(intent.jump_speed);
            self.ground.take_if(|_| intent.jump_speed > 0.0);
        }
        let wanted = (intent.walk + self.velocity).with_y(0.0) * dt;
        self.walk(terrain, wanted);
        let blocked = (wanted - (self.base - before)).with_y(0.0);
        if blocked.length() > SKIN / 4.0 {
            self.velocity -= blocked.normalize() * self.velocity.dot(blocked.normalize()).max(0.0);
        }
        if self.ground.is_none() {
            smooth_rise += self.fall(terrain, intent.gravity, dt);
        }
        (trailed, smooth_rise)
    }

    /// Returns how far it rose.
    fn fall(&mut self, terrain: Terrain, gravity: f32, dt: f32) -> f32 {
        let before = self.base.y;
        self.velocity.y =
            (self.velocity.y - gravity * dt).max(-TERMINAL_SPEED * self.settings.scale);
        let rise = self.rise_under_roof(terrain, self.velocity.y * dt);
        let floor = (rise <= 0.0)
            .then(|| self.find_ground(terrain, self.base, 0.0, SKIN - rise))
            .flatten();
        match floor.filter(|floor| self.settings.is_walkable(floor.normal)) {
            Some(floor) => self.stand_on(floor),
            None => {
                self.base = self.slide(terrain, 0.0, Vec3::Y * rise, Sliding::Free);
                // A roof ends a jump. On a steep face the fall goes on, unless it is wedged.
                if (self.base.y - before).abs() < 0.2 * (self.velocity.y * dt).abs() {
                    self.velocity.y = 0.0;
                }
                self.land(terrain, 0.0);
            }
        }
        self.base.y - before
    }

    /// Stands on level ground that is at the feet or up to `rise` above them, unless it is going up.
    pub(super) fn land(&mut self, terrain: Terrain, rise: f32) {
        let ground = (self.velocity.y <= 0.0 || rise > 0.0)
            .then(|| self.find_ground(terrain, self.base, rise, 2.0 * SKIN))
            .flatten();
        if let Some(ground) = ground.filter(|ground| self.settings.is_walkable(ground.normal)) {
            self.stand_on(ground);
        }
    }

    /// Gets out of the walls that have moved into it, but never into another.
    fn recover(&mut self, terrain: Terrain) {
        let lift = self.ascent.map_or(
            if self.ground.is_some() {
                self.settings.lift()
            } else {
                0.0
            },
            |ascent| ascent.tuck,
        );
        for _ in 0..MAX_RECOVERIES {
            let (least, pose) = (self.least_height(), Pose::from_translation(self.base));
            let column = self.column.resize(
                self.settings.radius,
                lift.min(self.height - SKIN),
                self.height,
            );
            let walls = terrain
                .iter()
                .filter(|(.., solidity)| *solidity == Solidity::Wall);
            let overlaps = walls.filter_map(|(index, body, _)| {
                Some((
                    index,
                    nearest(&column.shape, &pose, &body.collider, &body.pose, 0.0)?,
                ))
            });
            let Some((index, gap)) = overlaps.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))
            else {
                return;
            };
            let depth = SKIN / 2.0 - gap.distance;
            if gap.normal.y < -0.7 {
                self.height = (self.height - depth).max(least);
                continue;
            }
            let push = (gap.normal * depth).clamp_length_max(self.settings.radius);
            self.base = column.slide(
                terrain,
                self.base,
                if self.ground.is_some() {
                    push.with_y(0.0)
                } else {
                    push
                },
                Sliding::Free,
                Some(index),
            );
        }
    }
}
