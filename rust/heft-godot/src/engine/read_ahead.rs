//! Reads meshes and bodies of many shapes as they enter the tree, so that nearing one costs no frame.

use godot::classes::{
    CollisionShape3D, ConcavePolygonShape3D, HeightMapShape3D, PhysicsBody3D, PhysicsServer3D,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::colliders::ShapeOwner;
use super::convert::Placement;
use super::near_shapes::FEW_SHAPES;
use super::physics::Physics;
use super::shapes::Origin;

impl Physics {
    /// Starts reading ahead, with the whole tree that `node` is in.
    pub fn read_ahead(&mut self, node: InstanceId) {
        if self.expected.is_none()
            && let Some(root) =
                super::node::<Node>(node).and_then(|node| node.get_tree().get_root())
        {
            let shapes = root
                .find_children_ex("*")
                .type_("CollisionShape3D")
                .owned(false)
                .done();
            self.expected = Some(
                shapes
                    .iter_shared()
                    .map(|shape| shape.instance_id())
                    .collect(),
            );
        }
    }

    /// A `CollisionShape3D` entered the tree. It may not have its shape until the next tick.
    pub fn note_added(&mut self, node: InstanceId) {
        self.expected
            .iter_mut()
            .for_each(|expected| expected.push(node));
    }

    pub(super) fn read_expected(&mut self) {
        let mut counts: FxHashMap<InstanceId, i32> = FxHashMap::default();
        let expected = self
            .expected
            .iter_mut()
            .flat_map(|expected| expected.drain(..));
        for node in expected.filter_map(|id| Gd::<CollisionShape3D>::try_from_instance_id(id).ok())
        {
            if let Some((shape, parent)) = node.get_shape().zip(node.get_parent()) {
                *counts.entry(parent.instance_id()).or_default() += 1;
                if shape.clone().try_cast::<ConcavePolygonShape3D>().is_ok()
                    || shape.clone().try_cast::<HeightMapShape3D>().is_ok()
                {
                    let server = &*PhysicsServer3D::singleton();
                    (self.shapes).get(server, shape.get_rid(), || Origin::Resource(shape.clone()));
                }
            }
        }
        for (id, _) in counts.into_iter().filter(|(_, count)| *count > FEW_SHAPES) {
            if let Some(body) =
                super::node::<PhysicsBody3D>(id).filter(|body| body.is_inside_tree())
                && let Some(Placement { stretch, .. }) = Placement::of_node(&body)
            {
                self.read_large(ShapeOwner::body(body.get_rid(), Some(id)), stretch);
            }
        }
    }
}
