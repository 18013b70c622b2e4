use glam::Vec3;

use super::grip::HandTarget;
use super::guide::Guide;
use crate::dynamics::{AxisMotor, Body, Mobility, Motor, Role, Row};
use crate::math::{Pose, Velocity};

/// The share of the hands' strength that catching up counts on for braking.
const BRAKING_SHARE: f32 = 0.6;
/// What a step in `f32` can miss a limit by.
const ROUNDING: f64 = 1e-6;
/// Slower than this, it is at rest.
const STILL_RATE: f32 = 1e-3;

/// Values are radians or metres, and efforts are torques or forces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MechanismSettings {
    pub guide: Guide,
    /// The lower one first.
    pub limits: Option<[f64; 2]>,
    pub locked: bool,
    pub friction: f32,
    pub damping: f32,
    pub spring_stiffness: f32,
    pub spring_rest: f64,
    /// Zero is no detents.
    pub detent_spacing: f64,
    pub detent_strength: f32,
}

impl MechanismSettings {
    /// With no limits and nothing to slow it.
    pub fn free(guide: Guide) -> Self {
        Self {
            guide,
            limits: None,
            locked: false,
            friction: 0.0,
            damping: 0.0,
            spring_stiffness: 0.0,
            spring_rest: 0.0,
            detent_spacing: 0.0,
            detent_strength: 0.0,
        }
    }

    pub fn within_limits(&self, value: f64) -> f64 {
        self.limits
            .map_or(value, |[lower, upper]| value.min(upper).max(lower))
    }
}

/// Where `value` is between two limits in either order, from 0 at the lower to 1 at the upper.
pub fn ratio(value: f32, limits: [f32; 2]) -> f32 {
    let (lower, span) = (limits[0].min(limits[1]), (limits[1] - limits[0]).abs());
    if span > 0.0 {
        ((value - lower) / span).clamp(0.0, 1.0)
    } else {
        0.0
    }
}

/// The global pose that the body has at value 0, over one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Anchor {
    pub start: Pose,
    pub end: Pose,
    /// Whether it was teleported before `start`.
    pub jumped: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Mechanism {
    /// In double precision, so that a wheel turns as finely after an hour.
    pub value: f64,
    pub rate: f32,
    /// Measures the rate. Its target speed is what the anchor's motion alone gives.
    rate_row: Row,
    is_accelerating: bool,
    /// The hands' rate with the noise taken out, while it keeps up with them.
    fling: Option<f32>,
    /// How many times as fast as the game the hands on it are, if there are any.
    tempo: Option<f32>,
    /// What the anchor alone gave its centre of mass in the last tick.
    pub(super) carried: Option<Velocity>,
}

impl Mechanism {
    pub fn pose(&self, guide: &Guide, anchor: &Pose) -> Pose {
        *anchor * guide.offset(self.value)
    }

    /// Puts it at `value`, at rest.
    pub fn put(&mut self, value: f64) {
        (self.value, self.rate, self.fling, self.carried) = (value, 0.0, None, None);
    }

    /// A held one keeps its real speed as slow motion begins or ends, since the arm does.
    pub fn set_tempo(&mut self, tempo: Option<f32>) {
        if let Some((old, new)) = std::mem::replace(&mut self.tempo, tempo).zip(tempo) {
            self.rate *= new / old;
        }
    }

    fn top_rate(&self, guide: &Guide) -> f32 {
        guide.top_rate() * self.tempo.unwrap_or(1.0)
    }

    /// Whether it is still, and would stay so if what it leans on were taken away.
    pub fn is_at_rest(&self) -> bool {
        self.rate.abs() < STILL_RATE && !self.is_accelerating
    }

    /// Takes the part that is along its path of a change in velocity that `body` had while free.
    pub fn absorb(&mut self, guide: &Guide, body: &Body, change: &Velocity) {
        let jacobian = guide.jacobian(body);
        let impulse = jacobian.unit.linear.dot(change.linear) * body.mass.mass
            + jacobian
                .unit
                .angular
                .dot(body.mass.inertia * change.angular);
        if impulse.is_finite() {
            self.rate += impulse / jacobian.inertia;
        }
    }

    /// Call before [`Self::prepare`]. It is left behind by as much as its anchor has sped up.
    pub fn feel_anchor(&mut self, guide: &Guide, anchor: &Anchor, body: &Body, dt: f32) {
        let carried =
            Velocity::between(&body.pose, &self.pose(guide, &anchor.end), body.center, dt);
        if let Some(last) = self.carried.replace(carried).filter(|_| !anchor.jumped) {
            self.absorb(guide, body, &(last - carried));
        }
    }

    /// Sets up `body` for a solve. It must have its pose, mass, centre and gravity. Its velocity
    /// is then that of its origin.
    pub fn prepare(
        &mut self,
        settings: &MechanismSettings,
        anchor: &Anchor,
        pull: &HandTarget,
        body: &mut Body,
        dt: f32,
    ) {
        let guide = &settings.guide;
        let jacobian = guide.jacobian(body);
        // Swept about its pivot, a fast door follows its true arc.
        body.center = Vec3::ZERO;
        let carried =
            Velocity::between(&body.pose, &self.pose(guide, &anchor.end), body.center, dt);
        self.rate_row = jacobian.row();
        self.rate_row.target_speed = self.rate_row.speed(&carried);
        body.role = Role::Guided;
        let fling = self.fling.take();
        if settings.locked {
            (body.free_velocity, body.mobility, self.is_accelerating) =
                (carried, Some(Mobility::FIXED), false);
            return;
        }

        if pull.strength > 0.0 {
            self.fling = ((pull.from - self.value).abs() < guide.tremor()).then_some(pull.fling);
        } else if let Some(fling) = fling {
            self.rate = fling;
        }
        let weight = jacobian.unit.linear.dot(body.gravity) * body.mass.mass;
        let mut motor = self.motor(settings, jacobian.inertia, pull, dt);
        motor.impulse += weight * dt;
        let (motors, [slowest, fastest]) = (
            motor.acting_on(jacobian.inertia, self.rate),
            motor.rate_limits,
        );
        let rate = motor.solve(jacobian.inertia, self.rate);
        // A weak spring takes many ticks to get a heavy door going.
        self.is_accelerating = rate.abs() >= STILL_RATE.min(self.rate.abs() + STILL_RATE * dt);
        let rate = if self.is_accelerating || pull.strength > 0.0 {
            rate
        } else {
            0.0
        };
        body.free_velocity =
            carried + Velocity::new(self.rate_row.linear, self.rate_row.angular) * rate;
        body.mobility = Some(jacobian.mobility(motors.inertia));
        let rows = [
            (rate, motors.spare_impulse(rate)),
            (slowest, [0.0, f32::MAX]),
            (fastest, [f32::MIN, 0.0]),
        ];
        body.rows
            .extend(rows.map(|(rate, [min_impulse, max_impulse])| Row {
                target_speed: self.rate_row.target_speed + rate,
                min_impulse,
                max_impulse,
                ..self.rate_row
            }));
    }

    /// Moves on by the velocity that the solve gave its body.
    pub fn advance(&mut self, settings: &MechanismSettings, velocity: &Velocity, dt: f32) {
        self.advance_at(
            settings,
            self.rate_row.speed(velocity) - self.rate_row.target_speed,
            dt,
        );
    }

    pub fn advance_at(&mut self, settings: &MechanismSettings, rate: f32, dt: f32) {
        let top = self.top_rate(&settings.guide);
        self.rate = if settings.locked || !rate.is_finite() {
            0.0
        } else {
            rate.clamp(-top, top)
        };
        // Rounding in the anchor's velocity must not make it creep.
        if self.is_at_rest() {
            self.rate = 0.0;
        }
        let value = settings.within_limits(self.value + f64::from(self.rate * dt));
        // A script may compare it with a limit.
        let mut limits = settings.limits.into_iter().flatten();
        self.value = limits
            .find(|limit| (limit - value).abs() < ROUNDING)
            .unwrap_or(value);
    }

    /// `(I·(1 + c·dt) + k·dt²)·rate = I·last_rate + k·(rest - value)·dt`, before the motors.
    pub(super) fn motor(
        &self,
        settings: &MechanismSettings,
        inertia: f32,
        pull: &HandTarget,
        dt: f32,
    ) -> AxisMotor {
        let (top, friction) = (
            self.top_rate(&settings.guide),
            Motor {
                rate: 0.0,
                max_impulse: settings.friction * dt,
            },
        );
        AxisMotor {
            motors: [
                friction,
                self.detent_motor(settings, dt),
                self.hand_motor(pull, inertia, dt),
            ],
            impulse: settings.spring_stiffness * (settings.spring_rest - self.value) as f32 * dt,
            added_inertia: (inertia * settings.damping + settings.spring_stiffness * dt) * dt,
            rate_limits: settings.limits.map_or([-top, top], |limits| {
                limits.map(|limit| ((limit - self.value) as f32 / dt).clamp(-top, top))
            }),
        }
    }

    fn detent_motor(&self, settings: &MechanismSettings, dt: f32) -> Motor {
        if settings.detent_spacing <= 0.0 {
            return Motor::default();
        }
        let notch = (self.value / settings.detent_spacing).round() * settings.detent_spacing;
        Motor {
            rate: (notch - self.value) as f32 / dt,
            max_impulse: settings.detent_strength * dt,
        }
    }

    /// Keeps pace with the hands, and closes any lag no faster than they could stop again.
    fn hand_motor(&self, pull: &HandTarget, inertia: f32, dt: f32) -> Motor {
        if pull.strength <= 0.0 {
            return Motor::default();
        }
        let lag = (pull.from - self.value) as f32;
        let braking = BRAKING_SHARE * pull.strength / inertia;
        // Whole ticks of braking cover more ground than smooth braking would.
        let stoppable = 2.0 * lag.abs() / (dt + (dt * dt + 2.0 * lag.abs() / braking).sqrt());
        let closing = (lag.abs() / dt).min(stoppable.max(braking * dt));
        Motor {
            rate: (pull.to - pull.from) as f32 / dt + closing.copysign(lag),
            max_impulse: pull.strength * dt,
        }
    }
}
