//! Turns what a query found into bodies for the solver.

use glam::Vec3;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{AnimatableBody3D, Engine, PhysicsBody3D, PhysicsServer3D, SoftBody3D};
use godot::prelude::*;
use heft_core::dynamics::{Body, Role, Scene};
use heft_core::geometry::{Collider, find_free_pose};
use heft_core::math::{Pose, Velocity};

use super::colliders::Focus;
use super::convert::{Placement, vec3};
use super::physics::{Found, Physics, Search};
use super::rigid::{Rigid, describe_layers};

/// A platform that goes faster than this between two ticks was put there, and did not travel.
const FASTEST_PLATFORM: f32 = 60.0;
/// How far from the player a teleported body may be put.
const ROOM_RANGE: f32 = 1.0;

impl Physics {
    /// Adds one body that a query found, from all its entries. A loose one's state is returned.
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
        let (server, body) = (&*PhysicsServer3D::singleton(), scene.add(rid.to_u64()));
        let (placement, rigid) = if let Some(mode) = fixed_mode(server, rid) {
            let placement = describe_platform(server, body_node.as_ref(), mode, body, dt)?;
            (placement, None)
        } else {
            let rigid = Rigid::read(rid)?;
            rigid.describe(body, dt);
            body.role = Role::Dynamic;
            (rigid.placement, Some(rigid))
        };
        describe_layers(server, body);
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

    /// Fills `scene` with the bodies near a point that `owner` would collide with.
    pub fn gather(
        &mut self,
        search: Search,
        owner: InstanceId,
        center: Vec3,
        radius: f32,
        dt: f32,
        scene: &mut Scene,
    ) {
        let mut found = std::mem::take(&mut self.found);
        found.clear();
        scene.clear();
        self.overlaps(search, center, radius, &mut found);
        for body in found.chunk_by(|a, b| a.rid == b.rid) {
            if !are_excepted(Some(owner), body[0].node) {
                self.add_obstacle(body, center, radius, dt, scene);
            }
        }
        self.found = found;
    }

    /// The free pose nearest to `wanted` for a body that has been teleported with a player.
    pub fn find_free_pose(
        &mut self,
        search: Search,
        owner: InstanceId,
        collider: &Collider,
        wanted: &Pose,
        player: Option<Vec3>,
    ) -> Option<Pose> {
        let center = player.unwrap_or(wanted.translation);
        let radius = center.distance(wanted.translation) + collider.reach(Vec3::ZERO) + ROOM_RANGE;
        let scene = &mut Scene::default();
        self.gather(search, owner, center, radius, 1.0, scene);
        let obstacles = scene
            .bodies()
            .iter()
            .map(|body| (&body.collider, body.pose));
        find_free_pose(collider, wanted, player, ROOM_RANGE, obstacles)
    }
}

/// The body's mode, unless the engine simulates it.
pub(super) fn fixed_mode(server: &PhysicsServer3D, rid: Rid) -> Option<BodyMode> {
    Some(server.body_get_mode(rid))
        .filter(|mode| [BodyMode::STATIC, BodyMode::KINEMATIC].contains(mode))
}

/// A body that its node moved this tick is still at its old pose in the server.
pub(super) fn describe_platform(
    server: &PhysicsServer3D,
    node: Option<&Gd<PhysicsBody3D>>,
    mode: BodyMode,
    body: &mut Body,
    dt: f32,
) -> Option<Placement> {
    let rid = Rid::new(body.id);
    let transform: Transform3D = server
        .body_get_state(rid, BodyState::TRANSFORM)
        .try_to()
        .ok()?;
    let mut placement = Placement::of(transform)?;
    let moved = node
        .map(|node| node.get_global_transform())
        .filter(|now| !is_near(now, &transform));
    if let Some(end) = moved.and_then(Placement::of) {
        body.free_velocity = Velocity::between(&placement.pose, &end.pose, Vec3::ZERO, dt);
        if body.free_velocity.linear.length() > FASTEST_PLATFORM {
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
        body.free_velocity = if velocity.linear.length() < FASTEST_PLATFORM {
            velocity
        } else {
            Velocity::ZERO
        };
    }
    body.pose = placement.pose;
    Some(placement)
}

fn is_near(a: &Transform3D, b: &Transform3D) -> bool {
    let rows_match =
        (0..3).all(|row| a.basis.rows[row].distance_squared_to(b.basis.rows[row]) < 1e-10);
    rows_match && a.origin.distance_squared_to(b.origin) < 1e-10
}

/// Such a node goes back to its old pose until the step is done, so its last velocity must do.
fn hides_its_next_pose(node: &Gd<PhysicsBody3D>) -> bool {
    super::node::<AnimatableBody3D>(node.instance_id())
        .is_some_and(|node| node.is_sync_to_physics_enabled())
}

/// Whether either body has a collision exception with the other.
pub fn are_excepted(a: Option<InstanceId>, b: Option<InstanceId>) -> bool {
    let body = |id: Option<InstanceId>| id.and_then(super::node::<PhysicsBody3D>);
    let (Some(a), Some(b)) = (body(a), body(b)) else {
        return false;
    };
    // The engine keeps exceptions with freed bodies, and logs an error for each when it lists them.
    let engine = &mut *Engine::singleton();
    let was_printing = engine.is_printing_error_messages();
    engine.set_print_error_messages(false);
    let lists = [a.get_collision_exceptions(), b.get_collision_exceptions()];
    engine.set_print_error_messages(was_printing);
    lists[0].contains(&b) || lists[1].contains(&a)
}
