use glam::{Affine3A, Mat3, Vec3};

use crate::geometry::{Collider, Shape};
use crate::math::axis_scales;

/// The space that a field fills, in its owner's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Region {
    /// A box of this size, from the origin along -Z.
    Beam(Vec3),
    /// A ball of this radius.
    Ball(f32),
}

impl Region {
    pub fn center(self) -> Vec3 {
        match self {
            Self::Beam(size) => Vec3::NEG_Z * size.z / 2.0,
            Self::Ball(_) => Vec3::ZERO,
        }
    }

    /// The radius of the ball around [`Self::center`] that holds it.
    pub fn radius(self) -> f32 {
        match self {
            Self::Beam(size) => size.length() / 2.0,
            Self::Ball(radius) => radius,
        }
    }

    pub(super) fn contains(self, point: Vec3) -> bool {
        match self {
            Self::Beam(size) => (point - self.center()).abs().cmple(size / 2.0).all(),
            Self::Ball(radius) => point.length() <= radius,
        }
    }

    pub(super) fn fill(self, collider: &mut Collider) {
        let shape = match self {
            Self::Beam(size) => Shape::Box {
                half_size: size / 2.0,
            },
            Self::Ball(radius) => Shape::Sphere { radius },
        };
        collider.clear();
        collider.add(&shape, Affine3A::from_translation(self.center()));
    }
}

#[derive(Clone, Copy, Debug)]
pub struct FieldSettings {
    pub region: Region,
    pub grab_offset: Vec3,
    /// Whether cargo turns about the vertical as the owner does.
    pub turns_cargo: bool,
    pub push_from_center: bool,
    pub push_speed: f32,
    pub push_acceleration: f32,
    pub pull_speed: f32,
    pub pull_time: f32,
    pub release_delay: f32,
    pub max_cargo_mass: f32,
    pub max_cargo_count: usize,
    pub max_lift: f32,
    /// The metres of the world in one of the player's.
    pub world_scale: f32,
}

impl FieldSettings {
    /// For an owner whose node is scaled by `stretch`. A ball keeps its radius.
    pub fn scaled(self, stretch: Mat3, world_scale: f32) -> Self {
        let region = match self.region {
            Region::Beam(size) => Region::Beam(size * axis_scales(stretch)),
            ball => ball,
        };
        Self {
            region,
            grab_offset: stretch * self.grab_offset,
            world_scale,
            ..self
        }
    }

    /// Stretches a distance or a speed to suit a giant.
    pub(super) fn at_least(&self, metres: f32) -> f32 {
        metres * self.world_scale.max(1.0)
    }
}

impl Default for FieldSettings {
    fn default() -> Self {
        Self {
            region: Region::Beam(Vec3::new(2.0, 2.0, 3.0)),
            grab_offset: Vec3::new(0.0, 0.3, -1.5),
            turns_cargo: true,
            push_from_center: false,
            push_speed: 8.0,
            push_acceleration: 12.0,
            pull_speed: 6.0,
            pull_time: 0.3,
            release_delay: 1.0,
            max_cargo_mass: 200.0,
            max_cargo_count: 128,
            max_lift: 1.0,
            world_scale: 1.0,
        }
    }
}
