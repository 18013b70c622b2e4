//! Chooses the velocities of held things for one tick: their drives and their contacts, solved
//! together. The engine then moves them.

mod body;
mod broad_phase;
mod budget;
mod cache;
mod contact;
mod drive;
mod filter;
mod ghosts;

mod heaps;
mod islands;
mod mass;
mod resting;
mod row;
mod scene;
mod supports;
mod sweeping;
mod velocities;

pub use body::{Body, BodyId, Material, Role};
pub use cache::{ContactCache, Impact};
pub use drive::{Drive, Effort, MAX_SPIN};
pub use filter::{PairFilter, PairRules};
pub use islands::{Islands, QueryPlan, QuerySphere};
pub use mass::{Mass, Mobility};
pub use row::Row;
pub use scene::Scene;
