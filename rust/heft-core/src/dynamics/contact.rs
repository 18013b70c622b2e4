//! A contact constraint with Coulomb friction, solved by sequential impulses.
//!
//! With `u` the velocity of the first body's point relative to the second's:
//! - normal: `n·u ≥ min_normal_speed`, `λn ≥ 0`, and one of the two holds with equality;
//! - friction: `u - n(n·u) = 0`, with `|λt| ≤ μ·λn`.

use glam::{Vec2, Vec3, Vec3A};

use super::body::{Body, Material, Role};
use super::mass::Mobility;
use crate::geometry::Gap;
use crate::math::{Pose, Velocity};

/// A guided body that answers a push with less than this share of a free body's speed is being
/// pushed within 3° of square to its path.
const MIN_GUIDED_RESPONSE: f32 = 0.003;
/// The same for a link, which may have a thousand times its own mass behind it.
const MIN_LINKED_RESPONSE: f32 = 1e-5;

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
    /// Whether either is a loose body.
    pub is_loose: bool,
    /// Whether one is inside the other, in a hole that is too tight for it.
    pub is_squeezed: bool,
    /// Whether an engine would make a contact of it that stands in a clear path.
    pub is_ghost: bool,
    /// The two velocities with which the last sweep hit nothing.
    pub clear_at: Option<[Velocity; 2]>,
}

impl Pair {
    pub fn new(bodies: [usize; 2], responds: [bool; 2], is_loose: bool) -> Self {
        Self {
            bodies,
            responds,
            confirmed: None,
            material: Material::default(),
            is_loose,
            is_squeezed: false,
            is_ghost: false,
            clear_at: None,
        }
    }

    fn twists(&self, bodies: &[Body]) -> [Twist; 2] {
        let [a, b] = self.bodies;
        [twist(&bodies[a].velocity), twist(&bodies[b].velocity)]
    }

    fn set_twists(&self, bodies: &mut [Body], twists: [Twist; 2]) {
        for (index, [linear, angular]) in self.bodies.into_iter().zip(twists) {
            bodies[index].velocity = Velocity::new(linear.into(), angular.into());
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Contact {
    pub pair: usize,
    pub gap: Gap,
    /// Whether it was there as the tick began. If not, the share of the tick at which it was hit.
    pub is_resting: bool,
    pub fraction: f32,
    /// The point in the first body's space, by which the next tick knows it.
    pub local_point: Vec3,
    /// The speed at which they were closing when it was found.
    pub closing_speed: f32,
    /// The velocity bias. It is negative for a speculative contact, which has a gap to use up.
    pub min_normal_speed: f32,
    pub normal_impulse: f32,
    pub tangent_impulse: Vec3,
    arms: [Vec3; 2],
    /// The normal, and then the two tangents.
    axes: [Vec3A; 3],
    friction: f32,
    /// For each body, to a unit impulse on the first along each axis.
    responses: [[Twist; 3]; 2],
    /// The inverse effective masses, `J·M⁻¹·Jᵀ`.
    normal_inverse_mass: f32,
    tangent_inverse_mass: f32,
}

/// A linear and an angular velocity in SIMD lanes, which halves the time of the innermost loop.
type Twist = [Vec3A; 2];

fn twist(velocity: &Velocity) -> Twist {
    [velocity.linear.into(), velocity.angular.into()]
}

impl Contact {
    pub fn new(pair: usize, bodies: [&Body; 2], poses: &[Pose; 2], gap: Gap) -> Self {
        let arms = [0, 1].map(|side| gap.point - poses[side].transform_point(bodies[side].center));
        let relative = bodies[0].velocity.at(arms[0]) - bodies[1].velocity.at(arms[1]);
        let (first, second) = gap.normal.any_orthonormal_pair();
        Self {
            pair,
            gap,
            local_point: poses[0].inverse_transform_point(gap.point),
            closing_speed: -relative.dot(gap.normal),
            arms,
            axes: [gap.normal, first, second].map(Vec3A::from),
            ..Self::default()
        }
    }

    /// The impulse that would stop the closing if neither body were held. It acts in the middle
    /// of the patch: at one corner of a blade's edge, it would mostly roll the blade.
    pub fn stopping_impulse(&self, all: &[Self], pair: &Pair, bodies: &[Body]) -> f32 {
        let patch = all
            .iter()
            .filter(|other| other.gap.normal == self.gap.normal);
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
        let [a, b] = pair.bodies.map(|index| &bodies[index]);
        self.friction = pair.material.friction
            * if b.role == Role::Fixed {
                a.friction_share(self.gap.normal)
            } else {
                1.0
            };

        self.responses = [0, 1].map(|side| {
            let mobility = if pair.responds[side] {
                &bodies[pair.bodies[side]].effective_mobility
            } else {
                &Mobility::FIXED
            };
            let sign = [1.0, -1.0][side];
            self.axes
                .map(|axis| twist(&mobility.response_at(self.arms[side], (axis * sign).into())))
        });
        let [normal, first, second] = [0, 1, 2].map(|axis| {
            let responses = [self.responses[0][axis], self.responses[1][axis]];
            self.relative_velocity(&responses).dot(self.axes[axis])
        });
        // One figure for both tangents keeps sliding friction opposite to the sliding.
        (self.normal_inverse_mass, self.tangent_inverse_mass) = (normal, first.max(second));

        // A door that brushes its frame cannot move towards it, and must not be locked by it.
        let movers = (0..2)
            .filter(|side| pair.responds[*side])
            .map(|side| &bodies[pair.bodies[side]]);
        if movers.clone().all(|body| {
            body.link.is_some() && normal * (body.mass.mass + body.load) < MIN_LINKED_RESPONSE
        }) {
            (self.normal_inverse_mass, self.normal_impulse) = (0.0, 0.0);
        }
        if movers.clone().all(|body| body.role == Role::Guided) {
            self.tangent_inverse_mass = 0.0;
            if movers
                .clone()
                .all(|body| normal * body.mass.mass < MIN_GUIDED_RESPONSE)
            {
                (self.normal_inverse_mass, self.normal_impulse) = (0.0, 0.0);
            }
        }
        let tangent = self.along_tangents(self.tangent_impulse.into());
        self.tangent_impulse = (self.axes[1] * tangent.x + self.axes[2] * tangent.y).into();
        let mut twists = pair.twists(bodies);
        self.apply(&mut twists, 0, self.normal_impulse);
        self.apply_friction(&mut twists, tangent);
        pair.set_twists(bodies, twists);
    }

    /// Of the normal, for one of its bodies.
    pub fn jacobian(&self, side: usize) -> Velocity {
        Velocity::new(self.gap.normal, self.arms[side].cross(self.gap.normal))
    }

    /// The impulse so far on one of its bodies.
    pub fn wrench(&self, side: usize) -> Velocity {
        let impulse =
            (self.gap.normal * self.normal_impulse + self.tangent_impulse) * [1.0, -1.0][side];
        Velocity::new(impulse, self.arms[side].cross(impulse))
    }

    /// One Gauss-Seidel step. Returns how much the speeds changed.
    pub fn solve(&mut self, pair: &Pair, bodies: &mut [Body], with_friction: bool) -> f32 {
        let (mut change, mut twists) = (0.0, pair.twists(bodies));
        let has_friction = self.normal_impulse > 0.0 || self.tangent_impulse != Vec3::ZERO;
        if with_friction && has_friction && self.tangent_inverse_mass > 0.0 {
            let before = self.along_tangents(self.tangent_impulse.into());
            let slip = self.along_tangents(self.relative_velocity(&twists));
            let after = (before - slip / self.tangent_inverse_mass)
                .clamp_length_max(self.friction * self.normal_impulse);
            self.tangent_impulse = (self.axes[1] * after.x + self.axes[2] * after.y).into();
            self.apply_friction(&mut twists, after - before);
            change += before.distance(after) * self.tangent_inverse_mass;
        }
        let missing = self.min_normal_speed - self.relative_velocity(&twists).dot(self.axes[0]);
        if self.normal_inverse_mass > 0.0 && (missing > 0.0 || self.normal_impulse > 0.0) {
            let more = (missing / self.normal_inverse_mass).max(-self.normal_impulse);
            self.normal_impulse += more;
            self.apply(&mut twists, 0, more);
            change += more.abs() * self.normal_inverse_mass;
        }
        if change > 0.0 {
            pair.set_twists(bodies, twists);
        }
        change
    }

    fn relative_velocity(&self, [a, b]: &[Twist; 2]) -> Vec3A {
        a[0] + a[1].cross(self.arms[0].into()) - b[0] - b[1].cross(self.arms[1].into())
    }

    fn along_tangents(&self, vector: Vec3A) -> Vec2 {
        Vec2::new(self.axes[1].dot(vector), self.axes[2].dot(vector))
    }

    fn apply_friction(&self, twists: &mut [Twist; 2], impulse: Vec2) {
        self.apply(twists, 1, impulse.x);
        self.apply(twists, 2, impulse.y);
    }

    fn apply(&self, twists: &mut [Twist; 2], axis: usize, impulse: f32) {
        for (twist, responses) in twists.iter_mut().zip(&self.responses) {
            twist[0] += responses[axis][0] * impulse;
            twist[1] += responses[axis][1] * impulse;
        }
    }
}
