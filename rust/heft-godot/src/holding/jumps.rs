//! Carries a held body over a teleport or a jump in tracking.

use godot::prelude::*;
use heft_core::dynamics::Scene;
use heft_core::geometry::{Collider, Path, free_share};
use heft_core::grip::PerHand;
use heft_core::math::{Pose, Velocity};
use heft_core::tracking::Jump;

use super::hand::Hand;
use super::hold::{Hold, motions};
use crate::engine::{Physics, Rigid, Search};
use crate::runtime::Runtime;

impl Runtime {
    /// Call in every tick, so that a jump during a pause is acted on afterwards.
    pub fn note_hand_jumps(&mut self) {
        for index in 0..self.holding.holds.len() {
            let hands = self.holding.holds[index].hands(&self.holding.hands);
            if let Some(hand) = hands.and_then(|hands| teleported_alone(&hands)) {
                self.drop_held(hand);
            }
        }
        let stopped = (!self.is_stepping()).then_some(Jump::Tracking);
        for hold in &mut self.holding.holds {
            let jumps = hold
                .hands(&self.holding.hands)
                .map(|hands| motions(&hands).map(|motion| motion.jump));
            hold.jump = jumps
                .into_iter()
                .flatten()
                .fold(hold.jump.max(stopped), Option::max);
        }
    }
}

/// A body cannot go with one of its two holders and stay with the other.
fn teleported_alone(hands: &PerHand<&Hand>) -> Option<InstanceId> {
    let [first, second] = motions(hands).map(|motion| motion.jump == Some(Jump::Teleport));
    (first != second).then(|| hands[usize::from(second)].id)
}

/// Moves the body by `delta` at once, as far as there is room, with no speed added.
pub(super) fn carry(
    hold: &mut Hold,
    hands: &PerHand<&Hand>,
    rigid: Rigid,
    delta: Pose,
    jump: Jump,
    physics: &mut Physics,
) -> Option<Rigid> {
    let (node, start) = (&hold.body.node, rigid.placement.pose);
    let wanted = Pose::from_parts(
        delta.transform_point(start.translation),
        (delta.rotation * start.rotation).normalize(),
    );
    let collider = &mut Collider::default();
    physics.read_collider(&node.clone().upcast(), rigid.placement.stretch, collider);
    let exclude = [rigid.rid];
    let search = Search::bodies(hold.space, node.get_collision_mask(), &exclude);
    let pose = match jump {
        Jump::Teleport => {
            let player = hands[0].follower.player_at(wanted.translation.y);
            physics
                .find_free_pose(search, hold.id, collider, &wanted, player)
                .unwrap_or(start)
        }
        Jump::Tracking => {
            let (path, scene) = (
                Path::between(start, wanted, rigid.center),
                &mut Scene::default(),
            );
            let radius = collider.reach(rigid.center) + path.step.linear.length();
            physics.gather(
                search,
                hold.id,
                start.transform_point(rigid.center),
                radius,
                1.0,
                scene,
            );
            let obstacles = (scene.bodies().iter()).map(|other| (&other.collider, other.pose));
            path.at(free_share(collider, &path, obstacles))
        }
    };
    let turn = |velocity: Velocity| velocity.rotated(delta.rotation);
    (hold.last.velocity, hold.last.rig_velocity) =
        (turn(hold.last.velocity), turn(hold.last.rig_velocity));
    Rigid::teleport(rigid.rid, &rigid.placement.at(pose), turn(rigid.velocity));
    Rigid::read(rigid.rid)
}
