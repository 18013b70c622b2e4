use glam::Vec3;

use super::cache::ContactCache;
use super::drive::{Drive, DrivenBody, MAX_SPIN};
use super::locks::AxisLocks;
use super::mass::{Mass, Mobility};
use super::row::Row;
use super::supports::Supports;
use crate::geometry::{Collider, Path, SupportPlane};
use crate::math::{Aabb, BoundingVolume, Pose, Velocity, rotate_tensor};

/// A resting body is given back what it fell in this tick, and up to this many times that again.
const RESTING_FALLS: f32 = 2.0;
/// Enough to keep a pressed body from trembling with the hand.
const PRESS_FRICTION_SHARE: f32 = 0.15;

/// A start that would move by less than this is left where it is.
const UNPLACED_DISTANCE: f32 = 5e-5;

/// Names a body from one tick to the next.
pub type BodyId = u64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// Nothing moves it, though it may be moving.
    #[default]
    Fixed,
    /// The engine's to move. It takes part only once something pushes it.
    Dynamic,
    /// Swept, and kept a skin away from everything.
    Driven,
    /// Swept, and able to move only as its `mobility` allows: a door or a drawer.
    Guided,
}

/// As Godot has them: negative means rough or absorbent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Material {
    pub friction: f32,
    pub bounce: f32,
}

impl Material {
    pub(super) fn against(self, other: Self) -> Self {
        Self {
            friction: self.friction.min(other.friction).abs(),
            bounce: (self.bounce + other.bounce).clamp(0.0, 1.0),
        }
    }
}

#[derive(Default)]
pub struct Body {
    pub id: BodyId,
    pub role: Role,
    pub collider: Collider,
    pub pose: Pose,
    /// The centre of mass, in its own space.
    pub center: Vec3,
    pub mass: Mass,
    /// Replaces the mobility of `mass`.
    pub mobility: Option<Mobility>,
    /// Of the centre of mass over this tick if nothing touched or drove it, gravity included.
    pub free_velocity: Velocity,
    pub gravity: Vec3,
    /// The part of its drive's motion that is only the player walking or riding.
    pub rig_velocity: Vec3,
    /// `None` is smooth and dead. The pair filter may fill it in.
    pub material: Option<Material>,
    pub layer: u32,
    pub mask: u32,

    pub drive: Option<Drive>,
    /// How many times as fast as the game its drive is, for a player's arm in slow motion.
    pub tempo: f32,
    pub rows: Vec<Row>,
    pub locks: AxisLocks,
    /// The mass of what else its drive has to move, through joints.
    pub load: f32,
    /// The result for a body with joints: its velocity without what keeps them closed along their arcs.
    pub tangent_velocity: Option<Velocity>,
    /// Its number among the bodies with joints.
    pub(super) link: Option<usize>,

    /// The result: the velocity of the centre of mass over this tick.
    pub velocity: Velocity,
    /// The result: the sum of the forces that contacts press on it with.
    pub pressure: f32,

    /// The result: a global box around its path. `None` if it has no shape.
    pub bounds: Option<Aabb>,

    /// The result: whether it is one of many light things on a driven body, and left to the engine.
    pub is_in_crowd: bool,
    pub(super) swept: bool,
    pub(super) supports: Supports,
    /// Whether it has things on opposite sides, and so keeps no skin.
    pub(super) is_in_fit: bool,
    /// The share of the tick at which the latest sweep first hit a fixed body.
    pub(super) first_fixed_hit: f32,
    pub(super) effective_mobility: Mobility,
    /// Whether it has a contact in this solve.
    pub(super) touching: bool,
    /// The normal impulses from fixed bodies, as far as they are known.
    pub(super) fixed_load: f32,
    /// What its drive alone would give it.
    pub(super) driven_velocity: Velocity,
    press: Vec3,
    weight_impulse: f32,
    estimate: Velocity,
    tolerance: [f32; 2],
}

impl Body {
    /// Becomes a default body, and keeps its memory.
    pub fn reset(&mut self, id: BodyId) {
        let (mut collider, mut rows) = (
            std::mem::take(&mut self.collider),
            std::mem::take(&mut self.rows),
        );
        collider.clear();
        rows.clear();
        *self = Self {
            id,
            collider,
            rows,
            layer: 1,
            mask: 1,
            tempo: 1.0,
            ..Self::default()
        };
    }

    /// Becomes a copy of a body that has no rows, and keeps its memory.
    pub(super) fn copy_from(&mut self, other: &Self) {
        let (mut collider, rows) = (
            std::mem::take(&mut self.collider),
            std::mem::take(&mut self.rows),
        );
        collider.copy_from(&other.collider);
        *self = Self {
            collider,
            rows,
            ..*other
        };
    }

    pub fn path(&self, dt: f32) -> Path {
        Path {
            start: self.pose,
            center: self.center,
            step: self.velocity * dt,
        }
    }

    /// Where the solved velocity takes it.
    pub fn end_pose(&self, dt: f32) -> Pose {
        self.path(dt).at(1.0)
    }

    pub fn is_jointed(&self) -> bool {
        self.link.is_some()
    }

    /// Makes a rigid part of it from a mass whose centre and axes are at `place` in its own space.
    pub fn add_mass(&mut self, part: Mass, place: &Pose, dt: f32) {
        let total = self.mass.mass + part.mass;
        let center = self.center.lerp(place.translation, part.mass / total);
        let part = Mass {
            inertia: rotate_tensor(part.inertia, self.pose.rotation * place.rotation),
            ..part
        };
        let about =
            |mass: &Mass, own: Vec3| mass.inertia_about(self.pose.transform_vector(own - center));
        self.mass = Mass {
            mass: total,
            inertia: about(&self.mass, self.center) + about(&part, place.translation),
        };
        self.free_velocity = self
            .free_velocity
            .recentered(&self.pose, [self.center, center], dt);
        self.center = center;
    }

    /// Whether it was loose and something pushed it.
    pub fn was_pushed(&self) -> bool {
        self.role == Role::Dynamic && self.velocity != self.free_velocity
    }

    /// Whether the engine must be told of its solved velocity. A light loose body that only rests
    /// on something of `carrier_mass` is better left alone: a stack on it then stands as on a table.
    pub fn needs_writing(&self, carrier_mass: f32, dt: f32) -> bool {
        let (change, fall) = (self.velocity - self.free_velocity, self.gravity * dt);
        let speed = (change.linear + fall).length() + change.angular.length() * self.radius();
        let only_rests = self.role == Role::Dynamic
            && self.mass.mass <= 1.01 * carrier_mass
            && speed < RESTING_FALLS * fall.length()
            && change
                .linear
                .normalize_or_zero()
                .dot(fall.normalize_or_zero())
                < -0.8;
        change != Velocity::ZERO && !only_rests
    }

    /// The share of its path that an engine cannot take it along, since it would spin too fast.
    pub fn overspin_share(&self) -> f32 {
        if self.tempo > 1.0 {
            (1.0 - MAX_SPIN / self.velocity.angular.length()).max(0.0)
        } else {
            0.0
        }
    }

    /// What to tell an engine so that it ends the tick at [`Self::end_pose`]: a velocity, and where to
    /// start from if that is not where it is. An engine caps spin, and solves joints along tangents.
    pub fn engine_step(&self, dt: f32) -> (Velocity, Option<Pose>) {
        let velocity = self.tangent_velocity.unwrap_or(self.velocity);
        let mut velocity = velocity * (1.0 - self.overspin_share());
        velocity.angular = velocity.angular.clamp_length_max(MAX_SPIN);
        let difference = (self.velocity - velocity) * dt;
        match difference.linear.length() + difference.angular.length() * self.radius()
            > UNPLACED_DISTANCE
        {
            true => (
                velocity,
                Some(velocity.advance(&self.end_pose(dt), self.center, -dt)),
            ),
            false => (self.velocity, None),
        }
    }

    /// Where its centre of mass is as the tick starts.
    pub fn center_position(&self) -> Vec3 {
        self.pose.transform_point(self.center)
    }

    /// The radius of a sphere about its centre of mass that holds it.
    pub fn radius(&self) -> f32 {
        self.collider.reach(self.center)
    }

    /// The velocity of a global point of it.
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity.at(point - self.center_position())
    }

    pub(super) fn begin_solve(&mut self, cache: &ContactCache, dt: f32) {
        (self.link, self.tangent_velocity) = (None, None);
        self.swept = matches!(self.role, Role::Driven | Role::Guided);
        (self.pressure, self.touching) = (0.0, false);
        self.weight_impulse = self.mass.mass * self.gravity.length() * dt;
        self.is_in_fit = self.role == Role::Driven && cache.was_in_fit(self.id);
        self.velocity = self.free_velocity;
        if self.role != Role::Fixed {
            self.supports = cache.supports(self.id);
        }
        match self.swept {
            true => self.prepare(dt),
            false => self.update_bounds(dt),
        }
    }

    pub(super) fn update_bounds(&mut self, dt: f32) {
        // No point moves further in a turn than across its circle.
        let swing = (self.velocity.angular.length() * dt).min(2.0) * self.radius();
        self.bounds = self.collider.bounds().map(|own| {
            let start = own.transform_by(&self.pose);
            start
                .merged(&start.translated(self.velocity.linear * dt))
                .add_half_extents(Vec3::splat(swing))
        });
    }

    /// That of the thinner of two bodies, counting only a loose one.
    pub(super) fn loose_thickness(bodies: [&Self; 2]) -> f32 {
        let loose = bodies.into_iter().filter(|body| body.role == Role::Dynamic);
        loose.fold(f32::MAX, |least, body| least.min(body.collider.thickness()))
    }

    /// Seams are smoothed only in what nothing can push.
    pub(super) fn supports_against(&self, other: &Self) -> &[SupportPlane] {
        if other.role == Role::Fixed {
            self.supports.planes()
        } else {
            &[]
        }
    }

    pub(super) fn own_mobility(&self) -> Mobility {
        match self.role {
            Role::Fixed => Mobility::FIXED,
            _ => self.mobility.unwrap_or_else(|| self.mass.mobility()),
        }
    }

    /// The first estimate in contact is that it goes on as it was. That is exact for a body at rest,
    /// where an estimate from the free drive would make it too strong.
    pub(super) fn begin_contact(&mut self) {
        if !std::mem::replace(&mut self.touching, true) {
            self.velocity = self.free_velocity;
        }
    }

    /// Starts a solve again from the drive alone. In contact, the last result is the estimate.
    pub(super) fn prepare(&mut self, dt: f32) {
        (self.estimate, self.fixed_load) = (self.velocity, 0.0);
        (self.velocity, self.effective_mobility) = match &self.drive {
            Some(drive) => {
                let body = DrivenBody {
                    pose: self.pose,
                    center: self.center,
                    mass: self.mass,
                    velocity: self.free_velocity,
                    gravity: self.gravity,
                    rig_velocity: self.rig_velocity,
                    tempo: self.tempo,
                    load: self.load,
                };
                let response = drive.apply(&body, self.touching.then_some(self.estimate), dt);
                (self.tolerance, self.press) = (response.tolerance, response.press);
                (response.velocity, response.mobility)
            }
            None => (self.free_velocity, self.own_mobility()),
        };
        self.velocity = self.locks.apply(self.velocity);
        self.driven_velocity = self.velocity;
        self.rows.iter_mut().for_each(|row| row.impulse = 0.0);
    }

    /// The share of a fixed body's friction that acts. A hand eases its press in order to slide,
    /// where the drive would trail by as much as it is pressed in. Weight is not eased.
    pub(super) fn friction_share(&self, normal: Vec3) -> f32 {
        let pressed = -self.press.dot(normal) / self.fixed_load.max(f32::MIN_POSITIVE);
        // The load beyond its weight is the hand's too if it is twisted in a fit, or is being pushed.
        let overload = if self.is_in_fit || self.role == Role::Dynamic {
            1.0 - self.weight_impulse / self.fixed_load.max(f32::MIN_POSITIVE)
        } else {
            0.0
        };
        1.0 - (1.0 - PRESS_FRICTION_SHARE) * pressed.max(overload).clamp(0.0, 1.0)
    }

    /// The sum of its rows' impulses.
    pub(super) fn row_wrench(&self) -> Velocity {
        self.rows.iter().fold(Velocity::ZERO, |sum, row| {
            sum + Velocity::new(row.linear, row.angular) * row.impulse
        })
    }

    pub(super) fn solve_rows(&mut self) -> f32 {
        let changes = self
            .rows
            .iter_mut()
            .map(|row| row.solve(&self.effective_mobility, &mut self.velocity));
        changes.fold(0.0, f32::max)
    }

    /// Whether the result is so far from the estimate that the drive had the wrong strength, or
    /// the wrong arc for the grip.
    pub(super) fn needs_relinearization(&self, dt: f32) -> bool {
        let Some(drive) = &self.drive else {
            return false;
        };
        let arm = self.pose.transform_vector(drive.grip - self.center);
        let error = self.velocity - self.estimate;
        let arc = |spin: Vec3| spin.cross(spin.cross(arm)) * (dt * dt / 2.0);
        error.at(arm).length() > self.tolerance[0]
            || error.angular.length() > self.tolerance[1]
            || arc(self.estimate.angular).distance(arc(self.velocity.angular)) > 0.002
    }

    pub(super) fn cap_spin(&mut self) {
        self.velocity = self.locks.apply(self.velocity);
        if self.role != Role::Guided && self.link.is_none() {
            self.velocity.angular = self
                .velocity
                .angular
                .clamp_length_max(MAX_SPIN * self.tempo);
        }
    }
}
