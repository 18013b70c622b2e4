//! Steps every hinge and slider. Each is put on its path in every tick, and
//! sleeps when it is still.

mod housing;
mod mount;
mod mounted;
mod part;
mod sleep;

use std::cell::Cell;
use std::rc::Rc;

use godot::prelude::*;
use heft_core::mechanism::MechanismSettings;
use rustc_hash::FxHashMap;

use self::part::MechanismBody;
use super::holding::Holding;
use crate::engine::{server, time};
use crate::world::{BodyHandle, Controller, World};

/// In m/s. Anything slower moves a free body by under a millimetre in a step.
const STRIKING_SPEED: f32 = 0.05;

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
    parts: FxHashMap<InstanceId, MechanismBody>,
    awake: Vec<InstanceId>,
    /// Those that the engine would move if something woke them, which a frozen one is not.
    asleep: FxHashMap<InstanceId, BodyHandle>,
    /// Of the bodies near them, each read once in a tick.
    speeds: FxHashMap<Rid, f32>,
}

impl Mechanisms {
    pub fn add(&mut self, id: InstanceId, profile: MechanismProfile, world: &mut World) {
        if let Some(body) = world.bodies.enter(id)
            && world.bodies.take_control(body, Controller::Mechanism)
            && let Some(part) = MechanismBody::new(body, profile, world)
        {
            world.assemblies.mount(body, part.mount.carrier);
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
        world.assemblies.unmount(id);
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
        for id in world
            .assemblies
            .members()
            .map(|member| member.body.id)
            .filter(|id| self.asleep.contains_key(id))
            .collect::<Vec<_>>()
        {
            self.wake(id).and_then(|part| part.observe(world));
        }
        // One that is mounted on another goes after it.
        if world.assemblies.members().next().is_some() {
            self.awake.sort_by_key(|id| world.welds.nesting(*id));
        }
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
                part.sleep.stir();
            }
        }
    }

    /// Runs after the game's `_process`, so that a value set there is shown in that frame.
    pub fn draw(&mut self, world: &mut World) {
        self.each_awake(|part| part.draw(world));
    }

    fn wake(&mut self, id: InstanceId) -> Option<&mut MechanismBody> {
        let part = self.parts.get_mut(&id)?;
        if !std::mem::replace(&mut part.is_awake, true) {
            part.sleep.end(time::tick_seconds());
            self.asleep.remove(&id);
            self.awake.push(id);
        }
        Some(part)
    }

    /// Nothing announces an impulse, a force or a collision, and the engine would move the body off its path.
    fn wake_the_struck(&mut self, world: &mut World) {
        self.speeds.clear();
        let mut is_moving = |rid: Rid| {
            *self
                .speeds
                .entry(rid)
                .or_insert_with(|| server::linear_velocity(rid).length())
                > STRIKING_SPEED
        };
        let mut struck = Vec::new();
        for (id, part) in &mut self.parts {
            let is_approached = part.sleep.sensor.as_ref().is_some_and(|sensor| {
                sensor.any_inside(|rid| rid != part.body.rid && is_moving(rid))
            });
            if is_approached {
                part.sleep.stir();
            }
            if self.asleep.contains_key(id)
                && world.bodies.get(part.body).is_some()
                && (is_approached || !server::is_sleeping(part.body.rid))
            {
                struck.push(*id);
            }
        }
        for id in struck {
            self.wake(id).and_then(|part| part.observe(world));
        }
    }

    fn each_awake<R>(&mut self, mut step: impl FnMut(&mut MechanismBody) -> R) {
        self.awake.retain(|id| {
            self.parts.get_mut(id).is_some_and(|part| {
                step(part);
                part.is_awake
            })
        });
    }
}
