//! The player's own body: a column that walks, steps, falls and climbs under a freely moving head.

mod body;
mod climbing;
mod clutter;
mod column;
mod eye_height;
mod footing;
mod riding;
mod sight;
mod terrain;

pub use body::{Intent, Player, PlayerSettings, RigMove};
pub use climbing::Pull;
pub use sight::{WallCrossing, view_fade};
pub use terrain::{Solidity, Terrain, TerrainSurface};
