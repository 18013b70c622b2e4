//! A hand as two tracks: the rig that carries it, and its own motion within that rig.

use glam::Vec3;

use super::clock::Clock;
use super::jump::{Jump, JumpThreshold, MotionLimits};
use super::track::Track;
use crate::math::{Pose, Velocity};

/// A throw often leaves the cameras' view just before it is let go.
const THROW_MEMORY_SECONDS: f64 = 0.15;
/// A hand that comes back into view has too few poses for a velocity until this long after.
const SETTLING_SECONDS: f64 = 0.03;

/// What the engine says about a hand right now.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// Global.
    pub rig: Pose,
    /// In the rig's space.
    pub local: Pose,
    /// For a hand on a tracker, the runtime's velocity in the rig's space, zero if it has none.
    pub tracker_velocity: Option<Velocity>,
    pub tracked: bool,
    pub world_scale: f32,
}

/// A hand's global motion over one tick. A jump is not part of it: it came before `start`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    pub start: Pose,
    pub end: Pose,
    pub rig_start: Pose,
    pub rig_end: Pose,
    pub jump: Option<Jump>,
}

impl Motion {
    /// The velocity that the rig alone gives a global point.
    pub fn rig_velocity(&self, point: Vec3, dt: f32) -> Velocity {
        Velocity::between(
            &self.rig_start,
            &self.rig_end,
            self.rig_start.inverse_transform_point(point),
            dt,
        )
    }
}

#[derive(Clone)]
pub struct HandModel {
    rig: Track,
    local: Track,
    world_scale: f32,
    /// When tracking was lost, and the hand's own velocity then.
    lost: Option<(f64, Velocity)>,
    /// When it came back from a brief loss, and that velocity.
    regained: Option<(f64, Velocity)>,
    announced: bool,
    motion: Motion,
}

impl HandModel {
    pub fn new(reading: &Reading, clock: &Clock) -> Self {
        let (rig, pose) = (reading.rig, reading.rig * reading.local);
        Self {
            rig: Track::new(rig, clock),
            local: Track::new(reading.local, clock),
            world_scale: reading.world_scale,
            lost: None,
            regained: None,
            announced: false,
            motion: Motion {
                start: pose,
                end: pose,
                rig_start: rig,
                rig_end: rig,
                jump: None,
            },
        }
    }

    /// Call on every tick, and on every frame that has none. A tick also advances [`Self::motion`].
    pub fn observe(&mut self, reading: &Reading, clock: &Clock) {
        if self.announced {
            self.rig
                .jump_to(self.rig.before_step_to(reading.rig, clock));
            self.local
                .jump_to(self.local.before_step_to(reading.local, clock));
        }
        let mut local = reading.local;
        let mut tracker_velocity = reading.tracker_velocity;
        if !reading.tracked {
            self.lost = self
                .lost
                .or_else(|| Some((clock.frame_time, self.local.velocity())));
            (local, tracker_velocity) = (self.local.latest(), Some(Velocity::ZERO));
        } else if self.lost.is_some() || reading.world_scale != self.world_scale {
            let brief = self
                .lost
                .take()
                .filter(|(since, _)| clock.frame_time - since < THROW_MEMORY_SECONDS);
            self.regained = brief.map(|(_, velocity)| (clock.frame_time, velocity));
            self.local.jump_to(local);
        }
        self.world_scale = reading.world_scale;

        self.rig.observe(reading.rig, self.rig_limits(), clock);
        match tracker_velocity {
            Some(velocity) => {
                self.local
                    .observe_tracker(local, velocity, self.hand_limits(), clock)
            }
            None => self.local.observe(local, self.hand_limits(), clock),
        }
        if clock.ticks_in_frame > 0 {
            self.advance(clock);
        }
    }

    /// Takes the next move as a teleport, however short.
    pub fn announce_teleport(&mut self) {
        self.announced = true;
    }

    /// Believes the reading at once, because something has just been put in the hand there.
    pub fn trust(&mut self, reading: &Reading, clock: &Clock) {
        if self.local.is_unconfirmed()
            || !self
                .local
                .could_reach(&reading.local, self.hand_limits(), clock)
        {
            self.local.jump_to(reading.local);
        }
    }

    /// Where this tick would start after [`Self::skip`]. `None` unless a late frame has left a lag.
    pub fn skipped_pose(&self, clock: &Clock) -> Option<Pose> {
        Some(self.rig.start * self.local.start_after(self.local.skippable()?, clock))
    }

    /// Skips the motion that a late frame took from the engine. What the hand holds is carried over
    /// a `jump`, and otherwise has to catch up.
    pub fn skip(&mut self, jump: Option<Jump>, clock: &Clock) {
        if let Some(seconds) = self.local.skippable() {
            self.local.skip(seconds, clock);
            self.motion.start = self.rig.start * self.local.start;
            self.motion.end = self.rig.end * self.local.end;
            self.motion.jump = self.motion.jump.or(jump);
        }
    }

    /// Where the latest tick would end if no late frame had left a lag.
    pub fn end_without_lag(&self, clock: &Clock) -> Pose {
        match self.local.has_pending_jump() || self.rig.has_pending_jump() {
            true => self.motion.end,
            false => self.rig.end * self.local.end_without_lag(clock),
        }
    }

    /// Over the latest tick.
    pub fn motion(&self) -> &Motion {
        &self.motion
    }

    pub fn world_scale(&self) -> f32 {
        self.world_scale
    }

    pub fn is_tracked(&self) -> bool {
        self.lost.is_none()
    }

    /// Whether the engine's pose for the hand is not to be believed just now.
    pub fn is_unconfirmed(&self) -> bool {
        self.lost.is_some() || self.local.is_unconfirmed()
    }

    /// The newest believed global pose.
    pub fn latest(&self) -> Pose {
        self.rig.latest() * self.local.latest()
    }

    /// The global velocity at [`Self::latest`], rig included, as a throw should have it.
    pub fn velocity(&self, clock: &Clock) -> Velocity {
        let carried = self.rig.velocity().shifted(
            self.rig
                .latest()
                .transform_vector(self.local.latest().translation),
        );
        carried * clock.time_scale.max(1e-3).recip() + self.own_velocity(clock)
    }

    /// The same without the rig's motion.
    pub fn own_velocity(&self, clock: &Clock) -> Velocity {
        let own = match self.lost {
            Some((since, velocity)) if clock.frame_time - since < THROW_MEMORY_SECONDS => velocity,
            Some(_) => Velocity::ZERO,
            None => self
                .regained
                .filter(|(since, _)| clock.frame_time - since < SETTLING_SECONDS)
                .map_or_else(|| self.local.velocity(), |(_, velocity)| velocity),
        };
        own.rotated(self.rig.latest().rotation) * clock.time_scale.max(1e-3).recip()
    }

    /// Where the hand is in its rig for drawing: as read, unless that is a glitch or a jump that
    /// no tick has acted on yet.
    pub fn drawn_local(&self, reading: &Reading, clock: &Clock) -> Pose {
        if self.local.has_pending_jump() {
            self.motion.rig_end.inv_mul(&self.motion.end)
        } else if self.is_unconfirmed()
            || !self
                .local
                .could_reach(&reading.local, self.hand_limits(), clock)
        {
            self.local.latest()
        } else {
            reading.local
        }
    }

    /// Whether a jump has been observed that no tick has reported yet.
    pub fn has_pending_jump(&self) -> bool {
        self.announced || self.rig.has_pending_jump() || self.local.has_pending_jump()
    }

    /// Whether the rig has been teleported since the last tick.
    pub fn is_mid_teleport(&self, reading: &Reading, clock: &Clock) -> bool {
        self.announced
            || self.rig.has_pending_jump()
            || !self.rig.could_reach(&reading.rig, self.rig_limits(), clock)
    }

    /// The game seconds by which the hand's own motion is ahead of the last tick.
    pub fn lead(&self, clock: &Clock) -> f32 {
        if self.local.moves_with_frames() {
            clock.lead()
        } else {
            0.0
        }
    }

    fn hand_limits(&self) -> MotionLimits {
        MotionLimits::HAND.scaled(self.world_scale)
    }

    /// Walking speed is the game's to choose, so a small world does not lower it.
    fn rig_limits(&self) -> MotionLimits {
        MotionLimits::RIG.scaled(self.world_scale.max(1.0))
    }

    fn advance(&mut self, clock: &Clock) {
        let (rig_jump, own_jump) = (self.rig.advance(clock), self.local.advance(clock));
        let arm_span = JumpThreshold::ARM_SPAN.scaled(self.world_scale);
        let far = own_jump.is_some_and(|distance| arm_span.is_exceeded_by(distance, 0.0));
        self.announced = false;
        self.motion = Motion {
            start: self.rig.start * self.local.start,
            end: self.rig.end * self.local.end,
            rig_start: self.rig.start,
            rig_end: self.rig.end,
            jump: if rig_jump.is_some() || far {
                Some(Jump::Teleport)
            } else {
                own_jump.map(|_| Jump::Tracking)
            },
        };
    }
}
