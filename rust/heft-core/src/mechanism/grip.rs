//! Turns a hand's motion, however impossible, into a value to go to.

use std::f64::consts::{PI, TAU};

use glam::{Quat, Vec3};

use super::guide::{Freedom, Guide};
use super::state::Anchor;
use crate::math::{Pose, Velocity, twist_between};
use crate::tracking::Motion;

// These lengths and speeds are in the player's metres.

/// A hinge that is gripped this near its axis is a knob, and follows the wrist.
const KNOB_RADIUS: f32 = 0.06;
/// Within this share of the grip's radius from the axis, a hand's bearing is noise.
const DEAD_SHARE: f32 = 0.2;
/// In m/s. A slower hand means to leave it where it is, and the rest is tracking noise.
const SLOWEST_FLING: f32 = 0.2;
/// Over this long, a millimetre of noise is a small part of that speed.
const SMOOTHING_SECONDS: f32 = 0.04;
/// Turns a wrist's spin into such a speed, in metres.
const WRIST_ARM: f32 = 0.2;

/// What hands ask of a mechanism over one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct HandTarget {
    pub from: f64,
    pub to: f64,
    /// A force or a torque. Zero when nothing holds it.
    pub strength: f32,
    /// The part of that which comes from wrists, on a knob.
    pub twist_strength: f32,
    /// The rate to leave it at if they let go now.
    pub fling: f32,
}

impl HandTarget {
    /// Two hands meet in between, nearer the one with more leverage.
    pub fn with(self, other: Self) -> Self {
        let strength = self.strength + other.strength;
        let share = f64::from(other.strength / strength.max(f32::MIN_POSITIVE));
        Self {
            from: self.from + (other.from - self.from) * share,
            to: self.to + (other.to - self.to) * share,
            strength,
            twist_strength: self.twist_strength + other.twist_strength,
            fling: self.fling + (other.fling - self.fling) * share as f32,
        }
    }
}

/// One hand's hold on a mechanism.
#[derive(Clone, Copy, Debug)]
pub struct Grip {
    /// In the body's space.
    point: Vec3,
    /// The hand's rotation in the anchor's space, had it turned the body back to 0.
    wrist: Quat,
    /// The value less the hand's own measure along the path.
    offset: f64,
    target: f64,
    /// The target, smoothed over [`SMOOTHING_SECONDS`].
    trailing: f64,
    world_scale: f32,
    /// Where the hand's rig was left by the last pull.
    rig: Option<Pose>,
}

impl Grip {
    /// `hand` is global, and holds the body's local `point` without moving it.
    pub fn new(
        guide: &Guide,
        value: f64,
        anchor: &Pose,
        hand: &Pose,
        point: Vec3,
        world_scale: f32,
    ) -> Self {
        let hand = anchor.inv_mul(hand);
        let wrist = guide.offset(-value).rotation * hand.rotation;
        let mut grip = Self {
            point,
            wrist,
            offset: 0.0,
            target: value,
            trailing: value,
            world_scale,
            rig: None,
        };
        grip.offset = grip
            .measure(guide, &hand)
            .map_or(0.0, |measure| value - measure);
        grip
    }

    /// Follows the hand for a tick. `limits` are its greatest force and torque.
    pub fn pull(
        &mut self,
        guide: &Guide,
        value: f64,
        anchor: &Anchor,
        hand: &Motion,
        limits: [f32; 2],
    ) -> HandTarget {
        // No pull sees a jump that comes in a pause.
        let rig_was_moved = self.rig.is_some_and(|rig| rig != hand.rig_start);
        if hand.jump.is_some() || anchor.jumped || rig_was_moved {
            *self = Self::new(
                guide,
                value,
                &anchor.start,
                &hand.start,
                self.point,
                self.world_scale,
            );
        }
        self.rig = Some(hand.rig_end);
        let from = self.target;
        if let Some(measure) = self.measure(guide, &anchor.end.inv_mul(&hand.end)) {
            self.target += shortest(guide, measure + self.offset - from);
        }
        let [force, torque] = limits;
        let strength = match guide.freedom {
            Freedom::Slide => force,
            Freedom::Turn if self.is_on_knob(guide) => torque,
            Freedom::Turn => force * self.radial(guide).length(),
        };
        let pull = HandTarget {
            from,
            to: self.target,
            strength,
            twist_strength: if guide.freedom == Freedom::Turn && self.is_on_knob(guide) {
                torque
            } else {
                0.0
            },
            fling: 0.0,
        };
        // A hand that has gone right round a stopped crank need not unwind.
        if guide.freedom == Freedom::Turn {
            self.target -= ((self.target - value) / TAU).trunc() * TAU;
        }
        pull
    }

    /// The rate that a hand's global `velocity` stands for.
    pub fn fling(
        &mut self,
        guide: &Guide,
        anchor: &Anchor,
        hand: &Pose,
        velocity: &Velocity,
        dt: f32,
    ) -> f32 {
        let before = self.measure(
            guide,
            &anchor
                .start
                .inv_mul(&velocity.advance(hand, Vec3::ZERO, -dt)),
        );
        let now = self.measure(guide, &anchor.end.inv_mul(hand));
        let rate = before.zip(now).map_or(0.0, |(before, now)| {
            shortest(guide, now - before) as f32 / dt
        });
        let arm = match guide.freedom {
            Freedom::Turn if self.is_on_knob(guide) => WRIST_ARM * self.world_scale,
            Freedom::Turn => self.radial(guide).length(),
            Freedom::Slide => 1.0,
        };
        // A noisy velocity alone must not send it off, so the hand must have got somewhere too.
        let lead = shortest(guide, self.target - self.trailing);
        self.trailing = self.target - lead * f64::from((-dt / SMOOTHING_SECONDS).exp());
        let steady = lead as f32 / SMOOTHING_SECONDS;
        if rate.abs().min(2.0 * steady.abs()) * arm < SLOWEST_FLING * self.world_scale {
            0.0
        } else {
            rate
        }
    }

    fn radial(&self, guide: &Guide) -> Vec3 {
        self.point.reject_from_normalized(guide.axis)
    }

    fn is_on_knob(&self, guide: &Guide) -> bool {
        self.radial(guide).length() < KNOB_RADIUS * self.world_scale
    }

    /// Where along the path a hand in the anchor's space is.
    fn measure(&self, guide: &Guide, hand: &Pose) -> Option<f64> {
        let measure = match guide.freedom {
            Freedom::Slide => hand.translation.dot(guide.axis),
            Freedom::Turn if self.is_on_knob(guide) => {
                twist_between(self.wrist, hand.rotation, guide.axis)
            }
            Freedom::Turn => {
                let (grip, hand) = (
                    self.radial(guide),
                    hand.translation.reject_from_normalized(guide.axis),
                );
                if hand.length() < DEAD_SHARE * grip.length() {
                    return None;
                }
                grip.cross(hand).dot(guide.axis).atan2(grip.dot(hand))
            }
        };
        Some(measure.into())
    }
}

fn shortest(guide: &Guide, step: f64) -> f64 {
    match guide.freedom {
        Freedom::Turn => (step + PI).rem_euclid(TAU) - PI,
        Freedom::Slide => step,
    }
}
