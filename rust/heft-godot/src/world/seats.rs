//! Bodies that are fixed to a node without being its children: an item in a socket, or an arrow in a wall.
//! Each is static in the server alone, and is welded to the body that the node is on.

use godot::classes::PhysicsBody3D;
use godot::classes::physics_server_3d::BodyMode;
use godot::prelude::*;
use heft_core::math::{Pose, Velocity};
use heft_core::tools::Easing;
use heft_core::tracking::JumpThreshold;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{BodyHandle, Controller, Override, World};
use crate::engine::{self, Movable, NodeRef, Placement, server};

#[derive(Clone, Copy, Default)]
pub struct Seating {
    /// The body's pose in the node's unscaled space.
    pub offset: Pose,
    /// Whether it touches nothing, as a thing that is worn does. Hands still find it.
    pub is_intangible: bool,
    /// Whether a hand on it takes what it is on instead.
    pub is_locked: bool,
    pub is_fetchable: bool,
}

pub struct Seat {
    pub seating: Seating,
    body: BodyHandle,
    parent: NodeRef<Node3D>,
    carrier: Option<BodyHandle>,
    easing: Easing,
    placement: Placement,
    velocity: Velocity,
    /// What is jointed to an intangible body, with its placement on that. It would snag or be torn off.
    followers: Vec<(BodyHandle, Placement)>,
}

#[derive(Default)]
pub struct Seats {
    /// Each comes after what it is on.
    all: Vec<Seat>,
    places: FxHashMap<InstanceId, usize>,
    /// With all their parts.
    intangible: Vec<BodyHandle>,
}

impl Seats {
    pub fn of(&self, body: InstanceId) -> Option<&Seat> {
        self.all.get(*self.places.get(&body)?)
    }

    /// The simulated body that a seated one is on.
    pub fn carrier(&self, body: InstanceId) -> Option<BodyHandle> {
        self.of(body)?.carrier
    }

    pub fn is_on(&self, body: BodyHandle, parent: InstanceId) -> bool {
        self.of(body.id)
            .is_some_and(|seat| seat.body == body && seat.parent.id() == parent)
    }

    pub fn change(&mut self, body: InstanceId, seating: Seating) {
        if let Some(place) = self.places.get(&body) {
            self.all[*place].seating = seating;
        }
    }

    /// The bodies that no query of the server finds.
    pub fn intangible(&self) -> &[BodyHandle] {
        &self.intangible
    }
}

impl World {
    /// The simulated body that a node is, or is on. A vehicle is none, since its own system moves it.
    pub fn carrier_of(&mut self, node: &Gd<Node3D>) -> Option<BodyHandle> {
        let id = Movable::of(node.instance_id())
            .map(|_| node.instance_id())
            .or_else(|| Movable::above(node))?;
        self.bodies
            .enter(id)
            .filter(|_| self.rigs.vehicle(id).is_none())
    }

    /// `None` if a hand has the body.
    pub fn seat(
        &mut self,
        body: BodyHandle,
        parent: InstanceId,
        seating: Seating,
        eases: bool,
    ) -> Option<()> {
        self.unseat(body.id);
        // A joint that the game has only just made must be read before its body moves.
        self.joints.poll(&mut self.bodies, &self.physics);
        let (parent, placement) = (
            NodeRef::<Node3D>::new(parent)?,
            self.bodies.placement(body)?,
        );
        let from = Placement::of_node(parent.get()?)?
            .pose
            .inv_mul(&placement.pose);
        let group =
            Some(self.group_of(body)).filter(|group| seating.is_intangible && !group.is_anchored);
        self.bodies
            .take_control(body, Controller::Seat)
            .then_some(())?;
        let followers = group
            .iter()
            .flat_map(|group| &group.bodies[1..])
            .filter_map(|other| {
                let own = self.bodies.placement(*other)?;
                self.bodies
                    .take_control(*other, Controller::Seat)
                    .then(|| (*other, own.at(placement.pose.inv_mul(&own.pose))))
            });
        let easing = if eases {
            Easing::new(from, &seating.offset)
        } else {
            Easing::default()
        };
        let mut seat = Seat {
            seating,
            body,
            parent,
            carrier: None,
            easing,
            placement,
            velocity: Velocity::ZERO,
            followers: followers.collect(),
        };
        seat.bodies()
            .filter_map(|body| self.bodies.movable(body))
            .for_each(|node| node.set_velocity(Velocity::ZERO));
        self.update_seat(&mut seat, 0.0);
        self.seats.all.push(seat);
        self.index_seats();
        Some(())
    }

    /// The body goes on at its seat's velocity.
    pub fn unseat(&mut self, id: InstanceId) {
        if let Some(index) = self.seats.all.iter().position(|seat| seat.body.id == id) {
            let seat = self.seats.all.remove(index);
            self.index_seats();
            self.end_seat(&seat);
        }
    }

    /// Call in each tick, after the rigs have moved.
    pub fn update_seats(&mut self) {
        let mut all = std::mem::take(&mut self.seats.all);
        all.sort_by_cached_key(|seat| self.welds.carriers(seat.body.id).count());
        all.retain_mut(|seat| {
            self.update_seat(seat, self.dt())
                .or_else(|| {
                    self.end_seat(seat);
                    None
                })
                .is_some()
        });
        self.seats.all = all;
        self.index_seats();
    }

    pub fn draw_seats(&mut self) {
        let all = std::mem::take(&mut self.seats.all);
        for seat in &all {
            let drawn = |node: &Gd<Node3D>| engine::drawn_transform(node, self.interpolating);
            if let Some(parent) = seat.parent.get().map(drawn).and_then(Placement::of) {
                self.show_seat(
                    seat,
                    parent.pose * seat.easing.towards(&seat.seating.offset),
                );
            }
        }
        self.seats.all = all;
    }

    fn update_seat(&mut self, seat: &mut Seat, dt: f32) -> Option<()> {
        let parent = seat.parent.get()?.clone();
        self.bodies
            .get(seat.body)
            .filter(|record| record.controller() == Controller::Seat)?;
        seat.easing.step(dt);
        let pose = Placement::of_node(&parent)?.pose * seat.easing.towards(&seat.seating.offset);
        let last = std::mem::replace(&mut seat.placement.pose, pose);
        let is_motion = dt > 0.0
            && !JumpThreshold::platform(dt).scaled(0.4).is_exceeded_between(
                &last,
                &pose,
                &Velocity::ZERO,
            );
        seat.velocity = if is_motion {
            Velocity::between(&last, &pose, glam::Vec3::ZERO, dt)
        } else {
            Velocity::ZERO
        };
        // Setting `freeze` gives a body its own mode again.
        for body in seat
            .bodies()
            .filter(|body| {
                dt == 0.0
                    || self
                        .bodies
                        .get(*body)
                        .is_some_and(|_| server::fixed_mode(body.rid).is_none())
            })
            .collect::<Vec<_>>()
        {
            self.bodies.borrow(body, Override::Mode(BodyMode::STATIC));
        }
        self.show_seat(seat, pose);
        if last != pose || dt == 0.0 {
            for (body, placement) in seat
                .placements(pose)
                .filter(|(body, _)| self.bodies.get(*body).is_some())
            {
                server::set_transform(body.rid, placement.transform());
            }
        }
        seat.carrier = seat.parent.get().and_then(|_| self.carrier_of(&parent));
        if let Some(carrier) = seat.carrier.filter(|_| seat.easing.is_done()) {
            self.weld(
                seat.body,
                carrier,
                Some(self.bodies.placement(carrier)?.pose.inv_mul(&pose)),
            );
        }
        Some(())
    }

    fn show_seat(&mut self, seat: &Seat, pose: Pose) {
        for (body, placement) in seat.placements(pose) {
            if self.bodies.placement(body).is_some_and(|now| {
                JumpThreshold::ROUNDING.scaled(0.005).is_exceeded_between(
                    &now.pose,
                    &placement.pose,
                    &Velocity::ZERO,
                )
            }) {
                self.bodies.show(body, &placement);
            }
        }
    }

    fn end_seat(&mut self, seat: &Seat) {
        // It may lie in the rack or the gun that it was on.
        let host = seat
            .parent
            .get()
            .and_then(engine::nearest::<PhysicsBody3D>)
            .filter(|host| self.overlap([seat.body.id, host.instance_id()], -0.002));
        host.inspect(|host| self.join(seat.body, host.get_rid(), Some(host.instance_id())));
        self.unweld(seat.body.id);
        self.part(seat.body, None);
        for body in seat.bodies() {
            let placement = self
                .bodies
                .placement(body)
                .filter(|_| self.bodies.controller(body.id) == Controller::Seat);
            placement.inspect(|placement| server::set_transform(body.rid, placement.transform()));
            self.bodies.give_up_control(body, Controller::Seat);
            if let Some(node) = self.bodies.movable(body).filter(|_| placement.is_some()) {
                node.set_velocity(seat.velocity);
                server::wake(body.rid);
            }
        }
    }

    /// Call after any change to the list. A static body on its way to its seat would plough through things,
    /// so that is intangible too.
    fn index_seats(&mut self) {
        self.seats.places.clear();
        self.seats.places.extend(
            self.seats
                .all
                .iter()
                .enumerate()
                .map(|(place, seat)| (seat.body.id, place)),
        );
        let mut wanted = Vec::new();
        for seat in self
            .seats
            .all
            .iter()
            .filter(|seat| seat.seating.is_intangible || !seat.easing.is_done())
        {
            let (mut next, first) = (wanted.len(), wanted.len());
            wanted.extend(seat.bodies());
            while let Some(&body) = wanted.get(next) {
                next += 1;
                let mut parts = self.with_mounted(body);
                self.welds.list_parts(body.id, &mut parts);
                parts.retain(|part| !wanted[first..].contains(part));
                wanted.extend(parts);
            }
        }
        let kept: FxHashSet<InstanceId> = wanted.iter().map(|body| body.id).collect();
        for body in std::mem::take(&mut self.seats.intangible)
            .into_iter()
            .filter(|body| !kept.contains(&body.id))
        {
            self.bodies
                .give_back(body, |borrowed| *borrowed == Override::NoCollision);
        }
        wanted
            .iter()
            .for_each(|body| self.bodies.borrow(*body, Override::NoCollision));
        self.seats.intangible = wanted;
    }
}

impl Seat {
    fn bodies(&self) -> impl Iterator<Item = BodyHandle> {
        self.placements(Pose::IDENTITY).map(|(body, _)| body)
    }

    fn placements(&self, pose: Pose) -> impl Iterator<Item = (BodyHandle, Placement)> {
        let followers = self
            .followers
            .iter()
            .map(move |(body, own)| (*body, own.at(pose * own.pose)));
        [(self.body, self.placement.at(pose))]
            .into_iter()
            .chain(followers)
    }
}
