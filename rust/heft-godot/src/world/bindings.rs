//! Which actions a player's controllers really have.

use std::cell::OnceCell;

use godot::prelude::*;

use super::Tracker;
use crate::engine::openxr::ActionMap;
use crate::engine::report;

/// Controllers change seldom, and asking for a profile costs as much as reading a pose.
const TICKS_BETWEEN_CHECKS: u64 = 32;

/// The action map is read when a controller first has a profile.
#[derive(Default)]
pub struct Bindings(OnceCell<Vec<(GString, Vec<StringName>)>>);

impl Bindings {
    pub fn are_due(tick: u64) -> bool {
        tick.is_multiple_of(TICKS_BETWEEN_CHECKS)
    }

    /// The tracker's profile, if the action map lists it without this action.
    pub fn profile_without(&self, tracker: &Tracker, action: &StringName) -> Option<GString> {
        let profile = tracker.profile().filter(|_| !action.is_empty())?;
        let all = self.0.get_or_init(|| {
            ActionMap::load()
                .map(|map| map.bindings())
                .unwrap_or_default()
        });
        let (_, actions) = all.iter().find(|(path, _)| *path == profile)?;
        (!actions.contains(action)).then_some(profile)
    }

    /// Warns once if the tracker's controller has no button for an action.
    pub fn check(&self, tracker: &Tracker, action: &StringName) {
        if let Some(profile) = self.profile_without(tracker, action) {
            report::warn(
                tracker.id(),
                &format!(
                    "the action \"{action}\" has no binding in {profile}, so this controller cannot use it. \
                 Bind it in the OpenXR Action Map panel."
                ),
            );
        }
    }
}
