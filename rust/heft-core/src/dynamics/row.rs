use glam::Vec3;

use super::mass::Mobility;
use crate::math::Velocity;

/// A constraint on one speed of one body: a motor, an end stop or dry friction.
///
/// `J·v + compliance·λ = target_speed`, with `min_impulse ≤ λ ≤ max_impulse`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row {
    /// The Jacobian: `J·v = linear·v + angular·ω`.
    pub linear: Vec3,
    pub angular: Vec3,
    pub target_speed: f32,
    /// Speed given up for each unit of impulse. Zero is rigid.
    pub compliance: f32,
    pub min_impulse: f32,
    pub max_impulse: f32,
    /// The accumulated impulse λ.
    pub impulse: f32,
}

impl Row {
    pub fn speed(&self, velocity: &Velocity) -> f32 {
        self.linear.dot(velocity.linear) + self.angular.dot(velocity.angular)
    }

    /// One projected Gauss-Seidel step, `Δλ = (target - J·v - c·λ) / (J·M⁻¹·Jᵀ + c)`. Returns how
    /// much the speed changed.
    pub fn solve(&mut self, mobility: &Mobility, velocity: &mut Velocity) -> f32 {
        let response = mobility.response(self.linear, self.angular);
        let inverse_mass = self.speed(&response);
        if inverse_mass <= 0.0 {
            return 0.0;
        }
        let error = self.target_speed - self.speed(velocity) - self.compliance * self.impulse;
        let total = self.impulse + error / (inverse_mass + self.compliance);
        let change = total.max(self.min_impulse).min(self.max_impulse) - self.impulse;
        self.impulse += change;
        *velocity += response * change;
        (change * inverse_mass).abs()
    }
}
