//! Decides which pairs of bodies collide, and which of the two is pushed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Body, BodyId, Role};

/// What a solve asks about each pair. The rules are quick, and are asked first.
pub trait PairFilter {
    fn rules(&self) -> &PairRules;

    /// Whether a pair that the rules allow is let through all the same. It is asked only once the
    /// two come close, so it may be slow.
    fn is_excepted(&mut self, _a: BodyId, _b: BodyId) -> bool {
        false
    }

    /// Fills in the material of a body that has come close to another, unless it has one.
    fn describe_material(&mut self, _body: &mut Body) {}
}

#[derive(Clone, Copy, Default)]
struct BodyRules {
    group: Option<u64>,
    never_pushes: Option<BodyId>,
    passes_through_all: bool,
}

/// The exceptions to the bodies' layers and masks.
#[derive(Default)]
pub struct PairRules {
    bodies: FxHashMap<BodyId, BodyRules>,
    ignored: FxHashSet<[BodyId; 2]>,
}

impl PairRules {
    pub fn clear(&mut self) {
        self.bodies.clear();
        self.ignored.clear();
    }

    /// The two pass through each other.
    pub fn ignore(&mut self, a: BodyId, b: BodyId) {
        self.ignored.insert([a.min(b), a.max(b)]);
    }

    /// Bodies of one group are left to the engine to keep apart.
    pub fn join_group(&mut self, body: BodyId, group: u64) {
        self.bodies.entry(body).or_default().group = Some(group);
    }

    /// `other` stops `body`, but is never pushed by it.
    pub fn forbid_push(&mut self, body: BodyId, other: BodyId) {
        self.bodies.entry(body).or_default().never_pushes = Some(other);
    }

    /// Nothing stops `body`, though it still stops others.
    pub fn pass_through_all(&mut self, body: BodyId) {
        self.bodies.entry(body).or_default().passes_through_all = true;
    }

    /// The layers that can stop a body.
    pub fn mask_of(&self, body: &Body) -> u32 {
        if self.of(body).passes_through_all {
            0
        } else {
            body.mask
        }
    }

    /// Whether `other` is in the way of `body`, whichever of them would be pushed.
    pub fn is_obstacle(&self, body: &Body, other: &Body) -> bool {
        self.mask_of(body) & other.layer != 0
            && !self
                .ignored
                .contains(&[body.id.min(other.id), body.id.max(other.id)])
    }

    /// Whether each of the two is pushed by the other.
    pub fn responses(&self, a: &Body, b: &Body) -> [bool; 2] {
        let group = self.of(a).group;
        if group.is_some() && group == self.of(b).group {
            return [false; 2];
        }
        [(a, b), (b, a)].map(|(body, other)| {
            body.role != Role::Fixed
                && self.is_obstacle(body, other)
                && self.of(other).never_pushes != Some(body.id)
        })
    }

    fn of(&self, body: &Body) -> BodyRules {
        self.bodies.get(&body.id).copied().unwrap_or_default()
    }
}

impl PairFilter for PairRules {
    fn rules(&self) -> &PairRules {
        self
    }
}
