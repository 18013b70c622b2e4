//! The two classes of node that the engine simulates, which share no base of their own.

use std::ops::Deref;

use glam::BVec3;
use godot::classes::physics_server_3d::BodyAxis;
use godot::classes::{PhysicalBone3D, PhysicsBody3D, RigidBody3D};
use godot::prelude::*;
use heft_core::dynamics::AxisLocks;
use heft_core::math::Velocity;

use super::convert::{vec3, vector3};
use super::server;

#[derive(Clone)]
pub enum Movable {
    Rigid(Gd<RigidBody3D>),
    Bone(Gd<PhysicalBone3D>),
}

impl Movable {
    pub fn of(id: InstanceId) -> Option<Self> {
        super::node(id)
            .map(Self::Rigid)
            .or_else(|| super::node(id).map(Self::Bone))
    }

    /// The nearest one that a node moves with.
    pub fn above(node: &Node3D) -> Option<InstanceId> {
        let line =
            std::iter::successors(node.get_parent_node_3d(), |node| node.get_parent_node_3d());
        line.into_iter()
            .find(|node| node.is_class("RigidBody3D") || node.is_class("PhysicalBone3D"))
            .map(|node| node.instance_id())
    }

    pub fn node(&self) -> Gd<PhysicsBody3D> {
        match self {
            Self::Rigid(node) => node.clone().upcast(),
            Self::Bone(node) => node.clone().upcast(),
        }
    }

    pub fn mass(&self) -> f32 {
        match self {
            Self::Rigid(node) => node.get_mass(),
            Self::Bone(node) => node.get_mass(),
        }
    }

    /// Whether the game keeps it from being simulated.
    pub fn is_frozen(&self) -> bool {
        match self {
            Self::Rigid(node) => node.is_freeze_enabled(),
            Self::Bone(node) => !node.is_simulating_physics(),
        }
    }

    pub fn can_sleep(&self) -> bool {
        match self {
            Self::Rigid(node) => node.is_able_to_sleep(),
            Self::Bone(node) => node.is_able_to_sleep(),
        }
    }

    pub fn velocity(&self) -> Velocity {
        let [linear, angular] = match self {
            Self::Rigid(node) => [node.get_linear_velocity(), node.get_angular_velocity()],
            Self::Bone(node) => [node.get_linear_velocity(), node.get_angular_velocity()],
        };
        Velocity::new(vec3(linear), vec3(angular))
    }

    pub fn set_velocity(&self, velocity: Velocity) {
        match self.clone() {
            Self::Rigid(node) => server::set_velocity(&node, velocity),
            Self::Bone(mut node) if velocity.is_finite() => {
                node.set_linear_velocity(vector3(velocity.linear));
                node.set_angular_velocity(vector3(velocity.angular));
            }
            Self::Bone(_) => {}
        }
    }

    /// Whether the game has chosen its friction and bounce.
    pub fn has_material(&self) -> bool {
        !matches!(self, Self::Rigid(node) if node.get_physics_material_override().is_none())
    }

    pub fn locks(&self) -> AxisLocks {
        let read = |axes: [BodyAxis; 3]| BVec3::from(axes.map(|axis| self.get_axis_lock(axis)));
        let turns = !matches!(self, Self::Rigid(node) if node.is_lock_rotation_enabled());
        AxisLocks {
            linear: read([BodyAxis::LINEAR_X, BodyAxis::LINEAR_Y, BodyAxis::LINEAR_Z]),
            angular: if turns {
                read([
                    BodyAxis::ANGULAR_X,
                    BodyAxis::ANGULAR_Y,
                    BodyAxis::ANGULAR_Z,
                ])
            } else {
                BVec3::TRUE
            },
        }
    }
}

impl Deref for Movable {
    type Target = PhysicsBody3D;

    fn deref(&self) -> &PhysicsBody3D {
        match self {
            Self::Rigid(node) => node,
            Self::Bone(node) => node,
        }
    }
}
