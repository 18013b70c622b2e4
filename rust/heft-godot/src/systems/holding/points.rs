//! The places that a body is meant to be held by.

use glam::Vec3;
use godot::prelude::*;
use heft_core::math::Pose;
use heft_core::tools::nearest_on_shaft;
use rustc_hash::FxHashMap;

use super::hand::Hand;
use super::hold::Holder;
use crate::engine::{self, Placement};
use crate::world::{Side, World};

/// A second hand is drawn to a free grab point from this many grab radii, which is about as
/// exactly as a player can aim at one.
const SECOND_POINT_REACH: f32 = 1.5;

pub struct GrabPointProfile {
    pub enabled: bool,
    /// `None` is for either hand.
    pub side: Option<Side>,
    /// For a shaft: its length, and whether it runs through a second hand.
    pub line: Option<(f32, bool)>,
}

/// A grab point's node, and its pose in the body's unscaled space.
#[derive(Clone, Copy)]
pub(super) struct GrabPoint {
    pub id: InstanceId,
    pub offset: Pose,
    /// The ends of a shaft that slides, in the same space.
    pub slide: Option<[Vec3; 2]>,
}

#[derive(Default)]
pub struct GrabPoints(FxHashMap<InstanceId, GrabPointProfile>);

impl GrabPoints {
    pub fn add(&mut self, id: InstanceId, profile: GrabPointProfile, _: &mut World) {
        self.0.insert(id, profile);
    }

    pub fn update(&mut self, id: InstanceId, profile: GrabPointProfile, _: &mut World) {
        self.0.entry(id).and_modify(|known| *known = profile);
    }

    pub fn remove(&mut self, id: InstanceId, _: &mut World) {
        self.0.remove(&id);
    }

    /// The nearest of a body's points that a hand at `pose` may use, with its distance.
    pub(super) fn nearest(
        &self,
        body: &Node3D,
        hand: &Hand,
        pose: &Pose,
        taken: Option<InstanceId>,
    ) -> Option<(GrabPoint, f32)> {
        let (frame, side) = (Placement::of_node(body)?.pose, hand.side());
        let suits = |id: &InstanceId| {
            (self.0.get(id)).is_some_and(|point| {
                (Some(*id) != taken || point.line.is_some())
                    && point.enabled
                    && point.side.zip(side).is_none_or(|(a, b)| a == b)
            })
        };
        (body.get_children().iter_shared())
            .map(|child| child.instance_id())
            .filter(suits)
            .filter_map(|id| {
                let (own, line) = (
                    Placement::of_node(&*engine::node::<Node3D>(id)?)?.pose,
                    self.0[&id].line,
                );
                let place = line.map_or(own, |(length, _)| {
                    nearest_on_shaft(&own, length, &(*pose * hand.grip_offset()))
                });
                let ends = |(length, _): (f32, bool)| {
                    [-0.5, 0.5]
                        .map(|end| frame.inv_mul(&own).transform_point(Vec3::Z * length * end))
                };
                Some((
                    GrabPoint {
                        id,
                        offset: frame.inv_mul(&place),
                        slide: line.filter(|(_, slides)| *slides).map(ends),
                    },
                    place.translation.distance(pose.translation),
                ))
            })
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// A first hand always takes the nearest point. A second takes a free one only if it is at it.
    pub(super) fn choose(
        &self,
        body: &Node3D,
        hand: &Hand,
        pose: &Pose,
        other: Option<Holder>,
    ) -> Option<GrabPoint> {
        let taken = other.and_then(|other| other.point).map(|point| point.id);
        let (point, distance) = self.nearest(body, hand, pose, taken)?;
        (other.is_none() || distance < SECOND_POINT_REACH * hand.reach()).then_some(point)
    }
}
