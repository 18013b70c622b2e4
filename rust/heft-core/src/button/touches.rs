//! Everything that is touching one button.

use glam::Vec3;

use super::face::Face;
use super::touch::{Stroke, Touch};
use crate::dynamics::BodyId;
use crate::geometry::Collider;
use crate::math::Pose;
use crate::tracking::{JumpThreshold, PoseHistory};

/// Jolt turns a bouncing body round up to 2 cm short of what it hits. This looks a little further.
const BOUNCE_GAP: f32 = 0.03;
/// In m/s. A slower body comes to rest on what it hits, and is traced there.
const SLOWEST_BOUNCE: f32 = 0.5;

/// One reading of the scene: a tick, or a drawn frame that has none.
#[derive(Clone, Copy)]
pub struct Sample {
    pub number: u64,
    pub is_tick: bool,
    pub world_scale: f32,
}

impl Sample {
    /// What stretches a distance to suit a giant. Balls and lifts are no slower in a small world.
    pub fn giant_scale(&self) -> f32 {
        self.world_scale.max(1.0)
    }

    pub fn scaled(&self, threshold: JumpThreshold) -> JumpThreshold {
        threshold.scaled(self.giant_scale())
    }
}

/// A presser's move in one sample.
pub struct PresserMove<'a> {
    pub id: BodyId,
    pub collider: &'a Collider,
    pub history: &'a PoseHistory,
    /// Where it turned round on the way, if it bounced.
    pub bounce: Option<Pose>,
}

#[derive(Default)]
pub struct Touches {
    touches: Vec<(BodyId, Touch)>,
    /// The deepest push since this was last taken, in metres.
    pub deepest: Option<(BodyId, f32)>,
}

impl Touches {
    /// The pressers that are holding the cap down.
    pub fn holders(&self) -> impl Iterator<Item = BodyId> {
        let holding = self.touches.iter().filter(|(_, touch)| touch.depth() > 0.0);
        holding.map(|(id, _)| *id)
    }

    pub fn forget(&mut self, presser: BodyId) -> Touch {
        let index = self.touches.iter().position(|(id, _)| *id == presser);
        index.map_or_else(Touch::default, |index| self.touches.swap_remove(index).1)
    }

    pub fn clear(&mut self) {
        self.touches.clear();
    }

    /// Returns how far the presser pushes a cap that is `cap_depth` metres down already.
    pub fn follow(
        &mut self,
        (face, button): (&Face, &PoseHistory),
        presser: &PresserMove,
        cap_depth: f32,
        sample: Sample,
    ) -> f32 {
        let (mut touch, number) = (self.forget(presser.id), sample.number);
        let before = button.before(number);
        let mut stroke = Stroke {
            collider: presser.collider,
            from: before.inv_mul(&presser.history.before(number)),
            to: button.now.inv_mul(&presser.history.now),
            noise: 1e-5 + 5e-7 * button.now.translation.length(),
        };
        let apart = JumpThreshold::CARRIED_TOGETHER.scaled(sample.world_scale);
        if (button.has_jumped(number) || presser.history.has_jumped(number))
            && apart.is_exceeded_by(stroke.length(), 0.0)
        {
            (touch, stroke.from) = (Touch::default(), stroke.to);
        }
        let mut depth = touch.depth();
        if depth > 0.0 || stroke.length() > stroke.noise / 10.0 {
            depth = 0.0;
            if let Some(to) = presser.bounce.map(|bounce| before.inv_mul(&bounce)) {
                depth = touch.follow(face, &Stroke { to, ..stroke }, cap_depth);
                stroke.from = to;
            }
            depth = depth.max(touch.follow(face, &stroke, cap_depth));
        }
        if !touch.is_clear() {
            self.touches.push((presser.id, touch));
        }
        if depth > self.deepest.map_or(0.0, |(_, deepest)| deepest) {
            self.deepest = Some((presser.id, depth));
        }
        depth
    }
}

/// For a body that has just bounced, the move from where it was that must hit what turned it round.
pub fn bounce_probe(
    [before, after]: [Vec3; 2],
    history: &PoseHistory,
    sample: Sample,
) -> Option<Vec3> {
    let inward = (before - after).normalize_or_zero();
    let bounced = before.dot(inward) > SLOWEST_BOUNCE && after.dot(inward) < 0.0;
    (bounced && history.has_moved(sample.number) && !history.jumped).then_some(inward * BOUNCE_GAP)
}
