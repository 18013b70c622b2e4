//! Seeded property tests of what every family stands on.

mod drive;
mod hand;
mod islands;
mod jump;
mod late_frames;
mod math;
mod rules;
mod sweep;

use fastrand::Rng;
use glam::{Quat, Vec3};

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

fn vector(rng: &mut Rng, size: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| between(rng, -size, size)))
}

fn rotation(rng: &mut Rng) -> Quat {
    Quat::from_scaled_axis(vector(rng, 3.0))
}
