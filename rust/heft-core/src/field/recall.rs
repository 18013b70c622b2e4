//! A pearl's flight back to its owner.

use glam::Vec3;

use super::item::Item;
use crate::dynamics::Drive;

const SPEED: f32 = 15.0;
const ACCELERATION: f32 = 150.0;
/// Beyond its own size, since the target may be inside something solid, such as a player.
const ARRIVAL_DISTANCE: f32 = 0.02;
const STALL_SECONDS: f32 = 0.4;
/// Gaining less than this, in m/s, is being stalled.
const STALL_SPEED: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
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
}

impl Recall {
    pub fn step(&mut self, pearl: &Item, target: Vec3, dt: f32) -> Progress {
        let distance = pearl.grip_position().distance(target);
        if distance < ARRIVAL_DISTANCE + pearl.collider.reach(pearl.grip) / 2.0 {
            return Progress::Arrived;
        }
        let before = *self.checked_distance.get_or_insert(distance);
        self.seconds += dt;
        if self.seconds < STALL_SECONDS {
            return Progress::Flying;
        }
        *self = Self::default();
        if before - distance < STALL_SPEED * STALL_SECONDS {
            Progress::Stalled
        } else {
            Progress::Flying
        }
    }

    /// `target` is where the target is as the tick starts, and as it ends.
    pub fn drive(pearl: &Item, target: [Vec3; 2]) -> Drive {
        let poses = target.map(|at| pearl.held_at(at, pearl.pose.rotation));
        pearl.drive(poses, ACCELERATION, SPEED)
    }
}
