//! A pearl's flight back to its owner.

use glam::Vec3;

use super::item::Item;
use crate::dynamics::Drive;
use crate::tracking::JumpThreshold;

/// In m/s. It crosses a room in under half a second, and can still be seen.
const SPEED: f32 = 15.0;
/// Reaches that speed in 0.1 s.
const ACCELERATION: f32 = 150.0;
/// Beyond its own size, since the target may be inside something solid, such as a player.
const ARRIVAL_DISTANCE: f32 = 0.02;
/// Long enough to slide round a corner before it counts as stuck.
const STALL_SECONDS: f32 = 0.4;
/// Gaining less than this, in m/s, is being stalled.
const STALL_SPEED: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecallProgress {
    Flying,
    /// Something is in the way, and it must jump the rest.
    Stalled,
    Arrived,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Recall {
    /// The distance when the present check for a stall began.
    checked_distance: Option<f32>,
    seconds: f32,
    /// Where the target was in the last tick.
    last_target: Option<Vec3>,
}

impl Recall {
    /// Returns where a target that is now at `target` was as this tick started.
    pub fn follow(&mut self, target: Vec3) -> Vec3 {
        let has_jumped =
            |last: &Vec3| JumpThreshold::SCRIPTED.is_exceeded_by(last.distance(target), 0.0);
        self.last_target
            .replace(target)
            .filter(|last| !has_jumped(last))
            .unwrap_or(target)
    }

    pub fn step(&mut self, pearl: &Item, target: Vec3, dt: f32) -> RecallProgress {
        let distance = pearl.grip_position().distance(target);
        if distance < ARRIVAL_DISTANCE + pearl.collider.reach(pearl.grip) / 2.0 {
            return RecallProgress::Arrived;
        }
        let before = *self.checked_distance.get_or_insert(distance);
        self.seconds += dt;
        if self.seconds < STALL_SECONDS {
            return RecallProgress::Flying;
        }
        (self.checked_distance, self.seconds) = (None, 0.0);
        if before - distance < STALL_SPEED * STALL_SECONDS {
            RecallProgress::Stalled
        } else {
            RecallProgress::Flying
        }
    }

    /// `target` is where the target is as the tick starts, and as it ends.
    pub fn drive(pearl: &Item, target: [Vec3; 2]) -> Drive {
        let poses = target.map(|at| pearl.held_at(at, pearl.pose.rotation));
        pearl.drive(poses, ACCELERATION, SPEED)
    }
}
