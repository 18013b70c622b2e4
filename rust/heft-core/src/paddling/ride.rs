//! Where a board puts its rider.

use glam::{Quat, Vec3};

use crate::math::Pose;

/// A bow that is this close to upright gives no heading.
const MIN_LEVEL: f32 = 0.2;

#[derive(Clone, Copy, Debug)]
pub struct Ride {
    /// The board's pose when it last placed the rider, less the tilt that the rider is spared.
    seat: Pose,
    heading: Quat,
    offset: Pose,
}

impl Ride {
    pub fn new(board: &Pose, rider: &Pose) -> Self {
        let heading = heading(board).unwrap_or_default();
        let seat = Pose::from_parts(board.translation, heading);
        Self {
            seat,
            heading,
            offset: seat.inv_mul(rider),
        }
    }

    /// The rider's pose on a board at `board`, with the share `sway` of its tilt.
    pub fn place(&mut self, board: &Pose, sway: f32) -> Pose {
        self.heading = heading(board).unwrap_or(self.heading);
        let rotation = self.heading.slerp(board.rotation, sway).normalize();
        self.seat = Pose::from_parts(board.translation, rotation);
        self.seat * self.offset
    }

    /// Takes `rider` as its new place, to which the game moved it after the last [`Self::place`].
    pub fn move_to(&mut self, rider: &Pose) {
        let offset = self.seat.inv_mul(rider);
        self.offset = Pose::from_parts(offset.translation, offset.rotation.normalize());
    }

    /// Where the rider is left on getting off: in the same place, with no sway.
    pub fn upright(&self) -> Pose {
        let position = self.seat.transform_point(self.offset.translation);
        Pose::from_parts(position, self.heading * self.offset.rotation)
    }
}

fn heading(board: &Pose) -> Option<Quat> {
    let stern = board.transform_vector(Vec3::Z);
    (stern.with_y(0.0).length() > MIN_LEVEL).then(|| Quat::from_rotation_y(stern.x.atan2(stern.z)))
}
