//! Raises cargo over what it is about to hit.

use glam::Vec3;

use super::item::Item;
use super::settings::FieldSettings;
use crate::geometry::{Collider, Path, are_within, first_touch};
use crate::math::{Aabb, BoundingVolume, Pose};

/// Longer than it takes to rise by the default `max_lift`.
const LOOK_AHEAD_SECONDS: f32 = 0.6;
/// A flick of the wrist must not have the whole room searched.
const LONGEST_LOOK: f32 = 2.0;
/// Keeps a trembling hand from looking far ahead.
const SMOOTHING_SECONDS: f32 = 0.08;
/// Lets cargo be set down flush against something without climbing it.
const SIDE_MARGIN: f32 = 0.005;
/// The gap left under cargo, which is how far it falls when let go over a tower.
const HOVER: f32 = 0.012;
/// In m/s. Faster than this, cargo crosses the gap within a tick.
const FULL_HOVER_SPEED: f32 = 1.0;
/// Steps of 6 cm at the default `max_lift`. A sweep down from the free one finds the exact height.
const HEIGHTS_TRIED: usize = 16;
/// In m/s. It clears a table that is met at walking pace.
const RISE_SPEED: f32 = 3.0;
/// Half as fast, since arriving late on the way down hits nothing.
const SINK_SPEED: f32 = 1.5;
/// Sinking slows over the last stretch, so that the drive does not overshoot onto a tower.
const SINK_RATE: f32 = 10.0;
/// Ends the exponential approach in a finite time.
const MIN_SINK_SPEED: f32 = 0.05;

#[derive(Default)]
pub(super) struct Lift {
    pub height: f32,
    /// The grab location's level velocity.
    drift: Vec3,
    probe: Collider,
}

impl Lift {
    pub fn reset(&mut self) {
        (self.height, self.drift) = (0.0, Vec3::ZERO);
    }

    pub fn follow(&mut self, velocity: Vec3, dt: f32) {
        let share = 1.0 - (-dt / SMOOTHING_SECONDS).exp();
        self.drift = self.drift.lerp(velocity.with_y(0.0), share);
    }

    /// The global box in which obstacles matter. `target` is the cargo's pose with no lift.
    pub fn bounds(&self, cargo: &Item, target: &Pose, settings: &FieldSettings) -> Option<Aabb> {
        let own = cargo.collider.bounds()?;
        let wanted = own.transform_by(target);
        let mut bounds = wanted
            .merged(&wanted.translated(self.look(settings)))
            .merged(&own.transform_by(&cargo.pose));
        bounds.maxs.y += settings.max_lift;
        Some(bounds.loosened(3.0 * HOVER))
    }

    pub fn step<'a>(
        &mut self,
        cargo: &Item,
        target: &Pose,
        settings: &FieldSettings,
        obstacles: impl Iterator<Item = (&'a Collider, Pose)> + Clone,
        dt: f32,
    ) {
        let max_lift = settings.max_lift;
        // A tall wall ahead must not drop the cargo onto what it is passing over.
        let wanted = [self.look(settings), Vec3::ZERO]
            .into_iter()
            .find_map(|look| self.clear_height(cargo, target, look, max_lift, obstacles.clone()))
            .unwrap_or(0.0);
        let [rise, fastest_sink] = [RISE_SPEED, SINK_SPEED].map(|speed| settings.at_least(speed));
        let sink = ((self.height - wanted) * SINK_RATE).clamp(MIN_SINK_SPEED, fastest_sink);
        self.height = wanted.clamp(self.height - sink * dt, self.height + rise * dt);
    }

    fn look(&self, settings: &FieldSettings) -> Vec3 {
        (self.drift * LOOK_AHEAD_SECONDS).clamp_length_max(settings.at_least(LONGEST_LOOK))
    }

    /// The lowest lift in reach at which the way from the cargo to `look` past its target is free.
    fn clear_height<'a>(
        &mut self,
        cargo: &Item,
        target: &Pose,
        look: Vec3,
        max_lift: f32,
        obstacles: impl Iterator<Item = (&'a Collider, Pose)> + Clone,
    ) -> Option<f32> {
        let bounds = cargo.collider.bounds()?;
        // Jolt trips what passes within 2 cm of an edge at speed, so the gap doubles by then.
        let hover = HOVER * (1.0 + (self.drift.length() / FULL_HOVER_SPEED).min(1.0));
        let upright = target.inverse_transform_vector(Vec3::Y).abs();
        let corners = |margin: f32, shift: Vec3| {
            let half = bounds.half_extents();
            let half = (half + (1.0 - upright) * margin).max(half / 2.0);
            let corners = Aabb::from_half_extents(bounds.center(), half).vertices();
            corners.map(|corner| target.transform_vector(corner) + shift)
        };
        let lag = cargo.grip_position() - target.transform_point(cargo.grip);
        let at = |height: f32| Pose::from_translation(target.translation + Vec3::Y * height);
        let first_stop = |probe: &Collider, from: f32, to: f32| {
            let path = Path::shift(at(from), Vec3::Y * (to - from));
            (obstacles.clone())
                .filter_map(|(other, pose)| first_touch(probe, &path, other, &Path::still(pose)))
                .filter(|hit| hit.fraction > 0.0 || hit.gap.normal.y * (to - from).signum() < -0.5)
                .map(|hit| hit.fraction)
                .reduce(f32::min)
                .map(|fraction| from + (to - from) * fraction)
        };
        let shifted = |shift: Vec3| corners(-SIDE_MARGIN, shift);

        self.probe.clear();
        self.probe.add_hull(shifted(lag.with_y(0.0)), 0.0);
        let ceiling = first_stop(&self.probe, lag.y, lag.y.max(max_lift) + hover);
        let limit = ceiling.map_or(max_lift, |height| (height - hover).clamp(0.0, max_lift));

        self.probe.clear();
        let stops = [lag.with_y(0.0), Vec3::ZERO, look];
        self.probe
            .add_hull(stops.into_iter().flat_map(shifted), 0.0);
        let is_free = |height: &f32| {
            let blocks = |(other, pose)| are_within(&self.probe, &at(*height), other, &pose, 0.0);
            !obstacles.clone().any(blocks)
        };
        // Its own height comes first: the space under a shelf or a mesh floor is free too.
        let rungs = (0..=HEIGHTS_TRIED).map(|rung| limit * rung as f32 / HEIGHTS_TRIED as f32);
        let free = std::iter::once(lag.y.clamp(0.0, limit))
            .chain(rungs)
            .find(is_free)?;
        let floor = first_stop(&self.probe, free, -hover);

        // On the way down it needs its whole width, or it would catch the edge that it is leaving.
        self.probe.clear();
        self.probe
            .add_hull(corners(SIDE_MARGIN, lag.with_y(0.0)), 0.0);
        let edge = first_stop(&self.probe, lag.y.clamp(0.0, limit), -hover);
        let highest = floor.into_iter().chain(edge).fold(-hover, f32::max);
        Some((highest + hover).min(limit))
    }
}
