//! A rigged hand at rest, and poses of it. Fingers are listed from the thumb.

use glam::{Mat3, Quat, Vec3};

/// The bends of each finger's three joints, in radians.
pub const FIST: [Vec3; 5] = [Vec3::new(1.0, 0.9, 0.9), CURLED, CURLED, CURLED, CURLED];
pub const RELAXED: [Vec3; 5] = [
    Vec3::new(0.35, 0.5, 0.25),
    Vec3::new(0.15, 0.25, 0.12),
    Vec3::new(0.2, 0.33, 0.15),
    Vec3::new(0.25, 0.38, 0.18),
    Vec3::new(0.3, 0.4, 0.2),
];
const CURLED: Vec3 = Vec3::new(1.45, 1.65, 1.05);
/// A finger's radius, as a share of the middle finger's length.
const THICKNESS: [f32; 5] = [0.105, 0.09, 0.09, 0.088, 0.082];

/// The turn of each joint as an axis times an angle, in the skeleton's space at rest.
pub type FingerPose = [Vec3; 3];
pub type HandPose = [FingerPose; 5];

#[derive(Clone, Debug)]
pub struct HandSkeleton {
    /// Each finger's three joints and its tip.
    joints: [[Vec3; 4]; 5],
    /// Towards the little finger, towards the tips, and out of the palm.
    axes: Mat3,
    length: f32,
}

impl HandSkeleton {
    /// `None` if its joints span no hand.
    pub fn new(wrist: Vec3, joints: [[Vec3; 4]; 5], is_left: bool) -> Option<Self> {
        let forward = (joints[2][0] - wrist).try_normalize()?;
        let across = (joints[4][0] - joints[1][0])
            .reject_from_normalized(forward)
            .try_normalize()?;
        let axes = Mat3::from_cols(
            across,
            forward,
            forward.cross(across) * if is_left { -1.0 } else { 1.0 },
        );
        let length = joints[2].array_windows().map(|[a, b]| a.distance(*b)).sum();
        joints
            .iter()
            .flat_map(|finger| finger.array_windows())
            .all(|[a, b]| a.distance(*b).is_normal())
            .then_some(Self {
                joints,
                axes,
                length,
            })
    }

    /// That of the middle finger.
    pub fn length(&self) -> f32 {
        self.length
    }

    pub fn radius(&self, finger: usize) -> f32 {
        THICKNESS[finger] * self.length
    }

    /// `spread` turns the finger towards the thumb's side, or the thumb towards the fingers.
    pub fn bend(&self, finger: usize, angles: Vec3, spread: f32) -> FingerPose {
        let mut pose = [0, 1, 2].map(|joint| {
            // A thumb swings out in front of the palm, and then bends towards the fingers.
            let towards = if finger == 0 && joint > 0 {
                self.axes * Vec3::new(0.3, 1.0, 0.25)
            } else {
                self.axes.z_axis
            };
            self.bone(finger, joint).cross(towards).normalize_or_zero() * angles[joint]
        });
        let sideways = self.axes.x_axis.cross(self.axes.y_axis);
        pose[0] = (Quat::from_scaled_axis(pose[0])
            * Quat::from_axis_angle(sideways, if finger == 0 { -spread } else { spread }))
        .to_scaled_axis();
        pose
    }

    pub fn bend_all(&self, angles: [Vec3; 5]) -> HandPose {
        std::array::from_fn(|finger| self.bend(finger, angles[finger], 0.0))
    }

    /// The pose in which its bones point as another hand's do, each against its own palm.
    pub fn imitate(&self, other: &Self) -> HandPose {
        let to_own = self.axes * other.axes.transpose();
        std::array::from_fn(|finger| {
            let mut above = Quat::IDENTITY;
            [0, 1, 2].map(|joint| {
                let wanted = above.inverse() * (to_own * other.bone(finger, joint)).normalize();
                let turn = Quat::from_rotation_arc(self.bone(finger, joint).normalize(), wanted);
                above *= turn;
                turn.to_scaled_axis()
            })
        })
    }

    /// Where a finger's joints and tip are in a pose.
    pub fn points(&self, finger: usize, pose: &FingerPose) -> [Vec3; 4] {
        let (mut points, mut turn) = (self.joints[finger], Quat::IDENTITY);
        for joint in 0..3 {
            turn *= Quat::from_scaled_axis(pose[joint]);
            points[joint + 1] = points[joint] + turn * self.bone(finger, joint);
        }
        points
    }

    /// The angle from the palm's plane to a finger's last bone, from 0 when it is straight.
    pub(super) fn curl(&self, finger: usize) -> f32 {
        let bone = self.axes.transpose() * self.bone(finger, 2);
        (bone.z.atan2(bone.y) + 1.0).rem_euclid(std::f32::consts::TAU) - 1.0
    }

    pub(super) fn bone(&self, finger: usize, joint: usize) -> Vec3 {
        self.joints[finger][joint + 1] - self.joints[finger][joint]
    }
}
