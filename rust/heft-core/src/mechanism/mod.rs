//! A body with one freedom: a door, a wheel or a drawer. Its value and rate are the truth, and its
//! pose follows from them, so nothing can pull it off its path.

mod arrivals;
mod external;
mod grip;
mod grips;
mod guide;
mod housing;
mod mounted;
mod rest;
mod state;

pub use arrivals::{ArrivalDetector, Arrivals};
pub use external::WrittenVelocity;
pub use grip::{Grip, HandTarget};
pub use grips::{GrippingHand, Grips};
pub use guide::{Freedom, Guide};
pub use housing::is_housing;
pub use mounted::MountedGrasp;
pub use rest::{is_calm, is_neighbour};
pub use state::{Anchor, Mechanism, MechanismSettings, ratio};
