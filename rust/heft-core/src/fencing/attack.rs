//! Random cuts. Each is drawn whole from the seed, so nothing that happens changes the next.

use fastrand::Rng;
use glam::Vec3;

use super::stance::{CHEST, SHOULDER, grip, guard, nearer_edge};
use crate::math::{Pose, blend, ease};

/// The blade's angle short of its aim, when raised and when it has followed through.
const RAISED: f32 = 1.6;
/// Just past its aim, so that the cut does not slow down before it lands.
const FOLLOWED_THROUGH: f32 = -0.3;
/// The arm turns by this share of the blade's angle, and the wrist does the rest.
const ARM_SHARE: f32 = 0.6;
/// The furthest from overhead that a cut comes. Lower ones would start in the floor.
const WIDEST_SLANT: f32 = 1.9;
/// Long enough for a player to see the cut coming.
const WIND_UP_SECONDS: f32 = 0.5;
/// Slower than the strike, which leaves the player an opening.
const WITHDRAW_SECONDS: f32 = 0.4;
/// At the pace of the withdrawal, so that the two look like one motion.
const LOWER_SECONDS: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum AttackPhase {
    Rest,
    WindUp,
    Strike,
    /// Back along the same arc, which is the one way known to be clear.
    Withdraw,
    Lower,
}

#[derive(Clone, Copy, Debug)]
struct Cut {
    aim: Vec3,
    /// Across `aim`, towards where the blade comes from.
    side: Vec3,
    rest_seconds: f32,
    strike_seconds: f32,
}

impl Cut {
    fn draw(rng: &mut Rng) -> Self {
        let mut spread = |half: f32| (2.0 * rng.f32() - 1.0) * half;
        let target = CHEST + Vec3::new(spread(0.15), spread(0.3), -1.4);
        let aim = (target - SHOULDER).normalize();
        let right = aim.cross(Vec3::Y).normalize();
        let (sin, cos) = spread(WIDEST_SLANT).sin_cos();
        Self {
            aim,
            side: right.cross(aim) * cos + right * sin,
            rest_seconds: 0.6 + spread(0.3),
            strike_seconds: 0.32 + spread(0.07),
        }
    }

    /// The hand, `share` of the way through the cut.
    fn at(&self, share: f32, reach: f32) -> Pose {
        let angle = RAISED + (FOLLOWED_THROUGH - RAISED) * share;
        let towards = |angle: f32| self.aim * angle.cos() + self.side * angle.sin();
        let hand = SHOULDER + towards(angle * ARM_SHARE) * (0.9 * reach);
        grip(hand, towards(angle), towards(angle + 1.0))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Attack {
    rng: Rng,
    cut: Cut,
    phase: AttackPhase,
    progress: f32,
}

impl Attack {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self {
            cut: Cut::draw(&mut rng),
            rng,
            phase: AttackPhase::Rest,
            progress: 0.0,
        }
    }

    pub fn is_swinging(&self) -> bool {
        matches!(
            self.phase,
            AttackPhase::WindUp | AttackPhase::Strike | AttackPhase::Withdraw
        )
    }

    /// Gives up a cut that is under way.
    pub fn break_off(&mut self) {
        if self.phase != AttackPhase::Rest {
            (self.cut, self.phase) = (Cut::draw(&mut self.rng), AttackPhase::Rest);
        }
        self.progress = 0.0;
    }

    /// Where the hand should be `seconds` later.
    pub fn step(&mut self, reach: f32, seconds: f32) -> Pose {
        let (length, next) = match self.phase {
            AttackPhase::Rest => (self.cut.rest_seconds, AttackPhase::WindUp),
            AttackPhase::WindUp => (WIND_UP_SECONDS, AttackPhase::Strike),
            AttackPhase::Strike => (self.cut.strike_seconds, AttackPhase::Withdraw),
            AttackPhase::Withdraw => (WITHDRAW_SECONDS, AttackPhase::Lower),
            AttackPhase::Lower => (LOWER_SECONDS, AttackPhase::Rest),
        };
        self.progress += seconds / length;
        if self.progress >= 1.0 {
            (self.phase, self.progress) = (next, 0.0);
            if next == AttackPhase::Rest {
                self.cut = Cut::draw(&mut self.rng);
            }
        }
        let (share, guard) = (ease(self.progress), guard(reach));
        let raised = nearer_edge(self.cut.at(0.0, reach), &guard);
        match self.phase {
            AttackPhase::Rest => guard,
            AttackPhase::WindUp => blend(&guard, &raised, share),
            AttackPhase::Strike => self.cut.at(share, reach),
            AttackPhase::Withdraw => self.cut.at(1.0 - share, reach),
            AttackPhase::Lower => blend(&raised, &guard, share),
        }
    }
}
