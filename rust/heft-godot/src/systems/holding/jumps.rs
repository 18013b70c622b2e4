//! Carries a held body over a teleport or a jump in tracking.

use godot::prelude::*;
use heft_core::geometry::{Path, free_share};
use heft_core::grip::PerHand;
use heft_core::math::Pose;
use heft_core::tracking::Jump;

use super::Holding;
use super::hand::Hand;
use super::hold::{Hold, motions};
use crate::engine::{Rigid, Search, server};
use crate::world::{BodyHandle, Surroundings, World};

impl Holding {
    /// Call in every tick, so that a jump during a pause is acted on afterwards.
    pub fn note_jumps(&mut self, world: &mut World) {
        for index in 0..self.holds.len() {
            if let Some(hand) = self.holds[index]
                .hands(&self.hands)
                .and_then(|hands| teleported_alone(&hands))
            {
                self.drop_held(hand, world);
            }
        }
        let stopped = (!world.is_stepping()).then_some(Jump::Tracking);
        for hold in &mut self.holds {
            let jumps = hold
                .hands(&self.hands)
                .map(|hands| motions(&hands).map(|motion| motion.jump));
            hold.state.jump =
                (jumps.into_iter().flatten()).fold(hold.state.jump.max(stopped), Option::max);
        }
    }
}

/// A body cannot go with one of its two holders and stay with the other.
fn teleported_alone(hands: &PerHand<&Hand>) -> Option<InstanceId> {
    let [first, second] = motions(hands).map(|motion| motion.jump == Some(Jump::Teleport));
    (first != second).then(|| hands[usize::from(second)].id())
}

/// Moves the body by `delta` at once, as far as there is room, with no speed added.
pub(super) fn carry(
    hold: &mut Hold,
    hand: &Hand,
    rigid: Rigid,
    (jump, delta): (Jump, Pose),
    world: &mut World,
) -> Option<Rigid> {
    let (body, start) = (hold.body, rigid.placement.pose);
    let wanted = Pose::from_parts(
        delta.transform_point(start.translation),
        (delta.rotation * start.rotation).normalize(),
    );
    let (exclude, mask) = ([body.rid], world.bodies.node(body)?.get_collision_mask());
    let collider = world.collider(body, rigid.placement.stretch)?;
    let search = Search::bodies(server::space(body.rid), mask, &exclude);
    let pose = match jump {
        Jump::Teleport => {
            let player = hand.tracker.player_at(wanted.translation.y);
            world
                .find_free_pose(search, body.id, &collider, &wanted, player)
                .unwrap_or(start)
        }
        Jump::Tracking => {
            let path = Path::between(start, wanted, rigid.center);
            path.at(free_share_of(body, &rigid, &path, world)?)
        }
    };
    hold.state.turn(delta.rotation);
    Rigid::teleport(
        body.rid,
        &rigid.placement.at(pose),
        rigid.velocity.rotated(delta.rotation),
    );
    world.read(body)
}

/// The share of a path that a body can go among the things that stand around it.
pub(super) fn free_share_of(
    body: BodyHandle,
    rigid: &Rigid,
    path: &Path,
    world: &mut World,
) -> Option<f32> {
    let (exclude, mask) = ([body.rid], world.bodies.node(body)?.get_collision_mask());
    let collider = world.collider(body, rigid.placement.stretch)?;
    let search = Search::bodies(server::space(body.rid), mask, &exclude);
    let around = Surroundings::of(search, body.id, path.bounding_sphere(&collider), world);
    Some(free_share(&collider, path, around.obstacles()))
}
