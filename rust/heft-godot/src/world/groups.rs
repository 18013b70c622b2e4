//! The bodies that are joined to one that nobody need be holding.

use godot::prelude::*;

use super::{BodyHandle, World};
use crate::engine::server;

/// As many as an assembly may have. A larger group counts as anchored.
const MAX_BODIES: usize = 64;

pub struct Group {
    /// The first is the one that was asked about, or what that is welded to.
    pub bodies: Vec<BodyHandle>,
    pub mass: f32,
    pub is_anchored: bool,
}

impl World {
    /// Whether a body has any joint, mount or weld.
    pub fn is_linked(&self, body: InstanceId) -> bool {
        !self.joints.of_body(body).is_empty()
            || self.assemblies.has_mounts(body)
            || self.welds.has_parts(body)
            || self.welds.carriers(body).next().is_some()
    }

    pub fn group_of(&mut self, body: BodyHandle) -> Group {
        let root = self.weld_root(body).0;
        let (mut group, mut next) = (
            Group {
                bodies: vec![root],
                mass: 0.0,
                is_anchored: false,
            },
            0,
        );
        while let Some(&body) = group.bodies.get(next) {
            next += 1;
            group.mass += self.mass_of(body);
            let carrier = self
                .assemblies
                .carrier_of(body.id)
                .map(|carrier| carrier.and_then(|id| self.bodies.enter(id)));
            let mounted = self.with_mounted(body).into_iter().map(Some);
            for other in self.joints.partners(body.id).chain(carrier).chain(mounted) {
                let other = other.map(|other| self.weld_root(other).0);
                if other.is_some_and(|other| {
                    group.bodies.contains(&other) || self.bodies.get(other).is_none()
                }) {
                    continue;
                }
                match other.filter(|other| {
                    server::fixed_mode(other.rid).is_none() && group.bodies.len() < MAX_BODIES
                }) {
                    Some(other) => group.bodies.push(other),
                    None => group.is_anchored = true,
                }
            }
        }
        group
    }
}
