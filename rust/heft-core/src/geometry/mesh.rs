//! Triangle soups and height maps.

use std::sync::OnceLock;

use glam::Vec3;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

use crate::math::{Aabb, BoundingVolume};

/// Neighbours in a mesh's own order are usually neighbours in space, so bounds on runs of them
/// make a usable index while the tree is being built.
const RUN_LENGTH: usize = 64;

/// A surface made of triangles that wind anticlockwise seen from the front.
pub struct Mesh {
    surface: Triangles,
    bounds: Aabb,
    pub(super) two_sided: bool,
}

enum Triangles {
    Soup {
        triangles: Vec<[Vec3; 3]>,
        runs: Vec<Aabb>,
        tree: OnceLock<Bvh>,
    },
    Heights {
        width: usize,
        heights: Vec<f32>,
    },
}

fn bounds_of(points: &[Vec3]) -> Aabb {
    Aabb::from_points(points.iter().copied())
}

impl Mesh {
    /// `None` if there is no finite triangle. It answers at once, and fast after [`Mesh::index`].
    pub fn from_triangles(mut triangles: Vec<[Vec3; 3]>, two_sided: bool) -> Option<Self> {
        triangles.retain(|[a, b, c]| (a + b + c).is_finite());
        let runs: Vec<Aabb> = triangles
            .chunks(RUN_LENGTH)
            .map(|run| bounds_of(run.as_flattened()))
            .collect();
        let bounds = runs.iter().copied().reduce(|all, run| all.merged(&run))?;
        let surface = Triangles::Soup {
            triangles,
            runs,
            tree: OnceLock::new(),
        };
        Some(Self {
            surface,
            bounds,
            two_sided,
        })
    }

    /// Rows of `width` heights, 1 m apart and centred on the origin. One that is not finite is a hole.
    /// It is solid from below too, as on both engines.
    pub fn from_heights(width: usize, heights: Vec<f32>) -> Option<Self> {
        let depth = heights.len().checked_div(width)?;
        let solid = heights.iter().filter(|height| height.is_finite());
        let (low, high) = solid.fold((f32::MAX, f32::MIN), |(low, high), height| {
            (low.min(*height), high.max(*height))
        });
        let (x, z) = ((width as f32 - 1.0) / 2.0, (depth as f32 - 1.0) / 2.0);
        let bounds = Aabb::new(Vec3::new(-x, low, -z), Vec3::new(x, high, z));
        let surface = Triangles::Heights { width, heights };
        (width > 1 && depth > 1 && low <= high).then_some(Self {
            surface,
            bounds,
            two_sided: true,
        })
    }

    /// Builds the search tree. Slow for a large mesh, and safe on any thread while it is in use.
    pub fn index(&self) {
        if let Triangles::Soup {
            triangles, tree, ..
        } = &self.surface
        {
            let leaves = triangles
                .iter()
                .map(|triangle| bounds_of(triangle))
                .enumerate();
            tree.get_or_init(|| Bvh::from_iter(BvhBuildStrategy::Binned, leaves));
        }
    }

    pub(super) fn triangle_count(&self) -> usize {
        match &self.surface {
            Triangles::Soup { triangles, .. } => triangles.len(),
            Triangles::Heights { heights, .. } => 2 * heights.len(),
        }
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Visits the triangles whose bounds are `wanted`, all of which must meet `area`.
    pub(super) fn each_triangle(
        &self,
        area: &Aabb,
        wanted: impl Fn(&Aabb) -> bool,
        mut visit: impl FnMut([Vec3; 3]),
    ) {
        let mut offer = |triangle: [Vec3; 3]| {
            if wanted(&bounds_of(&triangle)) {
                visit(triangle);
            }
        };
        match &self.surface {
            Triangles::Soup {
                triangles,
                runs,
                tree,
            } => match tree.get() {
                Some(tree) => tree
                    .leaves(|node| wanted(&node.aabb()))
                    .for_each(|index| offer(triangles[index as usize])),
                None => (runs.iter().zip(triangles.chunks(RUN_LENGTH)))
                    .filter(|(bounds, _)| wanted(bounds))
                    .for_each(|(_, run)| run.iter().copied().for_each(&mut offer)),
            },
            Triangles::Heights { width, heights } => {
                let corner = self.bounds.mins.with_y(0.0);
                let (low, high) = (area.mins - corner, (area.maxs - corner).ceil());
                let point = |x: usize, z: usize| {
                    corner + Vec3::new(x as f32, heights[z * width + x], z as f32)
                };
                for z in low.z as usize..(high.z as usize).min(heights.len() / width - 1) {
                    for x in low.x as usize..(high.x as usize).min(width - 1) {
                        let (right, near) = (point(x + 1, z), point(x, z + 1));
                        [
                            [point(x, z), near, right],
                            [right, near, point(x + 1, z + 1)],
                        ]
                        .into_iter()
                        .filter(|[a, b, c]| (a + b + c).is_finite())
                        .for_each(&mut offer);
                    }
                }
            }
        }
    }
}
