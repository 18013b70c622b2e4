//! Steps every hinge and slider. They have no joint: each is put on its path in every tick, and
//! sleeps when it is still.

mod housing;
mod mount;
mod part;

use std::cell::Cell;
use std::rc::Rc;

use godot::prelude::*;
use heft_core::mechanism::MechanismSettings;
use rustc_hash::FxHashMap;

use self::part::Part;
use super::holding::Holding;
use crate::engine::server;
use crate::world::{BodyHandle, Controller, World};

pub struct MechanismProfile {
    /// Its guide is in the body's own space.
    pub settings: MechanismSettings,
    /// The node's `value`, which the game and the system both write.
    pub value: Rc<Cell<f64>>,
    /// The value that its transform shows, which it keeps while outside the tree.
    pub shown_value: Rc<Cell<f64>>,
}

#[derive(Default)]
pub struct Mechanisms {
    parts: FxHashMap<InstanceId, Part>,
    awake: Vec<InstanceId>,
    /// Those that the engine would move if something woke them, which a frozen one is not.
    asleep: FxHashMap<InstanceId, BodyHandle>,
}

impl Mechanisms {
    pub fn add(&mut self, id: InstanceId, profile: MechanismProfile, world: &mut World) {
        if let Some(body) = world.bodies.enter(id)
            && world.bodies.take_control(body, Controller::Mechanism)
            && let Some(part) = Part::new(body, profile, world)
        {
            self.parts.insert(id, part);
            self.awake.push(id);
        }
    }

    pub fn update(&mut self, id: InstanceId, profile: MechanismProfile, _: &mut World) {
        if let Some(part) = self.wake(id) {
            (part.profile, part.is_stale) = (profile, true);
        }
    }

    pub fn remove(&mut self, id: InstanceId, world: &mut World) {
        if let Some(mut part) = self.parts.remove(&id) {
            part.housing.forget(part.body, world);
            world
                .bodies
                .give_up_control(part.body, Controller::Mechanism);
        }
        self.asleep.remove(&id);
        self.awake.retain(|other| *other != id);
    }

    /// The node has moved. `placed_at` is its local transform if that was the game's doing.
    pub fn moved(&mut self, id: InstanceId, placed_at: Option<Transform3D>) {
        if let Some(part) = self.wake(id) {
            part.moved_to = placed_at.or(part.moved_to);
        }
    }

    /// A hand is about to take the body, perhaps one that has only just let go of it.
    pub fn before_grab(&mut self, id: InstanceId, holding: &Holding) {
        if let Some(part) = self.wake(id) {
            part.grips.retain(part::gripping_hands(id, holding));
        }
    }

    pub fn observe(&mut self, world: &mut World) {
        self.each_awake(|part| part.observe(world));
    }

    pub fn stand_still(&mut self, world: &World) {
        self.each_awake(|part| world.cancel_weight(part.body));
    }

    pub fn submit(&mut self, holding: &Holding, world: &mut World) {
        self.wake_the_struck(world);
        self.each_awake(|part| part.submit(holding, world));
    }

    /// Reads the solved bodies, and lets those that are still fall asleep.
    pub fn review(&mut self, holding: &Holding, world: &mut World) {
        let mut asleep = std::mem::take(&mut self.asleep);
        self.each_awake(|part| {
            part.review(holding, world);
            asleep.extend((!part.is_awake).then_some((part.body.id, part.body)));
        });
        self.asleep = asleep;
        // A sleeping one would be a wall to whatever is about to push it.
        for id in world.solver.approached() {
            if let Some(part) = self.wake(*id) {
                part.seconds_still = 0.0;
            }
        }
    }

    /// Runs after the game's `_process`, so that a value set there is shown in that frame.
    pub fn draw(&mut self, world: &mut World) {
        self.each_awake(|part| part.draw(world));
    }

    fn wake(&mut self, id: InstanceId) -> Option<&mut Part> {
        let part = self.parts.get_mut(&id)?;
        if !std::mem::replace(&mut part.is_awake, true) {
            self.asleep.remove(&id);
            self.awake.push(id);
        }
        Some(part)
    }

    /// Nothing announces an impulse or a force, and the engine would move the body off its path.
    fn wake_the_struck(&mut self, world: &mut World) {
        let is_struck = |body: &&BodyHandle| {
            world.bodies.get(**body).is_some() && !server::is_sleeping(body.rid)
        };
        let struck: Vec<InstanceId> = self
            .asleep
            .values()
            .filter(is_struck)
            .map(|body| body.id)
            .collect();
        for id in struck {
            self.wake(id).and_then(|part| part.observe(world));
        }
    }

    fn each_awake<R>(&mut self, mut step: impl FnMut(&mut Part) -> R) {
        self.awake.retain(|id| {
            self.parts.get_mut(id).is_some_and(|part| {
                step(part);
                part.is_awake
            })
        });
    }
}
