//! A body's shapes, reduced to convex pieces of points plus a radius, and meshes.

use std::f32::consts::{PI, TAU};
use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec3};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

use super::convex::Convex;
use super::mesh::Mesh;
use crate::math::{Aabb, BoundingVolume, Pose};

/// How far a cylinder's flat sides may stray from its true surface: less than counts as a hit.
const CYLINDER_ERROR: f32 = 0.00014;
/// Up to this many pieces and meshes are scanned faster than a tree is searched.
const FEW_PARTS: usize = 16;

/// A shape as an engine describes it. Capsules and cylinders stand along Y.
#[derive(Clone)]
pub enum Shape {
    Box {
        half_size: Vec3,
    },
    Sphere {
        radius: f32,
    },
    /// `height` includes both caps.
    Capsule {
        radius: f32,
        height: f32,
    },
    Cylinder {
        radius: f32,
        height: f32,
    },
    Hull(Arc<[Vec3]>),
    Mesh(Arc<Mesh>),
    /// Solid behind the plane.
    HalfSpace {
        normal: Vec3,
        distance: f32,
    },
}

#[derive(Clone)]
struct Piece {
    points: Range<usize>,
    radius: f32,
    bounds: Aabb,
}

#[derive(Clone)]
pub(super) struct PlacedMesh {
    pub mesh: Arc<Mesh>,
    pub place: Affine3A,
    bounds: Aabb,
}

pub(super) enum Part<'a> {
    Piece(Convex<'a>, Aabb),
    Mesh(&'a PlacedMesh),
}

/// Shapes in their body's frame, with scale baked in. Refilling one reuses its memory.
#[derive(Clone, Default)]
pub struct Collider {
    points: Vec<Vec3>,
    pieces: Vec<Piece>,
    meshes: Vec<PlacedMesh>,
    bounds: Option<Aabb>,
    /// Over the pieces and then the meshes, from [`Self::index`] until the next change.
    tree: Option<Arc<Bvh>>,
}

pub(super) fn transform_bounds(bounds: &Aabb, by: &Affine3A) -> Aabb {
    let half = Mat3::from(by.matrix3).abs() * bounds.half_extents();
    Aabb::from_half_extents(by.transform_point3(bounds.center()), half)
}

pub(super) fn affine(pose: &Pose) -> Affine3A {
    Affine3A::from_rotation_translation(pose.rotation, pose.translation)
}

impl Collider {
    pub fn of(shape: &Shape, place: Affine3A) -> Self {
        let mut collider = Self::default();
        collider.add(shape, place);
        collider
    }

    pub fn clear(&mut self) {
        self.points.clear();
        self.pieces.clear();
        self.meshes.clear();
        (self.bounds, self.tree) = (None, None);
    }

    /// `None` while it is empty.
    pub fn bounds(&self) -> Option<Aabb> {
        self.bounds
    }

    /// The distance from the local point `from` to the furthest corner of the bounds.
    pub fn reach(&self, from: Vec3) -> f32 {
        self.bounds.map_or(0.0, |bounds| {
            (bounds.maxs - from).max(from - bounds.mins).length()
        })
    }

    /// The distance from a local point to the bounds, which is endless while it is empty.
    pub fn distance_to_bounds(&self, point: Vec3) -> f32 {
        self.bounds.map_or(f32::INFINITY, |bounds| {
            point.distance(point.max(bounds.mins).min(bounds.maxs))
        })
    }

    /// Adds a shape. A half-space is kept near the body's origin only; see [`Collider::add_near`].
    pub fn add(&mut self, shape: &Shape, place: Affine3A) {
        self.add_near(shape, place, Vec3::ZERO, 100.0);
    }

    /// Adds a shape of which only the part within `range` of the local point `focus` matters.
    pub fn add_near(&mut self, shape: &Shape, place: Affine3A, focus: Vec3, range: f32) {
        let volume = place.matrix3.determinant();
        if !place.is_finite() || !volume.is_normal() {
            return;
        }
        let scale = |axis: Vec3| place.transform_vector3(axis).length();
        let placed = |point: Vec3| place.transform_point3(point);
        match *shape {
            Shape::Box { half_size } => {
                let corners = Aabb::new(-half_size, half_size).vertices();
                self.add_hull(corners.map(placed), 0.0);
            }
            Shape::Sphere { radius } => {
                let mean_scale = (scale(Vec3::X) + scale(Vec3::Y) + scale(Vec3::Z)) / 3.0;
                self.add_hull([placed(Vec3::ZERO)], radius * mean_scale);
            }
            Shape::Capsule { radius, height } => {
                let radius = radius * (scale(Vec3::X) + scale(Vec3::Z)) / 2.0;
                let end = Vec3::Y * (height / 2.0 - radius / scale(Vec3::Y)).max(0.0);
                self.add_hull([end, -end].map(placed), radius);
            }
            Shape::Cylinder { radius, height } => {
                let widest = radius * scale(Vec3::X).max(scale(Vec3::Z));
                let sides = PI * (widest / (2.0 * CYLINDER_ERROR)).sqrt();
                let sides = (sides as usize).clamp(12, 128).next_multiple_of(4);
                let rims = (0..sides).flat_map(|side| {
                    let (sin, cos) = (TAU * side as f32 / sides as f32).sin_cos();
                    [-0.5, 0.5].map(|end| Vec3::new(radius * cos, height * end, radius * sin))
                });
                self.add_hull(rims.map(placed), 0.0);
            }
            Shape::Hull(ref points) => self.add_hull(points.iter().copied().map(placed), 0.0),
            Shape::Mesh(ref mesh) => {
                let bounds = transform_bounds(&mesh.bounds(), &place);
                self.include(bounds);
                self.meshes.push(PlacedMesh {
                    mesh: mesh.clone(),
                    place,
                    bounds,
                });
            }
            Shape::HalfSpace { normal, distance } => {
                let on_plane = placed(normal * distance / normal.length_squared());
                if let Some(up) = (place.matrix3.inverse().transpose() * normal).try_normalize() {
                    self.add_slab(on_plane, up, focus, range);
                }
            }
        }
    }

    fn add_slab(&mut self, on_plane: Vec3, up: Vec3, focus: Vec3, range: f32) {
        let height = (focus - on_plane).dot(up);
        let (across, along) = up.any_orthonormal_pair();
        let low = Vec3::new(-range, height.min(0.0) - range, -range);
        let corners = Aabb::new(low, Vec3::new(range, 0.0, range)).vertices();
        let axes = Mat3::from_cols(across, up, along);
        self.add_hull(
            corners.map(|corner| focus - up * height + axes * corner),
            0.0,
        );
    }

    /// Adds everything within `radius` of the convex hull of `points`, unless one is not finite.
    pub fn add_hull(&mut self, points: impl IntoIterator<Item = Vec3>, radius: f32) {
        let first = self.points.len();
        self.points.extend(points);
        let added = &self.points[first..];
        let sound = radius.is_finite() && radius >= 0.0 && added.iter().all(|p| p.is_finite());
        if added.is_empty() || !sound {
            self.points.truncate(first);
            return;
        }
        let bounds = Aabb::from_points(added.iter().copied()).loosened(radius);
        self.include(bounds);
        self.pieces.push(Piece {
            points: first..self.points.len(),
            radius,
            bounds,
        });
    }

    /// Adds the convex pieces of another collider, which sits at `pose` in this one's frame.
    pub fn add_pieces(&mut self, other: &Self, pose: &Pose) {
        for piece in &other.pieces {
            let points = other.points[piece.points.clone()].iter();
            self.add_hull(
                points.map(|point| pose.transform_point(*point)),
                piece.radius,
            );
        }
    }

    /// Becomes a copy of `other` without giving up its own memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.points.clone_from(&other.points);
        self.pieces.clone_from(&other.pieces);
        self.meshes.clone_from(&other.meshes);
        self.tree.clone_from(&other.tree);
        self.bounds = other.bounds;
    }

    /// Adds the parts of `other` that may be within `range` of its local point `focus`.
    pub fn add_parts_near(&mut self, other: &Self, focus: Vec3, range: f32) {
        let is_near =
            |bounds: &Aabb| focus.distance(focus.clamp(bounds.mins, bounds.maxs)) <= range;
        other.each_part(is_near, |part| match part {
            Part::Piece(piece, _) => self.add_hull(piece.points().iter().copied(), piece.radius),
            Part::Mesh(mesh) => {
                self.include(mesh.bounds);
                self.meshes.push(mesh.clone());
            }
        });
    }

    /// Makes a collider of many parts quick to search. Call it after the last one is added.
    pub fn index(&mut self) {
        if self.tree.is_none() && self.pieces.len() + self.meshes.len() > FEW_PARTS {
            let pieces = self.pieces.iter().map(|piece| piece.bounds);
            let leaves = pieces.chain(self.meshes.iter().map(|mesh| mesh.bounds));
            self.tree = Some(Arc::new(Bvh::from_iter(
                BvhBuildStrategy::Binned,
                leaves.enumerate(),
            )));
        }
    }

    /// For each convex piece, lines from its middle to just inside its ends along each axis.
    pub(super) fn spokes(&self) -> impl Iterator<Item = [Vec3; 2]> + '_ {
        self.pieces.iter().flat_map(|piece| {
            let points = &self.points[piece.points.clone()];
            let middle = points.iter().sum::<Vec3>() / points.len() as f32;
            Vec3::AXES
                .into_iter()
                .flat_map(|axis| [axis, -axis])
                .map(move |axis| {
                    let spoke =
                        Convex::hull(points, 0.0).support(axis) + axis * piece.radius - middle;
                    [
                        middle,
                        middle + spoke - spoke.clamp_length_max(2.0 * super::SKIN),
                    ]
                })
        })
    }

    pub(super) fn has_meshes(&self) -> bool {
        !self.meshes.is_empty()
    }

    /// The least extent of its thinnest convex piece, along its own axes.
    pub fn thickness(&self) -> f32 {
        let extents = self
            .pieces
            .iter()
            .map(|piece| piece.bounds.extents().min_element());
        extents.reduce(f32::min).unwrap_or(0.0)
    }

    /// Draws each convex piece in by about `depth` on every side.
    pub fn inset(&mut self, depth: f32) {
        for piece in &mut self.pieces {
            if piece.radius > 0.0 {
                let depth = depth.min(piece.radius / 2.0);
                (piece.radius, piece.bounds) =
                    (piece.radius - depth, piece.bounds.tightened(depth));
                continue;
            }
            let (center, half) = (piece.bounds.center(), piece.bounds.half_extents());
            let scale = (1.0 - depth / half).max(Vec3::splat(0.25));
            for point in &mut self.points[piece.points.clone()] {
                *point = center + (*point - center) * scale;
            }
            piece.bounds = Aabb::from_half_extents(center, half * scale);
        }
    }

    /// Visits the parts whose bounds are `wanted`. Any box around a wanted one must be wanted too.
    pub(super) fn each_part<'a>(
        &'a self,
        wanted: impl Fn(&Aabb) -> bool,
        mut visit: impl FnMut(Part<'a>),
    ) {
        let part = |index: usize| match self.pieces.get(index) {
            Some(piece) => Part::Piece(
                Convex::hull(&self.points[piece.points.clone()], piece.radius),
                piece.bounds,
            ),
            None => Part::Mesh(&self.meshes[index - self.pieces.len()]),
        };
        if let Some(tree) = &self.tree {
            return tree
                .leaves(|node| wanted(&node.aabb()))
                .for_each(|index| visit(part(index as usize)));
        }
        let pieces = self.pieces.iter().map(|piece| &piece.bounds);
        let all = pieces.chain(self.meshes.iter().map(|mesh| &mesh.bounds));
        for (index, _) in all.enumerate().filter(|(_, bounds)| wanted(bounds)) {
            visit(part(index));
        }
    }

    fn include(&mut self, bounds: Aabb) {
        self.tree = None;
        self.bounds = Some(self.bounds.map_or(bounds, |all| all.merged(&bounds)));
    }
}
