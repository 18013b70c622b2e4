//! Finds each assembly, by a breadth-first search from a held or thrown body.

use glam::{Mat3, Vec3};
use godot::classes::PhysicsBody3D;

use heft_core::dynamics::Body;
use heft_core::math::{Pose, Velocity};

use super::{Assembly, AssemblyJoint, AssemblyJointEnd, Member};
use crate::engine::{self, describe_platform, report, server};
use crate::world::{BodyHandle, Controller, World};

/// Four ragdolls, or one with a flail of 40 links. Past this, a tick's cost would show.
const MAX_MEMBERS: usize = 64;
/// In kg. A hand does not move a car by its door, and the car stays the engine's to simulate.
const MAX_MEMBER_MASS: f32 = 500.0;

impl World {
    /// `roots` are the thrown bodies and the held ones, each with whether it is held.
    pub fn assemble(&mut self, roots: impl Iterator<Item = (BodyHandle, bool)>) {
        let last = std::mem::take(&mut self.assemblies.all);
        self.assemblies.places.clear();
        for (root, is_held) in roots {
            if self.assemblies.of(root.id).is_none() && self.may_be_linked(root) {
                self.search_from(root);
            }
            self.assemblies
                .of_mut(root.id)
                .into_iter()
                .for_each(|assembly| assembly.held_count += usize::from(is_held));
        }
        self.assemblies.ties.clear();
        for member in last.iter().flat_map(|assembly| &assembly.members) {
            if self.assemblies.of(member.body.id).is_none() {
                self.bodies
                    .give_up_control(member.body, Controller::Assembly);
            }
        }
    }

    /// A quick test, which most bodies fail.
    fn may_be_linked(&self, body: BodyHandle) -> bool {
        let all = &self.assemblies;
        let is_linked = all
            .mounts
            .get(&body.id)
            .is_some_and(|(_, carrier)| carrier.is_some())
            || all.mounted.contains_key(&body.id)
            || !all.ties.is_empty()
            || !self.joints.of_body(body.id).is_empty()
            || self.welds.has_parts(body.id);
        is_linked && self.bodies.get(body).is_some() && server::fixed_mode(body.rid).is_none()
    }

    fn search_from(&mut self, root: BodyHandle) {
        let (mut assembly, mut next, mut parts) = (Assembly::default(), 0, Vec::new());
        self.admit(&mut assembly, root, None);
        while let Some(body) = assembly.members.get(next).map(|member| member.body) {
            parts.clear();
            parts.push(body);
            self.welds.list_parts(body.id, &mut parts);
            self.follow_mount(&mut assembly, next);
            for part in &parts {
                self.follow_links(&mut assembly, next, *part);
            }
            next += 1;
        }
        if assembly.members.len() == 1 && assembly.joints.is_empty() && assembly.ties.is_empty() {
            self.assemblies.places.remove(&root.id);
        } else {
            self.assemblies.all.push(assembly);
        }
    }

    fn follow_mount(&mut self, assembly: &mut Assembly, index: usize) {
        let Some(&(_, carrier)) = self.assemblies.mounts.get(&assembly.members[index].body.id)
        else {
            return;
        };
        match carrier
            .and_then(|carrier| self.bodies.enter(carrier))
            .map(|carrier| self.weld_root(carrier).0)
            .filter(|carrier| self.is_loose(*carrier))
        {
            Some(carrier) => {
                let poses =
                    [carrier, assembly.members[index].body].map(|body| self.bodies.placement(body));
                let pivot = poses[0].zip(poses[1]).map_or(Vec3::ZERO, |(carrier, own)| {
                    carrier.pose.inverse_transform_point(own.pose.translation)
                });
                self.admit(assembly, carrier, Some((index, pivot)));
            }
            None => assembly.is_anchored = true,
        }
    }

    fn follow_links(&mut self, assembly: &mut Assembly, index: usize, part: BodyHandle) {
        for id in self
            .assemblies
            .mounted
            .get(&part.id)
            .cloned()
            .unwrap_or_default()
        {
            let mechanism = self.assemblies.mounts[&id].0;
            if self.is_loose(mechanism) {
                self.admit(assembly, mechanism, Some((index, Vec3::ZERO)));
            }
        }
        for owner in self.joints.of_body(part.id).to_vec() {
            if assembly.joints.iter().all(|known| known.owner != owner)
                && let Some((ends, axes)) = self.joints.read(owner, &mut self.bodies, &self.physics)
            {
                let ends = ends.map(|(body, frame)| {
                    body.map_or(AssemblyJointEnd::Ground(frame, Velocity::ZERO), |body| {
                        AssemblyJointEnd::Body(body, frame)
                    })
                });
                let joint = self.follow(
                    assembly,
                    index,
                    AssemblyJoint {
                        owner,
                        ends,
                        axes,
                        motor: None,
                        goes_with_rig: false,
                    },
                );
                assembly.joints.extend(joint);
            }
        }
        let is_on_part = |tie: &mut AssemblyJoint| {
            tie.ends
                .iter()
                .any(|end| matches!(end, AssemblyJointEnd::Body(body, _) if *body == part))
        };
        for tie in self
            .assemblies
            .ties
            .extract_if(.., is_on_part)
            .collect::<Vec<_>>()
        {
            let tie = self.follow(assembly, index, tie);
            assembly.ties.extend(tie);
        }
    }

    /// Admits the bodies of a joint, and returns it with each end on a member or on the ground.
    fn follow(
        &mut self,
        assembly: &mut Assembly,
        from: usize,
        link: AssemblyJoint,
    ) -> Option<AssemblyJoint> {
        let [a, b] = link.ends.map(|end| {
            let AssemblyJointEnd::Body(body, frame) = end else {
                return Some(end);
            };
            let (root, offset) = self.weld_root(body);
            let frame = offset * frame;
            match self.assemblies.places.contains_key(&root.id) || self.is_loose(root) {
                true => self
                    .admit(assembly, root, Some((from, frame.translation)))
                    .then_some(AssemblyJointEnd::Body(root, frame)),
                false => self.ground_at(root, &frame),
            }
        });
        let ends = [a?, b?];
        assembly.is_anchored |= !link.goes_with_rig
            && ends
                .iter()
                .any(|end| matches!(end, AssemblyJointEnd::Ground(..)));
        (!matches!(ends, [AssemblyJointEnd::Body(a, _), AssemblyJointEnd::Body(b, _)] if a == b))
            .then_some(AssemblyJoint { ends, ..link })
    }

    /// Whether a body is free to go with an assembly.
    fn is_loose(&self, body: BodyHandle) -> bool {
        self.bodies
            .movable(body)
            .is_some_and(|node| node.mass() <= MAX_MEMBER_MASS)
            && server::fixed_mode(body.rid).is_none()
            && server::space(body.rid).is_valid()
            && self.rigs.vehicle(body.id).is_none()
            && !self.rigs.is_ridden(body.id)
            && !matches!(
                self.bodies.controller(body.id),
                Controller::Field(_) | Controller::Pearl
            )
    }

    /// Returns whether it is a member afterwards.
    fn admit(
        &mut self,
        assembly: &mut Assembly,
        body: BodyHandle,
        parent: Option<(usize, Vec3)>,
    ) -> bool {
        let place = [self.assemblies.all.len(), assembly.members.len()];
        if let Some(known) = self.assemblies.places.get(&body.id) {
            return known[0] == place[0];
        }
        if place[1] == MAX_MEMBERS {
            report::warn(
                assembly.members[0].body.id,
                &format!(
                    "it is joined to more than {MAX_MEMBERS} bodies. Those past that are left to the physics engine, and are not swept."
                ),
            );
            return false;
        }
        self.assemblies.places.insert(body.id, place);
        assembly.mass += self.mass_of(body);
        assembly.members.push(Member {
            body,
            key: None,
            shift: Pose::IDENTITY,
            parent,
            stretch: Mat3::IDENTITY,
            wanted: None,
        });
        true
    }

    /// A frame on a body that the solve does not move.
    pub fn ground_at(&self, body: BodyHandle, frame: &Pose) -> Option<AssemblyJointEnd> {
        let (mut ground, dt) = (Body::default(), self.dt());
        ground.reset(body.rid.to_u64());
        match server::fixed_mode(body.rid) {
            Some(mode) => {
                _ = describe_platform(
                    engine::node::<PhysicsBody3D>(body.id).as_ref(),
                    mode,
                    &mut ground,
                    dt,
                )?
            }
            None => {
                let rigid = self.read(body)?;
                (ground.pose, ground.center, ground.free_velocity) =
                    (rigid.placement.pose, rigid.center, rigid.velocity);
            }
        }
        let [start, end] = [
            ground.pose,
            ground
                .free_velocity
                .advance(&ground.pose, ground.center, dt),
        ]
        .map(|pose| pose * *frame);
        Some(AssemblyJointEnd::Ground(
            start,
            Velocity::between(&start, &end, Vec3::ZERO, dt),
        ))
    }
}
