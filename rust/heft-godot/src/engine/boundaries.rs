//! On Jolt, Godot 4.6 puts a world boundary at minus its plane's distance. What the engine
//! collides with is what counts, so the first such plane is probed.

use glam::{Affine3A, Vec3};
use godot::classes::PhysicsServer3D;
use godot::prelude::*;
use heft_core::geometry::Shape;
use heft_core::math::Pose;

use super::physics::{Physics, Search};
use super::queries::SMALLEST_SPHERE;

/// Nearer to its origin than this, a plane is the same either way.
const MIN_DISTANCE: f32 = 0.001;

/// A sphere that rests on a plane's origin, which is half-way between the two candidates.
struct Probe {
    center: Vec3,
    shape: i32,
    should_overlap: bool,
}

#[derive(Default)]
pub(super) struct Boundaries {
    negated: Option<bool>,
    probe: Option<Probe>,
}

impl Boundaries {
    pub fn as_the_engine_has_it(
        &mut self,
        normal: Vec3,
        distance: f32,
        place: Affine3A,
        shape: i32,
    ) -> Shape {
        if self.negated.is_none() && distance.abs() > MIN_DISTANCE {
            let up = place.transform_vector3(normal).normalize_or_zero();
            let center = Vec3::from(place.translation) + up * SMALLEST_SPHERE;
            self.probe = Some(Probe {
                center,
                shape,
                should_overlap: distance > 0.0,
            });
        }
        Shape::HalfSpace {
            normal,
            distance: if self.negated == Some(true) {
                -distance
            } else {
                distance
            },
        }
    }
}

impl Physics {
    /// Call after reading a body's shapes. Returns whether they were read wrongly.
    pub(super) fn probe_boundary(&mut self, body: Rid, pose: &Pose) -> bool {
        let Some(probe) = self.boundaries.probe.take() else {
            return false;
        };
        let space = PhysicsServer3D::singleton().body_get_space(body);
        let mut found = Vec::new();
        self.overlaps(
            Search::bodies(space, u32::MAX, &[]),
            pose.transform_point(probe.center),
            SMALLEST_SPHERE,
            &mut found,
        );
        let overlaps = found
            .iter()
            .any(|found| found.rid == body && found.shape.is_none_or(|shape| shape == probe.shape));
        *self
            .boundaries
            .negated
            .insert(overlaps != probe.should_overlap)
    }
}
