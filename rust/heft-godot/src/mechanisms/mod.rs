//! Steps every `VelocityHinge` and `VelocitySlider`. They have no joint: each is put on its path in
//! every tick, and sleeps when it is still.

mod grips;
mod housing;
mod mount;
mod node;
mod part;

use godot::prelude::*;
use heft_core::hand::Clock;
use rustc_hash::FxHashMap;

use crate::engine::{Movers, Physics};
use crate::holding::Holding;
pub use node::{MechanismNode, on_notification, ratio};
use part::Part;

#[derive(Default)]
pub struct Mechanisms {
    parts: FxHashMap<InstanceId, Part>,
    awake: Vec<InstanceId>,
}

impl Mechanisms {
    fn add(&mut self, node: MechanismNode, clock: &Clock) {
        if let Some(part) = Part::new(node, clock) {
            let id = part.id;
            self.remove(id);
            self.parts.insert(id, part);
            self.awake.push(id);
        }
    }

    fn remove(&mut self, id: InstanceId) {
        self.parts.remove(&id);
        self.awake.retain(|other| *other != id);
    }

    fn wake(&mut self, id: InstanceId) -> Option<&mut Part> {
        let part = self.parts.get_mut(&id)?;
        if !std::mem::replace(&mut part.is_awake, true) {
            self.awake.push(id);
        }
        Some(part)
    }

    /// Its settings are to be read again.
    pub fn changed(&mut self, id: InstanceId) {
        if let Some(part) = self.wake(id) {
            part.is_stale = true;
        }
    }

    /// A hand is about to take the body, perhaps one that has only just let go of it.
    pub fn before_grab(&mut self, id: InstanceId, holding: &Holding) {
        if let Some(part) = self.wake(id) {
            part.grips.drop_released(holding);
        }
    }

    /// Call on every tick, and on every frame that has none.
    pub fn observe(&mut self, clock: &Clock) {
        self.each_awake(|part| part.observe(clock));
    }

    pub fn submit(
        &mut self,
        holding: &Holding,
        movers: &mut Movers,
        physics: &mut Physics,
        clock: &Clock,
    ) {
        self.each_awake(|part| part.submit(holding, movers, physics, clock));
    }

    /// Reads the solved bodies, and lets those that are still fall asleep.
    pub fn review(&mut self, holding: &Holding, movers: &Movers, dt: f32) {
        self.each_awake(|part| part.review(holding, movers, dt));
        // A sleeping one would be a wall to whatever is about to push it.
        for id in movers.met() {
            if let Some(part) = self.wake(*id) {
                part.seconds_still = 0.0;
            }
        }
    }

    /// Runs after the game's `_process`, so that a value set there is shown in that frame.
    pub fn draw(&mut self, movers: &mut Movers, clock: &Clock) {
        self.each_awake(|part| part.draw(movers, clock));
    }

    fn each_awake(&mut self, mut step: impl FnMut(&mut Part)) {
        self.awake.retain(|id| {
            self.parts.get_mut(id).is_some_and(|part| {
                step(part);
                part.is_awake
            })
        });
    }
}
