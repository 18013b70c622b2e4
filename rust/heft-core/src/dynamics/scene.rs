//! A few bodies near each other, for one tick: solve, sweep the result, add what it hit, repeat.

use super::body::{Body, BodyId, Material, Role};
use super::contact::{Contact, Pair};
use super::touches::{Impact, MOST_POINTS, Touches};
use crate::geometry::{Gap, Manifold, SKIN, each_close_pair, sweep, sweep_pair};

const MOST_ROUNDS: usize = 8;
const MOST_ITERATIONS: usize = 40;
/// Friction can wedge a body and never settle. The iterations after these only keep it out.
const FRICTION_ITERATIONS: usize = 28;
const MOST_REVISIONS: usize = 4;
const MOST_SHORTENINGS: usize = 6;
/// In m/s.
const SETTLED: f32 = 1e-4;
/// The share of a missing skin that is won back in a tick, and the most speed that may add.
const RECOVERY_SHARE: f32 = 0.4;
const RECOVERY_SPEED: f32 = 0.3;

/// Says whether two bodies that their layers would let collide really do. It is asked only once
/// they come close, so it is also the place to fill in their materials.
type Filter<'a> = &'a mut dyn FnMut(&mut Body, &mut Body) -> bool;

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

    /// The bodies that were touching in the last solve.
    pub fn touching(&self) -> impl Iterator<Item = [BodyId; 2]> {
        self.contacts.iter().map(|contact| self.ids(contact.pair))
    }

    /// Sets every body's `velocity` so that no swept body passes into anything within `dt`.
    pub fn solve(&mut self, dt: f32, touches: &mut Touches, filter: Filter) {
        self.pairs.clear();
        self.contacts.clear();
        self.impacts.clear();
        for body in self.bodies_mut() {
            (body.swept, body.pressure, body.touching) = (false, 0.0, false);
            body.restart(dt);
        }
        for index in 0..self.count {
            if matches!(self.bodies[index].role, Role::Steered | Role::Guided) {
                self.start_sweeping(index, dt, touches, filter);
            }
        }
        self.resting_count = self.contacts.len();
        let mut clear = false;
        for _ in 0..MOST_ROUNDS {
            self.settle(dt);
            let known = self.contacts.len();
            self.sweep_pushed_bodies(dt, touches, filter);
            if self.contacts.len() == known {
                self.add_swept_contacts(dt, filter);
            }
            clear = self.contacts.len() == known;
            if clear {
                break;
            }
        }
        if !clear {
            self.settle(dt);
            self.shorten_paths(dt, filter);
        }
        self.remember(dt, touches);
    }

    fn ids(&self, pair: usize) -> [BodyId; 2] {
        self.pairs[pair].bodies.map(|index| self.bodies[index].id)
    }

    fn is_allowed(&mut self, pair: usize, filter: Filter) -> bool {
        let pair = &mut self.pairs[pair];
        if pair.allowed.is_none()
            && let Ok([a, b]) = self.bodies.get_disjoint_mut(pair.bodies)
        {
            pair.allowed = Some(filter(a, b));
            pair.material =
                (a.material.unwrap_or_default()).against(b.material.unwrap_or_default());
        }
        pair.allowed == Some(true)
    }

    fn start_sweeping(&mut self, index: usize, dt: f32, touches: &Touches, filter: Filter) {
        self.bodies[index].swept = true;
        for other in 0..self.count {
            let (a, b) = (&self.bodies[index], &self.bodies[other]);
            if b.swept || (a.group != 0 && a.group == b.group) {
                continue;
            }
            // The same order every tick, or remembered impulses would be for the wrong body.
            let swap = b.role != Role::Fixed && b.id < a.id;
            let (bodies, a, b) = if swap {
                ([other, index], b, a)
            } else {
                ([index, other], a, b)
            };
            let yields = [a.yields_to(b), b.yields_to(a)];
            if yields != [false; 2] {
                self.pairs.push(Pair {
                    bodies,
                    yields,
                    material: Material::default(),
                    allowed: None,
                });
                self.add_resting_contacts(self.pairs.len() - 1, dt, touches, filter);
            }
        }
    }

    /// A pushed body may be pinned against something else, which must then push back.
    fn sweep_pushed_bodies(&mut self, dt: f32, touches: &Touches, filter: Filter) {
        for index in 0..self.count {
            let body = &self.bodies[index];
            if body.role == Role::Loose && !body.swept && body.velocity != body.coasting {
                self.start_sweeping(index, dt, touches, filter);
            }
        }
    }

    fn add_resting_contacts(&mut self, pair: usize, dt: f32, touches: &Touches, filter: Filter) {
        let touch = touches.get(self.ids(pair));
        let bounce_speed = touch.map_or(0.0, |touch| touch.bounce_speed);
        let [a, b] = self.pairs[pair].bodies.map(|index| &self.bodies[index]);
        let within = match touch {
            None => 0.9 * SKIN,
            Some(_) if bounce_speed > 0.0 => 10.0 * SKIN,
            Some(_) => 2.0 * SKIN,
        };
        self.gaps.clear();
        each_close_pair(
            (&a.collider, &a.pose),
            (&b.collider, &b.pose),
            within,
            |meeting| {
                // Outside the skin only what pressed before counts. The edge of the next floor tile
                // is near too, and would trip a sliding body.
                let pressed = touch.is_some_and(|touch| touch.pressed_along(meeting.gap.normal));
                if pressed || meeting.gap.distance < 0.9 * SKIN {
                    self.manifold
                        .each_point(&meeting, |gap| self.gaps.push(gap));
                }
            },
        );
        if self.gaps.is_empty() || !self.is_allowed(pair, filter) {
            return;
        }
        keep_spread(&mut self.gaps);
        let [a, b] = self.pairs[pair].bodies.map(|index| &self.bodies[index]);
        let keeps_skin = a.role == Role::Steered || b.role == Role::Steered;
        let first = self.contacts.len();
        for gap in &self.gaps {
            let missing = (SKIN - gap.distance) / dt;
            let recovery = if keeps_skin {
                (missing * RECOVERY_SHARE).min(RECOVERY_SPEED)
            } else {
                0.0
            };
            let mut contact = Contact::new(pair, [a, b], &[a.pose, b.pose], *gap);
            contact.least_speed = if bounce_speed > 0.0 {
                bounce_speed
            } else {
                missing.min(recovery)
            };
            self.contacts.push(contact);
        }
        if let Some(touch) = touch {
            touch.warm(&mut self.contacts[first..]);
        }
    }

    fn add_swept_contacts(&mut self, dt: f32, filter: Filter) {
        for pair in 0..self.pairs.len() {
            if self.pairs[pair].allowed == Some(false) {
                continue;
            }
            let [a, b] = self.pairs[pair].bodies.map(|index| &self.bodies[index]);
            let Some(meeting) = sweep_pair(&a.collider, &a.path(dt), &b.collider, &b.path(dt))
            else {
                continue;
            };
            let first = self.contacts.len();
            self.manifold.each_point(&meeting, |gap| {
                // Linear about the poses at the hit, where the answer will be.
                let mut contact = Contact::new(pair, [a, b], &meeting.poses, gap);
                contact.least_speed =
                    (meeting.room - gap.distance) / dt - contact.closing_speed * meeting.fraction;
                self.contacts.push(contact);
            });
            if !self.is_allowed(pair, filter) {
                self.contacts.truncate(first);
            }
        }
    }

    /// Solves drives, rows and the contacts known so far, together.
    fn settle(&mut self, dt: f32) {
        let bodies = &mut self.bodies[..self.count];
        if self.contacts.is_empty() && bodies.iter().all(|body| body.rows.is_empty()) {
            return;
        }
        for index in self
            .contacts
            .iter()
            .flat_map(|contact| self.pairs[contact.pair].bodies)
        {
            bodies[index].touch();
        }
        for _ in 0..MOST_REVISIONS {
            for body in bodies.iter_mut() {
                body.restart(dt);
            }
            for contact in &mut self.contacts {
                contact.warm_start(&self.pairs[contact.pair], bodies);
            }
            for iteration in 0..MOST_ITERATIONS {
                let mut change = bodies.iter_mut().map(Body::relax_rows).fold(0.0, f32::max);
                for contact in &mut self.contacts {
                    change = change.max(contact.relax(
                        &self.pairs[contact.pair],
                        bodies,
                        iteration < FRICTION_ITERATIONS,
                    ));
                }
                if change < SETTLED {
                    break;
                }
            }
            if !bodies
                .iter()
                .any(|body| body.touching && body.belies_guess(dt))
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
        for pass in 0..MOST_SHORTENINGS {
            let mut shortened = false;
            for pair in 0..self.pairs.len() {
                let [a, b] = self.pairs[pair].bodies.map(|index| &self.bodies[index]);
                let Some(hit) = sweep(&a.collider, &a.path(dt), &b.collider, &b.path(dt)) else {
                    continue;
                };
                if !self.is_allowed(pair, filter) {
                    continue;
                }
                let share = if pass < MOST_SHORTENINGS / 2 {
                    0.95 * hit.fraction
                } else {
                    0.0
                };
                let Pair { bodies, yields, .. } = self.pairs[pair];
                for side in (0..2).filter(|side| yields[*side]) {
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

    fn remember(&mut self, dt: f32, touches: &mut Touches) {
        for (index, pair) in self
            .pairs
            .iter()
            .enumerate()
            .filter(|(_, pair)| pair.allowed == Some(true))
        {
            let ids = self.ids(index);
            let pressing = || {
                self.contacts
                    .iter()
                    .filter(|contact| contact.pair == index && contact.push > 0.0)
            };
            let Some(hardest) = pressing().max_by(|x, y| x.push.total_cmp(&y.push)) else {
                touches.linger(ids);
                continue;
            };
            let speed = hardest.closing_speed.max(0.0);
            if touches.press(ids, pressing(), speed, pair.material.bounce) {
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
            let force = pressing().map(|contact| contact.push).sum::<f32>() / dt;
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
    while kept < gaps.len().min(MOST_POINTS) {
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
