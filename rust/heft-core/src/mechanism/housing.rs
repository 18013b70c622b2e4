use super::guide::Freedom;
use super::state::MechanismSettings;
use crate::geometry::{Collider, nearest};
use crate::math::Pose;

/// Deeper than this, an overlap was meant.
const BUILT_IN: f32 = 0.001;
/// A door's heel sweeps through a flush jamb within this distance of the axis.
const HEEL_RADIUS: f32 = 0.06;
/// In radians. A heel is deepest in its jamb part of the way open, to either side.
const TRIAL_TURNS: [f64; 4] = [-1.0, -0.4, 0.4, 1.0];

/// Whether a body at value 0 was built into a fixed thing, which would jam it if they collided.
pub fn is_housing(
    settings: &MechanismSettings,
    (body, rest): (&Collider, &Pose),
    (other, pose): (&Collider, &Pose),
) -> bool {
    let guide = &settings.guide;
    let overlap = |value| nearest(body, &(*rest * guide.offset(value)), other, pose, -BUILT_IN);
    let jams_heel = |turn: &f64| {
        let point = overlap(settings.within_limits(*turn))
            .map(|gap| rest.inverse_transform_point(gap.point));
        point.is_some_and(|point| point.reject_from_normalized(guide.axis).length() < HEEL_RADIUS)
    };
    let is_flush = || nearest(body, rest, other, pose, HEEL_RADIUS / 4.0).is_some();
    overlap(0.0).is_some()
        || (guide.freedom == Freedom::Turn && is_flush() && TRIAL_TURNS.iter().any(jams_heel))
}
