//! Points that pierce, and the things that they can pierce.

mod tip;
mod wound;

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::PhysicalBone3D;
use godot::prelude::*;
use heft_core::tools::StabMaterial;

use self::tip::Tip;
use super::holding::Holding;
use crate::engine::{self, NodeRef};
use crate::world::{Components, World};

pub struct TipProfile {
    /// Its parent, unless it is switched off.
    pub blade: Option<InstanceId>,
    pub max_depth: f32,
    /// The node's `saved_depth`, which is the depth of its newest stab.
    pub depth: Rc<Cell<f64>>,
}

pub struct StabbableProfile {
    /// Its parent, unless it is switched off.
    pub target: Option<InstanceId>,
    pub material: StabMaterial,
}

#[derive(Default)]
pub struct Stabbables {
    components: Components<StabMaterial>,
}

impl Stabbables {
    pub fn add(&mut self, id: InstanceId, profile: StabbableProfile, _: &mut World) {
        self.components.insert(id, profile.target, profile.material);
    }

    pub fn update(&mut self, id: InstanceId, profile: StabbableProfile, world: &mut World) {
        if self.components.contains(id) {
            self.add(id, profile, world);
        }
    }

    pub fn remove(&mut self, id: InstanceId, _: &mut World) {
        self.components.remove(id);
    }

    /// A bone's may be on its ragdoll.
    fn material_of(&self, node: InstanceId) -> Option<StabMaterial> {
        let ragdoll = || {
            Some(
                engine::node::<PhysicalBone3D>(node)?
                    .get_parent()?
                    .instance_id(),
            )
        };
        let on = |body| Some(*self.components.on(body).next()?.1);
        on(node).or_else(|| on(ragdoll()?))
    }
}

#[derive(Default)]
pub struct Stabbing {
    pub stabbables: Stabbables,
    tips: Vec<Tip>,
}

impl Stabbing {
    pub fn add(&mut self, id: InstanceId, profile: TipProfile, _: &mut World) {
        self.tips
            .extend(NodeRef::new(id).map(|node| Tip::new(node, profile)));
    }

    pub fn update(&mut self, id: InstanceId, profile: TipProfile, _: &mut World) {
        if let Some(tip) = self.tips.iter_mut().find(|tip| tip.id() == id) {
            tip.profile = profile;
        }
    }

    pub fn remove(&mut self, id: InstanceId, world: &mut World) {
        self.tips
            .extract_if(.., |tip| tip.id() == id)
            .for_each(|mut tip| tip.let_go(world));
    }

    /// What a tip entered last.
    pub fn stabbed_by(&self, id: InstanceId) -> Option<InstanceId> {
        self.tips.iter().find(|tip| tip.id() == id)?.stabbed()
    }

    /// Call before held things are submitted.
    pub fn submit(&mut self, holding: &mut Holding, world: &mut World) {
        self.tips
            .iter_mut()
            .for_each(|tip| tip.submit(&self.stabbables, holding, world));
    }
}
