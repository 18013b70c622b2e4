//! The contacts that are there as a tick begins.

use glam::Vec3;

use super::body::{Body, Role};
use super::cache::MAX_POINTS;
use super::contact::Contact;

use super::scene::{Scene, Step};
use crate::geometry::{GRAZE, Gap, PieceContact, SKIN, each_close_pair};

/// The share of a missing skin that is won back in a tick. All of it at once would overshoot.
const BAUMGARTE: f32 = 0.4;
/// In m/s. Faster recovery from a deep overlap would launch things.
const MAX_RECOVERY_SPEED: f32 = 0.3;
/// In a close fit a body has no skin, since winning one back on both sides would take endless
/// force. It may come this close, and is pushed back only from as far inside.
const FIT_SLOP: f32 = 1.25 * GRAZE;
/// A loose body has no skin either, and settles this deep. Godot Physics then has a contact at each
/// of its corners, without which whatever is stacked on it would tip it.
const LOOSE_DEPTH: f32 = 0.0007;
/// A thinner one settles by only this share of its thickness.
const LOOSE_DEPTH_SHARE: f32 = 0.02;
/// The share of its impulses that a body in a close fit starts from. Opposite contacts could
/// otherwise go on pressing on each other for ever, and their friction would lock it.
const FIT_WARM_START: f32 = 0.5;
/// Below this cosine two normals oppose each other. Three that surround a peg are at -0.5.
const OPPOSED: f32 = -0.3;
/// Beyond this many pieces in contact, their nearest points alone cover the patch.
const MAX_MANIFOLDS: usize = 16;

/// A place where the two bodies of a pair are near each other.
#[derive(Clone, Copy)]
pub(super) struct NearPoint {
    pair: usize,
    gap: Gap,

    /// If not, it only shows how much room there is.
    is_contact: bool,
    /// Whether it overlaps, and so does the opposite side.
    is_squeezed: bool,
    /// How unlike it is to the points that have been kept.
    score: f32,
}

impl Scene {
    /// For the pairs from `first` on, which are all of one body.
    pub(super) fn add_resting_contacts(&mut self, body: usize, first: usize, step: &mut Step) {
        let mut points = std::mem::take(&mut self.near_points);
        points.clear();
        for pair in first..self.pairs.len() {
            let known = points.len();
            self.find_near_points(pair, &mut points, step);
            if points.len() > known && !self.is_confirmed(pair, step) {
                points.truncate(known);
            }
        }
        if self.bodies[body].role == Role::Driven && self.is_hemmed_in(body, &points) {
            self.bodies[body].is_in_fit = true;
            step.cache.store_fit(self.bodies[body].id);
        }
        points.retain(|point| point.is_contact);
        self.find_squeezed(body, &mut points);
        for points in points.chunk_by_mut(|a, b| a.pair == b.pair) {
            let is_in_fit = self.bodies[body].is_in_fit && !self.pairs[points[0].pair].is_loose;
            // Anywhere else, four corners on each of two faces are enough.
            let kept = keep_spread(
                points,
                if is_in_fit {
                    MAX_POINTS
                } else {
                    MAX_POINTS / 2
                },
            );
            self.add_contacts(&points[..kept], step);
        }
        self.near_points = points;
    }

    fn find_near_points(&mut self, pair: usize, points: &mut Vec<NearPoint>, step: &Step) {
        let (cached, is_loose) = (step.cache.get(self.ids(pair)), self.pairs[pair].is_loose);
        let [a, b] = self.pairs[pair].bodies.map(|index| &self.bodies[index]);
        let is_bouncing = cached.is_some_and(|cached| cached.bounce_speed > 0.0);
        let is_in_fit = !is_loose && (a.is_in_fit || b.is_in_fit);
        // In a fit it looks further, so that it does not lose sight of one side by lying on the other.
        let within = match (is_bouncing, is_in_fit) {
            (true, _) => 10.0 * SKIN,
            (_, true) => 4.0 * SKIN,
            _ => 2.0 * SKIN,
        };
        let supports = a.supports_against(b);
        let mut manifolds = 0;
        let visit = |pieces: PieceContact| {
            self.budget.spend_on_tests(2);
            let velocity = a.velocity_at(pieces.gap.point) - b.velocity_at(pieces.gap.point);
            let seam = pieces.across_seam(supports, velocity);
            let gap = seam.unwrap_or(pieces.gap);
            // Outside the skin only what pressed before counts.
            let pressed = cached.is_some_and(|cached| cached.has_impulse_along(gap.normal))
                || (!supports.is_empty() && a.supports.contain(&gap));
            let is_contact = (pressed || gap.distance < 0.9 * SKIN)
                && (is_loose || is_bouncing || seam.is_some() || !pieces.would_pass(velocity));
            let mut add = |gap| {
                points.push(NearPoint {
                    pair,
                    gap,
                    is_contact,
                    is_squeezed: false,
                    score: 0.0,
                })
            };
            if is_contact && seam.is_none() && manifolds < MAX_MANIFOLDS {
                manifolds += 1;
                self.manifold.each_point(&pieces, add);
            } else {
                add(gap);
            }
            true
        };
        each_close_pair(
            (&a.collider, &a.pose),
            (&b.collider, &b.pose),
            within,
            visit,
        );
    }

    /// Whether there are things on opposite sides of the body, other than loose ones.
    fn is_hemmed_in(&self, body: usize, points: &[NearPoint]) -> bool {
        let normals = (points.iter()).filter_map(|point| self.normal_towards(body, point));
        let most_against =
            |normal: Vec3| (normals.clone()).min_by(|a, b| a.dot(normal).total_cmp(&b.dot(normal)));
        let second = normals.clone().next().and_then(most_against);
        second
            .and_then(|second| Some(most_against(second)?.dot(second)))
            .is_some_and(|cosine| cosine < OPPOSED)
    }

    /// `None` for a pair with a loose body.
    fn normal_towards(&self, body: usize, point: &NearPoint) -> Option<Vec3> {
        let pair = &self.pairs[point.pair];
        (!pair.is_loose)
            .then_some(point.gap.normal * if pair.bodies[0] == body { 1.0 } else { -1.0 })
    }

    /// A body that was placed in too tight a hole has nowhere to be pushed out to, and slides as it is.
    fn find_squeezed(&self, body: usize, points: &mut [NearPoint]) {
        let overlap = |point: &NearPoint| {
            self.normal_towards(body, point)
                .filter(|_| self.bodies[body].is_in_fit && point.gap.distance < -FIT_SLOP)
        };
        for index in 0..points.len() {
            points[index].is_squeezed = overlap(&points[index]).is_some_and(|normal| {
                points
                    .iter()
                    .filter_map(overlap)
                    .any(|other| other.dot(normal) < OPPOSED)
            });
        }
    }

    fn add_contacts(&mut self, points: &[NearPoint], step: &Step) {
        let (pair, first) = (points[0].pair, self.contacts.len());
        let (indices, is_loose) = (self.pairs[pair].bodies, self.pairs[pair].is_loose);
        let [a, b]: [&Body; 2] = indices.map(|index| &self.bodies[index]);
        let cached = step.cache.get([a.id, b.id]);
        let bounce_speed = cached.map_or(0.0, |cached| cached.bounce_speed);
        let recovers = a.role == Role::Driven || b.role == Role::Driven;
        let is_in_fit = !is_loose && (a.is_in_fit || b.is_in_fit);
        let (closest, deepest) = if is_loose {
            let depth = (LOOSE_DEPTH_SHARE * Body::loose_thickness([a, b])).min(LOOSE_DEPTH);
            (-depth, -2.0 * depth - FIT_SLOP)
        } else if is_in_fit {
            (FIT_SLOP, -FIT_SLOP)
        } else {
            (SKIN, SKIN)
        };
        for point in points {
            let missing = if recovers && !point.is_squeezed {
                (deepest - point.gap.distance).max(0.0)
            } else {
                0.0
            };
            let recovery = (missing * BAUMGARTE / step.dt).min(MAX_RECOVERY_SPEED);
            // The last of the way is taken in steps that the sweep lets through.
            let room =
                (point.gap.distance - closest).min((point.gap.distance - FIT_SLOP).max(GRAZE));
            let mut contact = Contact::new(pair, [a, b], &[a.pose, b.pose], point.gap);
            contact.is_resting = true;
            contact.min_normal_speed = match bounce_speed > 0.0 {
                true => bounce_speed,
                false => (-room / step.dt).min(recovery),
            };
            self.contacts.push(contact);
            self.pairs[pair].is_squeezed |= point.is_squeezed;
        }
        let Some(cached) = cached else { return };
        let share = if is_in_fit { FIT_WARM_START } else { 1.0 };
        cached.warm_start(&mut self.contacts[first..], share);
        for index in indices.into_iter().filter(|_| cached.impulse() > 0.0) {
            let body = &mut self.bodies[index];
            if body.role == Role::Dynamic && !std::mem::replace(&mut body.swept, true) {
                self.queue.push(index);
            }
        }
    }
}

/// Moves the deepest point, and those least like the ones before them, to the front. Returns how
/// many. A box on a fine mesh would otherwise have hundreds.
fn keep_spread(points: &mut [NearPoint], most: usize) -> usize {
    points
        .iter_mut()
        .for_each(|point| point.score = -point.gap.distance);
    for kept in 0..points.len().min(most) {
        let best =
            (kept..points.len()).max_by(|a, b| points[*a].score.total_cmp(&points[*b].score));
        match best {
            Some(best) if kept == 0 || points[best].score > SKIN => points.swap(kept, best),
            _ => return kept,
        }
        let (last, deepest) = (points[kept].gap, points[0].gap.distance);
        for point in &mut points[kept + 1..] {
            let unlike =
                point.gap.point.distance(last.point) + 0.2 * point.gap.normal.distance(last.normal);
            // A point that has room to spare matters less.
            let unlike = unlike * SKIN / (SKIN + 4.0 * (point.gap.distance - deepest));
            point.score = if kept == 0 {
                unlike
            } else {
                point.score.min(unlike)
            };
        }
    }
    points.len().min(most)
}
