//! A body with one freedom: a door, a wheel or a drawer. Its value and rate are the truth, and its
//! pose follows from them, so nothing can pull it off its path.

mod contest;
mod grip;
mod guide;
mod housing;
mod marks;
mod state;

pub use grip::{Grip, Pull};
pub use guide::{Freedom, Guide};
pub use housing::is_housing;
pub use marks::{Arrivals, Marks};
pub use state::{Anchor, Mechanism, Settings};
