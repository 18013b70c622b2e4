use glam::Vec3;

use super::drive::{Drive, Load, MAX_SPIN};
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
    Loose,
    /// Swept, and kept a skin away from everything.
    Steered,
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
    pub coasting: Velocity,
    pub gravity: Vec3,
    /// The part of its drive's motion that is only the player walking or riding.
    pub rig_velocity: Vec3,
    /// `None` is smooth and dead. A solve's filter may fill it in.
    pub material: Option<Material>,
    pub layer: u32,
    pub mask: u32,
    /// Bodies that share a group other than 0 are left to the engine to keep apart.
    pub group: u64,
    /// A body that stops this one but is never pushed by it.
    pub cannot_push: Option<BodyId>,
    pub drive: Option<Drive>,
    pub rows: Vec<Row>,

    /// The result: the velocity of the centre of mass over this tick.
    pub velocity: Velocity,
    /// The result: the sum of the forces that contacts press on it with.
    pub pressure: f32,

    pub(super) swept: bool,
    pub(super) braced: Mobility,
    /// Whether it has a contact in this solve.
    pub(super) touching: bool,
    guess: Velocity,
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
        self.role == Role::Loose && self.swept
    }

    pub(super) fn own_mobility(&self) -> Mobility {
        match self.role {
            Role::Fixed => Mobility::FIXED,
            _ => self.mobility.unwrap_or_else(|| self.mass.mobility()),
        }
    }

    pub(super) fn yields_to(&self, other: &Self) -> bool {
        self.role != Role::Fixed
            && self.mask & other.layer != 0
            && other.cannot_push != Some(self.id)
    }

    /// The first guess in contact is that it goes on as it was. That is exact for a body at rest,
    /// where a guess from the free drive would make it too strong.
    pub(super) fn touch(&mut self) {
        if !std::mem::replace(&mut self.touching, true) {
            self.velocity = self.coasting;
        }
    }

    /// Starts a solve again from the drive alone. In contact, the last result is the guess.
    pub(super) fn restart(&mut self, dt: f32) {
        self.guess = self.velocity;
        (self.velocity, self.braced) = match &self.drive {
            Some(drive) => {
                let load = Load {
                    pose: self.pose,
                    center: self.center,
                    mass: self.mass,
                    velocity: self.coasting,
                    gravity: self.gravity,
                    rig_velocity: self.rig_velocity,
                };
                let pulled = drive.apply(&load, self.touching.then_some(self.guess), dt);
                self.tolerance = pulled.tolerance;
                (pulled.velocity, pulled.mobility)
            }
            None => (self.coasting, self.own_mobility()),
        };
        self.rows.iter_mut().for_each(|row| row.impulse = 0.0);
    }

    pub(super) fn relax_rows(&mut self) -> f32 {
        let changes = self
            .rows
            .iter_mut()
            .map(|row| row.relax(&self.braced, &mut self.velocity));
        changes.fold(0.0, f32::max)
    }

    /// Whether the result is so far from the guess that the drive had the wrong strength, or
    /// the wrong arc for the grip.
    pub(super) fn belies_guess(&self, dt: f32) -> bool {
        let Some(drive) = &self.drive else {
            return false;
        };
        let arm = self.pose.transform_vector(drive.grip - self.center);
        let error = self.velocity - self.guess;
        let arc = |spin: Vec3| spin.cross(spin.cross(arm)) * (dt * dt / 2.0);
        error.at(arm).length() > self.tolerance[0]
            || error.angular.length() > self.tolerance[1]
            || arc(self.guess.angular).distance(arc(self.velocity.angular)) > 0.002
    }

    pub(super) fn cap_spin(&mut self) {
        if self.role != Role::Guided {
            self.velocity.angular = self.velocity.angular.clamp_length_max(MAX_SPIN);
        }
    }
}
