//! Bodies that are a rigid part of another: a frozen or static child, or an item in a socket.

use std::rc::Rc;

use godot::classes::{PhysicsBody3D, StaticBody3D};
use godot::prelude::*;
use heft_core::dynamics::{Body, Mass};
use heft_core::geometry::Collider;
use heft_core::math::Pose;
use rustc_hash::FxHashMap;

use super::joints::unlist;
use super::{BodyHandle, Controller, World};
use crate::engine::{self, Movable, Placement};

#[derive(Clone, Copy)]
struct Weld {
    body: BodyHandle,
    carrier: BodyHandle,
    /// In the carrier's unscaled space. `None` for a child, whose node says where it is.
    offset: Option<Pose>,
}

/// A part as it is in this tick, with its pose on the whole.
pub(super) struct WeldedPart {
    pub body: BodyHandle,
    pub offset: Pose,
    pub collider: Rc<Collider>,
    mass: f32,
}

impl WeldedPart {
    /// Its inertia is that of its bounds, since the engine reports none for a fixed body.
    pub fn add_to(&self, whole: &mut Body, dt: f32) {
        whole.collider.add_pieces(&self.collider, &self.offset);
        if let Some(bounds) = self.collider.bounds() {
            let mass = Mass::of_bounds(self.mass, bounds.extents());
            whole.add_mass(
                mass,
                &(self.offset * Pose::from_translation(bounds.center())),
                dt,
            );
        }
    }
}

#[derive(Default)]
pub struct Welds {
    /// Every body whose node is under a simulated one, with the nearest of those.
    nested: FxHashMap<InstanceId, InstanceId>,
    by_part: FxHashMap<InstanceId, Weld>,
    by_carrier: FxHashMap<InstanceId, Vec<InstanceId>>,
    /// The welded children that have entered the tree again, perhaps elsewhere.
    reparented: Vec<InstanceId>,
}

impl Welds {
    /// A body has entered the tree.
    pub fn note_added(&mut self, id: InstanceId) {
        match engine::node::<Node3D>(id)
            .filter(|node| node.is_inside_tree())
            .and_then(|node| Movable::above(&node))
        {
            Some(above) => self.nested.insert(id, above),
            None => self.nested.remove(&id),
        };
        self.reparented.extend(self.parent_of(id).map(|_| id));
    }

    /// How many simulated bodies a body's node is under.
    pub fn nesting(&self, id: InstanceId) -> usize {
        self.above(id).count()
    }

    /// The body that a frozen or static child is part of.
    pub fn parent_of(&self, id: InstanceId) -> Option<BodyHandle> {
        self.by_part
            .get(&id)
            .filter(|weld| weld.offset.is_none())
            .map(|weld| weld.carrier)
    }

    /// What a body is part of, then what that is part of, and so on.
    pub fn carriers(&self, id: InstanceId) -> impl Iterator<Item = BodyHandle> {
        let carrier = |id: InstanceId| Some(self.by_part.get(&id)?.carrier);
        std::iter::successors(carrier(id), move |body| carrier(body.id))
    }

    pub fn has_parts(&self, carrier: InstanceId) -> bool {
        self.by_carrier.contains_key(&carrier)
    }

    /// Appends all that is welded to a body, at any depth.
    pub fn list_parts(&self, carrier: InstanceId, parts: &mut Vec<BodyHandle>) {
        for part in self.by_carrier.get(&carrier).into_iter().flatten() {
            parts.push(self.by_part[part].body);
            self.list_parts(*part, parts);
        }
    }

    fn above(&self, id: InstanceId) -> impl Iterator<Item = InstanceId> {
        // Two bodies that have changed places may both be listed until the next tick.
        std::iter::successors(self.nested.get(&id), |id| self.nested.get(*id))
            .copied()
            .take(self.nested.len())
    }
}

impl World {
    /// Welds the children that the game has frozen, and frees those that it has thawed.
    pub(super) fn update_welds(&mut self) {
        for id in std::mem::take(&mut self.welds.reparented) {
            self.unweld(id);
        }
        let mut nested = std::mem::take(&mut self.welds.nested);
        nested.retain(|id, above| {
            let node = engine::node::<PhysicsBody3D>(*id).filter(|node| node.is_inside_tree());
            let is_fixed = |node: &Gd<PhysicsBody3D>| {
                !node.is_set_as_top_level()
                    && Movable::of(*id).map_or_else(
                        || engine::node::<StaticBody3D>(*id).is_some(),
                        |own| matches!(own, Movable::Rigid(_)) && own.is_frozen(),
                    )
            };
            // Other bodies are the game's own business.
            let is_managed = self.welds.by_part.contains_key(above)
                || self.bodies.of_node(*above).is_some_and(|record| {
                    record.grab.is_some() || record.controller() != Controller::Engine
                });
            let carrier = self
                .bodies
                .find(*above)
                .filter(|_| is_managed && node.as_ref().is_some_and(is_fixed));
            let is_current = self
                .welds
                .by_part
                .get(id)
                .is_none_or(|weld| self.bodies.get(weld.body).is_some());
            if self.seats.of(*id).is_none() && (self.welds.parent_of(*id) != carrier || !is_current)
            {
                self.unweld(*id);
                carrier.and_then(|carrier| {
                    let body = self.bodies.enter(*id)?;
                    self.weld(body, carrier, None)
                });
            }
            node.is_some()
        });
        self.welds.nested = nested;
    }

    /// Makes a fixed body part of `carrier`, or moves it there. `None` if that would close a ring.
    pub fn weld(
        &mut self,
        body: BodyHandle,
        carrier: BodyHandle,
        offset: Option<Pose>,
    ) -> Option<()> {
        if self
            .welds
            .by_part
            .get(&body.id)
            .is_none_or(|weld| weld.carrier != carrier)
        {
            let line: Vec<BodyHandle> = [carrier]
                .into_iter()
                .chain(self.welds.carriers(carrier.id))
                .collect();
            line.iter().all(|above| above.id != body.id).then_some(())?;
            self.unweld(body.id);
            self.welds
                .by_carrier
                .entry(carrier.id)
                .or_default()
                .push(body.id);
            self.welds.by_part.insert(
                body.id,
                Weld {
                    body,
                    carrier,
                    offset,
                },
            );
            let mut others: Vec<BodyHandle> = line
                .into_iter()
                .flat_map(|above| self.with_mounted(above))
                .collect();
            // A key in a lock may be inside the chest that the lock is on.
            others.extend(self.group_of(carrier).bodies);
            for own in self.with_mounted(body) {
                others
                    .iter()
                    .filter(|other| **other != own)
                    .for_each(|other| self.join(own, other.rid, Some(other.id)));
            }
        }
        self.welds.by_part.insert(
            body.id,
            Weld {
                body,
                carrier,
                offset,
            },
        );
        Some(())
    }

    /// The two pass through each other until they are apart.
    pub fn unweld(&mut self, id: InstanceId) {
        if let Some(weld) = self.welds.by_part.remove(&id) {
            unlist(&mut self.welds.by_carrier, weld.carrier.id, id);
            self.with_mounted(weld.body)
                .into_iter()
                .for_each(|own| self.part(own, None));
        }
    }

    /// The body that the engine moves `body` with, which may be itself, and its pose on that.
    pub fn weld_root(&self, body: BodyHandle) -> (BodyHandle, Pose) {
        match self
            .welds
            .by_part
            .get(&body.id)
            .and_then(|weld| Some((weld.carrier, self.offset_of(weld)?)))
        {
            Some((carrier, offset)) => {
                let (root, above) = self.weld_root(carrier);
                (root, above * offset)
            }
            None => (body, Pose::IDENTITY),
        }
    }

    /// What a hand takes when it closes on `body`. A frozen child and a locked item are places to hold
    /// their carriers by. `None` for a locked item on nothing that moves.
    pub fn held_by_way_of(&self, body: BodyHandle) -> Option<BodyHandle> {
        match self.welds.parent_of(body.id).is_some()
            || self
                .seats
                .of(body.id)
                .is_some_and(|seat| seat.seating.is_locked)
        {
            true => self.held_by_way_of(
                self.seats
                    .carrier(body.id)
                    .or(self.welds.parent_of(body.id))?,
            ),
            false => self.worn_carrier_of(body).or(Some(body)),
        }
    }

    /// A hand on a holstered pistol's slide means to draw it. A lid on a locked item still opens.
    fn worn_carrier_of(&self, body: BodyHandle) -> Option<BodyHandle> {
        (self.bodies.controller(body.id) == Controller::Mechanism
            && self.seats.intangible().contains(&body))
        .then_some(())?;
        self.held_by_way_of(
            self.bodies
                .find(Movable::above(self.bodies.get(body)?.node()?)?)?,
        )
    }

    /// With that of all its parts.
    pub fn mass_of(&self, body: BodyHandle) -> f32 {
        let mut parts = Vec::new();
        self.welds.list_parts(body.id, &mut parts);
        parts
            .iter()
            .chain([&body])
            .filter_map(|part| self.bodies.movable(*part))
            .map(Movable::mass)
            .sum()
    }

    pub(super) fn welded_parts(&mut self, body: BodyHandle) -> Vec<WeldedPart> {
        let mut parts = Vec::new();
        self.welds.list_parts(body.id, &mut parts);
        if parts.is_empty() {
            return Vec::new();
        }
        let own = self.weld_root(body).1;
        parts
            .into_iter()
            .filter_map(|part| {
                let collider = self.own_collider(part, self.bodies.placement(part)?.stretch)?;
                Some(WeldedPart {
                    body: part,
                    offset: own.inv_mul(&self.weld_root(part).1),
                    collider,
                    mass: self.bodies.movable(part).map_or(0.0, Movable::mass),
                })
            })
            .collect()
    }

    fn offset_of(&self, weld: &Weld) -> Option<Pose> {
        let [carrier, own] = [weld.carrier, weld.body]
            .map(|body| self.bodies.get(body).and_then(|record| record.node()));
        let (carrier, own) = (carrier?, own?);
        weld.offset.or_else(|| {
            Some(
                Placement::of_node(carrier)?
                    .pose
                    .inv_mul(&Placement::of_node(own)?.pose),
            )
        })
    }
}
