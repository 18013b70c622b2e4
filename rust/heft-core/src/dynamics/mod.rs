//! Chooses the velocities of held things for one tick: their drives and their contacts, solved
//! together. The engine then moves them.

mod articulation;
mod body;
mod broad_phase;
mod budget;
mod cache;
mod contact;
mod divergence;
mod drive;
mod factor;
mod filter;
mod ghosts;

mod heaps;
mod islands;
mod joint;
mod linkage;
mod locks;
mod mass;
mod motors;
mod resting;
mod row;
mod scene;
mod supports;
mod sweeping;
mod velocities;

pub use body::{Body, BodyId, Material, Role};
pub use cache::{ContactCache, Impact};
pub use divergence::find_divergence;
pub use drive::{Drive, Effort, MAX_SPIN};
pub use filter::{PairFilter, PairRules};
pub use islands::{Islands, QueryPlan, QuerySphere};
pub use joint::{Axis, Joint, JointAxes, JointEnd};
pub use locks::AxisLocks;
pub use motors::{AxisMotor, Motor};

pub use mass::{Mass, Mobility};
pub use row::Row;
pub use scene::Scene;
