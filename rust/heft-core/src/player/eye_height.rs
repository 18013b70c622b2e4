//! Eases the eye over steps, by a critically damped spring on its offset from the ground:
//! `x(t) = (x + (v + ω·x)·t)·e^(-ω·t)`.

use glam::Vec3;

use super::body::Player;
use super::terrain::{Solidity, Terrain};
use crate::geometry::SKIN;

/// In rad/s. A step of 30 cm then moves the eye at 1.8 m/s at most.
const STEP_FREQUENCY: f32 = 16.0;
/// The same for standing up on a ledge, which is up to four times as far.
const LEDGE_FREQUENCY: f32 = 5.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct EyeHeight {
    pub offset: f32,
    rate: f32,
    /// From 1 on reaching a ledge, down to 0 a second later.
    slowness: f32,
}

impl EyeHeight {
    pub fn slow_down(&mut self) {
        self.slowness = 1.0;
    }

    pub fn step(&mut self, dt: f32) {
        let frequency = STEP_FREQUENCY + (LEDGE_FREQUENCY - STEP_FREQUENCY) * self.slowness;
        let (slope, decay) = (self.rate + frequency * self.offset, (-frequency * dt).exp());
        self.offset = (self.offset + slope * dt) * decay;
        self.rate = (self.rate - frequency * slope * dt) * decay;
        self.slowness = (self.slowness - dt).max(0.0);
        if self.offset.abs() + self.rate.abs() < 1e-5 {
            (self.offset, self.rate) = (0.0, 0.0);
        }
    }
}

impl Player {
    /// A slope moves the eye at once, and a step eases it.
    pub(super) fn ease_eye(&mut self, terrain: Terrain, from: Vec3, smooth_rise: f32, dt: f32) {
        let before = from.y - self.hollow;
        if self.ground.is_some() || self.hollow > 0.0 {
            // A body that falls off what its rim was on leaves the feet on the floor below, even
            // if that thing has tossed it higher than a step.
            let reach = match self.ground {
                Some(_) => self.settings.lift(),
                None => self.hollow,
            };
            let (from, to) = (self.base + Vec3::Y * SKIN, self.base - Vec3::Y * reach);
            self.hollow = match terrain.ray(from, to, Solidity::Bulky) {
                Some(floor) => self.base.y - floor.y,
                None if self.ground.is_some() => 0.0,
                None => self.hollow,
            };
        }
        let rise = self.base.y - self.hollow - before;
        let jump = rise - rise.clamp(smooth_rise.min(0.0), smooth_rise.max(0.0));
        if jump.abs()
            > (self.base - from).with_y(0.0).length() * (self.settings.max_slope.tan() + 0.05)
                + SKIN
        {
            self.eye.offset -= jump;
        }
        self.eye.step(dt);
    }
}
