//! Turns what a query found into bodies for the solver.

use glam::Vec3;
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{AnimatableBody3D, PhysicsBody3D, PhysicsServer3D, SoftBody3D};
use godot::prelude::*;
use heft_core::dynamics::{Body, Role, Scene};
use heft_core::math::Velocity;
use heft_core::tracking::JumpThreshold;

use super::convert::{Placement, is_near, vec3};
use super::near_shapes::Focus;
use super::physics::{Found, Physics};
use super::rigid::{Rigid, describe_layers};
use super::server;

impl Physics {
    /// Adds one body that a query found, from all its entries. A dynamic one's state is returned.
    pub fn add_obstacle(
        &mut self,
        found: &[Found],
        near: Vec3,
        range: f32,
        dt: f32,
        scene: &mut Scene,
    ) -> Option<Rigid> {
        let &Found { rid, node, .. } = found.first()?;
        let body_node = node.and_then(super::node::<PhysicsBody3D>);
        // Queries find soft bodies too, which the engine alone can push.
        if body_node.is_none() && node.and_then(super::node::<SoftBody3D>).is_some() {
            return None;
        }
        let body = scene.add(rid.to_u64());
        let (placement, rigid) = if let Some(mode) = server::fixed_mode(rid) {
            let placement = describe_platform(body_node.as_ref(), mode, body, dt)?;
            (placement, None)
        } else {
            let rigid = Rigid::read(rid)?;
            rigid.describe(body, dt);
            body.role = Role::Dynamic;
            (rigid.placement, Some(rigid))
        };
        describe_layers(body);
        let focus = Some(Focus {
            point: placement.pose.inverse_transform_point(near),
            range: 2.0 * range,
        });
        self.read_near(found, placement.stretch, focus, &mut body.collider);
        if self.probe_boundary(rid, &placement.pose) {
            body.collider.clear();
            self.read_near(found, placement.stretch, focus, &mut body.collider);
        }
        rigid
    }
}

/// A body that its node moved this tick is still at its old pose in the server.
pub fn describe_platform(
    node: Option<&Gd<PhysicsBody3D>>,
    mode: BodyMode,
    body: &mut Body,
    dt: f32,
) -> Option<Placement> {
    let rid = Rid::new(body.id);
    let transform = server::transform(rid)?;
    let has_jumped = |velocity: &Velocity| {
        JumpThreshold::platform(dt).is_exceeded_by(velocity.linear.length() * dt, 0.0)
    };
    let mut placement = Placement::of(transform)?;
    let moved = node
        .map(|node| node.get_global_transform())
        .filter(|now| !is_near(*now, transform, 1e-5, 1e-5));
    if let Some(end) = moved.and_then(Placement::of) {
        body.free_velocity = Velocity::between(&placement.pose, &end.pose, Vec3::ZERO, dt);
        if has_jumped(&body.free_velocity) {
            (placement, body.free_velocity) = (end, Velocity::ZERO);
        }
    } else if mode == BodyMode::KINEMATIC && node.is_none_or(hides_its_next_pose) {
        let state = PhysicsServer3D::singleton().body_get_direct_state(rid)?;
        let velocity = Velocity::new(
            vec3(state.get_linear_velocity()),
            vec3(state.get_angular_velocity()),
        );
        body.center = placement
            .pose
            .inverse_transform_vector(vec3(state.get_center_of_mass()));
        body.free_velocity = if velocity.is_finite() && !has_jumped(&velocity) {
            velocity
        } else {
            Velocity::ZERO
        };
    }
    body.pose = placement.pose;
    Some(placement)
}

/// Such a node goes back to its old pose until the step is done, so its last velocity must do.
fn hides_its_next_pose(node: &Gd<PhysicsBody3D>) -> bool {
    super::node::<AnimatableBody3D>(node.instance_id())
        .is_some_and(|node| node.is_sync_to_physics_enabled())
}
