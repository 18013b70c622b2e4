//! Steps every button. An idle one costs nothing by itself: only what has moved is looked at.

mod button;
mod cap;
mod finder;
mod motion;
mod presser;

use std::cell::Cell;
use std::rc::Rc;

use glam::Vec2;
use godot::prelude::*;
use heft_core::button::{Cap, CapSettings, Sample};
use heft_core::grip::Pulse;

use rustc_hash::FxHashMap;

use self::button::Button;
pub use self::cap::fit_plain_cap;
use self::finder::Finder;
use crate::engine::NodeRef;
use crate::engine::xr::world_scale;
use crate::world::{Tracker, World};

/// Lengths are in the button's own units.
pub struct ButtonProfile {
    pub enabled: bool,
    pub size: Vec2,
    pub travel: f32,
    pub trace_depth: f32,
    pub settings: CapSettings,
    pub mask: u32,
    pub haptic_strength: f32,
    pub cap: Option<InstanceId>,
    /// The node's `toggled_on`, in toggle mode.
    pub toggle: Option<Rc<Cell<bool>>>,
    pub status: Rc<ButtonStatus>,
}

/// What the node's getters read.
#[derive(Default)]
pub struct ButtonStatus {
    pub cap: Cell<Cap>,
    pub presser: Cell<Option<InstanceId>>,
    pub is_awake: Cell<bool>,
    plain_cap: Cell<Option<InstanceId>>,
}

#[derive(Default)]
pub struct Buttons {
    buttons: FxHashMap<InstanceId, Button>,
    /// Those that have changed or moved lately, or whose caps are down.
    awake: Vec<InstanceId>,
    finder: Finder,
    pairs: Vec<(InstanceId, Rid)>,
    samples: u64,
}

impl Buttons {
    pub fn add(&mut self, id: InstanceId, profile: ButtonProfile, _: &mut World) {
        if let Some(node) = NodeRef::new(id) {
            self.buttons.insert(id, Button::new(node, profile));
            self.moved(id);
        }
    }

    /// Its settings or its process mode have changed.
    pub fn update(&mut self, id: InstanceId, profile: ButtonProfile, _: &mut World) {
        if let Some(button) = self.buttons.get_mut(&id) {
            (button.profile, button.is_stale) = (profile, true);
            self.moved(id);
        }
    }

    pub fn remove(&mut self, id: InstanceId, world: &mut World) {
        if let Some(mut button) = self.buttons.remove(&id) {
            button.let_go(&mut world.events);
            button.profile.status.is_awake.set(false);
            self.awake.retain(|other| *other != id);
            self.finder.is_stale = true;
        }
    }

    pub fn moved(&mut self, id: InstanceId) {
        if self.buttons.get_mut(&id).is_some_and(Button::wake) {
            self.awake.push(id);
        }
    }

    pub fn trackers(&mut self) -> impl Iterator<Item = &mut Tracker> {
        self.finder
            .pressers
            .values_mut()
            .filter_map(|presser| presser.motion.tracker())
    }

    /// Whether anything that could press one is near any button.
    pub fn are_approached(&self) -> bool {
        !self.finder.pressers.is_empty()
    }

    /// Call last in each tick, and in each frame that has none, so that a one-frame tap counts.
    /// Returns the clicks for whatever holds a presser that is on no controller itself.
    pub fn step(&mut self, world: &mut World) -> Vec<(InstanceId, Pulse)> {
        let mut clicks = Vec::new();
        if self.buttons.is_empty() && self.finder.pressers.is_empty() {
            return clicks;
        }
        self.samples += 1;
        let sample = Sample {
            number: self.samples,
            is_tick: world.is_tick(),
            world_scale: world_scale(),
        };
        for id in &self.awake {
            self.finder.is_stale |= self
                .buttons
                .get_mut(id)
                .is_some_and(|button| button.refresh(sample, world));
        }
        self.finder.update(&mut self.buttons, sample, world);
        self.list_pairs(sample);
        for index in 0..self.pairs.len() {
            let (id, rid) = self.pairs[index];
            let (Some(button), Some(presser)) = (
                self.buttons.get_mut(&id),
                self.finder.pressers.get_mut(&rid),
            ) else {
                continue;
            };
            // Notice of a move made in this tick has not come yet.
            self.finder.is_stale |= button.refresh(sample, world);
            if button.is_carried_with(presser, sample)
                || (presser.prepare(sample, world)
                    && button.is_within_reach(presser, world)
                    && button.meet(presser, sample))
            {
                self.moved(id);
            }
        }
        self.awake.retain(|id| {
            let button = self.buttons.get_mut(id);
            button
                .is_some_and(|button| button.finish(&mut self.finder.pressers, &mut clicks, world))
        });
        clicks
    }

    fn list_pairs(&mut self, sample: Sample) {
        self.pairs.clear();
        let has_moved = |id: &InstanceId| self.buttons[id].has_moved(sample);
        let any_has_moved = self.awake.iter().any(has_moved);
        for presser in self.finder.pressers.values() {
            let is_moving = presser.history.has_moved(sample.number);
            if is_moving || any_has_moved {
                let reach = presser.swept_bounds(sample);
                let near = self.finder.broad_phase.buttons_in(&reach);
                let met = near.filter(|id| is_moving || has_moved(id));
                self.pairs.extend(met.map(|id| (id, presser.rid)));
            }
        }
        for id in &self.awake {
            (self.pairs).extend(self.buttons[id].holders().map(|rid| (*id, rid)));
        }
        self.pairs.sort_unstable();
        self.pairs.dedup();
    }
}
