//! Hanging from holds. The legs are tucked up, so that a pull over a ledge brings the body onto it.

use glam::Vec3;

use super::body::Player;
use super::column::Sliding;
use super::terrain::Terrain;

/// The head and shoulders, which cannot be tucked away.
const UNTUCKED_HEIGHT: f32 = 0.45;
/// In m/s. A slower release upwards, over a floor, is a step onto it and no leap.
const LEAP_SPEED: f32 = 2.0;

/// In m/s. A body that was kept from following its hands catches up no faster, so that the view does not jump.
const CATCH_UP_SPEED: f32 = 1.2;

/// What the hands on holds ask for in one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pull {
    /// The move that would put them back on their holds, and the turn of those.
    pub shift: Vec3,
    pub turn: f32,
    pub release_velocity: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Ascent {
    /// How far the legs are raised. It grows with the climb, so that a pull from the floor mounts no table.
    pub tuck: f32,
    start_height: f32,
    /// The part of the last pull that it did not follow.
    slip: Vec3,
    release_velocity: Vec3,
}

impl Player {
    pub fn has_legs_tucked(&self) -> bool {
        self.ascent.is_some()
    }

    /// Returns how far it went after the head, and how far it rose.
    pub(super) fn climb(
        &mut self,
        terrain: Terrain,
        lean: Vec3,
        Pull {
            shift,
            release_velocity,
            ..
        }: Pull,
        dt: f32,
    ) -> (Vec3, f32) {
        let start_height = self.ground.take().map_or(f32::MIN, |_| self.base.y);
        let last = self.ascent.unwrap_or(Ascent {
            tuck: 0.0,
            slip: Vec3::ZERO,
            start_height,
            release_velocity,
        });
        let (lift, before) = (self.settings.lift(), self.base);
        let most = (self.height - UNTUCKED_HEIGHT * self.settings.scale).max(lift);
        let tuck = (lift + 2.0 * (self.base.y - last.start_height))
            .max(last.tuck)
            .min(most);
        let new = shift - last.slip;
        let mut pull = new
            + last.slip.clamp_length_max(
                CATCH_UP_SPEED * self.settings.scale * dt
                    + (-new.dot(last.slip.normalize_or_zero())).max(0.0),
            );
        pull.y = self.rise_under_roof(terrain, pull.y);
        self.base = self.slide(terrain, tuck, lean, Sliding::Level);
        let trailed = self.base - before;
        if pull.y < 0.0
            && let Some(ground) = self.find_ground(terrain, self.base, tuck, -pull.y)
            && self.settings.is_walkable(ground.normal)
        {
            pull.y = (ground.height - self.base.y).min(0.0);
        }
        self.base = self.slide(terrain, tuck, pull, Sliding::Free);
        let slip = shift - (self.base - before - trailed);
        (self.ascent, self.velocity) = (
            Some(Ascent {
                tuck,
                slip,
                release_velocity,
                ..last
            }),
            Vec3::ZERO,
        );
        (trailed, self.base.y - before.y)
    }

    /// Ends a climb, if there is one. The body stands on what is under its tucked legs, or flies on.
    pub(super) fn let_go(&mut self, terrain: Terrain) {
        let Some(ascent) = self.ascent.take() else {
            return;
        };
        let before = self.base.y;
        self.velocity = ascent
            .release_velocity
            .clamp_length_max(self.settings.max_fling_speed);
        self.land(terrain, ascent.tuck);
        let rise = self.base.y - before;
        self.height = (self.height - rise.max(0.0)).max(self.least_height());
        if rise > self.settings.lift() {
            self.eye.slow_down();
        }
        self.ground
            .take_if(|_| self.velocity.y > LEAP_SPEED * self.settings.scale);
    }
}
