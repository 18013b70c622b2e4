use glam::Vec3;

use super::mass::Mobility;
use crate::math::Velocity;

/// A wish about one speed of one body, with a bounded impulse to get it: a motor, an end stop,
/// dry friction or a float.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row {
    /// The speed is `linear · v + angular · ω`.
    pub linear: Vec3,
    pub angular: Vec3,
    pub wanted_speed: f32,
    /// Speed given up for each unit of impulse. Zero is rigid.
    pub softness: f32,
    pub min_impulse: f32,
    pub max_impulse: f32,
    /// Applied so far.
    pub impulse: f32,
}

impl Row {
    pub fn speed(&self, velocity: &Velocity) -> f32 {
        self.linear.dot(velocity.linear) + self.angular.dot(velocity.angular)
    }

    /// One Gauss-Seidel step. Returns how much the speed changed.
    pub fn relax(&mut self, mobility: &Mobility, velocity: &mut Velocity) -> f32 {
        let response = mobility.response(self.linear, self.angular);
        let give = self.speed(&response);
        if give <= 0.0 {
            return 0.0;
        }
        let error = self.wanted_speed - self.speed(velocity) - self.softness * self.impulse;
        let total = self.impulse + error / (give + self.softness);
        let change = total.max(self.min_impulse).min(self.max_impulse) - self.impulse;
        self.impulse += change;
        *velocity += response * change;
        (change * give).abs()
    }
}
