//! Draws held bodies with the hands, which are newer than the last tick, and their ghosts.

use godot::classes::RigidBody3D;
use godot::prelude::*;
use heft_core::grip::{HoldView, PerHand, find_passengers};
use heft_core::math::Pose;

use super::Holding;
use super::hand::Hand;
use super::hold::Hold;
use crate::engine::{self, Placement, Search, server};
use crate::world::{BodyHandle, Controller, SolverKey, World};

impl Holding {
    /// Puts held bodies' nodes where this tick ends, for whatever reads them before they are drawn.
    pub fn show_at_tick(&self, world: &mut World) {
        for own in self
            .bodies
            .iter()
            .filter(|own| own.hold.is_none() && world.paused)
            .collect::<Vec<_>>()
        {
            self.hand(own.hand)
                .and_then(|hand| own.placement_at(&hand.tracker.model.latest()))
                .and_then(|placement| world.bodies.show(own.body, &placement));
        }
        for hold in self.all_holds().filter(|hold| hold.state.has_stepped()) {
            (world.bodies).show(hold.body, &hold.placed_at(hold.state.pose));
        }
    }

    pub fn draw(&mut self, world: &mut World) {
        let last_passengers = std::mem::take(&mut self.passengers);
        for hold in &mut self.holds {
            if let Some(hands) = hold.hands(&self.hands) {
                draw_hold(hold, &hands, &mut self.passengers, world);
            }
        }
        self.draw_hand_bodies(world);
        world.draw_assemblies();
        for (key, shift) in world
            .assemblies
            .members()
            .filter_map(|member| Some((member.key?, member.shift)))
            .collect::<Vec<_>>()
        {
            draw_passengers(key, &shift, &mut self.passengers, world);
        }
        for body in last_passengers
            .into_iter()
            .filter(|body| !self.passengers.contains(body))
        {
            world.bodies.give_up_control(body, Controller::Passenger);
        }
        for flight in &mut self.flights {
            flight.draw(world);
        }
    }

    /// Call once everything is where it will be seen.
    pub fn draw_overlays(&mut self, world: &mut World) {
        self.draw_ghosts(world);
        self.draw_highlights(world);
    }

    fn all_holds(&self) -> impl Iterator<Item = &Hold> {
        self.holds
            .iter()
            .chain(self.bodies.iter().filter_map(|own| own.hold.as_ref()))
    }

    fn draw_ghosts(&mut self, world: &mut World) {
        for hand in &mut self.hands {
            let id = hand.id();
            let is_first =
                |hold: &&Hold| hold.holders.first().is_some_and(|first| first.hand == id);
            // A ghost shows a player where their hand is, and a bot has no need of that.
            let is_bot = || hand.is_bot(world);
            let blocked = self
                .holds
                .iter()
                .chain(self.bodies.iter().filter_map(|own| own.hold.as_ref()))
                .find(is_first)
                .filter(|hold| hold.state.blocked && hold.profile.show_ghost && !is_bot());
            match blocked {
                Some(hold) => {
                    let at = hold.placed_at(hold.ghost_pose).transform();
                    hand.ghost.show(
                        id,
                        hold.body.id,
                        at,
                        || self.materials.ghost(),
                        &mut world.events,
                    );
                }
                None => hand.ghost.hide(&mut world.events),
            }
        }
    }

    fn draw_highlights(&mut self, world: &mut World) {
        for hand in &mut self.hands {
            let hovered = hand.hovered.filter(|_| hand.profile.highlights);
            match hovered.and_then(|body| world.bodies.of_node(body)?.node()) {
                Some(body) => {
                    let at = engine::drawn_transform(body, world.interpolating);
                    let material = || self.materials.highlight();
                    hand.highlight.show(
                        hand.tracker.id(),
                        body.instance_id(),
                        at,
                        material,
                        &mut world.events,
                    );
                }
                None => hand.highlight.hide(&mut world.events),
            }
        }
    }
}

pub(super) fn draw_hold(
    hold: &mut Hold,
    hands: &PerHand<&Hand>,
    passengers: &mut Vec<BodyHandle>,
    world: &mut World,
) -> Option<()> {
    let read = |hand: &Hand| hand.tracker.read_drawn(world.interpolating);
    let first = read(hands[0]);
    let readings = [
        first,
        if hold.holders.len() > 1 {
            read(hands[1])
        } else {
            first
        },
    ];
    let view = HoldView::new(
        &hold.state,
        hands.map(|hand| &hand.tracker.model),
        readings,
        &world.clock,
    );
    hold.ghost_pose = view.ghost_pose(&hold.state);

    let mut rig_shift = view.rig_shift(&hold.state);
    let mut wanted = hold.locks.constrain(
        &hold.state.pose,
        view.body_pose(&hold.state),
        hold.state.grasp.grip(),
    );
    if view.mid_teleport && hold.is_driven() {
        wanted = pose_after_teleport(hold, hands[0], view.body_pose(&hold.state), world)?;
        rig_shift = wanted * hold.state.pose.inverse();
    }
    if view.mid_teleport {
        draw_contents(hold.body, &rig_shift, passengers, world);
    }
    if world.assemblies.of(hold.body.id).is_some() {
        world.assemblies.draw_at(
            hold.body.id,
            hold.key.map(|_| wanted),
            (rig_shift, view.mid_teleport),
        );
        return None;
    }
    let key = hold.key?;
    let pose = if view.mid_teleport {
        wanted
    } else {
        world.solver.draw_towards(key, wanted, world.clock.lead())?
    };
    world.bodies.show(hold.body, &hold.placed_at(pose))?;
    (!view.mid_teleport)
        .then(|| draw_passengers(key, &(pose * hold.state.pose.inverse()), passengers, world))?
}

/// They go with a teleport that no tick has acted on yet.
fn draw_contents(
    body: BodyHandle,
    shift: &Pose,
    passengers: &mut Vec<BodyHandle>,
    world: &mut World,
) -> Option<()> {
    let mut whole = Vec::new();
    world.list_whole(body, &mut whole);
    for content in world.contents_of(&whole) {
        let solved = world.solver.last_solved(content.rid)?;
        let placement = world
            .bodies
            .placement(content)?
            .at(*shift * solved.end_pose(world.dt()));
        if world.bodies.take_control(content, Controller::Passenger) {
            passengers.push(content);
            world.bodies.show(content, &placement);
        }
    }
    Some(())
}

fn pose_after_teleport(hold: &Hold, hand: &Hand, wanted: Pose, world: &mut World) -> Option<Pose> {
    let body = world
        .bodies
        .get(hold.body)
        .and(world.solver.body(hold.key?))?;
    if world.physics.threaded {
        return Some(wanted);
    }
    let mut whole = Vec::new();
    world.list_whole(hold.body, &mut whole);
    let (mut exclude, collider): (Vec<Rid>, _) = (
        whole.iter().map(|part| part.rid).collect(),
        body.collider.clone(),
    );
    let mask = if hold.profile.is_swept { body.mask } else { 0 };
    exclude.extend(world.contents_of(&whole).iter().map(|content| content.rid));
    let search = Search::bodies(server::space(hold.body.rid), mask, &exclude);
    let player = hand.tracker.player_at(wanted.translation.y);
    world.find_free_pose(search, hold.body.id, &collider, &wanted, player)
}

/// Left to the engine, a cube on a tray would be drawn a step behind it, and seem to sink in or
/// slide. `shift` takes the held body from where its tick ends to where it is drawn.
fn draw_passengers(
    key: SolverKey,
    shift: &Pose,
    passengers: &mut Vec<BodyHandle>,
    world: &mut World,
) -> Option<()> {
    let World {
        solver,
        bodies,
        clock,
        ..
    } = world;
    let (solved, mut found) = (solver.scene(key)?.bodies(), Vec::new());
    find_passengers(solved, solver.body(key)?, clock.dt(), &mut found);
    for (index, end) in found {
        let body = &solved[index];
        // Any node may be attached to a server's body, but only its own is put back after.
        if let Some(node) = solver
            .node(body.id)
            .filter(|id| passengers.iter().all(|known| known.id != *id))
            .and_then(engine::node::<RigidBody3D>)
            && let Some(handle) = bodies
                .enter(node.instance_id())
                .filter(|handle| handle.rid.to_u64() == body.id)
            && let Some(placement) = Placement::of_node(&node)
            && bodies.take_control(handle, Controller::Passenger)
        {
            passengers.push(handle);
            bodies.show(handle, &placement.at(*shift * end));
        }
    }
    Some(())
}
