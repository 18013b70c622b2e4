//! A blade: how much of it is under water, how fast it moves, and the force that gives.

use glam::{Vec2, Vec3, vec2};

use super::water::Surface;

/// It has left the water once it is this far clear, so that a blade at the surface splashes once.
const CLEARANCE: f32 = 0.01;
/// Only a hard, face-on swing is heard.
const SWISH_BEGINS: f32 = 0.7;
/// Well below where it begins, so that one swing is one swish.
const SWISH_ENDS: f32 = 0.3;
/// Slower than this, the direction of motion is rounding noise.
const STILL_SPEED: f32 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub struct BladeSettings {
    pub max_force: f32,
    pub max_speed: f32,
    pub smoothing_time: f32,
}

/// A blade over one tick. Its velocity is `own + carried`.
#[derive(Clone, Copy, Debug, Default)]
pub struct BladeMotion {
    /// Of its face, global.
    pub normal: Vec3,
    /// What the paddler gives it. This part is smoothed.
    pub own: Vec3,
    /// What the board gives it. Smoothing this too would make drag lag, and so push.
    pub carried: Vec3,
    /// The speed that it gains along its normal for each unit of impulse on the board.
    pub inverse_mass: f32,
    /// Whether it is kept from giving any force.
    pub blocked: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BladeEvents {
    pub entered_water: bool,
    pub exited_water: bool,
    pub swished: bool,
}

/// A blade as of its last step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blade {
    pub submersion: f32,
    /// Relative to the water, or to the air while it is out.
    pub speed: f32,
    pub air_resistance: f32,
    pub swish: f32,
    /// On the board.
    pub force: Vec3,
    smoothed: Vec3,
    in_water: bool,
    swishing: bool,
}

/// Points spread over a face of `size`. No two share a height or a side, so the submerged share
/// changes in the smallest steps.
pub fn sample_points(size: Vec2, count: usize) -> impl Iterator<Item = Vec3> {
    const GOLDEN_RATIO: f32 = 1.618_034;
    (0..count).map(move |index| {
        let from_middle = index as f32 - (count - 1) as f32 / 2.0;
        let turns = from_middle * GOLDEN_RATIO;
        (vec2(turns - turns.round(), from_middle / count as f32) * size).extend(0.0)
    })
}

impl Blade {
    pub fn water_resistance(&self) -> f32 {
        self.air_resistance * self.submersion
    }

    /// Forgets the stroke in progress, after a jump.
    pub fn interrupt(&mut self) {
        self.smoothed = Vec3::ZERO;
    }

    /// `samples` are the global sample points, and `water` is what lies at each.
    pub fn step(
        &mut self,
        settings: &BladeSettings,
        motion: &BladeMotion,
        samples: &[Vec3],
        water: &[Option<Surface>],
        dt: f32,
    ) -> BladeEvents {
        let (mut wet, mut flow, mut deepest) = (0.0_f32, Vec3::ZERO, f32::MIN);
        for (point, water) in samples.iter().zip(water) {
            let Some(water) = water else { continue };
            deepest = deepest.max(water.height - point.y);
            if point.y < water.height {
                wet += 1.0;
                flow += water.current;
            }
        }
        self.submersion = wet / samples.len().max(1) as f32;

        if motion.own.is_finite() {
            let share = 1.0 - (-dt / settings.smoothing_time.max(1e-6)).exp();
            self.smoothed = self.smoothed.lerp(motion.own, share);
        }
        let velocity = self.smoothed + motion.carried - flow / wet.max(1.0);
        let speed = Some(velocity.length()).filter(|s| s.is_finite() && *s > STILL_SPEED);
        let face_speed = speed.map_or(0.0, |_| velocity.dot(motion.normal));
        self.speed = speed.unwrap_or(0.0);
        self.air_resistance = speed.map_or(0.0, |speed| (face_speed.abs() / speed).min(1.0));

        let effort = |speed: f32| (speed / settings.max_speed).min(1.0);
        let force = effort(self.speed) * settings.max_force * self.water_resistance();
        // Water can stop a blade, but never throw it back.
        let force = force.min(face_speed.abs() / (motion.inverse_mass * dt).max(1e-12));
        self.force = if motion.blocked || force == 0.0 {
            Vec3::ZERO
        } else {
            motion.normal * -force.copysign(face_speed)
        };

        // Riding is not swishing, so only the paddler's part counts.
        let facing = self.smoothed.normalize_or_zero().dot(motion.normal).abs();
        self.swish = effort(self.smoothed.length()) * facing.min(1.0) * (1.0 - self.submersion);
        self.events(deepest)
    }

    fn events(&mut self, deepest: f32) -> BladeEvents {
        let (was_in_water, was_swishing) = (self.in_water, self.swishing);
        self.in_water = deepest > if was_in_water { -CLEARANCE } else { 0.0 };
        self.swishing = self.swish
            > if was_swishing {
                SWISH_ENDS
            } else {
                SWISH_BEGINS
            };
        BladeEvents {
            entered_water: self.in_water && !was_in_water,
            exited_water: was_in_water && !self.in_water,
            swished: self.swishing && !was_swishing && !self.in_water,
        }
    }
}
