//! Closes fingers on a surface by conservative advancement. A bone that touches stops, with those
//! nearer the palm, and the rest wrap on.

use glam::{Affine3A, Vec3};

use super::skeleton::{FIST, FingerPose, HandPose, HandSkeleton};
use crate::geometry::{Collider, nearest};
use crate::math::Pose;

/// Lengths are shares of the middle finger's, which is about 10 cm. A bone this near is touching.
const CONTACT: f32 = 0.012;
/// No step is shorter, so that a bone which grazes a surface gets past it.
const SHORTEST_STEP: f32 = 0.02;
/// Nothing further away is looked at.
const SIGHT: f32 = 0.4;
/// A tip that ends further off than this is tried in other ways.
const TIP_GAP: f32 = 0.04;
const MAX_STEPS: usize = 40;
/// Where a finger starts from: the first of these that is clear. One that is poked at a table buckles.
const STARTS: [Vec3; 6] = [
    Vec3::ZERO,
    Vec3::new(-0.4, 0.0, 0.0),
    Vec3::new(-0.4, 0.8, 0.5),
    Vec3::new(0.8, 0.6, 0.4),
    Vec3::new(0.0, 1.65, 1.05),
    Vec3::new(1.45, 1.65, 1.05),
];
/// The other ways to close: a spread, and the share of a fist's bend at the knuckle.
const DETOURS: [[f32; 2]; 7] = [
    [0.0, 0.55],
    [0.3, 1.0],
    [-0.3, 1.0],
    [0.0, 0.1],
    [0.5, 0.6],
    [-0.5, 0.6],
    [0.0, 1.15],
];

/// A collider with its global pose.
pub type Touchable<'a> = (&'a Collider, Pose);

#[derive(Default)]
pub struct FingerFitter {
    bone: Collider,
}

struct Finger<'a> {
    skeleton: &'a HandSkeleton,
    index: usize,
    to_world: Affine3A,
    surfaces: &'a [Touchable<'a>],
    bone: &'a mut Collider,
    scale: f32,
}

impl FingerFitter {
    /// The pose as far towards `goal` as the surfaces allow. With none, each finger grasps as best it can.
    pub fn fit(
        &mut self,
        skeleton: &HandSkeleton,
        to_world: Affine3A,
        goal: Option<&HandPose>,
        surfaces: &[Touchable],
    ) -> HandPose {
        let scale = to_world.matrix3.x_axis.length();
        std::array::from_fn(|index| {
            let mut finger = Finger {
                skeleton,
                index,
                to_world,
                surfaces,
                bone: &mut self.bone,
                scale,
            };
            match goal {
                Some(goal) if finger.is_out_of_reach() => goal[index],
                Some(goal) => finger
                    .open(0.0)
                    .map_or(goal[index], |start| finger.close((start, 0), goal[index]).0),
                None => finger.grasp(),
            }
        })
    }
}

impl Finger<'_> {
    fn length(&self) -> f32 {
        self.skeleton.length() * self.scale
    }

    fn is_out_of_reach(&mut self) -> bool {
        let knuckle = self.skeleton.points(self.index, &[Vec3::ZERO; 3])[0];
        self.gap([knuckle; 2], 1.1) >= 1.1
    }

    /// From the skin between two of the skeleton's points to the nearest surface, up to `sight`.
    fn gap(&mut self, ends: [Vec3; 2], sight: f32) -> f32 {
        let ([from, to], length) = (
            ends.map(|end| self.to_world.transform_point3(end)),
            self.length(),
        );
        self.bone.clear();
        self.bone.add_hull(
            [Vec3::ZERO, to - from],
            self.skeleton.radius(self.index) * self.scale,
        );
        let gaps = self.surfaces.iter().filter_map(|(collider, pose)| {
            nearest(
                self.bone,
                &Pose::from_translation(from),
                collider,
                pose,
                sight * length,
            )
        });
        gaps.fold(sight, |least, gap| least.min(gap.distance / length))
    }

    /// The first of the starting poses that is clear.
    fn open(&mut self, spread: f32) -> Option<FingerPose> {
        let (skeleton, index) = (self.skeleton, self.index);
        STARTS
            .into_iter()
            .map(|angles| skeleton.bend(index, angles.min(FIST[index]), spread))
            .find(|pose| {
                skeleton
                    .points(index, pose)
                    .array_windows()
                    .all(|ends| self.gap(*ends, CONTACT) > -CONTACT)
            })
    }

    fn grasp(&mut self) -> FingerPose {
        let (skeleton, index, fist) = (self.skeleton, self.index, FIST[self.index]);
        let mut plain = None;
        for [spread, knuckle] in [[0.0, 1.0]].into_iter().chain(DETOURS) {
            let Some(start) = self.open(spread) else {
                continue;
            };
            // The knuckle leads, or the tip would touch first and leave the finger arched over a handle.
            let goals = [Vec3::new(knuckle, 0.3, 0.15), Vec3::new(knuckle, 1.0, 1.2)]
                .map(|shares| skeleton.bend(index, fist * shares, spread));
            let (pose, _) = goals
                .into_iter()
                .fold((start, 0), |state, goal| self.close(state, goal));
            if self.gap([skeleton.points(index, &pose)[3]; 2], TIP_GAP) < TIP_GAP {
                return pose;
            }
            plain = plain.or(Some(pose));
        }
        plain.unwrap_or(skeleton.bend(index, fist, 0.0))
    }

    /// A state is a pose, and the first joint that is still free.
    fn close(
        &mut self,
        (start, mut first_free): (FingerPose, usize),
        goal: FingerPose,
    ) -> (FingerPose, usize) {
        let (mut pose, mut left) = (start, 1.0_f32);
        // A lower bound on each bone's gap, so that one which is far off is not asked about again.
        let mut gaps = [0.0_f32; 3];
        for _ in 0..MAX_STEPS {
            let points = self.skeleton.points(self.index, &pose);
            for bone in (first_free..3).rev() {
                gaps[bone] = if gaps[bone] < SIGHT / 2.0 {
                    self.gap([points[bone], points[bone + 1]], SIGHT)
                } else {
                    gaps[bone]
                };
                if gaps[bone] < CONTACT && (left < 1.0 || gaps[bone] < 0.0) {
                    first_free = bone + 1;
                    break;
                }
            }
            if first_free == 3 || left <= 0.0 {
                break;
            }
            // No point of a bone is faster than each joint's rate times the length from there to its end.
            let (mut rate, mut speed, mut speeds) = (0.0, 0.0, [0.0; 3]);
            for bone in first_free..3 {
                rate += start[bone].distance(goal[bone]);
                speed +=
                    rate * self.skeleton.bone(self.index, bone).length() / self.skeleton.length();
                speeds[bone] = speed;
            }
            let step = (first_free..3)
                .map(|bone| gaps[bone].max(SHORTEST_STEP) / speeds[bone])
                .fold(left, f32::min);
            for bone in first_free..3 {
                pose[bone] += (goal[bone] - start[bone]) * step;
                gaps[bone] -= speeds[bone] * step;
            }
            left -= step;
        }
        (pose, first_free)
    }
}
