use glam::Vec3;

use crate::dynamics::Body;
use crate::math::Velocity;

/// What a tick does for free to a held body and all that is joined to it. Walking takes no
/// strength, and the arm keeps its real speed as slow motion begins or ends.
#[derive(Clone, Copy, Debug)]
pub struct Carriage {
    /// The global point that the velocities are of.
    pub(super) origin: Vec3,
    /// The rig's, in the last tick and in this one.
    pub(super) rig_velocities: [Velocity; 2],
    /// The share of the rig's motion that takes no strength, and of its change that is added now.
    pub share: f32,
    pub(super) added_share: f32,
    pub(super) tempo: f32,
    /// This tick's tempo over the last one's.
    pub(super) quickening: f32,
}

impl Default for Carriage {
    fn default() -> Self {
        Self {
            origin: Vec3::ZERO,
            rig_velocities: Default::default(),
            share: 0.0,
            added_share: 0.0,
            tempo: 1.0,
            quickening: 1.0,
        }
    }
}

impl Carriage {
    pub fn apply(&self, body: &mut Body) {
        let [last, now] = self
            .rig_velocities
            .map(|velocity| velocity.shifted(body.center_position() - self.origin));
        if self.quickening != 1.0 {
            body.free_velocity = last + (body.free_velocity - last) * self.quickening;
        }
        body.free_velocity += (now - last) * self.added_share;
        (body.rig_velocity, body.tempo) = (now.linear * self.share, self.tempo);
    }

    /// The part of a body's velocity that is only the rig's.
    pub fn velocity_of(&self, body: &Body) -> Velocity {
        self.rig_velocities[1].shifted(body.center_position() - self.origin) * self.share
    }
}
