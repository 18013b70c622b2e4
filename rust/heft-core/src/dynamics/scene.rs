//! One island for one tick: solve, sweep the result, add what it hit, repeat.

use super::body::{Body, BodyId, Material, Role};
use super::cache::{ContactCache, Impact, MAX_POINTS};
use super::contact::{Contact, Pair};
use super::filter::PairFilter;
use crate::geometry::{Gap, Manifold, SKIN, each_close_pair, sweep, sweep_pair};

/// Each round adds the first hit of each pair. A blade in a corner needs a few.
const MAX_ROUNDS: usize = 8;
/// Warm-started contacts converge in a few, so this bounds only a jam.
const MAX_ITERATIONS: usize = 40;
/// Friction can wedge a body and never settle. The iterations after these only keep it out.
const FRICTION_ITERATIONS: usize = 28;
/// A drive's strength is linearised about the last result, which is close by the second pass.
const MAX_RELINEARIZATIONS: usize = 4;
/// Shortening one path can put it in the way of another. The second half stops bodies outright.
const MAX_SHORTENINGS: usize = 6;
/// In m/s. An iteration that changes less moves nothing by more than a micrometre in a tick.
const CONVERGED: f32 = 1e-4;
/// The share of a missing skin that is won back in a tick. All of it at once would overshoot.
const BAUMGARTE: f32 = 0.4;
/// In m/s. Faster recovery from a deep overlap would launch things.
const MAX_RECOVERY_SPEED: f32 = 0.3;

type Filter<'a> = &'a mut dyn PairFilter;

/// Refilled every tick. Once grown, it allocates nothing.
#[derive(Default)]
pub struct Scene {
    bodies: Vec<Body>,
    count: usize,
    pairs: Vec<Pair>,
    contacts: Vec<Contact>,
    /// Contacts before this index were there as the tick began, unless a loose body joined later.
    resting_count: usize,
    gaps: Vec<Gap>,
    manifold: Manifold,
    impacts: Vec<Impact>,
}

impl Scene {
    pub fn clear(&mut self) {
        self.count = 0;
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

    /// Sets every body's `velocity` so that no swept body passes into anything within `dt`.
    pub fn solve(&mut self, dt: f32, cache: &mut ContactCache, filter: Filter) {
        self.pairs.clear();
        self.contacts.clear();
        self.impacts.clear();
        for body in self.bodies_mut() {
            (body.swept, body.pressure, body.touching) = (false, 0.0, false);
            body.prepare(dt);
        }
        for index in 0..self.count {
            if matches!(self.bodies[index].role, Role::Driven | Role::Guided) {
                self.start_sweeping(index, dt, cache, filter);
            }
        }
        self.resting_count = self.contacts.len();
        let mut clear = false;
        for _ in 0..MAX_ROUNDS {
            self.solve_constraints(dt);
            let known = self.contacts.len();
            self.sweep_pushed_bodies(dt, cache, filter);
            if self.contacts.len() == known {
                self.add_swept_contacts(dt, filter);
            }
            clear = self.contacts.len() == known;
            if clear {
                break;
            }
        }
        if !clear {
            self.solve_constraints(dt);
            self.shorten_paths(dt, filter);
        }
        self.store_impulses(dt, cache);
    }

    fn ids(&self, pair: usize) -> [BodyId; 2] {
        self.pairs[pair].bodies.map(|index| self.bodies[index].id)
    }

    fn is_confirmed(&mut self, pair: usize, filter: Filter) -> bool {
        let pair = &mut self.pairs[pair];
        if pair.confirmed.is_none()
            && let Ok([a, b]) = self.bodies.get_disjoint_mut(pair.bodies)
        {
            pair.confirmed = Some(!filter.is_excepted(a.id, b.id));
            filter.describe_material(a);
            filter.describe_material(b);
            pair.material =
                (a.material.unwrap_or_default()).against(b.material.unwrap_or_default());
        }
        pair.confirmed == Some(true)
    }

    fn start_sweeping(&mut self, index: usize, dt: f32, cache: &ContactCache, filter: Filter) {
        self.bodies[index].swept = true;
        for other in 0..self.count {
            let (a, b) = (&self.bodies[index], &self.bodies[other]);
            if b.swept {
                continue;
            }
            // The same order every tick, or remembered impulses would be for the wrong body.
            let swap = b.role != Role::Fixed && b.id < a.id;
            let (bodies, a, b) = if swap {
                ([other, index], b, a)
            } else {
                ([index, other], a, b)
            };
            let responds = filter.rules().responses(a, b);
            if responds != [false; 2] {
                self.pairs.push(Pair {
                    bodies,
                    responds,
                    material: Material::default(),
                    confirmed: None,
                });
                self.add_resting_contacts(self.pairs.len() - 1, dt, cache, filter);
            }
        }
    }

    /// A pushed body may be pinned against something else, which must then push back.
    fn sweep_pushed_bodies(&mut self, dt: f32, cache: &ContactCache, filter: Filter) {
        for index in 0..self.count {
            let body = &self.bodies[index];
            if body.role == Role::Dynamic && !body.swept && body.velocity != body.free_velocity {
                self.start_sweeping(index, dt, cache, filter);
            }
        }
    }

    fn add_resting_contacts(&mut self, pair: usize, dt: f32, cache: &ContactCache, filter: Filter) {
        let cached = cache.get(self.ids(pair));
        let bounce_speed = cached.map_or(0.0, |cached| cached.bounce_speed);
        let [a, b] = self.pairs[pair].bodies.map(|index| &self.bodies[index]);
        let within = match cached {
            None => 0.9 * SKIN,
            Some(_) if bounce_speed > 0.0 => 10.0 * SKIN,
            Some(_) => 2.0 * SKIN,
        };
        self.gaps.clear();
        each_close_pair(
            (&a.collider, &a.pose),
            (&b.collider, &b.pose),
            within,
            |pieces| {
                // Outside the skin only what pressed before counts. The edge of the next floor tile
                // is near too, and would trip a sliding body.
                let pressed =
                    cached.is_some_and(|cached| cached.has_impulse_along(pieces.gap.normal));
                if pressed || pieces.gap.distance < 0.9 * SKIN {
                    self.manifold.each_point(&pieces, |gap| self.gaps.push(gap));
                }
            },
        );
        if self.gaps.is_empty() || !self.is_confirmed(pair, filter) {
            return;
        }
        keep_spread(&mut self.gaps);
        let [a, b] = self.pairs[pair].bodies.map(|index| &self.bodies[index]);
        let keeps_skin = a.role == Role::Driven || b.role == Role::Driven;
        let first = self.contacts.len();
        for gap in &self.gaps {
            let missing = (SKIN - gap.distance) / dt;
            let recovery = if keeps_skin {
                (missing * BAUMGARTE).min(MAX_RECOVERY_SPEED)
            } else {
                0.0
            };
            let mut contact = Contact::new(pair, [a, b], &[a.pose, b.pose], *gap);
            contact.min_normal_speed = if bounce_speed > 0.0 {
                bounce_speed
            } else {
                missing.min(recovery)
            };
            self.contacts.push(contact);
        }
        if let Some(cached) = cached {
            cached.warm_start(&mut self.contacts[first..]);
        }
    }

    fn add_swept_contacts(&mut self, dt: f32, filter: Filter) {
        for pair in 0..self.pairs.len() {
            if self.pairs[pair].confirmed == Some(false) {
                continue;
            }
            let [a, b] = self.pairs[pair].bodies.map(|index| &self.bodies[index]);
            let Some(pieces) = sweep_pair(&a.collider, &a.path(dt), &b.collider, &b.path(dt))
            else {
                continue;
            };
            let first = self.contacts.len();
            self.manifold.each_point(&pieces, |gap| {
                // Linear about the poses at the hit, where the answer will be.
                let mut contact = Contact::new(pair, [a, b], &pieces.poses, gap);
                contact.min_normal_speed = (pieces.clearance - gap.distance) / dt
                    - contact.closing_speed * pieces.fraction;
                self.contacts.push(contact);
            });
            if !self.is_confirmed(pair, filter) {
                self.contacts.truncate(first);
            }
        }
    }

    /// Solves drives, rows and the contacts known so far, together.
    fn solve_constraints(&mut self, dt: f32) {
        let bodies = &mut self.bodies[..self.count];
        if self.contacts.is_empty() && bodies.iter().all(|body| body.rows.is_empty()) {
            return;
        }
        for index in self
            .contacts
            .iter()
            .flat_map(|contact| self.pairs[contact.pair].bodies)
        {
            bodies[index].begin_contact();
        }
        for _ in 0..MAX_RELINEARIZATIONS {
            for body in bodies.iter_mut() {
                body.prepare(dt);
            }
            for contact in &mut self.contacts {
                contact.warm_start(&self.pairs[contact.pair], bodies);
            }
            for iteration in 0..MAX_ITERATIONS {
                let mut change = bodies.iter_mut().map(Body::solve_rows).fold(0.0, f32::max);
                for contact in &mut self.contacts {
                    change = change.max(contact.solve(
                        &self.pairs[contact.pair],
                        bodies,
                        iteration < FRICTION_ITERATIONS,
                    ));
                }
                if change < CONVERGED {
                    break;
                }
            }
            if !bodies
                .iter()
                .any(|body| body.touching && body.needs_relinearization(dt))
            {
                break;
            }
        }
        bodies
            .iter_mut()
            .filter(|body| body.swept)
            .for_each(Body::cap_spin);
    }

    /// The last resort: whatever still hits something goes only as far as is safe.
    fn shorten_paths(&mut self, dt: f32, filter: Filter) {
        for pass in 0..MAX_SHORTENINGS {
            let mut shortened = false;
            for pair in 0..self.pairs.len() {
                let [a, b] = self.pairs[pair].bodies.map(|index| &self.bodies[index]);
                let Some(hit) = sweep(&a.collider, &a.path(dt), &b.collider, &b.path(dt)) else {
                    continue;
                };
                if !self.is_confirmed(pair, filter) {
                    continue;
                }
                let share = if pass < MAX_SHORTENINGS / 2 {
                    0.95 * hit.fraction
                } else {
                    0.0
                };
                let Pair {
                    bodies, responds, ..
                } = self.pairs[pair];
                for side in (0..2).filter(|side| responds[*side]) {
                    let body = &mut self.bodies[bodies[side]];
                    body.velocity = body.velocity * share;
                }
                shortened = true;
            }
            if !shortened {
                return;
            }
        }
    }

    fn store_impulses(&mut self, dt: f32, cache: &mut ContactCache) {
        for (index, pair) in self
            .pairs
            .iter()
            .enumerate()
            .filter(|(_, pair)| pair.confirmed == Some(true))
        {
            let ids = self.ids(index);
            let pressing = || {
                self.contacts
                    .iter()
                    .filter(|contact| contact.pair == index && contact.normal_impulse > 0.0)
            };
            let Some(hardest) =
                pressing().max_by(|x, y| x.normal_impulse.total_cmp(&y.normal_impulse))
            else {
                cache.keep_alive(ids);
                continue;
            };
            let speed = hardest.closing_speed.max(0.0);
            if cache.store(ids, pressing(), speed, pair.material.bounce) {
                self.impacts.push(Impact {
                    bodies: ids,
                    point: hardest.gap.point,
                    normal: hardest.gap.normal,
                    speed,
                    impulse: hardest.stopping_impulse(&self.contacts, pair, &self.bodies)
                        * (1.0 + pair.material.bounce),
                    resting: self.contacts[..self.resting_count]
                        .iter()
                        .any(|contact| contact.pair == index),
                });
            }
            let force = pressing()
                .map(|contact| contact.normal_impulse)
                .sum::<f32>()
                / dt;
            pair.bodies
                .iter()
                .for_each(|body| self.bodies[*body].pressure += force);
        }
    }
}

/// Keeps the deepest point and those least like the ones already kept. A box on a fine mesh
/// would otherwise have hundreds.
fn keep_spread(gaps: &mut Vec<Gap>) {
    let unlike = |x: &Gap, y: &Gap| x.point.distance(y.point) + 0.2 * x.normal.distance(y.normal);
    let mut kept = 0;
    while kept < gaps.len().min(MAX_POINTS) {
        let score = |gap: &Gap| {
            gaps[..kept]
                .iter()
                .map(|other| unlike(gap, other))
                .reduce(f32::min)
                .unwrap_or(-gap.distance)
        };
        let scores = (kept..gaps.len()).map(|index| (index, score(&gaps[index])));
        match scores.max_by(|x, y| x.1.total_cmp(&y.1)) {
            Some((index, score)) if kept == 0 || score > SKIN => gaps.swap(kept, index),
            _ => break,
        }
        kept += 1;
    }
    gaps.truncate(kept);
}
