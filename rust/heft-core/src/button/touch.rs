use glam::Vec3;

use super::face::{CLEARANCE, Face};
use crate::geometry::{Collider, Hit, Path};
use crate::math::Pose;

/// Enough for half a metre in a tick at the default travel. Longer moves take longer strides.
const MAX_STEPS: f32 = 48.0;
/// The cosine of the steepest slope that is met as a face and not as an edge.
const FLAT: f32 = 0.98;

/// One move of a presser, in the button's space.
#[derive(Clone, Copy)]
pub struct Stroke<'a> {
    pub collider: &'a Collider,
    pub from: Pose,
    pub to: Pose,
    /// How far rounding alone can seem to move it, which grows away from the world's origin.
    pub noise: f32,
}

impl Stroke<'_> {
    /// About how far the part of the presser that is at the button moves.
    pub fn length(&self) -> f32 {
        let path = Path::between(self.from, self.to, Vec3::ZERO);
        let arm = self
            .from
            .translation
            .length()
            .max(self.to.translation.length());
        let arm = arm.min(self.collider.reach(Vec3::ZERO));
        path.step.linear.length() + path.step.angular.length() * arm
    }
}

#[derive(Clone, Copy, Debug, Default)]
enum TouchPhase {
    #[default]
    Clear,
    /// It came from behind, and does nothing until it has left the cap.
    Behind,
    /// It came down on the top, and the cap stays under it.
    Above,
    Beside(Offset),
}

/// What a presser that came in from the side must go down from.
#[derive(Clone, Copy, Debug)]
struct Offset {
    /// The traced height at which the cap is at rest.
    rest_height: f32,
    /// Where it first touched, in its own space. The trace alone would take a round or tilted
    /// thing that slides in for one that goes down.
    point: Vec3,
    point_rest_height: f32,
}

/// What one presser is doing to one button.
#[derive(Clone, Copy, Debug, Default)]
pub struct Touch {
    phase: TouchPhase,
    depth: f32,
}

impl Touch {
    /// Whether there is nothing to remember about it.
    pub fn is_clear(&self) -> bool {
        matches!(self.phase, TouchPhase::Clear)
    }

    /// How far it holds the cap down, in metres, which may be more than the travel.
    pub fn depth(&self) -> f32 {
        self.depth
    }

    /// Returns the depth to show for this stroke: that of a press on the way, or else the last.
    /// `cap_depth` is how far down the cap already is, in metres.
    pub fn follow(&mut self, face: &Face, stroke: &Stroke, cap_depth: f32) -> f32 {
        let path = Path::between(stroke.from, stroke.to, Vec3::ZERO);
        let mut begin = 0.0;
        if self.is_clear() {
            let Some(hit) = face.entry(stroke.collider, &path) else {
                return 0.0;
            };
            self.phase = enter(face, stroke, &path, &hit, cap_depth);
            begin = hit.fraction;
        }
        if matches!(self.phase, TouchPhase::Behind) {
            if !face.touches(stroke.collider, &stroke.to) {
                self.phase = TouchPhase::Clear;
            }
            return 0.0;
        }
        let before = self.depth;
        let mut deepest: f32 = 0.0;
        let steps = (stroke.length() * (1.0 - begin) / face.stride())
            .ceil()
            .clamp(1.0, MAX_STEPS);
        for step in 1..=steps as usize {
            let pose = path.at(begin + (1.0 - begin) * step as f32 / steps);
            let depth = self.depth_at(face, stroke, &pose);
            self.depth = depth.unwrap_or(0.0);
            deepest = deepest.max(self.depth);
            // A presser that is only just touching the side is not over the plate yet.
            if depth.is_none() && !face.touches(stroke.collider, &pose) {
                self.phase = TouchPhase::Clear;
                break;
            }
        }
        if deepest > before {
            deepest
        } else {
            self.depth
        }
    }

    fn depth_at(&mut self, face: &Face, stroke: &Stroke, pose: &Pose) -> Option<f32> {
        let height = face.trace(stroke.collider, pose);
        let TouchPhase::Beside(offset) = &mut self.phase else {
            return height.map(|height| (-height).max(0.0));
        };
        let point_height = pose.transform_point(offset.point).y;
        offset.point_rest_height = offset.point_rest_height.max(point_height);
        let height = height?;
        offset.rest_height = offset.rest_height.max(height).min(0.0);
        let depth = (offset.rest_height - height).min(offset.point_rest_height - point_height);
        Some(if depth > stroke.noise { depth } else { 0.0 })
    }
}

fn enter(face: &Face, stroke: &Stroke, path: &Path, hit: &Hit, cap_depth: f32) -> TouchPhase {
    let pose = path.at(hit.fraction);
    let height = face.trace(stroke.collider, &pose);
    let was_inside = hit.gap.distance < -CLEARANCE;
    let facing = -hit.gap.normal.y;
    let motion = path.step.at(hit.gap.point - pose.translation);
    if !was_inside && facing < -0.5 && motion.y > -stroke.noise {
        return TouchPhase::Behind;
    }
    let comes_down = facing > FLAT || (facing > 0.1 && -motion.y > motion.with_y(0.0).length());
    if !was_inside && comes_down && height.is_some_and(|height| height > -CLEARANCE) {
        return TouchPhase::Above;
    }
    // One that slides in over a lowered cap keeps it there. A housing was there all along.
    let held = if hit.fraction > 0.0 { cap_depth } else { 0.0 };
    TouchPhase::Beside(Offset {
        rest_height: height.unwrap_or(hit.gap.point.y) + held,
        point: pose.inverse_transform_point(hit.gap.point),
        point_rest_height: hit.gap.point.y + held,
    })
}
