//! One point in one target. While Heft solves either, they are on a joint with friction. At rest, the
//! blade is seated on a target that is fixed or much heavier, and is welded to any other by the engine.

use glam::Vec3;
use godot::prelude::*;
use heft_core::dynamics::JointAxes;
use heft_core::math::{Pose, Velocity};
use heft_core::tools::{Stab, StabMaterial};

use crate::engine::{self, NodeRef, Placement, ServerJoint, server};
use crate::world::{
    AssemblyJoint, AssemblyJointEnd, BodyHandle, Controller, Event, Seating, Strike, World,
};

/// In m/s. A blade that slides more slowly has come to rest.
const REST_SPEED: f32 = 0.02;
/// An engine's joint between masses of a greater ratio is soft, or shakes.
const SEATING_MASS_RATIO: f32 = 4.0;
/// In kg. A heavier target slides off a blade that is put in a socket.
const HEAVIEST_STOWED: f32 = 5.0;
/// A point is out once it is the first distance clear of the surface and the blade touches nothing
/// of the target, or else once it is the second.
const CLEAR: [f32; 2] = [0.012, 0.08];

/// A tip's body as this tick starts.
pub(super) struct TipBody {
    pub emitter: InstanceId,
    pub body: BodyHandle,
    pub pose: Pose,
    /// In the body's unscaled space.
    pub tip: Pose,
    pub max_depth: f32,
}

pub(super) struct Wound {
    pub target: NodeRef<Node3D>,
    pub rid: Rid,
    pub stab: Stab,
    pub depth: f32,
    /// Until then the point is only on its way to the surface.
    pub has_entered: bool,
    blade: BodyHandle,
    /// `None` for CSG and a GridMap.
    body: Option<BodyHandle>,
    speed: f32,
    joint: Option<ServerJoint>,
}

impl Wound {
    pub fn new(
        target: NodeRef<Node3D>,
        rid: Rid,
        blade: &TipBody,
        stab: Stab,
        speed: f32,
        world: &mut World,
    ) -> Self {
        Self {
            body: world.bodies.enter(target.id()),
            target,
            rid,
            stab,
            depth: f32::MIN,
            has_entered: false,
            blade: blade.body,
            speed,
            joint: None,
        }
    }

    /// A simulated target is where the server has it, and any other where its node is.
    pub fn target_pose(&self, world: &World) -> Option<Pose> {
        let node = self.target.get()?;
        let is_in_server = self.body.is_some() && !self.seats(world);
        Some(
            if is_in_server {
                Placement::of(server::transform(self.rid)?)?
            } else {
                Placement::of_node(node)?
            }
            .pose,
        )
    }

    pub fn seats(&self, world: &World) -> bool {
        world.seats.is_on(self.blade, self.target.id())
    }

    /// For a blade in a socket, which takes a light, loose target along. `None` for any other.
    pub fn carry_target(&mut self, blade: &TipBody, world: &mut World) -> Option<()> {
        let body = self
            .body
            .filter(|_| self.has_entered && blade.body == self.blade)?;
        if world.seats.is_on(body, self.blade.id) {
            return Some(());
        }
        let group = world.group_of(body);
        let is_loose = server::fixed_mode(body.rid).is_none()
            && world.bodies.controller(body.id) != Controller::Hand;
        (is_loose && !group.is_anchored && group.mass <= HEAVIEST_STOWED).then_some(())?;
        let seating = Seating {
            offset: blade.tip
                * Pose::from_translation(Vec3::Z * self.depth)
                * self.stab.entry.inverse(),
            is_intangible: world.seats.of(self.blade.id)?.seating.is_intangible,
            ..Seating::default()
        };
        self.joint = None;
        world.seat(body, self.blade.id, seating, false)
    }

    fn put_target_down(&self, world: &mut World) {
        if let Some(body) = self
            .body
            .filter(|body| world.seats.is_on(*body, self.blade.id))
        {
            world.unseat(body.id);
        }
    }

    /// `None` once the point is out.
    pub fn step(
        &mut self,
        blade: &TipBody,
        material: &StabMaterial,
        world: &mut World,
    ) -> Option<()> {
        self.put_target_down(world);
        let target = self
            .target_pose(world)
            .filter(|_| blade.body == self.blade)?;
        if self.seats(world) {
            return Some(());
        }
        let (depth, dt) = (
            self.stab.depth(&target, &(blade.pose * blade.tip)),
            world.dt(),
        );
        let rate = if self.depth == f32::MIN {
            self.speed
        } else {
            (depth - self.depth) / dt
        };
        self.depth = depth;
        if depth > 0.0 && !std::mem::replace(&mut self.has_entered, true) {
            let point = target.transform_point(self.stab.entry.translation);
            world.events.push(
                blade.emitter,
                Event::Stabbed(Strike {
                    other: Some(self.target.id()),
                    point,
                    speed: self.speed,
                }),
            );
        }
        let is_coming = !self.has_entered && rate > REST_SPEED;
        let is_clear = depth < -CLEAR[0]
            && self.body.is_some()
            && !world.overlap([self.blade.id, self.target.id()], CLEAR[0]);
        // The game may have put either somewhere else.
        let is_torn = (target * self.stab.entry)
            .inverse_transform_point((blade.pose * blade.tip).translation)
            .truncate()
            .length()
            > 4.0 * CLEAR[1]
            || depth > blade.max_depth + 4.0 * CLEAR[1];
        if is_torn || (!is_coming && (is_clear || depth < -CLEAR[1])) {
            return None;
        }
        world.join(self.blade, self.rid, self.body.map(|body| body.id));
        let is_solved = |body: BodyHandle| world.bodies.controller(body.id).is_swept();
        let is_solved = is_solved(self.blade) || self.body.is_some_and(is_solved);
        if depth > 0.0
            && (rate.abs() < REST_SPEED || !is_solved)
            && self.try_to_seat(blade, &target, world).is_some()
        {
            return Some(());
        }
        if !is_solved {
            return if depth > 0.0 {
                self.weld_in_engine(blade, &target, world)
            } else {
                None
            };
        }
        self.joint = None;
        let mount = self.body.map_or(
            AssemblyJointEnd::Ground(target * self.stab.entry, Velocity::ZERO),
            |body| AssemblyJointEnd::Body(body, self.stab.entry),
        );
        let motor = Some(
            self.stab
                .friction(material, depth + rate.max(0.0) * dt / 2.0, dt),
        );
        world.assemblies.tie(AssemblyJoint {
            owner: blade.emitter,
            ends: [mount, AssemblyJointEnd::Body(self.blade, blade.tip)],
            axes: Stab::axes(blade.max_depth),
            motor,
            goes_with_rig: false,
        });
        Some(())
    }

    pub fn withdraw(self, emitter: InstanceId, world: &mut World) {
        if self.has_entered {
            world
                .events
                .push(emitter, Event::Withdrawn(self.target.id()));
        }
        self.end(world);
    }

    pub fn end(self, world: &mut World) {
        self.put_target_down(world);
        if self.seats(world) {
            world.unseat(self.blade.id);
        }
        world.part(self.blade, Some(self.rid));
        // What lay asleep on the other would stay in the air.
        [Some(self.blade), self.body]
            .into_iter()
            .flatten()
            .filter(|body| self.joint.is_some() && world.bodies.get(*body).is_some())
            .for_each(|body| server::wake(body.rid));
    }

    fn try_to_seat(&mut self, blade: &TipBody, target: &Pose, world: &mut World) -> Option<()> {
        let is_held = |body: BodyHandle| world.bodies.controller(body.id) == Controller::Hand;
        let is_swung = world
            .assemblies
            .of(self.blade.id)
            .is_some_and(|assembly| assembly.held_count > 0)
            && !world.joints.of_body(self.blade.id).is_empty();
        if is_held(self.blade) || is_swung || world.seats.of(self.blade.id).is_some() {
            return None;
        }
        let group = self
            .body
            .filter(|body| server::fixed_mode(body.rid).is_none())
            .map(|body| world.group_of(body));
        group
            .is_none_or(|group| {
                group.is_anchored || group.mass >= SEATING_MASS_RATIO * world.mass_of(self.blade)
            })
            .then_some(())?;
        let id = self.target.id();
        let is_scenery = self.body.is_none() || engine::is_scenery(id);
        self.joint = None;
        world.seat(
            self.blade,
            id,
            Seating {
                offset: target.inv_mul(&blade.pose),
                is_intangible: !is_scenery,
                ..Seating::default()
            },
            false,
        )
    }

    fn weld_in_engine(&mut self, blade: &TipBody, target: &Pose, world: &World) -> Option<()> {
        let is_loose = |body: BodyHandle| server::fixed_mode(body.rid).is_none();
        if self.joint.is_none()
            && let Some(body) = self.body.filter(|body| is_loose(*body))
        {
            let ends = (
                world.bodies.movable(self.blade)?.node(),
                world.bodies.movable(body)?.node(),
            );
            self.joint = Some(ServerJoint::new(
                (Some(ends.0), blade.pose.inv_mul(target)),
                (ends.1, Pose::IDENTITY),
                &JointAxes::default(),
                world.physics.is_jolt,
            ));
        }
        Some(())
    }
}
