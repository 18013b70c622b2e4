//! Tells a pinch and a fist from the joints of a bare hand.

use glam::Vec3;

use super::skeleton::HandSkeleton;

/// In OpenXR's order: the palm, the wrist, four for the thumb and five for each finger.
pub const JOINT_COUNT: usize = 26;
const TIPS: [usize; 5] = [5, 10, 15, 20, 25];
/// From thumb to index as a share of the middle finger's length, where a pinch starts and ends.
const PINCH: [f32; 2] = [0.235, 0.42];
/// The curl in radians at which a fist starts and ends. The index must curl for it to start, which
/// rules out pointing, and is then free to be a trigger.
const FIST: [f32; 2] = [2.25, 1.8];
/// The index's curls at which a trigger is at rest and fully pulled.
const TRIGGER: [f32; 2] = [1.2, 2.5];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gesture {
    #[default]
    Open,
    Pinch,
    Fist,
}

#[derive(Clone, Debug, Default)]
pub struct BareHand {
    pub gesture: Gesture,
    /// As last tracked.
    pub skeleton: Option<HandSkeleton>,
    pub tips: [Vec3; 5],
    /// A gesture counts once two readings in a row agree, since tracking has glitches of one.
    proposed: Gesture,
}

impl BareHand {
    pub fn read(&mut self, joints: &[Vec3; JOINT_COUNT], is_left: bool) {
        let fingers = TIPS.map(|tip| std::array::from_fn(|joint| joints[tip - 3 + joint]));
        let Some(skeleton) = HandSkeleton::new(joints[1], fingers, is_left) else {
            return;
        };
        let pinch = joints[TIPS[0]].distance(joints[TIPS[1]]) / skeleton.length();
        let others = (2..5).map(|finger| skeleton.curl(finger)).sum::<f32>() / 3.0;
        let seen = match self.gesture {
            Gesture::Fist if others > FIST[1] => Gesture::Fist,
            _ if others.min(skeleton.curl(1)) > FIST[0] => Gesture::Fist,
            held if pinch < PINCH[usize::from(held != Gesture::Open)] => Gesture::Pinch,
            _ => Gesture::Open,
        };
        if std::mem::replace(&mut self.proposed, seen) == seen {
            self.gesture = seen;
        }
        (self.skeleton, self.tips) = (Some(skeleton), TIPS.map(|tip| joints[tip]));
    }

    pub fn pinch_point(&self) -> Vec3 {
        self.tips[0].midpoint(self.tips[1])
    }

    /// From 0 to 1. Only a fist has a trigger finger to spare.
    pub fn trigger(&self) -> f32 {
        let curl = self
            .skeleton
            .as_ref()
            .filter(|_| self.gesture == Gesture::Fist)
            .map_or(0.0, |skeleton| skeleton.curl(1));
        ((curl - TRIGGER[0]) / (TRIGGER[1] - TRIGGER[0])).clamp(0.0, 1.0)
    }
}
