//! Finds what each empty hand would grab.

use glam::Vec3;
use godot::prelude::*;
use heft_core::geometry::{Collider, nearest_to_point};
use heft_core::grip::MAX_HANDS;

use super::Holding;
use super::climbing::Climbables;
use super::hand::Hand;
use super::hold::{Hold, grabbable, is_available};
use super::points::GrabPoints;
use crate::engine::{Found, Placement, Search, server, space_of};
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
        for hand in self.hands.iter_mut().filter(|hand| hand.is_empty()) {
            let looks = hand.is_able(false) && !hand.tracker.model.is_unconfirmed();
            let best = looks.then(|| self.hover.best(hand, &self.holds, &self.points, world));
            hand.hover(best.flatten(), &mut world.events);
            let may_climb = looks && hand.hovered.is_none() && !self.climbables.is_empty();
            hand.near_hold = may_climb
                .then(|| self.hover.nearest_hold(hand, &self.climbables, world))
                .flatten();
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
            .overlaps(search, center, hand.reach(), &mut found);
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
                && self.is_reachable([center, touch], touched, world)
            {
                best = Some((rank, body.id));
            }
        }
        self.found = found;
        best.map(|(_, id)| id)
    }

    /// The point nearest to a hand that has sunk into a table may be hidden, where the body is not.
    fn is_reachable(&self, [hand, touch]: [Vec3; 2], body: BodyHandle, world: &mut World) -> bool {
        let middle = world
            .bodies
            .placement(body)
            .zip(self.collider.bounds())
            .map(|(placement, bounds)| placement.pose.transform_point(bounds.center()));
        [touch]
            .into_iter()
            .chain(middle)
            .any(|target| world.can_reach(hand, target, &[body.rid]))
    }

    fn nearest_hold(
        &mut self,
        hand: &Hand,
        climbables: &Climbables,
        world: &mut World,
    ) -> Option<InstanceId> {
        world.player_of(hand.tracker.rig_id())?;
        // A hand that has sunk into a wall holds it where it went in.
        let own = hand.tracker.model.latest().translation;
        let center = world.trespass_at(own).map_or(own, |(_, entry)| entry);
        let search = Search::bodies(space_of(hand.tracker.node.get()?), hand.profile.mask, &[]);
        self.found.clear();
        world
            .physics
            .overlaps(search, center, hand.reach(), &mut self.found);
        let holds = self
            .found
            .chunk_by(|a, b| a.rid == b.rid)
            .filter_map(|shapes| {
                let hold = shapes[0]
                    .node
                    .filter(|node| climbables.contains_key(node))?;
                let placement = Placement::of(server::transform(shapes[0].rid)?)?;
                self.collider.clear();
                world
                    .physics
                    .read_found(shapes, placement.stretch, &mut self.collider);
                let gap = nearest_to_point(center, &self.collider, &placement.pose, hand.reach())?;
                let touch = center - gap.normal * (gap.distance - SIGHT_MARGIN).max(0.0);
                world
                    .find_wall(hand.tracker.rig_id()?, [center, touch], &[shapes[0].rid])
                    .is_none()
                    .then_some((gap.distance, hold))
            });
        holds
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, hold)| hold)
            .filter(|_| center.distance(own) < 3.0 * hand.reach())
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
        let (pose, radius) = (hand.tracker.model.latest(), hand.reach());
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
