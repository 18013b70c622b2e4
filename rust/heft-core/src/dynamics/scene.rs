//! One island for one tick: solve, sweep the result, add what it hit, repeat.

use rustc_hash::FxHashSet;

use super::articulation::Articulation;
use super::body::{Body, BodyId, Role};
use super::budget::Budget;
use super::cache::{ContactCache, Impact};
use super::contact::{Contact, Pair};
use super::filter::PairFilter;
use super::heaps::HeapMember;
use super::joint::Joint;
use super::resting::NearPoint;
use crate::geometry::Manifold;
use crate::math::Velocity;

/// Each round adds the first hit of each pair. A blade in a corner needs a few.
const MAX_ROUNDS: usize = 8;
/// These are played whatever they cost: one finds a hit, and the next what that pushes against.
const MIN_ROUNDS: usize = 2;

/// What a solve is given.
pub(super) struct Step<'a> {
    pub dt: f32,
    pub cache: &'a mut ContactCache,
    pub filter: &'a mut dyn PairFilter,
}

/// Refilled every tick. Once grown, it allocates nothing, unless it needs a tree.
#[derive(Default)]
pub struct Scene {
    pub(super) bodies: Vec<Body>,
    pub(super) count: usize,
    pub(super) pairs: Vec<Pair>,
    pub(super) paired: FxHashSet<[usize; 2]>,
    pub(super) contacts: Vec<Contact>,
    pub(super) budget: Budget,
    pub(super) articulation: Articulation,
    /// Memory for the phases of a solve.
    pub(super) queue: Vec<usize>,
    pub(super) near_points: Vec<NearPoint>,
    pub(super) manifold: Manifold,
    pub(super) heap: Vec<HeapMember>,
    pub(super) pressed: Vec<(usize, Velocity)>,

    impacts: Vec<Impact>,
}

impl Scene {
    pub fn clear(&mut self) {
        self.count = 0;
        self.articulation.joints.clear();
    }

    /// The joints of a tree are solved fastest if they are added from its leaves inward.
    pub fn add_joint(&mut self, joint: Joint) {
        self.articulation.joints.push(joint);
    }

    pub fn joints(&self) -> &[Joint] {
        &self.articulation.joints
    }

    /// Adds a fixed body with no shape on layer 1, to be filled in.
    pub fn add(&mut self, id: BodyId) -> &mut Body {
        if self.count == self.bodies.len() {
            self.bodies.push(Body::default());
        }
        self.count += 1;
        let body = &mut self.bodies[self.count - 1];
        body.reset(id);
        body
    }

    /// Adds a copy of a body, without its rows.
    pub fn add_copy(&mut self, body: &Body) {
        self.add(body.id).copy_from(body);
    }

    pub fn bodies(&self) -> &[Body] {
        &self.bodies[..self.count]
    }

    pub fn bodies_mut(&mut self) -> &mut [Body] {
        &mut self.bodies[..self.count]
    }

    /// The contacts that began in the last solve.
    pub fn impacts(&self) -> &[Impact] {
        &self.impacts
    }

    /// Those of one body, each with that body first.
    pub fn impacts_of(&self, body: BodyId) -> impl Iterator<Item = Impact> {
        self.impacts
            .iter()
            .filter_map(move |impact| match impact.bodies {
                [a, _] if a == body => Some(*impact),
                [a, b] if b == body => Some(Impact {
                    bodies: [b, a],
                    normal: -impact.normal,
                    ..*impact
                }),
                _ => None,
            })
    }

    /// The bodies that were touching in the last solve.
    pub fn touching(&self) -> impl Iterator<Item = [BodyId; 2]> {
        self.contacts.iter().map(|contact| self.ids(contact.pair))
    }

    /// The work of the last solve, in steps of one contact.
    pub fn work(&self) -> usize {
        self.budget.spent
    }

    /// Sets every body's `velocity` so that no swept body passes into anything within `dt`.
    pub fn solve(&mut self, dt: f32, cache: &mut ContactCache, filter: &mut dyn PairFilter) {
        self.pairs.clear();
        self.paired.clear();
        self.contacts.clear();
        self.impacts.clear();

        self.budget = Budget::default();
        for body in self.bodies_mut() {
            body.begin_solve(cache, dt);
        }
        let step = &mut Step { dt, cache, filter };
        self.articulation
            .begin(&mut self.bodies[..self.count], step.cache, dt);
        self.find_pairs(step);
        self.guard_heaps(step);
        if !self.refine(step) {
            self.solve_velocities(dt);
            self.find_pairs(step);
            self.shorten_paths(step);
        }
        if !self.articulation.is_empty() {
            self.articulation.finish(&mut self.bodies, step.cache, dt);
        }
        self.store_impulses(step);
        self.find_ghosts(step);
    }

    pub(super) fn ids(&self, pair: usize) -> [BodyId; 2] {
        self.pairs[pair].bodies.map(|index| self.bodies[index].id)
    }

    pub(super) fn is_confirmed(&mut self, pair: usize, step: &mut Step) -> bool {
        let pair = &mut self.pairs[pair];
        if pair.confirmed.is_none()
            && let Ok([a, b]) = self.bodies.get_disjoint_mut(pair.bodies)
        {
            pair.confirmed = Some(!step.filter.is_excepted(a.id, b.id));
            step.filter.describe_material(a);
            step.filter.describe_material(b);
            pair.material =
                (a.material.unwrap_or_default()).against(b.material.unwrap_or_default());
        }
        pair.confirmed == Some(true)
    }

    /// Returns whether it reached velocities that hit nothing.
    fn refine(&mut self, step: &mut Step) -> bool {
        for round in 0..MAX_ROUNDS {
            if round >= MIN_ROUNDS && self.budget.is_spent() {
                break;
            }
            let known = self.contacts.len();
            if known > 0
                || !self.articulation.is_empty()
                || self.bodies().iter().any(|body| !body.rows.is_empty())
            {
                self.solve_velocities(step.dt);
                self.find_pairs(step);
            }
            if self.contacts.len() == known || self.budget.is_spent() {
                self.add_swept_contacts(step);
            }
            if self.contacts.len() == known {
                return true;
            }
        }
        false
    }

    fn store_impulses(&mut self, step: &mut Step) {
        self.contacts.sort_unstable_by_key(|contact| contact.pair);
        for contacts in self.contacts.chunk_by(|a, b| a.pair == b.pair) {
            let (pair, ids) = (&self.pairs[contacts[0].pair], self.ids(contacts[0].pair));
            let pressing = || {
                contacts
                    .iter()
                    .filter(|contact| contact.normal_impulse > 0.0)
            };
            let Some(hardest) =
                pressing().max_by(|x, y| x.normal_impulse.total_cmp(&y.normal_impulse))
            else {
                step.cache.keep_alive(ids);
                continue;
            };
            let speed = hardest.closing_speed.max(0.0);
            let is_fixed = self.bodies[pair.bodies[1]].role == Role::Fixed;
            // The next tile of a floor is the same surface, and so no impact and no bounce.
            let slides_on = is_fixed && step.cache.is_on_surface(ids[0], &hardest.gap);
            let bounce = if slides_on { 0.0 } else { pair.material.bounce };
            if step.cache.store(ids, pressing(), speed, bounce, slides_on) {
                self.impacts.push(Impact {
                    bodies: ids,
                    point: hardest.gap.point,
                    normal: hardest.gap.normal,
                    speed,
                    impulse: hardest.stopping_impulse(contacts, pair, &self.bodies)
                        * (1.0 + bounce),
                    resting: contacts.iter().any(|contact| contact.is_resting),
                });
            }
            if is_fixed {
                step.cache.store_surfaces(ids[0], pressing());
            }
            let force = pressing()
                .map(|contact| contact.normal_impulse)
                .sum::<f32>()
                / step.dt;
            for body in pair.bodies {
                self.bodies[body].pressure += force;
            }
        }
    }
}
