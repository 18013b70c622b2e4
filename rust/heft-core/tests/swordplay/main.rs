//! Swords on spring wrists, with the loop closed.

mod arena;
mod binds;
mod hits;
mod pass_through;
mod wrist;
