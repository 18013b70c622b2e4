//! Draws a body where it is going. Its node is a whole step behind it when a frame is drawn, so
//! the node is moved alone, with its children. The engine puts it back before the next tick.

use godot::classes::RigidBody3D;
use godot::prelude::*;
use heft_core::tracking::JumpThreshold;

use super::overrides::Override;
use super::record::{BodyRecord, Controller};
use crate::engine::{self, Placement, server};

pub(super) struct Display {
    /// With its global transform, until it first moves.
    parent: Option<(Gd<Node3D>, Transform3D)>,
    /// The node's last local position, while the server does not hear of its moves.
    position: Option<Vector3>,
}

impl Display {
    pub fn new(node: &Node3D) -> Self {
        let parent = node.get_parent_node_3d().map(|parent| {
            let transform = parent.get_global_transform();
            (parent, transform)
        });
        Self {
            parent,
            position: None,
        }
    }
}

impl BodyRecord {
    /// Call in each tick before reading the body. Godot teleports a body whenever its parent
    /// moves, which would drag a held one through walls.
    pub fn ignore_parent(&mut self) -> Option<()> {
        self.forward_jump();
        let node = self.movable()?.node();
        let display = self.display.get_or_insert_with(|| Display::new(&node));
        (display.parent).take_if(|(parent, was)| parent.get_global_transform() != *was)?;
        self.detach_from_parent()
    }

    /// From now on, no move of its parent reaches the server.
    pub fn detach_from_parent(&mut self) -> Option<()> {
        self.forward_jump();
        let mut node = self.movable()?.node();
        let simulated = server::simulated_transform(self.rid())
            .filter(|_| node.is_transform_notification_enabled())?;
        node.force_update_transform();
        let position = self.movable()?.get_position();
        server::set_simulated_transform(self.rid(), simulated);
        self.overrides.set(Override::NoTransformNotification);
        self.display.as_mut()?.position = Some(position);
        Some(())
    }

    /// `None` if the body has left the tree, which the move itself can bring about.
    pub fn show(&mut self, placement: &Placement) -> Option<()> {
        let mut node = self.movable()?.node();
        if !placement.pose.is_finite() {
            return Some(());
        }
        let node: &mut Node3D = &mut node;
        self.display.get_or_insert_with(|| Display::new(node));
        self.overrides.keep_uninterpolated(node);
        // A move that the game made must reach the server before this one hides it.
        self.forward_jump();
        node.force_update_transform();
        self.node()?;
        node.set_ignore_transform_notification(true);
        node.set_global_transform(placement.transform());
        node.set_ignore_transform_notification(false);
        if let Some(position) = &mut self.display.as_mut()?.position {
            *position = node.get_position();
        }
        self.node().map(drop)
    }

    /// Puts the node where its body is about to be teleported to.
    pub fn jump_node(&mut self, placement: &Placement) -> Option<()> {
        self.show(placement)?;
        if self.controller() == Controller::Engine {
            self.stop_showing();
        }
        self.movable()?.node().reset_physics_interpolation();
        Some(())
    }

    /// Leaves the node to the engine again.
    pub fn stop_showing(&mut self) {
        self.overrides.clear(|borrowed| {
            matches!(
                borrowed,
                Override::NoInterpolation | Override::NoTransformNotification
            )
        });
        // The engine never puts a frozen body's node back, so it stays where it was drawn.
        if self.display.take().is_some()
            && let Some(node) = engine::node::<RigidBody3D>(self.id())
            && node.is_freeze_enabled()
            && node.is_inside_tree()
        {
            server::set_transform(self.rid(), node.get_global_transform());
        }
    }

    /// A respawn must still reach the server, though the moves of a parent do not.
    fn forward_jump(&mut self) -> Option<()> {
        let last = self.display.as_ref()?.position?;
        let node = self.movable()?;
        let (local, global) = (node.get_position(), node.get_global_transform());
        self.display.as_mut()?.position = Some(local);
        let is_jump = |from: Vector3, to: Vector3| {
            JumpThreshold::NODE.is_exceeded_by(from.distance_to(to), 0.0)
        };
        if is_jump(last, local) && is_jump(server::transform(self.rid())?.origin, global.origin) {
            server::set_transform(self.rid(), global);
        }
        Some(())
    }
}
