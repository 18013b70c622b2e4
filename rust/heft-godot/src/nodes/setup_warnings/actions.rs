//! Checks action names against the project's OpenXR action map.

use godot::classes::{ClassDb, ProjectSettings, ResourceLoader, XrController3D};
use godot::prelude::*;

use super::{Warnings, scene};
use crate::engine::xr::HAPTIC_ACTION;

/// Called by name, because Godot can be built without OpenXR.
const MAP_CLASS: &str = "OpenXRActionMap";
const MAP_SETTING: &str = "xr/openxr/default_action_map";

impl Warnings {
    /// An empty action passes: it is how a game takes over the input.
    pub(super) fn check_action(&self, label: &str, action: &StringName) {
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

/// A node that is under no controller needs no action.
fn is_missing(node: &Gd<Node>, action: &StringName) -> bool {
    scene::ancestor::<XrController3D>(node).is_some()
        && action_map().is_some_and(|map| !has_action(map, action))
}

/// The project's map, or else the one that Godot makes when a project has none.
fn action_map() -> Option<Gd<Resource>> {
    let classes = ClassDb::singleton();
    if !classes.class_exists(MAP_CLASS) {
        return None;
    }
    let setting = ProjectSettings::singleton().get_setting(MAP_SETTING);
    let path: GString = setting.try_to().unwrap_or_default();
    let mut loader = ResourceLoader::singleton();
    if !path.is_empty() && loader.exists(&path) {
        return loader.load(&path).filter(|map| map.is_class(MAP_CLASS));
    }
    let mut map: Gd<Resource> = classes.instantiate(MAP_CLASS).try_to().ok()?;
    map.call("create_default_action_sets", &[]);
    Some(map)
}

fn has_action(mut map: Gd<Resource>, name: &StringName) -> bool {
    let name = GString::from(name);
    resources(map.call("get_action_sets", &[]))
        .into_iter()
        .flat_map(|mut set| resources(set.call("get_actions", &[])))
        .any(|action| action.get_name() == name)
}

fn resources(array: Variant) -> Vec<Gd<Resource>> {
    let Ok(array) = array.try_to::<AnyArray>() else {
        return Vec::new();
    };
    let items = array.iter_shared();
    items.filter_map(|item| item.try_to().ok()).collect()
}
