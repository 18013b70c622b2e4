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

    /// As [`Self::of_box`], for bounds that may be flat or empty, whose inertia must not be zero.
    pub fn of_bounds(mass: f32, size: Vec3) -> Self {
        const SMALLEST_SIZE: f32 = 0.01;
        Self::of_box(mass, size.max(Vec3::splat(SMALLEST_SIZE)))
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
        Mobility::about(
            arm * (mass / total),
            Mat3::IDENTITY / total,
            invert_tensor(inertia),
        )
    }
}

/// The inverse mass matrix `M⁻¹`, which turns an impulse into a change of velocity. All arms are
/// from the body's centre of mass.
#[derive(Clone, Copy, Debug)]
pub struct Mobility {
    /// The blocks of `[[linear, coupling], [couplingᵀ, angular]]`.
    linear: Mat3,
    coupling: Mat3,
    angular: Mat3,
}

impl Default for Mobility {
    fn default() -> Self {
        Self::FIXED
    }
}

impl Mobility {
    pub const FIXED: Self = Self {
        linear: Mat3::ZERO,
        coupling: Mat3::ZERO,
        angular: Mat3::ZERO,
    };

    /// For a body whose mass is centred on `pivot`.
    fn about(pivot: Vec3, inverse_mass: Mat3, inverse_inertia: Mat3) -> Self {
        let cross = Mat3::from_cols(
            pivot.cross(Vec3::X),
            pivot.cross(Vec3::Y),
            pivot.cross(Vec3::Z),
        );
        let coupling = cross * inverse_inertia;
        Self {
            linear: inverse_mass - coupling * cross,
            coupling,
            angular: inverse_inertia,
        }
    }

    /// From the responses to a unit impulse along each axis, and then about each.
    pub(super) fn from_columns([x, y, z, about_x, about_y, about_z]: [Velocity; 6]) -> Self {
        Self {
            linear: Mat3::from_cols(x.linear, y.linear, z.linear),
            coupling: Mat3::from_cols(about_x.linear, about_y.linear, about_z.linear),
            angular: Mat3::from_cols(about_x.angular, about_y.angular, about_z.angular),
        }
    }

    /// Adds the same inertia about every axis until it has about `least`, by Woodbury's identity.
    /// Also returns how much that was.
    pub(super) fn with_least_inertia(&self, least: f32) -> (Self, f32) {
        let added = least - self.angular.diagonal().max_element().max(1e-12).recip();
        if added <= 0.0 {
            return (*self, 0.0);
        }
        let kept = invert_tensor(Mat3::IDENTITY + self.angular * added);
        let coupling = self.coupling * kept;
        let linear = self.linear - coupling * self.coupling.transpose() * added;
        (
            Self {
                linear,
                coupling,
                angular: self.angular * kept,
            },
            added,
        )
    }

    /// Takes away nearly all of its freedom along one Jacobian, by Sherman and Morrison's formula.
    pub(super) fn stiffen(&mut self, jacobian: Velocity) {
        let response = self.response(jacobian.linear, jacobian.angular);
        let weight = 0.99 / response.dot(&jacobian).max(1e-9);
        let outer = |a: Vec3, b: Vec3| Mat3::from_cols(a * b.x, a * b.y, a * b.z) * weight;
        self.linear -= outer(response.linear, response.linear);
        self.coupling -= outer(response.linear, response.angular);
        self.angular -= outer(response.angular, response.angular);
    }

    /// Turns only about the unit vector `axis` through `pivot`, with `inertia` about that line.
    pub fn hinged(axis: Vec3, pivot: Vec3, inertia: f32) -> Self {
        Self::about(pivot, Mat3::ZERO, projection_onto(axis) / inertia)
    }

    /// Moves only along the unit vector `axis`.
    pub fn railed(axis: Vec3, mass: f32) -> Self {
        Self {
            linear: projection_onto(axis) / mass,
            ..Self::FIXED
        }
    }

    /// The change of velocity from an impulse through the centre of mass and an angular impulse.
    pub fn response(&self, linear: Vec3, angular: Vec3) -> Velocity {
        Velocity::new(
            self.linear * linear + self.coupling * angular,
            self.coupling.mul_transpose_vec3(linear) + self.angular * angular,
        )
    }

    pub fn response_at(&self, arm: Vec3, impulse: Vec3) -> Velocity {
        self.response(impulse, arm.cross(impulse))
    }

    /// `J·M⁻¹·Jᵀ`: the speed that a unit impulse along `direction` gives its own point.
    pub fn inverse_effective_mass(&self, arm: Vec3, direction: Vec3) -> f32 {
        self.response_at(arm, direction).at(arm).dot(direction)
    }
}
