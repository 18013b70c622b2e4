//! The velocity of a hand at its newest sample. An average lags a swing and so throws wide; the
//! newest sample alone throws its noise. A line through the last few does neither.

use glam::Vec3;

use crate::math::Velocity;

/// The fewest samples in which a glitch and its rebound are still a minority.
pub(super) const WINDOW: usize = 5;
/// Older samples say nothing about a throw.
const OLDEST_SECONDS: f32 = 0.07;
/// A sample further from the trend than this, plus a share of the speed, is a glitch.
const STRAY_SPEED: f32 = 0.75;
/// The same for spin, in rad/s: that speed at 20 cm from the wrist.
const STRAY_SPIN: f32 = 4.0;
/// Tracking noise grows with speed.
const STRAY_SHARE: f32 = 0.15;

/// `history` is newest first, with times counted from now.
pub(super) fn estimate(history: &[(f32, Velocity)]) -> Velocity {
    let count = history
        .iter()
        .take_while(|(time, _)| history[0].0 - time < OLDEST_SECONDS)
        .count();
    let part = |of: fn(&Velocity) -> Vec3, stray: f32| {
        let mut points = [(0.0, Vec3::ZERO); WINDOW];
        for (point, (time, velocity)) in points.iter_mut().zip(history) {
            *point = (*time, of(velocity));
        }
        trend(&points[..count], stray)
    };
    Velocity::new(
        part(|v| v.linear, STRAY_SPEED),
        part(|v| v.angular, STRAY_SPIN),
    )
}

fn trend(points: &[(f32, Vec3)], stray: f32) -> Vec3 {
    if points.len() < 3 {
        return points.first().map_or(Vec3::ZERO, |point| point.1);
    }
    // Theil and Sen's line, which a glitch and its rebound cannot tilt.
    let slope = median(points.iter().enumerate().flat_map(|(index, a)| {
        points[..index]
            .iter()
            .map(move |b| (a.1 - b.1) / (a.0 - b.0).min(-1e-6))
    }));
    let now = median(points.iter().map(|(time, value)| value - slope * time));
    let tolerance = stray + STRAY_SHARE * now.length();
    let sound = points
        .iter()
        .filter(|(time, value)| value.distance(now + slope * time) < tolerance);

    let count = sound.clone().count() as f32;
    let mean_time = sound.clone().map(|point| point.0).sum::<f32>() / count;
    let mean = sound.clone().map(|point| point.1).sum::<Vec3>() / count;
    let spread: f32 = sound
        .clone()
        .map(|point| (point.0 - mean_time).powi(2))
        .sum();
    let tilt = sound
        .map(|point| (point.1 - mean) * (point.0 - mean_time))
        .sum::<Vec3>()
        / spread;
    let fitted = if count < 3.0 {
        now
    } else {
        mean - tilt * mean_time
    };

    // A line overshoots where a swing peaks.
    let speeds = points.iter().take(4).map(|point| point.1.length());
    fitted.clamp_length_max(speeds.fold(0.0, f32::max))
}

fn median(values: impl Iterator<Item = Vec3> + Clone) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| {
        let mut sorted = [0.0; WINDOW * (WINDOW - 1) / 2];
        let count = sorted
            .iter_mut()
            .zip(values.clone())
            .map(|(slot, value)| *slot = value[axis])
            .count();
        sorted[..count].sort_unstable_by(f32::total_cmp);
        (sorted[count / 2] + sorted[(count - 1) / 2]) / 2.0
    }))
}
