//! Finds the pieces of two moving colliders that might meet.

use std::cell::Cell;

use glam::{Affine3A, Vec3};

use super::collider::{Collider, Part, PlacedMesh, affine, transform_bounds};
use super::convex::{Convex, SLOP};
use super::path::Path;
use crate::math::{Aabb, BoundingVolume};

/// Covers the fastest turn of two bodies in a tick. The bulge covers any more.
const MAX_LEGS: usize = 6;
/// In radians. An arc this long strays from its chord by 1% of its radius.
const LEG_ANGLE: f32 = 0.3;
/// Triangles whose normals differ by less share a piece's nearest point, to 0.01 mm in 10 cm.
const SAME_NORMAL: f32 = 1e-4;

/// The first collider's motion as the second sees it, in a few nearly straight legs.
struct RelativeMotion {
    stops: [Affine3A; MAX_LEGS + 1],
    legs: usize,
    to_start: Affine3A,
    margin: f32,
}

/// The space that a box sweeps, bounded in the axes of both colliders. One set of axes alone
/// would make a slanted blade as big as a room.
#[derive(Clone, Copy)]
struct SweptBounds {
    in_second: Aabb,
    in_first: Aabb,
}

impl RelativeMotion {
    fn new(a: &Collider, path_a: &Path, path_b: &Path, margin: f32) -> Self {
        let angle = path_a.angle() + path_b.angle();
        let is_still = angle == 0.0 && path_a.step.linear == path_b.step.linear;
        let legs = ((angle / LEG_ANGLE).ceil() as usize).clamp(1, MAX_LEGS);
        let mut stops = [affine(&path_b.start.inv_mul(&path_a.start)); MAX_LEGS + 1];
        for (index, stop) in stops[..=legs]
            .iter_mut()
            .enumerate()
            .skip(1)
            .filter(|_| !is_still)
        {
            let fraction = index as f32 / legs as f32;
            *stop = affine(&path_b.at(fraction).inv_mul(&path_a.at(fraction)));
        }
        let (own_leg, other_leg) = (angle / legs as f32, path_b.angle() / legs as f32);
        let apart = stops[0]
            .transform_point3(path_a.center)
            .distance(path_b.center);
        let shift = path_a.step.linear.distance(path_b.step.linear);
        // How far a curved leg can stray from its chord.
        let bulge = own_leg * own_leg * a.reach(path_a.center) / 8.0
            + other_leg * (other_leg * (apart + shift) / 8.0 + shift / legs as f32 / 4.0);
        Self {
            stops,
            legs: if is_still { 0 } else { legs },
            to_start: affine(&path_a.start.inv_mul(&path_b.start)),
            margin: margin + bulge,
        }
    }

    fn swept(&self, bounds: &Aabb) -> SweptBounds {
        let mut in_second = transform_bounds(bounds, &self.stops[0]);
        let mut in_first = *bounds;
        for stop in &self.stops[1..=self.legs] {
            in_second.merge(&transform_bounds(bounds, stop));
            in_first.merge(&transform_bounds(bounds, &(self.to_start * *stop)));
        }
        SweptBounds {
            in_second: in_second.add_half_extents(Vec3::splat(self.margin)),
            in_first: in_first.add_half_extents(Vec3::splat(self.margin)),
        }
    }
}

impl SweptBounds {
    fn meets(&self, bounds: &Aabb, to_first: &Affine3A) -> bool {
        self.in_second.intersects(bounds)
            && self
                .in_first
                .intersects(&transform_bounds(bounds, to_first))
    }
}

/// A piece's lowest point along one normal at each stop, which a flat mesh's triangles all share.
#[derive(Default)]
struct LowestPoints {
    normal: Vec3,
    points: [Vec3; MAX_LEGS + 1],
}

impl LowestPoints {
    /// Whether the piece stays more than the margin above the plane through `origin`.
    fn stay_above(
        &mut self,
        piece: &Convex,
        motion: &RelativeMotion,
        origin: Vec3,
        normal: Vec3,
    ) -> bool {
        if !self.normal.abs_diff_eq(normal, SAME_NORMAL) {
            self.normal = normal;
            for (point, stop) in self.points.iter_mut().zip(&motion.stops[..=motion.legs]) {
                *point = stop.transform_point3(piece.support(stop.matrix3.transpose() * -normal));
            }
        }
        let height = |point: &Vec3| (point - origin).dot(normal) - piece.radius;
        (self.points[..=motion.legs].iter()).all(|point| height(point) > motion.margin)
    }
}

/// A quick and generous test, by a sphere around `a`.
fn could_meet((a, path_a): (&Aabb, &Path), (b, path_b): (&Collider, &Path), margin: f32) -> bool {
    let middle = path_a.start.transform_point(a.center());
    let closing = path_a.step.linear.distance(path_b.step.linear)
        + path_a.angle() * a.center().distance(path_a.center)
        + path_b.angle() * b.reach(path_b.center);
    b.distance_to_bounds(path_b.start.inverse_transform_point(middle))
        <= a.half_extents().length() + closing + margin
}

/// Visits each convex piece of `a` with each piece or triangle of `b` that it may come within
/// `margin` of. `visit` returns the share of the paths that still matters, and zero ends the search.
pub(super) fn each_candidate<'a>(
    (a, path_a): (&'a Collider, &Path),
    (b, path_b): (&'a Collider, &Path),
    margin: f32,
    visit: impl FnMut(Convex<'a>, Convex<'a>) -> f32,
) {
    let (Some(bounds_a), Some(bounds_b)) = (a.bounds(), b.bounds()) else {
        return;
    };
    if !could_meet((&bounds_a, path_a), (b, path_b), margin) {
        return;
    }
    let whole = RelativeMotion::new(a, path_a, path_b, margin);
    let mut search = PairSearch {
        colliders: [a, b],
        paths: [path_a, path_b],
        margin,
        whole: &whole,
        shortened: None,
        share: 1.0,
        visit,
    };
    let is_near = |bounds: &Aabb| whole.swept(bounds).meets(&bounds_b, &whole.to_start);
    a.each_part(is_near, |part| {
        if let Part::Piece(piece, bounds) = part
            && search.share > 0.0
        {
            search.around(piece, &bounds);
        }
    });
}

struct PairSearch<'a, 'b, Visit> {
    colliders: [&'a Collider; 2],
    paths: [&'b Path; 2],
    margin: f32,
    whole: &'b RelativeMotion,
    /// The motion up to the earliest hit so far.
    shortened: Option<RelativeMotion>,
    share: f32,
    visit: Visit,
}

impl<'a, Visit: FnMut(Convex<'a>, Convex<'a>) -> f32> PairSearch<'a, '_, Visit> {
    fn motion(&self) -> &RelativeMotion {
        self.shortened.as_ref().unwrap_or(self.whole)
    }

    fn around(&mut self, piece: Convex<'a>, bounds: &Aabb) {
        let (swept, to_first) = (self.motion().swept(bounds), self.whole.to_start);
        self.colliders[1].each_part(
            |other| swept.meets(other, &to_first),
            |part| match part {
                _ if self.share == 0.0 => {}
                Part::Piece(other, _) => self.share = (self.visit)(piece, other),
                Part::Mesh(mesh) => self.in_mesh(piece, bounds, mesh),
            },
        );
    }

    fn in_mesh(&mut self, piece: Convex<'a>, bounds: &Aabb, placed: &PlacedMesh) {
        let (to_mesh, to_first) = (placed.place.inverse(), self.whole.to_start * placed.place);
        let mirror = placed.place.matrix3.determinant().signum();
        let sweep = |motion: &RelativeMotion| {
            let swept = motion.swept(bounds);
            SweptBounds {
                in_second: transform_bounds(&swept.in_second, &to_mesh),
                ..swept
            }
        };
        let swept = Cell::new(Some(sweep(self.motion())));
        let middle = self.whole.stops[0].transform_point3(bounds.center());
        let mut lowest = LowestPoints::default();
        let area = sweep(self.motion()).in_second;
        let wanted = |bounds: &Aabb| {
            swept
                .get()
                .is_some_and(|swept| swept.meets(bounds, &to_first))
        };
        placed.mesh.each_triangle(&area, wanted, |corners| {
            let [p, q, r] = corners.map(|corner| placed.place.transform_point3(corner));
            let Some(normal) = (q - p).cross(r - p).try_normalize() else {
                return;
            };
            let facing = normal * (middle - p).dot(normal).signum();
            if lowest.stay_above(&piece, self.motion(), p, facing) {
                return;
            }
            let triangle = Convex::triangle([p, q, r], normal * mirror, placed.mesh.two_sided);
            let share = (self.visit)(piece, triangle);
            if share < std::mem::replace(&mut self.share, share) {
                // The smaller margin leaves out the rest of a flat surface, which is hit no sooner.
                let [a, b] = self.paths.map(|path| path.up_to(share));
                let margin = self.margin - SLOP / 2.0;
                self.shortened = Some(RelativeMotion::new(self.colliders[0], &a, &b, margin));
                swept.set((share > 0.0).then(|| sweep(self.motion())));
                lowest = LowestPoints::default();
            }
        });
    }
}
