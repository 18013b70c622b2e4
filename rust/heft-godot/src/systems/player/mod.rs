//! Players' bodies. Each moves its rig, before the hands on that rig are read.

mod body;
mod climbing;
mod terrain;

use godot::prelude::*;
use heft_core::player::PlayerSettings;

pub use self::body::{Order, PlayerBody};
use super::endurance::EnergyPools;
use super::holding::Holding;
use crate::world::World;

pub struct PlayerProfile {
    pub enabled: bool,
    /// In the player's own metres. The radius, slope and lean come from elsewhere.
    pub settings: PlayerSettings,
    pub falls_without_ground: bool,
    /// How far the rig's floor is above the feet.
    pub height_offset: f32,
}

#[derive(Default)]
pub struct Players {
    bodies: Vec<PlayerBody>,
}

impl Players {
    pub fn add(&mut self, id: InstanceId, profile: PlayerProfile, world: &mut World) {
        self.bodies.extend(PlayerBody::new(id, profile, world));
    }

    pub fn update(&mut self, id: InstanceId, profile: PlayerProfile, _: &mut World) {
        if let Some(body) = self.get(id) {
            body.profile = profile;
        }
    }

    pub fn remove(&mut self, id: InstanceId, world: &mut World) {
        self.bodies
            .extract_if(.., |body| body.id() == id)
            .for_each(|body| body.retire(world));
    }

    pub fn get(&mut self, id: InstanceId) -> Option<&mut PlayerBody> {
        self.bodies.iter_mut().find(|body| body.id() == id)
    }

    pub fn step(&mut self, holding: &mut Holding, endurance: &mut EnergyPools, world: &mut World) {
        world.players.clear();
        self.bodies
            .iter_mut()
            .for_each(|body| _ = body.step(holding, endurance, world));
    }

    pub fn draw(&mut self) {
        self.bodies
            .iter_mut()
            .for_each(|body| _ = body.update_fade());
    }
}
