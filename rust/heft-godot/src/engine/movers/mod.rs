//! The bodies that Heft steers this tick, and what became of them.

mod casts;
mod islands;
mod lookout;
mod neighbours;

use glam::Vec3;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use heft_core::dynamics::{Body, BodyId, ContactCache, Impact, PairRules, Role, Scene};
use heft_core::geometry::{Path, sweep};
use heft_core::math::Pose;
use rustc_hash::FxHashMap;

use self::casts::Casts;
use self::lookout::Lookout;
use self::neighbours::Neighbours;
use super::obstacles::are_excepted;
use super::physics::Physics;
use super::rigid::{Rigid, describe_layers};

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

#[derive(Default)]
pub struct Movers {
    tick: u64,
    dt: f32,
    movers: Vec<Mover>,
    staged: Scene,
    /// Every engine body that is part of a mover, with that mover's index.
    members: FxHashMap<Rid, usize>,
    nodes: FxHashMap<BodyId, InstanceId>,
    pub rules: PairRules,
    scenes: Vec<Scene>,
    touches: ContactCache,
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
        self.rules.clear();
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
        body.role = Role::Driven;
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
        self.rules.ignore(mover.to_u64(), other.to_u64());
    }

    /// Whether a body has been added or included in this tick.
    pub fn has(&self, body: Rid) -> bool {
        self.members.contains_key(&body)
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
                if index == home.1 || other.was_pushed() || !self.rules.is_obstacle(body, other) {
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
}
