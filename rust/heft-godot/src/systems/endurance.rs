//! Steps the pools of energy that have something to do. One that is full and at ease is not listed.

use std::cell::Cell;
use std::rc::{Rc, Weak};

use godot::prelude::*;
use heft_core::fencing::{Endurance, EnduranceEvent, EnduranceSettings};
use heft_core::grip::Strain;

use crate::engine;
use crate::world::{Event, World};

/// Its node owns it, so that it works outside the tree and ends when the node is freed.
pub struct EnergyPool {
    id: InstanceId,
    /// `None` while it is switched off.
    pub settings: Cell<Option<EnduranceSettings>>,
    pub state: Cell<Endurance>,
    energy: Rc<Cell<f64>>,
    is_listed: Cell<bool>,
}

impl EnergyPool {
    pub fn new(id: InstanceId, energy: Rc<Cell<f64>>) -> Self {
        Self {
            id,
            settings: Cell::new(None),
            state: Cell::default(),
            energy,
            is_listed: Cell::new(false),
        }
    }

    /// What it multiplies a sword's springs by.
    pub fn strength(&self) -> f32 {
        (self.settings.get()).map_or(1.0, |settings| settings.strength(self.energy.get() as f32))
    }

    /// `None` while it is off or outside the tree, and otherwise whether the game lets it run.
    fn can_process(&self) -> Option<bool> {
        self.settings.get()?;
        Some(
            engine::node::<Node>(self.id)
                .filter(|node| node.is_inside_tree())?
                .can_process(),
        )
    }

    /// Returns whether it needs another step.
    fn step(&self, world: &mut World) -> bool {
        let (Some(runs), Some(settings)) = (self.can_process(), self.settings.get()) else {
            return false;
        };
        if !runs {
            return true;
        }
        let (mut state, mut energy) = (self.state.get(), self.energy.get() as f32);
        match state.step(&mut energy, &settings, world.dt()) {
            Some(EnduranceEvent::Exhausted) => world.events.push(self.id, Event::Exhausted),
            Some(EnduranceEvent::Recovered) => world.events.push(self.id, Event::Recovered),
            None => {}
        }
        self.state.set(state);
        self.energy.set(energy.into());
        energy < 1.0
    }
}

#[derive(Default)]
pub struct EnergyPools {
    awake: Vec<Weak<EnergyPool>>,
}

impl EnergyPools {
    pub fn add(&mut self, _: InstanceId, pool: Rc<EnergyPool>, _: &mut World) {
        self.wake(&pool);
    }

    pub fn remove(&mut self, id: InstanceId, _: &mut World) {
        self.retain(|pool| pool.id != id);
    }

    pub fn spend(&mut self, pool: &Rc<EnergyPool>, strain: &Strain) {
        self.change(pool, |state| state.spend(strain));
    }

    /// Takes `rate` each second for this tick. Returns whether there was any to take.
    pub fn drain(&mut self, pool: &Rc<EnergyPool>, rate: f32) -> bool {
        self.change(pool, |state| state.drain(rate));
        pool.settings.get().is_none() || !pool.state.get().is_exhausted()
    }

    fn change(&mut self, pool: &Rc<EnergyPool>, change: impl FnOnce(&mut Endurance)) {
        if pool.can_process() == Some(true) {
            let mut state = pool.state.get();
            change(&mut state);
            pool.state.set(state);
            self.wake(pool);
        }
    }

    pub fn step(&mut self, world: &mut World) {
        self.retain(|pool| pool.step(world));
    }

    fn wake(&mut self, pool: &Rc<EnergyPool>) {
        if !pool.is_listed.replace(true) {
            self.awake.push(Rc::downgrade(pool));
        }
    }

    fn retain(&mut self, mut keep: impl FnMut(&EnergyPool) -> bool) {
        self.awake.retain(|pool| {
            pool.upgrade().is_some_and(|pool| {
                pool.is_listed.set(keep(&pool));
                pool.is_listed.get()
            })
        });
    }
}
