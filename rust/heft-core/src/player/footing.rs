//! Walking on the ground. The column moves with its legs raised by a step, and is then let down.

use glam::{Quat, Vec3};

use super::body::{Player, PlayerSettings};
use super::column::{SHORTEST_MOVE, Sliding};
use super::sight::FADE_DISTANCES;
use super::terrain::{Solidity, Terrain};
use crate::dynamics::BodyId;
use crate::math::Pose;

/// Lets a step of exactly `step_height` be taken, as a share of that.
const STEP_MARGIN: f32 = 1.03;
/// The places at which to look for the top of a rounded step, in steps' heights.
const LOOK_AHEAD: [f32; 4] = [0.25, 0.5, 0.75, 1.0];
/// Enough for a head that has come back from anywhere within a lean.
const MAX_STRIDES: f32 = 16.0;
/// The turns, in radians, by which the feet try to follow a head along an edge.
const EDGE_TURNS: [f32; 5] = [0.0, 0.8, -0.8, 1.3, -1.3];

#[derive(Clone, Copy, Debug)]
pub(super) struct Ground {
    pub id: BodyId,
    /// The body's, when the player last stood on it.
    pub pose: Pose,
    pub height: f32,
    pub normal: Vec3,
}

impl PlayerSettings {
    pub(super) fn lift(&self) -> f32 {
        self.step_height * STEP_MARGIN + 0.005 * self.scale
    }

    pub(super) fn is_walkable(&self, normal: Vec3) -> bool {
        normal.y > self.max_slope.cos() - 0.005
    }
}

impl Player {
    /// What the soles would meet at `at`, from `rise` above it to `drop` below.
    pub(super) fn find_ground(
        &mut self,
        terrain: Terrain,
        at: Vec3,
        rise: f32,
        drop: f32,
    ) -> Option<Ground> {
        let sole = &self
            .sole
            .resize(self.settings.radius, 0.0, 0.01 * self.settings.scale)
            .shape;
        let (from, motion) = (at + Vec3::Y * rise, Vec3::NEG_Y * (rise + drop));
        // A light plank is kicked where it lies on a floor, and walked on where it spans a gap.
        let is_wide = |index: usize, _| terrain.bodies[index].radius() > 2.0 * self.settings.radius;
        let (index, hit) = terrain
            .cast(sole, from, motion, |_, solidity| {
                solidity > Solidity::Clutter
            })
            .or_else(|| {
                terrain
                    .cast(sole, from, motion, is_wide)
                    .filter(|_| self.ground.is_some())
            })?;
        let body = &terrain.bodies[index];
        Some(Ground {
            id: body.id,
            pose: body.pose,
            height: from.y + motion.y * hit.fraction,
            normal: hit.gap.normal,
        })
    }

    pub(super) fn stand_on(&mut self, ground: Ground) {
        (self.base.y, self.ground) = (ground.height, Some(ground));
        if self.settings.is_walkable(ground.normal) {
            self.floor_height = ground.height;
        }
    }

    /// Moves by a level `motion`, on the ground or off it.
    pub(super) fn walk(&mut self, terrain: Terrain, motion: Vec3) {
        let count = (motion.length() / (self.settings.radius / 2.0))
            .ceil()
            .clamp(1.0, MAX_STRIDES);
        for _ in 0..count as usize {
            match self.ground {
                Some(_) => self.stride(terrain, motion / count),
                None => self.base = self.slide(terrain, 0.0, motion / count, Sliding::Level),
            }
        }
    }

    /// As [`Self::walk`], but along an edge and not over it.
    pub(super) fn walk_with_care(&mut self, terrain: Terrain, motion: Vec3) {
        let before = (self.base, self.ground, self.floor_height);
        let short = motion.clamp_length_max(self.settings.radius / 2.0);
        let along_edge = EDGE_TURNS.map(|turn| {
            Quat::from_rotation_y(turn) * short * turn.cos() * if turn == 0.0 { 0.25 } else { 0.5 }
        });
        for attempt in [motion].into_iter().chain(along_edge) {
            self.walk(terrain, attempt);
            if self.ground.is_some() || before.1.is_none() {
                return;
            }
            (self.base, self.ground, self.floor_height) = before;
        }
    }

    fn stride(&mut self, terrain: Terrain, mut motion: Vec3) {
        let lift = self.settings.lift();
        for _ in 0..3 {
            let end = self.slide(terrain, lift, motion, Sliding::Level);
            let Some(ground) = self.find_ground(terrain, end, lift, lift) else {
                (self.base, self.ground) = (end, None);
                return;
            };
            let (rise, is_firm) = (
                ground.height - self.base.y,
                self.is_firm(terrain, end, &ground),
            );
            if is_firm && self.has_headroom(terrain, end, rise) {
                self.base = end;
                return self.stand_on(ground);
            }
            if !is_firm && rise <= 0.0 {
                (self.base, self.ground) = (end, None);
                return;
            }
            let away = ground.normal.with_y(0.0).normalize_or_zero();
            if motion.dot(away) > -SHORTEST_MOVE {
                return;
            }
            motion = motion.reject_from_normalized(away);
        }
    }

    /// A steep face bears the player only if it is the side of something no higher than a step.
    fn is_firm(&mut self, terrain: Terrain, at: Vec3, ground: &Ground) -> bool {
        let (settings, uphill) = (
            self.settings,
            -ground.normal.with_y(0.0).normalize_or_zero(),
        );
        let (from, lift) = (at.with_y(self.floor_height), settings.lift());
        settings.is_walkable(ground.normal)
            || LOOK_AHEAD.into_iter().any(|share| {
                let ahead = uphill * share * settings.step_height;
                let sole = &self
                    .sole
                    .resize(settings.radius, 0.0, 0.01 * settings.scale)
                    .shape;
                terrain
                    .cast(sole, from + Vec3::Y * lift, ahead, |_, solidity| {
                        solidity > Solidity::Clutter
                    })
                    .is_none()
                    && self
                        .find_ground(terrain, from + ahead, lift, lift)
                        .is_some_and(|top| {
                            settings.is_walkable(top.normal) && top.height >= ground.height
                        })
            })
    }

    fn has_headroom(&mut self, terrain: Terrain, at: Vec3, rise: f32) -> bool {
        rise < 1e-3 || self.free_rise(terrain, at, rise) >= rise
    }

    /// Cuts a rise short where the eyes would come so near a roof that the view fades.
    pub(super) fn rise_under_roof(&mut self, terrain: Terrain, rise: f32) -> f32 {
        let margin = FADE_DISTANCES[1] * self.settings.scale;
        if rise > 0.0 {
            (self.free_rise(terrain, self.base, rise + margin) - margin).max(0.0)
        } else {
            rise
        }
    }

    /// How far up from `at` the column can go, to at most `most`.
    pub(super) fn free_rise(&mut self, terrain: Terrain, at: Vec3, most: f32) -> f32 {
        let crown = &self
            .column
            .resize(
                self.settings.radius,
                self.height - 0.01 * self.settings.scale,
                self.height,
            )
            .shape;
        let hit = terrain.cast(crown, at, Vec3::Y * most, |_, solidity| {
            solidity > Solidity::Bulky
        });
        hit.map_or(most, |(_, hit)| most * hit.fraction)
    }
}
