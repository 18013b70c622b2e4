//! Triggers on held things.

use godot::prelude::*;
use heft_core::tracking::Trigger;

use super::holding::Holding;
use crate::world::{Bindings, Event, World};

pub struct UsableProfile {
    /// Its parent, unless it is switched off.
    pub body: Option<InstanceId>,
    pub action: StringName,
}

struct Usable {
    id: InstanceId,
    profile: UsableProfile,
    /// Each hand on it, with its trigger and whether it has activated it.
    hands: Vec<(InstanceId, Trigger, bool)>,
    strength: f32,
}

#[derive(Default)]
pub struct Usables(Vec<Usable>);

impl Usables {
    pub fn add(&mut self, id: InstanceId, profile: UsableProfile, _: &mut World) {
        self.0.push(Usable {
            id,
            profile,
            hands: Vec::new(),
            strength: 0.0,
        });
    }

    pub fn update(&mut self, id: InstanceId, profile: UsableProfile, _: &mut World) {
        if let Some(usable) = self.0.iter_mut().find(|usable| usable.id == id) {
            usable.profile = profile;
        }
    }

    pub fn remove(&mut self, id: InstanceId, world: &mut World) {
        self.0
            .extract_if(.., |usable| usable.id == id)
            .for_each(|mut usable| usable.keep_hands(|_| false, world));
    }

    pub fn strength(&self, id: InstanceId) -> f32 {
        self.0
            .iter()
            .find(|usable| usable.id == id)
            .map_or(0.0, |usable| usable.strength)
    }

    pub fn read_inputs(&mut self, holding: &Holding, world: &mut World) {
        self.0
            .iter_mut()
            .for_each(|usable| usable.read_inputs(holding, world));
    }
}

impl Usable {
    fn keep_hands(&mut self, is_kept: impl Fn(InstanceId) -> bool, world: &mut World) {
        for (hand, ..) in self
            .hands
            .extract_if(.., |(hand, ..)| !is_kept(*hand))
            .filter(|(.., is_active)| *is_active)
        {
            world.events.push(self.id, Event::Used(hand, false));
        }
    }

    fn read_inputs(&mut self, holding: &Holding, world: &mut World) {
        let holders = self
            .profile
            .body
            .into_iter()
            .flat_map(|body| holding.hands_on(body));
        self.keep_hands(|id| holders.clone().any(|hand| hand.id() == id), world);
        let runs = holders.clone().next().is_some()
            && crate::engine::node::<Node>(self.id).is_some_and(|node| node.can_process());
        self.strength = 0.0;
        for hand in holders {
            if self.hands.iter().all(|(id, ..)| *id != hand.id()) {
                self.hands.push((hand.id(), Trigger::default(), false));
            }
            let Some((_, trigger, is_active)) =
                self.hands.iter_mut().find(|(id, ..)| *id == hand.id())
            else {
                continue;
            };
            let bare = hand
                .tracker
                .fingers
                .as_ref()
                .filter(|_| self.profile.action == "trigger")
                .map(|fingers| fingers.hand.trigger());
            let level = bare
                .or_else(|| hand.tracker.input(&self.profile.action))
                .filter(|level| level.is_finite());
            self.strength = self
                .strength
                .max(level.filter(|_| runs).unwrap_or(0.0).min(1.0));
            // A press in a pause is spent there, and a lost controller fires nothing.
            let is_down = trigger.edge(level).unwrap_or(*is_active) && runs && level.is_some();
            if std::mem::replace(is_active, is_down) != is_down {
                world.events.push(self.id, Event::Used(hand.id(), is_down));
            }
            if Bindings::are_due(world.physics.tick) {
                world.bindings.check(&hand.tracker, &self.profile.action);
            }
        }
    }
}
