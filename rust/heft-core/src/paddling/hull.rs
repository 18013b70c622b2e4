//! A board's shapes as a grid of upright floats.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::geometry::{Collider, Path, first_touch};
use crate::math::{Aabb, Pose};

/// Two on each side of the keel, so that the righting moment grows smoothly with the heel.
const FLOATS_ACROSS: usize = 4;
/// Enough to follow a wave as long as the board. Each float costs a call to the wave script.
const FLOATS_ALONG: usize = 6;
pub(super) const MAX_FLOATS: usize = FLOATS_ACROSS * FLOATS_ALONG;
/// Traces along each side of a float, so that a round or pointed hull gets its true volume.
const TRACES: usize = 4;

/// A box of hull, in the board's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Float {
    pub center: Vec3,
    pub half_size: Vec3,
}

impl Float {
    pub fn volume(&self) -> f32 {
        8.0 * self.half_size.element_product()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hull {
    pub(super) floats: Vec<Float>,
    pub(super) half_width: f32,
}

impl Hull {
    /// Measures the convex shapes of `collider`. What lies between two of them, one above the
    /// other, counts as hull.
    pub fn trace(collider: &Collider) -> Self {
        let Some(bounds) = collider.bounds() else {
            return Self::default();
        };
        let mut tip = Collider::default();
        tip.add_hull([Vec3::ZERO], 0.0);
        let cell = bounds.extents().xz() / vec2(FLOATS_ACROSS as f32, FLOATS_ALONG as f32);
        let floats = grid(FLOATS_ACROSS, FLOATS_ALONG).filter_map(|index| {
            let corner = bounds.mins.xz() + index * cell;
            let spans = grid(TRACES, TRACES).filter_map(|index| {
                let spot = corner + (index + 0.5) * cell / TRACES as f32;
                span_at(collider, &tip, &bounds, spot)
            });
            float_of(spans, cell)
        });
        Self {
            floats: floats.collect(),
            half_width: bounds.half_extents().xz().min_element(),
        }
    }

    pub fn volume(&self) -> f32 {
        self.floats.iter().map(Float::volume).sum()
    }

    /// The global points at which a board's step needs to know the water.
    pub fn probes(&self, pose: Pose) -> impl Iterator<Item = Vec3> {
        self.floats
            .iter()
            .map(move |float| pose.transform_point(float.center))
    }
}

fn grid(columns: usize, rows: usize) -> impl Iterator<Item = Vec2> {
    (0..columns * rows).map(move |index| vec2((index % columns) as f32, (index / columns) as f32))
}

/// The middle and the thickness of the hull on one vertical line.
fn span_at(hull: &Collider, tip: &Collider, bounds: &Aabb, spot: Vec2) -> Option<(Vec3, f32)> {
    let (low, high) = (bounds.mins.y - 0.01, bounds.maxs.y + 0.01);
    let trace = |from: f32, to: f32| {
        let start = Pose::from_translation(vec3(spot.x, from, spot.y));
        let path = Path::shift(start, Vec3::Y * (to - from));
        let hit = first_touch(tip, &path, hull, &Path::still(Pose::IDENTITY))?;
        Some(hit.gap.point.y - hit.gap.normal.y * hit.gap.distance)
    };
    let (bottom, top) = (trace(low, high)?, trace(high, low)?);
    (top > bottom).then_some((vec3(spot.x, (bottom + top) / 2.0, spot.y), top - bottom))
}

fn float_of(spans: impl Iterator<Item = (Vec3, f32)>, cell: Vec2) -> Option<Float> {
    let (mut moment, mut thickness, mut count) = (Vec3::ZERO, 0.0, 0.0);
    for (middle, span) in spans {
        moment += middle * span;
        thickness += span;
        count += 1.0_f32;
    }
    let footprint = cell * count.sqrt() / TRACES as f32;
    let float = Float {
        center: moment / thickness,
        half_size: vec3(footprint.x, thickness / count, footprint.y) / 2.0,
    };
    float.volume().is_normal().then_some(float)
}
