//! The one pair filter: Heft's rules for this tick, and the game's collision exceptions.

use godot::prelude::*;
use heft_core::dynamics::{Body, BodyId, PairFilter, PairRules};
use rustc_hash::FxHashMap;

use crate::engine::{describe_material, server};

#[derive(Default)]
pub struct CollisionFilter {
    pub rules: PairRules,
    /// The node of each body in this tick's islands.
    pub(super) nodes: FxHashMap<BodyId, InstanceId>,
    /// Each is read once in a tick, since a body may be in many pairs.
    exceptions: FxHashMap<InstanceId, Vec<InstanceId>>,
}

impl CollisionFilter {
    pub(super) fn clear(&mut self) {
        self.rules.clear();
        self.nodes.clear();
        self.exceptions.clear();
    }
}

impl PairFilter for CollisionFilter {
    fn rules(&self) -> &PairRules {
        &self.rules
    }

    fn is_excepted(&mut self, a: BodyId, b: BodyId) -> bool {
        let nodes = self.nodes.get(&a).copied().zip(self.nodes.get(&b).copied());
        nodes.is_some_and(|(a, b)| {
            [(a, b), (b, a)].into_iter().any(|(node, other)| {
                let list = self.exceptions.entry(node);
                list.or_insert_with(|| server::exceptions(node))
                    .contains(&other)
            })
        })
    }

    fn describe_material(&mut self, body: &mut Body) {
        describe_material(body);
    }
}

/// Whether either node has a collision exception with the other right now.
pub fn are_excepted(a: InstanceId, b: InstanceId) -> bool {
    server::exceptions(a).contains(&b) || server::exceptions(b).contains(&a)
}
