//! The velocity of a hand at its newest sample. An average lags a swing and so throws wide; the
//! newest sample alone throws its noise. A curve through the last few does neither.

use glam::{DMat3, DVec3, Vec3};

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
/// A runtime's velocity has about half the noise of a difference of poses, but may be older.
const STEP_WEIGHT: f32 = 0.25;
/// A parabola is believed as far as its squared error is under this share of a line's.
const CURVE_ERROR_SHARE: f32 = 0.4;

/// A time counted from now, and the value then.
type Point = (f32, Vec3);

/// Both lists are newest first. `velocities` are the best that there are, and `steps` are the
/// differences of poses, if those are something else.
pub(super) fn estimate(velocities: &[(f32, Velocity)], steps: &[(f32, Velocity)]) -> Velocity {
    let count = velocities
        .iter()
        .take_while(|(time, _)| velocities[0].0 - time < OLDEST_SECONDS)
        .count();
    let part = |of: fn(&Velocity) -> Vec3, stray: f32| {
        let [points, others] = [velocities, steps].map(|history| {
            let mut points = [(0.0, Vec3::ZERO); WINDOW];
            for (point, (time, velocity)) in points.iter_mut().zip(history) {
                *point = (*time, of(velocity));
            }
            points
        });
        trend(&points[..count], &others[..count.min(steps.len())], stray)
    };
    Velocity::new(
        part(|v| v.linear, STRAY_SPEED),
        part(|v| v.angular, STRAY_SPIN),
    )
}

fn trend(points: &[Point], steps: &[Point], stray: f32) -> Vec3 {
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
    let is_sound = |(time, value): &&Point| {
        value.distance(now + slope * time) < stray + STRAY_SHARE * now.length()
    };
    let (sound, sound_steps) = (
        points.iter().filter(is_sound),
        steps.iter().filter(is_sound),
    );
    let count = sound.clone().count();
    let weighted = sound
        .map(|point| (*point, 1.0))
        .chain(sound_steps.map(|point| (*point, STEP_WEIGHT)));
    let mut fitted = now;
    if count >= 3 {
        let (line, line_error) = fit(weighted.clone(), false);
        let (curve, curve_error) = fit(weighted.clone(), true);
        let doubt = if count == WINDOW {
            curve_error / (CURVE_ERROR_SHARE * line_error + 1e-9)
        } else {
            1.0
        };
        fitted = if doubt < 1.0 {
            curve.lerp(line, doubt)
        } else {
            line
        };
    }
    // A fit overshoots where a swing peaks, so it may gain only what the newest samples were gaining.
    let fastest = |points: &[Point]| {
        let speeds = points.iter().take(4).map(|point| point.1.length());
        let gain = points.array_windows().take(2).map(|[new, old]| {
            (new.1.length() - old.1.length()) / (new.0 - old.0).max(1e-6) * -points[0].0
        });
        speeds.fold(0.0, f32::max) + gain.reduce(f32::min).unwrap_or(0.0).max(0.0)
    };
    fitted.clamp_length_max(fastest(points).max(fastest(steps)))
}

/// The value now, and the squared error, of the weighted least-squares line or parabola.
fn fit(points: impl Iterator<Item = (Point, f32)> + Clone, is_curved: bool) -> (Vec3, f32) {
    let powers = |time: f32| {
        let time = f64::from(time / OLDEST_SECONDS);
        DVec3::new(1.0, time, if is_curved { time * time } else { 0.0 })
    };
    let outer = |a: DVec3, b: DVec3| DMat3::from_cols(a * b.x, a * b.y, a * b.z);
    // The small diagonal stands in for a term that is left out.
    let (mut normal, mut moments) = (DMat3::IDENTITY * 1e-9, DMat3::ZERO);
    for ((time, value), weight) in points.clone() {
        normal += outer(powers(time), powers(time)) * f64::from(weight);
        moments += outer(value.as_dvec3(), powers(time)) * f64::from(weight);
    }
    let coefficients = moments * normal.inverse();
    let at = |time: f32| (coefficients * powers(time)).as_vec3();
    (
        at(0.0),
        points
            .map(|((time, value), weight)| weight * value.distance_squared(at(time)))
            .sum(),
    )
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
