//! A contact constraint with Coulomb friction, solved by sequential impulses.
//!
//! With `u` the velocity of the first body's point relative to the second's:
//! - normal: `n·u ≥ min_normal_speed`, `λn ≥ 0`, and one of the two holds with equality;
//! - friction: `u - n(n·u) = 0`, with `|λt| ≤ μ·λn`.

use glam::{Vec2, Vec3};

use super::body::{Body, Material, Role};
use super::mass::Mobility;
use crate::geometry::Gap;
use crate::math::{Pose, Velocity};

/// A guided body that answers a push with less than this share of a free body's speed is being
/// pushed within 3° of square to its path.
const MIN_GUIDED_RESPONSE: f32 = 0.003;

/// Two bodies that may meet. The first can move.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub bodies: [usize; 2],
    /// Whether each is pushed by the other.
    pub responds: [bool; 2],
    /// Whether the filter has no exception for them. This and the material are asked for only
    /// once they come close, since they are slow to get.
    pub confirmed: Option<bool>,
    pub material: Material,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Contact {
    pub pair: usize,
    pub gap: Gap,
    /// The point in the first body's space, by which the next tick knows it.
    pub local_point: Vec3,
    /// The speed at which they were closing when it was found.
    pub closing_speed: f32,
    /// The velocity bias. It is negative for a speculative contact, which has a gap to use up.
    pub min_normal_speed: f32,
    pub normal_impulse: f32,
    pub tangent_impulse: Vec3,
    arms: [Vec3; 2],
    tangents: [Vec3; 2],
    /// For each body, to a unit impulse along the normal and each tangent.
    responses: [[Velocity; 3]; 2],
    /// The inverse effective masses, `J·M⁻¹·Jᵀ`.
    normal_inverse_mass: f32,
    tangent_inverse_mass: f32,
}

impl Contact {
    pub fn new(pair: usize, bodies: [&Body; 2], poses: &[Pose; 2], gap: Gap) -> Self {
        let arms = [0, 1].map(|side| gap.point - poses[side].transform_point(bodies[side].center));
        let relative = bodies[0].velocity.at(arms[0]) - bodies[1].velocity.at(arms[1]);
        Self {
            pair,
            gap,
            local_point: poses[0].inverse_transform_point(gap.point),
            closing_speed: -relative.dot(gap.normal),
            arms,
            tangents: gap.normal.any_orthonormal_pair().into(),
            ..Self::default()
        }
    }

    /// The impulse that would stop the closing if neither body were held. It acts in the middle
    /// of the patch: at one corner of a blade's edge, it would mostly roll the blade.
    pub fn stopping_impulse(&self, all: &[Self], pair: &Pair, bodies: &[Body]) -> f32 {
        let patch = all
            .iter()
            .filter(|other| other.pair == self.pair && other.gap.normal == self.gap.normal);
        let offsets = patch.clone().map(|other| other.gap.point - self.gap.point);
        let to_middle = offsets.sum::<Vec3>() / patch.count().max(1) as f32;
        let inverse_mass = |side: usize| {
            bodies[pair.bodies[side]]
                .own_mobility()
                .inverse_effective_mass(self.arms[side] + to_middle, self.gap.normal)
        };
        let inverse_mass: f32 = (0..2)
            .filter(|side| pair.responds[*side])
            .map(inverse_mass)
            .sum();
        self.closing_speed.max(0.0) / inverse_mass.max(1e-9)
    }

    /// Takes the bodies' present mobility, and applies the impulses found so far.
    pub fn warm_start(&mut self, pair: &Pair, bodies: &mut [Body]) {
        let axes = [self.gap.normal, self.tangents[0], self.tangents[1]];
        self.responses = [0, 1].map(|side| {
            let mobility = if pair.responds[side] {
                &bodies[pair.bodies[side]].effective_mobility
            } else {
                &Mobility::FIXED
            };
            axes.map(|axis| mobility.response_at(self.arms[side], axis))
        });
        let [normal, first, second] = [0, 1, 2].map(|axis| {
            let speed = |side: usize| self.responses[side][axis].at(self.arms[side]);
            (speed(0) + speed(1)).dot(axes[axis])
        });
        // One figure for both tangents keeps sliding friction opposite to the sliding.
        (self.normal_inverse_mass, self.tangent_inverse_mass) = (normal, first.max(second));

        // A door that brushes its frame cannot move towards it, and must not be locked by it.
        let movers = (0..2)
            .filter(|side| pair.responds[*side])
            .map(|side| &bodies[pair.bodies[side]]);
        if movers.clone().all(|body| body.role == Role::Guided) {
            self.tangent_inverse_mass = 0.0;
            if movers
                .clone()
                .all(|body| normal * body.mass.mass < MIN_GUIDED_RESPONSE)
            {
                (self.normal_inverse_mass, self.normal_impulse) = (0.0, 0.0);
            }
        }
        self.apply(pair, bodies, 0, self.normal_impulse);
        self.apply_friction(pair, bodies, self.along_tangents(self.tangent_impulse));
    }

    /// One Gauss-Seidel step. Returns how much the speeds changed.
    pub fn solve(&mut self, pair: &Pair, bodies: &mut [Body], with_friction: bool) -> f32 {
        let mut change = 0.0;
        if with_friction && self.tangent_inverse_mass > 0.0 {
            let before = self.along_tangents(self.tangent_impulse);
            let slip = self.along_tangents(self.relative_velocity(pair, bodies));
            let after = (before - slip / self.tangent_inverse_mass)
                .clamp_length_max(pair.material.friction * self.normal_impulse);
            self.tangent_impulse = self.tangents[0] * after.x + self.tangents[1] * after.y;
            self.apply_friction(pair, bodies, after - before);
            change += before.distance(after) * self.tangent_inverse_mass;
        }
        if self.normal_inverse_mass > 0.0 {
            let speed = self.relative_velocity(pair, bodies).dot(self.gap.normal);
            let more = ((self.min_normal_speed - speed) / self.normal_inverse_mass)
                .max(-self.normal_impulse);
            self.normal_impulse += more;
            self.apply(pair, bodies, 0, more);
            change += more.abs() * self.normal_inverse_mass;
        }
        change
    }

    fn relative_velocity(&self, pair: &Pair, bodies: &[Body]) -> Vec3 {
        let [a, b] = pair.bodies;
        bodies[a].velocity.at(self.arms[0]) - bodies[b].velocity.at(self.arms[1])
    }

    fn along_tangents(&self, vector: Vec3) -> Vec2 {
        self.tangents.map(|tangent| tangent.dot(vector)).into()
    }

    fn apply_friction(&self, pair: &Pair, bodies: &mut [Body], impulse: Vec2) {
        self.apply(pair, bodies, 1, impulse.x);
        self.apply(pair, bodies, 2, impulse.y);
    }

    fn apply(&self, pair: &Pair, bodies: &mut [Body], axis: usize, impulse: f32) {
        bodies[pair.bodies[0]].velocity += self.responses[0][axis] * impulse;
        bodies[pair.bodies[1]].velocity += self.responses[1][axis] * -impulse;
    }
}
