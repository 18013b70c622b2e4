use glam::Vec3;

use super::drive::{Drive, DrivenBody, MAX_SPIN};
use super::mass::{Mass, Mobility};
use super::row::Row;
use crate::geometry::{Collider, Path};
use crate::math::{Pose, Velocity};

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
    pub rows: Vec<Row>,

    /// The result: the velocity of the centre of mass over this tick.
    pub velocity: Velocity,
    /// The result: the sum of the forces that contacts press on it with.
    pub pressure: f32,

    pub(super) swept: bool,
    pub(super) effective_mobility: Mobility,
    /// Whether it has a contact in this solve.
    pub(super) touching: bool,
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

    /// Whether it was loose and something pushed it.
    pub fn was_pushed(&self) -> bool {
        self.role == Role::Dynamic && self.swept
    }

    /// Where its centre of mass is as the tick starts.
    pub fn center_position(&self) -> Vec3 {
        self.pose.transform_point(self.center)
    }

    /// The radius of a sphere about its centre of mass that holds it.
    pub fn radius(&self) -> f32 {
        self.collider.reach(self.center)
    }

    pub(super) fn own_mobility(&self) -> Mobility {
        match self.role {
            Role::Fixed => Mobility::FIXED,
            _ => self.mobility.unwrap_or_else(|| self.mass.mobility()),
        }
    }

    /// The first estimate in contact is that it goes on as it was. That is exact for a body at rest,
    /// where a estimate from the free drive would make it too strong.
    pub(super) fn begin_contact(&mut self) {
        if !std::mem::replace(&mut self.touching, true) {
            self.velocity = self.free_velocity;
        }
    }

    /// Starts a solve again from the drive alone. In contact, the last result is the estimate.
    pub(super) fn prepare(&mut self, dt: f32) {
        self.estimate = self.velocity;
        (self.velocity, self.effective_mobility) = match &self.drive {
            Some(drive) => {
                let body = DrivenBody {
                    pose: self.pose,
                    center: self.center,
                    mass: self.mass,
                    velocity: self.free_velocity,
                    gravity: self.gravity,
                    rig_velocity: self.rig_velocity,
                };
                let response = drive.apply(&body, self.touching.then_some(self.estimate), dt);
                self.tolerance = response.tolerance;
                (response.velocity, response.mobility)
            }
            None => (self.free_velocity, self.own_mobility()),
        };
        self.rows.iter_mut().for_each(|row| row.impulse = 0.0);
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
        if self.role != Role::Guided {
            self.velocity.angular = self.velocity.angular.clamp_length_max(MAX_SPIN);
        }
    }
}
