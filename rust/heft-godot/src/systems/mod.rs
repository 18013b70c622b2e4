//! One system for each family. Each has its own state, and works on the world that it is given.

pub mod bots;
pub mod buttons;
pub mod control;
pub mod endurance;
pub mod fields;
pub mod holding;
pub mod mechanisms;
pub mod paddling;
pub mod player;
pub mod sockets;
pub mod stabbing;
pub mod strikers;
pub mod usables;

use godot::prelude::*;

use crate::engine;
use crate::world::{Tracker, World};

#[derive(Default)]
pub struct Systems {
    pub control: control::Control,
    pub bots: bots::Bots,
    pub buttons: buttons::Buttons,
    pub endurance: endurance::EnergyPools,
    pub paddling: paddling::Paddling,
    pub players: player::Players,
    pub stabbing: stabbing::Stabbing,
    pub strikers: strikers::Strikers,
    pub usables: usables::Usables,
}

impl Systems {
    /// Takes the next move of `node`, and of everything in its rig, as a teleport.
    pub fn announce_teleport(&mut self, node: InstanceId) {
        let rig = self
            .trackers()
            .find(|tracker| tracker.id() == node)
            .and_then(|tracker| tracker.rig_id());
        for tracker in self.trackers() {
            if tracker.id() == node || (rig.is_some() && tracker.rig_id() == rig) {
                tracker.model.announce_teleport();
            }
        }
    }

    /// Held bodies press buttons from where this tick ends, and their hands feel the click.
    pub fn step_buttons(&mut self, world: &mut World) {
        let holding = &self.control.holding;
        if world.is_tick() && self.buttons.are_approached() {
            holding.show_at_tick(world);
        }
        for (presser, click) in self.buttons.step(world) {
            for carrier in engine::node::<Node>(presser)
                .iter()
                .flat_map(engine::lineage)
            {
                holding.pulse_hands(carrier.instance_id(), click, &mut world.events);
            }
        }
    }

    fn trackers(&mut self) -> impl Iterator<Item = &mut Tracker> {
        (self.control.holding.trackers())
            .chain(self.control.fields.trackers())
            .chain(self.paddling.trackers())
            .chain(self.buttons.trackers())
    }
}
