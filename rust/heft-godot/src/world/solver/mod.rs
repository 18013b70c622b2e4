//! The bodies that systems drive in this tick, and what became of them.

mod islands;
mod neighbours;

use std::ops::Range;

use godot::prelude::*;
use heft_core::dynamics::{
    Body, BodyId, ContactCache, Impact, Islands, Joint, PairRules, QueryPlan, QuerySphere, Role,
    Scene,
};
use heft_core::geometry::Path;
use heft_core::grip::drawable_share;
use heft_core::math::Pose;
use rustc_hash::FxHashMap;

use super::filter::CollisionFilter;
use super::{Bodies, BodyHandle, ExceptionReason, Override};
use crate::engine::{Found, Rigid, describe_layers};

/// Names a submitted body until the next tick begins.
#[derive(Clone, Copy, Debug)]
pub struct SolverKey {
    index: usize,
    tick: u64,
}

struct Submission {
    body: BodyHandle,
    /// Written when solved. Without one, its system moves it.
    rigid: Option<Rigid>,
    /// The index of the query that covers it.
    query: usize,
    /// Its scene, and its index there.
    place: (usize, usize),
    shown: Pose,
}

#[derive(Default)]
pub struct Solver {
    tick: u64,
    dt: f32,
    submissions: Vec<Submission>,
    /// The submitted bodies and their reach, in the same order.
    staged: Scene,
    spheres: Vec<QuerySphere>,
    /// Every engine body that is part of a submission, with that submission's index.
    members: FxHashMap<Rid, usize>,
    /// Each with the node that it is known by, and its rank.
    joints: Vec<(InstanceId, usize, Joint)>,
    /// The nodes of the bodies in the last tick's scenes.
    last_nodes: FxHashMap<BodyId, InstanceId>,
    filter: CollisionFilter,
    cache: ContactCache,
    islands: Islands,
    /// One for each island.
    scenes: Vec<Scene>,

    plan: QueryPlan,
    /// What the queries found, and each one's part of that.
    found: Vec<Found>,
    answers: Vec<Range<usize>>,
    nearby: Vec<Found>,
    exclude: Vec<Rid>,
    neighbours: neighbours::Neighbours,
    dynamic: Vec<(usize, Rigid)>,
    /// The bodies with overrides that last for one step of the engine.
    overridden: Vec<BodyHandle>,
    approached: Vec<InstanceId>,
}

impl Solver {
    /// Call once the engine has stepped.
    pub fn end_step(&mut self, bodies: &mut Bodies) {
        for body in self.overridden.drain(..) {
            bodies.give_back(body, |borrowed| {
                *borrowed == Override::NoContinuousCollision
                    || borrowed.is_exception(ExceptionReason::Ghost)
            });
        }
    }

    pub fn begin_tick(&mut self, bodies: &mut Bodies) {
        self.end_step(bodies);
        self.tick += 1;
        self.submissions.clear();
        self.staged.clear();
        self.members.clear();
        std::mem::swap(&mut self.last_nodes, &mut self.filter.nodes);
        self.filter.clear();
        self.joints.clear();
        self.approached.clear();
    }

    /// Adds a driven body with the layers, material and exceptions of `body`, and no shape or mass.
    pub fn add(&mut self, body: BodyHandle) -> SolverKey {
        let index = self.submissions.len();
        self.submissions.push(Submission {
            body,
            rigid: None,
            query: 0,
            place: (usize::MAX, 0),
            shown: Pose::IDENTITY,
        });
        self.members.insert(body.rid, index);
        self.filter.nodes.insert(body.rid.to_u64(), body.id);
        let staged = self.staged.add(body.rid.to_u64());
        staged.role = Role::Driven;
        describe_layers(staged);
        SolverKey {
            index,
            tick: self.tick,
        }
    }

    pub(super) fn write_back(&mut self, key: SolverKey, rigid: Rigid) {
        self.submissions[key.index].rigid = Some(rigid);
    }

    /// Makes another engine body part of a submission, so that it is no obstacle of its own.
    pub fn include(&mut self, key: SolverKey, member: Rid) {
        self.members.insert(member, key.index);
    }

    /// A body that has been added in this tick, and is not solved yet.
    pub fn staged(&mut self, key: SolverKey) -> &mut Body {
        &mut self.staged.bodies_mut()[key.index]
    }

    /// The length of the last solve.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// They last for this tick.
    pub fn rules(&mut self) -> &mut PairRules {
        &mut self.filter.rules
    }

    /// Whether a body has been added or included in this tick.
    pub fn has(&self, body: Rid) -> bool {
        self.members.contains_key(&body)
    }

    pub fn key_of(&self, body: Rid) -> Option<SolverKey> {
        Some(SolverKey {
            index: *self.members.get(&body)?,
            tick: self.tick,
        })
    }

    /// Joins submitted bodies for this tick. `rank` is higher for a joint that is further from the hand.
    pub fn add_joint(&mut self, owner: InstanceId, rank: usize, joint: Joint) {
        self.joints.push((owner, rank, joint));
    }

    /// How far the motor of a solved joint moves in this tick.
    pub fn travel(&self, owner: InstanceId) -> Option<f32> {
        self.joints
            .iter()
            .find(|(id, ..)| *id == owner)
            .map(|(.., joint)| joint.travel)
    }

    /// The island that a submitted body was last solved in.
    pub fn last_scene_of(&self, body: Rid) -> Option<&Scene> {
        let has_body = |scene: &&Scene| {
            scene
                .bodies()
                .iter()
                .any(|other| other.id == body.to_u64() && other.role != Role::Fixed)
        };
        self.scenes
            .iter()
            .take(self.islands.iter().count())
            .find(has_body)
    }

    /// A submitted body as it was last solved.
    pub fn last_solved(&self, body: Rid) -> Option<&Body> {
        let bodies = self.last_scene_of(body)?.bodies();
        bodies.iter().find(|solved| solved.id == body.to_u64())
    }

    /// The node of a body in such an island.
    pub fn last_node(&self, body: Rid) -> Option<InstanceId> {
        self.node(body.to_u64())
            .or_else(|| self.last_nodes.get(&body.to_u64()).copied())
    }

    /// The solved island that a body is in. `None` if the key is from an earlier tick.
    pub fn scene(&self, key: SolverKey) -> Option<&Scene> {
        Some(&self.scenes[self.submission(key)?.place.0])
    }

    /// The solved body.
    pub fn body(&self, key: SolverKey) -> Option<&Body> {
        Some(&self.scene(key)?.bodies()[self.submission(key)?.place.1])
    }

    /// The contacts that a body began in this tick, each with that body first.
    pub fn impacts(&self, key: SolverKey) -> impl Iterator<Item = Impact> {
        let solved = self.scene(key).zip(self.body(key));
        (solved.into_iter()).flat_map(|(scene, body)| scene.impacts_of(body.id))
    }

    /// The node of a body in any of this tick's islands.
    pub fn node(&self, body: BodyId) -> Option<InstanceId> {
        self.filter.nodes.get(&body).copied()
    }

    /// Whether Heft's own rules let `other` stop a submitted body.
    pub fn collides(&self, own: BodyId, other: &Body) -> bool {
        let own = self.key_of(Rid::new(own)).and_then(|key| self.body(key));
        own.is_some_and(|own| self.filter.rules.is_obstacle(own, other))
    }

    /// The sleeping mechanisms that were near a driven or moving body in this tick.
    pub fn approached(&self) -> &[InstanceId] {
        &self.approached
    }

    /// The pose at which to draw a body: as far from where its tick ends towards `wanted` as its
    /// obstacles allow, `lead` seconds later.
    pub fn draw_towards(&mut self, key: SolverKey, wanted: Pose, lead: f32) -> Option<Pose> {
        let (share, body) = (self.drawable_share(key, wanted, lead)?, self.body(key)?);
        let shown = if share < 1.0 {
            Path::between(body.end_pose(self.dt), wanted, body.center).at(share)
        } else {
            wanted
        };
        self.note_drawn(key, shown);
        Some(shown)
    }

    /// The share of that way which is free.
    pub fn drawable_share(&mut self, key: SolverKey, wanted: Pose, lead: f32) -> Option<f32> {
        let (scene, own) = self.submission(key)?.place;
        let drawn = |other| Some(self.submissions[*self.members.get(&Rid::new(other))?].shown);
        Some(drawable_share(
            (self.scenes[scene].bodies(), own),
            wanted,
            [self.dt, lead],
            drawn,
            &mut self.filter,
        ))
    }

    pub fn note_drawn(&mut self, key: SolverKey, pose: Pose) {
        self.submissions[key.index].shown = pose;
    }

    fn submission(&self, key: SolverKey) -> Option<&Submission> {
        self.submissions
            .get(key.index)
            .filter(|_| key.tick == self.tick)
    }
}
