//! The public classes. Their `///` comments are the help that Godot's editor shows.

mod blade;
mod board;
mod bot;
mod button;
mod component;
mod endurance;
mod field;
mod glove;
mod grab_point;
mod grabbable;
mod grabbable_class;
mod hand;
mod hinge;
mod mechanism;
mod pearl;
mod setting;
mod setup_warnings;
mod slider;
mod sword;
mod water;

pub use blade::PaddleBlade;
pub use board::PaddleBoard;
pub use bot::SwordBot;
pub use button::TraceButton;
pub use component::WhaliumComponent;
pub use endurance::HeftEndurance;
pub use glove::WhaliumGlove;
pub use grab_point::HeftGrabPoint;
pub use grabbable::VelocityGrabbable;
pub use hand::HeftHand;
pub use hinge::VelocityHinge;
pub use pearl::WhaliumPearl;
pub use slider::VelocitySlider;
pub use sword::SpringSword;
pub use water::HeftWater;
