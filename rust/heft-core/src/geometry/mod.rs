//! The one sweep: shapes, the paths they take in a tick, and where they meet.

mod collider;
mod convex;
mod free_pose;
mod indexer;
mod manifold;
mod mesh;
mod pairs;
mod path;
mod sweep;
mod touch;

pub use collider::{Collider, Shape};
pub use convex::Gap;
pub use free_pose::{find_free_pose, has_passage};
pub use indexer::MeshIndexer;
pub(crate) use manifold::Manifold;
pub use mesh::Mesh;
pub use path::Path;
pub(crate) use sweep::{GRAZE, MIN_CLEARANCE, PairSweep, each_close_pair};
pub use sweep::{
    Hit, SKIN, are_within, first_touch, free_share, nearest, nearest_to_point, ray_cast, sweep,
};
pub(crate) use touch::{PieceContact, SupportPlane};
