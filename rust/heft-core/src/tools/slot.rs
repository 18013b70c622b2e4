//! How an item comes into its seat. A plug's pose is given in its socket's space, where the seat is
//! the origin and the way in is along -Z.

use glam::Vec3;

use crate::dynamics::{Axis, JointAxes};
use crate::math::{Pose, blend, ease, turn_between};

/// The cosine, 35°, within which an item must point down a slot to enter it.
const ALIGNED: f32 = 0.82;
/// An item is home this near its seat.
const PLAY: f32 = 0.008;
/// It enters this far before the mouth, where it has not yet struck the rim, and is out at twice that.
const LEAD_IN: f32 = 0.012;

/// A way from one pose to another that is seen as motion, and not as a jump.
#[derive(Clone, Copy, Debug, Default)]
pub struct Easing {
    from: Pose,
    left: f32,
    rate: f32,
}

impl Easing {
    pub fn new(from: Pose, to: &Pose) -> Self {
        let (distance, angle) = (
            from.translation.distance(to.translation),
            turn_between(from.rotation, to.rotation).length(),
        );
        Self {
            from,
            left: 1.0,
            rate: (0.1 + 0.25 * distance.min(4.0) + 0.08 * angle).recip(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.left == 0.0
    }

    pub fn step(&mut self, dt: f32) {
        self.left = (self.left - self.rate * dt).max(0.0);
    }

    pub fn towards(&self, to: &Pose) -> Pose {
        blend(to, &self.from, ease(self.left))
    }
}

/// A socket that an item slides into, as a blade does into a sheath.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub length: f32,
    pub radius: f32,
}

impl Slot {
    /// From the mouth to the item's leading end, which is `length` ahead of its plug.
    pub fn gap(&self, plug: &Pose) -> Option<f32> {
        (self.length == 0.0 || plug.transform_vector(Vec3::Z).z > ALIGNED)
            .then(|| self.leading_end(plug).length())
            .filter(|gap| *gap < self.radius)
    }

    pub fn is_entered_by(&self, plug: &Pose) -> bool {
        self.gap(plug).is_some()
            && self.leading_end(plug).z < LEAD_IN
            && plug.translation.z < self.length + LEAD_IN
    }

    pub fn is_home(&self, plug: &Pose) -> bool {
        plug.translation.z < PLAY
    }

    pub fn is_left_by(&self, plug: &Pose) -> bool {
        plug.translation.z > self.length + 2.0 * LEAD_IN
    }

    /// The joint's first frame for a plug that has just entered, which eases to the socket's own.
    pub fn capture(&self, plug: &Pose) -> Easing {
        Easing::new(
            *plug * Pose::from_translation(Vec3::NEG_Z * plug.translation.z),
            &Pose::IDENTITY,
        )
    }

    pub fn axes(&self, is_locked: bool) -> JointAxes {
        JointAxes {
            linear: [
                Axis::Locked,
                Axis::Locked,
                if is_locked {
                    Axis::Locked
                } else {
                    Axis::Limited([0.0, f32::MAX])
                },
            ],
            ..JointAxes::default()
        }
    }

    fn leading_end(&self, plug: &Pose) -> Vec3 {
        plug.transform_point(Vec3::NEG_Z * self.length)
    }
}
