//! Water, boards with their riders, and blades.

mod blade;
mod board;
mod contact;
mod deck;
mod rider;
mod sample_view;
mod water;

use godot::prelude::*;

use self::blade::Paddle;
pub use self::blade::{BladeProfile, BladeStatus};
use self::board::FloatingBody;
pub use self::board::{BoardProfile, BoardStatus};
pub use self::water::{WaterProfile, Waves, wave_height};
use super::holding::Holding;
use crate::world::{Tracker, World};

#[derive(Default)]
pub struct Paddling {
    pub waters: water::Waters,
    boards: Vec<FloatingBody>,
    blades: Vec<Paddle>,
    query: contact::PaddleQuery,
}

impl Paddling {
    pub fn add_board(&mut self, id: InstanceId, profile: BoardProfile, world: &mut World) {
        let body = world.bodies.enter(id);
        (self.boards).extend(body.and_then(|body| FloatingBody::new(body, profile, world)));
    }

    pub fn update_board(&mut self, id: InstanceId, profile: BoardProfile, _: &mut World) {
        if let Some(board) = self.boards.iter_mut().find(|board| board.body.id == id) {
            board.profile = profile;
        }
    }

    pub fn remove_board(&mut self, id: InstanceId, world: &mut World) {
        for board in self.boards.extract_if(.., |board| board.body.id == id) {
            board.leave(world);
        }
    }

    pub fn add_blade(&mut self, id: InstanceId, profile: BladeProfile, world: &mut World) {
        self.blades.extend(Paddle::new(id, profile, world));
    }

    pub fn update_blade(&mut self, id: InstanceId, profile: BladeProfile, _: &mut World) {
        if let Some(blade) = self
            .blades
            .iter_mut()
            .find(|blade| blade.tracker.id() == id)
        {
            blade.profile = profile;
        }
    }

    pub fn remove_blade(&mut self, id: InstanceId, _: &mut World) {
        self.blades.retain(|blade| blade.tracker.id() != id);
    }

    pub fn trackers(&mut self) -> impl Iterator<Item = &mut Tracker> {
        self.blades.iter_mut().map(|blade| &mut blade.tracker)
    }

    /// Puts boards and riders where this tick will end.
    pub fn begin_tick(&mut self, world: &mut World) {
        self.boards
            .iter_mut()
            .for_each(|board| board.begin_tick(world));
    }

    /// Puts riders back where the last tick had them, so that hands see a rig that moves only
    /// with ticks.
    pub fn undo_draw(&mut self, world: &mut World) {
        for board in &mut self.boards {
            board.deck.undo_draw(&board.profile, world);
        }
    }

    pub fn observe(&mut self, world: &World) {
        for blade in &mut self.blades {
            blade.observe(world);
        }
    }

    pub fn stand_still(&self, world: &World) {
        self.boards
            .iter()
            .for_each(|board| board.stand_still(world));
    }

    /// Finds the water at every point that needs it. Returns the heights that scripts must give.
    pub fn probe(&mut self, world: &World) -> Option<Waves> {
        if !world.is_stepping() || (self.boards.is_empty() && self.blades.is_empty()) {
            return None;
        }
        self.waters.begin_tick();
        for board in &mut self.boards {
            board.probe(&mut self.waters);
        }
        for blade in &mut self.blades {
            blade.probe(&mut self.waters, world.dt());
        }
        self.waters.take_waves()
    }

    pub fn step(&mut self, holding: &Holding, world: &mut World) {
        for blade in &mut self.blades {
            blade.find_contacts(&mut self.query, holding, world);
            blade.stroke(&mut self.boards, &self.waters, holding, world);
        }
        for board in &mut self.boards {
            board.step(&self.waters, world);
        }
    }

    pub fn draw(&mut self, world: &mut World) {
        for board in &mut self.boards {
            board.deck.draw(&board.profile, world);
        }
    }
}
