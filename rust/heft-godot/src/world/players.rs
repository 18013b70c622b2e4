//! What other systems must know of a player's body: what is part of it, and where its reach ends.

use glam::Vec3;
use godot::prelude::*;

use super::{Controller, World, are_excepted};
use crate::engine::{self, Found, Search, server};

/// What is this near to a hand is on it, as a glove or a fingertip is.
const HAND_SIZE: f32 = 0.25;
/// A line through more loose things than this counts as clear.
const MAX_PASSED: usize = 12;

pub struct PlayerPresence {
    pub rig: InstanceId,
    pub character: InstanceId,
    pub space: Rid,
    pub mask: u32,
    pub neck: Vec3,
    pub scale: f32,
    /// Each hand that has gone through a wall: where it is, and where it went in.
    pub crossings: Vec<[Vec3; 2]>,
}

impl World {
    pub fn player_of(&self, rig: Option<InstanceId>) -> Option<&PlayerPresence> {
        self.players.iter().find(|player| Some(player.rig) == rig)
    }

    /// Whether a body is held, worn or let through by the player of `rig`, and so never in their way.
    pub fn goes_with_player(&self, found: &Found, [rig, character]: [InstanceId; 2]) -> bool {
        let Some(id) = found.node else { return false };
        let is_under_rig = || {
            engine::node::<Node>(rig)
                .zip(engine::node::<Node>(id))
                .is_some_and(|(rig, node)| rig.is_ancestor_of(&node))
        };
        let is_attached = || {
            self.bodies.controller(id) == Controller::Mechanism
                || server::fixed_mode(found.rid).is_some()
        };
        // The body's own exceptions are only to keep the engine from pushing.
        let is_own_exception = self
            .bodies
            .of_node(character)
            .is_some_and(|record| record.overrides.excepts(found.rid));
        let is_held = self
            .bodies
            .of_node(id)
            .zip(self.bodies.of_node(character))
            .is_some_and(|(record, own)| record.overrides.excepts(own.rid()));
        id == character
            || is_held
            || (is_attached() && is_under_rig())
            || (!is_own_exception && are_excepted(character, id))
    }

    /// Where a line first meets what is fixed or is a mechanism, but for `passed`. Call it only in a tick.
    pub fn find_wall(
        &mut self,
        rig: InstanceId,
        [from, to]: [Vec3; 2],
        passed: &[Rid],
    ) -> Option<Vec3> {
        let &PlayerPresence {
            character,
            space,
            mask,
            ..
        } = self.player_of(Some(rig))?;
        let mut exclude = passed.to_vec();
        for _ in 0..MAX_PASSED {
            let (found, point) =
                self.physics
                    .ray(Search::bodies(space, mask, &exclude), from, to)?;
            let is_wall = server::fixed_mode(found.rid).is_some()
                || found
                    .node
                    .is_some_and(|id| self.bodies.controller(id) == Controller::Mechanism);
            if is_wall && !self.goes_with_player(&found, [rig, character]) {
                return Some(point);
            }
            exclude.push(found.rid);
        }
        None
    }

    /// If `point` is on a hand that has gone through a wall: its player, and where it went in.
    pub fn crossing_at(&self, point: Vec3) -> Option<(&PlayerPresence, Vec3)> {
        self.players.iter().find_map(|player| {
            let [_, entry] = player
                .crossings
                .iter()
                .find(|[hand, _]| hand.distance(point) < HAND_SIZE * player.scale)?;
            Some((player, *entry))
        })
    }

    /// False if whatever is at `point` has gone through a wall with its player's hand to get at `target`.
    pub fn can_reach(&mut self, point: Vec3, target: Vec3, passed: &[Rid]) -> bool {
        let Some((rig, starts)) = self
            .crossing_at(point)
            .map(|(player, entry)| (player.rig, [entry, player.neck]))
        else {
            return true;
        };
        self.is_tick()
            && starts
                .into_iter()
                .any(|start| self.find_wall(rig, [start, target], passed).is_none())
    }
}
