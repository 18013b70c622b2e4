//! Solves each island of submitted bodies among the obstacles around it.

use godot::classes::RigidBody3D;
use godot::prelude::*;
use heft_core::dynamics::{Joint, JointEnd, QuerySphere, Role, Scene};
use heft_core::math::Velocity;

use super::Solver;
use crate::engine::{self, Found, Physics, Search, server};
use crate::world::{Bodies, BodyHandle, Controller, ExceptionReason, Override};

/// The engine's continuous collision does not cast a body that is slower than this, in m/s.
const CAST_SPEED: f32 = 1.0;
/// Kept so that an island that comes and goes does not allocate.
const SPARE_SCENES: usize = 4;

impl Solver {
    pub fn solve(&mut self, physics: &mut Physics, bodies: &mut Bodies, dt: f32) {
        self.dt = dt;
        self.measure(bodies);
        self.search(physics, bodies);
        let mut islands = std::mem::take(&mut self.islands);
        // Leaves first, which keeps the joints' matrix sparse.
        self.joints
            .sort_by_key(|(_, rank, _)| std::cmp::Reverse(*rank));
        self.joints.retain(|(.., joint)| {
            joint
                .ends
                .iter()
                .filter_map(JointEnd::body)
                .all(|body| self.members.contains_key(&Rid::new(body)))
        });
        let submission = |end: JointEnd| Some(self.members[&Rid::new(end.body()?)]);
        islands.build(
            &self.spheres,
            self.joints.iter().filter_map(|(.., joint)| {
                Some([submission(joint.ends[0])?, submission(joint.ends[1])?])
            }),
        );
        let count = islands.iter().count();
        // The spare ones may hold the last reference to a large mesh, so they are few.
        let kept = self.scenes.len().clamp(count, count + SPARE_SCENES);
        self.scenes.resize_with(kept, Scene::default);
        for (index, island) in islands.iter().enumerate() {
            self.fill_scene(index, island, physics, bodies);
            self.solve_scene(index);
            self.write_scene(index, island, physics.threaded, bodies);
            self.except_ghosts(index, physics, bodies);
        }
        self.islands = islands;
        self.cache.age(dt);
    }

    fn measure(&mut self, bodies: &Bodies) {
        self.spheres.clear();
        for (submission, body) in self.submissions.iter_mut().zip(self.staged.bodies_mut()) {
            let mut space = Rid::Invalid;
            match bodies.get(submission.body) {
                Some(_) => space = server::space(submission.body.rid),
                // A script has removed it since it was added. Its key must stay good.
                None => submission.rigid = None,
            }
            let mask = self.filter.rules.mask_of(body);
            self.spheres
                .push(QuerySphere::around(body, space.to_u64(), mask, self.dt));
        }
    }

    fn search(&mut self, physics: &mut Physics, bodies: &mut Bodies) {
        self.neighbours.begin_tick(physics, bodies, self.dt);
        self.plan.clear();
        for (submission, sphere) in self.submissions.iter_mut().zip(&self.spheres) {
            submission.query = self.plan.cover(sphere.with_visitors(self.dt));
        }
        self.exclude.clear();
        (self.exclude).extend(self.members.keys().copied().chain(self.neighbours.rids()));
        self.found.clear();
        self.answers.resize(self.plan.queries().count(), 0..0);
        for (query, answer) in self.plan.queries().zip(&mut self.answers) {
            self.nearby.clear();
            let search = Search {
                expected: answer.len(),
                ..Search::bodies(Rid::new(query.space), query.mask, &self.exclude)
            };
            physics.overlaps(search, query.center, query.radius, &mut self.nearby);
            *answer = self.found.len()..self.found.len() + self.nearby.len();
            self.found.append(&mut self.nearby);
        }
    }

    fn fill_scene(
        &mut self,
        index: usize,
        island: &[usize],
        physics: &mut Physics,
        bodies: &mut Bodies,
    ) {
        let (scene, dt) = (&mut self.scenes[index], self.dt);
        scene.clear();
        self.nearby.clear();
        let mut last_query = usize::MAX;
        for (slot, &member) in island.iter().enumerate() {
            std::mem::swap(scene.add(0), &mut self.staged.bodies_mut()[member]);
            let submission = &mut self.submissions[member];
            submission.place = (index, slot);
            if std::mem::replace(&mut last_query, submission.query) != submission.query {
                self.nearby
                    .extend_from_slice(&self.found[self.answers[submission.query].clone()]);
            }
        }
        self.nearby.sort_unstable();
        self.nearby.dedup();

        let spheres = || island.iter().map(|member| self.spheres[*member]);
        let views = spheres().map(|sphere| sphere.with_visitors(dt));
        let focus = self.spheres[island[0]].center;
        let range = (views.clone())
            .map(|view| view.center.distance(focus) + view.radius)
            .fold(0.0, f32::max);
        let is_moving = (scene.bodies().iter())
            .any(|body| body.role == Role::Driven || body.free_velocity != Velocity::ZERO);
        for neighbour in self.neighbours.within(views) {
            if !self.members.contains_key(&neighbour.handle.rid) {
                self.filter
                    .nodes
                    .insert(neighbour.body.id, neighbour.handle.id);
                scene.add_copy(&neighbour.body);
            }
        }
        for found in self.nearby.chunk_by(|a, b| a.rid == b.rid) {
            let Found { rid, node, .. } = found[0];
            self.filter
                .nodes
                .extend(node.map(|node| (rid.to_u64(), node)));
            let Some(rigid) = physics.add_obstacle(found, focus, range, dt, scene) else {
                self.neighbours.adopt(found[0], bodies);
                continue;
            };
            let slot = scene.bodies().len() - 1;
            let body = &mut scene.bodies_mut()[slot];
            if let Some(node) =
                node.filter(|node| bodies.controller(*node) == Controller::Mechanism)
            {
                // It is asleep, and must not be pushed off its path as a free body would be.
                (body.role, body.free_velocity) = (Role::Fixed, Velocity::ZERO);
                self.approached.extend(is_moving.then_some(node));
                continue;
            }
            if body.free_velocity.linear.length() > CAST_SPEED
                && spheres().any(|sphere| sphere.meets(body.center_position(), body.radius()))
                && let Some(handle) = suspend_continuous_collision(node, bodies)
            {
                self.overridden.push(handle);
                body.role = Role::Driven;
            }
            self.dynamic.push((slot, rigid));
        }
    }

    fn solve_scene(&mut self, index: usize) {
        let is_here = |joint: &Joint| {
            joint
                .ends
                .iter()
                .find_map(JointEnd::body)
                .is_some_and(|body| {
                    self.submissions[self.members[&Rid::new(body)]].place.0 == index
                })
        };
        let scene = &mut self.scenes[index];
        self.joints
            .iter()
            .filter(|(.., joint)| is_here(joint))
            .for_each(|(.., joint)| scene.add_joint(*joint));
        scene.solve(self.dt, &mut self.cache, &mut self.filter);
        for ((.., joint), solved) in self
            .joints
            .iter_mut()
            .filter(|(.., joint)| is_here(joint))
            .zip(scene.joints())
        {
            joint.travel = solved.travel;
        }
    }

    fn except_ghosts(&mut self, scene: usize, physics: &Physics, bodies: &mut Bodies) {
        for pair in self.scenes[scene].pairs_to_except(physics.is_jolt) {
            let [own, other] = pair.map(Rid::new);
            let body = self.submissions[self.members[&own]].body;
            let (node, reason) = (None, ExceptionReason::Ghost);
            bodies.borrow(
                body,
                Override::Exception {
                    other,
                    node,
                    reason,
                },
            );
            self.overridden.push(body);
        }
    }

    fn write_scene(
        &mut self,
        index: usize,
        island: &[usize],
        is_threaded: bool,
        bodies: &mut Bodies,
    ) {
        let solved = self.scenes[index].bodies();
        let mut suspend = |body: u64| {
            let node = self.filter.nodes.get(&body).copied();
            self.overridden
                .extend(suspend_continuous_collision(node, bodies));
        };
        for (member, body) in island.iter().zip(solved) {
            let submission = &mut self.submissions[*member];
            submission.shown = body.end_pose(self.dt);
            if let Some(mut rigid) = submission.rigid.take()
                && (body.drive.is_some()
                    || body.is_jointed()
                    || body.velocity != body.free_velocity)
            {
                rigid.follow(body, self.dt, is_threaded);
                if body.pressure > 0.0 {
                    suspend(body.id);
                }
            }
        }
        let lightest =
            (solved[..island.len()].iter()).fold(f32::MAX, |least, body| least.min(body.mass.mass));
        for (slot, mut rigid) in self.dynamic.drain(..) {
            let body = &solved[slot];
            if body.needs_writing(lightest, self.dt) {
                suspend(body.id);
                rigid.add_velocity(body.velocity - body.free_velocity);
            }
        }
    }
}

/// Jolt casts a fast body against where the others will be after the step, so a ball would meet
/// the back of a fast racket. The sweep stands in for one step. `None` if the body has it off.
fn suspend_continuous_collision(
    node: Option<InstanceId>,
    bodies: &mut Bodies,
) -> Option<BodyHandle> {
    engine::node::<RigidBody3D>(node?)
        .filter(|body| body.is_using_continuous_collision_detection())?;
    let body = bodies.enter(node?)?;
    bodies.borrow(body, Override::NoContinuousCollision);
    Some(body)
}
