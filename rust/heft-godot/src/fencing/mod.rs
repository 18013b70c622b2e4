//! Endurance pools, and the bots that fight with the player's own hand and wrist.

mod fighter;
mod pools;

use godot::prelude::*;
use heft_core::grip::Strain;

use crate::engine;
use crate::holding::Blade;
use crate::nodes::{HeftEndurance, HeftHand, SwordBot};
use crate::runtime::Runtime;

#[derive(Default)]
pub struct Fencing {
    pools: pools::Pools,
    fighters: Vec<fighter::Fighter>,
    /// The held swords as the last tick left them, while there is a bot to care.
    blades: Vec<Blade>,
}

/// What the hand's endurance multiplies a sword's springs by.
pub fn strength_of(hand: &Gd<HeftHand>) -> f32 {
    let pool = hand.bind().endurance.get();
    pool.map_or(1.0, |pool| pool.bind().get_strength())
}

impl Fencing {
    /// A node entered the tree or had a setting written. It may be of any class.
    pub fn notice(&mut self, id: InstanceId) {
        if let Some(mut pool) = engine::node::<HeftEndurance>(id) {
            self.pools.wake(&mut pool);
        }
    }

    pub fn spend(&mut self, hand: &Gd<HeftHand>, strain: &Strain) {
        if let Some(mut pool) = hand.bind().endurance.get() {
            self.pools.spend(&mut pool, strain);
        }
    }

    pub fn bot_entered(&mut self, node: Gd<SwordBot>) {
        if node.is_instance_valid() && node.is_inside_tree() {
            self.bot_left(node.instance_id());
            self.fighters.push(fighter::Fighter::new(node));
        }
    }

    pub fn bot_left(&mut self, id: InstanceId) {
        self.fighters.retain(|fighter| fighter.id != id);
    }

    pub fn is_swinging(&self, bot: InstanceId) -> bool {
        let fighter = self.fighters.iter().find(|fighter| fighter.id == bot);
        fighter.is_some_and(fighter::Fighter::is_swinging)
    }
}

impl Runtime {
    /// Call before hands are read.
    pub fn move_bots(&mut self) {
        if !self.is_stepping() {
            return;
        }
        // Taken out, because each needs the whole runtime to grab with.
        let mut fighters = std::mem::take(&mut self.fencing.fighters);
        fighters.iter_mut().for_each(|fighter| fighter.step(self));
        self.fencing.fighters = fighters;
    }

    /// Call after the held swords have been solved and their hands charged.
    pub fn review_fencing(&mut self, dt: f32) {
        self.fencing.pools.tick(dt);
        self.fencing.blades.clear();
        if !self.fencing.fighters.is_empty() {
            let blades = self.holding.blades(&self.movers, dt);
            self.fencing.blades.extend(blades);
        }
    }
}
