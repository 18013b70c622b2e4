//! Gloves and pearls in the engine: each has a field from `heft-core`, and a claim on each body
//! that it moves.

mod carrier;
mod checks;
mod claim;
mod components;
mod footing;
mod glove;
mod homing;
mod pearl;
mod query;

use godot::prelude::*;
use heft_core::field::FieldMode;

pub use self::carrier::Carrier;
pub use self::components::ComponentProfile;
use self::glove::Glove;
pub use self::glove::GloveProfile;
pub use self::pearl::{Pearl, PearlProfile};
use self::query::FieldQuery;
use super::holding::Holding;
use crate::world::{Controller, Tracker, World};

/// A glove or pearl is listed while it is in the tree, and while it has an order from outside it.
#[derive(Default)]
pub struct Fields {
    gloves: Vec<Glove>,
    pearls: Vec<Pearl>,
    query: FieldQuery,
}

impl Fields {
    pub fn add_glove(&mut self, id: InstanceId, profile: GloveProfile, world: &mut World) {
        world.physics.read_ahead(id);
        self.list_glove(id, profile).tracker = Tracker::new(id, world);
    }

    pub fn update_glove(&mut self, id: InstanceId, profile: GloveProfile, world: &mut World) {
        if let Some(glove) = self.gloves.iter_mut().find(|glove| glove.carrier.id == id) {
            if !profile.enabled {
                glove.carrier.set_mode(FieldMode::Off, world);
            }
            glove.profile = profile;
        }
    }

    pub fn remove_glove(&mut self, id: InstanceId, world: &mut World) {
        self.set_mode(id, FieldMode::Off, world);
        self.gloves.retain(|glove| glove.carrier.id != id);
    }

    pub fn start_glove(
        &mut self,
        id: InstanceId,
        profile: GloveProfile,
        mode: FieldMode,
        world: &mut World,
    ) {
        if profile.enabled {
            self.list_glove(id, profile).carrier.set_mode(mode, world);
        }
    }

    pub fn add_pearl(&mut self, id: InstanceId, profile: PearlProfile, world: &mut World) {
        world.physics.read_ahead(id);
        self.list_pearl(id, profile).enter(world);
    }

    pub fn update_pearl(&mut self, id: InstanceId, profile: PearlProfile, world: &mut World) {
        if let Some(pearl) = self.known_pearl(id) {
            if !profile.enabled {
                pearl.resume(world);
                pearl.carrier.set_mode(FieldMode::Off, world);
            }
            pearl.profile = profile;
        }
    }

    /// A suspended pearl stays so, as across a reparent.
    pub fn remove_pearl(&mut self, id: InstanceId, world: &mut World) {
        if let Some(pearl) = self.known_pearl(id) {
            pearl.leave(world);
        }
        self.pearls
            .retain(|pearl| pearl.carrier.id != id || pearl.is_suspended());
    }

    /// Makes sure that a pearl can take an order, even outside the tree.
    pub fn list_pearl(&mut self, id: InstanceId, profile: PearlProfile) -> &mut Pearl {
        let index =
            (self.pearls.iter().position(|pearl| pearl.carrier.id == id)).unwrap_or_else(|| {
                self.pearls.push(Pearl::new(id, profile));
                self.pearls.len() - 1
            });
        &mut self.pearls[index]
    }

    /// `None` unless it is enabled.
    pub fn pearl(&mut self, id: InstanceId) -> Option<&mut Pearl> {
        self.known_pearl(id).filter(|pearl| pearl.profile.enabled)
    }

    pub fn add_component(&mut self, id: InstanceId, profile: ComponentProfile, _: &mut World) {
        self.query.components.insert(id, profile.body, profile);
    }

    pub fn update_component(&mut self, id: InstanceId, new: ComponentProfile, world: &mut World) {
        if self.query.components.contains(id) {
            self.add_component(id, new, world);
            self.drop_if_unfit(new.body, world);
        }
    }

    pub fn remove_component(&mut self, id: InstanceId, world: &mut World) {
        let body = self.query.components.remove(id);
        self.drop_if_unfit(body, world);
    }

    pub fn set_mode(&mut self, id: InstanceId, mode: FieldMode, world: &mut World) {
        if let Some(carrier) = self.carrier(id) {
            carrier.set_mode(mode, world);
        }
    }

    /// Takes a body out of whichever field has it.
    pub fn give_up(&mut self, body: InstanceId, world: &mut World) {
        if let Some(carrier) = self.carrier_of(body, world) {
            carrier.remove(body, world);
        }
    }

    /// A hand is about to take the body, and outranks a field and a pearl's own motion.
    pub fn yield_body(&mut self, body: InstanceId, world: &mut World) {
        self.give_up(body, world);
        if let Some(pearl) = self.known_pearl(body) {
            pearl.stop_passing(world);
            pearl.resume(world);
        }
    }

    pub fn is_suspended(&mut self, id: InstanceId) -> bool {
        self.known_pearl(id)
            .is_some_and(|pearl| pearl.is_suspended())
    }

    pub fn is_picked_up(&mut self, body: InstanceId, world: &World) -> bool {
        (self.carrier_of(body, world))
            .is_some_and(|carrier| carrier.carried().any(|member| member.id == body))
    }

    pub fn carrier(&mut self, id: InstanceId) -> Option<&mut Carrier> {
        self.carriers().find(|carrier| carrier.id == id)
    }

    pub fn trackers(&mut self) -> impl Iterator<Item = &mut Tracker> {
        self.gloves
            .iter_mut()
            .filter_map(|glove| glove.tracker.as_mut())
    }

    /// Reads each glove's pose and controller.
    pub fn observe(&mut self, world: &mut World) {
        // One that is outside the tree is freed with no notice.
        self.gloves
            .retain(|glove| glove.tracker.is_some() || glove.carrier.id.lookup_validity());
        self.pearls
            .retain(|pearl| pearl.is_in_tree() || pearl.carrier.id.lookup_validity());
        self.gloves
            .iter_mut()
            .for_each(|glove| glove.observe(world));
    }

    pub fn stand_still(&mut self, world: &mut World) {
        self.carriers()
            .for_each(|carrier| carrier.stand_still(world));
    }

    pub fn submit(&mut self, holding: &Holding, world: &mut World) {
        for pearl in &mut self.pearls {
            pearl.fly(world);
        }
        for glove in &mut self.gloves {
            glove.submit(&mut self.query, holding, world);
        }
        for pearl in &mut self.pearls {
            pearl.submit(&mut self.query, holding, world);
        }
    }

    /// Moves welded cargo to where the solver put it.
    pub fn review(&mut self, world: &mut World) {
        self.carriers().for_each(|carrier| carrier.review(world));
    }

    /// Call after signal handlers have run in a tick. A welded body that one of them moved would
    /// travel there in a single step, through whatever lies between.
    pub fn place_welded(&mut self, world: &mut World) {
        self.carriers()
            .for_each(|carrier| carrier.place_welded(world));
    }

    /// Call after held things are drawn, since a pearl may be one.
    pub fn draw(&mut self, world: &mut World) {
        for glove in &mut self.gloves {
            glove.draw(world);
        }
        for pearl in &mut self.pearls {
            pearl.draw(world);
        }
    }

    fn drop_if_unfit(&mut self, body: Option<InstanceId>, world: &mut World) {
        if let Some(body) =
            body.filter(|body| self.query.components.active_on(*body, world).is_none())
        {
            self.give_up(body, world);
        }
    }

    fn list_glove(&mut self, id: InstanceId, profile: GloveProfile) -> &mut Glove {
        let index =
            (self.gloves.iter().position(|glove| glove.carrier.id == id)).unwrap_or_else(|| {
                self.gloves.push(Glove::new(id, profile));
                self.gloves.len() - 1
            });
        &mut self.gloves[index]
    }

    fn known_pearl(&mut self, id: InstanceId) -> Option<&mut Pearl> {
        self.pearls.iter_mut().find(|pearl| pearl.carrier.id == id)
    }

    fn carrier_of(&mut self, body: InstanceId, world: &World) -> Option<&mut Carrier> {
        match world.bodies.controller(body) {
            Controller::Field(owner) => self.carrier(owner),
            _ => None,
        }
    }

    fn carriers(&mut self) -> impl Iterator<Item = &mut Carrier> {
        let gloves = self.gloves.iter_mut().map(|glove| &mut glove.carrier);
        gloves.chain(self.pearls.iter_mut().map(|pearl| &mut pearl.carrier))
    }
}
