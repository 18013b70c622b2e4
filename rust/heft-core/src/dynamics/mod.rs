//! Chooses the velocities of held things for one tick: their drives and their contacts, solved
//! together. The engine then moves them.

mod body;
mod cache;
mod contact;
mod drive;
mod filter;
mod islands;
mod mass;
mod row;
mod scene;

pub use body::{Body, BodyId, Material, Role};
pub use cache::{ContactCache, Impact};
pub use drive::{Drive, Effort, MAX_SPIN};
pub use filter::{PairFilter, PairRules};
pub use islands::{Islands, QueryPlan, QuerySphere};
pub use mass::{Mass, Mobility};
pub use row::Row;
pub use scene::Scene;
