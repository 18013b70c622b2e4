//! Carries what is held over a teleport or a jump in tracking.

use godot::prelude::*;
use heft_core::grip::PerHand;
use heft_core::tracking::Jump;

use super::Holding;
use super::hand::Hand;
use super::hold::{Hold, motions};
use crate::world::World;

/// What is this many times too heavy to lift can still be dragged, and so comes along.
const DRAGGED_WEIGHTS: f32 = 2.0;
/// A jump that takes a hand further than this from something anchored would wrench at it.
const LONGEST_ANCHORED_JUMP: f32 = 0.1;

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

    /// Lets go of what a jump has left behind, and carries the rest.
    pub(super) fn follow_jumps(&mut self, world: &mut World) {
        let (mut left_behind, mut carried) = (Vec::new(), Vec::new());
        for index in 0..self.holds.len() {
            let hold = &self.holds[index];
            let Some(hands) = hold
                .hands(&self.hands)
                .filter(|_| hold.state.jump.is_some())
            else {
                continue;
            };
            let on_assembly = |other: &&Hold| {
                other.body == hold.body || world.assemblies.are_joined(other.body.id, hold.body.id)
            };
            let force = (self.holds.iter().filter(on_assembly))
                .filter_map(|hold| Some(hold.strength(&hold.hands(&self.hands)?).force))
                .sum();
            if follow_jump(&mut self.holds[index], &hands, force, &mut carried, world)
                == Some(false)
            {
                left_behind.push(self.holds[index].body.id);
            }
        }
        left_behind
            .into_iter()
            .for_each(|body| self.take_from_hands(body, world));
    }
}

/// A body cannot go with one of its two holders and stay with the other.
fn teleported_alone(hands: &PerHand<&Hand>) -> Option<InstanceId> {
    let [first, second] = motions(hands).map(|motion| motion.jump == Some(Jump::Teleport));
    (first != second).then(|| hands[usize::from(second)].id())
}

/// Returns whether the hold lasts. `force` is that of all hands on the assembly, and `carried` are
/// the held bodies whose assemblies have been moved already.
pub(super) fn follow_jump(
    hold: &mut Hold,
    hands: &PerHand<&Hand>,
    force: f32,
    carried: &mut Vec<InstanceId>,
    world: &mut World,
) -> Option<bool> {
    let (id, rigid) = (hold.body.id, world.read(hold.body)?);
    let (jump, delta) = hold
        .state
        .take_jump(&motions(hands), &rigid.placement.pose)?;
    let assembly = world.assemblies.of(id);
    let is_guided = !hold.is_driven();
    if assembly.map_or(is_guided, |assembly| assembly.is_anchored) {
        let grip = rigid
            .placement
            .pose
            .transform_point(hold.state.grasp.grip());
        return Some(
            assembly.is_none()
                || jump == Jump::Tracking
                || delta.transform_point(grip).distance(grip) < LONGEST_ANCHORED_JUMP,
        );
    }
    let mass = assembly.map_or(rigid.mass.mass, |assembly| assembly.mass / DRAGGED_WEIGHTS);
    let is_light = hold.profile.coupling().is_spring() || mass * rigid.gravity.length() < force;
    if is_light && !(is_guided && jump == Jump::Tracking) {
        hold.state.turn(delta.rotation);
        if carried
            .iter()
            .all(|other| !world.assemblies.are_joined(*other, id))
        {
            carried.push(id);
            let load = world.load_of(hold.body)?;
            world.carry(load, (jump, delta), |height| {
                hands[0].tracker.player_at(height)
            });
        }
    }
    Some(true)
}
