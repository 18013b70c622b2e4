//! A recalled pearl on its way to a node.

use godot::prelude::*;
use heft_core::field::{Item, Recall, RecallProgress};

use super::claim::describe;
use crate::engine::{self, Placement, Search};
use crate::world::{BodyHandle, World};

pub(super) struct Homing {
    pub target: InstanceId,
    recall: Recall,
    item: Item,
    has_started: bool,
}

impl Homing {
    pub fn new(target: InstanceId) -> Self {
        Self {
            target,
            recall: Recall::default(),
            item: Item::default(),
            has_started: false,
        }
    }

    /// Whether the pearl has arrived. `None` if it never can.
    pub fn fly(&mut self, body: BodyHandle, world: &mut World) -> Option<bool> {
        let node = world
            .bodies
            .node(body)
            .filter(|node| !node.is_freeze_enabled())?;
        let (space, mask) = (engine::space_of(node), node.get_collision_mask());
        let target = engine::node::<Node3D>(self.target)
            .filter(|target| engine::space_of(target) == space)?;
        let goal = Placement::of_node(&target)?.pose.translation;
        let rigid = world.read(body)?;
        if !std::mem::replace(&mut self.has_started, true) {
            let mut passed = world
                .rigs
                .player_bodies(&target, world.rigs.rig_of(&target).as_ref());
            passed.extend(target.try_cast().ok());
            world.pass_through(body, &passed);
        }
        let from = self.recall.follow(goal);
        describe(body, &rigid, &mut self.item, world)?;
        match self.recall.step(&self.item, from, world.dt()) {
            RecallProgress::Flying => {
                world.submit(body, rigid)?.1.drive = Some(Recall::drive(&self.item, [from, goal]));
                Some(false)
            }
            RecallProgress::Stalled => {
                let own = [body.rid];
                let wanted = self
                    .item
                    .pose
                    .append_translation(goal - self.item.grip_position());
                let search = Search::bodies(space, mask, &own);
                let pose =
                    world.find_free_pose(search, body.id, &self.item.collider, &wanted, None)?;
                let node = || world.bodies.node(body).cloned();
                node()?.set_global_transform(rigid.placement.at(pose).transform());
                node()?.force_update_transform();
                node()?.reset_physics_interpolation();
                Some(true)
            }
            RecallProgress::Arrived => Some(true),
        }
    }
}
