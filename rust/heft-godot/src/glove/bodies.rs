//! What all fields share, so that no body is in two of them.

use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::engine;
use crate::nodes::WhaliumComponent;

#[derive(Default)]
pub struct Bodies {
    /// The components in the tree, by their parent.
    components: FxHashMap<InstanceId, Vec<InstanceId>>,
    /// The glove or pearl that has each claimed body.
    pub owners: FxHashMap<InstanceId, InstanceId>,
}

impl Bodies {
    pub fn add_component(&mut self, body: InstanceId, component: InstanceId) {
        self.components.entry(body).or_default().push(component);
    }

    pub fn remove_component(&mut self, body: InstanceId, component: InstanceId) {
        if let Some(components) = self.components.get_mut(&body) {
            components.retain(|id| *id != component);
            if components.is_empty() {
                self.components.remove(&body);
            }
        }
    }

    /// The first that is at work. A pause does not count against one.
    pub fn component_of(&self, body: InstanceId) -> Option<Gd<WhaliumComponent>> {
        let components = self.components.get(&body)?.iter();
        let mut components = components.filter_map(|id| engine::node::<WhaliumComponent>(*id));
        components.find(|component| {
            component.bind().enabled.get()
                && component.is_inside_tree()
                && (component.can_process() || component.get_tree().is_paused())
        })
    }
}
