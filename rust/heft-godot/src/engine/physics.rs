//! Queries of a physics space, and the shapes of what they find. Queries work only in a tick.

use glam::{Affine3A, Mat3, Vec3};
use godot::classes::{
    Area3D, CollisionObject3D, CsgShape3D, PhysicsRayQueryParameters3D, PhysicsServer3D,
    PhysicsShapeQueryParameters3D, ProjectSettings, SphereShape3D,
};
use godot::prelude::*;
use heft_core::geometry::{Collider, Shape};

use super::boundaries::Boundaries;
use super::convert::{affine, vec3, vector3};
use super::shapes::{Origin, Shapes};

/// Jolt answers with a dictionary for each triangle, so the first batch is kept small.
const FIRST_BATCH: usize = 8;
const LATER_BATCH: usize = 64;
/// Query spheres are made ahead in steps of this ratio. With physics on its own thread, a new
/// size would not reach the server until after the query.
const SPHERE_STEP: f32 = 1.15;
pub(super) const SMALLEST_SPHERE: f32 = 0.02;
const SPHERES: usize = 80;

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

/// The part of a body's own space that matters, for cutting a world boundary down to size.
#[derive(Clone, Copy)]
pub(super) struct Focus {
    pub point: Vec3,
    pub range: f32,
}

pub struct Physics {
    pub shapes: Shapes,
    /// Whether the engine steps on another thread, so that asking it outside a tick fails or stalls.
    pub threaded: bool,
    overlap: Gd<PhysicsShapeQueryParameters3D>,
    ray: Gd<PhysicsRayQueryParameters3D>,
    spheres: [Gd<SphereShape3D>; SPHERES],
    pub(super) boundaries: Boundaries,
    excluded: Vec<Rid>,
    ray_excluded: Vec<Rid>,
    keys: [Variant; 4],
    pub(super) found: Vec<Found>,
}

impl Physics {
    pub fn new() -> Self {
        let threaded = ProjectSettings::singleton()
            .get_setting_with_override("physics/3d/run_on_separate_thread");
        Self {
            shapes: Shapes::default(),
            threaded: threaded.booleanize(),
            overlap: PhysicsShapeQueryParameters3D::new_gd(),
            ray: PhysicsRayQueryParameters3D::new_gd(),
            spheres: std::array::from_fn(|step| {
                let mut sphere = SphereShape3D::new_gd();
                sphere.set_radius(SMALLEST_SPHERE * SPHERE_STEP.powi(step as i32));
                sphere
            }),
            boundaries: Boundaries::default(),
            excluded: Vec::new(),
            ray_excluded: Vec::new(),
            keys: ["rid", "shape", "collider_id", "position"].map(|key| key.to_variant()),
            found: Vec::new(),
        }
    }

    /// Adds every enabled shape within `radius` of `center`, and perhaps some a little further,
    /// then sorts `found` by body. One-sided faces are found only from in front.
    pub fn overlaps(&mut self, search: Search, center: Vec3, radius: f32, found: &mut Vec<Found>) {
        if search.space.is_invalid() || !center.is_finite() {
            return;
        }
        let Some(mut space) = PhysicsServer3D::singleton().space_get_direct_state(search.space)
        else {
            return;
        };
        let step = (radius / SMALLEST_SPHERE).log(SPHERE_STEP).ceil() as usize;
        let sphere = &self.spheres[step.min(SPHERES - 1)];
        self.overlap.set_shape_rid(sphere.get_rid());
        self.overlap
            .set_transform(Transform3D::new(Basis::IDENTITY, vector3(center)));
        self.overlap.set_collision_mask(search.mask);
        self.overlap.set_collide_with_areas(search.areas);
        if self.excluded != search.exclude {
            search.exclude.clone_into(&mut self.excluded);
            self.overlap.set_exclude(&Array::from(search.exclude));
        }
        let mut batch = FIRST_BATCH;
        loop {
            let first = found.len();
            let hits = space
                .intersect_shape_ex(&self.overlap)
                .max_results(batch as i32)
                .done();
            found.extend(hits.iter_shared().filter_map(|hit| self.parse(&hit)));
            if hits.len() < batch || found.len() == first {
                break;
            }
            // The answer was cut short, so take these bodies whole and ask for the others.
            for hit in &mut found[first..] {
                hit.shape = None;
                if self.excluded.last() != Some(&hit.rid) {
                    self.excluded.push(hit.rid);
                }
            }
            self.overlap
                .set_exclude(&Array::from(self.excluded.as_slice()));
            batch = LATER_BATCH;
        }
        found.sort_unstable();
        found.dedup();
    }

    /// The first thing on a line, and where. It does not see what it starts inside.
    pub fn ray(&mut self, search: Search, from: Vec3, to: Vec3) -> Option<(Found, Vec3)> {
        if search.space.is_invalid() || !from.distance_squared(to).is_normal() {
            return None;
        }
        let mut space = PhysicsServer3D::singleton().space_get_direct_state(search.space)?;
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

    /// Adds all the enabled shapes of a node that is scaled by `stretch`.
    pub fn read_collider(
        &mut self,
        node: &Gd<CollisionObject3D>,
        stretch: Mat3,
        collider: &mut Collider,
    ) {
        let whole = Found {
            rid: node.get_rid(),
            shape: None,
            node: Some(node.instance_id()),
        };
        let is_area = node.clone().try_cast::<Area3D>().is_ok();
        self.read_shapes(&[whole], is_area, stretch, None, collider);
    }

    /// Adds the shapes that a query found on one body.
    pub fn read_found(&mut self, found: &[Found], stretch: Mat3, collider: &mut Collider) {
        self.read_shapes(found, false, stretch, None, collider);
    }

    pub(super) fn read_shapes(
        &mut self,
        found: &[Found],
        is_area: bool,
        stretch: Mat3,
        focus: Option<Focus>,
        collider: &mut Collider,
    ) {
        let Some(&Found {
            rid,
            shape: first,
            node,
        }) = found.first()
        else {
            return;
        };
        let server = PhysicsServer3D::singleton();
        let mut add = |index: i32| {
            let (shape, place) = match is_area {
                true => (
                    server.area_get_shape(rid, index),
                    server.area_get_shape_transform(rid, index),
                ),
                false => (
                    server.body_get_shape(rid, index),
                    server.body_get_shape_transform(rid, index),
                ),
            };
            let place = Affine3A::from_mat3(stretch) * affine(place);
            match (
                self.shapes.get(shape, || origin_of(node, shape, index)),
                focus,
            ) {
                (Some(&Shape::HalfSpace { normal, distance }), Some(focus)) => {
                    let shape = self
                        .boundaries
                        .as_the_engine_has_it(normal, distance, place, index);
                    collider.add_near(&shape, place, focus.point, focus.range);
                }
                (Some(shape), _) => collider.add(shape, place),
                (None, _) => {}
            }
        };
        if first.is_some() {
            found.iter().filter_map(|found| found.shape).for_each(add);
            return;
        }
        // The server does not say which shapes are disabled; only their node does.
        let owner = node.and_then(super::node::<CollisionObject3D>);
        let count = if is_area {
            server.area_get_shape_count(rid)
        } else {
            server.body_get_shape_count(rid)
        };
        let owned = owner.as_ref().map_or(0, owned_shape_count);
        for index in 0..count {
            let disabled = |owner: &Gd<CollisionObject3D>| {
                index < owned && owner.is_shape_owner_disabled(owner.shape_find_owner(index))
            };
            if !owner.as_ref().is_some_and(disabled) {
                add(index);
            }
        }
    }

    fn parse(&self, hit: &VarDictionary) -> Option<Found> {
        let [rid, shape, node, _] = &self.keys;
        let node = InstanceId::try_from_i64(hit.get(node)?.try_to().ok()?);
        // The physics thread may free or remove such a body at any moment now.
        let is_leaving = |id: InstanceId| {
            !id.lookup_validity()
                || super::node::<Node>(id).is_some_and(|node| !node.is_inside_tree())
        };
        if self.threaded && node.is_some_and(is_leaving) {
            return None;
        }
        Some(Found {
            rid: hit.get(rid)?.try_to().ok()?,
            shape: Some(hit.get(shape)?.try_to().ok()?),
            node,
        })
    }
}

/// How many of a node's shapes it knows of. Any more were added through the server, and
/// `shape_find_owner` complains of those.
fn owned_shape_count(node: &Gd<CollisionObject3D>) -> i32 {
    let owners = node.clone().get_shape_owners();
    owners
        .as_slice()
        .iter()
        .map(|owner| node.shape_owner_get_shape_count(*owner as u32))
        .sum()
}

fn origin_of(node: Option<InstanceId>, shape: Rid, index: i32) -> Origin {
    if let Some(csg) = node.and_then(super::node::<CsgShape3D>) {
        // It makes a new mesh whenever it makes new faces.
        return Origin::Stamped(csg.get_base());
    }
    let resource = node
        .and_then(super::node::<CollisionObject3D>)
        .and_then(|node| {
            let owner = (index < owned_shape_count(&node)).then(|| node.shape_find_owner(index))?;
            (0..node.shape_owner_get_shape_count(owner))
                .filter_map(|slot| node.shape_owner_get_shape(owner, slot))
                .find(|resource| resource.get_rid() == shape)
        });
    resource.map_or(Origin::Unknown, Origin::Resource)
}
