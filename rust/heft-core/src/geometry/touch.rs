//! Two pieces where they meet, and whether their contact really stands in the way.

use glam::Vec3;

use super::convex::{Convex, Gap, distance, gap, separation, time_of_impact};
use super::path::Path;
use super::sweep::{GRAZE, Hit, SKIN};
use crate::math::Pose;

/// Surfaces that differ in height by less are one surface. It is above the rounding of a level
/// that is a kilometre from the origin.
const FLUSH: f32 = 3e-4;
/// The cosine, 1°, within which two normals are the same.
const SAME_NORMAL: f32 = 0.9998;
/// The sine, 1°, of the shallowest approach that counts as closing.
const MIN_APPROACH: f32 = 0.017;

/// A surface that a body is pressing on. Its normal points towards the first of two bodies.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SupportPlane {
    pub normal: Vec3,
    /// How far the body is from it.
    pub distance: f32,
}

impl SupportPlane {
    /// Whether a piece that is this far from the body along the normal is no higher than the plane.
    pub(super) fn covers(&self, separation: f32) -> bool {
        separation > self.distance.min(FLUSH) - FLUSH
    }
}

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
    pub(super) fn at(
        a: Convex<'a>,
        b: Convex<'a>,
        poses: [Pose; 2],
        fraction: f32,
    ) -> Option<Self> {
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

    pub(super) fn hit(self) -> Hit {
        Hit {
            fraction: self.fraction,
            gap: self.gap,
        }
    }

    /// If this is an internal edge, such as that of the next floor tile, the gap to the surface
    /// that it is part of. `velocity` is that of the first piece relative to the second.
    pub fn across_seam(&self, supports: &[SupportPlane], velocity: Vec3) -> Option<Gap> {
        let ([a, b], own) = (&self.convexes, self.gap.normal);
        let frees = |support: &&SupportPlane| {
            support.normal.dot(own) < SAME_NORMAL && velocity.dot(support.normal - own) > 0.0
        };
        supports.iter().filter(frees).find_map(|support| {
            let distance = separation(a, b, &self.poses, support.normal);
            let normal = support.normal;
            let point = a.furthest(&self.poses[0], -normal) - normal * a.radius;
            let gap = Gap {
                distance,
                normal,
                point,
            };
            support.covers(distance).then_some(gap)
        })
    }

    /// Whether the two are closing, but would pass each other if they went straight on. The skin
    /// must not narrow the mouth of a slot.
    pub fn would_pass(&self, velocity: Vec3) -> bool {
        let ([a, b], direction) = (&self.convexes, velocity.normalize_or_zero());
        let approach = -direction.dot(self.gap.normal);
        if approach < MIN_APPROACH
            || self.gap.distance <= GRAZE
            || b.faces(&self.poses[1], self.gap.normal)
        {
            return false;
        }
        // Far enough to pass a corner, and the point where a round end is nearest to it.
        let length = 2.0 * SKIN + 1.5 * (a.radius + b.radius) * approach;
        let onward = Path::shift(self.poses[0], direction * length);
        let is_parting = || {
            -direction.dot(gap(a, &onward.at(1.0), b, &self.poses[1]).normal) < MIN_APPROACH / 2.0
        };
        // Along a flat face it closes as steadily as it began.
        let ends = [onward.at(1.0), self.poses[1]];
        distance(a, b, &ends) > GRAZE.max(self.gap.distance - 0.99 * approach * length)
            && is_parting()
            && time_of_impact((a, &onward), (b, &Path::still(self.poses[1])), GRAZE, 1.0).is_none()
    }
}
