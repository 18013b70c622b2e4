use glam::Vec3;

use super::contest::{Contest, Wish};
use super::grip::Pull;
use super::guide::{Guide, Line};
use crate::dynamics::{Body, Mobility, Role, Row};
use crate::math::{Pose, Velocity};

/// The share of the hands' strength that catching up counts on for braking.
const BRAKING_SHARE: f32 = 0.6;
const ROUNDING: f64 = 1e-6;
/// Slower than this, it is at rest.
const STILL_RATE: f32 = 1e-3;

/// Values are radians or metres, and efforts are torques or forces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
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

impl Settings {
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
    /// Measures the rate. Its wanted speed is what the anchor's motion alone gives.
    gauge: Row,
    is_urged: bool,
    /// The hands' rate with the noise taken out, while it keeps up with them.
    fling: Option<f32>,
}

impl Mechanism {
    pub fn pose(&self, guide: &Guide, anchor: &Pose) -> Pose {
        *anchor * guide.offset(self.value)
    }

    /// Puts it at `value`, at rest.
    pub fn put(&mut self, value: f64) {
        (self.value, self.rate, self.fling) = (value, 0.0, None);
    }

    /// Whether it is still, and would stay so if what it leans on were taken away.
    pub fn is_at_rest(&self) -> bool {
        self.rate.abs() < STILL_RATE && !self.is_urged
    }

    /// Takes the part that is along its path of a change in velocity that `body` had while free.
    pub fn absorb(&mut self, guide: &Guide, body: &Body, change: &Velocity) {
        let line = guide.line(body);
        let impulse = line.unit.linear.dot(change.linear) * body.mass.mass
            + line.unit.angular.dot(body.mass.inertia * change.angular);
        if impulse.is_finite() {
            self.rate += impulse / line.inertia;
        }
    }

    /// Sets up `body` for a solve. It must have its pose, mass, centre and gravity. Its velocity
    /// is then that of its origin.
    pub fn prepare(
        &mut self,
        settings: &Settings,
        anchor: &Anchor,
        pull: &Pull,
        body: &mut Body,
        dt: f32,
    ) {
        let guide = &settings.guide;
        let line = guide.line(body);
        // Swept about its pivot, a fast door follows its true arc.
        body.center = Vec3::ZERO;
        let carried =
            Velocity::between(&body.pose, &self.pose(guide, &anchor.end), body.center, dt);
        self.gauge = line.row();
        self.gauge.wanted_speed = self.gauge.speed(&carried);
        body.role = Role::Guided;
        let fling = self.fling.take();
        if settings.locked {
            (body.coasting, body.mobility, self.is_urged) = (carried, Some(Mobility::FIXED), false);
            return;
        }

        if pull.strength > 0.0 {
            self.fling = ((pull.from - self.value).abs() < guide.tremor()).then_some(pull.fling);
        } else if let Some(fling) = fling {
            self.rate = fling;
        }
        let weight = line.unit.linear.dot(body.gravity) * body.mass.mass;
        let contest = self.contest(settings, &line, weight, pull, dt);
        let top = guide.top_rate();
        let [slowest, fastest] = settings.limits.map_or([-top, top], |limits| {
            limits.map(|limit| ((limit - self.value) as f32 / dt).clamp(-top, top))
        });
        let rate = contest.outcome().min(fastest).max(slowest);
        // A weak spring takes many ticks to get a heavy door going.
        self.is_urged = rate.abs() >= STILL_RATE.min(self.rate.abs() + STILL_RATE * dt);
        let rate = if self.is_urged || pull.strength > 0.0 {
            rate
        } else {
            0.0
        };
        body.coasting = carried + Velocity::new(self.gauge.linear, self.gauge.angular) * rate;
        body.mobility = Some(line.mobility(contest.inertia));
        let rows = [
            (rate, contest.reserve(rate)),
            (slowest, [0.0, f32::MAX]),
            (fastest, [f32::MIN, 0.0]),
        ];
        body.rows
            .extend(rows.map(|(rate, [min_impulse, max_impulse])| Row {
                wanted_speed: self.gauge.wanted_speed + rate,
                min_impulse,
                max_impulse,
                ..self.gauge
            }));
    }

    /// Moves on by the velocity that the solve gave its body.
    pub fn advance(&mut self, settings: &Settings, velocity: &Velocity, dt: f32) {
        let rate = self.gauge.speed(velocity) - self.gauge.wanted_speed;
        let top = settings.guide.top_rate();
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

    /// The spring and the damping are implicit, which makes them extra inertia.
    fn contest(
        &self,
        settings: &Settings,
        line: &Line,
        weight: f32,
        pull: &Pull,
        dt: f32,
    ) -> Contest<3> {
        let spring = settings.spring_stiffness * (settings.spring_rest - self.value) as f32;
        let inertia =
            line.inertia * (1.0 + settings.damping * dt) + settings.spring_stiffness * dt * dt;
        let friction = Wish {
            rate: 0.0,
            impulse: settings.friction * dt,
        };
        Contest {
            inertia,
            free_rate: (line.inertia * self.rate + (weight + spring) * dt) / inertia,
            wishes: [
                friction,
                self.detent_wish(settings, dt),
                self.hand_wish(pull, line.inertia, dt),
            ],
        }
    }

    fn detent_wish(&self, settings: &Settings, dt: f32) -> Wish {
        if settings.detent_spacing <= 0.0 {
            return Wish::default();
        }
        let notch = (self.value / settings.detent_spacing).round() * settings.detent_spacing;
        Wish {
            rate: (notch - self.value) as f32 / dt,
            impulse: settings.detent_strength * dt,
        }
    }

    /// Keeps pace with the hands, and closes any lag no faster than they could stop again.
    fn hand_wish(&self, pull: &Pull, inertia: f32, dt: f32) -> Wish {
        if pull.strength <= 0.0 {
            return Wish::default();
        }
        let lag = (pull.from - self.value) as f32;
        let braking = BRAKING_SHARE * pull.strength / inertia;
        // Whole ticks of braking cover more ground than smooth braking would.
        let stoppable = 2.0 * lag.abs() / (dt + (dt * dt + 2.0 * lag.abs() / braking).sqrt());
        let closing = (lag.abs() / dt).min(stoppable.max(braking * dt));
        Wish {
            rate: (pull.to - pull.from) as f32 / dt + closing.copysign(lag),
            impulse: pull.strength * dt,
        }
    }
}
