//! Chooses the velocities of held things for one tick: their drives and their contacts, solved
//! together. The engine then moves them.

mod body;
mod contact;
mod drive;
mod mass;
mod row;
mod scene;
mod touches;

pub use body::{Body, BodyId, Material, Role};
pub use drive::{Drive, Effort, MAX_SPIN};
pub use mass::{Mass, Mobility};
pub use row::Row;
pub use scene::Scene;
pub use touches::{Impact, Touches};
