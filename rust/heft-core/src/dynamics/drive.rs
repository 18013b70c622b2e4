//! The two ways of holding a body: a velocity drive of limited strength, and a spring wrist.

use glam::{Mat3, Quat, Vec3};

use super::mass::{Mass, Mobility};
use crate::math::{Pose, Velocity, invert_tensor, point_inertia, rotate_tensor, turn_between};

/// Jolt's default cap, in rad/s. A faster plan would not be the motion that was swept.
pub const MAX_SPIN: f32 = 47.0;
/// Against an obstacle, the velocity drive reaches its full strength this far from its target.
const FULL_FORCE_DISTANCE: f32 = 0.005;
const FULL_TORQUE_ANGLE: f32 = 0.05;
/// The share of its strength that the drive counts on for braking, so that nothing swings past.
const BRAKING_SHARE: f32 = 0.6;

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
pub(super) struct Load {
    pub pose: Pose,
    pub center: Vec3,
    pub mass: Mass,
    /// What its velocity would be with no drive.
    pub velocity: Velocity,
    pub gravity: Vec3,
}

/// The change of velocity at the grip, and of spin, that contacts are expected to force.
pub(super) type Upset = [f32; 2];

impl Drive {
    /// The velocity that the drive alone gives, and the mobility that contacts then meet.
    /// `spin` is the best guess at the spin after contacts, if there are any.
    pub(super) fn apply(
        &self,
        load: &Load,
        spin: Option<Vec3>,
        upset: &mut Upset,
        dt: f32,
    ) -> (Velocity, Mobility) {
        let arm = load.pose.transform_vector(self.grip - load.center);
        let (grip, turned) = (load.pose.transform_point(self.grip), load.pose.rotation);
        let lag = Velocity::new(
            self.from.transform_point(self.grip) - grip,
            turn_between(turned, self.from.rotation),
        );
        // The target's own motion, such that adding `lag / dt` lands on it exactly.
        let pace = Velocity::between(&load.pose, &self.to, self.grip, dt) - lag * dt.recip();
        let pull = Pull {
            load,
            arm,
            lag,
            pace,
            spin,
            dt,
        };
        match self.effort {
            Effort::Limited {
                max_force,
                max_torque,
                max_speed,
            } => pull.limited(max_force, max_torque, max_speed, upset),
            Effort::Spring {
                linear_stiffness,
                angular_stiffness,
                damping_ratio,
            } => pull.spring(linear_stiffness, angular_stiffness, damping_ratio),
        }
    }
}

struct Pull<'a> {
    load: &'a Load,
    arm: Vec3,
    lag: Velocity,
    pace: Velocity,
    spin: Option<Vec3>,
    dt: f32,
}

impl Pull<'_> {
    /// How far the centre's velocity is from giving the grip `wanted`, before the part that is
    /// linear in the spin. In a fast turn the grip's arc leaves its tangent by centimetres.
    fn shortfall(&self, wanted: Vec3, spin: Vec3) -> Vec3 {
        let spin = self.spin.unwrap_or(spin).clamp_length_max(MAX_SPIN);
        let chord = (Quat::from_scaled_axis(spin * self.dt) * self.arm - self.arm) / self.dt;
        wanted - self.load.velocity.linear - (chord - spin.cross(self.arm))
    }

    /// The angular momentum about the grip when the grip moves `carried` of the mass.
    fn momentum(&self, carried: f32, shortfall: Vec3) -> Vec3 {
        self.load.mass.inertia * self.load.velocity.angular + self.arm.cross(shortfall) * carried
    }

    fn velocity(&self, impulse: Vec3, spin: Vec3) -> Velocity {
        Velocity::new(
            self.load.velocity.linear + impulse / self.load.mass.mass,
            spin,
        )
    }

    fn spring(&self, linear: f32, angular: f32, damping_ratio: f32) -> (Velocity, Mobility) {
        let (mass, dt, rotation) = (self.load.mass, self.dt, self.load.pose.rotation);
        // An implicit step damps by `stiffness * dt` of its own accord. Counting that in keeps
        // the wrist the same at any tick rate.
        let brace = |stiffness: f32, inertia: f32| {
            dt * (2.0 * damping_ratio * (stiffness * inertia).sqrt()).max(stiffness * dt)
        };
        let own_inertia = rotate_tensor(mass.inertia_about(self.arm), rotation.inverse());
        let diagonal = [0, 1, 2].map(|axis| brace(angular, own_inertia.col(axis)[axis].max(0.0)));
        let added_inertia = rotate_tensor(Mat3::from_diagonal(diagonal.into()), rotation);
        let added_mass = brace(linear, mass.mass).max(f32::MIN_POSITIVE);
        let mobility = mass.braced(self.arm, added_mass, added_inertia);

        let carried = mass.mass * added_mass / (mass.mass + added_mass);
        let wanted = self.pace.linear + self.lag.linear * (linear * dt / added_mass);
        let twist = added_inertia * self.pace.angular + self.lag.angular * (angular * dt);
        let mut velocity = self.load.velocity;
        for _ in 0..2 {
            let shortfall = self.shortfall(wanted, velocity.angular);
            let momentum = self.momentum(carried, shortfall) + twist;
            let spin = mobility
                .response(Vec3::ZERO, momentum)
                .angular
                .clamp_length_max(MAX_SPIN);
            velocity = self.velocity((shortfall - spin.cross(self.arm)) * carried, spin);
        }
        (velocity, mobility)
    }

    /// The velocity that closes the lag as fast as the drive could then stop again.
    fn wanted(&self, max_force: f32, max_torque: f32, max_speed: f32) -> Velocity {
        let mass = self.load.mass;
        let close = |lag: Vec3, acceleration: f32| {
            let step = BRAKING_SHARE * acceleration * self.dt / 2.0;
            let speed = (4.0 * step * lag.length() / self.dt + step * step).sqrt() - step;
            (lag / self.dt).clamp_length_max(speed.max(0.0))
        };
        let strength = max_force / mass.mass;
        let linear = (strength - self.load.gravity.length()).max(strength / 4.0);
        let axis = self.lag.angular.normalize_or(Vec3::X);
        let inertia = axis.dot(mass.inertia_about(self.arm) * axis);
        let spare_torque = max_torque - mass.mass * self.arm.cross(self.load.gravity).length();
        let angular = (spare_torque.max(max_torque / 4.0) / inertia)
            .min(linear / axis.cross(self.arm).length().max(1e-3));
        Velocity::new(
            self.pace.linear + close(self.lag.linear, linear).clamp_length_max(max_speed),
            (self.pace.angular + close(self.lag.angular, angular)).clamp_length_max(MAX_SPIN),
        )
    }

    fn limited(
        &self,
        max_force: f32,
        max_torque: f32,
        max_speed: f32,
        upset: &mut Upset,
    ) -> (Velocity, Mobility) {
        let (mass, dt) = (self.load.mass, self.dt);
        let wanted = self.wanted(max_force, max_torque, max_speed);
        let (most_impulse, most_twist) = (max_force * dt, (max_torque * dt).max(1e-9));

        // A drive at its limit is softened, not scaled. Scaling would leave a thin rod's long
        // axis short of the tiny torque it needs, and spin it up.
        let (mut carried, mut softness, mut spin) = (mass.mass, 0.0_f32, wanted.angular);
        let (mut impulse, mut twist) = (Vec3::ZERO, Vec3::ZERO);
        for _ in 0..12 {
            let shortfall = self.shortfall(wanted.linear, spin);
            let inertia = mass.inertia + point_inertia(self.arm) * carried;
            let needed = inertia * wanted.angular - self.momentum(carried, shortfall);
            let yielding = invert_tensor(Mat3::IDENTITY + inertia * softness);
            twist = yielding * needed;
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

        // What strength is left over resists contacts.
        *upset = [
            upset[0].max(FULL_FORCE_DISTANCE / dt),
            upset[1].max(FULL_TORQUE_ANGLE / dt),
        ];
        let added_mass = (most_impulse - impulse.length()).max(0.0) / upset[0];
        let added_inertia = (most_twist - twist.length()).max(0.0) / upset[1];
        let mobility = mass.braced(self.arm, added_mass, Mat3::IDENTITY * added_inertia);
        (
            self.velocity(impulse, spin.clamp_length_max(MAX_SPIN)),
            mobility,
        )
    }
}
