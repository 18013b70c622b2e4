//! One body in a field.

use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::classes::physics_server_3d::BodyMode;
use heft_core::dynamics::Mass;
use heft_core::field::Item;
use heft_core::math::{Pose, Velocity, rotate_tensor};

use crate::engine::{Placement, Rigid, server};
use crate::world::{BodyHandle, Override, World};

pub(super) struct Claim {
    pub body: BodyHandle,
    /// Whether it has arrived in the cargo.
    pub is_carried: bool,
    /// Its layer and mask when last checked.
    pub layers: [u32; 2],
    /// For its scale, which the server and the node must both keep.
    pub placement: Placement,
    is_welded: bool,
}

impl Claim {
    pub fn new(body: BodyHandle, node: &RigidBody3D, placement: Placement) -> Self {
        Self {
            body,
            is_carried: false,
            layers: [node.get_collision_layer(), node.get_collision_mask()],
            placement,
            is_welded: false,
        }
    }

    /// `None` unless the game still lets it be moved.
    pub fn check(&mut self, world: &mut World) -> Option<()> {
        let node = &**world.bodies.node(self.body)?;
        if node.is_freeze_enabled() || !node.can_process() {
            return None;
        }
        self.layers = [node.get_collision_layer(), node.get_collision_mask()];
        if self.is_welded {
            self.set_mode(BodyMode::KINEMATIC, world);
        }
        Some(())
    }

    pub fn weld(&mut self, pose: Pose, world: &mut World) {
        if !self.is_welded
            && let Some(node) = world.bodies.node(self.body)
        {
            self.is_welded = true;
            // Godot Physics would add a velocity that a script once set to the kinematic motion.
            server::set_velocity(node, Velocity::ZERO);
            self.set_mode(BodyMode::KINEMATIC, world);
            // Godot Physics takes the first pose of a kinematic body as a jump.
            self.place(pose, world);
        }
    }

    pub fn unweld(&mut self, velocity: Velocity, world: &mut World) {
        if std::mem::take(&mut self.is_welded) {
            world.bodies.give_back(self.body, Override::is_mode);
            // It may have left the tree, and come back with this velocity.
            if let Some(node) = crate::engine::node::<RigidBody3D>(self.body.id)
                .filter(|node| !node.is_freeze_enabled())
            {
                server::set_velocity(&node, velocity);
            }
        }
    }

    /// A welded body moves there in the coming step. Any other is there at once.
    pub fn place(&self, pose: Pose, world: &World) {
        if world.bodies.get(self.body).is_some() {
            server::set_transform(self.body.rid, self.placement.at(pose).transform());
        }
    }

    /// A welded body is static until its next [`Self::jump`], because the engines find a
    /// kinematic one's velocity by dividing by the length of the step.
    pub fn stand_still(&self, world: &mut World) {
        match self.is_welded {
            true => self.set_mode(BodyMode::STATIC, world),
            false => world.cancel_weight(self.body),
        }
    }

    /// Puts it somewhere else, without sweeping aside what lies between.
    pub fn jump(&mut self, pose: Pose, velocity: Velocity, world: &mut World) {
        if std::mem::take(&mut self.is_welded) {
            self.set_mode(BodyMode::STATIC, world);
            self.place(pose, world);
            self.weld(pose, world);
        } else if world.bodies.get(self.body).is_some() {
            Rigid::teleport(self.body.rid, &self.placement.at(pose), velocity);
        }
    }

    fn set_mode(&self, mode: BodyMode, world: &mut World) {
        world.bodies.borrow(self.body, Override::Mode(mode));
    }
}

/// Fills `item` from a body.
pub(super) fn describe(
    body: BodyHandle,
    rigid: &Rigid,
    item: &mut Item,
    world: &mut World,
) -> Option<()> {
    let collider = world.collider(body, rigid.placement.stretch)?;
    item.collider.copy_from(&collider);
    describe_motion(world.bodies.node(body)?, rigid, item);
    Some(())
}

/// Leaves the item's shape as it is. Its inertia is that of its bounds, since the engine reports
/// none for a body that is welded or has its rotation locked.
pub(super) fn describe_motion(node: &RigidBody3D, rigid: &Rigid, item: &mut Item) {
    let size = item
        .collider
        .bounds()
        .map_or(Vec3::ZERO, |bounds| bounds.extents());
    let mut mass = Mass::of_bounds(node.get_mass(), size);
    mass.inertia = rotate_tensor(mass.inertia, rigid.placement.pose.rotation);
    (item.id, item.pose, item.velocity) =
        (rigid.rid.to_u64(), rigid.placement.pose, rigid.velocity);
    (item.center, item.grip, item.mass) = (rigid.center, rigid.center, mass);
}
