//! Gloves and pearls in the engine: each has a field from `heft-core`, and a claim on each body
//! that it moves.

mod bodies;
mod body;
mod carrier;
mod claim;
mod footing;
mod homing;
mod pearl;
mod reach;
mod worn;

use godot::classes::RigidBody3D;
use godot::prelude::*;
use heft_core::field::FieldMode;
use heft_core::tracking::Clock;

use bodies::Bodies;
use carrier::Carrier;
pub use pearl::Pearl;
use reach::Reach;
use worn::Glove;

use crate::departures::has_left;
use crate::engine::{self, Movers, Physics, Releases};
use crate::holding::Holding;
use crate::nodes::{WhaliumComponent, WhaliumGlove, WhaliumPearl};
use crate::runtime::Runtime;
use crate::standstill;

/// The parts of the runtime that a field works through.
pub struct Tools<'a> {
    pub clock: &'a Clock,
    pub holding: &'a Holding,
    pub physics: &'a mut Physics,
    pub movers: &'a mut Movers,
    pub releases: &'a mut Releases,
}

#[derive(Default)]
pub struct Fields {
    gloves: Vec<Glove>,
    pearls: Vec<Pearl>,
    bodies: Bodies,
    reach: Reach,
}

impl Runtime {
    pub fn glove_entered(&mut self, node: Gd<WhaliumGlove>) {
        self.field_entered(node.instance_id_unchecked());
        self.fields.glove(node).enter(&self.clock);
    }

    /// Cargo is swept against the level, whose meshes had better be read by then.
    pub fn field_entered(&mut self, node: InstanceId) {
        let node = engine::node::<Node>(node).filter(|node| node.is_inside_tree());
        if let Some(root) = node.and_then(|node| node.get_tree().get_root()) {
            self.physics.shapes.read_ahead(&root);
        }
    }

    /// Call after the hands have submitted what they hold, and before anything else has.
    pub fn drive_fields(&mut self) {
        self.fields.submit(&mut Tools {
            clock: &self.clock,
            holding: &self.holding,
            physics: &mut self.physics,
            movers: &mut self.movers,
            releases: &mut self.releases,
        });
    }

    /// Takes an enabled pearl from any hand or field that has it, so that it can be moved.
    pub fn free_pearl(&mut self, node: Gd<WhaliumPearl>) -> Option<&mut Pearl> {
        let id = self.fields.pearl(node)?.carrier.id;
        self.take_from_hands(id);
        self.fields.give_up(id, &mut self.releases);
        self.fields.known_pearl(id)
    }
}

impl Fields {
    /// Ends whatever a glove or pearl is doing. A pearl stays suspended, as across a reparent.
    pub fn exited(&mut self, node: InstanceId, releases: &mut Releases) {
        self.stop(node, releases);
        self.gloves.retain(|glove| glove.carrier.id != node);
        if let Some(pearl) = self.known_pearl(node) {
            pearl.stop_passing(releases);
        }
        self.pearls
            .retain(|pearl| pearl.carrier.id != node || pearl.is_suspended());
    }

    pub fn component_entered(&mut self, body: InstanceId, component: InstanceId) {
        self.bodies.add_component(body, component);
    }

    pub fn component_exited(
        &mut self,
        body: InstanceId,
        component: InstanceId,
        releases: &mut Releases,
    ) {
        self.bodies.remove_component(body, component);
        self.review(body, releases);
    }

    /// Drops a body that no longer has a working component.
    fn review(&mut self, body: InstanceId, releases: &mut Releases) {
        if self.bodies.owners.contains_key(&body) && self.bodies.component_of(body).is_none() {
            self.give_up(body, releases);
        }
    }

    pub fn setting_changed(&mut self, node: InstanceId, releases: &mut Releases) {
        if let Some(component) = engine::node::<WhaliumComponent>(node) {
            if let Some(body) = component.get_parent() {
                self.review(body.instance_id(), releases);
            }
        } else if engine::node::<WhaliumGlove>(node)
            .is_some_and(|glove| !glove.bind().enabled.get())
        {
            self.stop(node, releases);
        } else if let Some(pearl) = self.known_pearl(node).filter(|pearl| !pearl.is_enabled()) {
            pearl.resume();
            self.stop(node, releases);
        }
    }

    pub fn start_glove(
        &mut self,
        node: Gd<WhaliumGlove>,
        mode: FieldMode,
        releases: &mut Releases,
    ) {
        if node.is_instance_valid() && node.bind().enabled.get() {
            let id = self.glove(node).carrier.id;
            self.change(id, releases, |carrier| carrier.field.set_mode(mode));
        }
    }

    pub fn start_pearl(
        &mut self,
        node: Gd<WhaliumPearl>,
        mode: FieldMode,
        releases: &mut Releases,
    ) {
        if let Some(id) = self.pearl(node).map(|pearl| pearl.carrier.id) {
            self.change(id, releases, |carrier| carrier.field.set_mode(mode));
        }
    }

    pub fn stop(&mut self, node: InstanceId, releases: &mut Releases) {
        self.change(node, releases, |carrier| {
            carrier.field.set_mode(FieldMode::Off)
        });
    }

    /// Takes the next move of the glove `node`, and of every glove in `rig`, as a teleport.
    pub fn announce_teleport(&mut self, node: InstanceId, rig: Option<&Gd<Node3D>>) {
        let followers = self
            .gloves
            .iter_mut()
            .filter(|glove| !has_left(glove.carrier.id))
            .filter_map(|glove| glove.follower.as_mut());
        followers.for_each(|follower| follower.announce_teleport(node, rig));
    }

    pub fn rig_of(&self, node: InstanceId) -> Option<Gd<Node3D>> {
        let glove = self.gloves.iter().find(|glove| glove.carrier.id == node)?;
        glove.follower.as_ref()?.rig.clone()
    }

    /// Takes a body out of whichever field has it.
    fn give_up(&mut self, body: InstanceId, releases: &mut Releases) {
        if let Some(owner) = self.bodies.owners.get(&body).copied() {
            self.change(owner, releases, |carrier| carrier.remove(body));
        }
    }

    /// Call before the hand borrows anything from the body.
    pub fn hand_took(&mut self, body: InstanceId, releases: &mut Releases) {
        self.give_up(body, releases);
        if let Some(pearl) = self.known_pearl(body) {
            pearl.stop_passing(releases);
            pearl.resume();
        }
    }

    pub fn hand_threw(&mut self, body: InstanceId) {
        if let Some(pearl) = engine::node(body).and_then(|node| self.pearl(node)) {
            pearl.begin_flight();
        }
    }

    /// An enabled pearl's state. Pearls that were never used have none, and cost nothing.
    pub fn pearl(&mut self, node: Gd<WhaliumPearl>) -> Option<&mut Pearl> {
        if !node.is_instance_valid() || !node.bind().enabled.get() {
            return None;
        }
        let id = node.instance_id();
        if self.known_pearl(id).is_none() {
            self.pearls.push(Pearl::new(node));
        }
        self.known_pearl(id)
    }

    pub fn is_suspended(&self, node: InstanceId) -> bool {
        self.pearls
            .iter()
            .any(|pearl| pearl.carrier.id == node && pearl.is_suspended())
    }

    pub fn mode(&self, node: InstanceId) -> FieldMode {
        self.carrier(node)
            .map_or(FieldMode::Off, |carrier| carrier.field.mode())
    }

    pub fn lift(&self, node: InstanceId) -> f32 {
        self.carrier(node)
            .map_or(0.0, |carrier| carrier.field.lift())
    }

    pub fn carried(&self, node: InstanceId) -> Array<Gd<RigidBody3D>> {
        self.carrier(node)
            .into_iter()
            .flat_map(Carrier::carried)
            .collect()
    }

    pub fn is_picked_up(&self, body: InstanceId) -> bool {
        let carrier = self
            .bodies
            .owners
            .get(&body)
            .and_then(|owner| self.carrier(*owner));
        carrier.is_some_and(|carrier| carrier.is_carrying(body))
    }

    /// Reads each glove's pose and controller.
    pub fn observe(&mut self, clock: &Clock, releases: &mut Releases) {
        // One that was started outside the tree can be freed with no notice.
        self.gloves
            .retain(|glove| glove.follower.is_some() || glove.node.is_instance_valid());
        for glove in &mut self.gloves {
            glove.observe(clock);
            glove.carrier.settle(&mut self.bodies, releases);
        }
        if standstill::is_coming(clock) {
            self.carriers().for_each(Carrier::stand_still);
        }
    }

    fn submit(&mut self, tools: &mut Tools) {
        // First, so that no field takes a pearl that is on its way home.
        for pearl in &mut self.pearls {
            pearl.fly(&self.bodies, tools);
        }
        for glove in &mut self.gloves {
            glove.submit(&mut self.bodies, &mut self.reach, tools);
        }
        for pearl in &mut self.pearls {
            pearl.submit(&mut self.bodies, &mut self.reach, tools);
        }
        self.pearls.retain(Pearl::is_busy);
    }

    /// Moves welded cargo to where the solver put it.
    pub fn finish(&mut self, movers: &Movers, dt: f32) {
        self.carriers()
            .for_each(|carrier| carrier.finish(movers, dt));
    }

    /// Call after signal handlers have run in a tick. A welded body that one of them moved would
    /// travel there in a single step, through whatever lies between.
    pub fn undo_handlers_moves(&mut self) {
        self.carriers().for_each(Carrier::place_welded);
    }

    /// Call after held things are drawn, since a pearl may be one.
    pub fn draw(&mut self, clock: &Clock, movers: &mut Movers, interpolating: bool) {
        for glove in &mut self.gloves {
            glove.draw(clock, movers, interpolating);
        }
        for pearl in &mut self.pearls {
            pearl.draw(clock, movers);
        }
    }

    fn glove(&mut self, node: Gd<WhaliumGlove>) -> &mut Glove {
        let id = node.instance_id_unchecked();
        let known = self.gloves.iter().position(|glove| glove.carrier.id == id);
        let index = known.unwrap_or_else(|| {
            self.gloves.push(Glove::new(node));
            self.gloves.len() - 1
        });
        &mut self.gloves[index]
    }

    fn known_pearl(&mut self, node: InstanceId) -> Option<&mut Pearl> {
        self.pearls
            .iter_mut()
            .find(|pearl| pearl.carrier.id == node)
    }

    fn carrier(&self, node: InstanceId) -> Option<&Carrier> {
        let gloves = self.gloves.iter().map(|glove| &glove.carrier);
        gloves
            .chain(self.pearls.iter().map(|pearl| &pearl.carrier))
            .find(|carrier| carrier.id == node)
    }

    fn carriers(&mut self) -> impl Iterator<Item = &mut Carrier> {
        let gloves = self.gloves.iter_mut().map(|glove| &mut glove.carrier);
        gloves.chain(self.pearls.iter_mut().map(|pearl| &mut pearl.carrier))
    }

    fn change(
        &mut self,
        node: InstanceId,
        releases: &mut Releases,
        change: impl FnOnce(&mut Carrier),
    ) {
        let gloves = self.gloves.iter_mut().map(|glove| &mut glove.carrier);
        let mut carriers = gloves.chain(self.pearls.iter_mut().map(|pearl| &mut pearl.carrier));
        if let Some(carrier) = carriers.find(|carrier| carrier.id == node) {
            change(carrier);
            carrier.settle(&mut self.bodies, releases);
        }
    }
}
