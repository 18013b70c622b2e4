//! Moves a bot's hand, in the bot's own space. The sword follows on the same wrist as a player's.

use glam::Vec3;

use super::attack::Attack;
use super::parry::{Parry, Threat};
use super::stance::{SHOULDER, guard, nearer_edge};
use crate::math::{Pose, Velocity};

/// The hand turns by at most this many radians for each metre that it could move.
const TURN_PER_METRE: f32 = 2.5;
/// The time in which a fresh defender's hand closes most of the way to a new block.
const RESPONSE_SECONDS: f32 = 0.06;
/// However weak or strong, it moves at between these shares of its usual pace.
const PACES: (f32, f32) = (0.1, 1.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Dummy,
    Defensive,
    Aggressive,
}

#[derive(Clone, Copy, Debug)]
pub struct BotSettings {
    pub style: Style,
    pub seed: u64,
    pub reach: f32,
    pub max_hand_speed: f32,
}

#[derive(Clone, Debug)]
pub struct Bot {
    hand: Pose,
    seed: u64,
    attack: Attack,
    parry: Parry,
}

impl Bot {
    pub fn new(settings: &BotSettings) -> Self {
        Self {
            hand: guard(settings.reach),
            seed: settings.seed,
            attack: Attack::new(settings.seed),
            parry: Parry::new(),
        }
    }

    pub fn hand(&self) -> Pose {
        self.hand
    }

    pub fn is_swinging(&self) -> bool {
        self.attack.is_swinging()
    }

    /// `strength` is `None` while it has no sword. Returns whether a swing began.
    pub fn step(
        &mut self,
        settings: &BotSettings,
        strength: Option<f32>,
        threat: Option<Threat>,
        dt: f32,
    ) -> bool {
        if self.seed != settings.seed {
            (self.seed, self.attack) = (settings.seed, Attack::new(settings.seed));
        }
        let style = strength.map_or(Style::Dummy, |_| settings.style);
        let strength = strength.unwrap_or(1.0).clamp(PACES.0, PACES.1);
        // The time to move a mass a given way goes with the root of the force.
        let pace = strength.sqrt();
        if style != Style::Aggressive {
            self.attack.break_off();
        }
        let was_swinging = self.is_swinging();
        let reaction = 1.0 - (-dt * strength / RESPONSE_SECONDS).exp();
        let (wanted, share) = match style {
            Style::Dummy => (guard(settings.reach), reaction),
            Style::Defensive => (
                self.parry.step(threat, &self.hand, settings.reach),
                reaction,
            ),
            Style::Aggressive => (self.attack.step(settings.reach, dt * pace), 1.0),
        };
        let stride = settings.max_hand_speed * pace * dt;
        self.move_towards(wanted, share, settings.reach, stride);
        self.is_swinging() && !was_swinging
    }

    fn move_towards(&mut self, wanted: Pose, share: f32, reach: f32, stride: f32) {
        let mut wanted = nearer_edge(wanted, &self.hand);
        wanted.translation = SHOULDER + (wanted.translation - SHOULDER).clamp_length_max(reach);
        let step = Velocity::between(&self.hand, &wanted, Vec3::ZERO, 1.0) * share;
        let step = Velocity::new(
            step.linear.clamp_length_max(stride),
            step.angular.clamp_length_max(stride * TURN_PER_METRE),
        );
        if step.is_finite() {
            self.hand = step.advance(&self.hand, Vec3::ZERO, 1.0);
        }
    }
}
