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

/// What there was to read.
#[derive(Clone, Copy, Default)]
pub(super) struct Contents {
    pub shapes: usize,
    pub has_boundary: bool,
}

/// Whose shapes to read, and how to place them.
#[derive(Clone, Copy)]
struct Source {
    rid: Rid,
    node: Option<InstanceId>,
    is_area: bool,
    stretch: Mat3,
    focus: Option<Focus>,
}

impl Physics {
    /// Adds all the enabled shapes of a body or an area that is scaled by `stretch`.
    pub fn read_collider(
        &mut self,
        node: &Gd<CollisionObject3D>,
        stretch: Mat3,
        collider: &mut Collider,
    ) {
        let id = node.instance_id();
        let source = Source {
            is_area: super::node::<Area3D>(id).is_some(),
            ..Source::body(node.get_rid(), Some(id), stretch)
        };
        self.read_whole(source, Some(node), collider);
    }

    /// As [`Self::read_collider`], for a node that is known to be the body `rid`.
    pub(super) fn read_body(
        &mut self,
        (rid, id): (Rid, InstanceId),
        node: &CollisionObject3D,
        stretch: Mat3,
        collider: &mut Collider,
    ) -> Contents {
        self.read_whole(Source::body(rid, Some(id), stretch), Some(node), collider)
    }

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
        let source = Source {
            focus,
            ..Source::body(first.rid, first.node, stretch)
        };
        if first.shape.is_none() {
            let node = first.node.and_then(super::node::<CollisionObject3D>);
            self.read_whole(source, node.as_deref(), collider);
            return;
        }
        let server = &*PhysicsServer3D::singleton();
        for index in found.iter().filter_map(|found| found.shape) {
            self.read_shape(server, source, index, collider);
        }
    }

    fn read_whole(
        &mut self,
        source: Source,
        node: Option<&CollisionObject3D>,
        collider: &mut Collider,
    ) -> Contents {
        let server = &*PhysicsServer3D::singleton();
        let count = match source.is_area {
            true => server.area_get_shape_count(source.rid),
            false => server.body_get_shape_count(source.rid),
        };
        let disabled = node.map(disabled_shapes).unwrap_or_default();
        let mut contents = Contents::default();
        for index in (0..count).filter(|index| !disabled.contains(index)) {
            contents.shapes += 1;
            contents.has_boundary |= self.read_shape(server, source, index, collider);
        }
        contents
    }

    /// Returns whether it is a world boundary.
    fn read_shape(
        &mut self,
        server: &PhysicsServer3D,
        source: Source,
        index: i32,
        collider: &mut Collider,
    ) -> bool {
        let Source { rid, node, .. } = source;
        let (shape, place) = match source.is_area {
            true => (
                server.area_get_shape(rid, index),
                server.area_get_shape_transform(rid, index),
            ),
            false => (
                server.body_get_shape(rid, index),
                server.body_get_shape_transform(rid, index),
            ),
        };
        let place = Affine3A::from_mat3(source.stretch) * affine(place);
        let shape = self.shapes.get(shape, || origin_of(node, shape));
        match (shape, source.focus) {
            (Some(&Shape::HalfSpace { normal, distance }), Some(focus)) => {
                let shape = (self.boundaries).as_the_engine_has_it(normal, distance, place, index);
                collider.add_near(&shape, place, focus.point, focus.range);
            }
            (Some(shape), _) => collider.add(shape, place),
            (None, _) => {}
        }
        matches!(shape, Some(Shape::HalfSpace { .. }))
    }
}

impl Source {
    fn body(rid: Rid, node: Option<InstanceId>, stretch: Mat3) -> Self {
        Self {
            rid,
            node,
            is_area: false,
            stretch,
            focus: None,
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
