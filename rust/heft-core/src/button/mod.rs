//! A push button that traces for its pressers and never collides with them. Everything is in the
//! button's own space: the cap's top is at the origin, and it presses along -Y.

mod broad_phase;
mod cap;
mod face;
mod touch;
mod touches;

pub use broad_phase::{BroadPhase, ButtonArea};
pub use cap::{Cap, CapSettings, Edge};
pub use face::Face;
pub use touch::{Stroke, Touch};
pub use touches::{PresserMove, Sample, Touches, bounce_probe};
