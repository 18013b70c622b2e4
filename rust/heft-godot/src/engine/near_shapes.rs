//! Reads the shapes of a body that are near one place.

use glam::{Affine3A, Mat3, Vec3};
use godot::classes::{CollisionObject3D, PhysicsServer3D};
use godot::prelude::*;
use heft_core::geometry::{Collider, Shape};

use super::colliders::{ColliderCache, ShapeOwner, disabled_shapes};
use super::convert::affine;
use super::physics::{Found, Physics};

/// Reading this many shapes costs less than asking a query which of them are near.
pub(super) const FEW_SHAPES: i32 = 16;

/// The part of a body's own space that matters.
#[derive(Clone, Copy)]
pub(super) struct Focus {
    pub point: Vec3,
    pub range: f32,
}

/// A body of many shapes, for where a query finds too many of them to list.
pub(super) struct LargeBody {
    pub cache: ColliderCache,
    pub node: Option<InstanceId>,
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
        let Some(first) = found.first() else { return };
        let (owner, server) = (
            ShapeOwner::body(first.rid, first.node),
            &*PhysicsServer3D::singleton(),
        );
        let unlisted = first.shape.is_none().then(|| owner.shape_count(server));
        if unlisted > Some(FEW_SHAPES)
            && let cache = self.read_large(owner, stretch)
            && !cache.has_boundary
        {
            let (point, range) =
                focus.map_or((Vec3::ZERO, f32::MAX), |focus| (focus.point, focus.range));
            return collider.add_parts_near(&cache.collider, point, range);
        }
        let node = unlisted
            .and(first.node)
            .and_then(super::node::<CollisionObject3D>);
        let disabled = disabled_shapes(node.as_deref());
        let all = (0..unlisted.unwrap_or(0)).filter(|index| disabled.binary_search(index).is_err());
        for index in all.chain(found.iter().filter_map(|found| found.shape)) {
            let (entry, place) = owner.read(server, index, &mut self.shapes);
            let place = Affine3A::from_mat3(stretch) * affine(place);
            match (&entry.shape, focus) {
                (&Some(Shape::HalfSpace { normal, distance }), Some(focus)) => {
                    let shape =
                        (self.boundaries).as_the_engine_has_it(normal, distance, place, index);
                    collider.add_near(&shape, place, focus.point, focus.range);
                }
                (Some(shape), _) => collider.add(shape, place),
                (None, _) => {}
            }
        }
    }

    pub(super) fn read_large(&mut self, owner: ShapeOwner, stretch: Mat3) -> &ColliderCache {
        let node = owner.node.and_then(super::node::<CollisionObject3D>);
        let new = || LargeBody {
            cache: ColliderCache::default(),
            node: node.as_ref().map(Gd::instance_id),
        };
        let cache = &mut self.large_bodies.entry(owner.rid).or_insert_with(new).cache;
        cache.set_stretch(stretch);
        if cache.checked_at != Some(self.tick) {
            cache.check(owner, node.as_deref(), &mut self.shapes);
        }
        cache
    }
}
