//! Solves movers that are near each other together, among the obstacles around them.

use godot::classes::PhysicsServer3D;
use godot::prelude::*;
use heft_core::dynamics::{Body, BodyId, PairFilter, PairRules, Role, Scene};
use heft_core::math::Velocity;

use super::lookout::View;
use super::{Mover, Movers};
use crate::departures::has_left;
use crate::engine::convert::vector3;
use crate::engine::rigid::describe_material;
use crate::engine::{self, Found, Physics, are_excepted};
use crate::nodes::{VelocityHinge, VelocitySlider};

/// Anything slower than this, in m/s, is seen before it can reach a mover.
const FASTEST_VISITOR: f32 = 40.0;
/// The engine does not cast a body that is slower than this, in m/s.
const CAST_SPEED: f32 = 1.0;
const LONGEST_LOOK: f32 = 0.7;
const SPARE_SCENES: usize = 4;

impl Mover {
    fn view(&self, dt: f32) -> View {
        View {
            space: self.space,
            center: self.center,
            radius: self.radius + (FASTEST_VISITOR * dt).min(LONGEST_LOOK),
            mask: self.mask,
        }
    }
}

impl Movers {
    pub fn solve(&mut self, physics: &mut Physics, dt: f32) {
        self.dt = dt;
        self.disarm_departed();
        self.form_islands(dt);
        self.look_around(physics, dt);
        let mut scenes = 0;
        for leader in 0..self.movers.len() {
            if self.movers[leader].leader == leader {
                self.island.clear();
                self.island.extend(
                    (leader..self.movers.len())
                        .filter(|index| self.movers[*index].leader == leader),
                );
                if scenes == self.scenes.len() {
                    self.scenes.push(Scene::default());
                }
                self.fill_scene(physics, scenes, dt);
                self.solve_scene(scenes, dt);
                scenes += 1;
            }
        }
        // They may hold the last reference to a large mesh.
        self.scenes.truncate(scenes + SPARE_SCENES);
        self.touches.age(dt);
    }

    /// A script may have freed a mover since it was added. Its ticket must stay good.
    fn disarm_departed(&mut self) {
        for (mover, body) in self.movers.iter_mut().zip(self.staged.bodies_mut()) {
            if self.nodes.get(&body.id).copied().is_some_and(has_left) {
                (mover.rigid, body.layer, body.mask) = (None, 0, 0);
            }
        }
    }

    fn form_islands(&mut self, dt: f32) {
        for (mover, body) in self.movers.iter_mut().zip(self.staged.bodies()) {
            mover.center = body.pose.transform_point(body.center);
            let pull = body.drive.map_or(0.0, |drive| {
                drive.to.transform_point(body.center).distance(mover.center)
            });
            let travel = body.free_velocity.linear.length() * dt + pull.min(LONGEST_LOOK);
            mover.radius = body.collider.reach(body.center) + travel + 0.02;
            mover.mask = body.mask;
        }
        for index in 1..self.movers.len() {
            for earlier in 0..index {
                let (a, b) = (&self.movers[index], &self.movers[earlier]);
                let (kept, lost) = (a.leader.min(b.leader), a.leader.max(b.leader));
                if kept != lost
                    && a.space == b.space
                    && a.center.distance(b.center) < a.radius + b.radius
                {
                    let joining = self.movers[..=index]
                        .iter_mut()
                        .filter(|mover| mover.leader == lost);
                    joining.for_each(|mover| mover.leader = kept);
                }
            }
        }
    }

    fn look_around(&mut self, physics: &mut Physics, dt: f32) {
        self.neighbours.begin_tick(physics, dt);
        self.lookout.clear();
        for mover in &mut self.movers {
            mover.query = self.lookout.watch(mover.view(dt));
        }
        self.exclude.clear();
        (self.exclude).extend(self.members.keys().copied().chain(self.neighbours.rids()));
        self.lookout.search(physics, &self.exclude);
    }

    fn fill_scene(&mut self, physics: &mut Physics, scene_index: usize, dt: f32) {
        let scene = &mut self.scenes[scene_index];
        scene.clear();
        for (slot, index) in self.island.iter().enumerate() {
            std::mem::swap(scene.add(0), &mut self.staged.bodies_mut()[*index]);
            self.movers[*index].home = (scene_index, slot);
        }
        let leader = &self.movers[self.island[0]];
        let movers = || self.island.iter().map(|index| &self.movers[*index]);
        let views = movers().map(|mover| mover.view(dt));
        let range = (views.clone())
            .map(|view| view.center.distance(leader.center) + view.radius)
            .fold(0.0, f32::max);
        let stirs = (scene.bodies().iter())
            .any(|body| body.role == Role::Driven || body.free_velocity != Velocity::ZERO);
        for neighbour in self.neighbours.within(views) {
            if !self.members.contains_key(&neighbour.rid) {
                self.nodes
                    .insert(neighbour.body.id, neighbour.node.instance_id_unchecked());
                scene.add_copy(&neighbour.body);
            }
        }
        let found = self.lookout.found_by(movers().map(|mover| mover.query));
        for found in found.chunk_by(|a, b| a.rid == b.rid) {
            let Found { rid, node, .. } = found[0];
            self.nodes.extend(node.map(|node| (rid.to_u64(), node)));
            let Some(rigid) = physics.add_obstacle(found, leader.center, range, dt, scene) else {
                self.neighbours.adopt(found[0]);
                continue;
            };
            let index = scene.bodies().len() - 1;
            let body = &mut scene.bodies_mut()[index];
            if let Some(node) = node.filter(|node| is_mechanism(*node)) {
                // It is asleep, and must not be pushed off its path as a free body would be.
                (body.role, body.free_velocity) = (Role::Fixed, Velocity::ZERO);
                self.met.extend(stirs.then_some(node));
                continue;
            }
            let center = body.pose.transform_point(body.center);
            let is_near = |mover: &Mover| {
                mover.center.distance(center) < mover.radius + body.collider.reach(body.center)
            };
            if body.free_velocity.linear.length() > CAST_SPEED
                && movers().any(is_near)
                && self.casts.suspend(node)
            {
                body.role = Role::Driven;
            }
            self.loose.push((index, rigid));
        }
    }

    fn solve_scene(&mut self, scene_index: usize, dt: f32) {
        let (scene, nodes) = (&mut self.scenes[scene_index], &self.nodes);
        scene.solve(dt, &mut self.touches, &mut Filter(&self.rules, nodes));
        for (index, body) in self.island.iter().zip(scene.bodies()) {
            let mover = &mut self.movers[*index];
            mover.shown = body.end_pose(dt);
            if let Some(mut rigid) = mover.rigid.take()
                && (body.drive.is_some()
                    || body.role == Role::Guided
                    || body.velocity != body.free_velocity)
            {
                rigid.write(body.velocity, dt);
                if body.pressure > 0.0 {
                    self.casts.suspend(nodes.get(&body.id).copied());
                }
            }
        }
        for (index, mut rigid) in self.loose.drain(..) {
            let body = &scene.bodies()[index];
            let pushed = rigid.velocity + (body.velocity - body.free_velocity);
            if body.velocity != body.free_velocity && pushed.is_finite() {
                self.casts.suspend(nodes.get(&body.id).copied());
                rigid.state.set_linear_velocity(vector3(pushed.linear));
                rigid.state.set_angular_velocity(vector3(pushed.angular));
            }
        }
    }
}

fn is_mechanism(node: InstanceId) -> bool {
    engine::node::<VelocityHinge>(node).is_some() || engine::node::<VelocitySlider>(node).is_some()
}

struct Filter<'a>(&'a PairRules, &'a rustc_hash::FxHashMap<BodyId, InstanceId>);

impl PairFilter for Filter<'_> {
    fn rules(&self) -> &PairRules {
        self.0
    }

    fn confirm(&mut self, a: &mut Body, b: &mut Body) -> bool {
        let server = &*PhysicsServer3D::singleton();
        describe_material(server, a);
        describe_material(server, b);
        !are_excepted(self.1.get(&a.id).copied(), self.1.get(&b.id).copied())
    }
}
