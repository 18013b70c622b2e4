//! Nodes that each give one body an ability. A body may have several of a kind, as it does while a
//! game replaces one, and it keeps the ability until the last has gone.

use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::joints::unlist;

pub struct Components<P> {
    /// Each one's body, if it has one, and its settings.
    all: FxHashMap<InstanceId, (Option<InstanceId>, P)>,
    by_body: FxHashMap<InstanceId, Vec<InstanceId>>,
}

impl<P> Default for Components<P> {
    fn default() -> Self {
        Self {
            all: FxHashMap::default(),
            by_body: FxHashMap::default(),
        }
    }
}

impl<P> Components<P> {
    pub fn insert(&mut self, id: InstanceId, body: Option<InstanceId>, settings: P) {
        let last = self
            .all
            .insert(id, (body, settings))
            .and_then(|last| last.0);
        if last != body {
            last.inspect(|last| unlist(&mut self.by_body, *last, id));
            body.inspect(|body| self.by_body.entry(*body).or_default().push(id));
        }
    }

    /// Returns its body.
    pub fn remove(&mut self, id: InstanceId) -> Option<InstanceId> {
        let body = self.all.remove(&id)?.0?;
        unlist(&mut self.by_body, body, id);
        Some(body)
    }

    pub fn contains(&self, id: InstanceId) -> bool {
        self.all.contains_key(&id)
    }

    pub fn has_bodies(&self) -> bool {
        !self.by_body.is_empty()
    }

    /// Those of one body, oldest first.
    pub fn on(&self, body: InstanceId) -> impl Iterator<Item = (InstanceId, &P)> {
        let ids = self.by_body.get(&body).into_iter().flatten();
        ids.filter_map(|id| Some((*id, &self.all.get(id)?.1)))
    }
}
