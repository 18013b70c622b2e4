//! What the five grabbable classes have in common, since Rust classes cannot inherit it.

use godot::classes::RigidBody3D;
use godot::prelude::*;
use heft_core::math::Pose;

use crate::engine::{self, convert::Placement};
use crate::nodes::{
    HeftGrabPoint, SpringSword, VelocityGrabbable, VelocityHinge, VelocitySlider, WhaliumPearl,
};

#[derive(Clone)]
pub enum Kind {
    Plain(Gd<VelocityGrabbable>),
    Sword(Gd<SpringSword>),
    Pearl(Gd<WhaliumPearl>),
    Hinge(Gd<VelocityHinge>),
    Slider(Gd<VelocitySlider>),
}

#[derive(Clone, Copy)]
pub(super) struct GrabSettings {
    pub enabled: bool,
    pub break_distance: f32,
    pub show_ghost: bool,
    pub points_only: bool,
}

#[derive(Clone)]
pub struct Grabbable {
    pub node: Gd<RigidBody3D>,
    pub rid: Rid,
    pub kind: Kind,
}

/// A [`HeftGrabPoint`], and its pose in the body's unscaled space.
#[derive(Clone, Copy)]
pub(super) struct GrabPoint {
    pub id: InstanceId,
    pub offset: Pose,
}

impl Grabbable {
    pub fn find(id: InstanceId) -> Option<Self> {
        let node = engine::node::<RigidBody3D>(id)?;
        let kind = (engine::node(id).map(Kind::Plain))
            .or_else(|| engine::node(id).map(Kind::Sword))
            .or_else(|| engine::node(id).map(Kind::Pearl))
            .or_else(|| engine::node(id).map(Kind::Hinge))
            .or_else(|| engine::node(id).map(Kind::Slider))?;
        let rid = node.get_rid();
        Some(Self { node, rid, kind })
    }

    /// A mechanism moves itself along its path; holding only tells it about the hands.
    pub fn is_mechanism(&self) -> bool {
        matches!(self.kind, Kind::Hinge(_) | Kind::Slider(_))
    }

    pub(super) fn settings(&self) -> GrabSettings {
        macro_rules! read {
            ($node:ident) => {{
                let node = $node.bind();
                GrabSettings {
                    enabled: node.enabled.get(),
                    break_distance: node.break_distance.get(),
                    show_ghost: node.show_ghost.get(),
                    points_only: node.grab_points_only.get(),
                }
            }};
        }
        match &self.kind {
            Kind::Plain(node) => read!(node),
            Kind::Sword(node) => read!(node),
            Kind::Pearl(node) => read!(node),
            Kind::Hinge(node) => read!(node),
            Kind::Slider(node) => read!(node),
        }
    }

    /// Whether a hand can have it now. A pause takes nothing out of a hand.
    pub(super) fn is_available(&self, paused: bool) -> bool {
        let node = &*self.node;
        self.settings().enabled
            && !node.is_freeze_enabled()
            && !node.is_queued_for_deletion()
            && (paused || node.can_process())
    }

    /// The nearest point that a hand of this side may use, with its distance.
    pub(super) fn nearest_point(
        &self,
        hand: &Pose,
        is_left: Option<bool>,
        taken: Option<InstanceId>,
    ) -> Option<(GrabPoint, f32)> {
        let body = Placement::of_node(&self.node)?.pose;
        let suits = |point: &Gd<HeftGrabPoint>| {
            let (enabled, side) = (point.bind().enabled.get(), point.bind().hand.get());
            enabled
                && Some(point.instance_id()) != taken
                && (side == HeftGrabPoint::HAND_EITHER
                    || is_left.is_none_or(|left| left == (side == HeftGrabPoint::HAND_LEFT)))
        };
        (self.node.get_children().iter_shared())
            .filter_map(|child| child.try_cast::<HeftGrabPoint>().ok().filter(suits))
            .filter_map(|point| {
                let pose = Placement::of_node(&point)?.pose;
                let point = GrabPoint {
                    id: point.instance_id(),
                    offset: body.inv_mul(&pose),
                };
                Some((point, pose.translation.distance(hand.translation)))
            })
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }
}
