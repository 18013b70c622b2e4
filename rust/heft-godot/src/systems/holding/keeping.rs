//! A hand that keeps what a wall has stopped, and gets it back.

use heft_core::grip::PerHand;

use super::hand::Hand;
use super::hold::Hold;
use crate::world::World;

const TICKS_BETWEEN_CHECKS: u64 = 16;

/// Whether a hold that would break lasts instead. What is anchored or too heavy could never follow.
pub(super) fn is_kept(hold: &Hold, hands: &PerHand<&Hand>, world: &World) -> bool {
    let mass = world
        .assemblies
        .of(hold.body.id)
        .map_or(world.mass_of(hold.body), |assembly| assembly.mass);
    let gravity = hold
        .key
        .and_then(|key| world.solver.body(key))
        .map_or(0.0, |body| body.gravity.length());
    // Two hands that are only pulled apart leave the body where they would have it.
    let grip = hold.state.grasp.grip();
    let lag = hold.state.target().map_or(0.0, |target| {
        target
            .transform_point(grip)
            .distance(hold.state.pose.transform_point(grip))
    });
    hands.iter().all(|hand| hand.profile.keeps_when_blocked)
        && hold.has_been_free
        && !hold.state.is_anchored
        && mass * gravity < hold.strength(hands).force
        && lag > hold.state.settings.break_distance / 2.0
}

/// What is behind bars must not jump through them, so a body is kept only once it could reach its player.
pub(super) fn check_freedom(hold: &mut Hold, hand: &Hand, world: &mut World) -> Option<()> {
    let is_due = hold.key.is_none() || world.physics.tick.is_multiple_of(TICKS_BETWEEN_CHECKS);
    (hand.profile.keeps_when_blocked && hold.is_driven() && !hold.has_been_free && is_due)
        .then_some(())?;
    let load = world.load_of(hold.body)?;
    let neck = world
        .player_of(hand.tracker.rig_id())
        .map(|player| player.neck);
    hold.has_been_free = neck
        .or_else(|| hand.tracker.player_at(load.pose.translation.y))
        .is_none_or(|neck| world.can_pass_to(&load, neck));
    Some(())
}

/// Puts the body at the free place nearest to its hand that its player can see, if that is much nearer.
pub(super) fn bring_back(hold: &mut Hold, hand: &Hand, world: &mut World) -> Option<()> {
    let (load, wanted) = (world.load_of(hold.body)?, hold.state.target()?);
    let neck = world
        .player_of(hand.tracker.rig_id())
        .map(|player| player.neck.with_y(wanted.translation.y.min(player.neck.y)));
    let free = world.find_room_for(
        &load,
        &wanted,
        neck.or_else(|| hand.tracker.player_at(wanted.translation.y)),
    )?;
    let gap = |pose: &heft_core::math::Pose| {
        pose.transform_point(hold.state.grasp.grip())
            .distance(wanted.transform_point(hold.state.grasp.grip()))
    };
    (gap(&free) < gap(&load.pose) / 2.0).then(|| {
        hold.state.pose = free;
        world.put(load, free, glam::Quat::IDENTITY);
    })
}
