//! A skeleton's hand bones, by the names that `XRHandModifier3D` uses.

use glam::{Quat, Vec3};
use godot::classes::Skeleton3D;
use godot::prelude::*;
use heft_core::hand::{HandPose, HandSkeleton};

use crate::engine::convert::{pose, vec3};

const FINGERS: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Little"];
const THUMB_BONES: [&str; 3] = ["Metacarpal", "Proximal", "Distal"];
const FINGER_BONES: [&str; 3] = ["Proximal", "Intermediate", "Distal"];
/// The length of a last bone that has no tip, as a share of the one before it.
const LAST_BONE_SHARE: f32 = 0.75;

pub struct HandBones {
    pub shape: HandSkeleton,
    pub is_left: bool,
    pub wrist: i32,
    /// Each finger's bones, with their turns at rest against their parents and against the skeleton.
    fingers: [[(i32, Quat, Quat); 3]; 5],
}

impl HandBones {
    /// The error is the name of the first bone that is missing. With no side given, either will do.
    pub fn find(skeleton: &Skeleton3D, is_left: Option<bool>) -> Result<Self, String> {
        let has = |is_left: &bool| {
            skeleton.find_bone(if *is_left { "LeftHand" } else { "RightHand" }) >= 0
        };
        let is_left = is_left
            .into_iter()
            .chain([false, true])
            .find(has)
            .ok_or("RightHand or LeftHand")?;
        let side = if is_left { "Left" } else { "Right" };
        let find = |name: String| {
            Some(skeleton.find_bone(&format!("{side}{name}")))
                .filter(|bone| *bone >= 0)
                .ok_or(format!("{side}{name}"))
        };
        let origin = |bone: i32| vec3(skeleton.get_bone_global_rest(bone).origin);
        let turn =
            |transform: Transform3D| pose(transform).map_or(Quat::IDENTITY, |pose| pose.rotation);
        let (mut fingers, mut joints) = ([[Default::default(); 3]; 5], [[Vec3::ZERO; 4]; 5]);
        for (index, finger) in FINGERS.into_iter().enumerate() {
            for (joint, name) in if index == 0 {
                THUMB_BONES
            } else {
                FINGER_BONES
            }
            .into_iter()
            .enumerate()
            {
                let bone = find(format!("{finger}{name}"))?;
                fingers[index][joint] = (
                    bone,
                    turn(skeleton.get_bone_rest(bone)),
                    turn(skeleton.get_bone_global_rest(bone)),
                );
                joints[index][joint] = origin(bone);
            }
            let [_, before, last, _] = joints[index];
            joints[index][3] = find(format!("{finger}Tip"))
                .map_or(last + (last - before) * LAST_BONE_SHARE, origin);
        }
        let wrist = find("Hand".to_owned())?;
        let shape =
            HandSkeleton::new(origin(wrist), joints, is_left).ok_or("finger bone of any length")?;
        Ok(Self {
            shape,
            is_left,
            wrist,
            fingers,
        })
    }

    pub fn apply(&self, skeleton: &mut Skeleton3D, pose: &HandPose) {
        for (&(bone, local, global), turn) in
            self.fingers.as_flattened().iter().zip(pose.as_flattened())
        {
            let turn = (local * Quat::from_scaled_axis(global.inverse() * *turn)).normalize();
            skeleton.set_bone_pose_rotation(bone, Quaternion::new(turn.x, turn.y, turn.z, turn.w));
        }
    }
}
