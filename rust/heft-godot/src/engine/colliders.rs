//! Keeps a body's whole collider, and compares it with the server's shapes.

use std::rc::Rc;

use glam::{Affine3A, Mat3};
use godot::classes::{CollisionObject3D, CsgShape3D, PhysicsServer3D};
use godot::prelude::*;
use heft_core::geometry::{Collider, Shape};

use super::convert::affine;
use super::shapes::{Origin, ShapeEntry, Shapes};

/// A scale that changes by less is only the rounding of a body's turn.
const SAME_STRETCH: f32 = 1e-5;
/// A body with more shapes has them compared in turns. This many take about 40 µs.
const CHECKS_A_TICK: usize = 128;

/// Whose shapes to read.
#[derive(Clone, Copy)]
pub struct ShapeOwner {
    pub rid: Rid,
    pub node: Option<InstanceId>,
    pub is_area: bool,
}

/// One shape of a body, as the server had it.
struct ShapeSlot {
    version: u64,
    place: Transform3D,
    shape: Option<Shape>,
}

/// A body's whole collider, which is built again only when one of its shapes has changed.
#[derive(Default)]
pub struct ColliderCache {
    /// While another holder has it, a change makes a new one.
    pub collider: Rc<Collider>,
    /// The tick in which it was last compared with the server.
    pub checked_at: Option<u64>,
    pub has_boundary: bool,
    slots: Vec<ShapeSlot>,
    disabled: Vec<i32>,
    next_check: usize,
    stretch: Mat3,
}

impl ColliderCache {
    pub fn shape_count(&self) -> usize {
        self.slots.len() - self.disabled.len()
    }

    /// Bakes a body's scale into the collider.
    pub fn set_stretch(&mut self, stretch: Mat3) {
        if !self.stretch.abs_diff_eq(stretch, SAME_STRETCH) {
            self.stretch = stretch;
            self.rebuild();
        }
    }

    pub fn check(
        &mut self,
        owner: ShapeOwner,
        node: Option<&CollisionObject3D>,
        shapes: &mut Shapes,
    ) {
        self.checked_at = Some(shapes.tick);
        let server = &*PhysicsServer3D::singleton();
        let count = owner.shape_count(server) as usize;
        let first = if self.next_check < count {
            self.next_check
        } else {
            0
        };
        self.next_check = count.min(first + CHECKS_A_TICK);
        // Removing any shape moves the last one, so that is compared every time.
        let mut due = (first..self.next_check).chain((self.next_check < count).then(|| count - 1));
        let is_same = |index: usize| {
            let (entry, place) = owner.read(server, index as i32, shapes);
            (entry.version, place) == (self.slots[index].version, self.slots[index].place)
        };
        if count == self.slots.len()
            && due.all(is_same)
            && (first > 0 || disabled_shapes(node) == self.disabled)
        {
            return;
        }
        self.disabled = disabled_shapes(node);
        self.slots.clear();
        self.slots.extend((0..count as i32).map(|index| {
            let (entry, place) = owner.read(server, index, shapes);
            ShapeSlot {
                version: entry.version,
                place,
                shape: entry.shape.clone(),
            }
        }));
        self.rebuild();
    }

    fn rebuild(&mut self) {
        let collider = Rc::make_mut(&mut self.collider);
        collider.clear();
        self.has_boundary = false;
        for (index, ShapeSlot { shape, place, .. }) in (0..).zip(&self.slots) {
            if let (Some(shape), Err(_)) = (shape, self.disabled.binary_search(&index)) {
                self.has_boundary |= matches!(shape, Shape::HalfSpace { .. });
                collider.add(shape, Affine3A::from_mat3(self.stretch) * affine(*place));
            }
        }
        collider.index();
    }
}

impl ShapeOwner {
    pub(super) fn body(rid: Rid, node: Option<InstanceId>) -> Self {
        Self {
            rid,
            node,
            is_area: false,
        }
    }

    pub(super) fn shape_count(self, server: &PhysicsServer3D) -> i32 {
        match self.is_area {
            true => server.area_get_shape_count(self.rid),
            false => server.body_get_shape_count(self.rid),
        }
    }

    pub(super) fn read<'a>(
        self,
        server: &PhysicsServer3D,
        index: i32,
        shapes: &'a mut Shapes,
    ) -> (&'a ShapeEntry, Transform3D) {
        let (shape, place) = match self.is_area {
            true => (
                server.area_get_shape(self.rid, index),
                server.area_get_shape_transform(self.rid, index),
            ),
            false => (
                server.body_get_shape(self.rid, index),
                server.body_get_shape_transform(self.rid, index),
            ),
        };
        (
            shapes.get(server, shape, || {
                self.origin(shape, index).unwrap_or(Origin::Unknown)
            }),
            place,
        )
    }

    fn origin(self, shape: Rid, index: i32) -> Option<Origin> {
        if let Some(csg) = super::node::<CsgShape3D>(self.node?) {
            // It makes a new mesh whenever it makes new faces.
            return Some(Origin::Stamped(csg.instance_id(), csg.get_base()));
        }
        // Any node may be attached to a server's body, and a game may add shapes in the server.
        let node = super::node::<CollisionObject3D>(self.node?)?;
        let owners = node.get_shape_owners();
        let likely = owners.as_slice().get(index as usize);
        let owners = likely
            .into_iter()
            .chain(owners.as_slice())
            .map(|owner| *owner as u32);
        let node = &*node;
        let mut resources = owners.flat_map(|owner| {
            (0..node.shape_owner_get_shape_count(owner))
                .filter_map(move |slot| node.shape_owner_get_shape(owner, slot))
        });
        resources
            .find(|resource| resource.get_rid() == shape)
            .map(Origin::Resource)
    }
}

/// In order. The server does not say which shapes are disabled; only their node does.
pub(super) fn disabled_shapes(node: Option<&CollisionObject3D>) -> Vec<i32> {
    let Some(node) = node else { return Vec::new() };
    let owners = node.get_shape_owners();
    let mut disabled: Vec<i32> = (owners.as_slice().iter().map(|owner| *owner as u32))
        .filter(|owner| node.is_shape_owner_disabled(*owner))
        .flat_map(|owner| {
            (0..node.shape_owner_get_shape_count(owner))
                .map(move |slot| node.shape_owner_get_shape_index(owner, slot))
        })
        .collect();
    disabled.sort_unstable();
    disabled
}
