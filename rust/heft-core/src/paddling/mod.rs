//! Water, a board that floats on it, and blades that push against it.

mod blade;
mod board;
mod buoyancy;
mod contact;
mod course;
mod hull;
mod ride;
mod support;
mod water;

pub use blade::{Blade, BladeEvents, BladeMotion, BladeSettings, sample_points};
pub use board::{Board, BoardBody, BoardCommand, BoardSettings};
pub use contact::{Obstacle, PaddleContacts, SurfaceHit, paddle_collider};
pub use course::Course;
pub use hull::Hull;
pub use ride::Ride;
pub use support::BladeSupport;
pub use water::{Pool, Surface, nearest_pool};
