//! What a mechanism was built into, and so must not collide with.

use glam::Vec3;
use godot::classes::{CharacterBody3D, PhysicsBody3D};
use godot::prelude::*;
use heft_core::dynamics::Role;
use heft_core::mechanism::{MechanismSettings, is_housing};

use crate::engine::{self, Placement, Search, server, space_of};
use crate::world::{BodyHandle, ExceptionReason, Override, Surroundings, World};

/// Its members are exceptions among the body's overrides.
#[derive(Default)]
pub(super) struct Housing {
    is_found: bool,
}

impl Housing {
    /// Lets the body pass through its housing in this tick. `rest` is its placement at value 0.
    pub fn exempt(
        &mut self,
        body: BodyHandle,
        rest: &Placement,
        settings: &MechanismSettings,
        world: &mut World,
    ) -> Option<()> {
        if !std::mem::replace(&mut self.is_found, true) {
            find(body, rest, settings, world);
        }
        let overrides = &mut world.bodies.get_mut(body)?.overrides;
        overrides.clear(|member| matches!(member, Override::Exception { node: Some(node), .. } if !node.lookup_validity()));
        Some(())
    }

    pub fn forget(&mut self, body: BodyHandle, world: &mut World) {
        self.is_found = false;
        (world.bodies).give_back(body, |borrowed| {
            borrowed.is_exception(ExceptionReason::Housing)
        });
    }
}

fn find(
    body: BodyHandle,
    rest: &Placement,
    settings: &MechanismSettings,
    world: &mut World,
) -> Option<()> {
    let node = world.bodies.node(body)?.clone();
    let below = node
        .find_children_ex("*")
        .type_("StaticBody3D")
        .owned(false)
        .done();
    let family = engine::ancestors(&node).chain(below.iter_shared());
    for relative in family.filter_map(|node| node.try_cast::<PhysicsBody3D>().ok()) {
        world.except(
            body,
            relative.get_rid(),
            Some(relative.instance_id()),
            ExceptionReason::Housing,
        );
    }

    let collider = world.collider(body, rest.stretch)?;
    let exclude = [body.rid];
    let search = Search::bodies(space_of(&node), node.get_collision_mask(), &exclude);
    let around = Surroundings::of(
        search,
        body.id,
        (rest.pose.translation, collider.reach(Vec3::ZERO)),
        world,
    );
    for other in around
        .bodies()
        .iter()
        .filter(|other| other.role == Role::Fixed)
    {
        let rid = Rid::new(other.id);
        let node = server::node_of(rid);
        let is_passing_by = node.and_then(engine::node::<CharacterBody3D>).is_some();
        if !is_passing_by
            && is_housing(
                settings,
                (&collider, &rest.pose),
                (&other.collider, &other.pose),
            )
        {
            world.except(body, rid, node, ExceptionReason::Housing);
        }
    }
    Some(())
}
