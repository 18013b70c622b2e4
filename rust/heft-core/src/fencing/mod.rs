//! What a fighter has besides a sword: endurance, and for a bot, a mind.

mod attack;
mod bot;
mod endurance;
mod parry;
mod stance;

pub use bot::{Bot, BotSettings, Style};
pub use endurance::{Endurance, EnduranceEvent, EnduranceSettings};
pub use parry::Threat;
pub use stance::{CHEST, SHOULDER};
