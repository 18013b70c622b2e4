//! Queries of a physics space. They work only in a tick.

use glam::Vec3;
use godot::classes::{
    PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsServer3D, ProjectSettings,
    SoftBody3D,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::boundaries::Boundaries;
use super::convert::{vec3, vector3};
use super::near_shapes::{FEW_SHAPES, LargeBody};
use super::queries::Queries;
use super::shapes::{Shapes, TICKS_BETWEEN_PURGES};

/// Jolt answers with a dictionary for each triangle, so the first batch is kept small.
const FIRST_BATCH: usize = 8;
/// A body of many shapes with this many hits is searched in Heft's own copy of it instead.
const MAX_HITS_ON_A_BODY: usize = 48;
/// That copy may miss an edit for some ticks, so a query is tried again this often.
const TICKS_BETWEEN_RETRIES: u64 = 32;

/// What to look for.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub space: Rid,
    pub mask: u32,
    pub exclude: &'a [Rid],
    /// Whether to find areas as well as bodies.
    pub areas: bool,
    /// About how many hits there will be, if that is known. It saves asking twice.
    pub expected: usize,
}

impl<'a> Search<'a> {
    pub fn bodies(space: Rid, mask: u32, exclude: &'a [Rid]) -> Self {
        Self {
            space,
            mask,
            exclude,
            areas: false,
            expected: 0,
        }
    }
}

/// A shape that a query found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Found {
    pub rid: Rid,
    /// `None` when there were too many hits to tell which of the body's shapes are near.
    pub shape: Option<i32>,
    /// `None` for a body made through the server alone.
    pub node: Option<InstanceId>,
}

pub struct Physics {
    /// Counts the ticks.
    pub tick: u64,
    pub shapes: Shapes,
    /// Whether the engine steps on another thread, so that asking it outside a tick fails or stalls.
    pub threaded: bool,
    /// Jolt differs in how it counts joints, and makes contacts between things that are still apart.
    pub is_jolt: bool,
    /// The space that was last queried. Asking for its state costs as much as a query.
    opened: Option<(Rid, Gd<PhysicsDirectSpaceState3D>)>,
    queries: Queries,
    ray: Gd<PhysicsRayQueryParameters3D>,
    pub(super) boundaries: Boundaries,
    pub(super) large_bodies: FxHashMap<Rid, LargeBody>,
    /// The shape nodes to read in the next tick, once anything reads ahead.
    pub(super) expected: Option<Vec<InstanceId>>,
    excluded: Vec<Rid>,
    ray_excluded: Vec<Rid>,
    keys: [Variant; 4],
}

impl Default for Physics {
    fn default() -> Self {
        let setting = |name: &str| ProjectSettings::singleton().get_setting_with_override(name);
        Self {
            tick: 0,
            shapes: Shapes::default(),
            threaded: setting("physics/3d/run_on_separate_thread").booleanize(),
            is_jolt: setting("physics/3d/physics_engine") == "Jolt Physics".to_variant(),
            opened: None,
            queries: Queries::new(),
            ray: PhysicsRayQueryParameters3D::new_gd(),
            boundaries: Boundaries::default(),
            large_bodies: FxHashMap::default(),
            expected: None,
            excluded: Vec::new(),
            ray_excluded: Vec::new(),
            keys: ["rid", "shape", "collider_id", "position"].map(|key| key.to_variant()),
        }
    }
}

impl Physics {
    pub fn begin_tick(&mut self) {
        self.tick += 1;
        self.catch_up();
        self.shapes.tick = self.tick;
        self.read_expected();
        if self.tick.is_multiple_of(TICKS_BETWEEN_PURGES) {
            self.shapes.purge();
            let is_in_use =
                |body: &LargeBody| body.cache.checked_at > Some(self.tick - TICKS_BETWEEN_PURGES);
            (self.large_bodies).retain(|_, body| {
                body.node
                    .map_or(is_in_use(body), InstanceId::lookup_validity)
            });
        }
    }

    /// Adds every enabled shape within `radius` of `center`, and perhaps some a little further,
    /// then sorts `found` by body. One-sided faces are found only from in front.
    pub fn overlaps(&mut self, search: Search, center: Vec3, radius: f32, found: &mut Vec<Found>) {
        let Some(mut space) = self.open(search.space).filter(|_| center.is_finite()) else {
            return;
        };
        search.exclude.clone_into(&mut self.excluded);
        let mut batch = FIRST_BATCH + search.expected + search.expected / 4;
        loop {
            let (first, exclude) = (found.len(), &self.excluded);
            let query = (self.queries).sphere(Search { exclude, ..search }, center, radius);
            let hits = space
                .intersect_shape_ex(query)
                .max_results(batch as i32)
                .done();
            let count = hits.len();
            found.extend((0..count).filter_map(|index| self.parse(&hits.at(index))));
            if count < batch {
                break;
            }
            // The answer was cut short. Bodies that crowd it are taken whole, and the rest asked for again.
            let mut crowd = found.split_off(first);
            crowd.sort_unstable();
            for hits in crowd.chunk_by(|a, b| a.rid == b.rid) {
                if self.is_better_whole(hits, search.areas) {
                    self.excluded.push(hits[0].rid);
                    found.push(Found {
                        shape: None,
                        ..hits[0]
                    });
                }
            }
            batch *= if found.len() > first { 2 } else { 8 };
        }
        found.sort_unstable();
        found.dedup();
    }

    fn is_better_whole(&self, hits: &[Found], may_be_area: bool) -> bool {
        let Found { rid, node, .. } = hits[0];
        let is_dense = |body: &LargeBody| {
            body.cache.checked_at >= Some(self.tick - 1)
                && !self.tick.is_multiple_of(TICKS_BETWEEN_RETRIES)
        };
        // The server would log an error for counting the shapes of an area or a soft body.
        let has_few_shapes = || {
            may_be_area
                || node.and_then(super::node::<SoftBody3D>).is_some()
                || PhysicsServer3D::singleton().body_get_shape_count(rid) <= FEW_SHAPES
        };
        hits.len() >= MAX_HITS_ON_A_BODY
            || (hits.len() >= FIRST_BATCH / 2
                && (has_few_shapes() || self.large_bodies.get(&rid).is_some_and(is_dense)))
    }

    /// The first thing on a line, and where. It does not see what it starts inside.
    pub fn ray(&mut self, search: Search, from: Vec3, to: Vec3) -> Option<(Found, Vec3)> {
        if !from.distance_squared(to).is_normal() {
            return None;
        }
        let mut space = self.open(search.space)?;
        self.ray.set_from(vector3(from));
        self.ray.set_to(vector3(to));
        self.ray.set_collision_mask(search.mask);
        self.ray.set_collide_with_areas(search.areas);
        if self.ray_excluded != search.exclude {
            search.exclude.clone_into(&mut self.ray_excluded);
            self.ray.set_exclude(&Array::from(search.exclude));
        }
        let hit = space.intersect_ray(&self.ray);
        Some((
            self.parse(&hit)?,
            vec3(hit.get(&self.keys[3])?.try_to().ok()?),
        ))
    }

    fn open(&mut self, space: Rid) -> Option<Gd<PhysicsDirectSpaceState3D>> {
        self.catch_up();
        match &self.opened {
            Some((rid, state)) if *rid == space && state.is_instance_valid() => Some(state.clone()),
            _ => {
                let mut server = space.is_valid().then(PhysicsServer3D::singleton)?;
                let state = server.space_get_direct_state(space)?;
                self.opened = Some((space, state.clone()));
                Some(state)
            }
        }
    }

    /// Queries and direct states skip a physics thread's queue of changes, and any getter empties
    /// it. Without this, a shape that is found could be gone when read, which crashes Godot Physics.
    fn catch_up(&self) {
        if self.threaded {
            PhysicsServer3D::singleton().shape_get_type(self.queries.any_shape());
        }
    }

    fn parse(&self, hit: &VarDictionary) -> Option<Found> {
        let [rid, shape, node, _] = &self.keys;
        let node = InstanceId::try_from_i64(hit.get(node)?.try_to().ok()?);
        Some(Found {
            rid: hit.get(rid)?.try_to().ok()?,
            shape: Some(hit.get(shape)?.try_to().ok()?),
            node,
        })
    }
}
