//! What a glove's wearer stands on, which it must not move.

use glam::Vec3;
use godot::classes::{CharacterBody3D, PhysicsBody3D, RigidBody3D};
use godot::prelude::*;
use heft_core::field::FieldMode;

use super::carrier::Carrier;
use crate::engine::convert::vec3;
use crate::engine::xr::world_scale;
use crate::engine::{self, Physics, Search};
use crate::world::{Tracker, World};

/// A character's origin may be as high as its head.
const LEG_LENGTH: f32 = 2.5;
/// Low enough to miss most things that merely lie at the player's feet.
const SOLE_HEIGHT: f32 = 0.02;
/// Each costs a ray, and a player seldom stands on more things at once.
const DEEPEST_STACK: usize = 4;

/// The cosine of the steepest face, 73°, that can bear any of the player's weight.
const MIN_FLOOR_SLOPE: f32 = 0.3;

/// Finds what the player stands on, and drops cargo that would lift them.
pub(super) fn update(carrier: &mut Carrier, tracker: &Tracker, world: &mut World) {
    carrier.wearer = tracker.id();
    let is_seeking = carrier.field.mode() == FieldMode::Push || carrier.field.is_taking();
    if !is_seeking && carrier.companions.is_empty() {
        return;
    }
    let player = carrier
        .companions
        .iter()
        .filter(|body| body.instance_id_unchecked() != carrier.id);
    let player = player.filter(|body| body.is_instance_valid() && body.is_inside_tree());
    find_stack(
        tracker,
        player.clone(),
        carrier.space,
        &mut world.physics,
        &mut carrier.footing,
    );
    // Cargo passes through the player, but could lift them on something that rests on it.
    let is_claimed = |rid: &&Rid| carrier.claims.contains_key(&rid.to_u64());
    for rid in carrier
        .footing
        .iter()
        .skip_while(is_claimed)
        .filter(is_claimed)
    {
        carrier.field.remove(rid.to_u64());
    }
    if is_seeking {
        add_floors(player, &mut carrier.footing);
    }
    carrier.apply_events(world);
}

/// Fills `stack` with the rigid bodies under the player, from the top down.
fn find_stack<'a>(
    tracker: &Tracker,
    player: impl Iterator<Item = &'a Gd<PhysicsBody3D>> + Clone,
    space: Rid,
    physics: &mut Physics,
    stack: &mut Vec<Rid>,
) {
    let by_rig = tracker
        .rig()
        .and_then(|rig| tracker.player_at(rig.get_global_position().y));
    stack.clear();
    let Some(feet) = by_rig.or_else(|| {
        player
            .clone()
            .next()
            .map(|body| vec3(body.get_global_position()))
    }) else {
        return;
    };
    stack.extend(player.map(|body| body.get_rid()));
    let own = stack.len();
    let up = Vec3::Y * world_scale();
    let (from, to) = (feet + up * SOLE_HEIGHT, feet - up * LEG_LENGTH);
    while stack.len() < own + DEEPEST_STACK
        && let Some((hit, _)) = physics.ray(Search::bodies(space, u32::MAX, stack), from, to)
        && hit.node.and_then(engine::node::<RigidBody3D>).is_some()
    {
        stack.push(hit.rid);
    }
    stack.drain(..own);
}

/// Adds the floors that the player's characters touch, which a ray misses at an edge.
fn add_floors<'a>(player: impl Iterator<Item = &'a Gd<PhysicsBody3D>>, floors: &mut Vec<Rid>) {
    for character in player.filter_map(|body| body.clone().try_cast::<CharacterBody3D>().ok()) {
        let up = character.get_up_direction();
        for index in 0..character.get_slide_collision_count() {
            let floor = character
                .get_slide_collision(index)
                .filter(|hit| hit.get_normal().dot(up) > MIN_FLOOR_SLOPE);
            floors.extend(floor.map(|hit| hit.get_collider_rid()));
        }
    }
}
