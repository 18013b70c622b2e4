//! Bots, which fight with the player's own hand and wrist. Each keeps hold of its sword, looks
//! for a threat, and moves its hand.

use godot::prelude::*;
use heft_core::fencing::{Bot, BotSettings, Style, Threat};

use super::control::Control;
use super::holding::{Hand, Holding};
use crate::engine::convert::{affine, transform};
use crate::engine::{self, NodeRef, server, space_of};
use crate::world::{Event, World};

/// A dropped sword lies this long, which is the opening that disarming a bot earns.
const REARM_SECONDS: f32 = 1.0;

pub struct BotProfile {
    pub settings: BotSettings,
    pub hand: Option<InstanceId>,
    /// `None` while the bot is switched off, too.
    pub sword: Option<InstanceId>,
}

/// A held sword, as the last tick left it.
struct HeldBlade {
    id: InstanceId,
    space: Rid,
    line: Threat,
}

#[derive(Default)]
pub struct Bots {
    fighters: Vec<Fighter>,
    blades: Vec<HeldBlade>,
}

impl Bots {
    pub fn add(&mut self, id: InstanceId, profile: BotProfile, world: &mut World) {
        world.rigs.bots.insert(id);
        self.fighters.extend(NodeRef::new(id).map(|node| Fighter {
            node,
            bot: Bot::new(&profile.settings),
            profile,
            sword: None,
            seconds_to_rearm: 0.0,
        }));
    }

    pub fn update(&mut self, id: InstanceId, profile: BotProfile, _: &mut World) {
        if let Some(fighter) = self
            .fighters
            .iter_mut()
            .find(|fighter| fighter.node.id() == id)
        {
            fighter.profile = profile;
        }
    }

    pub fn remove(&mut self, id: InstanceId, world: &mut World) {
        world.rigs.bots.remove(&id);
        self.fighters.retain(|fighter| fighter.node.id() != id);
    }

    pub fn is_swinging(&self, id: InstanceId) -> bool {
        (self.fighters.iter()).any(|fighter| fighter.node.id() == id && fighter.bot.is_swinging())
    }

    pub fn step(&mut self, control: &mut Control, world: &mut World) {
        if world.is_stepping() {
            for fighter in &mut self.fighters {
                fighter.step(&self.blades, control, world);
            }
        }
    }

    /// Call after the solve.
    pub fn watch_blades(&mut self, holding: &Holding, world: &World) {
        self.blades.clear();
        if self.fighters.is_empty() {
            return;
        }
        let blades = holding
            .holds()
            .iter()
            .filter(|hold| hold.profile.is_blade());
        self.blades.extend(blades.filter_map(|hold| {
            let line = Threat::of(
                world.solver.body(hold.key?)?,
                &hold.state.grasp.offsets()[0],
                world.dt(),
            )?;
            world.bodies.get(hold.body)?;
            Some(HeldBlade {
                id: hold.body.id,
                space: server::space(hold.body.rid),
                line,
            })
        }));
    }
}

struct Fighter {
    node: NodeRef<Node3D>,
    profile: BotProfile,
    bot: Bot,
    /// The sword that it is trying to hold.
    sword: Option<InstanceId>,
    seconds_to_rearm: f32,
}

impl Fighter {
    fn step(
        &mut self,
        blades: &[HeldBlade],
        control: &mut Control,
        world: &mut World,
    ) -> Option<()> {
        self.node.get().filter(|node| node.can_process())?;
        let hand = self.profile.hand.filter(|hand| hand.lookup_validity())?;
        let is_armed = self.keep_hold(hand, control, world);
        let settings = &self.profile.settings;
        let strength = control
            .holding
            .hand(hand)
            .filter(|_| is_armed)
            .map(Hand::stiffness);
        let node = self.node.get()?;
        let watches = is_armed && settings.style == Style::Defensive;
        let threat = watches.then(|| self.nearest_threat(node, blades)).flatten();
        if self.bot.step(settings, strength, threat, world.dt()) {
            world.events.push(self.node.id(), Event::SwingStarted);
        }
        let (mut hand, place) = (engine::node::<Node3D>(hand)?, transform(&self.bot.hand()));
        if place != hand.get_transform() {
            hand.set_transform(place);
        }
        Some(())
    }

    /// Returns whether it has its sword.
    fn keep_hold(&mut self, hand: InstanceId, control: &mut Control, world: &mut World) -> bool {
        let sword = self
            .profile
            .sword
            .filter(|sword| world.bodies.find(*sword).is_some());
        if std::mem::replace(&mut self.sword, sword) != sword {
            control.holding.drop_held(hand, world);
            self.seconds_to_rearm = 0.0;
        }
        let Some(sword) = sword else { return false };
        if control.holding.hold_on(sword).is_some() {
            self.seconds_to_rearm = REARM_SECONDS;
            return control.holding.hands_on(sword).any(|on| on.id() == hand);
        }
        self.seconds_to_rearm -= world.dt();
        if self.seconds_to_rearm > 0.0 {
            return false;
        }
        self.seconds_to_rearm = REARM_SECONDS;
        control.grab(hand, sword, world)
    }

    fn nearest_threat(&self, node: &Node3D, blades: &[HeldBlade]) -> Option<Threat> {
        let (to_local, space) = (
            affine(node.get_global_transform()).inverse(),
            space_of(node),
        );
        (blades.iter())
            .filter(|blade| blade.space == space && Some(blade.id) != self.sword)
            .map(|blade| Threat {
                hilt: to_local.transform_point3(blade.line.hilt),
                tip: to_local.transform_point3(blade.line.tip),
            })
            .min_by(|a, b| a.distance().total_cmp(&b.distance()))
    }
}
