//! One point: looking ahead for something to enter, and keeping what it is in.

use glam::Vec3;
use godot::classes::PhysicsBody3D;
use godot::prelude::*;
use heft_core::geometry::Collider;
use heft_core::math::Pose;
use heft_core::tools::{Stab, Thrust};

use super::wound::{TipBody, Wound};
use super::{Stabbables, TipProfile};
use crate::engine::{self, Found, NodeRef, Placement, Search, server};
use crate::systems::holding::Holding;
use crate::world::{AssemblyJointEnd, BodyHandle, ExceptionReason, Override, World};

/// In m/s. A target that runs at a point no faster is seen in time.
const CHARGING_SPEED: f32 = 8.0;
/// More things than fit on any blade.
const MAX_WOUNDS: usize = 16;

pub(super) struct Tip {
    pub profile: TipProfile,
    node: NodeRef<Node3D>,
    /// From the oldest.
    wounds: Vec<Wound>,
    /// The ticks left in which to find the stab that it was saved in.
    resuming_ticks: u8,
}

impl Tip {
    pub fn new(node: NodeRef<Node3D>, profile: TipProfile) -> Self {
        Self {
            node,
            wounds: Vec::new(),
            resuming_ticks: if profile.depth.get() > 0.0 { 3 } else { 0 },
            profile,
        }
    }

    pub fn id(&self) -> InstanceId {
        self.node.id()
    }

    pub fn stabbed(&self) -> Option<InstanceId> {
        self.wounds
            .iter()
            .rfind(|wound| wound.has_entered)
            .map(|wound| wound.target.id())
    }

    /// Ends its stabs with no signal.
    pub fn let_go(&mut self, world: &mut World) {
        self.wounds.drain(..).for_each(|wound| wound.end(world));
    }

    pub fn submit(&mut self, stabbables: &Stabbables, holding: &mut Holding, world: &mut World) {
        let blade = self
            .read_blade(world)
            .filter(|_| !self.wounds.is_empty() || stabbables.components.has_bodies());
        if let Some(blade) = &blade {
            holding.sweep_if_fast(blade.body, world);
            self.look_ahead(blade, stabbables, world);
        }
        let is_in_socket = blade.as_ref().is_some_and(|blade| {
            world.seats.of(blade.body.id).is_some()
                && self.wounds.iter().all(|wound| !wound.seats(world))
        });
        for mut wound in std::mem::take(&mut self.wounds) {
            let material = stabbables.material_of(wound.target.id());
            match blade.as_ref().zip(material).and_then(|(blade, material)| {
                if is_in_socket {
                    wound.carry_target(blade, world)
                } else {
                    wound.step(blade, &material, world)
                }
            }) {
                Some(()) => self.wounds.push(wound),
                None => wound.withdraw(self.id(), world),
            }
        }
        self.resuming_ticks = if self.wounds.is_empty() {
            self.resuming_ticks.saturating_sub(1)
        } else {
            0
        };
        if self.resuming_ticks == 0 {
            self.profile.depth.set(
                self.wounds
                    .iter()
                    .rfind(|wound| wound.has_entered)
                    .map_or(0.0, |wound| wound.depth.max(0.0).into()),
            );
        }
    }

    fn read_blade(&self, world: &mut World) -> Option<TipBody> {
        let body = world
            .bodies
            .enter(self.profile.blade?)
            .filter(|body| world.bodies.movable(*body).is_some())?;
        let pose = world.bodies.placement(body)?.pose;
        let tip = pose.inv_mul(&Placement::of_node(self.node.get()?)?.pose);
        let pose = Placement::of(server::transform(body.rid)?)
            .filter(|_| world.seats.of(body.id).is_none())
            .map_or(pose, |placement| placement.pose);
        Some(TipBody {
            emitter: self.id(),
            body,
            tip,
            pose,
            max_depth: self.profile.max_depth,
        })
    }

    fn look_ahead(
        &mut self,
        blade: &TipBody,
        stabbables: &Stabbables,
        world: &mut World,
    ) -> Option<()> {
        let (tip, resumed) = (
            blade.pose * blade.tip,
            (self.resuming_ticks > 0).then(|| self.profile.depth.get() as f32),
        );
        let is_swept = world.bodies.controller(blade.body.id).is_swept();
        let rigid = world
            .read(blade.body)
            .filter(|_| (is_swept || resumed.is_some()) && self.wounds.len() < MAX_WOUNDS)?;
        let thrust = Thrust {
            tip,
            velocity: rigid
                .velocity
                .at(tip.translation - blade.pose.transform_point(rigid.center)),
        };
        let mut line = thrust.line(CHARGING_SPEED, world.dt());
        line[0] -= thrust.axis() * resumed.unwrap_or(0.0);
        let (exclude, mask) = (
            self.passed_by(blade.body, world)?,
            world.bodies.movable(blade.body)?.get_collision_mask(),
        );
        let (found, point) = world.physics.ray(
            Search::bodies(server::space(blade.body.rid), mask, &exclude),
            line[0],
            line[1],
        )?;
        let (target, material) = found
            .node
            .and_then(|node| Some((node, stabbables.material_of(node)?)))?;
        let velocity = velocity_at(&found, point, world);
        let speed = if resumed.is_some() {
            0.0
        } else {
            thrust.speed_into(&material, velocity)?
        };
        line[1] = thrust.line((-velocity.dot(thrust.axis())).max(0.0), world.dt())[1];
        let (placement, mut collider) = (
            Placement::of(server::transform(found.rid)?)?,
            Collider::default(),
        );
        world
            .physics
            .read_found(&[found], placement.stretch, &mut collider);
        let mut stab = Stab::begin(&tip, line, &collider, &placement.pose, blade.max_depth)?;
        let mut wound = Wound::new(NodeRef::new(target)?, found.rid, blade, stab, speed, world);
        // The bodies of a GridMap are not where its node is.
        stab.entry = wound
            .target_pose(world)?
            .inv_mul(&(placement.pose * stab.entry));
        (wound.stab, wound.has_entered) = (stab, resumed.is_some());
        self.wounds.push(wound);
        Some(())
    }

    /// The blade's own parts, its player, and what it is in already.
    fn passed_by(&self, blade: BodyHandle, world: &World) -> Option<Vec<Rid>> {
        let mut whole = world.with_mounted(blade);
        world.welds.list_parts(blade.id, &mut whole);
        let player =
            world
                .bodies
                .get(blade)?
                .overrides
                .iter()
                .filter_map(|borrowed| match borrowed {
                    Override::Exception {
                        other,
                        reason: ExceptionReason::Player,
                        ..
                    } => Some(*other),
                    _ => None,
                });
        Some(
            whole
                .iter()
                .map(|part| part.rid)
                .chain(player)
                .chain(self.wounds.iter().map(|wound| wound.rid))
                .collect(),
        )
    }
}

fn velocity_at(found: &Found, point: Vec3, world: &mut World) -> Vec3 {
    let body = found
        .node
        .filter(|node| engine::node::<PhysicsBody3D>(*node).is_some())
        .and_then(|node| world.bodies.enter(node));
    let on_body = |body: BodyHandle| {
        world.ground_at(
            body,
            &Pose::from_translation(
                Placement::of(server::transform(body.rid)?)?
                    .pose
                    .inverse_transform_point(point),
            ),
        )
    };
    match body.and_then(on_body) {
        Some(AssemblyJointEnd::Ground(_, velocity)) => velocity.linear,
        _ => Vec3::ZERO,
    }
}
