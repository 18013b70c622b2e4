//! Steps every `TraceButton`. An idle one costs nothing by itself: only what has moved is looked at.

mod button;
mod cap;
mod finder;
mod gait;
mod presser;
mod trail;

use godot::prelude::*;
use heft_core::tracking::Clock;
use rustc_hash::FxHashMap;

use crate::departures::has_left;
use crate::engine::{Movers, Physics};
use crate::nodes::TraceButton;
use crate::scale::world_scale;
use button::Button;
pub use cap::fit_plain_cap;
use finder::Finder;
use presser::Presser;

/// One reading of the scene: a tick, or a drawn frame that has none.
#[derive(Clone, Copy)]
struct Moment<'a> {
    number: u64,
    clock: &'a Clock,
    paused: bool,
    world_scale: f32,
}

impl Moment<'_> {
    /// Stretches a distance to suit a giant. Balls and lifts are no slower in a small world.
    fn at_least(&self, metres: f32) -> f32 {
        metres * self.world_scale.max(1.0)
    }

    fn is_tick(&self) -> bool {
        self.clock.ticks_in_frame > 0
    }
}

/// A haptic click for whatever holds a presser that is on no controller itself.
pub struct Click {
    pub presser: InstanceId,
    pub amplitude: f32,
    pub seconds: f32,
}

#[derive(Default)]
pub struct Buttons {
    buttons: FxHashMap<InstanceId, Button>,
    /// Those that have changed or moved lately, or whose caps are down.
    awake: Vec<InstanceId>,
    finder: Finder,
    pairs: Vec<(InstanceId, Rid)>,
    moments: u64,
    pub clicks: Vec<Click>,
}

impl Buttons {
    pub fn add(&mut self, node: Gd<TraceButton>) {
        if node.is_instance_valid() && node.is_inside_tree() {
            let id = node.instance_id();
            self.buttons.insert(id, Button::new(node));
            self.changed(id);
        }
    }

    pub fn remove(&mut self, id: InstanceId) {
        if let Some(mut button) = self.buttons.remove(&id) {
            button.let_go();
            self.awake.retain(|other| *other != id);
            self.finder.is_stale = true;
        }
    }

    /// Its settings or its process mode are to be read again.
    pub fn changed(&mut self, id: InstanceId) {
        if let Some(button) = self.buttons.get_mut(&id) {
            button.is_stale = true;
            self.moved(id);
        }
    }

    pub fn moved(&mut self, id: InstanceId) {
        if self.buttons.get_mut(&id).is_some_and(Button::wake) {
            self.awake.push(id);
        }
    }

    /// Takes the next move of every presser in `rig` as a teleport.
    pub fn announce_teleport(&mut self, rig: Option<&Gd<Node3D>>) {
        self.finder
            .pressers
            .values_mut()
            .for_each(|presser| presser.announce_teleport(rig));
    }

    /// Whether anything that could press one is near any button.
    pub fn are_approached(&self) -> bool {
        !self.finder.pressers.is_empty()
    }

    /// Call last in each tick, and in each frame that has none, so that a one-frame tap counts.
    pub fn step(&mut self, physics: &mut Physics, movers: &Movers, clock: &Clock, paused: bool) {
        self.clicks.clear();
        if self.buttons.is_empty() && self.finder.pressers.is_empty() {
            return;
        }
        self.moments += 1;
        let moment = Moment {
            number: self.moments,
            clock,
            paused,
            world_scale: world_scale(),
        };
        for id in &self.awake {
            self.finder.is_stale |= self
                .buttons
                .get_mut(id)
                .is_some_and(|button| button.refresh(moment));
        }
        self.finder.update(&mut self.buttons, physics, moment);
        self.list_pairs(moment);
        for index in 0..self.pairs.len() {
            let (id, rid) = self.pairs[index];
            let (Some(button), Some(presser)) = (
                self.buttons.get_mut(&id),
                self.finder.pressers.get_mut(&rid),
            ) else {
                continue;
            };
            // Notice of a move made in this tick has not come yet.
            self.finder.is_stale |= button.refresh(moment);
            if has_left(id) || presser.has_left() {
                continue;
            }
            presser.prepare(physics, movers, moment);
            if button.meet(presser, moment) {
                self.moved(id);
            }
        }
        self.awake.retain(|id| {
            let button = self.buttons.get_mut(id);
            button.is_some_and(|button| {
                button.finish(&self.finder.pressers, &mut self.clicks, moment)
            })
        });
    }

    fn list_pairs(&mut self, moment: Moment) {
        self.pairs.clear();
        let pressers = || self.finder.pressers.values();
        for presser in pressers().filter(|presser| presser.trail.has_moved(moment)) {
            let reach = presser.swept_bounds(moment);
            self.pairs
                .extend(self.finder.buttons_in(reach).map(|id| (id, presser.rid)));
        }
        for (id, button) in self
            .awake
            .iter()
            .filter_map(|id| self.buttons.get_key_value(id))
        {
            self.pairs.extend(button.holders().map(|rid| (*id, rid)));
            if let Some(reach) = button.swept_bounds(moment) {
                let near = pressers().filter(|presser: &&Presser| presser.is_near(&reach, moment));
                self.pairs.extend(near.map(|presser| (*id, presser.rid)));
            }
        }
        self.pairs.sort_unstable();
        self.pairs.dedup();
    }
}
