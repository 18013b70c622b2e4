//! What a mechanism was built into, and so must not collide with.

use glam::Vec3;
use godot::classes::{CharacterBody3D, PhysicsBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use heft_core::dynamics::{Role, Scene};
use heft_core::geometry::Collider;
use heft_core::mechanism::{MechanismSettings, is_housing};

use crate::engine::convert::Placement;
use crate::engine::{self, Physics, Search, are_excepted, space_of};

/// Its collision exceptions are taken back when it is dropped.
pub(super) struct Housing {
    body: (InstanceId, Rid),
    members: Vec<(Option<InstanceId>, Rid)>,
}

impl Housing {
    /// `rest` is the body's global placement at value 0. Call it in a tick.
    pub fn find(
        body: &Gd<RigidBody3D>,
        rest: &Placement,
        settings: &MechanismSettings,
        physics: &mut Physics,
    ) -> Self {
        let (id, rid) = (body.instance_id(), body.get_rid());
        let mut housing = Self {
            body: (id, rid),
            members: Vec::new(),
        };
        let below = body
            .find_children_ex("*")
            .type_("StaticBody3D")
            .owned(false)
            .done();
        let family = engine::ancestors(body).chain(below.iter_shared());
        for relative in family.filter_map(|node| node.try_cast::<PhysicsBody3D>().ok()) {
            if !are_excepted(Some(id), Some(relative.instance_id())) {
                housing.add(Some(relative.instance_id()), relative.get_rid());
            }
        }

        let (collider, scene) = (&mut Collider::default(), &mut Scene::default());
        physics.read_collider(&body.clone().upcast(), rest.stretch, collider);
        let exclude = [rid];
        let search = Search::bodies(space_of(body), body.get_collision_mask(), &exclude);
        physics.gather(
            search,
            id,
            rest.pose.translation,
            collider.reach(Vec3::ZERO),
            1.0,
            scene,
        );
        for other in scene
            .bodies()
            .iter()
            .filter(|other| other.role == Role::Fixed)
        {
            let other_rid = Rid::new(other.id);
            let node = InstanceId::try_from_i64(
                PhysicsServer3D::singleton().body_get_object_instance_id(other_rid) as i64,
            );
            let is_passing_by = node.and_then(engine::node::<CharacterBody3D>).is_some();
            if !is_passing_by
                && is_housing(
                    settings,
                    (collider, &rest.pose),
                    (&other.collider, &other.pose),
                )
            {
                housing.add(node, other_rid);
            }
        }
        housing
    }

    /// Lists the members that still exist.
    pub fn members(&mut self) -> impl Iterator<Item = Rid> {
        let freed = self.members.extract_if(.., |(node, _)| {
            node.is_some_and(|node| !node.lookup_validity())
        });
        freed.for_each(|(_, rid)| {
            PhysicsServer3D::singleton().body_remove_collision_exception(self.body.1, rid)
        });
        self.members.iter().map(|(_, rid)| *rid)
    }

    fn add(&mut self, node: Option<InstanceId>, rid: Rid) {
        PhysicsServer3D::singleton().body_add_collision_exception(self.body.1, rid);
        self.members.push((node, rid));
    }
}

impl Drop for Housing {
    fn drop(&mut self) {
        let (node, body) = self.body;
        for (_, rid) in self.members.iter().filter(|_| node.lookup_validity()) {
            PhysicsServer3D::singleton().body_remove_collision_exception(body, *rid);
        }
    }
}
