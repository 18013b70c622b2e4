//! A held body's tick: submit its drive, and see what became of it.

use glam::Vec3;
use godot::prelude::*;
use heft_core::grip::PerHand;

use super::hand::Hand;
use super::hold::{Hold, motions};
use super::keeping::{bring_back, check_freedom, is_kept};
use super::{Holding, impacts};
use crate::engine::{Placement, server};
use crate::systems::endurance::EnergyPools;
use crate::world::{Controller, World};

/// Reading the locks of a body takes seven calls, and games seldom change them.
const TICKS_BETWEEN_LOCKS: u64 = 16;

impl Holding {
    pub fn submit(&mut self, world: &mut World) {
        for hold in self.holds.iter().filter(|hold| hold.is_driven()) {
            world
                .bodies
                .get_mut(hold.body)
                .and_then(|record| record.ignore_parent());
        }
        let held = self.holds.iter().map(|hold| (hold.body, true));
        world.assemble(held.chain(self.flights.iter().map(|flight| (flight.body, false))));
        self.update_parts(world);
        self.follow_jumps(world);
        for hold in &mut self.holds {
            if let Some(hands) = hold.hands(&self.hands) {
                check_freedom(hold, hands[0], world);
                std::mem::take(&mut hold.must_return).then(|| bring_back(hold, hands[0], world));
            }
        }
        for hold in self.holds.iter_mut().filter(|hold| !hold.is_driven()) {
            hold.hands(&self.hands)
                .and_then(|hands| carry_guided(hold, &hands, world));
        }
        let mut taken_away = Vec::new();
        for hold in self.holds.iter_mut().filter(|hold| hold.is_driven()) {
            if let Some(hands) = hold.hands(&self.hands)
                && drive(hold, &hands, world) == Some(false)
            {
                taken_away.push(hold.body.id);
            }
        }
        self.submit_hand_bodies(world);
        for body in taken_away {
            self.take_from_hands(body, world);
        }
    }

    /// Reads the solved bodies, signals their impacts, and lets go of those left too far behind.
    pub fn review(&mut self, endurance: &mut EnergyPools, world: &mut World) {
        self.review_members(world);
        self.review_hand_bodies(endurance, world);
        for index in (0..self.holds.len()).rev() {
            let hold = &mut self.holds[index];
            let Some(hands) = hold.hands(&self.hands) else {
                continue;
            };
            review(hold, &hands[..hold.holders.len()], endurance, world);
            if let Some(hand) = slipping_hand(hold, &hands, world) {
                hold.must_return = is_kept(hold, &hands, world);
                if !hold.must_return {
                    self.drop_held(hand, world);
                }
            }
        }
        self.review_flights(world);
    }

    /// Kicks the hands on a body, or else the body itself.
    pub fn apply_recoil(
        &mut self,
        id: InstanceId,
        impulse: Vec3,
        point: Vec3,
        world: &mut World,
    ) -> Option<()> {
        let body = world.bodies.enter(id)?;
        let (node, place) = (
            world.bodies.movable(body)?,
            world.bodies.placement(body)?.pose,
        );
        let hold = self
            .holds
            .iter_mut()
            .find(|hold| hold.body == body && hold.is_driven());
        match world.solver.last_solved(body.rid).zip(hold) {
            Some((solved, hold)) => {
                let strength = hold.strength(&hold.hands(&self.hands)?);
                hold.state.kick(
                    solved,
                    impulse,
                    place.inverse_transform_point(point),
                    hold.holders.len(),
                    &strength,
                );
            }
            // A point that is far from the body would spin it without bound.
            None => server::apply_impulse(
                node.get_rid(),
                impulse,
                (point - place.translation).clamp_length_max(2.0),
            ),
        }
        Some(())
    }

    fn review_members(&mut self, world: &mut World) {
        let members = world
            .assemblies
            .members()
            .filter(|member| world.bodies.controller(member.body.id) == Controller::Assembly);
        for (body, key) in members
            .filter_map(|member| Some((member.body, member.key?)))
            .collect::<Vec<_>>()
        {
            let is_first = self.holds.iter().any(|hold| {
                hold.is_driven()
                    && !hold.state.has_stepped()
                    && world.assemblies.are_joined(hold.body.id, body.id)
            });
            if let Some(speed) = impacts::announce(body, key, is_first, world) {
                self.holds
                    .iter_mut()
                    .filter(|hold| world.assemblies.are_joined(hold.body.id, body.id))
                    .for_each(|hold| hold.felt_impact = Some(speed));
            }
        }
    }

    pub fn stand_still(&self, world: &World) {
        let driven = self.holds.iter().filter(|hold| hold.is_driven());
        driven.for_each(|hold| world.cancel_weight(hold.body));
        let members = world
            .assemblies
            .members()
            .filter(|member| world.bodies.controller(member.body.id) == Controller::Assembly);
        members.for_each(|member| world.cancel_weight(member.body));
    }
}

/// Returns whether the body is still within reach, if it could be read.
pub(super) fn drive(hold: &mut Hold, hands: &PerHand<&Hand>, world: &mut World) -> Option<bool> {
    let (motions, strength, dt) = (motions(hands), hold.strength(hands), world.dt());
    let (rigid, tempo) = (world.read(hold.body)?, hands[0].tempo(world));
    let Some(targets) = hold.state.aim(&motions, &rigid.placement.pose, dt * tempo) else {
        return Some(false);
    };
    hold.stretch = rigid.placement.stretch;
    let node = world.bodies.movable(hold.body)?;
    let material = hold.profile.material.filter(|_| !node.has_material());
    if world.physics.tick.is_multiple_of(TICKS_BETWEEN_LOCKS) {
        hold.locks = node.locks();
    }
    let assembly = world.assemblies.of(hold.body.id);
    hold.state.is_anchored = assembly.is_some_and(|assembly| assembly.is_anchored);
    let load = assembly.map_or(0.0, |_| {
        world
            .assemblies
            .load_on(hold.body.id, world.mass_of(hold.body))
    });
    let stiffness = hands[..hold.holders.len()]
        .iter()
        .map(|hand| hand.stiffness())
        .sum();

    let (key, body) = world.submit(hold.body, rigid)?;
    (hold.key, body.material, body.tempo) = (Some(key), material, tempo);
    (body.load, body.locks) = (load, hold.locks);
    hold.state
        .drive(body, targets, motions[0], (strength, stiffness), dt);
    let id = body.id;
    if let Some(assembly) = world.assemblies.of_mut(hold.body.id) {
        assembly.carriage = hold.state.carriage;
    }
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

/// What is held by a mechanism on it goes along with the rig, as any held thing does.
fn carry_guided(hold: &mut Hold, hands: &PerHand<&Hand>, world: &mut World) -> Option<()> {
    let (assembly, rigid) = (world.assemblies.of(hold.body.id)?, world.read(hold.body)?);
    hold.state.is_anchored = assembly.is_anchored;
    let share = hold
        .state
        .carried_share(&hold.strength(hands), assembly.mass, rigid.gravity);
    let center = rigid.placement.pose.transform_point(rigid.center);
    let carriage = hold.state.carry(
        hands[0].tracker.model.motion(),
        center,
        share,
        hands[0].tempo(world),
        world.dt(),
    );
    world
        .assemblies
        .of_mut(hold.body.id)?
        .carriage
        .get_or_insert(carriage);
    Some(())
}

pub(super) fn review(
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
    if let Some(pulse) = hold
        .haptics
        .step(impact.or(hold.felt_impact.take()), pressure, dt)
    {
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
    let node = world.bodies.movable(hold.body)?;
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
