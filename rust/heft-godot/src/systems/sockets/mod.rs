//! Sockets: which item each would take, and taking it.

mod rail;
mod socket;

use std::cell::Cell;
use std::rc::Rc;

use godot::prelude::*;
use heft_core::math::Pose;
use heft_core::tools::Slot;
use rustc_hash::FxHashSet;

use self::socket::Socket;
use super::fields::Fields;
use super::holding::Holding;
use crate::engine::{self, NodeRef, Placement, Search, report, space_of};
use crate::world::{BodyHandle, Controller, Event, OverlayMaterials, World};

/// In m/s. A hand that is faster than this past a socket is throwing, and not stowing.
const THROWING_SPEED: f32 = 3.0;

pub struct SocketProfile {
    pub enabled: bool,
    pub accepts: Vec<StringName>,
    pub max_mass: f32,
    pub slot: Slot,
    pub locked: bool,
    pub takes_on_arrival: bool,
    /// The seconds after which a dropped item comes home, if it does.
    pub return_delay: Option<f32>,
    /// The node's `item`, which the game and the system both write.
    pub item: Rc<Cell<Option<InstanceId>>>,
}

pub struct PlugProfile {
    pub enabled: bool,
}

#[derive(Default)]
pub struct Plugs(FxHashSet<InstanceId>);

impl Plugs {
    pub fn update(&mut self, id: InstanceId, profile: PlugProfile, _: &mut World) {
        let is_active =
            profile.enabled && engine::node::<Node>(id).is_some_and(|node| node.is_inside_tree());
        _ = if is_active {
            self.0.insert(id)
        } else {
            self.0.remove(&id)
        };
    }

    pub fn remove(&mut self, id: InstanceId, _: &mut World) {
        self.0.remove(&id);
    }

    /// A body's plug in its unscaled space, or else its origin.
    fn of(&self, body: BodyHandle, world: &World) -> Pose {
        let find = || {
            let children = world
                .bodies
                .get(body)
                .filter(|_| !self.0.is_empty())?
                .node()?
                .get_children();
            let plug = children
                .iter_shared()
                .map(|child| child.instance_id())
                .find(|child| self.0.contains(child))?;
            Some(
                world
                    .bodies
                    .placement(body)?
                    .pose
                    .inv_mul(&Placement::of_node(&*engine::node::<Node3D>(plug)?)?.pose),
            )
        };
        find().unwrap_or(Pose::IDENTITY)
    }
}

#[derive(Default)]
pub struct Sockets {
    pub plugs: Plugs,
    all: Vec<Socket>,
    materials: OverlayMaterials,
}

/// The systems that may have an item before a socket does.
pub struct Owners<'a> {
    pub holding: &'a mut Holding,
    pub fields: &'a mut Fields,
}

impl Sockets {
    pub fn add(&mut self, id: InstanceId, profile: SocketProfile, _: &mut World) {
        self.all
            .extend(NodeRef::new(id).map(|node| Socket::new(node, profile)));
    }

    pub fn update(&mut self, id: InstanceId, profile: SocketProfile, _: &mut World) {
        if let Some(socket) = self.all.iter_mut().find(|socket| socket.id() == id) {
            socket.profile = profile;
        }
    }

    /// Its `item` stays, so that it is seated again if the socket comes back or has been saved.
    pub fn remove(&mut self, id: InstanceId, world: &mut World) {
        self.all
            .extract_if(.., |socket| socket.id() == id)
            .for_each(|mut socket| socket.release(world));
    }

    pub fn insert(
        &mut self,
        id: InstanceId,
        body: InstanceId,
        owners: &mut Owners,
        world: &mut World,
    ) -> bool {
        let Some((index, body)) = self
            .all
            .iter()
            .position(|socket| socket.id() == id)
            .zip(world.bodies.enter(body))
        else {
            report::warn(
                id,
                "insert() needs both the socket and the body to be in the scene tree.",
            );
            return false;
        };
        self.settle(owners, world);
        let socket = &self.all[index];
        socket.item == Some(body)
            || (socket.accepts(body, world)
                && self.take(index, body, false, owners, world).is_some())
    }

    pub fn eject(&mut self, id: InstanceId, owners: &mut Owners, world: &mut World) {
        self.settle(owners, world);
        self.all
            .iter_mut()
            .filter(|socket| socket.id() == id)
            .for_each(|socket| socket.eject(world));
    }

    pub fn give_up(&mut self, body: BodyHandle, world: &mut World) {
        self.all
            .iter_mut()
            .for_each(|socket| socket.forget(body, world));
    }

    /// Acts on what hands and the game have done to the items.
    pub fn settle(&mut self, owners: &mut Owners, world: &mut World) {
        for index in 0..self.all.len() {
            if let Some((body, eases)) = self.all[index].review(&self.plugs, world) {
                self.take(index, body, eases, owners, world);
            }
        }
    }

    /// Call in every tick, after the hands have taken and let go.
    pub fn step(&mut self, owners: &mut Owners, world: &mut World) {
        if self.all.is_empty() {
            return;
        }
        self.settle(owners, world);
        let offers = self.find_offers(owners.holding, world);
        for index in 0..self.all.len() {
            let (socket, offered) = (
                &mut self.all[index],
                offers
                    .iter()
                    .find(|(socket, _)| *socket == index)
                    .map(|(_, body)| *body),
            );
            let let_go = socket.hovered.filter(|body| {
                world.bodies.controller(body.id) <= Controller::Flight
                    && socket.accepts(*body, world)
            });
            socket.hover(offered, world);
            let arrived = socket.find_arrival(offered, &self.plugs, world);
            if let Some(body) = let_go.or(arrived).or_else(|| socket.step_return(world)) {
                self.take(index, body, true, owners, world);
            }
            self.all[index].step_rail(&self.plugs, owners.holding, world);
        }
    }

    pub fn draw(&mut self, world: &mut World) {
        self.all
            .iter_mut()
            .for_each(|socket| socket.draw_preview(&self.plugs, &mut self.materials, world));
    }

    /// Pairs held bodies with sockets, the nearest first. Of two as near, the older socket wins.
    fn find_offers(&self, holding: &Holding, world: &mut World) -> Vec<(usize, BodyHandle)> {
        let mut pairs = Vec::new();
        for hold in holding
            .holds()
            .iter()
            .filter(|hold| hold.profile.coupling().is_driven())
        {
            let is_throw = holding.hands_on(hold.body.id).any(|hand| {
                hand.tracker
                    .model
                    .own_velocity(&world.clock)
                    .linear
                    .length()
                    * world.clock.time_scale
                    > THROWING_SPEED * hand.tracker.model.world_scale()
            });
            let Some(placement) = world
                .bodies
                .placement(hold.body)
                .filter(|_| self.all.iter().all(|socket| !socket.has_on_rail(hold.body)))
            else {
                continue;
            };
            let plug = placement.pose * self.plugs.of(hold.body, world);
            for (index, socket) in self.all.iter().enumerate().filter(|(_, socket)| {
                socket.is_open() && (!is_throw || socket.profile.takes_on_arrival)
            }) {
                pairs.extend(
                    socket
                        .gap_to(&plug)
                        .filter(|_| socket.accepts(hold.body, world))
                        .map(|gap| (gap, index, hold.body)),
                );
            }
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut offers: Vec<(usize, BodyHandle)> = Vec::new();
        for (_, index, body) in pairs {
            if offers
                .iter()
                .all(|offer| offer.0 != index && offer.1 != body)
            {
                offers.push((index, body));
            }
        }
        offers
    }

    fn take(
        &mut self,
        index: usize,
        body: BodyHandle,
        eases: bool,
        owners: &mut Owners,
        world: &mut World,
    ) -> Option<()> {
        let hands: Vec<InstanceId> = owners
            .holding
            .hands_on(body.id)
            .map(|hand| hand.id())
            .collect();
        for (_, other) in self
            .all
            .iter_mut()
            .enumerate()
            .filter(|(other, _)| *other != index)
        {
            other.forget(body, world);
        }
        owners.holding.take_from_hands(body.id, world);
        owners.fields.yield_body(body.id, world);
        self.all[index].seat(body, eases, &self.plugs, world)?;
        // A hand that puts an arrow on a string goes on to draw it.
        let carrier = world.held_by_way_of(body).filter(|carrier| {
            eases
                && *carrier != body
                && world.bodies.controller(carrier.id) == Controller::Mechanism
        });
        hands
            .first()
            .zip(carrier)
            .inspect(|(hand, carrier)| world.events.push(**hand, Event::Offer(carrier.id)));
        Some(())
    }
}

/// The loose bodies around a socket.
fn loose_bodies_near(
    node: &Gd<Node3D>,
    center: glam::Vec3,
    radius: f32,
    world: &mut World,
) -> Vec<BodyHandle> {
    let mut found = Vec::new();
    world.physics.overlaps(
        Search::bodies(space_of(node), u32::MAX, &[]),
        center,
        radius,
        &mut found,
    );
    found.retain(|found| {
        engine::server::fixed_mode(found.rid).is_none()
            && found
                .node
                .is_some_and(|id| world.bodies.controller(id) <= Controller::Flight)
    });
    found
        .iter()
        .filter_map(|found| world.bodies.enter(found.node?))
        .collect()
}
