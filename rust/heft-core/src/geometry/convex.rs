//! Distance and time of impact between two convex pieces, by Parry.

use std::cell::RefCell;

use glam::Vec3;
use rapier3d::parry::query::epa::EPA;
use rapier3d::parry::query::gjk::{self, CsoPoint, GJKResult, VoronoiSimplex};
use rapier3d::parry::query::sweep_toi::{
    SimplexCache, Sweep, SweepToiStatus, ToiProxy, proxy_distance, sweep_time_of_impact,
};
use rapier3d::parry::shape::SupportMap;

use super::path::Path;
use crate::math::Pose;

/// Parry's sweep misses 1 contact in 200 over a whole fast turn, and none in steps of 5°.
const LARGEST_TURN: f32 = 5.0_f32.to_radians();
/// More than a whole turn in steps of that size, which nothing makes in a tick.
const MAX_STEPS: f32 = 96.0;
/// A search that gives up this often is stuck, and stopping early is safe.
const MAX_RETRIES: usize = 3;
/// Closer than this, the direction between the nearest points is rounding noise.
const TOUCHING: f32 = 1e-4;
/// The tolerance of Parry's time of impact: a tenth of the skin.
pub(super) const SLOP: f32 = 2e-4;

thread_local! {
    static EPA_MEMORY: RefCell<EPA> = RefCell::new(EPA::new());
}

/// Where two shapes are nearest, in global space.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gap {
    /// Negative when they overlap.
    pub distance: f32,
    /// From the second shape towards the first.
    pub normal: Vec3,
    /// On the first shape.
    pub point: Vec3,
}

#[derive(Clone, Copy)]
enum Points<'a> {
    Hull(&'a [Vec3]),
    Triangle([Vec3; 3]),
}

#[derive(Clone, Copy)]
pub(crate) struct Convex<'a> {
    points: Points<'a>,
    pub(super) radius: f32,
    /// The normal of a triangle, and whether it is solid from behind too.
    face: Option<(Vec3, bool)>,
}

impl<'a> Convex<'a> {
    pub(super) fn hull(points: &'a [Vec3], radius: f32) -> Self {
        Self {
            points: Points::Hull(points),
            radius,
            face: None,
        }
    }

    pub(super) fn triangle(corners: [Vec3; 3], front: Vec3, two_sided: bool) -> Self {
        Self {
            points: Points::Triangle(corners),
            radius: 0.0,
            face: Some((front, two_sided)),
        }
    }

    pub(super) fn points(&self) -> &[Vec3] {
        match &self.points {
            Points::Hull(points) => points,
            Points::Triangle(corners) => corners,
        }
    }

    /// The point of the core that is furthest along a direction, both in its own space.
    pub(super) fn support(&self, direction: Vec3) -> Vec3 {
        self.points()[self.proxy(0.0).support(direction) as usize]
    }

    /// The same in global space.
    pub(super) fn furthest(&self, pose: &Pose, direction: Vec3) -> Vec3 {
        pose.transform_point(self.support(pose.inverse_transform_vector(direction)))
    }

    /// Whether it is a triangle that is square to a global normal.
    pub(super) fn faces(&self, pose: &Pose, normal: Vec3) -> bool {
        self.face
            .is_some_and(|(front, _)| pose.transform_vector(front).dot(normal).abs() > 0.9999)
    }

    /// Whether something that lies along `normal` from here meets a solid side.
    pub(super) fn is_solid_towards(&self, pose: &Pose, normal: Vec3) -> bool {
        self.front()
            .is_none_or(|front| pose.transform_vector(front).dot(normal) > -0.1)
    }

    /// The only side from which a one-sided triangle is solid.
    fn front(&self) -> Option<Vec3> {
        self.face
            .and_then(|(front, two_sided)| (!two_sided).then_some(front))
    }

    fn proxy(&self, radius: f32) -> ToiProxy<'_> {
        ToiProxy::from_points(self.points(), radius)
    }

    fn middle(&self) -> Vec3 {
        self.points().iter().sum::<Vec3>() / self.points().len() as f32
    }

    fn core(&self, scale: f32) -> Core<'_> {
        Core {
            proxy: self.proxy(0.0),
            offset: self.middle() * (1.0 - scale),
            scale,
        }
    }
}

/// A piece without its radius, shrunk about its middle.
struct Core<'a> {
    proxy: ToiProxy<'a>,
    offset: Vec3,
    scale: f32,
}

impl SupportMap for Core<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.proxy.points()[self.proxy.support(direction) as usize] * self.scale + self.offset
    }
}

pub(super) fn gap(a: &Convex, pose_a: &Pose, b: &Convex, pose_b: &Pose) -> Gap {
    let b_in_a = pose_a.inv_mul(pose_b);
    let cache = &mut SimplexCache::default();
    let found = proxy_distance(&b_in_a, &a.proxy(0.0), &b.proxy(0.0), false, cache);
    let cores = if found.distance > TOUCHING {
        Gap {
            distance: found.distance,
            normal: -found.normal,
            point: found.point_a,
        }
    } else {
        overlap(a, b, &b_in_a, found.point_a)
    };
    Gap {
        distance: cores.distance - a.radius - b.radius,
        normal: pose_a.transform_vector(cores.normal),
        point: pose_a.transform_point(cores.point - cores.normal * a.radius),
    }
}

/// As [`gap`], but quicker, because it does not measure an overlap of their cores.
pub(super) fn distance(a: &Convex, b: &Convex, poses: &[Pose; 2]) -> f32 {
    let (b_in_a, cache) = (poses[0].inv_mul(&poses[1]), &mut SimplexCache::default());
    proxy_distance(&b_in_a, &a.proxy(0.0), &b.proxy(0.0), false, cache).distance
        - a.radius
        - b.radius
}

/// How far `a` is beyond `b` along a global normal, which is never more than their distance.
pub(super) fn separation(a: &Convex, b: &Convex, poses: &[Pose; 2], normal: Vec3) -> f32 {
    (a.furthest(&poses[0], -normal) - b.furthest(&poses[1], normal)).dot(normal)
        - a.radius
        - b.radius
}

/// The shallowest way out, in `a`'s frame. Parry's answer is unreliable for shapes that just
/// touch, so it is one candidate among several, and each is measured.
fn overlap(a: &Convex, b: &Convex, b_in_a: &Pose, point: Vec3) -> Gap {
    let along = |normal: Vec3| {
        let apart = a.furthest(&Pose::IDENTITY, -normal) - b.furthest(b_in_a, normal);
        Gap {
            distance: apart.dot(normal),
            normal,
            point,
        }
    };
    let outward = match b.front() {
        Some(front) => b_in_a.transform_vector(front),
        None => (a.middle() - b_in_a.transform_point(b.middle())).normalize_or(Vec3::Y),
    };
    let mut best = along(outward);
    for scale in [1.0, 0.9] {
        if best.distance < -TOUCHING
            && let Some(normal) = parry_normal(&a.core(scale), &b.core(1.0), b_in_a)
        {
            best = std::cmp::max_by(best, along(normal), |x, y| {
                x.distance.total_cmp(&y.distance)
            });
        }
    }
    best
}

fn parry_normal(a: &Core, b: &Core, b_in_a: &Pose) -> Option<Vec3> {
    let simplex = &mut VoronoiSimplex::new();
    simplex.reset(CsoPoint::from_shapes(
        b_in_a,
        a,
        b,
        b_in_a.translation.normalize_or(Vec3::X),
    ));
    let towards_b = match gjk::closest_points(b_in_a, a, b, f32::MAX, true, simplex) {
        GJKResult::ClosestPoints(_, _, normal) => normal,
        GJKResult::Intersection => {
            EPA_MEMORY
                .with_borrow_mut(|epa| epa.closest_points(b_in_a, a, b, simplex))?
                .2
        }
        _ => return None,
    };
    (-towards_b).try_normalize()
}

/// The first fraction, up to `limit`, at which two pieces come within `clearance`.
pub(super) fn time_of_impact(
    (a, path_a): (&Convex, &Path),
    (b, path_b): (&Convex, &Path),
    clearance: f32,
    limit: f32,
) -> Option<f32> {
    // Parry stops at the sum of the radii less the slop.
    let (proxy_a, proxy_b) = (a.proxy(a.radius + clearance + SLOP), b.proxy(b.radius));
    let angle = path_a.angle().max(path_b.angle()) * limit;
    let steps = (angle / LARGEST_TURN).ceil().clamp(1.0, MAX_STEPS);
    let span = limit / steps;
    let poses = |at: f32| [path_a.at(at), path_b.at(at)];
    let (mut begin, mut step, mut retries) = (0.0_f32, 1.0, 0);
    let mut from = [path_a.start, path_b.start];
    while step <= steps {
        let (end, to) = (step * span, poses(step * span));
        let sweep_a = Sweep::from_poses(&from[0], &to[0], path_a.center);
        let sweep_b = Sweep::from_poses(&from[1], &to[1], path_b.center);
        let found = sweep_time_of_impact(&proxy_a, &sweep_a, &proxy_b, &sweep_b, 1.0, SLOP);
        // Parry can see a hit in a box that only slides just clear of a large floor.
        let stays_clear = || {
            let Gap {
                distance, normal, ..
            } = gap(a, &from[0], b, &from[1]);
            let [start, middle, end] = [from, poses(begin.midpoint(end)), to]
                .map(|poses| separation(a, b, &poses, normal));
            distance + (middle.min(end) - start).min(0.0) > clearance + SLOP / 2.0
        };
        if found.status == SweepToiStatus::Separated || stays_clear() {
            (begin, from, step) = (end, to, step + 1.0);
            continue;
        }
        // It can also give up early, as on two rims that pass each other.
        begin += found.fraction * (end - begin);
        from = poses(begin);
        retries += 1;
        if retries > MAX_RETRIES || distance(a, b, &from) < clearance + 2.0 * SLOP {
            return Some(begin);
        }
    }
    None
}
