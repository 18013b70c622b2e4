//! The locked axes of a scene's joints, solved all at once: `J·M⁻¹·Jᵀ·λ = target - J·v`.
//!
//! Sequential impulses would need thousands of iterations to hang a trunk from a wrist.

use glam::{Vec3, Vec3A};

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

/// A 6×6 block of the constrained `M⁻¹`: what an impulse on one link does to the velocity of another.
/// Finding and applying these is much of a ragdoll's cost, so its columns are SIMD vectors.
#[derive(Clone, Copy, Default)]
pub(super) struct MobilityBlock([[Vec3A; 2]; 6]);

impl MobilityBlock {
    pub fn response(&self, wrench: Wrench) -> Velocity {
        let columns = self.0.iter().zip(coordinates(wrench));
        let [linear, angular] = columns.fold([Vec3A::ZERO; 2], |sum, (column, amount)| {
            [sum[0] + column[0] * amount, sum[1] + column[1] * amount]
        });
        Velocity::new(linear.into(), angular.into())
    }

    /// For the block of a link with itself.
    pub fn to_mobility(self) -> Mobility {
        Mobility::from_columns(
            self.0
                .map(|[linear, angular]| Velocity::new(linear.into(), angular.into())),
        )
    }

    /// Adds the outer product of the two.
    fn add(&mut self, velocity: Velocity, amounts: [f32; 6]) {
        let halves = [velocity.linear, velocity.angular].map(Vec3A::from);
        for (column, amount) in self.0.iter_mut().zip(amounts) {
            *column = [
                column[0] + halves[0] * amount,
                column[1] + halves[1] * amount,
            ];
        }
    }
}

fn coordinates(Wrench { linear, angular }: Wrench) -> [f32; 6] {
    [
        linear.x, linear.y, linear.z, angular.x, angular.y, angular.z,
    ]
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
    /// The impulse of each row, for each of the six unit impulses on one link.
    unit_impulses: Vec<[f64; 6]>,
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
        self.factorization
            .solve(self.impulses.as_chunks_mut::<1>().0);
        for (velocity, rows) in velocities.iter_mut().zip(&self.responses) {
            for (row, _, response) in rows {
                *velocity += *response * self.impulses[*row] as f32;
            }
        }
    }

    /// Appends one block for every link, which says how an impulse on `link` moves it.
    pub fn append_blocks(&mut self, link: usize, list: &mut Vec<MobilityBlock>) {
        self.unit_impulses.clear();
        self.unit_impulses.resize(self.rows.len(), [0.0; 6]);
        // `M⁻¹` is symmetric, so `J·M⁻¹` is the row's own response.
        for (row, _, response) in &self.responses[link] {
            self.unit_impulses[*row] = coordinates(*response).map(|rate| -f64::from(rate));
        }
        self.factorization.solve(&mut self.unit_impulses);
        let first = list.len();
        list.extend(self.responses[..self.mobilities.len()].iter().map(|rows| {
            let mut block = MobilityBlock::default();
            for (row, _, response) in rows {
                block.add(
                    *response,
                    self.unit_impulses[*row].map(|impulse| impulse as f32),
                );
            }
            block
        }));
        let units =
            Vec3::AXES.map(|axis| [Wrench::new(axis, Vec3::ZERO), Wrench::new(Vec3::ZERO, axis)]);
        for unit in units.into_iter().flatten() {
            let response = self.mobilities[link].response(unit.linear, unit.angular);
            list[first + link].add(response, coordinates(unit));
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
