//! The OpenXR session and its action map. They are called by name, because Godot can be built
//! without OpenXR.

use std::cell::Cell;

use godot::classes::{ClassDb, ProjectSettings, ResourceLoader, XrInterface, XrServer};
use godot::prelude::*;

const MAP_CLASS: &str = "OpenXRActionMap";
const MAP_SETTING: &str = "xr/openxr/default_action_map";
/// `XR_SESSION_STATE_SYNCHRONIZED` and `XR_SESSION_STATE_VISIBLE`: running, but without input.
const UNFOCUSED_STATES: [i64; 2] = [3, 4];

thread_local! {
    static IS_UNFOCUSED: Cell<bool> = const { Cell::new(false) };
}

/// Whether the system has taken the controllers for a menu of its own.
pub fn is_unfocused() -> bool {
    IS_UNFOCUSED.get()
}

pub(super) struct OpenXr {
    /// The interface and its API, if the project has OpenXR on.
    session: Option<(Gd<XrInterface>, Gd<RefCounted>)>,
    /// In nanoseconds. It is zero while there is no session.
    display_time: i64,
}

impl Default for OpenXr {
    fn default() -> Self {
        let interface = XrServer::singleton().find_interface("OpenXR");
        let session = interface
            .filter(|interface| interface.is_initialized())
            .and_then(|interface| {
                Some((
                    interface,
                    ClassDb::singleton()
                        .instantiate("OpenXRAPIExtension")
                        .try_to()
                        .ok()?,
                ))
            });
        Self {
            session,
            display_time: 0,
        }
    }
}

impl OpenXr {
    /// Returns the time between the last frame's poses and this one's.
    pub fn begin_frame(&mut self) -> Option<f32> {
        let (interface, api) = self.session.as_mut()?;
        let state = interface
            .try_call("get_session_state", &[])
            .ok()
            .and_then(|state| state.try_to().ok());
        IS_UNFOCUSED.set(state.is_some_and(|state| UNFOCUSED_STATES.contains(&state)));
        let now: i64 = api.call("get_predicted_display_time", &[]).try_to().ok()?;
        let last = std::mem::replace(&mut self.display_time, now);
        (last > 0 && now > last).then(|| (now - last) as f32 * 1e-9)
    }
}

/// The project's map, or else the one that Godot makes when a project has none.
pub struct ActionMap(Gd<Resource>);

impl ActionMap {
    pub fn load() -> Option<Self> {
        let classes = ClassDb::singleton();
        if !classes.class_exists(MAP_CLASS) {
            return None;
        }
        let path: GString = ProjectSettings::singleton()
            .get_setting(MAP_SETTING)
            .try_to()
            .unwrap_or_default();
        let mut loader = ResourceLoader::singleton();
        if !path.is_empty() && loader.exists(&path) {
            return loader
                .load(&path)
                .filter(|map| map.is_class(MAP_CLASS))
                .map(Self);
        }
        let mut map: Gd<Resource> = classes.instantiate(MAP_CLASS).try_to().ok()?;
        map.call("create_default_action_sets", &[]);
        Some(Self(map))
    }

    pub fn has_action(&self, name: &StringName) -> bool {
        let sets = list(&self.0, "get_action_sets");
        sets.iter()
            .flat_map(|set| list(set, "get_actions"))
            .any(|action| action.get_name() == GString::from(name))
    }

    /// The actions that have a binding in each interaction profile, by that profile's path.
    pub fn bindings(&self) -> Vec<(GString, Vec<StringName>)> {
        let action = |mut binding: Gd<Resource>| {
            let action: Gd<Resource> = binding.call("get_action", &[]).try_to().ok()?;
            Some(StringName::from(&action.get_name()))
        };
        let describe = |mut profile: Gd<Resource>| {
            let path = profile
                .call("get_interaction_profile_path", &[])
                .try_to()
                .unwrap_or_default();
            (
                path,
                list(&profile, "get_bindings")
                    .into_iter()
                    .filter_map(action)
                    .collect(),
            )
        };
        list(&self.0, "get_interaction_profiles")
            .into_iter()
            .map(describe)
            .collect()
    }
}

fn list(owner: &Gd<Resource>, getter: &str) -> Vec<Gd<Resource>> {
    let Ok(array) = owner.clone().call(getter, &[]).try_to::<AnyArray>() else {
        return Vec::new();
    };
    array
        .iter_shared()
        .filter_map(|item| item.try_to().ok())
        .collect()
}
