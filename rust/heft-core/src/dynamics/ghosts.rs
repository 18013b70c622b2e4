//! Finds the fixed bodies that would trip a held one in the engine, though its path is clear.
//!
//! Jolt makes a contact with anything within 2 cm, and lets nothing cross that contact's plane.
//! At the edge of the next floor tile, or the mouth of a slot, the plane lies across the path.

use super::body::{BodyId, Role};
use super::contact::Pair;
use super::scene::{Scene, Step};
use crate::geometry::each_close_pair;

/// Jolt's distance, and a little more.
const CONTACT_DISTANCE: f32 = 0.022;
/// Jolt rounds the edges of a box by up to 4 cm, so the plane is slanted until a body is past that.
const ROUNDED_EDGE: f32 = 0.05;
/// Its plane is not quite Heft's, so crossing this share of the gap in a tick counts.
const CROSSING_SHARE: f32 = 0.5;
/// A body with more pieces so near is a mesh, whose inner edges the engine smooths by itself.
const MAX_PIECES: usize = 8;

impl Scene {
    /// The pairs of a driven body and a fixed one that the engine should leave alone in this step.
    /// Any engine would fight itself over a squeezed body, but only one that `looks_ahead` has ghosts.
    pub fn pairs_to_except(&self, looks_ahead: bool) -> impl Iterator<Item = [BodyId; 2]> {
        let is_held_in_level = |pair: &Pair| {
            self.bodies[pair.bodies[0]].drive.is_some()
                && self.bodies[pair.bodies[1]].role == Role::Fixed
        };
        let is_excepted = move |pair: &Pair| {
            is_held_in_level(pair) && (pair.is_squeezed || (looks_ahead && pair.is_ghost))
        };
        (0..self.pairs.len())
            .filter(move |index| is_excepted(&self.pairs[*index]))
            .map(|index| self.ids(index))
    }

    /// Call after the impulses are stored.
    pub(super) fn find_ghosts(&mut self, step: &mut Step) {
        for index in 0..self.pairs.len() {
            let [a, b] = self.pairs[index].bodies.map(|index| &self.bodies[index]);
            let travel = a.velocity.linear.distance(b.velocity.linear) * step.dt;
            if a.drive.is_none() || b.role != Role::Fixed || travel < 1e-4 {
                continue;
            }
            let mut is_ghost = false;
            if let Some(slid) = step.cache.slide([a.id, b.id], travel) {
                is_ghost = slid < ROUNDED_EDGE;
            } else {
                let mut tests = 0;
                each_close_pair(
                    (&a.collider, &a.pose),
                    (&b.collider, &b.pose),
                    CONTACT_DISTANCE,
                    |pieces| {
                        let gap = pieces.gap;
                        let closing =
                            (b.velocity_at(gap.point) - a.velocity_at(gap.point)).dot(gap.normal);
                        is_ghost = gap.distance > 0.0
                            && (closing * step.dt > CROSSING_SHARE * gap.distance
                                || a.supports.contain(&gap));
                        tests += 1;
                        !is_ghost && tests < MAX_PIECES
                    },
                );
            }
            self.pairs[index].is_ghost = is_ghost && self.is_confirmed(index, step);
        }
    }
}
