//! Queries between two colliders. The first one's meshes take no part.

use std::sync::LazyLock;

use glam::{Affine3A, Vec3};

use super::collider::{Collider, Shape};
use super::convex::{Convex, Gap, gap, separation, time_of_impact};
use super::pairs::each_candidate;
use super::path::Path;
use super::touch::{PieceContact, SupportPlane};
use crate::math::Pose;

/// The gap kept between things. Godot Physics makes contacts only after penetration, and then
/// pushes a thin blade out of whichever side is nearer.
pub const SKIN: f32 = 0.002;
/// Things that pass no closer than this do not hit, so whatever fits a slot goes into it.
pub(crate) const GRAZE: f32 = 0.0002;
/// Within this, [`first_touch`] calls two things touching.
const TOUCH: f32 = 0.0003;
/// The narrowest gap from which Parry's sweep can tell closing from sliding.
pub(crate) const MIN_CLEARANCE: f32 = 0.0005;

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// Of the two paths.
    pub fraction: f32,
    pub gap: Gap,
}

/// How far the two paths can go. Things that would hit stop half a [`SKIN`] apart. Things that
/// start closer, or overlapping, may slide and part, but lose only half of their gap, or 0.3 mm.
pub fn sweep(a: &Collider, path_a: &Path, b: &Collider, path_b: &Path) -> Option<Hit> {
    let hit = PairSweep::default().run((a, path_a), (b, path_b));
    hit.map(PieceContact::hit)
}

/// The share of its path that `mover` can go among still obstacles.
pub fn free_share<'a>(
    mover: &Collider,
    path: &Path,
    obstacles: impl Iterator<Item = (&'a Collider, Pose)>,
) -> f32 {
    obstacles
        .filter_map(|(other, pose)| sweep(mover, path, other, &Path::still(pose)))
        .fold(1.0, |share, hit| share.min(hit.fraction))
}

/// When the two first touch, which is at once if they start so.
pub fn first_touch(a: &Collider, path_a: &Path, b: &Collider, path_b: &Path) -> Option<Hit> {
    let mut first: Option<PieceContact> = None;
    each_candidate((a, path_a), (b, path_b), TOUCH, |a, b| {
        let limit = first.map_or(1.0, |first| first.fraction);
        first = time_of_impact((&a, path_a), (&b, path_b), TOUCH, limit)
            .and_then(|at| PieceContact::at(a, b, [path_a.at(at), path_b.at(at)], at))
            .or(first);
        first.map_or(1.0, |first| first.fraction)
    });
    first.map(PieceContact::hit)
}

/// Where two still colliders are nearest or overlap most, if that is closer than `within`.
pub fn nearest(
    a: &Collider,
    pose_a: &Pose,
    b: &Collider,
    pose_b: &Pose,
    within: f32,
) -> Option<Gap> {
    let mut best: Option<Gap> = None;
    each_close_pair((a, pose_a), (b, pose_b), within, |pieces| {
        if best.is_none_or(|best| pieces.gap.distance < best.distance) {
            best = Some(pieces.gap);
        }
        true
    });
    best
}

/// Whether [`nearest`] would find anything. It stops at the first pair of pieces.
pub fn are_within(a: &Collider, pose_a: &Pose, b: &Collider, pose_b: &Pose, within: f32) -> bool {
    let mut is_found = false;
    each_close_pair((a, pose_a), (b, pose_b), within, |_| {
        is_found = true;
        false
    });
    is_found
}

static POINT: LazyLock<Collider> =
    LazyLock::new(|| Collider::of(&Shape::Sphere { radius: 0.0 }, Affine3A::IDENTITY));

/// Where the line from a global point along `ray` meets a still collider.
pub fn ray_cast(from: Vec3, ray: Vec3, b: &Collider, pose: &Pose) -> Option<Hit> {
    first_touch(
        &POINT,
        &Path::shift(Pose::from_translation(from), ray),
        b,
        &Path::still(*pose),
    )
}

/// As [`nearest`], from a global point.
pub fn nearest_to_point(point: Vec3, b: &Collider, pose: &Pose, within: f32) -> Option<Gap> {
    nearest(&POINT, &Pose::from_translation(point), b, pose, within)
}

/// `visit` returns whether to go on.
pub(crate) fn each_close_pair<'a>(
    (a, pose_a): (&'a Collider, &Pose),
    (b, pose_b): (&'a Collider, &Pose),
    within: f32,
    mut visit: impl FnMut(PieceContact<'a>) -> bool,
) {
    let paths = [Path::still(*pose_a), Path::still(*pose_b)];
    each_candidate((a, &paths[0]), (b, &paths[1]), within.max(0.0), |a, b| {
        let close = PieceContact::at(a, b, [*pose_a, *pose_b], 0.0)
            .filter(|pieces| pieces.gap.distance < within);
        f32::from(close.is_none_or(&mut visit))
    });
}

/// [`sweep`], with what a solver knows about the two bodies.
#[derive(Default)]
pub(crate) struct PairSweep<'s> {
    /// Pieces that lie under one of these are passed over, as long as the body stays on it.
    pub supports: &'s [SupportPlane],
    /// How deep two pieces may sink into each other.
    pub slop: f32,
    /// Counts the pairs of pieces that were tested.
    pub tests: usize,
}

impl PairSweep<'_> {
    pub fn run<'a>(
        &mut self,
        (a, path_a): (&'a Collider, &Path),
        (b, path_b): (&'a Collider, &Path),
    ) -> Option<PieceContact<'a>> {
        let mut first: Option<(PieceContact, Path)> = None;
        let mut ends = None;
        each_candidate((a, path_a), (b, path_b), GRAZE, |piece_a, piece_b| {
            self.tests += 1;
            let ends = ends.get_or_insert_with(|| PathEnds::new([a, b], [path_a, path_b]));
            let limit = first.map_or(1.0, |first| first.0.fraction);
            first = (self.hit([piece_a, piece_b], [path_a, path_b], ends, limit)).or(first);
            first.map_or(1.0, |first| first.0.fraction)
        });
        // They really hit, so they stop while they still have some room.
        let (hit, path) = first?;
        let ([a, b], clearance) = (hit.convexes, hit.clearance);
        let earlier = time_of_impact((&a, &path), (&b, path_b), clearance / 2.0, hit.fraction)
            .and_then(|at| PieceContact::at(a, b, [path.at(at), path_b.at(at)], at))
            .filter(|earlier| earlier.gap.distance < clearance);
        Some(PieceContact {
            clearance,
            ..earlier.unwrap_or(hit)
        })
    }

    /// Also returns the path that the first piece was swept along.
    fn hit<'a>(
        &self,
        [a, b]: [Convex<'a>; 2],
        [path_a, path_b]: [&Path; 2],
        ends: &PathEnds,
        limit: f32,
    ) -> Option<(PieceContact<'a>, Path)> {
        let room = |start: f32| MIN_CLEARANCE + (self.slop + start.min(0.0)).max(0.0);
        let stays_apart = |normal: Vec3, start: f32| {
            let lowest = separation(&a, &b, &ends.end, normal).min(start) - ends.bulge;
            lowest > GRAZE - (room(start) - start).max(0.0)
        };
        let slides_over = |support: &SupportPlane| {
            let start = separation(&a, &b, &ends.start, support.normal);
            support.covers(start) && stays_apart(support.normal, start)
        };
        if self.supports.iter().any(slides_over) {
            return None;
        }
        let start = gap(&a, &path_a.start, &b, &path_b.start);
        if stays_apart(start.normal, start.distance) {
            return None;
        }
        // Sweeping a copy that is moved clear is what "no deeper than now" means. With a fixed
        // allowance, a grinding blade would sink by that much on every tick.
        let lift = (room(start.distance) - start.distance).max(0.0);
        let path = path_a.displaced(start.normal * lift);
        let at = time_of_impact((&a, &path), (&b, path_b), GRAZE, limit)?;
        let hit = PieceContact::at(a, b, [path.at(at), path_b.at(at)], at)?;
        let clearance = (start.distance + lift).min(SKIN.max(room(start.distance)));
        Some((PieceContact { clearance, ..hit }, path))
    }
}

/// Two pieces that are apart along one axis at both ends of their paths are apart all the way,
/// but for the bulge of their arcs, `r·θ²/8`.
struct PathEnds {
    start: [Pose; 2],
    end: [Pose; 2],
    bulge: f32,
}

impl PathEnds {
    fn new(colliders: [&Collider; 2], paths: [&Path; 2]) -> Self {
        let bulge = |side: usize| {
            colliders[side].reach(paths[side].center) * paths[side].angle().powi(2) / 8.0
        };
        Self {
            start: paths.map(|path| path.start),
            end: paths.map(|path| path.at(1.0)),
            bulge: bulge(0) + bulge(1),
        }
    }
}
