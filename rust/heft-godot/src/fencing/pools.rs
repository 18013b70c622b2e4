//! Steps the endurance pools that have something to do. One that is full and at ease is not listed.

use godot::prelude::*;
use heft_core::fencing::EnduranceEvent;
use heft_core::grip::Strain;

use crate::engine;
use crate::nodes::HeftEndurance;
use crate::runtime::signals;

#[derive(Default)]
pub(super) struct Pools {
    awake: Vec<InstanceId>,
}

impl Pools {
    pub fn wake(&mut self, pool: &mut Gd<HeftEndurance>) {
        if !std::mem::replace(&mut pool.bind_mut().is_awake, true) {
            self.awake.push(pool.instance_id());
        }
    }

    pub fn spend(&mut self, pool: &mut Gd<HeftEndurance>, strain: &Strain) {
        if pool.bind().enabled.get() && pool.is_inside_tree() && pool.can_process() {
            pool.bind_mut().state.spend(strain);
            self.wake(pool);
        }
    }

    pub fn tick(&mut self, dt: f32) {
        self.awake.retain(|id| {
            engine::node::<HeftEndurance>(*id).is_some_and(|mut pool| {
                let is_awake = step(&mut pool, dt);
                pool.bind_mut().is_awake = is_awake;
                is_awake
            })
        });
    }
}

/// Returns whether it needs another step.
fn step(node: &mut Gd<HeftEndurance>, dt: f32) -> bool {
    if !node.is_inside_tree() || !node.bind().enabled.get() {
        return false;
    }
    if !node.can_process() {
        return true;
    }
    let id = node.instance_id();
    let mut pool = node.bind_mut();
    let (settings, mut energy) = (pool.settings(), pool.energy.get());
    match pool.state.step(&mut energy, &settings, dt) {
        Some(EnduranceEvent::Exhausted) => signals::emit(id, "exhausted", []),
        Some(EnduranceEvent::Recovered) => signals::emit(id, "recovered", []),
        None => {}
    }
    pool.energy.put(energy);
    energy < 1.0
}
