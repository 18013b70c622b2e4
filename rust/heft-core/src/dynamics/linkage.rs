//! The locked axes of a scene's joints, solved all at once: `J·M⁻¹·Jᵀ·λ = target - J·v`.
//!
//! Sequential impulses would need thousands of iterations to hang a trunk from a wrist.

use super::factor::Factorization;
use super::mass::Mobility;
use crate::math::Velocity;

/// An impulse through a centre of mass, and an angular impulse.
pub(super) type Wrench = Velocity;

/// One coordinate of a joint.
#[derive(Clone, Copy, Default)]
pub(super) struct JointRow {
    pub joint: usize,
    pub coordinate: usize,
    /// For each end, its link and the Jacobian there. The ground has none.
    pub sides: [Option<(usize, Wrench)>; 2],
    /// The part of the coordinate's rate that the ground gives.
    pub ground_rate: f32,
}

impl JointRow {
    /// Without the ground's part.
    pub fn rate(&self, velocities: &[Velocity]) -> f32 {
        self.sides
            .iter()
            .flatten()
            .map(|(link, jacobian)| jacobian.dot(&velocities[*link]))
            .sum()
    }
}

/// Its links are the bodies that have joints, numbered from zero.
#[derive(Default)]
pub(super) struct Linkage {
    pub rows: Vec<JointRow>,
    /// The impulse of each row in the latest projection.
    pub impulses: Vec<f64>,
    pub mobilities: Vec<Mobility>,
    /// For each link, its rows with their Jacobians and what a unit impulse of each does to it.
    responses: Vec<Vec<(usize, Wrench, Velocity)>>,
    factorization: Factorization,
}

impl Linkage {
    /// Call after the rows or the mobilities have changed.
    pub fn factor(&mut self) {
        self.responses
            .resize_with(self.mobilities.len().max(self.responses.len()), Vec::new);
        self.responses.iter_mut().for_each(Vec::clear);
        self.factorization.reset(self.rows.len());
        for (index, row) in self.rows.iter().enumerate() {
            for &(link, jacobian) in row.sides.iter().flatten() {
                let response = self.mobilities[link].response(jacobian.linear, jacobian.angular);
                self.responses[link].push((index, jacobian, response));
                for (earlier, jacobian, _) in &self.responses[link] {
                    self.factorization
                        .add(*earlier, index, jacobian.dot(&response));
                }
            }
        }
        self.factorization.factor();
    }

    /// Changes the links' velocities as little as gives each row the rate `target(row)`.
    pub fn project(&mut self, velocities: &mut [Velocity], target: impl Fn(usize) -> f32) {
        self.impulses.clear();
        self.impulses
            .extend((0..self.rows.len()).map(|row| f64::from(target(row))));
        for (velocity, rows) in velocities
            .iter()
            .zip(&self.responses)
            .filter(|(velocity, _)| **velocity != Velocity::ZERO)
        {
            for (row, jacobian, _) in rows {
                self.impulses[*row] -= f64::from(jacobian.dot(velocity));
            }
        }
        self.factorization.solve(&mut self.impulses);
        for (velocity, rows) in velocities.iter_mut().zip(&self.responses) {
            for (row, _, response) in rows {
                *velocity += *response * self.impulses[*row] as f32;
            }
        }
    }

    /// Appends what impulses on some links do to the velocity of every link.
    pub fn append_response(
        &mut self,
        wrenches: impl Iterator<Item = (usize, Wrench)>,
        list: &mut Vec<Velocity>,
    ) {
        let first = list.len();
        list.resize(first + self.mobilities.len(), Velocity::ZERO);
        for (link, wrench) in wrenches {
            list[first + link] += self.mobilities[link].response(wrench.linear, wrench.angular);
        }
        self.project(&mut list[first..], |_| 0.0);
    }
}
