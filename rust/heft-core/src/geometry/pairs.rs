//! Finds the pieces of two moving colliders that might meet.

use glam::Affine3A;

use super::collider::{Collider, affine, transform_bounds};
use super::convex::Convex;
use super::path::Path;
use crate::math::{Aabb, BoundingVolume};

/// Covers the fastest turn of two bodies in a tick. The bulge covers any more.
const MAX_LEGS: usize = 6;
/// In radians. An arc this long strays from its chord by 1% of its radius.
const LEG_ANGLE: f32 = 0.3;

/// The first collider's motion as the second sees it, in a few nearly straight legs.
struct RelativeMotion {
    stops: [Affine3A; MAX_LEGS + 1],
    legs: usize,
    to_start: Affine3A,
    margin: f32,
}

/// The space that a box sweeps, bounded in the axes of both colliders. One set of axes alone
/// would make a slanted blade as big as a room.
struct SweptBounds<'a> {
    in_second: Aabb,
    in_first: Aabb,
    to_first: &'a Affine3A,
}

impl RelativeMotion {
    fn new(a: &Collider, path_a: &Path, path_b: &Path, margin: f32) -> Self {
        let angle = path_a.angle() + path_b.angle();
        let legs = ((angle / LEG_ANGLE).ceil() as usize).clamp(1, MAX_LEGS);
        let mut stops = [Affine3A::IDENTITY; MAX_LEGS + 1];
        for (index, stop) in stops[..=legs].iter_mut().enumerate() {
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
            legs,
            to_start: stops[0].inverse(),
            margin: margin + bulge,
        }
    }

    fn swept(&self, bounds: &Aabb) -> SweptBounds<'_> {
        let mut in_second = transform_bounds(bounds, &self.stops[0]);
        let mut in_first = *bounds;
        for stop in &self.stops[1..=self.legs] {
            in_second.merge(&transform_bounds(bounds, stop));
            in_first.merge(&transform_bounds(bounds, &(self.to_start * *stop)));
        }
        SweptBounds {
            in_second: in_second.add_half_extents(glam::Vec3::splat(self.margin)),
            in_first: in_first.add_half_extents(glam::Vec3::splat(self.margin)),
            to_first: &self.to_start,
        }
    }
}

impl SweptBounds<'_> {
    fn meets(&self, bounds: &Aabb) -> bool {
        self.in_second.intersects(bounds)
            && self
                .in_first
                .intersects(&transform_bounds(bounds, self.to_first))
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
/// `margin` of.
pub(super) fn each_candidate<'a>(
    (a, path_a): (&'a Collider, &Path),
    (b, path_b): (&'a Collider, &Path),
    margin: f32,
    mut visit: impl FnMut(Convex<'a>, Convex<'a>),
) {
    let (Some(bounds_a), Some(bounds_b)) = (a.bounds(), b.bounds()) else {
        return;
    };
    if !could_meet((&bounds_a, path_a), (b, path_b), margin) {
        return;
    }
    let motion = RelativeMotion::new(a, path_a, path_b, margin);
    if !motion.swept(&bounds_a).meets(&bounds_b) {
        return;
    }
    for piece in &a.pieces {
        let swept = motion.swept(&piece.bounds);
        for other in b.pieces.iter().filter(|other| swept.meets(&other.bounds)) {
            visit(a.convex(piece), b.convex(other));
        }
        for placed in &b.meshes {
            let area = transform_bounds(&swept.in_second, &placed.place.inverse());
            let to_first = motion.to_start * placed.place;
            let mirror = placed.place.matrix3.determinant().signum();
            let wanted = |bounds: &Aabb| {
                area.intersects(bounds)
                    && swept
                        .in_first
                        .intersects(&transform_bounds(bounds, &to_first))
            };
            placed.mesh.each_triangle(&area, wanted, |corners| {
                let [p, q, r] = corners.map(|corner| placed.place.transform_point3(corner));
                if let Some(normal) = (q - p).cross(r - p).try_normalize() {
                    let front = (!placed.mesh.two_sided).then_some(normal * mirror);
                    visit(a.convex(piece), Convex::triangle([p, q, r], front));
                }
            });
        }
    }
}
