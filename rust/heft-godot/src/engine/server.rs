//! Single questions and orders to the physics server about one body.

use glam::Vec3;
use godot::classes::collision_object_3d::DisableMode;

use godot::classes::physics_server_3d::{BodyMode, BodyState, ShapeType};
use godot::classes::rigid_body_3d::FreezeMode;
use godot::classes::{
    Engine, PhysicsBody3D, PhysicsServer3D, PhysicsTestMotionParameters3D,
    PhysicsTestMotionResult3D, RigidBody3D,
};
use godot::prelude::*;
use heft_core::math::{Pose, Velocity};

use super::Movable;
use super::convert::{self, vec3, vector3};

pub fn transform(body: Rid) -> Option<Transform3D> {
    state(body, BodyState::TRANSFORM)
}

/// A kinematic body moves there in the coming step. Any other is there at once.
pub fn set_transform(body: Rid, transform: Transform3D) {
    if transform.is_finite() {
        set_state(body, BodyState::TRANSFORM, transform);
    }
}

/// The transform in a body's direct state, which is ahead of a physics thread's queue.
pub fn simulated_transform(body: Rid) -> Option<Transform3D> {
    Some(
        PhysicsServer3D::singleton()
            .body_get_direct_state(body)?
            .get_transform(),
    )
}

/// Writes both through the server's queue and to the direct state.
pub fn set_simulated_transform(body: Rid, transform: Transform3D) {
    set_transform(body, transform);
    if let Some(mut state) = PhysicsServer3D::singleton().body_get_direct_state(body) {
        state.set_transform(transform);
    }
}

pub fn linear_velocity(body: Rid) -> Vec3 {
    state(body, BodyState::LINEAR_VELOCITY).map_or(Vec3::ZERO, vec3)
}

/// Through the node, so that its script reads the same.
pub fn set_velocity(node: &Gd<RigidBody3D>, velocity: Velocity) {
    if velocity.is_finite() {
        let node = &mut *node.clone();
        node.set_linear_velocity(vector3(velocity.linear));
        node.set_angular_velocity(vector3(velocity.angular));
    }
}

/// `arm` is from the body's origin, in global axes. A disabled body has no space, and takes none.
pub fn apply_impulse(body: Rid, impulse: Vec3, arm: Vec3) {
    if space(body).is_invalid() {
        return;
    }
    PhysicsServer3D::singleton()
        .body_apply_impulse_ex(body, vector3(impulse))
        .position(vector3(arm))
        .done();
}

pub fn is_sleeping(body: Rid) -> bool {
    state(body, BodyState::SLEEPING) == Some(true)
}

pub fn wake(body: Rid) {
    set_state(body, BodyState::SLEEPING, false);
}

/// Stops a body in the direct state, and then tells its node.
pub fn put_to_sleep(node: &Gd<RigidBody3D>) {
    if let Some(mut state) = PhysicsServer3D::singleton().body_get_direct_state(node.get_rid()) {
        state.set_linear_velocity(Vector3::ZERO);
        state.set_angular_velocity(Vector3::ZERO);
    }
    node.clone().set_sleeping(true);
}

/// Call it only in a tick.
pub fn keep_awake(body: Rid) {
    if let Some(mut state) = PhysicsServer3D::singleton().body_get_direct_state(body)
        && state.is_sleeping()
    {
        state.set_sleep_state(false);
    }
}

pub fn set_can_sleep(body: Rid, can_sleep: bool) {
    set_state(body, BodyState::CAN_SLEEP, can_sleep);
}

pub fn set_continuous_collision(body: Rid, enabled: bool) {
    PhysicsServer3D::singleton().body_set_enable_continuous_collision_detection(body, enabled);
}

/// The body's mode, unless the engine simulates it.
pub fn fixed_mode(body: Rid) -> Option<BodyMode> {
    Some(PhysicsServer3D::singleton().body_get_mode(body))
        .filter(|mode| [BodyMode::STATIC, BodyMode::KINEMATIC].contains(mode))
}

pub fn set_mode(body: Rid, mode: BodyMode) {
    PhysicsServer3D::singleton().body_set_mode(body, mode);
}

/// The mode that a node's own settings call for.
pub fn own_mode(body: &Movable) -> BodyMode {
    let is_parked = body.get_disable_mode() == DisableMode::MAKE_STATIC
        && body.is_inside_tree()
        && super::is_disabled(&body.node());
    match body {
        _ if is_parked => BodyMode::STATIC,
        Movable::Rigid(node) if body.is_frozen() => match node.get_freeze_mode() {
            FreezeMode::KINEMATIC => BodyMode::KINEMATIC,
            _ => BodyMode::STATIC,
        },
        Movable::Rigid(node) if node.is_lock_rotation_enabled() => BodyMode::RIGID_LINEAR,
        Movable::Bone(_) if body.is_frozen() => BodyMode::KINEMATIC,
        _ => BodyMode::RIGID,
    }
}

pub fn set_layers(body: Rid, layer: u32, mask: u32) {
    let server = &mut *PhysicsServer3D::singleton();
    server.body_set_collision_layer(body, layer);
    server.body_set_collision_mask(body, mask);
}

pub fn set_exception(body: Rid, other: Rid, is_excepted: bool) {
    match is_excepted {
        true => PhysicsServer3D::singleton().body_add_collision_exception(body, other),
        false => PhysicsServer3D::singleton().body_remove_collision_exception(body, other),
    }
}

/// The bodies in a node's own list of collision exceptions.
pub fn exceptions(node: InstanceId) -> Vec<InstanceId> {
    let Some(node) = super::node::<PhysicsBody3D>(node) else {
        return Vec::new();
    };
    // The engine keeps exceptions with freed bodies, and logs an error for each when it lists them.
    let engine = &mut *Engine::singleton();
    let was_printing = engine.is_printing_error_messages();
    engine.set_print_error_messages(false);
    let list = node.get_collision_exceptions().upcast_any_array();
    engine.set_print_error_messages(was_printing);
    list.iter_shared()
        .filter_map(|other| other.object_id())
        .collect()
}

pub fn space(body: Rid) -> Rid {
    PhysicsServer3D::singleton().body_get_space(body)
}

pub fn space_and_layer(object: Rid, is_area: bool) -> (Rid, u32) {
    let server = &*PhysicsServer3D::singleton();
    match is_area {
        true => (
            server.area_get_space(object),
            server.area_get_collision_layer(object),
        ),
        false => (
            server.body_get_space(object),
            server.body_get_collision_layer(object),
        ),
    }
}

pub fn node_of(body: Rid) -> Option<InstanceId> {
    InstanceId::try_from_i64(PhysicsServer3D::singleton().body_get_object_instance_id(body) as i64)
}

/// Whether a body has at most `count` shapes, and no world boundary among them.
pub fn has_few_bounded_shapes(body: Rid, count: usize) -> bool {
    let server = &*PhysicsServer3D::singleton();
    let kind = |index| server.shape_get_type(server.body_get_shape(body, index));
    let shapes = server.body_get_shape_count(body);
    shapes as usize <= count && (0..shapes).all(|index| kind(index) != ShapeType::WORLD_BOUNDARY)
}

/// The share of `motion` that the engine would let a body go from `start`, if something stops it.
pub fn test_motion(body: Rid, start: &Pose, motion: Vec3) -> Option<f32> {
    let mut test = PhysicsTestMotionParameters3D::new_gd();
    test.set_from(convert::transform(start));
    test.set_motion(vector3(motion));
    let result = PhysicsTestMotionResult3D::new_gd();
    let is_stopped = PhysicsServer3D::singleton()
        .body_test_motion_ex(body, &test)
        .result(&result)
        .done();
    is_stopped.then(|| result.get_collision_safe_fraction())
}

fn state<T: FromGodot>(body: Rid, which: BodyState) -> Option<T> {
    PhysicsServer3D::singleton()
        .body_get_state(body, which)
        .try_to()
        .ok()
}

fn set_state(body: Rid, which: BodyState, value: impl ToGodot) {
    PhysicsServer3D::singleton().body_set_state(body, which, &value.to_variant());
}
