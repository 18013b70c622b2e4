//! Sweeps the solved velocities, and turns what they hit into speculative contacts.

use super::body::{Body, Role};
use super::contact::{Contact, Pair};
use super::scene::{Scene, Step};
use crate::geometry::{MIN_CLEARANCE, PairSweep, PieceContact};
use crate::math::Velocity;

/// Shortening one path can put it in the way of another. The second half stops bodies outright.
const MAX_SHORTENINGS: usize = 6;
/// The share of its thickness by which a loose body may sink in before the engine stops it.
const LOOSE_SLOP_SHARE: f32 = 0.1;
/// The most that this comes to, which is not seen in a heap.
const MAX_LOOSE_SLOP: f32 = 0.005;
/// Hits within this share of a tick of each other are at the same time.
const SAME_TIME: f32 = 0.02;

impl Scene {
    /// Once the budget is spent, loose bodies are left to the engine where they sink in only a little.
    pub(super) fn add_swept_contacts(&mut self, step: &mut Step) {
        let (known, is_exact) = (self.contacts.len(), !self.budget.is_spent());
        self.bodies_mut()
            .iter_mut()
            .for_each(|body| body.first_fixed_hit = 1.0);
        for pair in 0..self.pairs.len() {
            let first = self.contacts.len();
            let [a, b] = self.pairs[pair].bodies.map(|index| &self.bodies[index]);
            let (hit, tests) = sweep_pair(&mut self.pairs[pair], [a, b], is_exact, step.dt);
            self.budget.spend_on_tests(tests);
            let Some(mut pieces) = hit else { continue };
            let velocity = a.velocity_at(pieces.gap.point) - b.velocity_at(pieces.gap.point);
            let is_in_fit = !self.pairs[pair].is_loose && (a.is_in_fit || b.is_in_fit);
            let clearance = if is_in_fit {
                MIN_CLEARANCE
            } else {
                pieces.clearance
            };
            pieces.gap =
                (pieces.across_seam(a.supports_against(b), velocity)).unwrap_or(pieces.gap);
            self.manifold.each_point(&pieces, |gap| {
                // Linear about the poses at the hit, where the answer will be.
                let mut contact = Contact::new(pair, [a, b], &pieces.poses, gap);
                contact.min_normal_speed =
                    (clearance - gap.distance) / step.dt - contact.closing_speed * pieces.fraction;
                contact.fraction = pieces.fraction;
                self.contacts.push(contact);
            });
            let (fraction, is_fixed) = (pieces.fraction, b.role == Role::Fixed);
            if !self.is_confirmed(pair, step) {
                self.contacts.truncate(first);
            } else if is_fixed {
                let body = &mut self.bodies[self.pairs[pair].bodies[0]];
                body.first_fixed_hit = body.first_fixed_hit.min(fraction);
            }
        }
        self.drop_later_hits(known);
    }

    /// Past its first hit a path is inside the level, where it meets the sides of floor tiles.
    fn drop_later_hits(&mut self, first: usize) {
        let is_later = |contact: &mut Contact| {
            let [a, b] = self.pairs[contact.pair]
                .bodies
                .map(|index| &self.bodies[index]);
            b.role == Role::Fixed && contact.fraction > a.first_fixed_hit + SAME_TIME
        };
        self.contacts.extract_if(first.., is_later).for_each(drop);
        for contact in &self.contacts[first..] {
            let [a, b] = self.pairs[contact.pair].bodies;
            if self.bodies[b].role == Role::Fixed {
                self.bodies[a].supports.add(contact.gap);
            }
        }
    }

    /// The last resort: whatever still hits something goes only as far as is safe.
    pub(super) fn shorten_paths(&mut self, step: &mut Step) {
        let is_exact = !self.budget.is_spent();
        for pass in 0..MAX_SHORTENINGS {
            let mut shortened = false;
            for pair in 0..self.pairs.len() {
                let bodies = self.pairs[pair].bodies.map(|index| &self.bodies[index]);
                let (hit, tests) = sweep_pair(&mut self.pairs[pair], bodies, is_exact, step.dt);
                self.budget.spend_on_tests(tests);
                let fraction = hit.map(|hit| hit.fraction);
                if let Some(fraction) = fraction
                    && self.is_confirmed(pair, step)
                {
                    self.shorten(pair, fraction, pass);
                    shortened = true;
                }
            }
            if !shortened {
                return;
            }
            self.find_pairs(step);
        }
    }

    fn shorten(&mut self, pair: usize, fraction: f32, pass: usize) {
        let Pair {
            bodies, responds, ..
        } = self.pairs[pair];
        let is_gentle = pass < MAX_SHORTENINGS / 2;
        let share = if is_gentle { 0.95 * fraction } else { 0.0 };
        let has_role = |side: usize, role: Role| self.bodies[bodies[side]].role == role;
        let loose = (0..2).find(|side| {
            responds[*side] && has_role(*side, Role::Dynamic) && has_role(1 - side, Role::Driven)
        });
        if let Some(side) = loose.filter(|_| is_gentle) {
            // A thing in a held box goes along with the box, and does not stop it.
            let (own, carrier) = (&self.bodies[bodies[side]], &self.bodies[bodies[1 - side]]);
            let along: Velocity =
                (carrier.velocity).shifted(own.center_position() - carrier.center_position());
            self.bodies[bodies[side]].velocity = along + (own.velocity - along) * share;
            return;
        }
        for side in (0..2).filter(|side| responds[*side]) {
            let body = &mut self.bodies[bodies[side]];
            match body.link {
                Some(_) => self.articulation.slow(&mut self.bodies, share),
                None => body.velocity = body.velocity * share,
            }
        }
    }
}

/// Also returns how many pairs of pieces that took.
fn sweep_pair<'a>(
    pair: &mut Pair,
    [a, b]: [&'a Body; 2],
    is_exact: bool,
    dt: f32,
) -> (Option<PieceContact<'a>>, usize) {
    let velocities = Some([a.velocity, b.velocity]);
    if pair.confirmed == Some(false) || pair.clear_at == velocities {
        return (None, 0);
    }
    let mut sweep = PairSweep {
        supports: a.supports_against(b),
        slop: slop(pair, [a, b], is_exact),
        tests: 0,
    };
    let hit = sweep.run((&a.collider, &a.path(dt)), (&b.collider, &b.path(dt)));
    pair.clear_at = velocities.filter(|_| hit.is_none());
    (hit, sweep.tests)
}

fn slop(pair: &Pair, bodies: [&Body; 2], is_exact: bool) -> f32 {
    let are_both_loose = bodies.iter().all(|body| body.role == Role::Dynamic);
    match are_both_loose || (pair.is_loose && !is_exact) {
        true => (LOOSE_SLOP_SHARE * Body::loose_thickness(bodies)).min(MAX_LOOSE_SLOP),
        false => 0.0,
    }
}
