//! The player's shape, and how it slides. Its bottom is flat, so that an edge either is under it or
//! stops it. A capsule would ride up a wall's edge, and roll off a ledge.

use std::f32::consts::TAU;

use glam::Vec3;

use super::terrain::{Solidity, Terrain};
use crate::geometry::{Collider, SKIN, nearest};
use crate::math::Pose;

/// Its flat sides are within 2% of its radius.
const SIDES: usize = 16;
/// A corner of three faces, and one to spare.
const MAX_SLIDES: usize = 4;
/// A face whose normal is more upright than this is a floor or a ceiling, and has no side to it.
const LEVEL_NORMAL: f32 = 0.9999;
/// A shorter move is rounding.
pub(super) const SHORTEST_MOVE: f32 = 1e-5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sliding {
    /// Every face counts as upright, so that nothing is climbed.
    Level,
    Free,
}

#[derive(Default)]
pub(super) struct Column {
    pub shape: Collider,
    size: [f32; 3],
}

impl Column {
    /// `bottom` and `top` are heights above the origin.
    pub fn resize(&mut self, radius: f32, bottom: f32, top: f32) -> &Self {
        if std::mem::replace(&mut self.size, [radius, bottom, top]) != self.size {
            let rim = (0..SIDES).flat_map(|side| {
                let (sin, cos) = (TAU * side as f32 / SIDES as f32).sin_cos();
                [bottom, top].map(|height| Vec3::new(radius * cos, height, radius * sin))
            });
            self.shape.clear();
            self.shape.add_hull(rim, 0.0);
        }
        self
    }

    /// Where it ends after sliding along whatever blocks it, but for the body `passed`.
    pub fn slide(
        &self,
        terrain: Terrain,
        mut from: Vec3,
        motion: Vec3,
        sliding: Sliding,
        passed: Option<usize>,
    ) -> Vec3 {
        let blocks = |index, solidity| solidity > Solidity::Clutter && Some(index) != passed;
        let mut planes = Planes {
            left: motion,
            last_normal: None,
            sliding,
        };
        // A sweep lets a shape that starts this close sink in a little, which would add up.
        for (_, body, _) in terrain
            .iter()
            .filter(|(index, _, solidity)| blocks(*index, *solidity) && motion != Vec3::ZERO)
        {
            nearest(
                &self.shape,
                &Pose::from_translation(from),
                &body.collider,
                &body.pose,
                SKIN,
            )
            .inspect(|gap| planes.clip(gap.normal));
        }
        for _ in 0..MAX_SLIDES {
            if planes.left.length() < SHORTEST_MOVE || planes.left.dot(motion) < 0.0 {
                break;
            }
            let Some((_, hit)) = terrain.cast(&self.shape, from, planes.left, blocks) else {
                return from + planes.left;
            };
            let share =
                (hit.fraction - SKIN / 4.0 / planes.left.dot(hit.gap.normal).abs()).max(0.0);
            from += planes.left * share;
            planes.left *= 1.0 - share;
            planes.clip(hit.gap.normal);
        }
        from
    }
}

/// What is left of a move, after the faces that it has met.
struct Planes {
    left: Vec3,
    last_normal: Option<Vec3>,
    sliding: Sliding,
}

impl Planes {
    fn clip(&mut self, normal: Vec3) {
        let normal = match self.sliding {
            Sliding::Level if normal.y.abs() > LEVEL_NORMAL => return,
            Sliding::Level => normal.with_y(0.0).normalize(),
            Sliding::Free => normal,
        };
        let before = self.left;
        self.left -= normal * before.dot(normal).min(0.0);
        if let Some(last) = self
            .last_normal
            .filter(|last| self.left.dot(*last) < -SHORTEST_MOVE)
        {
            self.left = before.project_onto_normalized(last.cross(normal).normalize_or(Vec3::Y));
        }
        self.last_normal = Some(normal)
            .filter(|_| self.left != before)
            .or(self.last_normal);
    }
}
