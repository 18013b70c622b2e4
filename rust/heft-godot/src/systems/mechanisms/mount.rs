//! Where a mechanism is fixed to its parent, and how that place moves.

use glam::{Mat3, Vec3};
use godot::classes::RigidBody3D;
use godot::prelude::*;
use heft_core::math::Pose;
use heft_core::mechanism::{Anchor, Guide};
use heft_core::tracking::{Clock, MotionLimits, Track};

use crate::engine::{self, Movable, Placement, Rigid, server};

/// It reads the body's ancestors, so use it only while the body is in the tree.
pub(super) struct Mount {
    parent: Option<Gd<Node3D>>,
    /// The nearest ancestor that the engine moves.
    pub carrier: Option<InstanceId>,
    /// The body's transform at value 0, in its parent's space.
    rest: Transform3D,
    /// Its global scale and mirroring, without their rounding noise.
    stretch: Mat3,
    track: Track,
    jumped: bool,
    is_on_platform: bool,
}

impl Mount {
    /// `local` is the body's transform when it is at `value` on `guide`, which is in its own space.
    pub fn new(
        body: &Gd<RigidBody3D>,
        local: Transform3D,
        (guide, value): (Guide, f64),
        clock: &Clock,
    ) -> Option<Self> {
        let parent = body.get_parent_node_3d();

        let mut mount = Self {
            carrier: Movable::above(body),
            is_on_platform: engine::ancestors(body).any(|above| above.is_class("AnimatableBody3D")),
            parent,
            rest: local,
            stretch: Mat3::IDENTITY,
            track: Track::new(Pose::IDENTITY, clock),
            jumped: false,
        };
        let (placement, above) = (mount.placement()?, mount.above());
        mount.stretch = placement.stretch;
        let offset = mount.lay(guide).offset(value);
        let rest = placement.at(placement.pose * offset.inverse());
        if offset != Pose::IDENTITY && above.basis.determinant().is_normal() {
            mount.rest = above.affine_inverse() * rest.transform();
        }
        mount.track = Track::new(rest.pose, clock);
        Some(mount)
    }

    /// The body's global placement at value 0, as the parent's node is now.
    pub fn placement(&self) -> Option<Placement> {
        Placement::of(self.above() * self.rest)
    }

    /// A guide that is given in the body's own space, as the body's scale leaves it.
    pub fn lay(&self, guide: Guide) -> Guide {
        guide.stretched(self.stretch)
    }

    pub fn observe(&mut self, clock: &Clock) {
        if let Some(placement) = self.placement() {
            self.track.observe(placement.pose, MotionLimits::RIG, clock);
            if !placement.stretch.abs_diff_eq(self.stretch, 1e-3) {
                self.stretch = placement.stretch;
            }
        }
        if clock.ticks_in_frame > 0 {
            self.jumped |= self.track.advance(clock).is_some();
        }
    }

    /// A scripted parent is already where this tick ends. A simulated one has yet to go there.
    pub fn anchor(&mut self, dt: f32) -> Anchor {
        let jumped = std::mem::take(&mut self.jumped);
        let simulated = self
            .carrier
            .and_then(Movable::of)
            .filter(|carrier| server::fixed_mode(carrier.get_rid()).is_none())
            .and_then(|carrier| Rigid::read(carrier.get_rid()).zip(Placement::of_node(&carrier)));
        match simulated.zip(self.placement()) {
            Some(((carrier, shown), Placement { pose: start, .. })) => {
                // By the node, as `start` is. The server may not have heard of a teleport yet.
                let center: Vec3 = shown.pose.transform_point(carrier.center);
                let end = match carrier.is_sleeping() {
                    true => start,
                    false => {
                        carrier
                            .velocity
                            .advance(&start, start.inverse_transform_point(center), dt)
                    }
                };
                Anchor { start, end, jumped }
            }
            None => Anchor {
                start: self.track.start,
                end: self.track.end,
                jumped,
            },
        }
    }

    /// Whether it is on a body. A plain node may be moved with no thought for what that would do.
    pub fn has_inertia(&self) -> bool {
        self.carrier.is_some() || self.is_on_platform
    }

    fn above(&self) -> Transform3D {
        self.parent
            .as_ref()
            .map_or(Transform3D::IDENTITY, |parent| {
                parent.get_global_transform()
            })
    }
}
