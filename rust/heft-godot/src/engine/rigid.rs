//! A rigid body's state for one tick.

use glam::{Mat3, Vec3};
use godot::classes::physics_server_3d::BodyParameter;
use godot::classes::{PhysicsDirectBodyState3D, PhysicsServer3D};
use godot::prelude::*;
use heft_core::dynamics::{Body, Mass, Material};
use heft_core::math::{Pose, Velocity};

use super::convert::{Placement, mat3, vec3, vector3};

/// Valid only during the tick in which it was read.
pub struct Rigid {
    pub rid: Rid,
    state: Gd<PhysicsDirectBodyState3D>,
    pub placement: Placement,
    /// The centre of mass, in the space of `placement.pose`.
    pub center: Vec3,
    pub mass: Mass,
    /// Of the centre of mass.
    pub velocity: Velocity,
    pub gravity: Vec3,
    /// From gravity and constant forces.
    pub acceleration: Velocity,
    damping: [f32; 2],
}

impl Rigid {
    /// `None` if the body is freed, in no space, or not finite. Call it only in a tick.
    pub fn read(rid: Rid) -> Option<Self> {
        let server = &mut *PhysicsServer3D::singleton();
        let handle = server.body_get_direct_state(rid)?;
        let state = &*handle;
        // First, because it makes a physics thread catch up, which the direct state does not.
        let has_forces = !server.body_is_omitting_force_integration(rid);
        let placement = Placement::of(state.get_transform())?;
        let inverse_inertia: Mat3 = mat3(state.get_inverse_inertia_tensor());
        let mass = Mass::from_inverse(state.get_inverse_mass(), inverse_inertia);
        let velocity = Velocity::new(
            vec3(state.get_linear_velocity()),
            vec3(state.get_angular_velocity()),
        );
        let center = placement
            .pose
            .inverse_transform_vector(vec3(state.get_center_of_mass()));
        let (mut gravity, mut acceleration, mut damping) = (Vec3::ZERO, Velocity::ZERO, [0.0; 2]);
        if has_forces {
            gravity = vec3(state.get_total_gravity());
            acceleration = Velocity::new(
                gravity + vec3(state.get_constant_force()) / mass.mass,
                inverse_inertia * vec3(state.get_constant_torque()),
            );
            damping = [
                state.get_total_linear_damp(),
                state.get_total_angular_damp(),
            ];
        }
        let sound = velocity.is_finite() && acceleration.is_finite() && center.is_finite();
        sound.then_some(Self {
            rid,
            state: handle,
            placement,
            center,
            mass,
            velocity,
            gravity,
            acceleration,
            damping,
        })
    }

    /// Moves a dynamic body at once, so that a read in the same tick finds it there.
    pub fn teleport(rid: Rid, placement: &Placement, velocity: Velocity) {
        if let Some(mut state) = PhysicsServer3D::singleton().body_get_direct_state(rid) {
            state.set_transform(placement.transform());
            set_velocity(&mut state, velocity);
        }
    }

    pub fn is_sleeping(&self) -> bool {
        self.state.is_sleeping()
    }

    pub fn wake(&mut self) {
        self.state.set_sleep_state(false);
    }

    /// Puts it at `pose` before the coming step.
    pub fn place(&mut self, pose: Pose, is_threaded: bool) {
        let transform = self.placement.at(pose).transform();
        if is_threaded {
            // The server's queue is behind the direct state, and may hold an older pose.
            super::server::set_transform(self.rid, transform);
        }
        self.state.set_transform(transform);
    }

    /// Adds to the velocity that it was read with.
    pub fn add_velocity(&mut self, change: Velocity) {
        let velocity = self.velocity + change;
        if velocity.is_finite() {
            set_velocity(&mut self.state, velocity);
        }
    }

    /// Cancels gravity and constant forces for one step.
    pub fn cancel_weight(&mut self, mass: f32) {
        let force = vector3(-self.acceleration.linear * mass);
        self.state.apply_central_force_ex().force(force).done();
    }

    /// The velocity that the engine will move it at, if nothing touches it.
    pub fn free_velocity(&self, dt: f32) -> Velocity {
        let [linear, angular] = self.kept_shares(dt);
        Velocity::new(
            self.velocity.linear * linear,
            self.velocity.angular * angular,
        ) + self.acceleration * dt
    }

    /// From its constant force and torque alone.
    pub fn constant_acceleration(&self) -> Velocity {
        self.acceleration - Velocity::new(self.gravity, Vec3::ZERO)
    }

    /// Makes the engine move it at `velocity`, by undoing the gravity and damping that it will add.
    /// This wakes the body.
    pub fn write(&mut self, velocity: Velocity, dt: f32) {
        let [linear, angular] = self.kept_shares(dt).map(|share| share.max(0.05));
        let before = velocity - self.acceleration * dt;
        if before.is_finite() {
            set_velocity(
                &mut self.state,
                Velocity::new(before.linear / linear, before.angular / angular),
            );
        }
    }

    /// Makes the engine take it where a solver's body ends the tick. Returns the velocity for that.
    pub fn follow(&mut self, body: &Body, dt: f32, is_threaded: bool) -> Velocity {
        let (velocity, start) = body.engine_step(dt);
        let velocity =
            velocity.recentered(&start.unwrap_or(body.pose), [body.center, self.center], dt);
        start.inspect(|start| self.place(*start, is_threaded));
        self.write(velocity, dt);
        velocity
    }

    /// Gives a solver's body this one's pose, mass and motion.
    pub fn describe(&self, body: &mut Body, dt: f32) {
        (body.pose, body.center, body.mass) = (self.placement.pose, self.center, self.mass);
        (body.free_velocity, body.gravity) = (self.free_velocity(dt), self.gravity);
    }

    /// Both engines damp first and then add forces.
    fn kept_shares(&self, dt: f32) -> [f32; 2] {
        self.damping.map(|damping| (1.0 - damping * dt).max(0.0))
    }
}

fn set_velocity(state: &mut PhysicsDirectBodyState3D, velocity: Velocity) {
    state.set_linear_velocity(vector3(velocity.linear));
    state.set_angular_velocity(vector3(velocity.angular));
}

/// Gives a solver's body the layers that the server has for it.
pub fn describe_layers(body: &mut Body) {
    let server = &*PhysicsServer3D::singleton();
    let rid = Rid::new(body.id);
    (body.layer, body.mask) = (
        server.body_get_collision_layer(rid),
        server.body_get_collision_mask(rid),
    );
}

/// Gives a solver's body the surface that the server has for it, unless it has one.
pub fn describe_material(body: &mut Body) {
    let server = &*PhysicsServer3D::singleton();
    let number = |parameter| {
        let number = server.body_get_param(Rid::new(body.id), parameter);
        number.try_to::<f32>().unwrap_or(0.0)
    };
    body.material = body.material.or_else(|| {
        Some(Material {
            friction: number(BodyParameter::FRICTION),
            bounce: number(BodyParameter::BOUNCE),
        })
    });
}
