//! What one or two hands want of the body that they hold, and what it costs them.

mod grasp;
mod strength;
mod wrist;

pub use grasp::{Grasp, MOST_HANDS, PerHand};
pub use strength::Strength;
pub use wrist::{BladePart, Strain, Wrist};
