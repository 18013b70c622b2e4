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
use heft_core::button::{Cap, CapSettings};
use heft_core::grip::Pulse;
use heft_core::tracking::JumpThreshold;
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
    plain_cap: Cell<Option<InstanceId>>,
}

/// One reading of the scene: a tick, or a drawn frame that has none.
#[derive(Clone, Copy)]
struct Sample {
    number: u64,
    is_tick: bool,
    world_scale: f32,
}

impl Sample {
    /// What stretches a distance to suit a giant. Balls and lifts are no slower in a small world.
    fn giant_scale(&self) -> f32 {
        self.world_scale.max(1.0)
    }

    fn scaled(&self, threshold: JumpThreshold) -> JumpThreshold {
        threshold.scaled(self.giant_scale())
    }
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
            if presser.prepare(sample, world) && button.meet(presser, sample) {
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
        let pressers = || self.finder.pressers.values();
        for presser in pressers().filter(|presser| presser.history.has_moved(sample.number)) {
            let reach = presser.swept_bounds(sample);
            (self.pairs).extend(self.finder.buttons_in(reach).map(|id| (id, presser.rid)));
        }
        for (id, button) in self
            .awake
            .iter()
            .filter_map(|id| self.buttons.get_key_value(id))
        {
            self.pairs.extend(button.holders().map(|rid| (*id, rid)));
            if let Some(reach) = button.swept_bounds(sample) {
                let near = pressers().filter(|presser| presser.is_near(&reach, sample));
                self.pairs.extend(near.map(|presser| (*id, presser.rid)));
            }
        }
        self.pairs.sort_unstable();
        self.pairs.dedup();
    }
}
