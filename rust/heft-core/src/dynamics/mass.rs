use glam::{Mat3, Vec3};

use crate::math::{Velocity, invert_tensor, point_inertia, projection_onto};

/// A free body's mass, and its inertia about its centre of mass in global axes.
#[derive(Clone, Copy, Debug)]
pub struct Mass {
    pub mass: f32,
    pub inertia: Mat3,
}

impl Default for Mass {
    fn default() -> Self {
        Self {
            mass: 1.0,
            inertia: Mat3::IDENTITY,
        }
    }
}

impl Mass {
    /// From an engine's figures, which are zero about an axis that is locked.
    pub fn from_inverse(inverse_mass: f32, inverse_inertia: Mat3) -> Self {
        let mass = inverse_mass.max(1e-9).recip();
        let inertia = invert_tensor(inverse_inertia + Mat3::IDENTITY * (1e-4 / mass));
        Self {
            mass,
            inertia: if inertia.is_finite() {
                inertia
            } else {
                Mat3::IDENTITY * mass
            },
        }
    }

    pub fn of_box(mass: f32, size: Vec3) -> Self {
        let squares = size * size;
        Self {
            mass,
            inertia: Mat3::from_diagonal((squares.element_sum() - squares) * mass / 12.0),
        }
    }

    /// The inertia about the point `arm` away from the centre of mass.
    pub fn inertia_about(&self, arm: Vec3) -> Mat3 {
        self.inertia + point_inertia(arm) * self.mass
    }

    /// The speed at which it would have the same kinetic energy without spin.
    pub fn energy_speed(&self, velocity: &Velocity) -> f32 {
        let spin = velocity.angular.dot(self.inertia * velocity.angular) / self.mass;
        (velocity.linear.length_squared() + spin).sqrt()
    }

    pub fn mobility(&self) -> Mobility {
        self.augmented_mobility(Vec3::ZERO, 0.0, Mat3::ZERO)
    }

    /// The mobility when held at `arm`. Over one implicit step, a spring and damper act exactly
    /// as an extra point mass and inertia would, which is how contacts come to feel them.
    pub(super) fn augmented_mobility(&self, arm: Vec3, mass: f32, inertia: Mat3) -> Mobility {
        let total = self.mass + mass;
        let inertia = self.inertia + inertia + point_inertia(arm) * (self.mass * mass / total);
        Mobility {
            inverse_mass: Mat3::IDENTITY / total,
            inverse_inertia: invert_tensor(inertia),
            pivot: arm * (mass / total),
        }
    }
}

/// The inverse mass matrix `M⁻¹`, which turns an impulse into a change of velocity. All arms are
/// from the body's centre of mass.
#[derive(Clone, Copy, Debug)]
pub struct Mobility {
    inverse_mass: Mat3,
    inverse_inertia: Mat3,
    pivot: Vec3,
}

impl Default for Mobility {
    fn default() -> Self {
        Self::FIXED
    }
}

impl Mobility {
    pub const FIXED: Self = Self {
        inverse_mass: Mat3::ZERO,
        inverse_inertia: Mat3::ZERO,
        pivot: Vec3::ZERO,
    };

    /// Turns only about the unit vector `axis` through `pivot`, with `inertia` about that line.
    pub fn hinged(axis: Vec3, pivot: Vec3, inertia: f32) -> Self {
        Self {
            inverse_inertia: projection_onto(axis) / inertia,
            pivot,
            ..Self::FIXED
        }
    }

    /// Moves only along the unit vector `axis`.
    pub fn railed(axis: Vec3, mass: f32) -> Self {
        Self {
            inverse_mass: projection_onto(axis) / mass,
            ..Self::FIXED
        }
    }

    /// The change of velocity from an impulse through the centre of mass and an angular impulse.
    pub fn response(&self, linear: Vec3, angular: Vec3) -> Velocity {
        let spin = self.inverse_inertia * (angular - self.pivot.cross(linear));
        Velocity::new(self.inverse_mass * linear - spin.cross(self.pivot), spin)
    }

    pub fn response_at(&self, arm: Vec3, impulse: Vec3) -> Velocity {
        self.response(impulse, arm.cross(impulse))
    }

    /// `J·M⁻¹·Jᵀ`: the speed that a unit impulse along `direction` gives its own point.
    pub fn inverse_effective_mass(&self, arm: Vec3, direction: Vec3) -> f32 {
        self.response_at(arm, direction).at(arm).dot(direction)
    }
}
