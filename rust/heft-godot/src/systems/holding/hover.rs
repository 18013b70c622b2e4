//! Finds what each empty hand would grab.

use glam::Vec3;
use godot::prelude::*;
use heft_core::geometry::{Collider, nearest_to_point};
use heft_core::grip::MAX_HANDS;
use heft_core::hand::Gesture;
use heft_core::math::Pose;

use super::Holding;
use super::climbing::Climbables;
use super::hand::Hand;
use super::hold::{Hold, grabbable, is_available};
use super::points::GrabPoints;
use crate::engine::convert::vec3;
use crate::engine::{Found, Placement, Search, server, space_of};
use crate::world::{BodyHandle, Controller, World};

/// The body already hovered counts as this much nearer, so that a trembling hand does not flicker.
const HYSTERESIS: f32 = 0.005;
/// A line of sight stops this short, so that the shelf a body stands on does not block it.
const SIGHT_MARGIN: f32 = 0.003;

/// An item in a grabbable that nobody holds counts as this much further away.
const PART_HANDICAP: f32 = 0.03;
/// No worn thing is longer.
const LONGEST_WORN: f32 = 2.0;
/// A pinch reaches this share of the hand's reach from the fingertips, and takes what is no thicker than this.
const PINCH_REACH_SHARE: f32 = 0.4;
const PINCH_WIDTH: f32 = 0.105;

/// A place that a hand looks around.
struct SearchSphere {
    pose: Pose,
    radius: f32,
    max_thickness: f32,
    /// The hand's own body, which hides nothing.
    own: Option<Rid>,
}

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
            let own = self
                .bodies
                .iter()
                .find(|own| own.hand == hand.id())
                .map(|own| own.body.rid);
            let pinch = hand
                .tracker
                .fingers
                .as_ref()
                .filter(|fingers| fingers.hand.gesture != Gesture::Fist)
                .map(|fingers| SearchSphere {
                    pose: hand.pose() * Pose::from_translation(fingers.hand.pinch_point()),
                    radius: PINCH_REACH_SHARE * hand.reach(),
                    max_thickness: PINCH_WIDTH * hand.tracker.model.world_scale(),
                    own,
                });
            let palm = SearchSphere {
                pose: hand.pose(),
                radius: hand.reach(),
                max_thickness: f32::MAX,
                own,
            };
            let mut find = |probe: SearchSphere| {
                looks.then(|| {
                    self.hover
                        .best(hand, &probe, &self.holds, &self.points, world)
                })?
            };
            let pinched = pinch.and_then(&mut find);
            let best = pinched.or_else(|| find(palm));
            let may_climb = looks && best.is_none() && self.climbables.has_bodies();
            hand.near_hold = may_climb
                .then(|| self.hover.nearest_hold(hand, &self.climbables, world))
                .flatten();
            let points = looks && best.is_none() && hand.near_hold.is_none();
            hand.pointer = if points {
                hand.pointer
            } else {
                Default::default()
            };
            let pointed = points.then(|| hand.point(own, world)).flatten();
            hand.needs_fist = pinched.or(pointed).is_none();
            hand.hover(best.or(pointed), &mut world.events);
        }
    }
}

impl HoverQuery {
    fn best(
        &mut self,
        hand: &Hand,
        probe: &SearchSphere,
        holds: &[Hold],
        points: &GrabPoints,
        world: &mut World,
    ) -> Option<InstanceId> {
        let (center, space) = (probe.pose.translation, space_of(hand.tracker.node.get()?));
        let mut found = std::mem::take(&mut self.found);
        found.clear();
        let search = Search::bodies(space, hand.profile.mask, &[]);
        world
            .physics
            .overlaps(search, center, probe.radius, &mut found);
        found.extend(
            world
                .seats
                .intangible()
                .iter()
                .map(|body| Found {
                    rid: body.rid,
                    shape: None,
                    node: Some(body.id),
                })
                .filter(|found| is_worn_nearby(found, hand, center, space, world)),
        );
        let mut best: Option<(f32, InstanceId)> = None;
        for shapes in found.chunk_by(|a, b| a.rid == b.rid) {
            let is_free = |body: &BodyHandle| {
                let is_full = |hold: &Hold| hold.body == *body && hold.holders.len() == MAX_HANDS;
                is_available(*body, world) && !holds.iter().any(is_full)
            };
            let Some(touched) = shapes[0].node.and_then(|id| world.bodies.find(id)) else {
                continue;
            };
            let Some(body) = world.held_by_way_of(touched).filter(is_free) else {
                continue;
            };
            let Some((distance, touch)) =
                self.measure(hand, probe, [body, touched], shapes, points, world)
            else {
                continue;
            };
            // A hand on the grip of a pistol means the pistol, and not the magazine in it.
            let is_part = world.seats.carrier(body.id).is_some_and(|carrier| {
                is_available(carrier, world)
                    && world.bodies.controller(carrier.id) != Controller::Hand
            });
            let rank = distance + if is_part { PART_HANDICAP } else { 0.0 }
                - if hand.hovered == Some(body.id) {
                    HYSTERESIS
                } else {
                    0.0
                };
            if best.is_none_or(|(best, _)| rank < best)
                && is_in_sight(hand, [center, touch], (touched, probe.own), space, world)
                && (hand.stopped_at.is_some() || self.is_reachable([center, touch], touched, world))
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

    /// The shapes of a hold that are near a point, with their global pose.
    pub fn read_hold(
        &mut self,
        hand: &Hand,
        hold: InstanceId,
        world: &mut World,
    ) -> Option<(Collider, Pose)> {
        let search = Search::bodies(space_of(hand.tracker.node.get()?), hand.profile.mask, &[]);
        let center = world
            .crossing_at(hand.pose().translation)
            .map_or(hand.pose().translation, |(_, entry)| entry);
        self.found.clear();
        world.is_tick().then(|| {
            world
                .physics
                .overlaps(search, center, 2.0 * hand.reach(), &mut self.found)
        })?;
        let shapes = self
            .found
            .chunk_by(|a, b| a.rid == b.rid)
            .find(|shapes| shapes[0].node == Some(hold))?;
        let (placement, mut collider) = (
            Placement::of(server::transform(shapes[0].rid)?)?,
            Collider::default(),
        );
        world
            .physics
            .read_found(shapes, placement.stretch, &mut collider);
        Some((collider, placement.pose))
    }

    fn nearest_hold(
        &mut self,
        hand: &Hand,
        climbables: &Climbables,
        world: &mut World,
    ) -> Option<InstanceId> {
        world.player_of(hand.tracker.rig_id())?;
        // A hand that has sunk into a wall holds it where it went in.
        let own = hand.pose().translation;
        let center = world
            .crossing_at(own)
            .filter(|_| hand.stopped_at.is_none())
            .map_or(own, |(_, entry)| entry);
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
                    .filter(|node| climbables.on(*node).next().is_some())?;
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
        probe: &SearchSphere,
        [body, touched]: [BodyHandle; 2],
        shapes: &[Found],
        points: &GrabPoints,
        world: &mut World,
    ) -> Option<(f32, Vec3)> {
        let (pose, radius) = (probe.pose, probe.radius);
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
        (distance <= radius && self.collider.thickness() <= probe.max_thickness)
            .then_some((distance, touch))
    }
}

/// For a seated body that the server's queries do not find.
fn is_worn_nearby(found: &Found, hand: &Hand, center: Vec3, space: Rid, world: &World) -> bool {
    let node = found
        .node
        .filter(|id| world.seats.of(*id).is_some())
        .and_then(|id| world.bodies.of_node(id)?.rigid_node());
    node.is_some_and(|node| {
        vec3(node.get_global_position()).distance(center)
            < LONGEST_WORN * hand.tracker.model.world_scale()
            && node.get_collision_layer() & hand.profile.mask != 0
            && server::space(found.rid) == space
    })
}

/// Whether nothing that would stop the body stands between it and the hand, but for the player.
fn is_in_sight(
    hand: &Hand,
    [from, to]: [Vec3; 2],
    (body, own): (BodyHandle, Option<Rid>),
    space: Rid,
    world: &mut World,
) -> bool {
    let mask = world
        .bodies
        .node(body)
        .map_or(0, |node| node.get_collision_mask());
    let carrier = world.seats.carrier(body.id).map(|carrier| carrier.rid);
    let mut is_clear = |exclude: &[Rid]| {
        (world.physics)
            .ray(Search::bodies(space, mask, exclude), from, to)
            .is_none()
    };
    // An item may be sunk in what its socket is on.
    let passed = [
        body.rid,
        own.unwrap_or(body.rid),
        carrier.unwrap_or(body.rid),
    ];
    is_clear(&passed) || {
        let player = hand.tracker.player_bodies(&world.rigs);
        let exclude: Vec<Rid> = player
            .iter()
            .map(|part| part.get_rid())
            .chain(passed)
            .collect();
        !player.is_empty() && is_clear(&exclude)
    }
}
