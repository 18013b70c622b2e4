//! Where a tracked thing is on each tick, how it is moving, and when it has jumped.

mod clock;
mod history;
mod jump;
mod model;
mod playback;
mod stamp;
mod throw;
mod timer;
mod track;
mod trigger;

pub use clock::Clock;
pub use history::PoseHistory;
pub use jump::{Jump, JumpThreshold, MotionLimits};
pub use model::{HandModel, Motion, Reading};
pub use timer::{FrameTimer, FrameTiming};
pub use track::Track;
pub use trigger::Trigger;
