//! Reads a body's shapes from the server into a collider.

use std::rc::Rc;

use glam::{Affine3A, Mat3, Vec3};
use godot::classes::{CollisionObject3D, CsgShape3D, PhysicsServer3D};
use godot::prelude::*;
use heft_core::geometry::{Collider, Shape};

use super::convert::affine;
use super::physics::{Found, Physics};
use super::shapes::Origin;

/// A scale that changes by less is only the rounding of a body's turn.
const SAME_STRETCH: f32 = 1e-5;

/// The part of a body's own space that matters, for cutting a world boundary down to size.
#[derive(Clone, Copy)]
pub(super) struct Focus {
    pub point: Vec3,
    pub range: f32,
}

/// Whose shapes to read.
#[derive(Clone, Copy)]
pub struct ShapeOwner {
    pub rid: Rid,
    pub node: Option<InstanceId>,
    pub is_area: bool,
}

/// One enabled shape of a body, as the server had it.
struct Slot {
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
    slots: Vec<Slot>,
    stretch: Mat3,
}

impl ColliderCache {
    pub fn shape_count(&self) -> usize {
        self.slots.len()
    }

    pub fn has_boundary(&self) -> bool {
        (self.slots.iter()).any(|slot| matches!(slot.shape, Some(Shape::HalfSpace { .. })))
    }

    /// Bakes a body's scale into the collider.
    pub fn set_stretch(&mut self, stretch: Mat3) {
        if !self.stretch.abs_diff_eq(stretch, SAME_STRETCH) {
            self.stretch = stretch;
            self.rebuild();
        }
    }

    pub fn check(&mut self, owner: ShapeOwner, node: &CollisionObject3D, physics: &mut Physics) {
        self.checked_at = Some(physics.tick);
        let server = &*PhysicsServer3D::singleton();
        let (mut count, mut has_changed) = (0, false);
        for index in owner.enabled_shapes(server, Some(node)) {
            let (rid, place) = owner.shape(server, index);
            let Some(entry) = physics.shapes.get(rid, || origin_of(owner.node, rid)) else {
                continue;
            };
            let is_same = |slot: &Slot| slot.version == entry.version && slot.place == place;
            if !self.slots.get(count).is_some_and(is_same) {
                has_changed = true;
                self.slots.truncate(count);
                self.slots.push(Slot {
                    version: entry.version,
                    place,
                    shape: entry.shape.clone(),
                });
            }
            count += 1;
        }
        if has_changed || count != self.slots.len() {
            self.slots.truncate(count);
            self.rebuild();
        }
    }

    fn rebuild(&mut self) {
        let collider = Rc::make_mut(&mut self.collider);
        collider.clear();
        for Slot { shape, place, .. } in &self.slots {
            if let Some(shape) = shape {
                collider.add(shape, Affine3A::from_mat3(self.stretch) * affine(*place));
            }
        }
    }
}

impl Physics {
    /// Adds the shapes that a query found on one body.
    pub fn read_found(&mut self, found: &[Found], stretch: Mat3, collider: &mut Collider) {
        self.read_near(found, stretch, None, collider);
    }

    pub(super) fn read_near(
        &mut self,
        found: &[Found],
        stretch: Mat3,
        focus: Option<Focus>,
        collider: &mut Collider,
    ) {
        let Some(first) = found.first() else {
            return;
        };
        let owner = ShapeOwner {
            rid: first.rid,
            node: first.node,
            is_area: false,
        };
        let server = &*PhysicsServer3D::singleton();
        let mut read = |index: i32| {
            let (rid, place) = owner.shape(server, index);
            let place = Affine3A::from_mat3(stretch) * affine(place);
            let entry = self.shapes.get(rid, || origin_of(owner.node, rid));
            match (entry.and_then(|entry| entry.shape.as_ref()), focus) {
                (Some(&Shape::HalfSpace { normal, distance }), Some(focus)) => {
                    let shape =
                        (self.boundaries).as_the_engine_has_it(normal, distance, place, index);
                    collider.add_near(&shape, place, focus.point, focus.range);
                }
                (Some(shape), _) => collider.add(shape, place),
                (None, _) => {}
            }
        };
        if first.shape.is_none() {
            let node = first.node.and_then(super::node::<CollisionObject3D>);
            owner.enabled_shapes(server, node.as_deref()).for_each(read);
        } else {
            found
                .iter()
                .filter_map(|found| found.shape)
                .for_each(&mut read);
        }
    }
}

impl ShapeOwner {
    fn enabled_shapes(
        self,
        server: &PhysicsServer3D,
        node: Option<&CollisionObject3D>,
    ) -> impl Iterator<Item = i32> + use<> {
        let count = match self.is_area {
            true => server.area_get_shape_count(self.rid),
            false => server.body_get_shape_count(self.rid),
        };
        let disabled = node.map(disabled_shapes).unwrap_or_default();
        (0..count).filter(move |index| !disabled.contains(index))
    }

    fn shape(self, server: &PhysicsServer3D, index: i32) -> (Rid, Transform3D) {
        match self.is_area {
            true => (
                server.area_get_shape(self.rid, index),
                server.area_get_shape_transform(self.rid, index),
            ),
            false => (
                server.body_get_shape(self.rid, index),
                server.body_get_shape_transform(self.rid, index),
            ),
        }
    }
}

/// The server does not say which shapes are disabled; only their node does.
fn disabled_shapes(node: &CollisionObject3D) -> Vec<i32> {
    let owners = node.get_shape_owners();
    (owners.as_slice().iter().map(|owner| *owner as u32))
        .filter(|owner| node.is_shape_owner_disabled(*owner))
        .flat_map(|owner| {
            (0..node.shape_owner_get_shape_count(owner))
                .map(move |slot| node.shape_owner_get_shape_index(owner, slot))
        })
        .collect()
}

fn origin_of(node: Option<InstanceId>, shape: Rid) -> Origin {
    if let Some(csg) = node.and_then(super::node::<CsgShape3D>) {
        // It makes a new mesh whenever it makes new faces.
        return Origin::Stamped(csg.get_base());
    }
    let Some(node) = node.and_then(super::node::<CollisionObject3D>) else {
        return Origin::Unknown;
    };
    let (owners, node) = (node.get_shape_owners(), &*node);
    (owners.as_slice().iter().map(|owner| *owner as u32))
        .flat_map(|owner| {
            (0..node.shape_owner_get_shape_count(owner))
                .filter_map(move |slot| node.shape_owner_get_shape(owner, slot))
        })
        .find(|resource| resource.get_rid() == shape)
        .map_or(Origin::Unknown, Origin::Resource)
}
