//! Pairs each swept body with those near its path.

use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

use super::body::{Body, Role};
use super::contact::Pair;
use super::scene::{Scene, Step};
use crate::geometry::SKIN;
use crate::math::BoundingVolume;

/// Up to this many tests of one box against another are quicker than building a tree.
const MAX_SCAN: usize = 4096;
/// In m/s. Both engines keep two loose bodies apart that close more slowly than this.
const ENGINE_SPEED: f32 = 0.5;
/// A loose body with at most this share of a driven one's mass does not hold it up in the engine.
const LIGHT_SHARE: f32 = 0.25;
/// Both engines push a body back out the right way from this share of its thickness.
const CORE_INSET_SHARE: f32 = 0.25;

impl Scene {
    /// Finds the new pairs of every swept body, and their resting contacts. A loose body is swept
    /// from the time that it is pushed, since it may be pinned against something.
    pub(super) fn find_pairs(&mut self, step: &mut Step) {
        self.queue.clear();
        for (index, body) in self.bodies[..self.count].iter_mut().enumerate() {
            body.swept |= body.was_pushed();
            if body.swept {
                body.update_bounds(step.dt);
                self.queue.push(index);
            }
        }
        let tree = (self.queue.len() * self.count > MAX_SCAN).then(|| {
            let leaves = self.bodies().iter().enumerate();
            let leaves = leaves.filter_map(|(index, body)| Some((index, body.bounds?)));
            Bvh::from_iter(BvhBuildStrategy::Binned, leaves)
        });
        // The queue grows by the loose bodies that were being pushed in the last tick too.
        let mut next = 0;
        while let Some(&index) = self.queue.get(next) {
            next += 1;
            let (body, first) = (&self.bodies[index], self.pairs.len());
            let margin = if body.role == Role::Dynamic {
                2.0
            } else {
                10.0
            } * SKIN;
            let Some(reach) = body.bounds.map(|bounds| bounds.loosened(margin)) else {
                continue;
            };
            match &tree {
                Some(tree) => (tree.intersect_aabb(&reach))
                    .for_each(|other| self.pair_up(index, other as usize, step)),
                None => {
                    for other in 0..self.count {
                        if self.bodies[other]
                            .bounds
                            .is_some_and(|bounds| bounds.intersects(&reach))
                        {
                            self.pair_up(index, other, step);
                        }
                    }
                }
            }
            self.add_resting_contacts(index, first, step);
        }
    }

    fn pair_up(&mut self, index: usize, other: usize, step: &mut Step) {
        let (own, near) = (&self.bodies[index], &self.bodies[other]);
        // The same order every tick, or remembered impulses would be for the wrong body.
        let swap = near.role != Role::Fixed && near.id < own.id;
        let bodies = if swap { [other, index] } else { [index, other] };
        let loose_count = [own, near]
            .iter()
            .filter(|body| body.role == Role::Dynamic)
            .count();
        if index == other
            || self.paired.contains(&bodies)
            || (loose_count == 2 && !is_forced(own, near, step))
        {
            return;
        }
        let [a, b] = bodies.map(|index| &self.bodies[index]);
        let responds = step.filter.rules().responses(a, b);
        if responds != [false; 2] && (loose_count < 2 || self.budget.take_loose_pair()) {
            self.paired.insert(bodies);
            // A skin is kept from a body that must not be pushed, or the engine would push it.
            let is_loose = (responds[0] && a.role == Role::Dynamic)
                || (responds[1] && b.role == Role::Dynamic);
            self.pairs.push(Pair::new(bodies, responds, is_loose));
            if loose_count == 1 && is_loose && self.bodies[index].drive.is_some() {
                self.leave_crowd_to_engine(index, other, step);
            } else if loose_count == 2 && self.budget.is_crowded() {
                bodies
                    .into_iter()
                    .for_each(|index| join_crowd(&mut self.bodies[index]));
            }
        }
    }

    /// Of the light things that a driven body has already struck, all but a few are swept by their
    /// cores alone. The engine then makes their contacts, and they still cannot pass through.
    fn leave_crowd_to_engine(&mut self, driven: usize, loose: usize, step: &mut Step) {
        let [driven, body] = [driven, loose].map(|index| &self.bodies[index]);
        let ids = [driven.id, body.id];
        if is_light(body, driven) && step.cache.get(ids).is_some() && !self.budget.take_light_body()
        {
            step.cache.keep_alive(ids);
            join_crowd(&mut self.bodies[loose]);
        }
    }
}

pub(super) fn is_light(body: &Body, driven: &Body) -> bool {
    body.role == Role::Dynamic && body.mass.mass <= LIGHT_SHARE * driven.mass.mass
}

fn join_crowd(body: &mut Body) {
    if !std::mem::replace(&mut body.is_in_crowd, true) {
        body.collider
            .inset(CORE_INSET_SHARE * body.collider.thickness());
    }
}

/// Two loose bodies are the engine's, unless one is being driven into the other. Solving a stack
/// that only rests would upset the engine's own solve of it.
fn is_forced(pushed: &Body, other: &Body, step: &Step) -> bool {
    let push = pushed.velocity.linear - pushed.free_velocity.linear;
    let towards = (other.center_position() - pushed.center_position()).normalize_or_zero();
    let closing = (pushed.velocity.linear - other.velocity.linear).dot(towards);
    let was_forced = || {
        let impulse = step
            .cache
            .get([pushed.id, other.id])
            .map_or(0.0, |cached| cached.impulse());
        impulse > ENGINE_SPEED * pushed.mass.mass.min(other.mass.mass)
    };
    push.dot(towards).min(closing) > ENGINE_SPEED || was_forced()
}
