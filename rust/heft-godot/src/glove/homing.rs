//! A recalled pearl on its way to a node.

use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::prelude::*;
use heft_core::field::{Item, Recall, RecallProgress};

use super::Tools;
use super::body::describe;
use crate::engine::convert::Placement;
use crate::engine::{self, Follower, Rigid, Search};

/// A target that goes this far in a tick has been put there.
const TELEPORT_DISTANCE: f32 = 1.0;

pub struct Homing {
    pub target: InstanceId,
    recall: Recall,
    item: Item,
    /// Where the target was in the last tick.
    last_seen: Option<Vec3>,
}

impl Homing {
    pub fn new(target: InstanceId) -> Self {
        Self {
            target,
            recall: Recall::default(),
            item: Item::default(),
            last_seen: None,
        }
    }

    /// Whether the pearl has arrived. `None` if it never can.
    pub fn fly(&mut self, body: &Gd<RigidBody3D>, tools: &mut Tools) -> Option<bool> {
        let (space, dt) = (engine::space_of(body), tools.clock.dt());
        let target = engine::node::<Node3D>(self.target)
            .filter(|target| engine::space_of(target) == space)?;
        let goal = Placement::of_node(&target)?.pose.translation;
        let rigid = Rigid::read(body.get_rid())
            .filter(|rigid| !tools.movers.has(rigid.rid) && !body.is_freeze_enabled())?;
        if self.last_seen.is_none() {
            let mut passed = Follower::new(target.clone(), tools.clock).player_bodies();
            passed.extend(target.try_cast().ok());
            tools.releases.take(body, &passed);
        }
        let from = self
            .last_seen
            .replace(goal)
            .filter(|from| from.distance(goal) < TELEPORT_DISTANCE)
            .unwrap_or(goal);
        describe(body, &rigid, tools.physics, &mut self.item);
        match self.recall.step(&self.item, from, dt) {
            RecallProgress::Flying => {
                let (_, mover) = tools
                    .movers
                    .add_rigid(tools.physics, body, space, rigid, dt);
                mover.drive = Some(Recall::drive(&self.item, [from, goal]));
                Some(false)
            }
            RecallProgress::Stalled => {
                let own = [rigid.rid];
                let search = Search::bodies(space, body.get_collision_mask(), &own);
                let wanted = self
                    .item
                    .pose
                    .append_translation(goal - self.item.grip_position());
                let room = tools.physics.find_free_pose(
                    search,
                    body.instance_id(),
                    &self.item.collider,
                    &wanted,
                    None,
                )?;
                body.clone()
                    .set_global_transform(rigid.placement.at(room).transform());
                body.clone().force_update_transform();
                body.clone().reset_physics_interpolation();
                Some(true)
            }
            RecallProgress::Arrived => Some(true),
        }
    }
}
