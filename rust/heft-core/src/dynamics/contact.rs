//! One point at which two bodies may not close any further, with friction.

use glam::{Vec2, Vec3};

use super::body::{Body, Material, Role};
use super::mass::Mobility;
use crate::geometry::Gap;
use crate::math::{Pose, Velocity};

/// Two bodies that may meet. The first can move.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub bodies: [usize; 2],
    /// Whether each is pushed by the other.
    pub yields: [bool; 2],
    /// This and the material are asked for only once they come close, since they are slow to get.
    pub allowed: Option<bool>,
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
    /// The least speed at which they must part; negative while there is a gap to use up.
    pub least_speed: f32,
    pub push: f32,
    pub friction: Vec3,
    arms: [Vec3; 2],
    tangents: [Vec3; 2],
    /// For each body, to a unit impulse along the normal and each tangent.
    responses: [[Velocity; 3]; 2],
    normal_give: f32,
    tangent_give: f32,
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
        let give = |side: usize| {
            bodies[pair.bodies[side]]
                .own_mobility()
                .give(self.arms[side] + to_middle, self.gap.normal)
        };
        let give: f32 = (0..2).filter(|side| pair.yields[*side]).map(give).sum();
        self.closing_speed.max(0.0) / give.max(1e-9)
    }

    /// Takes the bodies' present mobility, and applies the impulses found so far.
    pub fn warm_start(&mut self, pair: &Pair, bodies: &mut [Body]) {
        let axes = [self.gap.normal, self.tangents[0], self.tangents[1]];
        self.responses = [0, 1].map(|side| {
            let mobility = if pair.yields[side] {
                &bodies[pair.bodies[side]].braced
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
        (self.normal_give, self.tangent_give) = (normal, first.max(second));

        // A door that brushes its frame cannot move towards it, and must not be locked by it.
        let movers = (0..2)
            .filter(|side| pair.yields[*side])
            .map(|side| &bodies[pair.bodies[side]]);
        if movers.clone().all(|body| body.role == Role::Guided) {
            self.tangent_give = 0.0;
            if movers.clone().all(|body| normal * body.mass.mass < 0.003) {
                (self.normal_give, self.push) = (0.0, 0.0);
            }
        }
        self.apply(pair, bodies, 0, self.push);
        self.apply_friction(pair, bodies, self.along_tangents(self.friction));
    }

    /// One Gauss-Seidel step. Returns how much the speeds changed.
    pub fn relax(&mut self, pair: &Pair, bodies: &mut [Body], with_friction: bool) -> f32 {
        let mut change = 0.0;
        if with_friction && self.tangent_give > 0.0 {
            let before = self.along_tangents(self.friction);
            let slip = self.along_tangents(self.relative_velocity(pair, bodies));
            let after = (before - slip / self.tangent_give)
                .clamp_length_max(pair.material.friction * self.push);
            self.friction = self.tangents[0] * after.x + self.tangents[1] * after.y;
            self.apply_friction(pair, bodies, after - before);
            change += before.distance(after) * self.tangent_give;
        }
        if self.normal_give > 0.0 {
            let speed = self.relative_velocity(pair, bodies).dot(self.gap.normal);
            let more = ((self.least_speed - speed) / self.normal_give).max(-self.push);
            self.push += more;
            self.apply(pair, bodies, 0, more);
            change += more.abs() * self.normal_give;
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
