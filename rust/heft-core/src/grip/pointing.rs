//! Chooses the one thing that a hand points at, steadily.

use glam::Vec3;

use crate::math::{Aabb, Pose};

/// A thing is chosen once it has been the best within the first angle for this long, and is kept
/// within the second.
const ANGLES: [f32; 2] = [10_f32.to_radians(), 20_f32.to_radians()];
const DWELL_SECONDS: f32 = 0.1;
/// Another must be this much better to take over.
const HYSTERESIS: f32 = 3_f32.to_radians();

#[derive(Clone, Copy, Debug)]
pub struct Pointer<Id> {
    chosen: Option<Id>,
    candidate: Option<(Id, f32)>,
}

impl<Id> Default for Pointer<Id> {
    fn default() -> Self {
        Self {
            chosen: None,
            candidate: None,
        }
    }
}

impl<Id: Copy + PartialEq> Pointer<Id> {
    pub fn chosen(&self) -> Option<Id> {
        self.chosen
    }

    /// Whether a thing at this angle could be chosen or kept, and so is worth a look.
    pub fn is_in_cone(&self, id: Id, angle: f32) -> bool {
        angle < ANGLES[usize::from(self.chosen == Some(id))]
    }

    /// `seen` are the things in their cones and in sight, with their angles.
    pub fn update(&mut self, seen: &[(Id, f32)], seconds: f32) {
        let rank = |(id, angle): &(Id, f32)| {
            angle
                - if self.chosen == Some(*id) {
                    HYSTERESIS
                } else {
                    0.0
                }
        };
        let best = seen
            .iter()
            .min_by(|a, b| rank(a).total_cmp(&rank(b)))
            .map(|(id, _)| *id);
        let is_seen = |thing: &Id| seen.iter().any(|(id, _)| id == thing);
        let kept = self.chosen.filter(is_seen);
        // With nothing chosen, a hand that trembles between two things dwells on both.
        let goes_on = |last: &Id| Some(*last) == best || (kept.is_none() && is_seen(last));
        let dwell = self
            .candidate
            .filter(|(last, _)| goes_on(last))
            .map_or(0.0, |(_, dwell)| dwell + seconds);
        self.candidate = best.map(|id| (id, dwell));

        self.chosen = self
            .candidate
            .filter(|(_, dwell)| *dwell >= DWELL_SECONDS)
            .map(|(id, _)| id)
            .or(kept);
    }
}

/// The point of a box's longest axis that is nearest to the line along the -Z of `aim`, and its angle from that.
pub fn aim_at(aim: &Pose, bounds: &Aabb, pose: &Pose) -> (Vec3, f32) {
    let (local, half) = (aim.inv_mul(pose), bounds.half_extents());
    let (middle, axis) = (
        local.transform_point(bounds.center()),
        local.transform_vector(Vec3::AXES[half.max_position()]),
    );
    let along =
        -middle.truncate().dot(axis.truncate()) / axis.truncate().length_squared().max(1e-6);
    let point = middle + axis * along.clamp(-half.max_element(), half.max_element()) * 0.9;
    (
        aim.transform_point(point),
        point.angle_between(Vec3::NEG_Z) - (half.min_element() / point.length()).atan(),
    )
}
