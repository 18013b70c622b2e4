//! Solves drives, rows and the contacts known so far together, by sequential impulses.

use super::body::{Body, Role};
use super::budget::MAX_ITERATIONS;

use super::contact::{Contact, Pair};
use super::scene::Scene;
use crate::math::Velocity;

/// Friction can wedge a body and never settle. The iterations after this share only keep it out.
const FRICTION_SHARE: f32 = 0.7;
/// A drive's strength is linearised about the last result, which is close by the second pass.
const MAX_RELINEARIZATIONS: usize = 4;
/// In m/s. An iteration that changes less moves nothing by more than a micrometre in a tick.
const CONVERGED: f32 = 1e-4;
/// The same for a loose body or a link, which the engine solves again.
const LOOSE_CONVERGED: f32 = 2e-3;

/// In m/s. Winning a skin back gives a body less than this.
const JAM_SPEED: f32 = 1.5;

impl Scene {
    pub(super) fn solve_velocities(&mut self, dt: f32) {
        for contact in &self.contacts {
            for index in self.pairs[contact.pair].bodies {
                self.bodies[index].begin_contact();
            }
        }
        self.queue.clear();
        let is_constrained =
            |index: &usize| self.bodies[*index].touching || !self.bodies[*index].rows.is_empty();
        self.queue.extend((0..self.count).filter(is_constrained));
        self.relinearize(dt);
        if self.is_jammed() {
            // With no friction and no bias, standing still satisfies every contact.
            self.pairs
                .iter_mut()
                .for_each(|pair| pair.material.friction = 0.0);
            for contact in &mut self.contacts {
                (contact.normal_impulse, contact.tangent_impulse) = Default::default();
                contact.min_normal_speed = contact.min_normal_speed.min(0.0);
            }
            for index in &self.queue {
                self.bodies[*index].velocity = self.bodies[*index].free_velocity;
            }
            self.relinearize(dt);
        }
        for body in self.bodies_mut().iter_mut().filter(|body| body.swept) {
            body.cap_spin();
        }
        if !self.articulation.is_empty() {
            self.close_joints(dt);
            // A joint to something kinematic can force a link into a wedge. The joint must give way.
            if self
                .contacts
                .iter()
                .any(|contact| contact.normal_impulse > 0.0)
                && self.is_jammed()
            {
                self.articulation.slow(&mut self.bodies, 0.0);
                self.contacts.iter_mut().for_each(|contact| {
                    (contact.normal_impulse, contact.tangent_impulse) = Default::default()
                });
            }
        }
    }

    fn close_joints(&mut self, dt: f32) {
        let pressing = self
            .contacts
            .iter()
            .filter(|contact| contact.normal_impulse > 0.0);
        self.pressed.clear();
        self.pressed.extend(pressing.flat_map(|contact| {
            links_of(&self.pairs[contact.pair], &self.bodies)
                .map(|(side, link)| (link, contact.jacobian(side)))
        }));
        self.articulation
            .close(&mut self.bodies, self.pressed.iter().copied(), dt);
    }

    /// Contacts that cannot all be met, as in a wedge, add energy without bound. A true blow gives
    /// a body at most twice the speed of what hits it.
    fn is_jammed(&self) -> bool {
        let bodies = || self.queue.iter().map(|index| &self.bodies[*index]);
        let before = |body: &Body| [body.driven_velocity, body.free_velocity];
        let fastest_point = |body: &Body| {
            let speeds = before(body).map(|velocity| {
                velocity.linear.length() + velocity.angular.length() * body.radius()
            });
            speeds[0].max(speeds[1])
        };
        bodies()
            .filter(|body| matches!(body.role, Role::Driven | Role::Dynamic))
            .any(|body| {
                let own = before(body).map(|velocity| body.mass.energy_speed(&velocity));
                let gain = body.mass.energy_speed(&body.velocity) - own[0].max(own[1]) - JAM_SPEED;
                gain > 0.0
                    && bodies()
                        .all(|other| other.id == body.id || gain > 2.0 * fastest_point(other))
            })
    }

    fn relinearize(&mut self, dt: f32) {
        let has_joints = !self.articulation.is_empty();
        if has_joints {
            self.articulation.aim(&self.bodies, dt);
        }
        for _ in 0..MAX_RELINEARIZATIONS {
            self.queue
                .iter()
                .for_each(|index| self.bodies[*index].prepare(dt));
            if has_joints {
                let (contacts, pairs) = (&self.contacts, &self.pairs);
                let is_pushed = |index: usize, body: &Body| {
                    !body.rows.is_empty()
                        || contacts
                            .iter()
                            .any(|contact| pairs[contact.pair].bodies.contains(&index))
                };
                self.articulation.prepare(&mut self.bodies, is_pushed, dt);
            }
            for contact in &self.contacts {
                let [a, b] = self.pairs[contact.pair].bodies;
                if self.bodies[b].role == Role::Fixed {
                    self.bodies[a].fixed_load += contact.normal_impulse;
                }
            }
            for contacts in self.contacts.chunk_by_mut(|a, b| a.pair == b.pair) {
                let pair = &self.pairs[contacts[0].pair];
                contacts
                    .iter_mut()
                    .for_each(|contact| contact.warm_start(pair, &mut self.bodies));
                for (side, link) in links_of(pair, &self.bodies) {
                    self.articulation
                        .spread(&mut self.bodies, link, wrench_of(contacts, side));
                }
            }
            self.budget.spent += 3 * self.contacts.len();
            let iterations = self.budget.iterations(self.contacts.len());
            if !self.iterate(iterations, true) && iterations < MAX_ITERATIONS {
                // What was cut short for a heap must still keep a held body out of the level.
                let solid = self
                    .contacts
                    .iter()
                    .filter(|contact| !self.pairs[contact.pair].is_loose);
                self.iterate(
                    self.budget
                        .iterations(solid.count())
                        .max(MAX_ITERATIONS / 4),
                    false,
                );
            }
            let is_open = has_joints && self.articulation.review(&self.bodies, dt);
            let mut bodies = self.queue.iter().map(|index| &self.bodies[*index]);
            if !is_open
                && (self.budget.is_spent()
                    || !bodies.any(|body| body.touching && body.needs_relinearization(dt)))
            {
                break;
            }
        }
    }

    /// Returns whether it converged.
    fn iterate(&mut self, iterations: usize, with_loose: bool) -> bool {
        (0..iterations).any(|iteration| {
            let with_friction = (iteration as f32) < FRICTION_SHARE * iterations as f32;
            let mut is_converged =
                self.articulation.solve_bounded(&mut self.bodies) < LOOSE_CONVERGED;
            for &index in &self.queue {
                let body = &mut self.bodies[index];
                if !body.rows.is_empty() {
                    let before = body.row_wrench();
                    is_converged &= body.solve_rows() < CONVERGED;
                    if let (Some(link), wrench) = (body.link, body.row_wrench() - before) {
                        self.articulation.spread(&mut self.bodies, link, wrench);
                    }
                }
            }
            for contacts in self.contacts.chunk_by_mut(|a, b| a.pair == b.pair) {
                let pair = &self.pairs[contacts[0].pair];
                if !with_loose && pair.is_loose {
                    continue;
                }
                let mut before = [Velocity::ZERO; 2];
                let links = links_of(pair, &self.bodies);
                links
                    .clone()
                    .for_each(|(side, _)| before[side] = wrench_of(contacts, side));
                let changes = contacts
                    .iter_mut()
                    .map(|contact| contact.solve(pair, &mut self.bodies, with_friction));
                let change = changes.fold(0.0, f32::max);
                let is_rough = pair.is_loose || links.clone().next().is_some();
                is_converged &= change < if is_rough { LOOSE_CONVERGED } else { CONVERGED };
                self.budget.spent += contacts.len();
                for (side, link) in links.filter(|_| change > 0.0) {
                    self.articulation.spread(
                        &mut self.bodies,
                        link,
                        wrench_of(contacts, side) - before[side],
                    );
                }
            }
            is_converged
        })
    }
}

/// The sides of a pair that are pushed and have joints, each with its link.
fn links_of(pair: &Pair, bodies: &[Body]) -> impl Iterator<Item = (usize, usize)> + Clone + use<> {
    let links = [0, 1]
        .map(|side| Some((side, bodies[pair.bodies[side]].link?)).filter(|_| pair.responds[side]));
    links.into_iter().flatten()
}

fn wrench_of(contacts: &[Contact], side: usize) -> Velocity {
    contacts
        .iter()
        .fold(Velocity::ZERO, |sum, contact| sum + contact.wrench(side))
}
