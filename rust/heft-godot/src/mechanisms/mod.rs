//! Steps every `VelocityHinge` and `VelocitySlider`. They have no joint: each is put on its path in
//! every tick, and sleeps when it is still.

mod grips;
mod housing;
mod mount;
mod node;
mod part;
mod sleep;

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::BodyState;
use godot::prelude::*;
use heft_core::tracking::Clock;
use rustc_hash::FxHashMap;

use crate::departures::has_left;
use crate::engine::{Movers, Physics};
use crate::holding::Holding;
pub use node::{MechanismNode, on_notification, ratio};
use part::Part;

#[derive(Default)]
pub struct Mechanisms {
    parts: FxHashMap<InstanceId, Part>,
    awake: Vec<InstanceId>,
    /// Those that the engine would move if something woke them, which a frozen one is not.
    asleep: FxHashMap<InstanceId, Rid>,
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
        self.asleep.remove(&id);
        self.awake.retain(|other| *other != id);
    }

    fn wake(&mut self, id: InstanceId) -> Option<&mut Part> {
        let part = self.parts.get_mut(&id)?;
        if !std::mem::replace(&mut part.is_awake, true) {
            self.asleep.remove(&id);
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
        self.wake_the_struck(clock);
        self.each_awake(|part| part.submit(holding, movers, physics, clock));
    }

    /// Reads the solved bodies, and lets those that are still fall asleep.
    pub fn review(&mut self, holding: &Holding, movers: &Movers, dt: f32) {
        let mut asleep = std::mem::take(&mut self.asleep);
        self.each_awake(|part| {
            part.review(holding, movers, dt);
            asleep.extend((!part.is_awake).then_some((part.id, part.rid)));
        });
        self.asleep = asleep;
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

    /// Nothing announces an impulse or a force, and the engine would move the body off its path.
    fn wake_the_struck(&mut self, clock: &Clock) {
        if self.asleep.is_empty() {
            return;
        }
        let server = PhysicsServer3D::singleton();
        let struck = self.asleep.extract_if(|id, rid| {
            !has_left(*id)
                && !server
                    .body_get_state(*rid, BodyState::SLEEPING)
                    .booleanize()
        });
        for (id, _) in struck {
            if let Some(part) = self.parts.get_mut(&id) {
                part.is_awake = true;
                part.observe(clock);
                self.awake.push(id);
            }
        }
    }

    fn each_awake(&mut self, mut step: impl FnMut(&mut Part)) {
        self.awake.retain(|id| {
            self.parts.get_mut(id).is_some_and(|part| {
                if !has_left(*id) {
                    step(part);
                }
                part.is_awake
            })
        });
    }
}
