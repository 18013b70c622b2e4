use glam::{Vec2, Vec3};

use crate::geometry::{Collider, Hit, Path, first_touch, nearest};
use crate::math::{Aabb, Pose};

/// A presser this near the cap has not left it yet.
pub(super) const CLEARANCE: f32 = 0.001;
/// The plate is narrower than the cap by this share, so that what only brushes the cap's side
/// is not found under it.
const PLATE_SHARE: f32 = 0.999;

/// The shape of a button: the box that its cap travels through, and the column below that.
#[derive(Clone, Default)]
pub struct Face {
    half_size: Vec2,
    travel: f32,
    trace_depth: f32,
    cap: Collider,
    plate: Collider,
}

impl Face {
    pub fn new(size: Vec2, travel: f32, trace_depth: f32) -> Self {
        let mut face = Self::default();
        face.resize(size, travel, trace_depth);
        face
    }

    pub fn resize(&mut self, size: Vec2, travel: f32, trace_depth: f32) {
        (self.half_size, self.travel, self.trace_depth) = (size / 2.0, travel, trace_depth);
        self.cap.clear();
        self.cap.add_hull(self.bounds().vertices(), 0.0);
        let Vec2 { x, y: z } = self.half_size * PLATE_SHARE;
        let corners = [(-x, -z), (x, -z), (x, z), (-x, z)];
        self.plate.clear();
        self.plate
            .add_hull(corners.map(|(x, z)| Vec3::new(x, 0.0, z)), 0.0);
    }

    pub fn travel(&self) -> f32 {
        self.travel
    }

    /// Of the box that the cap travels through.
    pub fn bounds(&self) -> Aabb {
        let Vec2 { x, y: z } = self.half_size;
        Aabb::new(Vec3::new(-x, -self.travel, -z), Vec3::new(x, 0.0, z))
    }

    /// The longest move that cannot skip a press.
    pub(super) fn stride(&self) -> f32 {
        self.travel.min(self.half_size.min_element()) / 2.0
    }

    pub(super) fn entry(&self, presser: &Collider, path: &Path) -> Option<Hit> {
        first_touch(&self.cap, &Path::still(Pose::IDENTITY), presser, path)
    }

    pub(super) fn touches(&self, presser: &Collider, pose: &Pose) -> bool {
        nearest(&self.cap, &Pose::IDENTITY, presser, pose, CLEARANCE).is_some()
    }

    /// The height of the presser's lowest part in the column, unless it is clear above the cap.
    pub(super) fn trace(&self, presser: &Collider, pose: &Pose) -> Option<f32> {
        let bottom = -self.travel - self.trace_depth;
        let length = CLEARANCE - bottom;
        let rise = Path::shift(Pose::from_translation(Vec3::Y * bottom), Vec3::Y * length);
        let hit = first_touch(&self.plate, &rise, presser, &Path::still(*pose))?;
        Some(bottom + hit.fraction * length + hit.gap.distance.max(0.0))
    }
}
