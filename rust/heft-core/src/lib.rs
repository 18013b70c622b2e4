//! Heft's mechanics, with no engine in them. Each is settings, state and a step from plain
//! inputs to velocities and events. Units are SI and radians.

#![forbid(unsafe_code)]

pub mod button;
pub mod dynamics;
pub mod fencing;
pub mod field;
pub mod geometry;
pub mod grip;
pub mod hand;
pub mod math;
pub mod mechanism;
pub mod paddling;
pub mod player;
pub mod tools;
pub mod tracking;
