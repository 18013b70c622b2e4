//! Checks of solid and posed hands.

use godot::classes::Skeleton3D;
use godot::obj::WithBaseField;

use super::Warnings;
use super::scene::{self, is};
use crate::nodes::hand_poser::HandBones;
use crate::nodes::*;

pub fn hand_body(body: &HeftHandBody, warnings: &Warnings) {
    warnings.check_body(&body.base());
    warnings.add_if(
        warnings
            .parent()
            .is_some_and(|parent| !is::<HeftHand>(&parent)),
        "It has no hand to follow. Make it a direct child of a HeftHand.",
    );
}

pub fn hand_pose(_: &HeftHandPose, warnings: &Warnings) {
    warnings.add_if(
        warnings
            .parent()
            .is_some_and(|parent| !is::<HeftGrabPoint>(&parent)),
        "No hand takes this pose. Make it a direct child of a HeftGrabPoint.",
    );
}

pub fn hand_poser(poser: &HeftHandPoser, warnings: &Warnings) {
    let Some(parent) = warnings.parent() else {
        return;
    };
    let Ok(skeleton) = parent.try_cast::<Skeleton3D>() else {
        return warnings.add_if(
            true,
            "It has nothing to pose. Make it a direct child of a Skeleton3D.",
        );
    };
    if let Err(bone) = HandBones::find(&skeleton, None) {
        warnings.add_if(
            true,
            &format!(
                "Its skeleton has no {bone}. Give the bones the names that XRHandModifier3D uses."
            ),
        );
    }
    warnings.add_if(
        poser.hand.get().is_none()
            && scene::ancestor::<HeftHand>(&warnings.node).is_none()
            && scene::has::<HeftHand>(&warnings.node),
        "It shows no hand. Assign a HeftHand to Hand.",
    );
}
