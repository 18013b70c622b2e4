//! Finds what each empty hand would grab.

use glam::Vec3;
use godot::prelude::*;
use heft_core::geometry::{Collider, nearest};
use heft_core::grip::MAX_HANDS;
use heft_core::math::Pose;

use super::grabbable::Grabbable;
use super::hand::Hand;
use super::hold::Hold;
use crate::engine::convert::Placement;
use crate::engine::{Found, Physics, Search, space_of};
use crate::runtime::Runtime;

/// The body already hovered counts as this much nearer, so that a trembling hand does not flicker.
const LOYALTY: f32 = 0.005;
/// A line of sight stops this short, so that the shelf a body stands on does not block it.
const SIGHT_MARGIN: f32 = 0.003;

#[derive(Default)]
pub(super) struct Scout {
    found: Vec<Found>,
    fingertip: Collider,
    collider: Collider,
}

impl Runtime {
    pub fn update_hovers(&mut self) {
        let holding = &mut self.holding;
        for hand in super::present(&mut holding.hands).filter(|hand| hand.held.is_none()) {
            let looks = hand.is_able(false) && !hand.follower.model.is_unconfirmed();
            let best = looks.then(|| {
                holding
                    .scout
                    .look(hand, &holding.holds, &mut self.physics, self.paused)
            });
            hand.hover(best.flatten());
        }
    }
}

impl Scout {
    fn look(
        &mut self,
        hand: &Hand,
        holds: &[Hold],
        physics: &mut Physics,
        paused: bool,
    ) -> Option<InstanceId> {
        let (radius, mask) = (
            hand.node.bind().grab_radius.get(),
            hand.node.bind().collision_mask.get(),
        );
        let (pose, space) = (hand.follower.model.latest(), space_of(&hand.node));
        let mut found = std::mem::take(&mut self.found);
        found.clear();
        physics.overlaps(
            Search::bodies(space, mask, &[]),
            pose.translation,
            radius,
            &mut found,
        );
        let mut best: Option<(f32, InstanceId)> = None;
        for shapes in found.chunk_by(|a, b| a.rid == b.rid) {
            let Some(body) = shapes[0].node.and_then(Grabbable::find) else {
                continue;
            };
            let id = body.node.instance_id();
            let full = holds
                .iter()
                .any(|hold| hold.id == id && hold.holders.len() == MAX_HANDS);
            if full || !body.is_available(paused) {
                continue;
            }
            let Some((distance, touch)) = self.reach(hand, &pose, radius, &body, shapes, physics)
            else {
                continue;
            };
            let rank = distance
                - if hand.hovered == Some(id) {
                    LOYALTY
                } else {
                    0.0
                };
            if best.is_none_or(|(best, _)| rank < best)
                && is_in_sight(hand, pose.translation, touch, &body, space, physics)
            {
                best = Some((rank, id));
            }
        }
        self.found = found;
        best.map(|(_, id)| id)
    }

    /// How far the hand is from a place where it may hold the body, and the body's nearest point.
    fn reach(
        &mut self,
        hand: &Hand,
        pose: &Pose,
        radius: f32,
        body: &Grabbable,
        shapes: &[Found],
        physics: &mut Physics,
    ) -> Option<(f32, Vec3)> {
        let placement = Placement::of_node(&body.node)?;
        self.collider.clear();
        physics.read_found(shapes, placement.stretch, &mut self.collider);
        self.fingertip.clear();
        self.fingertip.add_hull([Vec3::ZERO], 0.0);
        let gap = nearest(
            &self.fingertip,
            pose,
            &self.collider,
            &placement.pose,
            radius,
        )?;
        let touch = pose.translation - gap.normal * (gap.distance - SIGHT_MARGIN).max(0.0);
        let distance = match body.settings().points_only {
            true => body.nearest_point(pose, hand.is_left(), None)?.1,
            false => gap.distance,
        };
        (distance <= radius).then_some((distance, touch))
    }
}

/// Whether nothing that would stop the body stands between it and the hand, but for the player.
fn is_in_sight(
    hand: &Hand,
    from: Vec3,
    to: Vec3,
    body: &Grabbable,
    space: Rid,
    physics: &mut Physics,
) -> bool {
    let (mask, own) = (body.node.get_collision_mask(), body.rid);
    let mut is_clear = |exclude: &[Rid]| {
        physics
            .ray(Search::bodies(space, mask, exclude), from, to)
            .is_none()
    };
    is_clear(&[own]) || {
        let player = hand.follower.player_bodies();
        !player.is_empty()
            && is_clear(
                &player
                    .iter()
                    .map(|body| body.get_rid())
                    .chain([own])
                    .collect::<Vec<_>>(),
            )
    }
}
