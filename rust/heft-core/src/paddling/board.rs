//! A board: strokes, lift, drag, speed caps and rest.

use glam::Vec3;

use super::buoyancy::Immersion;
use super::hull::Hull;
use super::water::Surface;
use crate::dynamics::Mass;
use crate::math::{Pose, Velocity};

/// The caps outlast the water by this long, since one tick of a launch can clear the surface.
const CAP_SECONDS: f32 = 0.25;
/// In m/s and rad/s. A rider cannot see the board stop from this speed.
const REST_SPEED: f32 = 0.005;
/// Longer than the pause at the top of a bob.
const REST_SECONDS: f32 = 0.5;
/// In m/s². With more cargo it stays awake, because no engine wakes it when the cargo is freed.
const RESTING_LOAD: f32 = 0.5;
/// How long it takes to learn the weight of what lies on the deck.
const LOAD_SECONDS: f32 = 0.15;
/// In m/s² and rad/s². More is a blow, and not a load.
const MAX_LOAD: f32 = 50.0;
/// A paddler leans against a stroke, so that it never tips the board harder than its weight would
/// at this share of the way to the rail.
const TIPPING_SHARE: f32 = 0.25;

#[derive(Clone, Copy, Debug)]
pub struct BoardSettings {
    pub linear_damp: f32,
    pub side_damp: f32,
    pub angular_damp: f32,
    pub max_linear_speed: f32,
    pub max_angular_speed: f32,
}

/// A board as a tick begins.
#[derive(Clone, Copy, Debug, Default)]
pub struct BoardBody {
    pub pose: Pose,
    /// The centre of mass, in its own space.
    pub center: Vec3,
    pub mass: Mass,
    /// Of the centre of mass.
    pub velocity: Velocity,
    pub gravity: Vec3,
    /// From any steady force and torque besides gravity.
    pub acceleration: Velocity,
}

impl BoardBody {
    /// From the centre of mass to a global point.
    pub fn arm_to(&self, point: Vec3) -> Vec3 {
        point - self.pose.transform_point(self.center)
    }
}

/// What the engine is to do with a board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BoardCommand {
    /// Nothing: it is an ordinary body.
    Leave,
    /// Move it at this velocity over the tick, which includes gravity and all drag.
    Move(Velocity),
    /// It has come to rest.
    Sleep,
}

#[derive(Clone, Debug, Default)]
pub struct Board {
    pub hull: Hull,
    in_water: bool,
    cap_seconds: f32,
    rest_seconds: f32,
    /// This tick's impulse from blades through the centre of mass, and their angular impulse.
    strokes: Velocity,
    ordered: Option<Velocity>,
    /// The steady acceleration that the engine adds, from cargo or the river bed. The floats
    /// would otherwise damp a motion that never happens, and sit too deep under a load.
    load: Velocity,
}

impl Board {
    pub fn is_in_water(&self) -> bool {
        self.in_water
    }

    /// Whether a blade has pushed it since its last step.
    pub fn is_stroked(&self) -> bool {
        self.strokes != Velocity::ZERO
    }

    /// Forgets its motion, after a time in which it was not stepped.
    pub fn interrupt(&mut self) {
        (self.ordered, self.load, self.strokes) = (None, Velocity::ZERO, Velocity::ZERO);
        self.rest_seconds = 0.0;
    }

    /// `velocity` within the speed caps, if they apply.
    pub fn capped(&self, settings: &BoardSettings, velocity: Velocity) -> Velocity {
        if self.cap_seconds <= 0.0 {
            return velocity;
        }
        Velocity::new(
            velocity.linear.clamp_length_max(settings.max_linear_speed),
            velocity
                .angular
                .clamp_length_max(settings.max_angular_speed),
        )
    }

    /// The velocity that it will really have after `BoardCommand::Move(ordered)`, as far as is known.
    pub fn expected(&self, ordered: Velocity, dt: f32) -> Velocity {
        ordered + self.load * dt
    }

    /// Its velocity with this tick's strokes so far.
    pub fn stroked_velocity(&self, body: &BoardBody) -> Velocity {
        let (linear, angular) = (self.strokes.linear, self.strokes.angular);
        body.velocity + body.mass.mobility().response(linear, angular)
    }

    /// Takes a blade's impulse at a global point.
    pub fn push(&mut self, body: &BoardBody, point: Vec3, impulse: Vec3, dt: f32) {
        let weight = body.mass.mass * body.gravity.length();
        let most_tipping = TIPPING_SHARE * weight * self.hull.half_width * dt;
        let turn = self.strokes.angular + body.arm_to(point).cross(impulse);
        let tipping = turn.with_y(0.0).clamp_length_max(most_tipping);
        self.strokes = Velocity::new(self.strokes.linear + impulse, tipping.with_y(turn.y));
    }

    /// `water` is what lies at each of [`Hull::probes`]. It sleeps only if `may_sleep`.
    pub fn step(
        &mut self,
        settings: &BoardSettings,
        body: &BoardBody,
        water: &[Option<Surface>],
        may_sleep: bool,
        dt: f32,
    ) -> BoardCommand {
        let stroked = self.is_stroked();
        let mut velocity = self.stroked_velocity(body);
        self.strokes = Velocity::ZERO;
        self.learn_load(body, dt);

        let immersion = Immersion::new(&self.hull, water, body);
        let current = immersion.current().with_y(0.0);
        // Half its weight afloat gives the full drag, so that bobbing does not change the glide.
        let wetness = (2.0 * immersion.displaced() / body.mass.mass).min(1.0);
        velocity = dragged(settings, body, velocity, current, wetness * dt);
        velocity.linear += body.gravity * dt;
        velocity += body.acceleration * dt;
        let lift = immersion.lift(body, &self.expected(velocity, dt), dt);
        velocity += lift.unwrap_or_default();

        self.in_water = lift.is_some();
        // A blade can be in the water while the board is not, and must not spin it without bound.
        self.cap_seconds = match self.in_water || stroked {
            true => CAP_SECONDS,
            false => self.cap_seconds - dt,
        };
        let capped = self.capped(settings, velocity);
        if !capped.is_finite() || !(self.in_water || stroked || capped != velocity) {
            self.interrupt();
            return BoardCommand::Leave;
        }

        let speeds = [body.velocity.linear, body.velocity.angular];
        let still = speeds.iter().all(|speed| speed.length() < REST_SPEED);
        let is_laden = self.load.linear.y < -RESTING_LOAD;
        let resting = may_sleep && still && !stroked && !is_laden && current == Vec3::ZERO;
        self.rest_seconds = if resting { self.rest_seconds + dt } else { 0.0 };
        if self.rest_seconds > REST_SECONDS {
            (self.ordered, self.rest_seconds) = (None, 0.0);
            return BoardCommand::Sleep;
        }
        self.ordered = Some(capped);
        BoardCommand::Move(capped)
    }

    fn learn_load(&mut self, body: &BoardBody, dt: f32) {
        let Some(ordered) = self.ordered else {
            return;
        };
        let added = (body.velocity - ordered) * dt.recip();
        let load = Velocity::new(
            Vec3::Y * added.linear.y.clamp(-MAX_LOAD, MAX_LOAD),
            added.angular.with_y(0.0).clamp_length_max(MAX_LOAD),
        );
        self.load += (load - self.load) * (1.0 - (-dt / LOAD_SECONDS).exp());
    }
}

/// Decays the level motion through the water exactly, so that no tick rate changes the glide.
fn dragged(
    settings: &BoardSettings,
    body: &BoardBody,
    velocity: Velocity,
    current: Vec3,
    seconds: f32,
) -> Velocity {
    let lost = |damp: f32| -(-damp * seconds).exp_m1();
    let keel = body.pose.transform_vector(Vec3::Z).with_y(0.0);
    let keel = keel.normalize_or_zero();
    let flow = (velocity.linear - current).with_y(0.0);
    let along = keel * flow.dot(keel);
    let drag = along * lost(settings.linear_damp) + (flow - along) * lost(settings.side_damp);
    Velocity::new(
        velocity.linear - drag,
        velocity.angular * (1.0 - lost(settings.angular_damp)),
    )
}
