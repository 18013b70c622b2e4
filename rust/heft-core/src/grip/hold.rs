//! The rules of one hold: the drive, being blocked, slipping out of the hand, and the throw.

use glam::{Quat, Vec3};

use super::carriage::Carriage;
use super::grasp::{Grasp, MAX_HANDS, PerHand};
use super::recoil::Recoil;
use super::strength::Strength;
use super::wrist::{Strain, Wrist};
use crate::dynamics::{Body, Drive};
use crate::math::{Pose, Velocity, ease, turn_between};
use crate::tracking::{Jump, JumpThreshold, Motion};

/// A body that is pressed on and this far from its target is blocked. Less is not seen as a gap.
const BLOCKED_DISTANCE: f32 = 0.03;
/// A heavy thing may trail past `break_distance` for this long in a fast swing.
const BREAK_SECONDS: f32 = 0.2;
/// Two hands that open within this long of each other make one throw.
const TWO_HANDED_THROW_SECONDS: f32 = 0.1;
/// The second hand slips unless it is nearer its grip than this share of the first's distance, so
/// that rounding does not choose between hands that are pulled apart evenly.
const SECOND_HAND_SHARE: f32 = 0.9;

/// A player who walks faster than this, in m/s, with an assembly this far behind the hand, pulls it
/// with their legs too, by this share of the hand's force. Friction alone takes all of that for 40 kg.
const DRAGGING_SPEED: f32 = 0.3;
const DRAGGING_LAG: f32 = 0.2;
const LEGS_SHARE: f32 = 0.75;

/// How hands move a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coupling {
    /// By a velocity drive with the hands' strength.
    Velocity,
    /// By springs, which endurance weakens.
    Spring(Wrist),
    /// The body keeps to a path of its own, and the hands only pull it along that.
    Guided,
}

impl Coupling {
    /// Whether the body goes wherever the hands do.
    pub fn is_driven(&self) -> bool {
        *self != Self::Guided
    }

    pub fn is_spring(&self) -> bool {
        matches!(self, Self::Spring(_))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct HoldSettings {
    pub coupling: Coupling,
    pub break_distance: f32,
    pub throw_scale: f32,
}

/// Each tick: [`Self::take_jump`], [`Self::aim`], [`Self::drive`], solve, [`Self::review`], [`Self::slipping_hand`].
pub struct HoldState {
    pub settings: HoldSettings,
    pub grasp: Grasp,
    /// Where the latest tick leaves the body.
    pub pose: Pose,
    /// Of the centre of mass, over the latest tick.
    pub velocity: Velocity,
    /// Whether something keeps it from where the hands would have it.
    pub blocked: bool,
    /// A jump of the hands that no step has acted on yet.
    pub jump: Option<Jump>,
    /// Whether a joint keeps it from going along with the rig.
    pub is_anchored: bool,
    /// That of the latest tick.
    pub carriage: Option<Carriage>,

    /// `None` before the first step.
    target: Option<Pose>,
    pub(super) center: Vec3,
    /// What the rig alone gave the centre of mass, and the share of that which took no strength.
    pub(super) rig_velocity: Velocity,
    pub(super) carried_share: f32,
    /// The furthest that any part of the body ended from its target.
    pub(super) error: f32,
    is_touching: bool,
    recoil: Recoil,
    /// The part of its velocity that the engine was not told of.
    overspin: Velocity,
    /// Where the first hand ended the latest tick.
    hand_end: Pose,
    seconds_too_far: f32,
    seconds_with_one_hand: f32,
}

impl HoldState {
    pub fn new(settings: HoldSettings, pose: Pose, velocity: Velocity) -> Self {
        Self {
            settings,
            grasp: Grasp::default(),
            pose,
            velocity,
            blocked: false,
            jump: None,
            target: None,
            center: Vec3::ZERO,
            rig_velocity: Velocity::ZERO,
            carried_share: 0.0,
            error: 0.0,
            is_touching: false,
            recoil: Recoil::default(),
            overspin: Velocity::ZERO,
            hand_end: pose,
            carriage: None,
            is_anchored: false,
            seconds_too_far: 0.0,
            seconds_with_one_hand: f32::INFINITY,
        }
    }

    pub fn has_stepped(&self) -> bool {
        self.target.is_some()
    }

    pub fn is_touching(&self) -> bool {
        self.is_touching
    }

    /// One of two hands lets go. `hands` are their poses, and `goal` is where the other regrips.
    pub fn remove_hand(&mut self, index: usize, hands: &PerHand<Pose>, goal: Option<Pose>) {
        match self.settings.coupling.is_driven() {
            true => self.grasp.remove(index, hands, goal),
            false => self.grasp.remove_in_place(index),
        }
        self.seconds_with_one_hand = 0.0;
    }

    /// Returns the targets as the tick starts and ends for a body that is found at `pose`. `None`
    /// if the game has put it out of reach, as in a respawn.
    pub fn aim(&mut self, hands: &PerHand<&Motion>, pose: &Pose, dt: f32) -> Option<[Pose; 2]> {
        let from = self.recoil.apply(
            self.grasp.target(&hands.map(|motion| motion.start)),
            self.grasp.grip(),
        );
        self.grasp.ease(dt);
        self.grasp
            .follow(&hands.map(|motion| motion.end), hands[0].jump.is_some());
        self.recoil.step(dt);
        let to = self.recoil.apply(
            self.grasp.target(&hands.map(|motion| motion.end)),
            self.grasp.grip(),
        );
        (!self.is_far(pose, &self.pose) || !self.is_far(pose, &from)).then_some([from, to])
    }

    /// `body` is as it was last solved. The impulse is global, and its point is in the body's space.
    pub fn kick(
        &mut self,
        body: &Body,
        impulse: Vec3,
        point: Vec3,
        hand_count: usize,
        strength: &Strength,
    ) {
        let arm = self.pose.transform_vector(point - self.grasp.grip());
        self.recoil.kick(
            body,
            self.grasp.grip(),
            [impulse, arm],
            (hand_count as f32, self.grasp.span()),
            strength,
        );
    }

    /// Where the hands would have had the body in the latest tick.
    pub fn target(&self) -> Option<Pose> {
        self.target
    }

    /// The share of the rig's motion that the body takes on for free.
    pub fn carried_share(&self, strength: &Strength, mass: f32, gravity: Vec3) -> f32 {
        match self.settings.coupling {
            _ if self.is_anchored => 0.0,
            Coupling::Spring(_) => 1.0,
            _ => strength.carried_share(mass, gravity.length()),
        }
    }

    /// Returns a pending jump, with the move that takes a body that is found at `pose` along.
    pub fn take_jump(&mut self, hands: &PerHand<&Motion>, pose: &Pose) -> Option<(Jump, Pose)> {
        let jump = self.jump.take()?;
        if !self.settings.coupling.is_driven() {
            return Some((
                jump,
                hands[0].start * self.carriage.map(|_| self.hand_end)?.inverse(),
            ));
        }
        let from = self.grasp.target(&hands.map(|motion| motion.start));
        // The game may have carried it along with its player already.
        (!self.is_far(pose, &self.pose)).then_some((jump, from * self.target?.inverse()))
    }

    /// Call when the body has been carried over a jump that turned it.
    pub fn turn(&mut self, rotation: Quat) {
        self.velocity = self.velocity.rotated(rotation);
        self.rig_velocity = self.rig_velocity.rotated(rotation);
        self.overspin = self.overspin.rotated(rotation);
    }

    /// Call once in a tick, unless [`Self::drive`] is. `center` is the body's global centre of mass.
    pub fn carry(
        &mut self,
        first_hand: &Motion,
        center: Vec3,
        share: f32,
        tempo: f32,
        dt: f32,
    ) -> Carriage {
        let last = self.carriage.map(|last| last.tempo);
        let rig_velocities = [self.rig_velocity, first_hand.rig_velocity(center, dt)];
        // A body against a wall did not take the last change on, so it must not be given the next.
        let added_share = if last.is_some() && !self.blocked {
            share
        } else {
            0.0
        };
        let quickening = last.map_or(1.0, |last| tempo / last);
        self.velocity = rig_velocities[1] + (self.velocity - self.rig_velocity) * quickening;
        (self.rig_velocity, self.carried_share, self.overspin) =
            (rig_velocities[1], share, self.overspin * quickening);
        self.hand_end = first_hand.end;
        *self.carriage.insert(Carriage {
            origin: center,
            rig_velocities,
            share,
            added_share,
            tempo,
            quickening,
        })
    }

    /// Gives `body` its drive. `stiffness` multiplies a wrist's springs.
    pub fn drive(
        &mut self,
        body: &mut Body,
        [from, to]: [Pose; 2],
        first_hand: &Motion,
        (mut strength, stiffness): (Strength, f32),
        dt: f32,
    ) {
        let mass = body.mass.mass + body.load;
        let share = self.carried_share(&strength, mass, body.gravity);
        self.carry(first_hand, body.center_position(), share, body.tempo, dt)
            .apply(body);
        body.free_velocity += self.overspin;
        self.pose = body.pose;
        let (lag, pace) = (
            from.transform_point(self.grasp.grip()) - body.pose.transform_point(self.grasp.grip()),
            self.rig_velocity.linear.with_y(0.0),
        );
        if body.load > 0.0 && !self.is_anchored && pace.length() > DRAGGING_SPEED {
            strength.force *= 1.0 + LEGS_SHARE * ease(lag.dot(pace.normalize()) / DRAGGING_LAG);
        }
        let effort = match self.settings.coupling {
            Coupling::Spring(wrist) => wrist.effort(stiffness, self.grasp.span()),
            _ => strength.effort(mass, self.grasp.span()),
        };
        body.drive = Some(Drive {
            grip: self.grasp.grip(),
            from,
            to,
            effort,
        });
    }

    /// Takes in the solved body. Returns the strain on a spring wrist that is at work.
    pub fn review(&mut self, body: &Body, dt: f32) -> Option<Strain> {
        let (drive, end) = (body.drive?, body.end_pose(dt));
        let had_stepped = self.target.replace(drive.to).is_some();
        let change = body.velocity - self.velocity;
        let lag = end
            .transform_point(drive.grip)
            .distance(drive.to.transform_point(drive.grip));
        let turn = turn_between(end.rotation, drive.to.rotation).length();
        self.error = lag + turn * body.collider.reach(drive.grip);
        (self.pose, self.center, self.velocity) = (end, body.center, body.velocity);

        // A spring is meant to bend away at the tip, so only its grip counts.
        let is_spring = self.settings.coupling.is_spring();
        let kept_by = if is_spring { lag } else { self.error };
        self.blocked = body.pressure > 0.0 && kept_by > BLOCKED_DISTANCE;
        (self.is_touching, self.overspin) =
            (body.pressure > 0.0, body.velocity * body.overspin_share());
        self.seconds_with_one_hand += dt * body.tempo;
        (is_spring && had_stepped && !self.grasp.is_easing()).then(|| Strain::of(body, change, dt))
    }

    /// The index of the hand that has been past `break_distance` for too long, if any.
    pub fn slipping_hand(&mut self, hands: &PerHand<Pose>, dt: f32) -> Option<usize> {
        let offsets = self.grasp.offsets();
        let gaps = [0, 1].map(|index| {
            let grip = self.pose.transform_point(offsets[index].translation);
            grip.distance(hands[index].translation)
        });
        let (gap, limit) = (gaps[0].max(gaps[1]), self.settings.break_distance);
        // A joint holds a body back with no contact to show for it.
        self.blocked = (self.blocked && self.settings.coupling.is_driven()) || gap > limit / 2.0;
        self.seconds_too_far = if gap > limit {
            self.seconds_too_far + dt
        } else {
            0.0
        };
        (self.seconds_too_far > BREAK_SECONDS || self.is_out_of_reach(gap)).then(|| {
            self.seconds_too_far = 0.0;
            usize::from(gaps[1] > SECOND_HAND_SHARE * gaps[0])
        })
    }

    /// The velocity that the last hand throws a body of `mass` with.
    pub fn throw(
        &self,
        hand: &Pose,
        hand_velocity: &Velocity,
        strength: &Strength,
        mass: f32,
    ) -> Velocity {
        let own_is_truer = self.blocked || self.seconds_with_one_hand < TWO_HANDED_THROW_SECONDS;
        let velocity = if own_is_truer {
            self.velocity
        } else {
            let center = self
                .grasp
                .target(&[*hand; MAX_HANDS])
                .transform_point(self.center);
            strength.throw(
                mass,
                self.velocity,
                hand_velocity.shifted(center - hand.translation),
            )
        };
        // Walking is not part of the throw, so it is not scaled.
        self.rig_velocity + (velocity - self.rig_velocity) * self.settings.throw_scale
    }

    fn is_far(&self, a: &Pose, b: &Pose) -> bool {
        let grip = self.grasp.grip();
        self.is_out_of_reach(a.transform_point(grip).distance(b.transform_point(grip)))
    }

    fn is_out_of_reach(&self, distance: f32) -> bool {
        JumpThreshold::HELD_BODY.is_exceeded_by(distance, self.settings.break_distance)
    }
}
