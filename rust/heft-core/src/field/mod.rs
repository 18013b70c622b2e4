//! The field of a glove or a pearl: it pushes, pulls, welds what it pulled, and carries that.

mod cargo;
mod item;
mod lift;
mod push;
mod recall;
mod settings;
mod state;

pub use cargo::Cargo;
pub use item::Item;
pub use push::push;
pub use recall::{Progress, Recall};
pub use settings::{Region, Settings};
pub use state::{Event, Field, Mode};
