//! The components that let fields move bodies.

use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::prelude::*;

use crate::engine::convert::vec3;
use crate::engine::{self, Placement};
use crate::world::{Components, World};

/// A socket that is further than this from its body is a mistake, and would overflow the drive.
const FURTHEST_SOCKET: f32 = 1e4;

#[derive(Clone, Copy)]
pub struct ComponentProfile {
    pub enabled: bool,
    /// Its parent.
    pub body: Option<InstanceId>,
    pub socket: Option<InstanceId>,
}

impl ComponentProfile {
    /// Where its socket is on its body, in the body's unscaled space.
    pub(super) fn socket_on(&self, body: &Gd<RigidBody3D>) -> Option<Vec3> {
        // One that does not move with the body would be chased for ever.
        let socket = engine::node::<Node3D>(self.socket?)
            .filter(|socket| socket.is_inside_tree() && engine::contains(body, socket))?;
        let pose = Placement::of_node(body)?.pose;
        Some(pose.inverse_transform_point(vec3(socket.get_global_position())))
            .filter(|grip| grip.length() < FURTHEST_SOCKET)
    }
}

pub(super) type FieldComponents = Components<ComponentProfile>;

impl FieldComponents {
    /// A body's first component that is at work. A pause does not count against one.
    pub(super) fn active_on(&self, body: InstanceId, world: &World) -> Option<ComponentProfile> {
        let runs = |node: Gd<Node>| {
            node.is_inside_tree()
                && (node.can_process() || world.paused || node.get_tree().is_paused())
        };
        self.on(body)
            .find(|(id, profile)| profile.enabled && engine::node(*id).is_some_and(runs))
            .map(|(_, profile)| *profile)
    }
}
