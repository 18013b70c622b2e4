//! Whether a head or a hand, which nothing can stop, has gone through a wall.

use glam::Vec3;

use super::terrain::{Solidity, Terrain};
use crate::geometry::nearest_to_point;

/// The view is black within the first distance of a wall, which covers both eyes and their near
/// planes, and clear beyond the second, which is less than the body's radius.
pub(super) const FADE_DISTANCES: [f32; 2] = [0.075, 0.14];
/// No head or hand goes further in a tick.
const LONGEST_MOVE: f32 = 0.5;
/// A point of entry that is left further behind than this moves along the wall.
const LONGEST_TRAIL: f32 = 0.12;
/// It stays this far from the wall, so that a line from it does not start inside.
const STAND_OFF: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default)]
pub struct WallCrossing {
    /// Where it was last on the player's side of every wall.
    pub last_clear: Vec3,
    pub is_past: bool,
}

impl WallCrossing {
    pub fn new(neck: Vec3) -> Self {
        Self {
            last_clear: neck,
            is_past: false,
        }
    }

    /// A point is clear if it is in sight of the neck or of its own last clear place, since an arm
    /// bends round corners.
    pub fn follow(&mut self, point: Vec3, neck: Vec3, terrain: Terrain, scale: f32) {
        let wall = terrain.ray(neck, point, Solidity::Heavy);
        let distance = self.last_clear.distance(point) / scale;
        self.is_past = wall.is_some()
            && !(distance < LONGEST_MOVE
                && terrain
                    .ray(self.last_clear, point, Solidity::Heavy)
                    .is_none());
        match wall.filter(|_| self.is_past) {
            Some(_) if distance < LONGEST_TRAIL => {}
            Some(wall) => self.last_clear = wall.move_towards(neck, STAND_OFF * scale),
            None => self.last_clear = point,
        }
    }
}

/// From 0 for a clear view to 1 for none, for a head that is not past a wall.
pub fn view_fade(head: Vec3, terrain: Terrain, scale: f32) -> f32 {
    let [black, clear] = FADE_DISTANCES.map(|distance| distance * scale);
    let walls = terrain
        .iter()
        .filter(|(.., solidity)| *solidity >= Solidity::Heavy);
    let gaps =
        walls.filter_map(|(_, body, _)| nearest_to_point(head, &body.collider, &body.pose, clear));
    gaps.map(|gap| ((clear - gap.distance) / (clear - black)).min(1.0))
        .fold(0.0, f32::max)
}
