//! Reads a body's shapes from the server into a collider.

use glam::{Affine3A, Mat3, Vec3};
use godot::classes::{Area3D, CollisionObject3D, CsgShape3D, PhysicsServer3D};
use godot::prelude::*;
use heft_core::geometry::{Collider, Shape};

use super::convert::affine;
use super::physics::{Found, Physics};
use super::shapes::Origin;

/// The part of a body's own space that matters, for cutting a world boundary down to size.
#[derive(Clone, Copy)]
pub(super) struct Focus {
    pub point: Vec3,
    pub range: f32,
}

impl Physics {
    /// Adds all the enabled shapes of a node that is scaled by `stretch`.
    pub fn read_collider(
        &mut self,
        node: &Gd<CollisionObject3D>,
        stretch: Mat3,
        collider: &mut Collider,
    ) {
        let id = node.instance_id();
        let whole = Found::whole(node.get_rid(), Some(id));
        let is_area = super::node::<Area3D>(id).is_some();
        self.read_shapes(&[whole], is_area, stretch, None, collider);
    }

    /// Adds the shapes that a query found on one body.
    pub fn read_found(&mut self, found: &[Found], stretch: Mat3, collider: &mut Collider) {
        self.read_shapes(found, false, stretch, None, collider);
    }

    pub(super) fn read_shapes(
        &mut self,
        found: &[Found],
        is_area: bool,
        stretch: Mat3,
        focus: Option<Focus>,
        collider: &mut Collider,
    ) {
        let Some(&Found {
            rid,
            shape: first,
            node,
        }) = found.first()
        else {
            return;
        };
        let server = PhysicsServer3D::singleton();
        let add = |index: i32| {
            let (shape, place) = match is_area {
                true => (
                    server.area_get_shape(rid, index),
                    server.area_get_shape_transform(rid, index),
                ),
                false => (
                    server.body_get_shape(rid, index),
                    server.body_get_shape_transform(rid, index),
                ),
            };
            let place = Affine3A::from_mat3(stretch) * affine(place);
            match (self.shapes.get(shape, || origin_of(node, shape)), focus) {
                (Some(&Shape::HalfSpace { normal, distance }), Some(focus)) => {
                    let shape = self
                        .boundaries
                        .as_the_engine_has_it(normal, distance, place, index);
                    collider.add_near(&shape, place, focus.point, focus.range);
                }
                (Some(shape), _) => collider.add(shape, place),
                (None, _) => {}
            }
        };
        if first.is_some() {
            found.iter().filter_map(|found| found.shape).for_each(add);
            return;
        }
        let count = match is_area {
            true => server.area_get_shape_count(rid),
            false => server.body_get_shape_count(rid),
        };
        let disabled = node.and_then(super::node).map(disabled_shapes);
        let is_enabled = |index: &i32| disabled.as_ref().is_none_or(|all| !all.contains(index));
        (0..count).filter(is_enabled).for_each(add);
    }
}

/// The server does not say which shapes are disabled; only their node does.
fn disabled_shapes(node: Gd<CollisionObject3D>) -> Vec<i32> {
    let (owners, node) = (node.get_shape_owners(), &node);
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
    let (owners, node) = (node.get_shape_owners(), &node);
    (owners.as_slice().iter().map(|owner| *owner as u32))
        .flat_map(|owner| {
            (0..node.shape_owner_get_shape_count(owner))
                .filter_map(move |slot| node.shape_owner_get_shape(owner, slot))
        })
        .find(|resource| resource.get_rid() == shape)
        .map_or(Origin::Unknown, Origin::Resource)
}
