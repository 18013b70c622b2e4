//! Queries of a physics space. They work only in a tick.

use glam::Vec3;
use godot::classes::{
    PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsServer3D, ProjectSettings,
};
use godot::prelude::*;

use super::boundaries::Boundaries;
use super::convert::{vec3, vector3};
use super::queries::Queries;
use super::shapes::Shapes;

/// Jolt answers with a dictionary for each triangle, so the first batch is kept small.
const FIRST_BATCH: usize = 8;
/// Bodies that filled a batch are left out of the next, so that one can be larger.
const LATER_BATCH: usize = 64;

/// What to look for.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub space: Rid,
    pub mask: u32,
    pub exclude: &'a [Rid],
    /// Whether to find areas as well as bodies.
    pub areas: bool,
}

impl<'a> Search<'a> {
    pub fn bodies(space: Rid, mask: u32, exclude: &'a [Rid]) -> Self {
        Self {
            space,
            mask,
            exclude,
            areas: false,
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
    /// The space that was last queried. Asking for its state costs as much as a query.
    opened: Option<(Rid, Gd<PhysicsDirectSpaceState3D>)>,
    queries: Queries,
    ray: Gd<PhysicsRayQueryParameters3D>,
    pub(super) boundaries: Boundaries,
    excluded: Vec<Rid>,
    ray_excluded: Vec<Rid>,
    keys: [Variant; 4],
}

impl Default for Physics {
    fn default() -> Self {
        let threaded = ProjectSettings::singleton()
            .get_setting_with_override("physics/3d/run_on_separate_thread");
        Self {
            tick: 0,
            shapes: Shapes::default(),
            threaded: threaded.booleanize(),
            opened: None,
            queries: Queries::new(),
            ray: PhysicsRayQueryParameters3D::new_gd(),
            boundaries: Boundaries::default(),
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
        self.shapes.begin_tick(self.tick);
    }

    /// Adds every enabled shape within `radius` of `center`, and perhaps some a little further,
    /// then sorts `found` by body. One-sided faces are found only from in front.
    pub fn overlaps(&mut self, search: Search, center: Vec3, radius: f32, found: &mut Vec<Found>) {
        let Some(mut space) = self.open(search.space).filter(|_| center.is_finite()) else {
            return;
        };
        search.exclude.clone_into(&mut self.excluded);
        let mut batch = FIRST_BATCH;
        loop {
            let (first, exclude) = (found.len(), &self.excluded);
            let query = (self.queries).sphere(Search { exclude, ..search }, center, radius);
            let hits = space
                .intersect_shape_ex(query)
                .max_results(batch as i32)
                .done();
            let count = hits.len();
            found.extend((0..count).filter_map(|index| self.parse(&hits.at(index))));
            if count < batch || found.len() == first {
                break;
            }
            // The answer was cut short, so take these bodies whole and ask for the others.
            for hit in &mut found[first..] {
                hit.shape = None;
                if self.excluded.last() != Some(&hit.rid) {
                    self.excluded.push(hit.rid);
                }
            }
            batch = LATER_BATCH;
        }
        found.sort_unstable();
        found.dedup();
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
