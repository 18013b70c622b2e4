//! A push button that traces for its pressers and never collides with them. Everything is in the
//! button's own space: the cap's top is at the origin, and it presses along -Y.

mod cap;
mod face;
mod touch;

pub use cap::{Cap, CapSettings, Edge};
pub use face::Face;
pub use touch::{Stroke, Touch};
