//! An area or body near a button. It is read from its node, which is ahead of the server.

use std::cell::RefCell;

use glam::{Mat3, Vec3};
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{Area3D, CollisionObject3D, PhysicsServer3D, SoftBody3D};
use godot::prelude::*;
use heft_core::geometry::Collider;
use heft_core::math::{Aabb, BoundingVolume, Pose};

use super::Moment;
use super::gait::Gait;
use super::trail::Trail;
use crate::engine::convert::Placement;
use crate::engine::{self, Follower, Found, Movers, Physics};

/// Scenery that has been still for this many readings is read only once in that many moments.
const DOZE: u32 = 8;
const MOMENTS_BETWEEN_SHAPE_READS: u64 = 16;

thread_local! {
    static DEPARTED: RefCell<Vec<Rid>> = const { RefCell::new(Vec::new()) };
}

/// A presser whose node has left the tree. It must be forgotten before its node is read again.
pub(super) fn take_departed() -> Option<Rid> {
    DEPARTED.with_borrow_mut(Vec::pop)
}

enum Source {
    Node {
        node: Gd<CollisionObject3D>,
        on_exit: Callable,
    },
    /// CSG, a GridMap or a body with no node. Only being found again shows that it still exists.
    Server { found: Vec<Found>, found_at: u64 },
    /// A soft body, or an area with no node.
    Unreadable,
}

pub(super) struct Presser {
    pub rid: Rid,
    pub node: Option<InstanceId>,
    pub space: Rid,
    pub layer: u32,
    pub collider: Collider,
    pub trail: Trail,
    /// Where it turned round since the last reading, if it bounced.
    pub bounce: Option<Pose>,
    source: Source,
    gait: Gait,
    stretch: Mat3,
    shapes_read_at: u64,
}

impl Presser {
    pub fn new(
        found: &Found,
        physics: &mut Physics,
        is_body: impl FnOnce(&mut Physics) -> bool,
        moment: Moment,
    ) -> Self {
        let rid = found.rid;
        let owner = found.node.and_then(engine::node::<CollisionObject3D>);
        let (source, gait) = match owner
            .filter(|node| node.get_rid() == rid && node.is_inside_tree())
        {
            Some(mut node) => {
                let depart =
                    move |_: &[&Variant]| DEPARTED.with_borrow_mut(|departed| departed.push(rid));
                let on_exit = Callable::from_fn("forget_presser", depart);
                node.connect("tree_exiting", &on_exit);
                let gait = Gait::of(&node, moment);
                (Source::Node { node, on_exit }, gait)
            }
            None if found.node.and_then(engine::node::<SoftBody3D>).is_none()
                && is_body(physics) =>
            {
                (
                    Source::Server {
                        found: vec![*found],
                        found_at: moment.number,
                    },
                    Gait::Free,
                )
            }
            None => (Source::Unreadable, Gait::Scenery),
        };
        let mut presser = Self {
            rid,
            node: found.node,
            space: Rid::Invalid,
            layer: 0,
            collider: Collider::default(),
            trail: Trail::default(),
            bounce: None,
            source,
            gait,
            stretch: Mat3::IDENTITY,
            shapes_read_at: 0,
        };
        if let Some(placement) = presser.placement(moment) {
            (presser.trail, presser.stretch) = (Trail::new(placement.pose), placement.stretch);
            presser.read_shapes(physics, moment);
        }
        presser
    }

    /// Returns whether searches must go on finding it.
    pub fn note_found(&mut self, shapes: &[Found], moment: Moment) -> bool {
        let Source::Server { found, found_at } = &mut self.source else {
            return false;
        };
        if std::mem::replace(found_at, moment.number) != moment.number {
            found.clear();
        }
        found.extend_from_slice(shapes);
        found.sort_unstable();
        found.dedup();
        true
    }

    /// Looks whether it has moved. Returns false if it is gone.
    pub fn poll(&mut self, physics: &mut Physics, moment: Moment) -> bool {
        if matches!(self.source, Source::Server { found_at, .. } if moment.is_tick() && found_at != moment.number)
        {
            return false;
        }
        let dozes = matches!(self.gait, Gait::Scenery) && self.trail.still_for >= DOZE;
        if !dozes
            || moment
                .number
                .wrapping_add(self.rid.to_u64())
                .is_multiple_of(DOZE.into())
        {
            self.read_pose(moment);
        }
        if self.trail.has_moved(moment)
            && moment.number >= self.shapes_read_at + MOMENTS_BETWEEN_SHAPE_READS
        {
            self.read_shapes(physics, moment);
        }
        true
    }

    /// Brings all of it up to date, because it is at a button.
    pub fn prepare(&mut self, physics: &mut Physics, movers: &Movers, moment: Moment) {
        self.read_pose(moment);
        self.read_shapes(physics, moment);
        if self.bounce.is_none() && moment.is_tick() && !movers.has(self.rid) {
            self.bounce = self.gait.find_bounce(&self.trail, moment);
        }
    }

    pub fn swept_bounds(&self, moment: Moment) -> Aabb {
        let bounds = self
            .collider
            .bounds()
            .unwrap_or(Aabb::new(Vec3::ZERO, Vec3::ZERO));
        let (before, now) = (self.trail.before(moment), self.trail.now);
        let bulge = self.collider.reach(Vec3::ZERO)
            * (1.0 - before.rotation.dot(now.rotation).abs()).max(0.0);
        bounds
            .transform_by(&before)
            .merged(&bounds.transform_by(&now))
            .loosened(bulge)
    }

    pub fn is_near(&self, bounds: &Aabb, moment: Moment) -> bool {
        self.swept_bounds(moment).intersects(bounds)
    }

    /// If so, its node and its rig may have been freed.
    pub fn has_left(&self) -> bool {
        DEPARTED.with_borrow(|departed| departed.contains(&self.rid))
    }

    pub fn announce_teleport(&mut self, rig: Option<&Gd<Node3D>>) {
        if !self.has_left()
            && let Gait::OnRig(follower) = &mut self.gait
            && follower.rig.as_ref() == rig
        {
            follower.model.announce_teleport();
        }
    }

    pub fn follower(&self) -> Option<&Follower> {
        match &self.gait {
            Gait::OnRig(follower) if !self.has_left() => Some(follower),
            _ => None,
        }
    }

    fn placement(&self, moment: Moment) -> Option<Placement> {
        match &self.source {
            Source::Node { node, .. } => Placement::of_node(node),
            Source::Server { .. } if moment.is_tick() => Placement::of(
                PhysicsServer3D::singleton()
                    .body_get_state(self.rid, BodyState::TRANSFORM)
                    .try_to()
                    .ok()?,
            ),
            _ => None,
        }
    }

    fn read_pose(&mut self, moment: Moment) {
        if self.trail.is_read(moment) {
            return;
        }
        self.bounce = None;
        let Some(placement) = self.placement(moment) else {
            return;
        };
        self.stretch = placement.stretch;
        self.gait.record(&mut self.trail, placement.pose, moment);
    }

    fn read_shapes(&mut self, physics: &mut Physics, moment: Moment) {
        if !moment.is_tick()
            || std::mem::replace(&mut self.shapes_read_at, moment.number) == moment.number
        {
            return;
        }
        let server = PhysicsServer3D::singleton();
        self.collider.clear();
        let mut is_area = false;
        match &self.source {
            Source::Node { node, .. } => {
                is_area = node.clone().try_cast::<Area3D>().is_ok();
                physics.read_collider(node, self.stretch, &mut self.collider);
            }
            Source::Server { found, .. } => {
                physics.read_found(found, self.stretch, &mut self.collider)
            }
            Source::Unreadable => return,
        }
        (self.space, self.layer) = match is_area {
            true => (
                server.area_get_space(self.rid),
                server.area_get_collision_layer(self.rid),
            ),
            false => (
                server.body_get_space(self.rid),
                server.body_get_collision_layer(self.rid),
            ),
        };
    }
}

impl Drop for Presser {
    fn drop(&mut self) {
        if let Source::Node { node, on_exit } = &mut self.source
            && node.is_instance_valid()
        {
            node.disconnect("tree_exiting", &*on_exit);
        }
    }
}
