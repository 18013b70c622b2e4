//! The two ways of holding a body, with `e` the grip's position error and `u` its velocity error:
//! - a velocity drive of limited strength, `u = e / dt`, with `|λ| ≤ max_force·dt`;
//! - a spring wrist, integrated implicitly: `λ = (k·e - c·u)·dt`.

use glam::{Mat3, Quat, Vec3};

use super::mass::{Mass, Mobility};
use crate::math::{Pose, Velocity, invert_tensor, point_inertia, rotate_tensor, turn_between};

/// Jolt's default cap, in rad/s. A faster plan would not be the motion that was swept.
pub const MAX_SPIN: f32 = 47.0;
/// No hand moves anything faster, in m/s, however far away a script grabbed it.
const MAX_SPEED: f32 = 70.0;
/// A spring pulls no harder beyond this, or a hand far away would make a catapult of it.
const LONGEST_STRETCH: f32 = 0.5;
/// Against an obstacle, the velocity drive reaches its full strength this far from its target.
const FULL_FORCE_DISTANCE: f32 = 0.005;
/// The same for turning: what that distance is at 10 cm from the grip.
const FULL_TORQUE_ANGLE: f32 = 0.05;
/// The share of its strength that the drive counts on for braking, so that nothing swings past.
const BRAKING_SHARE: f32 = 0.6;
/// How hard a hand may stop, in m/s². What cannot be stopped as hard trails far enough behind.
const HAND_BRAKING: f32 = 20.0;
/// The friction of a wrist that is bent by more weight than it can hold, per second.
const DROOP_DAMPING: f32 = 6.0;

#[derive(Clone, Copy, Debug)]
pub enum Effort {
    /// Arrives in one tick if these limits allow. `max_speed` limits only the catching up.
    Limited {
        max_force: f32,
        max_torque: f32,
        max_speed: f32,
    },
    Spring {
        linear_stiffness: f32,
        angular_stiffness: f32,
        damping_ratio: f32,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Drive {
    /// Where the body is held, in its own space.
    pub grip: Vec3,
    /// Where the body should be as the tick starts, and as it ends.
    pub from: Pose,
    pub to: Pose,
    pub effort: Effort,
}

/// The driven body as the tick starts.
pub(super) struct DrivenBody {
    pub pose: Pose,
    pub center: Vec3,
    pub mass: Mass,
    /// What its velocity would be with no drive.
    pub velocity: Velocity,
    pub gravity: Vec3,
    pub rig_velocity: Vec3,
    pub tempo: f32,
    pub load: f32,
}

/// What a drive makes of a body before contacts have their say.
pub(super) struct DriveResponse {
    pub velocity: Velocity,
    /// What contacts then meet.
    pub mobility: Mobility,
    /// How far the grip's speed and the spin may turn out from the estimate before this is wrong.
    pub tolerance: [f32; 2],
    /// About the impulse that a velocity drive gives while it presses on something.
    pub press: Vec3,
}

impl Effort {
    /// The same motion in `1 / tempo` of the time takes `tempo²` times the force. Weight is not
    /// quickened, so what is too heavy to lift stays so.
    fn at_tempo(self, body: &DrivenBody, arm: Vec3) -> Self {
        let (gain, weight) = (
            body.tempo * body.tempo,
            body.gravity * (body.mass.mass + body.load),
        );
        let quickened =
            |limit: f32, load: Vec3| limit + (limit - load.length()).max(0.0) * (gain - 1.0);
        match self {
            Self::Limited {
                max_force,
                max_torque,
                max_speed,
            } => Self::Limited {
                max_force: quickened(max_force, weight),
                max_torque: quickened(max_torque, arm.cross(body.gravity) * body.mass.mass),
                max_speed: max_speed * body.tempo,
            },
            Self::Spring {
                linear_stiffness,
                angular_stiffness,
                damping_ratio,
            } => Self::Spring {
                linear_stiffness: linear_stiffness * gain,
                angular_stiffness: angular_stiffness * gain,
                damping_ratio,
            },
        }
    }
}

impl Drive {
    /// `estimate` is the best estimate of the velocity after contacts, if there are any.
    pub(super) fn apply(
        &self,
        body: &DrivenBody,
        estimate: Option<Velocity>,
        dt: f32,
    ) -> DriveResponse {
        let arm = body.pose.transform_vector(self.grip - body.center);
        let (grip, turned) = (body.pose.transform_point(self.grip), body.pose.rotation);
        let error = Velocity::new(
            self.from.transform_point(self.grip) - grip,
            turn_between(turned, self.from.rotation),
        );
        // The target's own motion, such that adding `error / dt` lands on it exactly.
        let target_velocity =
            Velocity::between(&body.pose, &self.to, self.grip, dt) - error * dt.recip();
        let pull = DriveProblem {
            body,
            arm,
            error,
            target_velocity,
            spin: estimate.map(|estimate| estimate.angular),
            dt,
        };
        match self.effort.at_tempo(body, arm) {
            Effort::Limited {
                max_force,
                max_torque,
                max_speed,
            } => {
                let (wanted, full_slip) = pull.wanted(max_force, max_torque, max_speed);
                let max_impulses = [max_force * dt, (max_torque * dt).max(1e-9)];
                match estimate {
                    Some(estimate) => pull.pressing(wanted, estimate, max_impulses, full_slip),
                    None => pull.limited(wanted, max_impulses),
                }
            }
            Effort::Spring {
                linear_stiffness,
                angular_stiffness,
                damping_ratio,
            } => pull.spring(linear_stiffness, angular_stiffness, damping_ratio),
        }
    }
}

struct DriveProblem<'a> {
    body: &'a DrivenBody,
    arm: Vec3,
    error: Velocity,
    target_velocity: Velocity,
    spin: Option<Vec3>,
    dt: f32,
}

impl DriveProblem<'_> {
    /// How far the centre's velocity is from giving the grip `wanted`, before the part that is
    /// linear in the spin. In a fast turn the grip's arc leaves its tangent by centimetres.
    fn shortfall(&self, wanted: Vec3, spin: Vec3) -> Vec3 {
        let spin = self
            .spin
            .unwrap_or(spin)
            .clamp_length_max(MAX_SPIN * self.body.tempo);
        let chord = (Quat::from_scaled_axis(spin * self.dt) * self.arm - self.arm) / self.dt;
        wanted - self.body.velocity.linear - (chord - spin.cross(self.arm))
    }

    /// The angular momentum about the grip when the grip moves `carried` of the mass.
    fn momentum(&self, carried: f32, shortfall: Vec3) -> Vec3 {
        self.body.mass.inertia * self.body.velocity.angular + self.arm.cross(shortfall) * carried
    }

    fn velocity(&self, impulse: Vec3, spin: Vec3) -> Velocity {
        let rig = self.body.rig_velocity;
        let own = self.body.velocity.linear + impulse / self.body.mass.mass - rig;
        Velocity::new(
            rig + own.clamp_length_max(MAX_SPEED * self.body.tempo),
            spin,
        )
    }

    fn spring(&self, linear: f32, angular: f32, damping_ratio: f32) -> DriveResponse {
        let (mass, dt, rotation) = (self.body.mass, self.dt, self.body.pose.rotation);
        // An implicit step damps by `stiffness * dt` of its own accord. Counting that in keeps
        // the wrist the same at any tick rate.
        let added = |stiffness: f32, inertia: f32| {
            dt * (2.0 * damping_ratio * (stiffness * inertia).sqrt()).max(stiffness * dt)
        };
        let own_inertia = rotate_tensor(mass.inertia_about(self.arm), rotation.inverse());
        let diagonal = [0, 1, 2].map(|axis| added(angular, own_inertia.col(axis)[axis].max(0.0)));
        let added_inertia = rotate_tensor(Mat3::from_diagonal(diagonal.into()), rotation);
        let added_mass = added(linear, mass.mass).max(f32::MIN_POSITIVE);

        let wanted = self.target_velocity.linear
            + self.error.linear.clamp_length_max(LONGEST_STRETCH) * (linear * dt / added_mass);
        let twist =
            added_inertia * self.target_velocity.angular + self.error.angular * (angular * dt);
        self.damped(added_mass, wanted, added_inertia, twist)
    }

    /// One implicit step of dampers that draw the grip towards the velocity `wanted`, and the spin towards `twist / added_inertia`.
    fn damped(
        &self,
        added_mass: f32,
        wanted: Vec3,
        added_inertia: Mat3,
        twist: Vec3,
    ) -> DriveResponse {
        let mass = self.body.mass;
        let mobility = mass.augmented_mobility(self.arm, added_mass, added_inertia);
        let carried = mass.mass * added_mass / (mass.mass + added_mass);
        let mut velocity = self.body.velocity;
        for _ in 0..2 {
            let shortfall = self.shortfall(wanted, velocity.angular);
            let momentum = self.momentum(carried, shortfall) + twist;
            let spin = mobility
                .response(Vec3::ZERO, momentum)
                .angular
                .clamp_length_max(MAX_SPIN * self.body.tempo);
            velocity = self.velocity((shortfall - spin.cross(self.arm)) * carried, spin);
        }
        DriveResponse {
            velocity,
            mobility,
            tolerance: [f32::MAX; 2],
            press: Vec3::ZERO,
        }
    }

    /// The velocity that closes the lag as fast as the drive could then stop again, and
    /// the speed and spin that it asks for where it reaches full strength against an obstacle.
    fn wanted(&self, max_force: f32, max_torque: f32, max_speed: f32) -> (Velocity, [f32; 2]) {
        let mass = self.body.mass;
        let close = |error: Vec3, acceleration: f32| {
            let step = BRAKING_SHARE * acceleration * self.dt / 2.0;
            let speed = (4.0 * step * error.length() / self.dt + step * step).sqrt() - step;
            (error / self.dt).clamp_length_max(speed.max(0.0))
        };
        let strength = max_force / (mass.mass + self.body.load);
        let linear = (strength - self.body.gravity.length()).max(strength / 4.0);
        let axis = self.error.angular.normalize_or(Vec3::X);
        let inertia = axis.dot(mass.inertia_about(self.arm) * axis);
        let spare_torque = max_torque - mass.mass * self.arm.cross(self.body.gravity).length();
        let angular = (spare_torque.max(max_torque / 4.0) / inertia)
            .min(linear / axis.cross(self.arm).length().max(1e-3));
        let eager = self.target_velocity.linear
            + close(self.error.linear, linear).clamp_length_max(max_speed);
        let wanted = Velocity::new(
            self.stoppable(eager, strength),
            (self.target_velocity.angular + close(self.error.angular, angular))
                .clamp_length_max(MAX_SPIN * self.body.tempo),
        );
        let full_slip = [(FULL_FORCE_DISTANCE, linear), (FULL_TORQUE_ANGLE, angular)]
            .map(|(error, acceleration)| close(Vec3::X * error, acceleration).x.max(1e-3));
        (wanted, full_slip)
    }

    /// Slows `wanted` to what the drive could stop from without passing a hand that stops too.
    fn stoppable(&self, wanted: Vec3, strength: f32) -> Vec3 {
        let (rig, gravity) = (self.body.rig_velocity, self.body.gravity);
        let direction = (wanted - rig).normalize_or_zero();
        let downhill = direction.dot(gravity);
        let spare = (strength * strength - gravity.length_squared() + downhill * downhill).max(0.0);
        let braking = 0.8 * (spare.sqrt() - downhill).max(strength / 4.0);
        let hand_braking = HAND_BRAKING * self.body.tempo.powi(2);
        if braking >= hand_braking {
            return wanted;
        }
        let clearance = self.error.linear.dot(direction).max(0.0)
            + self.target_velocity.linear.distance_squared(rig) / (2.0 * hand_braking);
        rig + (wanted - rig).clamp_length_max((2.0 * braking * clearance).sqrt())
    }

    /// In contact the drive is a damper, just strong enough that the estimated slip takes all its
    /// strength. A force that is fixed before the contacts are known makes a pressed body rattle.
    fn pressing(
        &self,
        wanted: Velocity,
        estimate: Velocity,
        max_impulses: [f32; 2],
        full_slip: [f32; 2],
    ) -> DriveResponse {
        let bent = self.shortfall(wanted.linear, estimate.angular) + self.body.velocity.linear;
        let slip = [
            bent.distance(estimate.at(self.arm)),
            wanted.angular.distance(estimate.angular),
        ];

        // It only nears its limit, so two equal hands that press together still have a middle.
        // A load that hangs from it is a steady press, which must not sag.
        let softness = if self.body.load > 0.0 { 0.1 } else { 0.5 };
        let slip =
            [0, 1].map(|part| (slip[part] + full_slip[part] * softness).max(full_slip[part]));
        let [added_mass, added_inertia] = [0, 1].map(|part| max_impulses[part] / slip[part]);
        let response = self.damped(
            added_mass,
            wanted.linear,
            Mat3::IDENTITY * added_inertia,
            wanted.angular * added_inertia,
        );
        DriveResponse {
            // A ball joint has no torque to get wrong.
            tolerance: [
                0.1 * slip[0],
                if max_impulses[1] > 1e-6 {
                    0.1 * slip[1]
                } else {
                    f32::MAX
                },
            ],
            press: (bent - estimate.at(self.arm)) * added_mass,
            ..response
        }
    }

    fn limited(&self, wanted: Velocity, [most_impulse, most_twist]: [f32; 2]) -> DriveResponse {
        let mass = self.body.mass;
        // A drive at its limit is softened, not scaled. Scaling would leave a thin rod's long
        // axis short of the tiny torque it needs, and spin it up.
        let (mut carried, mut softness, mut spin) = (mass.mass, 0.0_f32, wanted.angular);
        let mut impulse = Vec3::ZERO;
        let droops =
            mass.mass * self.arm.length() * self.body.gravity.length() * self.dt > most_twist;
        let drag = 1.0 + if droops { DROOP_DAMPING * self.dt } else { 0.0 };
        for _ in 0..12 {
            let shortfall = self.shortfall(wanted.linear, spin);
            let inertia = (mass.inertia + point_inertia(self.arm) * carried) * drag;
            let needed = inertia * wanted.angular - self.momentum(carried, shortfall);
            let yielding = invert_tensor(Mat3::IDENTITY + inertia * softness);
            let twist = yielding * needed;
            spin = wanted.angular - twist * softness;
            let slip = shortfall - spin.cross(self.arm);
            let could_carry = mass.mass.min(most_impulse / slip.length().max(1e-9));
            impulse = slip * could_carry;

            let excess = twist.length() / most_twist - 1.0;
            let twist_fits = excess.abs() < 0.01 || (excess < 0.0 && softness == 0.0);
            if twist_fits && (could_carry - carried).abs() <= 0.01 * carried {
                break;
            }
            let axis = twist.normalize_or(Vec3::X);
            softness = (softness + excess / axis.dot(yielding * inertia * axis)).max(0.0);
            carried = could_carry;
        }

        DriveResponse {
            velocity: self.velocity(impulse, spin.clamp_length_max(MAX_SPIN * self.body.tempo)),
            mobility: mass.mobility(),
            tolerance: [f32::MAX; 2],
            press: Vec3::ZERO,
        }
    }
}
