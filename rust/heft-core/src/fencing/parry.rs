//! Puts the strong of the blade, near the hilt, across the path of another's tip.

use glam::Vec3;

use super::stance::{CHEST, grip, guard};
use crate::dynamics::Body;
use crate::math::Pose;

/// A blade is ignored until a turn of the wrist could bring its tip this near to the chest.
const ALERT_DISTANCE: f32 = 1.2;
/// How far from its own hand it takes a blow.
const FORTE: f32 = 0.2;
/// How far along the other blade it means to meet it.
const FOIBLE: f32 = 0.8;
/// A block further along the other blade than this would be missed, so it is moved in, by at
/// most a lunge.
const TIP: f32 = 0.9;
/// How far a fighter leans without taking a step.
const LUNGE: f32 = 0.15;
/// How far to the side of the line of attack it blocks, which must clear its own body.
const WIDTH: f32 = 0.38;
/// How much further out it blocks a cut from above, to clear its head.
const HEADROOM: f32 = 0.24;
/// How far its blade slopes into the blow, which would otherwise bend it back and slide off the point.
const LEAN: f32 = 0.1;
/// Off the line of attack by less than this sine, a blade does not show where it comes from.
const MIN_SLANT: f32 = 0.6;
/// How much it prefers its point up to keeping it where it is.
const POINT_UP: f32 = 0.6;

/// The line of another blade. A bot is given it in its own space.
#[derive(Clone, Copy, Debug)]
pub struct Threat {
    pub hilt: Vec3,
    pub tip: Vec3,
}

impl Threat {
    /// The global line of a solved body's blade, which runs along -Z from the local pose `grip`.
    pub fn of(body: &Body, grip: &Pose, dt: f32) -> Option<Self> {
        let (bounds, along) = (body.collider.bounds()?, grip.rotation * Vec3::NEG_Z);
        let length = (bounds.center() - grip.translation).dot(along)
            + bounds.half_extents().dot(along.abs());
        let pose = body.end_pose(dt);
        Some(Self {
            hilt: pose.transform_point(grip.translation),
            tip: pose.transform_point(grip.translation + along * length),
        })
    }

    /// From the bot's chest to the nearest part of the blade.
    pub fn distance(&self) -> f32 {
        CHEST.distance(self.nearest_to(CHEST))
    }

    fn nearest_to(&self, point: Vec3) -> Vec3 {
        let blade = self.tip - self.hilt;
        let share = (point - self.hilt).dot(blade) / blade.length_squared().max(1e-6);
        self.hilt + blade * share.clamp(0.0, 1.0)
    }

    fn is_near(&self) -> bool {
        CHEST.distance(self.hilt) - self.hilt.distance(self.tip) < ALERT_DISTANCE
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Parry {
    side: Vec3,
}

impl Parry {
    pub fn new() -> Self {
        Self { side: Vec3::Y }
    }

    /// Where the hand should be.
    pub fn step(&mut self, threat: Option<Threat>, hand: &Pose, reach: f32) -> Pose {
        let Some(threat @ Threat { hilt, tip }) = threat.filter(Threat::is_near) else {
            return guard(reach);
        };
        let line = (CHEST - hilt).normalize_or(Vec3::Z);
        let slant = (tip - hilt)
            .normalize_or_zero()
            .reject_from_normalized(line);
        let side = if slant.length() > MIN_SLANT {
            slant
        } else {
            self.side.reject_from_normalized(line)
        };
        self.side = side.normalize_or(line.any_orthonormal_vector());

        let ahead = CHEST.distance(hilt) - FOIBLE * hilt.distance(tip);
        let width = WIDTH + HEADROOM * self.side.y.max(0.0);
        let block = CHEST - line * ahead.clamp(0.7 * reach, 0.9 * reach) + self.side * width;
        let beyond_tip = block.distance(hilt) - TIP * hilt.distance(tip);
        let block = block.move_towards(hilt, beyond_tip.clamp(0.0, LUNGE));
        let across = line.cross(self.side);
        let preferred = hand.rotation * Vec3::NEG_Z + Vec3::Y * POINT_UP;
        let blade = across * 1.0_f32.copysign(across.dot(preferred));
        let blade = (blade + self.side * LEAN).normalize();
        // The blow may be aimed high or low, and may slide once it has landed.
        let drift = (threat.nearest_to(block) - block).project_onto_normalized(across);
        grip(block + drift - blade * FORTE, blade, self.side)
    }
}
