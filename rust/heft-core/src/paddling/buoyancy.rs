//! The lift of the water on a hull, solved implicitly. A 1 kg board bobs at 25 Hz, which no
//! explicit force survives.

use glam::{DMat3, DVec3, Vec3, dvec3, vec3};

use super::board::BoardBody;
use super::hull::{Float, Hull, MAX_FLOATS};
use super::water::Surface;
use crate::math::Velocity;

/// Of the bobbing. A flat hull sheds its energy as waves within a swing or two.
const DAMPING_RATIO: f32 = 0.5;
/// That of a flat plate.
const DRAG_COEFFICIENT: f32 = 1.0;
/// Of the active-set iteration over which floats push. It ends as soon as the set repeats.
const MAX_ROUNDS: usize = 6;

/// One float in the water, as an upward spring and damper.
#[derive(Clone, Copy, Default)]
struct Support {
    /// Its rising speed for each unit of the board's pitch, heave and roll.
    lever: DVec3,
    /// Of its lowest point, and no more than its own height.
    depth: f32,
    stiffness: f32,
    /// The mass of water for each metre of depth.
    mass_per_depth: f32,
    current: Vec3,
}

/// How a hull lies in the water.
pub(super) struct Immersion {
    supports: [Support; MAX_FLOATS],
    count: usize,
}

impl Support {
    fn new(float: &Float, water: &Surface, body: &BoardBody) -> Self {
        // Measuring a tilted float as an ellipsoid keeps its lift smooth at every angle.
        let stretch = float.half_size * body.pose.inverse_transform_vector(Vec3::Y);
        let reach = stretch.length();
        let lowest = body.pose.transform_point(float.center).y - reach;
        let depth = (water.height - lowest).min(2.0 * reach);
        let dry_share = 1.0 - depth.max(0.0) / (2.0 * reach);
        let wet_center = float.center - float.half_size * stretch * (dry_share / reach);
        let arm = body.pose.transform_vector(wet_center - body.center);
        let mass_per_depth = water.density * float.volume() / (2.0 * reach);
        Self {
            lever: vec3(-arm.z, 1.0, arm.x).as_dvec3(),
            depth,
            stiffness: mass_per_depth * (-body.gravity.y).max(0.0),
            mass_per_depth,
            current: water.current,
        }
    }

    fn displaced(&self) -> f32 {
        self.mass_per_depth * self.depth.max(0.0)
    }
}

impl Immersion {
    pub fn new(hull: &Hull, water: &[Option<Surface>], body: &BoardBody) -> Self {
        let (mut supports, mut count) = ([Support::default(); MAX_FLOATS], 0);
        for (float, water) in hull.floats.iter().zip(water) {
            if let Some(water) = water {
                supports[count] = Support::new(float, water, body);
                count += 1;
            }
        }
        Self { supports, count }
    }

    /// The mass of the water that it displaces.
    pub fn displaced(&self) -> f32 {
        self.supports().map(Support::displaced).sum()
    }

    /// The mean velocity of that water.
    pub fn current(&self) -> Vec3 {
        let flows = self.supports().map(|s| s.current * s.displaced());
        flows.sum::<Vec3>() / self.displaced().max(f32::MIN_POSITIVE)
    }

    /// The change of velocity over a tick in which the board would otherwise move at `free_velocity`.
    /// `None` if it stays dry.
    pub fn lift(&self, body: &BoardBody, free_velocity: &Velocity, dt: f32) -> Option<Velocity> {
        let mobility = body.mass.mobility();
        let response = |impulse: DVec3| {
            let impulse = impulse.as_vec3();
            mobility.response(Vec3::Y * impulse.y, impulse.with_y(0.0))
        };
        let [pitch, heave, roll] = DVec3::AXES.map(|axis| bobbing(&response(axis)));
        let inverse_mass = DMat3::from_cols(pitch, heave, roll);
        let start = bobbing(free_velocity);
        let stiffness: f32 = self.supports().map(|support| support.stiffness).sum();
        let damping_time = 2.0 * DAMPING_RATIO * (body.mass.mass / stiffness.max(1e-6)).sqrt();

        // A float's impulse is `push - resistance * rising speed`, or nothing if that would pull.
        let mut terms = [(0.0, 0.0); MAX_FLOATS];
        for (term, support) in terms.iter_mut().zip(self.supports()) {
            let speed = support.lever.dot(bobbing(&body.velocity)).abs() as f32;
            let drag = DRAG_COEFFICIENT * support.mass_per_depth * speed / 2.0;
            let damping = support.stiffness * damping_time + drag;
            let damping = if support.depth > 0.0 { damping } else { 0.0 };
            *term = (
                f64::from(support.stiffness * support.depth * dt),
                f64::from((support.stiffness * dt + damping) * dt),
            );
        }

        let (mut impulse, mut last_pushing) = (DVec3::ZERO, 0_u32);
        for _ in 0..MAX_ROUNDS {
            let speeds = start + inverse_mass * impulse;
            let (mut pushing, mut total, mut slope) = (0, DVec3::ZERO, DMat3::ZERO);
            for (index, (support, (push, resistance))) in self.supports().zip(terms).enumerate() {
                let lever = support.lever;
                if push > resistance * lever.dot(speeds) {
                    pushing |= 1 << index;
                    total += lever * (push - resistance * lever.dot(start));
                    slope += DMat3::from_cols(lever * lever.x, lever, lever * lever.z) * resistance;
                }
            }
            if pushing == last_pushing {
                break;
            }
            last_pushing = pushing;
            impulse = (DMat3::IDENTITY + slope * inverse_mass).inverse() * total;
        }
        (last_pushing != 0 || self.displaced() > 0.0).then(|| response(impulse))
    }

    fn supports(&self) -> impl Iterator<Item = &Support> {
        self.supports[..self.count].iter()
    }
}

/// The three speeds that lift acts on: pitch, heave and roll.
fn bobbing(velocity: &Velocity) -> DVec3 {
    let [x, y, z] = [velocity.angular.x, velocity.linear.y, velocity.angular.z].map(f64::from);
    dvec3(x, y, z)
}
