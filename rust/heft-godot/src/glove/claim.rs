//! One body in a field, and what is borrowed from it.

use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use heft_core::math::{Pose, Velocity};

use super::body::{restore_mode, set_velocity};
use crate::departures::has_left;
use crate::engine::Puppet;
use crate::engine::Rigid;
use crate::engine::convert::Placement;
use crate::standstill;

pub struct Claim {
    pub node: Gd<RigidBody3D>,
    pub rid: Rid,
    pub is_carried: bool,
    /// Its layer and mask when last checked.
    pub layers: [u32; 2],
    pub puppet: Puppet,
    /// For its scale, which the server and the node must both keep.
    pub placement: Placement,
    is_welded: bool,
}

impl Claim {
    pub fn new(node: Gd<RigidBody3D>, placement: Placement) -> Self {
        Self {
            rid: node.get_rid(),
            is_carried: false,
            layers: [node.get_collision_layer(), node.get_collision_mask()],
            puppet: Puppet::new(node.clone().upcast()),
            placement,
            is_welded: false,
            node,
        }
    }

    pub fn id(&self) -> InstanceId {
        self.node.instance_id_unchecked()
    }

    /// If not, it may have been freed, and is about to be dropped.
    pub fn is_present(&self) -> bool {
        !has_left(self.id())
    }

    /// Whether the game still lets it be moved. A welded body gets its mode back if the game's
    /// setting of `lock_rotation` or the like has reset it.
    pub fn check(&mut self) -> bool {
        if !self.is_present() || self.node.is_freeze_enabled() || !self.node.can_process() {
            return false;
        }
        self.layers = [
            self.node.get_collision_layer(),
            self.node.get_collision_mask(),
        ];
        if self.is_welded {
            PhysicsServer3D::singleton().body_set_mode(self.rid, BodyMode::KINEMATIC);
        }
        true
    }

    pub fn weld(&mut self, pose: Pose) {
        if !self.is_welded && self.is_present() {
            self.is_welded = true;
            // Godot Physics would add a velocity that a script once set to the kinematic motion.
            set_velocity(&mut self.node, Velocity::ZERO);
            PhysicsServer3D::singleton().body_set_mode(self.rid, BodyMode::KINEMATIC);
            // Godot Physics takes the first pose of a kinematic body as a jump.
            self.place(&mut PhysicsServer3D::singleton(), pose);
        }
    }

    pub fn unweld(&mut self, velocity: Velocity) {
        if std::mem::take(&mut self.is_welded) && self.node.is_instance_valid() {
            restore_mode(&self.node);
            if !self.node.is_freeze_enabled() {
                set_velocity(&mut self.node, velocity);
            }
        }
    }

    /// A welded body moves there in the coming step. Any other is there at once.
    pub fn place(&self, server: &mut Gd<PhysicsServer3D>, pose: Pose) {
        if pose.is_finite() {
            let transform = self.placement.at(pose).transform();
            server.body_set_state(self.rid, BodyState::TRANSFORM, &transform.to_variant());
        }
    }

    /// A welded body is static until its next [`Self::jump`], because the engines find a
    /// kinematic one's velocity by dividing by the length of the step.
    pub fn stand_still(&self) {
        if self.is_welded {
            PhysicsServer3D::singleton().body_set_mode(self.rid, BodyMode::STATIC);
        } else {
            standstill::cancel_weight(&self.node);
        }
    }

    /// Puts it somewhere else, without sweeping aside what lies between.
    pub fn jump(&mut self, pose: Pose, velocity: Velocity) {
        let server = &mut PhysicsServer3D::singleton();
        if std::mem::take(&mut self.is_welded) {
            server.body_set_mode(self.rid, BodyMode::STATIC);
            self.place(server, pose);
            self.weld(pose);
        } else {
            Rigid::teleport(self.rid, &self.placement.at(pose), velocity);
        }
    }

    pub fn show(&mut self, pose: Pose) {
        self.puppet.show(&self.placement.at(pose));
    }
}
