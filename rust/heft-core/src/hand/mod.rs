//! The one hand model: where a tracked thing is on each tick, and how it is moving.

mod clock;
mod forecast;
mod model;
mod throw;
mod track;

pub use clock::Clock;
pub use forecast::FrameForecast;
pub use model::{HandModel, Jump, Motion, Reading};
pub use track::{Limits, Track};
