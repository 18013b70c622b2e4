//! A held body's tick: submit its drive, and see what became of it.

use godot::prelude::*;
use heft_core::grip::PerHand;

use super::hand::Hand;
use super::hold::{Hold, motions};
use super::{Holding, impacts, jumps};
use crate::engine::Placement;
use crate::systems::endurance::EnergyPools;
use crate::world::World;

impl Holding {
    pub fn submit(&mut self, world: &mut World) {
        for hold in self.holds.iter().filter(|hold| hold.is_driven()) {
            world
                .bodies
                .get_mut(hold.body)
                .and_then(|record| record.ignore_parent());
        }
        let mut taken_away = Vec::new();
        for hold in self.holds.iter_mut().filter(|hold| hold.is_driven()) {
            if let Some(hands) = hold.hands(&self.hands)
                && drive(hold, &hands, world) == Some(false)
            {
                taken_away.push(hold.body.id);
            }
        }
        for body in taken_away {
            self.take_from_hands(body, world);
        }
    }

    /// Reads the solved bodies, signals their impacts, and lets go of those left too far behind.
    pub fn review(&mut self, endurance: &mut EnergyPools, world: &mut World) {
        for index in (0..self.holds.len()).rev() {
            let hold = &mut self.holds[index];
            let Some(hands) = hold.hands(&self.hands) else {
                continue;
            };
            review(hold, &hands[..hold.holders.len()], endurance, world);
            if let Some(hand) = slipping_hand(hold, &hands, world) {
                self.drop_held(hand, world);
            }
        }
        self.review_flights(world);
    }

    pub fn stand_still(&self, world: &World) {
        let driven = self.holds.iter().filter(|hold| hold.is_driven());
        driven.for_each(|hold| world.cancel_weight(hold.body));
    }
}

/// Returns whether the body is still within reach, if it could be read.
fn drive(hold: &mut Hold, hands: &PerHand<&Hand>, world: &mut World) -> Option<bool> {
    let (motions, strength, dt) = (motions(hands), hold.strength(hands), world.dt());
    let (mut rigid, tempo) = (world.read(hold.body)?, hands[0].tempo(world));
    let Some(targets) = hold.state.aim(&motions, &rigid.placement.pose, dt * tempo) else {
        return Some(false);
    };
    if let Some(jump) = hold.state.take_jump(&targets[0])
        && hold
            .state
            .carried_share(&strength, rigid.mass.mass, rigid.gravity)
            > 0.0
    {
        rigid = jumps::carry(hold, hands[0], rigid, jump, world)?;
    }
    hold.stretch = rigid.placement.stretch;
    let node = world.bodies.node(hold.body)?;
    let material = hold
        .profile
        .material
        .filter(|_| node.get_physics_material_override().is_none());
    let stiffness = hands[..hold.holders.len()]
        .iter()
        .map(|hand| hand.stiffness())
        .sum();

    let (key, body) = world.submit(hold.body, rigid)?;
    (hold.key, body.material, body.tempo) = (Some(key), material, tempo);
    hold.state
        .drive(body, targets, motions[0], (strength, stiffness), dt);
    let id = body.id;
    if !hold.profile.is_swept {
        world.solver.rules().pass_through_all(id);
    }
    // A rider cannot push their own board along.
    if let Some(board) = hands[0]
        .tracker
        .node
        .get()
        .and_then(|hand| world.rigs.vehicle_under(hand))
    {
        world.solver.rules().forbid_push(id, board.rid.to_u64());
    }
    Some(true)
}

fn review(
    hold: &mut Hold,
    hands: &[&Hand],
    endurance: &mut EnergyPools,
    world: &mut World,
) -> Option<()> {
    let (key, dt, is_first) = (hold.key?, world.dt(), !hold.state.has_stepped());
    let body = world.solver.body(key)?;
    if let Some(strain) = hold.state.review(body, dt) {
        for pool in hands
            .iter()
            .filter_map(|hand| hand.profile.endurance.upgrade())
        {
            endurance.spend(&pool, &strain.shared_by(hands.len()));
        }
    }
    // Only a spring shows how hard it is pressed.
    let pressure = if hold.profile.coupling().is_spring() {
        body.pressure
    } else {
        0.0
    };
    let impact = impacts::announce(hold.body, key, is_first, world);
    if let Some(pulse) = hold.haptics.step(impact, pressure, dt) {
        hands
            .iter()
            .for_each(|hand| hand.pulse(pulse, &mut world.events));
    }
    // A handler that sticks it to what it hit must find it there.
    impact
        .and(world.bodies.get_mut(hold.body))?
        .show(&hold.placed_at(hold.state.pose))
}

fn slipping_hand(hold: &mut Hold, hands: &PerHand<&Hand>, world: &World) -> Option<InstanceId> {
    let node = world.bodies.node(hold.body)?;
    if !hold.is_driven() {
        Placement {
            pose: hold.state.pose,
            stretch: hold.stretch,
        } = Placement::of_node(node)?;
    }
    let ends = motions(hands).map(|motion| motion.end);
    Some(
        hands[hold
            .state
            .slipping_hand(&ends, world.dt() * hands[0].tempo(world))?]
        .id(),
    )
}
