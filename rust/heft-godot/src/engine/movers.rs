//! The bodies that Heft steers this tick. Those near each other are solved together, among the
//! obstacles around them.

use glam::Vec3;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use heft_core::dynamics::{Body, BodyId, Impact, Role, Scene, Touches};
use heft_core::geometry::{Path, sweep};
use heft_core::math::{Pose, Velocity};
use rustc_hash::FxHashMap;

use super::casts::Casts;
use super::convert::vector3;
use super::lookout::{Lookout, View};
use super::neighbours::Neighbours;
use super::obstacles::are_excepted;
use super::physics::{Found, Physics};
use super::rigid::{Rigid, describe_layers, describe_material};
use crate::nodes::{VelocityHinge, VelocitySlider};

/// Anything slower than this, in m/s, is seen before it can reach a mover.
const FASTEST_VISITOR: f32 = 40.0;
/// The engine does not cast a body that is slower than this, in m/s.
const CAST_SPEED: f32 = 1.0;
const LONGEST_LOOK: f32 = 0.7;
const SPARE_SCENES: usize = 4;

/// Names a mover until the next tick begins.
#[derive(Clone, Copy, Debug)]
pub struct Ticket {
    index: usize,
    tick: u64,
}

struct Mover {
    space: Rid,
    /// Written when solved. Without one, the submitter moves its bodies itself.
    rigid: Option<Rigid>,
    center: Vec3,
    radius: f32,
    mask: u32,
    /// The lookout's query that covers it.
    query: usize,
    /// The lowest index in its island.
    leader: usize,
    /// Its scene, and its index there.
    home: (usize, usize),
    shown: Pose,
}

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

#[derive(Default)]
pub struct Movers {
    tick: u64,
    dt: f32,
    movers: Vec<Mover>,
    staged: Scene,
    /// Every engine body that is part of a mover, with that mover's index.
    members: FxHashMap<Rid, usize>,
    nodes: FxHashMap<BodyId, InstanceId>,
    /// Pairs that pass through each other, whether or not both have nodes.
    ignored: Vec<[BodyId; 2]>,
    scenes: Vec<Scene>,
    touches: Touches,
    casts: Casts,
    met: Vec<InstanceId>,
    island: Vec<usize>,
    exclude: Vec<Rid>,
    lookout: Lookout,
    neighbours: Neighbours,
    loose: Vec<(usize, Rigid)>,
}

impl Movers {
    pub fn clear(&mut self) {
        self.tick += 1;
        self.casts.restore();
        self.movers.clear();
        self.staged.clear();
        self.members.clear();
        self.nodes.clear();
        self.met.clear();
        self.ignored.clear();
    }

    /// Adds a steered body with the id, layers, material and exceptions of `node`, and no shape or
    /// mass. The caller fills those in, and moves the engine's bodies afterwards.
    pub fn add(&mut self, node: &Gd<RigidBody3D>, space: Rid) -> (Ticket, &mut Body) {
        self.add_body(node.get_rid(), node.instance_id(), space)
    }

    fn add_body(&mut self, rid: Rid, node: InstanceId, space: Rid) -> (Ticket, &mut Body) {
        let index = self.movers.len();
        self.movers.push(Mover {
            space,
            rigid: None,
            center: Vec3::ZERO,
            radius: 0.0,
            mask: 0,
            query: 0,
            leader: index,
            home: (0, 0),
            shown: Pose::IDENTITY,
        });
        self.members.insert(rid, index);
        self.nodes.insert(rid.to_u64(), node);
        let body = self.staged.add(rid.to_u64());
        body.role = Role::Steered;
        describe_layers(&PhysicsServer3D::singleton(), body);
        (
            Ticket {
                index,
                tick: self.tick,
            },
            body,
        )
    }

    /// Adds a whole rigid body. Its velocity is written when solved, if that changed anything.
    pub fn add_rigid(
        &mut self,
        physics: &mut Physics,
        node: &Gd<RigidBody3D>,
        space: Rid,
        rigid: Rigid,
        dt: f32,
    ) -> (Ticket, &mut Body) {
        let (rid, id) = (rigid.rid, node.instance_id_unchecked());
        let (ticket, body) = self.add_body(rid, id, space);
        rigid.describe(body, dt);
        physics.read_body((rid, id), node, rigid.placement.stretch, &mut body.collider);
        self.movers[ticket.index].rigid = Some(rigid);
        (ticket, &mut self.staged.bodies_mut()[ticket.index])
    }

    /// Makes another engine body part of a mover, so that it is no obstacle of its own.
    pub fn include(&mut self, ticket: Ticket, member: Rid) {
        self.members.insert(member, ticket.index);
    }

    /// The body of a mover that is not solved yet.
    pub fn staged(&mut self, ticket: Ticket) -> Option<&mut Body> {
        self.staged.bodies_mut().get_mut(ticket.index)
    }

    /// Lets a mover pass through another body, which may be CSG or have no node.
    pub fn ignore(&mut self, mover: Rid, other: Rid) {
        self.ignored.push([mover, other].map(Rid::to_u64));
    }

    /// Whether a body has been added or included in this tick.
    pub fn has(&self, body: Rid) -> bool {
        self.members.contains_key(&body)
    }

    pub fn solve(&mut self, physics: &mut Physics, dt: f32) {
        self.dt = dt;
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

    /// The solved scene that a mover is in. `None` if the ticket is from an earlier tick.
    pub fn scene(&self, ticket: Ticket) -> Option<&Scene> {
        Some(&self.scenes[self.mover(ticket)?.home.0])
    }

    /// The solved body.
    pub fn body(&self, ticket: Ticket) -> Option<&Body> {
        Some(&self.scene(ticket)?.bodies()[self.mover(ticket)?.home.1])
    }

    /// The contacts that a mover began in this tick, each with the mover as its first body.
    pub fn impacts(&self, ticket: Ticket) -> impl Iterator<Item = Impact> {
        let id = self.body(ticket).map(|body| body.id);
        let all = self.scene(ticket).map_or(&[][..], Scene::impacts);
        all.iter().filter_map(move |impact| match impact.bodies {
            [a, _] if Some(a) == id => Some(*impact),
            [a, b] if Some(b) == id => Some(Impact {
                bodies: [b, a],
                normal: -impact.normal,
                ..*impact
            }),
            _ => None,
        })
    }

    /// The node of a body in any of this tick's scenes.
    pub fn node(&self, body: BodyId) -> Option<InstanceId> {
        self.nodes.get(&body).copied()
    }

    /// The sleeping mechanisms that were near a steered or moving mover in this tick.
    pub fn met(&self) -> &[InstanceId] {
        &self.met
    }

    /// The pose at which to draw a mover: as far from where its tick ends towards `wanted` as
    /// its obstacles allow, `lead` seconds later.
    pub fn draw_towards(&mut self, ticket: Ticket, wanted: Pose, lead: f32) -> Option<Pose> {
        let (home, body) = (self.mover(ticket)?.home, self.body(ticket)?);
        let path = Path::between(body.end_pose(self.dt), wanted, body.center);
        let mut share = 1.0_f32;
        if path.step.linear.length() + path.step.angular.length() * body.collider.reach(body.center)
            > 5e-4
        {
            for (index, other) in self.scenes[home.0].bodies().iter().enumerate() {
                if index == home.1
                    || self.ignored.contains(&[body.id, other.id])
                    || other.was_pushed()
                    || body.mask & other.layer == 0
                {
                    continue;
                }
                let other_path = match self.members.get(&Rid::new(other.id)) {
                    Some(mover) => Path::still(self.movers[*mover].shown),
                    None => Path {
                        start: other.end_pose(self.dt),
                        ..other.path(lead)
                    },
                };
                if let Some(hit) = sweep(&body.collider, &path, &other.collider, &other_path)
                    && !are_excepted(self.node(body.id), self.node(other.id))
                {
                    share = share.min(hit.fraction);
                }
            }
        }
        let shown = if share < 1.0 { path.at(share) } else { wanted };
        self.movers[ticket.index].shown = shown;
        Some(shown)
    }

    fn mover(&self, ticket: Ticket) -> Option<&Mover> {
        self.movers
            .get(ticket.index)
            .filter(|_| ticket.tick == self.tick)
    }

    fn form_islands(&mut self, dt: f32) {
        for (mover, body) in self.movers.iter_mut().zip(self.staged.bodies()) {
            mover.center = body.pose.transform_point(body.center);
            let pull = body.drive.map_or(0.0, |drive| {
                drive.to.transform_point(body.center).distance(mover.center)
            });
            let travel = body.coasting.linear.length() * dt + pull.min(LONGEST_LOOK);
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
            .any(|body| body.role == Role::Steered || body.coasting != Velocity::ZERO);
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
                (body.role, body.coasting) = (Role::Fixed, Velocity::ZERO);
                self.met.extend(stirs.then_some(node));
                continue;
            }
            let center = body.pose.transform_point(body.center);
            let is_near = |mover: &Mover| {
                mover.center.distance(center) < mover.radius + body.collider.reach(body.center)
            };
            if body.coasting.linear.length() > CAST_SPEED
                && movers().any(is_near)
                && self.casts.suspend(node)
            {
                body.role = Role::Steered;
            }
            self.loose.push((index, rigid));
        }
    }

    fn solve_scene(&mut self, scene_index: usize, dt: f32) {
        let (scene, nodes) = (&mut self.scenes[scene_index], &self.nodes);
        let mut collide = |first: &mut Body, second: &mut Body| {
            let (server, a, b) = (&*PhysicsServer3D::singleton(), first.id, second.id);
            describe_material(server, first);
            describe_material(server, second);
            let is_ignored = self.ignored.contains(&[a, b]) || self.ignored.contains(&[b, a]);
            !is_ignored && !are_excepted(nodes.get(&a).copied(), nodes.get(&b).copied())
        };
        scene.solve(dt, &mut self.touches, &mut collide);
        for (index, body) in self.island.iter().zip(scene.bodies()) {
            let mover = &mut self.movers[*index];
            mover.shown = body.end_pose(dt);
            if let Some(mut rigid) = mover.rigid.take()
                && (body.drive.is_some()
                    || body.role == Role::Guided
                    || body.velocity != body.coasting)
            {
                rigid.write(body.velocity, dt);
                if body.pressure > 0.0 {
                    self.casts.suspend(nodes.get(&body.id).copied());
                }
            }
        }
        for (index, mut rigid) in self.loose.drain(..) {
            let body = &scene.bodies()[index];
            let pushed = rigid.velocity + (body.velocity - body.coasting);
            if body.velocity != body.coasting && pushed.is_finite() {
                self.casts.suspend(nodes.get(&body.id).copied());
                rigid.state.set_linear_velocity(vector3(pushed.linear));
                rigid.state.set_angular_velocity(vector3(pushed.angular));
            }
        }
    }
}

fn is_mechanism(node: InstanceId) -> bool {
    super::node::<VelocityHinge>(node).is_some() || super::node::<VelocitySlider>(node).is_some()
}
