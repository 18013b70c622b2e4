//! Checks action names against the project's OpenXR action map.

use godot::classes::XrController3D;
use godot::prelude::*;

use super::{Warnings, scene};
use crate::engine::openxr::ActionMap;
use crate::engine::xr::HAPTIC_ACTION;

impl Warnings {
    /// An empty action passes: it is how a game takes over the input.
    pub(super) fn check_action(&self, label: &str, action: &StringName) {
        self.add_if(
            is_unbound(&self.node, action),
            &format!(
                "{label} \"{action}\" has no binding in any interaction profile. Bind it in the \
                 OpenXR Action Map panel."
            ),
        );
        self.add_if(
            !action.is_empty() && is_missing(&self.node, action),
            &format!(
                "{label} \"{action}\" is not in the OpenXR action map. Add it in the OpenXR Action \
                 Map panel, or use a name that is there."
            ),
        );
    }

    pub(super) fn check_haptics(&self, strength: f32) {
        self.add_if(
            strength > 0.0 && is_missing(&self.node, &HAPTIC_ACTION.into()),
            &format!(
                "The OpenXR action map has no \"{HAPTIC_ACTION}\" output, so each vibration logs an \
                 error. Add it in the OpenXR Action Map panel, or set Haptic Strength to 0."
            ),
        );
    }
}

fn is_missing(node: &Gd<Node>, action: &StringName) -> bool {
    map_for(node).is_some_and(|map| !map.has_action(action))
}

fn is_unbound(node: &Gd<Node>, action: &StringName) -> bool {
    map_for(node).is_some_and(|map| {
        map.has_action(action)
            && scene::are_all_unfit(
                map.bindings()
                    .iter()
                    .map(|(_, bound)| bound.contains(action)),
            )
    })
}

/// A node that is under no controller needs no action.
fn map_for(node: &Gd<Node>) -> Option<ActionMap> {
    scene::ancestor::<XrController3D>(node).and_then(|_| ActionMap::load())
}
