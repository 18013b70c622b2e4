//! A field on a hand: its input, its haptics and its wearer.

use glam::Mat3;
use godot::prelude::*;
use heft_core::field::{FieldMode, FieldSettings};
use heft_core::grip::Pulse;
use heft_core::tracking::{Jump, Trigger};

use super::carrier::{Aim, Carrier};
use super::footing;
use super::query::FieldQuery;
use crate::engine::{self, Placement, xr};
use crate::systems::holding::Holding;
use crate::world::{Bindings, Tracker, World};

/// A kick, like a shot's recoil.
const PUSH_PULSE: Pulse = Pulse::new(0.8, 0.08);
/// A tap, short enough that a run of catches is felt as several.
const CATCH_PULSE: Pulse = Pulse::new(0.4, 0.03);

pub struct GloveProfile {
    pub enabled: bool,
    /// Before the node's scale and the world's.
    pub settings: FieldSettings,
    pub mask: u32,
    pub push_action: StringName,
    pub pull_action: StringName,
    pub fallback_pull_action: StringName,
    pub haptic_strength: f32,
}

pub(super) struct Glove {
    pub profile: GloveProfile,
    pub carrier: Carrier,
    /// `None` outside the tree.
    pub tracker: Option<Tracker>,
    /// For the push and the pull.
    triggers: [Trigger; 2],
    /// Kept until a tick acts on it, which none does in a pause.
    teleported: bool,
    /// Whether its controller has no button for `pull_action`.
    falls_back: bool,
}

impl Glove {
    pub fn new(id: InstanceId, profile: GloveProfile) -> Self {
        Self {
            profile,
            carrier: Carrier::new(id),
            tracker: None,
            triggers: Default::default(),
            teleported: false,
            falls_back: false,
        }
    }

    pub fn observe(&mut self, world: &mut World) {
        let Some(tracker) = &mut self.tracker else {
            return;
        };
        tracker.observe(&world.clock);
        self.teleported |= world.is_tick() && tracker.model.motion().jump == Some(Jump::Teleport);
        if !tracker.takes_input() {
            return;
        }
        let (profile, is_due) = (&self.profile, Bindings::are_due(world.physics.tick));
        if is_due {
            self.falls_back = !profile.fallback_pull_action.is_empty()
                && world
                    .bindings
                    .profile_without(tracker, &profile.pull_action)
                    .is_some();
        }
        let pull_action = if self.falls_back {
            &profile.fallback_pull_action
        } else {
            &profile.pull_action
        };
        let actions = [
            (&profile.push_action, FieldMode::Push),
            (pull_action, FieldMode::Pull),
        ];
        for (trigger, (action, mode)) in self.triggers.iter_mut().zip(actions) {
            if is_due {
                world.bindings.check(tracker, action);
            }
            // A lost controller stops pushing. It keeps its cargo, as a hand keeps what it holds.
            let is_stopped = mode == FieldMode::Push && !tracker.model.is_tracked();
            match trigger.edge(if is_stopped {
                Some(0.0)
            } else {
                tracker.input(action)
            }) {
                Some(true) if self.profile.enabled => self.carrier.set_mode(mode, world),
                Some(false) if self.carrier.field.mode() == mode => {
                    self.carrier.set_mode(FieldMode::Off, world)
                }
                _ => {}
            }
        }
    }

    pub fn submit(
        &mut self,
        query: &mut FieldQuery,
        holding: &Holding,
        world: &mut World,
    ) -> Option<()> {
        let (carrier, teleported) = (&mut self.carrier, std::mem::take(&mut self.teleported));
        let tracker = self
            .tracker
            .as_ref()
            .filter(|_| carrier.field.mode() != FieldMode::Off)?;
        let node = tracker.node.get()?;
        carrier.space = engine::space_of(node);
        if carrier.space.is_invalid() || !node.can_process() {
            carrier.set_mode(FieldMode::Off, world);
            return None;
        }
        let stretch =
            Placement::of_node(node).map_or(Mat3::IDENTITY, |placement| placement.stretch);
        carrier.field.settings = self.profile.settings.scaled(stretch, xr::world_scale());
        let strength = self.profile.haptic_strength;
        if carrier.field.is_starting() {
            carrier.companions = tracker.player_bodies(&world.rigs);
            if carrier.field.mode() == FieldMode::Push {
                tracker.pulse(PUSH_PULSE.scaled(strength), &mut world.events);
            }
        }

        footing::update(carrier, tracker, world);
        let motion = tracker.model.motion();
        let aim = Aim {
            start: motion.start,
            end: motion.end,
            teleported,
            mask: self.profile.mask,
        };
        carrier.submit(&aim, query, holding, world);
        std::mem::take(&mut carrier.has_caught)
            .then(|| tracker.pulse(CATCH_PULSE.scaled(strength), &mut world.events))
    }

    pub fn draw(&mut self, world: &mut World) -> Option<()> {
        let tracker = self
            .tracker
            .as_ref()
            .filter(|_| !self.carrier.field.cargo.is_empty())?;
        let (model, reading) = (&tracker.model, tracker.read_drawn(world.interpolating));
        // Only a tick can find room at the other end of a teleport.
        let owner = match model.is_mid_teleport(&reading, &world.clock) {
            true => model.motion().end,
            false => reading.rig * model.drawn_local(&reading, &world.clock),
        };
        self.carrier.draw(&owner, world)
    }
}
