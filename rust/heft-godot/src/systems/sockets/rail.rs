//! A held item that is part of the way into a socket. It is on a prismatic joint.

use glam::Vec3;
use heft_core::math::{Pose, Velocity};
use heft_core::tools::Easing;

use super::Plugs;
use super::socket::Socket;
use crate::engine::server;
use crate::systems::holding::Holding;
use crate::world::{AssemblyJoint, AssemblyJointEnd, BodyHandle, World};

pub(super) struct Rail {
    pub body: BodyHandle,
    /// Brings the joint's frame from where the item entered to the socket's own.
    easing: Easing,
    /// The socket's global pose in the last tick.
    last_pose: Pose,
}

impl Socket {
    pub fn has_on_rail(&self, body: BodyHandle) -> bool {
        self.rail.as_ref().is_some_and(|rail| rail.body == body)
    }

    pub fn begin_rail(&mut self, body: BodyHandle, plugs: &Plugs, world: &mut World) -> Option<()> {
        let (node, last_pose) = (self.node.get()?.clone(), self.pose()?);
        let easing = self
            .profile
            .slot
            .capture(&self.plug_pose(body, plugs, world)?);
        let host = crate::engine::nearest::<godot::classes::PhysicsBody3D>(&node)
            .and_then(|host| world.bodies.enter(host.instance_id()));
        for other in host
            .map(|host| [vec![host], world.group_of(host).bodies].concat())
            .unwrap_or_default()
        {
            world.join(body, other.rid, Some(other.id));
        }
        self.hover(None, world);
        self.rail = Some(Rail {
            body,
            easing,
            last_pose,
        });
        Some(())
    }

    pub fn end_rail(&mut self, world: &mut World) {
        self.rail.take().inspect(|rail| world.part(rail.body, None));
    }

    pub fn step_rail(&mut self, plugs: &Plugs, holding: &Holding, world: &mut World) -> Option<()> {
        let slot =
            Some(self.profile.slot).filter(|slot| slot.length > 0.0 || self.rail.is_some())?;
        if let Some(body) = self.hovered.filter(|body| {
            self.plug_pose(*body, plugs, world)
                .is_some_and(|plug| slot.is_entered_by(&plug))
        }) {
            self.begin_rail(body, plugs, world);
        }
        let (body, node, pose) = (
            self.rail.as_ref()?.body,
            self.node.get()?.clone(),
            self.pose()?,
        );
        let (plug, has_jumped) = (
            self.plug_pose(body, plugs, world)?,
            holding
                .hold_on(body.id)
                .is_some_and(|hold| hold.state.jump.is_some()),
        );
        if !self.profile.enabled
            || (!has_jumped && slot.is_left_by(&plug))
            || holding.hold_on(body.id).is_none()
        {
            self.end_rail(world);
            self.announce_removal(world);
            return None;
        }
        if slot.is_home(&plug) && !has_jumped {
            self.announce_insertion(body, world);
        }
        let (rail, dt) = (
            self.rail.as_mut().filter(|_| world.is_stepping())?,
            world.dt(),
        );
        rail.easing.step(dt);
        let (frame, last) = (
            rail.easing.towards(&Pose::IDENTITY),
            std::mem::replace(&mut rail.last_pose, pose),
        );
        let carrier = world
            .carrier_of(&node)
            .filter(|carrier| server::fixed_mode(world.weld_root(*carrier).0.rid).is_none());
        let mount = match carrier {
            Some(carrier) => AssemblyJointEnd::Body(
                carrier,
                world.bodies.placement(carrier)?.pose.inv_mul(&pose) * frame,
            ),
            None if has_jumped => AssemblyJointEnd::Ground(pose * frame, Velocity::ZERO),
            None => AssemblyJointEnd::Ground(
                last * frame,
                Velocity::between(&(last * frame), &(pose * frame), Vec3::ZERO, dt),
            ),
        };
        let is_worn = self.is_worn(world)
            || world
                .carrier_of(&node)
                .is_some_and(|carrier| world.seats.intangible().contains(&carrier));
        let axes = slot.axes(self.profile.locked && self.item == Some(body) && slot.is_home(&plug));
        world.assemblies.tie(AssemblyJoint {
            owner: self.id(),
            ends: [mount, AssemblyJointEnd::Body(body, plugs.of(body, world))],
            axes,
            motor: None,
            goes_with_rig: is_worn,
        });
        Some(())
    }

    /// In the socket's space.
    fn plug_pose(&self, body: BodyHandle, plugs: &Plugs, world: &World) -> Option<Pose> {
        Some(
            self.pose()?
                .inv_mul(&(world.bodies.placement(body)?.pose * plugs.of(body, world))),
        )
    }
}
