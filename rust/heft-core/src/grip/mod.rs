//! What one or two hands want of the body that they hold, what it costs them, and how it ends.

mod carriage;
mod contents;
mod display;
mod flight;
mod grasp;
mod haptics;
mod hold;
mod input;
mod mixer;
mod passengers;
mod pointing;
mod recoil;
mod strength;
mod wrist;

pub use carriage::Carriage;
pub use contents::find_contents;
pub use display::{HoldView, drawable_share};
pub use flight::FlightTimer;
pub use grasp::{Grasp, MAX_HANDS, PerHand};
pub use haptics::{ContactHaptics, Pulse};
pub use hold::{Coupling, HoldSettings, HoldState};
pub use input::{GripInput, GripSwitch};
pub use mixer::HapticMixer;
pub use passengers::find_passengers;
pub use pointing::{Pointer, aim_at};
pub use strength::Strength;
pub use wrist::{BladePart, Strain, Wrist};
