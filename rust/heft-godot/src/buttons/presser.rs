//! An area or body near a button. It is read from its node, which is ahead of the server.

use std::cell::RefCell;

use glam::{Mat3, Vec3};
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{
    AnimatableBody3D, Area3D, CollisionObject3D, PhysicsServer3D, PhysicsTestMotionParameters3D,
    PhysicsTestMotionResult3D, RigidBody3D, SoftBody3D, StaticBody3D, XrOrigin3D,
};
use godot::prelude::*;
use heft_core::geometry::Collider;
use heft_core::math::{Aabb, BoundingVolume, Pose};

use super::Moment;
use super::trail::Trail;
use crate::engine::convert::{Placement, transform, vec3, vector3};
use crate::engine::{self, Follower, Found, Movers, Physics};

/// A sudden move longer than this is a teleport. A rigid body's velocity says more.
const LEAP: f32 = 0.5;
const RIGID_LEAP: f32 = 0.05;
/// Scenery that has been still for this many readings is read only once in that many moments.
const DOZE: u32 = 8;
const MOMENTS_BETWEEN_SHAPE_READS: u64 = 16;
/// Jolt turns a bouncing body round up to 2 cm short of what it hits. This looks a little further.
const BOUNCE_GAP: f32 = 0.03;
/// In m/s.
const SLOWEST_BOUNCE: f32 = 0.5;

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

enum Gait {
    Scenery,
    Free,
    Rigid {
        node: Gd<RigidBody3D>,
        velocities: [Vec3; 2],
    },
    OnRig(Box<Follower>),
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
            self.bounce = self.find_bounce(moment);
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

    pub fn announce_teleport(&mut self, rig: Option<&Gd<Node3D>>) {
        if let Gait::OnRig(follower) = &mut self.gait
            && follower.rig.as_ref() == rig
        {
            follower.model.announce_teleport();
        }
    }

    pub fn follower(&self) -> Option<&Follower> {
        match &self.gait {
            Gait::OnRig(follower) => Some(follower),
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
        match &mut self.gait {
            Gait::Scenery | Gait::Free => self.trail.record(placement.pose, LEAP, moment),
            Gait::Rigid { node, .. }
                if placement.pose == self.trail.now || node.is_freeze_enabled() =>
            {
                self.trail.record(placement.pose, LEAP, moment);
            }
            Gait::Rigid { node, velocities } => {
                *velocities = [velocities[1], vec3(node.get_linear_velocity())];
                let mut speed = velocities[0].length().max(velocities[1].length());
                // A held body is shown where the velocity that it has just been given takes it.
                if moment.is_tick() {
                    let given = PhysicsServer3D::singleton()
                        .body_get_state(self.rid, BodyState::LINEAR_VELOCITY);
                    speed = speed.max(given.try_to::<Vector3>().map_or(0.0, Vector3::length));
                }
                self.trail.record(
                    placement.pose,
                    RIGID_LEAP + 2.0 * speed * moment.clock.dt(),
                    moment,
                );
            }
            Gait::OnRig(follower) => {
                follower.observe(moment.clock);
                let model = &follower.model;
                self.trail.record(
                    if model.is_in_doubt() {
                        model.latest()
                    } else {
                        placement.pose
                    },
                    f32::MAX,
                    moment,
                );
                self.trail.jumped = match moment.is_tick() {
                    true => model.motion().jump.is_some(),
                    false => model.has_pending_jump(),
                };
            }
        }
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

    /// Closes the gap that the engine left, which can be the whole travel of a cap.
    fn find_bounce(&self, moment: Moment) -> Option<Pose> {
        let Gait::Rigid {
            velocities: [before, after],
            ..
        } = self.gait
        else {
            return None;
        };
        let inward = (before - after).normalize_or_zero();
        let speed = before.dot(inward);
        let bounced = speed > SLOWEST_BOUNCE && after.dot(inward) < 0.0;
        if !bounced || !self.trail.has_moved(moment) || self.trail.jumped {
            return None;
        }
        let start = self.trail.before(moment);
        let motion = inward * BOUNCE_GAP;
        let mut test = PhysicsTestMotionParameters3D::new_gd();
        test.set_from(transform(&start));
        test.set_motion(vector3(motion));
        let result = PhysicsTestMotionResult3D::new_gd();
        let is_stopped = PhysicsServer3D::singleton()
            .body_test_motion_ex(self.rid, &test)
            .result(&result)
            .done();
        is_stopped.then(|| start.append_translation(motion * result.get_collision_safe_fraction()))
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

impl Gait {
    fn of(node: &Gd<CollisionObject3D>, moment: Moment) -> Self {
        let rigid = node.clone().try_cast::<RigidBody3D>().ok();
        let is_simulated = rigid
            .as_ref()
            .is_some_and(|rigid| !rigid.is_freeze_enabled());
        if !is_simulated
            && engine::ancestors(node).any(|ancestor| ancestor.try_cast::<XrOrigin3D>().is_ok())
        {
            Self::OnRig(Box::new(Follower::new(node.clone().upcast(), moment.clock)))
        } else if let Some(node) = rigid {
            Self::Rigid {
                velocities: [vec3(node.get_linear_velocity()); 2],
                node,
            }
        } else if node.clone().try_cast::<StaticBody3D>().is_ok()
            && node.clone().try_cast::<AnimatableBody3D>().is_err()
        {
            Self::Scenery
        } else {
            Self::Free
        }
    }
}
