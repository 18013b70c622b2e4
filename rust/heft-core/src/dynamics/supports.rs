//! The few fixed surfaces that one body is sliding on, whichever bodies and pieces they are made of.

use glam::Vec3;

use crate::geometry::{Gap, SKIN, SupportPlane};

/// A floor and the two walls of a corner, and one to spare.
const MAX_SUPPORTS: usize = 4;
/// The cosine, 8°, within which a surface goes on as the same one.
const SAME_SURFACE: f32 = 0.99;

#[derive(Clone, Copy, Default)]
pub(super) struct Supports {
    planes: [SupportPlane; MAX_SUPPORTS],
    points: [Vec3; MAX_SUPPORTS],
    count: usize,
}

impl Supports {
    pub fn planes(&self) -> &[SupportPlane] {
        &self.planes[..self.count]
    }

    /// One for each direction is kept, at its least distance.
    pub fn add(&mut self, gap: Gap) {
        let index = self.find(gap.normal).unwrap_or(self.count);
        let is_nearer = |plane: &SupportPlane| gap.distance < plane.distance;
        if index < MAX_SUPPORTS && self.planes().get(index).is_none_or(is_nearer) {
            self.planes[index] = SupportPlane {
                normal: gap.normal,
                distance: gap.distance,
            };
            self.points[index] = gap.point;
            self.count = self.count.max(index + 1);
        }
    }

    /// Whether a contact lies on one of them.
    pub fn contain(&self, gap: &Gap) -> bool {
        self.find(gap.normal).is_some_and(|index| {
            (gap.point - self.points[index])
                .dot(self.planes[index].normal)
                .abs()
                < 2.0 * SKIN
        })
    }

    fn find(&self, normal: Vec3) -> Option<usize> {
        (self.planes().iter()).position(|plane| plane.normal.dot(normal) > SAME_SURFACE)
    }
}
