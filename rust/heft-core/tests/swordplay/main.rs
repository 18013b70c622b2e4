//! Swords on spring wrists, with the loop closed.

mod arena;
mod binds;
mod bots;
mod endurance;
mod hits;
mod pass_through;
mod wrist;
