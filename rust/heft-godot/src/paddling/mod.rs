//! Water, boards with their riders, and blades.

mod blade;
mod board;
mod contact;
mod deck;
mod rider;
mod sample_view;
mod water;

use godot::prelude::*;
use heft_core::tracking::Clock;

pub use sample_view::SampleView;
pub use water::{Waves, wave_height};

use crate::departures::has_left;
use crate::engine::{Follower, Physics};
use crate::holding::Holding;
use crate::nodes::{HeftWater, PaddleBlade, PaddleBoard};
use crate::standstill;

#[derive(Default)]
pub struct Paddling {
    waters: water::Waters,
    boards: Vec<board::Craft>,
    blades: Vec<blade::Paddle>,
    surroundings: contact::Surroundings,
}

impl Paddling {
    pub fn water_entered(&mut self, node: Gd<HeftWater>) {
        if self.is_arriving(&node) {
            self.waters.add(node);
        }
    }

    pub fn board_entered(&mut self, node: Gd<PaddleBoard>) {
        if self.is_arriving(&node) {
            self.boards.push(board::Craft::new(node));
        }
    }

    pub fn blade_entered(&mut self, node: Gd<PaddleBlade>, clock: &Clock) {
        if self.is_arriving(&node) {
            self.blades.push(blade::Paddle::new(node, clock));
        }
    }

    /// A water, board or blade left the tree.
    pub fn left(&mut self, id: InstanceId) {
        self.waters.remove(id);
        self.boards.retain(|board| board.id != id);
        self.blades.retain(|blade| blade.id != id);
    }

    pub fn announce_teleport(&mut self, node: InstanceId, rig: Option<&Gd<Node3D>>) {
        for blade in present_blades(&mut self.blades) {
            blade.follower.announce_teleport(node, rig);
        }
    }

    pub fn rig_of(&self, blade: InstanceId) -> Option<Gd<Node3D>> {
        let blade = self.blades.iter().find(|other| other.id == blade)?;
        blade.follower.rig.clone()
    }

    /// The board that carries a hand.
    pub fn board_under(&self, hand: &Follower) -> Option<Rid> {
        let board = self.boards.iter().find(|board| board.carries(&hand.node))?;
        Some(board.rid)
    }

    /// Puts boards and riders where this tick will end. `dt` is `None` if nothing will move.
    pub fn begin_tick(&mut self, physics: &mut Physics, dt: Option<f32>) {
        for board in present_boards(&mut self.boards) {
            board.begin_tick(physics, dt);
        }
    }

    /// Puts riders back where the last tick had them, so that hands see a rig that moves only
    /// with ticks.
    pub fn undo_draw(&mut self) {
        for board in present_boards(&mut self.boards) {
            board.deck.undo_draw();
        }
    }

    pub fn observe(&mut self, clock: &Clock) {
        for blade in present_blades(&mut self.blades) {
            blade.observe(&self.boards, clock);
        }
        if standstill::is_coming(clock) {
            present_boards(&mut self.boards).for_each(|board| board.stand_still());
        }
    }

    /// Finds the water at every point that needs it. Returns the heights that scripts must give.
    pub fn probe(&mut self, dt: f32) -> Option<Waves> {
        if self.boards.is_empty() && self.blades.is_empty() {
            return None;
        }
        self.waters.begin_tick();
        for board in present_boards(&mut self.boards) {
            board.probe(&mut self.waters);
        }
        for blade in present_blades(&mut self.blades) {
            blade.probe(&mut self.waters, dt);
        }
        self.waters.take_waves()
    }

    pub fn apply_waves(&mut self, waves: Waves) {
        self.waters.apply_waves(waves);
    }

    /// Comes before held things are solved, so that they meet each board at its true velocity.
    pub fn step(&mut self, physics: &mut Physics, holding: &Holding, dt: f32) {
        for blade in present_blades(&mut self.blades) {
            blade.feel(&mut self.surroundings, physics, holding, dt);
            blade.stroke(&mut self.boards, &self.waters, holding, dt);
        }
        for board in present_boards(&mut self.boards) {
            board.step(&self.waters, dt);
        }
    }

    /// Comes before held things are drawn, so that they are drawn with the rider.
    pub fn draw(&mut self, clock: &Clock) {
        for board in present_boards(&mut self.boards) {
            board.deck.draw(clock.lead());
        }
    }

    /// News of a node can come late, when it has gone again or is already known.
    fn is_arriving<T: Inherits<Node>>(&mut self, node: &Gd<T>) -> bool {
        self.left(node.instance_id_unchecked());
        node.is_instance_valid() && node.upcast_ref().is_inside_tree()
    }
}

fn present_boards(boards: &mut [board::Craft]) -> impl Iterator<Item = &mut board::Craft> {
    boards.iter_mut().filter(|board| !has_left(board.id))
}

fn present_blades(blades: &mut [blade::Paddle]) -> impl Iterator<Item = &mut blade::Paddle> {
    blades.iter_mut().filter(|blade| !has_left(blade.id))
}
