//! An area or body near a button. It is read from its node, which is ahead of the server.

use std::rc::Rc;

use glam::{Mat3, Vec3};
use godot::classes::SoftBody3D;
use godot::prelude::*;
use heft_core::button::Sample;
use heft_core::geometry::Collider;
use heft_core::math::{Aabb, Pose};
use heft_core::tracking::PoseHistory;

use super::motion::MotionSource;
use crate::engine::{self, Found, Physics, Placement, server};
use crate::world::{BodyHandle, Freshness, World};

/// Scenery that has been still for this many readings is read only once in that many samples.
const DOZE: u32 = 8;

enum ShapeSource {
    Record(BodyHandle),
    /// CSG, a GridMap or a body with no node. Only being found again shows that it still exists.
    Query {
        found: Vec<Found>,
        found_at: u64,
        read_at: u64,
    },
    /// A soft body, or an area with no node.
    Unreadable,
}

pub(super) struct Presser {
    pub rid: Rid,
    pub node: Option<InstanceId>,
    pub space: Rid,
    pub layer: u32,
    pub collider: Rc<Collider>,
    pub history: PoseHistory,
    /// Where it turned round since the last reading, if it bounced.
    pub bounce: Option<Pose>,
    pub motion: MotionSource,
    source: ShapeSource,
    stretch: Mat3,
}

impl Presser {
    pub fn new(
        found: &Found,
        is_body: impl FnOnce(&mut Physics) -> bool,
        sample: Sample,
        world: &mut World,
    ) -> Self {
        let record = found.node.and_then(|node| world.bodies.enter(node));
        let (source, motion) = match record.filter(|body| body.rid == found.rid) {
            Some(body) => (ShapeSource::Record(body), MotionSource::of(body, world)),
            None if found.node.and_then(engine::node::<SoftBody3D>).is_none()
                && is_body(&mut world.physics) =>
            {
                (
                    ShapeSource::Query {
                        found: vec![*found],
                        found_at: sample.number,
                        read_at: 0,
                    },
                    MotionSource::Unknown,
                )
            }
            None => (ShapeSource::Unreadable, MotionSource::Scenery),
        };
        let mut presser = Self {
            rid: found.rid,
            node: found.node,
            space: Rid::Invalid,
            layer: 0,
            collider: Rc::default(),
            history: PoseHistory::default(),
            bounce: None,
            motion,
            source,
            stretch: Mat3::IDENTITY,
        };
        if let Some(placement) = presser.placement(sample, world) {
            (presser.history, presser.stretch) =
                (PoseHistory::new(placement.pose), placement.stretch);
            presser.read_shapes(Freshness::Current, sample, world);
        }
        presser
    }

    /// Returns whether searches must go on finding it.
    pub fn note_found(&mut self, shapes: &[Found], sample: Sample) -> bool {
        let ShapeSource::Query {
            found, found_at, ..
        } = &mut self.source
        else {
            return false;
        };
        if std::mem::replace(found_at, sample.number) != sample.number {
            found.clear();
        }
        found.extend_from_slice(shapes);
        found.sort_unstable();
        found.dedup();
        true
    }

    pub fn is_in_tree(&self, world: &World) -> bool {
        !matches!(self.source, ShapeSource::Record(body) if world.bodies.get(body).is_none())
    }

    /// Looks whether it has moved. Returns false if it is gone.
    pub fn poll(&mut self, sample: Sample, world: &mut World) -> bool {
        if matches!(self.source, ShapeSource::Query { found_at, .. } if sample.is_tick && found_at != sample.number)
        {
            return false;
        }
        let dozes = matches!(self.motion, MotionSource::Scenery) && self.history.still_for >= DOZE;
        if !dozes
            || sample
                .number
                .wrapping_add(self.rid.to_u64())
                .is_multiple_of(DOZE.into())
        {
            self.read_pose(sample, world);
        }
        if self.history.has_moved(sample.number) {
            self.read_shapes(Freshness::Recent, sample, world);
        }
        true
    }

    /// Brings all of it up to date, because it is at a button. Returns false if it is gone.
    pub fn prepare(&mut self, sample: Sample, world: &mut World) -> bool {
        if !self.is_in_tree(world) {
            return false;
        }
        self.read_pose(sample, world);
        self.read_shapes(Freshness::Current, sample, world);
        if self.bounce.is_none() && sample.is_tick && !world.solver.has(self.rid) {
            self.bounce = self.motion.find_bounce(&self.history, sample);
        }
        true
    }

    pub fn swept_bounds(&self, sample: Sample) -> Aabb {
        let bounds = (self.collider.bounds()).unwrap_or(Aabb::new(Vec3::ZERO, Vec3::ZERO));
        self.history.swept(&bounds, sample.number)
    }

    fn placement(&self, sample: Sample, world: &World) -> Option<Placement> {
        match &self.source {
            ShapeSource::Record(body) => Placement::of_node(world.bodies.get(*body)?.node()?),
            ShapeSource::Query { .. } if sample.is_tick => {
                Placement::of(server::transform(self.rid)?)
            }
            _ => None,
        }
    }

    fn read_pose(&mut self, sample: Sample, world: &World) {
        if self.history.is_read(sample.number) {
            return;
        }
        self.bounce = None;
        if let Some(placement) = self.placement(sample, world) {
            self.stretch = placement.stretch;
            self.motion
                .record(&mut self.history, placement.pose, sample, world);
        }
    }

    fn read_shapes(
        &mut self,
        freshness: Freshness,
        sample: Sample,
        world: &mut World,
    ) -> Option<()> {
        let tick = sample.is_tick.then_some(world.physics.tick)?;
        let is_area = match &mut self.source {
            ShapeSource::Record(body) => {
                let record = world.bodies.get_mut(*body)?;
                let cache = record.collider(&mut world.physics, self.stretch, freshness);
                self.collider = cache.collider.clone();
                (cache.checked_at == Some(tick)).then_some(record.is_area())?
            }
            ShapeSource::Query { found, read_at, .. } if *read_at != tick => {
                *read_at = tick;
                let collider = Rc::make_mut(&mut self.collider);
                collider.clear();
                world.physics.read_found(found, self.stretch, collider);
                false
            }
            _ => return None,
        };
        (self.space, self.layer) = server::space_and_layer(self.rid, is_area);
        Some(())
    }
}
