//! One socket and its item.

use godot::prelude::*;
use heft_core::math::Pose;

use super::rail::Rail;
use super::{Plugs, SocketProfile, loose_bodies_near};
use crate::engine::{self, Movable, NodeRef, Placement, report, space_of};
use crate::world::{BodyHandle, Controller, Event, Overlay, OverlayMaterials, Seating, World};

pub(super) struct Socket {
    pub profile: SocketProfile,
    pub item: Option<BodyHandle>,
    pub hovered: Option<BodyHandle>,
    pub node: NodeRef<Node3D>,
    pub rail: Option<Rail>,
    preview: Overlay,
    /// Its last item, with the seconds for which that has lain loose.
    home: Option<(BodyHandle, f32)>,
    /// What it has just given up, which must leave before it can arrive again.
    leaving: Option<BodyHandle>,
}

impl Socket {
    pub fn new(node: NodeRef<Node3D>, profile: SocketProfile) -> Self {
        Self {
            profile,
            item: None,
            hovered: None,
            node,
            rail: None,
            preview: Overlay::new("Preview"),
            home: None,
            leaving: None,
        }
    }

    pub fn id(&self) -> InstanceId {
        self.node.id()
    }

    pub fn pose(&self) -> Option<Pose> {
        Some(Placement::of_node(self.node.get()?)?.pose)
    }

    pub fn is_open(&self) -> bool {
        self.profile.enabled && self.item.is_none() && self.rail.is_none()
    }

    /// From its mouth to a plug at this global pose, if that is in reach.
    pub fn gap_to(&self, plug: &Pose) -> Option<f32> {
        self.profile.slot.gap(&self.pose()?.inv_mul(plug))
    }

    pub fn accepts(&self, body: BodyHandle, world: &mut World) -> bool {
        let is_wanted = |node: &Gd<_>| {
            self.profile.accepts.is_empty()
                || self
                    .profile
                    .accepts
                    .iter()
                    .any(|group| Node::is_in_group(Gd::upcast_ref(node), group))
        };
        self.is_open()
            && world.bodies.node(body).is_some_and(is_wanted)
            && world.mass_of(body) <= self.profile.max_mass
            && self.can_hold(body, world)
    }

    /// Whether it is on a player or a character, who must not be snagged or pushed by what they wear.
    pub fn is_worn(&self, world: &World) -> bool {
        self.node.get().is_some_and(|node| {
            world.rigs.rig_of(node).is_some() || world.rigs.vehicle_under(node).is_some()
        })
    }

    /// Returns an item to seat, and whether to ease it in.
    pub fn review(&mut self, plugs: &Plugs, world: &mut World) -> Option<(BodyHandle, bool)> {
        let named = self.profile.item.get().filter(|id| id.lookup_validity());
        if let Some(item) = self.item {
            if named != Some(item.id) || !self.profile.enabled {
                self.eject(world);
                self.profile.item.set(named.filter(|id| *id != item.id));
            } else if world.seats.is_on(item, self.id()) {
                world
                    .seats
                    .change(item.id, self.seating(item, plugs, world));
                return None;
            } else if let Some(again) = world.bodies.enter(item.id).filter(|again| *again != item) {
                // It has been reparented.
                return Some((again, false));
            } else if self.profile.slot.length == 0.0
                || world.bodies.controller(item.id) != Controller::Hand
            {
                if !self.has_on_rail(item) {
                    self.announce_removal(world);
                }
            } else if self.rail.is_none() {
                self.begin_rail(item, plugs, world);
            }
        }
        if let Some(body) = self
            .rail
            .as_ref()
            .map(|rail| rail.body)
            .filter(|body| world.bodies.controller(body.id) <= Controller::Flight)
        {
            return world.bodies.get(body).map(|_| (body, true)).or_else(|| {
                self.eject(world);
                None
            });
        }
        let body = world.bodies.enter(
            self.profile
                .item
                .get()
                .filter(|_| self.item.is_none() && self.profile.enabled)?,
        )?;
        if !self.can_hold(body, world) {
            report::warn(
                self.id(),
                "its item is a mechanism, a hand, or something that the socket itself is on, so it cannot be seated.",
            );
            self.profile.item.set(None);
            return None;
        }
        Some((body, false))
    }

    pub fn seat(
        &mut self,
        body: BodyHandle,
        eases: bool,
        plugs: &Plugs,
        world: &mut World,
    ) -> Option<()> {
        self.end_rail(world);
        self.hover(None, world);
        let seating = self.seating(body, plugs, world);
        world.seat(body, self.id(), seating, eases)?;
        self.announce_insertion(body, world);
        Some(())
    }

    pub fn announce_insertion(&mut self, body: BodyHandle, world: &mut World) {
        if self
            .item
            .replace(body)
            .is_none_or(|last| last.id != body.id)
        {
            world.events.push(self.id(), Event::Inserted(body.id));
        }
        self.profile.item.set(Some(body.id));
        self.home = Some((body, 0.0));
    }

    pub fn announce_removal(&mut self, world: &mut World) {
        if let Some(item) = self.item.take() {
            self.profile.item.set(None);
            self.leaving = Some(item);
            world.events.push(self.id(), Event::Removed(item.id));
        }
    }

    /// Lets its item go, with no signal.
    pub fn release(&mut self, world: &mut World) {
        self.end_rail(world);
        self.item
            .filter(|item| world.seats.is_on(*item, self.id()))
            .inspect(|item| world.unseat(item.id));
    }

    pub fn eject(&mut self, world: &mut World) {
        self.release(world);
        self.announce_removal(world);
        self.home = None;
    }

    /// Another socket is taking the body.
    pub fn forget(&mut self, body: BodyHandle, world: &mut World) {
        if self.item == Some(body) || self.has_on_rail(body) {
            self.eject(world);
        }
        self.home.take_if(|(home, _)| *home == body);
        if self.hovered == Some(body) {
            self.hover(None, world);
        }
    }

    pub fn hover(&mut self, body: Option<BodyHandle>, world: &mut World) {
        if std::mem::replace(&mut self.hovered, body) != body {
            world
                .events
                .push(self.id(), Event::HoverChanged(body.map(|body| body.id)));
        }
    }

    /// What has come into reach, held or loose, for a socket that takes it at once.
    pub fn find_arrival(
        &mut self,
        held: Option<BodyHandle>,
        plugs: &Plugs,
        world: &mut World,
    ) -> Option<BodyHandle> {
        let (node, pose) = (
            self.node
                .get()
                .filter(|_| self.profile.takes_on_arrival && self.is_open() && world.is_stepping())?
                .clone(),
            self.pose()?,
        );
        let is_near = |socket: &Self, body: BodyHandle, world: &World| {
            world
                .bodies
                .placement(body)
                .and_then(|own| socket.gap_to(&(own.pose * plugs.of(body, world))))
                .is_some()
        };
        self.leaving = self.leaving.filter(|body| is_near(self, *body, world));
        let mut near = held.into_iter().chain(loose_bodies_near(
            &node,
            pose.translation,
            self.profile.slot.radius,
            world,
        ));
        near.find(|body| {
            Some(*body) != self.leaving && is_near(self, *body, world) && self.accepts(*body, world)
        })
    }

    /// Returns its last item once that has been dropped for long enough.
    pub fn step_return(&mut self, world: &mut World) -> Option<BodyHandle> {
        let (delay, (body, seconds)) = (
            self.profile.return_delay.filter(|_| self.is_open())?,
            self.home?,
        );
        let is_loose =
            world.bodies.controller(body.id) <= Controller::Flight && self.can_hold(body, world);
        self.home = Some((body, if is_loose { seconds + world.dt() } else { 0.0 }));
        (is_loose && seconds >= delay).then_some(body)
    }

    pub fn draw_preview(
        &mut self,
        plugs: &Plugs,
        materials: &mut OverlayMaterials,
        world: &mut World,
    ) {
        let seated = self.hovered.and_then(|body| {
            Some((
                body.id,
                world
                    .bodies
                    .placement(body)?
                    .at(self.pose()? * plugs.of(body, world).inverse()),
            ))
        });
        match seated {
            Some((body, placement)) => self.preview.show(
                self.node.id(),
                body,
                placement.transform(),
                || materials.ghost(),
                &mut world.events,
            ),
            None => self.preview.hide(&mut world.events),
        }
    }

    fn can_hold(&self, body: BodyHandle, world: &mut World) -> bool {
        let (Some(node), Some(Movable::Rigid(item))) =
            (self.node.get(), world.bodies.movable(body).cloned())
        else {
            return false;
        };
        let is_hand = world
            .bodies
            .get(body)
            .is_some_and(|record| record.striker == Some(body.id));
        if is_hand
            || engine::contains(&item, node)
            || space_of(&item) != space_of(node)
            || world.bodies.controller(body.id) == Controller::Mechanism
            || world.rigs.vehicle(body.id).is_some()
        {
            return false;
        }
        // It must not be what the socket is on, however far up.
        let mut carrier = world.carrier_of(node);
        for _ in 0..MAX_NESTING {
            let Some(above) = carrier else { return true };
            if above == body {
                break;
            }
            carrier = world.welds.carriers(above.id).next().or_else(|| {
                world
                    .bodies
                    .enter(Movable::above(world.bodies.get(above)?.node()?)?)
            });
        }
        false
    }

    fn seating(&self, body: BodyHandle, plugs: &Plugs, world: &World) -> Seating {
        let (is_intangible, is_locked) = (self.is_worn(world), self.profile.locked);
        Seating {
            offset: plugs.of(body, world).inverse(),
            is_intangible,
            is_locked,
            is_fetchable: !is_intangible && !is_locked,
        }
    }
}

/// Far more than a magazine in a gun in a holster in a chest.
const MAX_NESTING: usize = 32;
