//! The engine's objects that describe an overlap query.

use glam::Vec3;
use godot::classes::{PhysicsShapeQueryParameters3D, SphereShape3D};
use godot::prelude::*;

use super::convert::vector3;
use super::physics::Search;

/// Query spheres are made ahead in steps of this ratio. With physics on its own thread, a new
/// size would not reach the server until after the query.
const SPHERE_STEP: f32 = 1.15;
/// The distance at which Jolt makes contacts, so a smaller one would find the same.
pub(super) const SMALLEST_SPHERE: f32 = 0.02;
/// Up to a radius of 1.2 km, which is the largest that any setting asks for.
const SPHERES: usize = 80;
/// Writing a list of exclusions costs more than the query, so the latest few are kept written.
const KEPT_LISTS: usize = 8;

struct Query {
    parameters: Gd<PhysicsShapeQueryParameters3D>,
    exclude: Vec<Rid>,
    /// The sphere, mask and choice of areas that it was last given.
    written: Option<(usize, u32, bool)>,
}

pub(super) struct Queries {
    spheres: [Gd<SphereShape3D>; SPHERES],
    /// The latest used comes first.
    queries: [Query; KEPT_LISTS],
}

impl Queries {
    pub fn new() -> Self {
        Self {
            spheres: std::array::from_fn(|step| {
                let mut sphere = SphereShape3D::new_gd();
                sphere.set_radius(SMALLEST_SPHERE * SPHERE_STEP.powi(step as i32));
                sphere
            }),
            queries: std::array::from_fn(|_| Query {
                parameters: PhysicsShapeQueryParameters3D::new_gd(),
                exclude: Vec::new(),
                written: None,
            }),
        }
    }

    pub fn any_shape(&self) -> Rid {
        self.spheres[0].get_rid()
    }

    /// Describes a search of a sphere at least this large.
    pub fn sphere(
        &mut self,
        search: Search,
        center: Vec3,
        radius: f32,
    ) -> &Gd<PhysicsShapeQueryParameters3D> {
        let kept = (self.queries.iter()).position(|query| query.exclude == search.exclude);
        self.queries[..=kept.unwrap_or(KEPT_LISTS - 1)].rotate_right(1);
        let Query {
            parameters,
            exclude,
            written,
        } = &mut self.queries[0];
        if kept.is_none() {
            search.exclude.clone_into(exclude);
            parameters.set_exclude(&Array::from(search.exclude));
        }
        let step = ((radius / SMALLEST_SPHERE).log(SPHERE_STEP).ceil() as usize).min(SPHERES - 1);
        let wanted = (step, search.mask, search.areas);
        if written.replace(wanted) != Some(wanted) {
            parameters.set_shape_rid(self.spheres[step].get_rid());
            parameters.set_collision_mask(search.mask);
            parameters.set_collide_with_areas(search.areas);
        }
        parameters.set_transform(Transform3D::new(Basis::IDENTITY, vector3(center)));
        parameters
    }
}
