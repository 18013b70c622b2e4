//! The public classes. Their `///` comments are the help that Godot's editor shows.

mod blade;
mod board;
mod bone_display;
mod bot;
mod button;
mod climbable;
mod component;
mod endurance;
mod field;
mod glove;
mod grab_component;
mod grab_line;
mod grab_point;
mod grabbable;
mod grabbable_class;
mod hand;
mod hand_body;
mod hand_pose;
mod hand_poser;
mod help;
mod hinge;
mod mechanism;
mod pearl;
mod player_body;
mod plug;
mod setting;
mod setup_warnings;
mod slider;
mod socket;
mod stabbable;
mod striker;
mod sword;
mod tip;
mod usable;
mod water;

use godot::prelude::*;

pub use blade::PaddleBlade;
pub use board::PaddleBoard;
pub use bot::SwordBot;
pub use button::TraceButton;
pub use climbable::HeftClimbable;
pub use component::WhaliumComponent;
pub use endurance::HeftEndurance;
pub use glove::WhaliumGlove;
pub use grab_component::HeftGrabbable;
pub use grab_line::HeftGrabLine;
pub use grab_point::HeftGrabPoint;
pub use grabbable::VelocityGrabbable;
pub use hand::HeftHand;
pub use hand_body::HeftHandBody;
pub use hand_pose::HeftHandPose;
pub use hand_poser::HeftHandPoser;
pub use hinge::VelocityHinge;
pub use pearl::WhaliumPearl;
pub use player_body::HeftPlayerBody;
pub use plug::HeftPlug;
pub use slider::VelocitySlider;
pub use socket::HeftSocket;
pub use stabbable::HeftStabbable;
pub use striker::HeftStriker;
pub use sword::SpringSword;
pub use tip::HeftTip;
pub use usable::HeftUsable;
pub use water::HeftWater;

/// The node that a component acts on, unless the component is switched off or disabled.
fn active_parent(component: &Gd<impl Inherits<Node>>, enabled: bool) -> Option<InstanceId> {
    let parent = component.upcast_ref::<Node>().get_parent()?;
    (enabled && !crate::engine::is_disabled(component)).then(|| parent.instance_id())
}
