//! Queries between two colliders. The first one's meshes take no part.

use std::sync::LazyLock;

use glam::{Affine3A, Vec3};

use super::collider::{Collider, Shape};
use super::convex::{Convex, Gap, gap, time_of_impact};
use super::pairs::each_candidate;
use super::path::Path;
use crate::math::Pose;

/// The gap kept between things. Godot Physics makes contacts only after penetration, and then
/// pushes a thin blade out of whichever side is nearer.
pub const SKIN: f32 = 0.002;
/// Within this, [`first_touch`] calls two things touching.
const TOUCH: f32 = 0.0003;
/// The narrowest gap from which Parry's sweep can tell closing from sliding.
const MIN_CLEARANCE: f32 = 0.0006;

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// Of the two paths.
    pub fraction: f32,
    pub gap: Gap,
}

/// Two pieces where they meet.
#[derive(Clone, Copy)]
pub(crate) struct PieceContact<'a> {
    pub(super) convexes: [Convex<'a>; 2],
    pub poses: [Pose; 2],
    pub gap: Gap,
    pub fraction: f32,
    /// The gap that they should keep: a skin, or less if they set out with less.
    pub clearance: f32,
}

impl<'a> PieceContact<'a> {
    /// `None` at the open back of a one-sided triangle.
    fn at(a: Convex<'a>, b: Convex<'a>, poses: [Pose; 2], fraction: f32) -> Option<Self> {
        let gap = gap(&a, &poses[0], &b, &poses[1]);
        let solid = b.is_solid_towards(&poses[1], gap.normal);
        solid.then_some(Self {
            convexes: [a, b],
            poses,
            gap,
            fraction,
            clearance: SKIN,
        })
    }

    fn hit(self) -> Hit {
        Hit {
            fraction: self.fraction,
            gap: self.gap,
        }
    }
}

/// How far the two paths can go. Things stop half a [`SKIN`] apart. Things that start closer,
/// or overlapping, may slide and part, but lose only half of their gap, or 0.3 mm.
pub fn sweep(a: &Collider, path_a: &Path, b: &Collider, path_b: &Path) -> Option<Hit> {
    sweep_pair(a, path_a, b, path_b).map(PieceContact::hit)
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
    earliest((a, path_a), (b, path_b), TOUCH, |_, _| {
        (*path_a, 2.0 * TOUCH)
    })
    .map(PieceContact::hit)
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
    });
    best
}

/// As [`nearest`], from a global point.
pub fn nearest_to_point(point: Vec3, b: &Collider, pose: &Pose, within: f32) -> Option<Gap> {
    static POINT: LazyLock<Collider> =
        LazyLock::new(|| Collider::of(&Shape::Sphere { radius: 0.0 }, Affine3A::IDENTITY));
    nearest(&POINT, &Pose::from_translation(point), b, pose, within)
}

pub(crate) fn each_close_pair<'a>(
    (a, pose_a): (&'a Collider, &Pose),
    (b, pose_b): (&'a Collider, &Pose),
    within: f32,
    mut visit: impl FnMut(PieceContact<'a>),
) {
    let paths = [Path::still(*pose_a), Path::still(*pose_b)];
    each_candidate((a, &paths[0]), (b, &paths[1]), within.max(0.0), |a, b| {
        PieceContact::at(a, b, [*pose_a, *pose_b], 0.0)
            .filter(|pieces| pieces.gap.distance < within)
            .map(&mut visit);
    });
}

pub(crate) fn sweep_pair<'a>(
    a: &'a Collider,
    path_a: &Path,
    b: &'a Collider,
    path_b: &Path,
) -> Option<PieceContact<'a>> {
    // Sweeping a copy that is moved clear is what "no deeper than now" means. With a fixed
    // allowance, a grinding blade would sink by that much on every tick.
    earliest((a, path_a), (b, path_b), SKIN / 2.0, |a, b| {
        let start = gap(a, &path_a.start, b, &path_b.start);
        let lift = (MIN_CLEARANCE - start.distance).max(0.0);
        let clearance = start.distance.clamp(MIN_CLEARANCE, SKIN);
        (path_a.displaced(start.normal * lift), clearance)
    })
}

/// `start` gives two pieces' path and room. They meet when half of that room is left.
fn earliest<'a>(
    a: (&'a Collider, &Path),
    b: (&'a Collider, &Path),
    margin: f32,
    start: impl Fn(&Convex, &Convex) -> (Path, f32),
) -> Option<PieceContact<'a>> {
    let mut first: Option<PieceContact> = None;
    each_candidate(a, b, margin, |piece_a, piece_b| {
        let limit = first.map_or(1.0, |first| first.fraction);
        if limit == 0.0 {
            return;
        }
        let (path, clearance) = start(&piece_a, &piece_b);
        first = time_of_impact((&piece_a, &path), (&piece_b, b.1), clearance / 2.0, limit)
            .and_then(|at| PieceContact::at(piece_a, piece_b, [path.at(at), b.1.at(at)], at))
            .map(|pieces| PieceContact {
                clearance,
                ..pieces
            })
            .or(first);
    });
    first
}
