use crate::dynamics::Body;
use crate::math::Velocity;

/// Slower than this, in m/s, the engine's discrete collision is enough.
const SLOW_SPEED: f32 = 1.0;
/// Longer than a throw is that slow at the top of its arc.
const SLOW_SECONDS: f32 = 0.4;
/// Ends the cost of a body that falls for ever.
const LONGEST_SECONDS: f32 = 10.0;
/// With physics interpolation, drawing passes back to the engine over this long, so that the two
/// ticks between them are not seen as a step.
const HANDOVER_SECONDS: f32 = 0.1;

/// How long a body that has been let go is still swept and drawn.
#[derive(Clone, Copy, Debug, Default)]
pub struct FlightTimer {
    seconds: f32,
    slow_seconds: f32,
}

impl FlightTimer {
    pub fn is_starting(&self) -> bool {
        self.seconds == 0.0
    }

    /// `velocity` is what the body had as the tick began.
    pub fn step(&mut self, body: &Body, velocity: &Velocity, dt: f32) {
        let speed = velocity.linear.length() + velocity.angular.length() * body.radius();
        self.slow_seconds = if speed < SLOW_SPEED {
            self.slow_seconds + dt
        } else {
            0.0
        };
        self.seconds += dt;
    }

    pub fn is_over(&self) -> bool {
        self.seconds > LONGEST_SECONDS || self.slow_seconds > SLOW_SECONDS
    }

    /// How far drawing has passed back to an interpolating engine. It is done at 1.
    pub fn handover(&self) -> f32 {
        self.seconds / HANDOVER_SECONDS
    }
}
