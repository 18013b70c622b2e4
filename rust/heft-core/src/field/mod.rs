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
pub use recall::{Recall, RecallProgress};
pub use settings::{FieldSettings, Region};
pub use state::{Field, FieldEvent, FieldMode};
