//! Spreads one nearest point over the whole patch where two pieces meet, so that a box lies flat.

use glam::Vec3;
use rapier3d::parry::query::ContactManifold;
use rapier3d::parry::shape::PolygonalFeature;

use super::convex::{Convex, Gap};
use super::sweep::SKIN;
use super::touch::PieceContact;
use crate::math::Pose;

/// A face may lean this much, as a slope, and still lie against the other.
const LEAN: f32 = 0.03;

#[derive(Default)]
pub(crate) struct Manifold(ContactManifold<(), ()>);

impl Manifold {
    pub fn each_point(&mut self, pieces: &PieceContact, mut visit: impl FnMut(Gap)) {
        let ([a, b], normal) = (&pieces.convexes, pieces.gap.normal);
        let face_a = face(a, &pieces.poses[0], -normal);
        let face_b = face(b, &pieces.poses[1], normal);
        self.0.points.clear();
        if face_a.num_vertices > 1 && face_b.num_vertices > 1 {
            let same = &Pose::IDENTITY;
            let points = &mut self.0;
            PolygonalFeature::contacts(
                same, same, -normal, normal, &face_a, &face_b, points, false,
            );
        }
        let mut has_nearest = false;
        for found in &self.0.points {
            let distance = found.dist - a.radius - b.radius;
            let further = distance - pieces.gap.distance;
            if (-SKIN / 2.0..2.0 * SKIN).contains(&further) {
                has_nearest |= further < SKIN / 10.0;
                visit(Gap {
                    distance,
                    normal,
                    point: found.local_p1 - normal * a.radius,
                });
            }
        }
        if !has_nearest {
            visit(pieces.gap);
        }
    }
}

/// Up to four global corners, in order, of the side of a piece that looks along `direction`.
fn face(piece: &Convex, pose: &Pose, direction: Vec3) -> PolygonalFeature {
    let tip = pose.inverse_transform_point(piece.furthest(pose, direction));
    let outward = pose.inverse_transform_vector(direction);
    let depth = |point: Vec3| (tip - point).dot(outward);
    // Depth counts against a corner, so that a thin plate's back never stands in for its front.
    let best_by = |spread: &dyn Fn(Vec3) -> f32| {
        let flush = |point: &Vec3| depth(*point) < SKIN + LEAN * point.distance(tip);
        (piece.points().iter().copied().filter(flush))
            .map(|point| (point, spread(point) - 2.0 * depth(point)))
            .max_by(|x, y| x.1.total_cmp(&y.1))
            .map_or(tip, |(point, _)| point)
    };
    let far = best_by(&|point| point.distance(tip));
    let near = best_by(&|point| point.distance(far));
    let sideways = (far - near).cross(outward).normalize_or_zero();
    let side = |sign: f32| {
        let corner = best_by(&|point| (point - near).dot(sideways) * sign);
        ((corner - near).dot(sideways) * sign > SKIN).then_some(corner)
    };
    let corners = [
        Some(near),
        side(1.0),
        (far.distance(near) > SKIN).then_some(far),
        side(-1.0),
    ];
    let mut face = PolygonalFeature::new();
    for corner in corners.into_iter().flatten() {
        face.vertices[face.num_vertices..].fill(pose.transform_point(corner));
        face.num_vertices += 1;
    }
    face
}
