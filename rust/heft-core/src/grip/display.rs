//! Where to draw a held body, given hands that are newer than the last tick.

use super::grasp::PerHand;
use super::hold::HoldState;
use crate::dynamics::{Body, BodyId, PairFilter};
use crate::geometry::{Path, sweep};
use crate::math::{Pose, blend};
use crate::tracking::{Clock, HandModel, Reading};

/// A body within the first distance of its target is drawn as the hand moves. Past the second it
/// has a motion of its own, and is drawn as that would carry on.
const KEEPING_UP: [f32; 2] = [0.002, 0.02];
/// A body that is drawn nearer than this to where its tick ends stays within its skin.
const UNSWEPT_DISTANCE: f32 = 5e-4;

/// Where the hands would have the body: at the last tick, after their own motion since, and after
/// the rig's as well.
pub struct HoldView {
    at_tick: Pose,
    without_lag: Pose,
    with_hands: Pose,
    with_rig: Pose,
    /// The seconds by which the hands are ahead of the tick.
    lead: f32,
    /// Whether the rig has been teleported since the tick.
    pub mid_teleport: bool,
}

impl HoldView {
    pub fn new(
        hold: &HoldState,
        hands: PerHand<&HandModel>,
        readings: PerHand<Reading>,
        clock: &Clock,
    ) -> Self {
        let motions = hands.map(HandModel::motion);
        let locals = [0, 1].map(|index| hands[index].drawn_local(&readings[index], clock));
        let on = |rigs: PerHand<Pose>| {
            hold.grasp
                .target(&[0, 1].map(|index| rigs[index] * locals[index]))
        };
        Self {
            at_tick: hold.grasp.target(&motions.map(|motion| motion.end)),
            without_lag: hold
                .grasp
                .target(&hands.map(|hand| hand.end_without_lag(clock))),
            with_hands: on(motions.map(|motion| motion.rig_end)),
            with_rig: on(readings.map(|reading| reading.rig)),
            lead: hands[0].lead(clock),
            mid_teleport: hands[0].is_mid_teleport(&readings[0], clock),
        }
    }

    /// Where to draw the body if nothing is in the way.
    pub fn body_pose(&self, hold: &HoldState) -> Pose {
        let extrapolated =
            (hold.velocity - hold.rig_velocity).advance(&hold.pose, hold.center, self.lead);
        let extrapolated = self.without_lag * self.at_tick.inv_mul(&extrapolated);
        let trailing =
            ((hold.error - KEEPING_UP[0]) / (KEEPING_UP[1] - KEEPING_UP[0])).clamp(0.0, 1.0);
        let following = self.with_hands * self.at_tick.inv_mul(&hold.pose);
        // A body that is catching up will stop at the hand, so it is not drawn past it.
        let grip = |pose: &Pose| pose.transform_point(hold.grasp.grip());
        let lag = grip(&self.at_tick) - grip(&hold.pose);
        let gain = grip(&extrapolated) - grip(&following);
        let before_hand = if gain.dot(lag) > 0.0 {
            (lag.length() / gain.length()).min(1.0)
        } else {
            1.0
        };
        let own = blend(&following, &extrapolated, trailing * before_hand);
        blend(
            &own,
            &(self.with_rig * self.with_hands.inv_mul(&own)),
            hold.carried_share,
        )
    }

    /// The part of the rig's move since the tick that the body goes along with.
    pub fn rig_shift(&self, hold: &HoldState) -> Pose {
        blend(&self.with_hands, &self.with_rig, hold.carried_share) * self.with_hands.inverse()
    }

    /// A whole door turned with the wrist would mean nothing, so a guided body's ghost only shifts.
    pub fn ghost_pose(&self, hold: &HoldState) -> Pose {
        if hold.settings.coupling.is_driven() {
            return self.with_rig;
        }
        let grip = hold.grasp.grip();
        hold.pose.append_translation(
            self.with_rig.transform_point(grip) - hold.pose.transform_point(grip),
        )
    }
}

/// How far one of an island's solved bodies can be drawn from where its tick ends towards `wanted`,
/// `lead` seconds later. `drawn` gives the pose of any other that is drawn in this way.
pub fn drawable_share(
    (bodies, own): (&[Body], usize),
    wanted: Pose,
    [dt, lead]: [f32; 2],
    drawn: impl Fn(BodyId) -> Option<Pose>,
    filter: &mut impl PairFilter,
) -> f32 {
    let body = &bodies[own];
    let path = Path::between(body.end_pose(dt), wanted, body.center);
    if path.step.linear.length() + path.step.angular.length() * body.radius() <= UNSWEPT_DISTANCE {
        return 1.0;
    }
    let mut share = 1.0_f32;
    for other in bodies {
        if other.id == body.id
            || other.was_pushed()
            || (body.is_jointed() && other.is_jointed())
            || !filter.rules().is_obstacle(body, other)
        {
            continue;
        }
        let onward = || Path {
            start: other.end_pose(dt),
            ..other.path(lead)
        };
        let other_path = drawn(other.id).map_or_else(onward, Path::still);
        if let Some(hit) = sweep(&body.collider, &path, &other.collider, &other_path)
            && !filter.is_excepted(body.id, other.id)
        {
            share = share.min(hit.fraction);
        }
    }
    share
}
