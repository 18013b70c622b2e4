//! Finds what each empty hand would grab.

use glam::Vec3;
use godot::prelude::*;
use heft_core::geometry::{Collider, nearest_to_point};
use heft_core::grip::MAX_HANDS;

use super::Holding;
use super::hand::Hand;
use super::hold::{Hold, grabbable, is_available};
use super::points::GrabPoints;
use crate::engine::{Found, Search, space_of};
use crate::world::{BodyHandle, World};

/// The body already hovered counts as this much nearer, so that a trembling hand does not flicker.
const HYSTERESIS: f32 = 0.005;
/// A line of sight stops this short, so that the shelf a body stands on does not block it.
const SIGHT_MARGIN: f32 = 0.003;

/// Memory that the hands share.
#[derive(Default)]
pub(super) struct HoverQuery {
    found: Vec<Found>,

    collider: Collider,
}

impl Holding {
    pub fn update_hovers(&mut self, world: &mut World) {
        for hand in self.hands.iter_mut().filter(|hand| hand.held.is_none()) {
            let looks = hand.is_able(false) && !hand.tracker.model.is_unconfirmed();
            let best = looks.then(|| self.hover.best(hand, &self.holds, &self.points, world));
            hand.hover(best.flatten(), &mut world.events);
        }
    }
}

impl HoverQuery {
    fn best(
        &mut self,
        hand: &Hand,
        holds: &[Hold],
        points: &GrabPoints,
        world: &mut World,
    ) -> Option<InstanceId> {
        let (center, space) = (
            hand.tracker.model.latest().translation,
            space_of(hand.tracker.node.get()?),
        );
        let mut found = std::mem::take(&mut self.found);
        found.clear();
        let search = Search::bodies(space, hand.profile.mask, &[]);
        world
            .physics
            .overlaps(search, center, hand.profile.grab_radius, &mut found);
        let mut best: Option<(f32, InstanceId)> = None;
        for shapes in found.chunk_by(|a, b| a.rid == b.rid) {
            let is_free = |body: &BodyHandle| {
                let is_full = |hold: &Hold| hold.body == *body && hold.holders.len() == MAX_HANDS;
                is_available(*body, world) && !holds.iter().any(is_full)
            };
            let Some(touched) = shapes[0].node.and_then(|id| world.bodies.find(id)) else {
                continue;
            };
            // A frozen child is a place to hold its parent by.
            let whole =
                std::iter::successors(Some(touched), |part| world.welds.parent_of(part.id)).last();
            let Some(body) = whole.filter(is_free) else {
                continue;
            };
            let Some((distance, touch)) =
                self.measure(hand, [body, touched], shapes, points, world)
            else {
                continue;
            };
            let rank = distance
                - if hand.hovered == Some(body.id) {
                    HYSTERESIS
                } else {
                    0.0
                };
            if best.is_none_or(|(best, _)| rank < best)
                && is_in_sight(hand, [center, touch], touched, space, world)
            {
                best = Some((rank, body.id));
            }
        }
        self.found = found;
        best.map(|(_, id)| id)
    }

    /// How far the hand is from a place where it may hold the body, and the body's nearest point.
    fn measure(
        &mut self,
        hand: &Hand,
        [body, touched]: [BodyHandle; 2],
        shapes: &[Found],
        points: &GrabPoints,
        world: &mut World,
    ) -> Option<(f32, Vec3)> {
        let (pose, radius) = (hand.tracker.model.latest(), hand.profile.grab_radius);
        let placement = world.bodies.placement(touched)?;
        self.collider.clear();
        world
            .physics
            .read_found(shapes, placement.stretch, &mut self.collider);
        let gap = nearest_to_point(pose.translation, &self.collider, &placement.pose, radius)?;
        let touch = pose.translation - gap.normal * (gap.distance - SIGHT_MARGIN).max(0.0);
        let distance = match grabbable(body, world)? {
            (node, profile) if profile.points_only => points.nearest(node, hand, &pose, None)?.1,
            _ => gap.distance,
        };
        (distance <= radius).then_some((distance, touch))
    }
}

/// Whether nothing that would stop the body stands between it and the hand, but for the player.
fn is_in_sight(
    hand: &Hand,
    [from, to]: [Vec3; 2],
    body: BodyHandle,
    space: Rid,
    world: &mut World,
) -> bool {
    let mask = world
        .bodies
        .node(body)
        .map_or(0, |node| node.get_collision_mask());
    let mut is_clear = |exclude: &[Rid]| {
        (world.physics)
            .ray(Search::bodies(space, mask, exclude), from, to)
            .is_none()
    };
    is_clear(&[body.rid]) || {
        let player = hand.tracker.player_bodies(&world.rigs);
        let exclude: Vec<Rid> = player
            .iter()
            .map(|part| part.get_rid())
            .chain([body.rid])
            .collect();
        !player.is_empty() && is_clear(&exclude)
    }
}
