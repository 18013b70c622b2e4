//! The bodies that belong together: jointed, mounted, or tied by one of Heft's own joints. Those
//! around a held or thrown body are found anew in each tick, and are solved and drawn as one.

mod carry;
mod divergence;
mod draw;
mod search;
mod submit;

use glam::{Mat3, Vec3};
use godot::prelude::*;
use heft_core::dynamics::{AxisMotor, JointAxes};
use heft_core::grip::Carriage;
use heft_core::math::{Pose, Velocity};
use rustc_hash::FxHashMap;

use super::joints::unlist;
use super::{BodyHandle, SolverKey, World};

#[derive(Clone, Copy)]
pub enum AssemblyJointEnd {
    /// A frame in a body's unscaled space.
    Body(BodyHandle, Pose),
    /// A global frame as the tick starts, with the velocity of its origin.
    Ground(Pose, Velocity),
}

/// A joint between two members, or between one and the level.
#[derive(Clone, Copy)]
pub struct AssemblyJoint {
    /// The node that it is known by.
    pub owner: InstanceId,
    pub ends: [AssemblyJointEnd; 2],
    pub axes: JointAxes,
    pub motor: Option<(usize, AxisMotor)>,
    /// Whether an end on the ground is on the player, and so anchors nothing.
    pub goes_with_rig: bool,
}

pub struct Member {
    pub body: BodyHandle,
    pub key: Option<SolverKey>,
    /// From where its tick ends to where it is drawn.
    pub shift: Pose,
    /// The earlier member that it was found from, and where they are joined, in its own space.
    parent: Option<(usize, Vec3)>,
    stretch: Mat3,
    /// Where a hand would have it drawn.
    wanted: Option<Pose>,
}

#[derive(Default)]
pub struct Assembly {
    pub members: Vec<Member>,
    pub mass: f32,
    /// Whether it is joined to something that no hand can move.
    pub is_anchored: bool,
    /// How many of its members are in a hand.
    pub held_count: usize,
    /// What its first holder's rig does to it in this tick.
    pub carriage: Option<Carriage>,
    /// The game's joints, and Heft's own.
    joints: Vec<AssemblyJoint>,
    ties: Vec<AssemblyJoint>,
    /// The rig's move since the tick, and whether that is a teleport.
    rig_shift: Option<(Pose, bool)>,
}

#[derive(Default)]
pub struct Assemblies {
    all: Vec<Assembly>,
    /// The assembly of each member, and its place there.
    places: FxHashMap<InstanceId, [usize; 2]>,
    /// Each mechanism, with the simulated body that it is under.
    mounts: FxHashMap<InstanceId, (BodyHandle, Option<InstanceId>)>,
    mounted: FxHashMap<InstanceId, Vec<InstanceId>>,
    /// Heft's own joints for the coming tick.
    ties: Vec<AssemblyJoint>,
}

impl Assemblies {
    /// `None` for a body that is alone, or that nothing is holding or throwing.
    pub fn of(&self, body: InstanceId) -> Option<&Assembly> {
        Some(&self.all[self.places.get(&body)?[0]])
    }

    pub fn of_mut(&mut self, body: InstanceId) -> Option<&mut Assembly> {
        Some(&mut self.all[self.places.get(&body)?[0]])
    }

    pub fn are_joined(&self, a: InstanceId, b: InstanceId) -> bool {
        self.places
            .get(&a)
            .zip(self.places.get(&b))
            .is_some_and(|(a, b)| a[0] == b[0])
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.all.iter().flat_map(|assembly| &assembly.members)
    }

    /// The mass of the other members that a drive on `body`, of `mass`, has to move.
    pub fn load_on(&self, body: InstanceId, mass: f32) -> f32 {
        self.of(body).map_or(0.0, |assembly| {
            (assembly.mass - mass).max(1e-3) / assembly.held_count.max(1) as f32
        })
    }

    /// Higher for a member that is further from the hand.
    pub fn rank(&self, body: InstanceId) -> usize {
        self.places.get(&body).map_or(0, |place| place[1])
    }

    /// Whether it is a mechanism, or has one on it.
    pub(super) fn has_mounts(&self, body: InstanceId) -> bool {
        self.mounts.contains_key(&body) || self.mounted.contains_key(&body)
    }

    /// For a mechanism, the simulated body that it is under, if any.
    pub(super) fn carrier_of(&self, mechanism: InstanceId) -> Option<Option<InstanceId>> {
        Some(self.mounts.get(&mechanism)?.1)
    }

    pub fn mount(&mut self, mechanism: BodyHandle, carrier: Option<InstanceId>) {
        self.unmount(mechanism.id);
        self.mounts.insert(mechanism.id, (mechanism, carrier));
        carrier.inspect(|carrier| self.mounted.entry(*carrier).or_default().push(mechanism.id));
    }

    pub fn unmount(&mut self, mechanism: InstanceId) {
        if let Some((_, Some(carrier))) = self.mounts.remove(&mechanism) {
            unlist(&mut self.mounted, carrier, mechanism);
        }
    }

    /// It lasts for one tick, and acts only if a held or thrown body is in its assembly.
    pub fn tie(&mut self, tie: AssemblyJoint) {
        self.ties.push(tie);
    }
}

impl Assembly {
    pub fn has_game_joints(&self) -> bool {
        !self.joints.is_empty()
    }
}

impl World {
    /// A body, and the mechanisms that are mounted on it at any depth.
    pub fn with_mounted(&self, body: BodyHandle) -> Vec<BodyHandle> {
        let (mut found, mut next) = (vec![body], 0);
        while let Some(carrier) = found.get(next) {
            let mounted = self
                .assemblies
                .mounted
                .get(&carrier.id)
                .into_iter()
                .flatten();
            found.extend(mounted.map(|id| self.assemblies.mounts[id].0));
            next += 1;
        }
        found
    }

    /// Appends every body that goes with `body`, itself included.
    pub fn list_whole(&self, body: BodyHandle, whole: &mut Vec<BodyHandle>) {
        let first = whole.len();
        match self.assemblies.of(body.id) {
            Some(assembly) => whole.extend(assembly.members.iter().map(|member| member.body)),
            None => whole.push(body),
        }
        for index in first..whole.len() {
            self.welds.list_parts(whole[index].id, whole);
        }
    }
}
