//! The rules of sockets, shafts and stabs.

mod shaft;
mod slot;
mod stab;

pub use shaft::nearest_on_shaft;
pub use slot::{Easing, Slot};
pub use stab::{Stab, StabMaterial, Thrust};
