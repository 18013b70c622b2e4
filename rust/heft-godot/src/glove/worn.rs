//! A field on a hand: its input, its haptics and its wearer.

use glam::Mat3;
use godot::prelude::*;
use heft_core::field::{FieldMode, FieldSettings, Region};
use heft_core::tracking::{Clock, Jump};

use super::carrier::{Aim, Carrier};
use super::reach::Reach;
use super::{Bodies, Tools, footing};
use crate::departures::has_left;
use crate::engine::convert::{Placement, vec3};
use crate::engine::{self, Follower, Movers, Trigger};
use crate::nodes::WhaliumGlove;
use crate::scale::{axis_scales, world_scale};

/// Amplitude and seconds.
const PUSH_PULSE: (f32, f32) = (0.8, 0.08);
const CATCH_PULSE: (f32, f32) = (0.4, 0.03);

pub struct Glove {
    pub node: Gd<WhaliumGlove>,
    pub carrier: Carrier,
    /// `None` outside the tree.
    pub follower: Option<Follower>,
    /// For the push and the pull.
    triggers: [Trigger; 2],
    /// Kept until a tick acts on it, which none does in a pause.
    teleported: bool,
}

impl Glove {
    pub fn new(node: Gd<WhaliumGlove>) -> Self {
        let carrier = Carrier::new(node.instance_id_unchecked());
        Self {
            node,
            carrier,
            follower: None,
            triggers: Default::default(),
            teleported: false,
        }
    }

    pub fn enter(&mut self, clock: &Clock) {
        if self.node.is_instance_valid() && self.node.is_inside_tree() {
            self.follower = Some(Follower::new(self.node.clone().upcast(), clock));
        }
    }

    pub fn observe(&mut self, clock: &Clock) {
        let Some(follower) = self
            .follower
            .as_mut()
            .filter(|_| !has_left(self.carrier.id))
        else {
            return;
        };
        follower.observe(clock);
        self.teleported |=
            clock.ticks_in_frame > 0 && follower.model.motion().jump == Some(Jump::Teleport);
        if follower.controller.is_some() && self.node.can_process() {
            self.obey_inputs();
        }
    }

    pub fn submit(&mut self, bodies: &mut Bodies, reach: &mut Reach, tools: &mut Tools) {
        let (carrier, teleported) = (&mut self.carrier, std::mem::take(&mut self.teleported));
        let Some(follower) = self
            .follower
            .as_ref()
            .filter(|_| carrier.field.mode() != FieldMode::Off && !has_left(carrier.id))
        else {
            return;
        };
        let space = engine::space_of(&follower.node);
        if space.is_invalid() || !self.node.can_process() {
            carrier.field.set_mode(FieldMode::Off);
            return carrier.settle(bodies, tools.releases);
        }
        let stretch = Placement::of_node(&follower.node)
            .map_or(Mat3::IDENTITY, |placement| placement.stretch);
        let (mask, strength) = {
            let glove = self.node.bind();
            carrier.field.settings = settings(&glove, stretch);
            (glove.collision_mask.get(), glove.haptic_strength.get())
        };
        let pulse =
            |(amplitude, seconds): (f32, f32)| follower.pulse(amplitude * strength, seconds);
        carrier.space = space;
        if carrier.field.is_starting() {
            carrier.companions = follower.player_bodies();
            if carrier.field.mode() == FieldMode::Push {
                pulse(PUSH_PULSE);
            }
        }

        footing::update(carrier, follower, bodies, tools);
        let motion = follower.model.motion();
        carrier.submit(
            &Aim {
                start: motion.start,
                end: motion.end,
                teleported,
                mask,
            },
            bodies,
            reach,
            tools,
        );
        if std::mem::take(&mut carrier.has_caught) && !has_left(carrier.id) {
            pulse(CATCH_PULSE);
        }
    }

    pub fn draw(&mut self, clock: &Clock, movers: &mut Movers, interpolating: bool) {
        let Some(follower) = &self.follower else {
            return;
        };
        if self.carrier.field.cargo.is_empty() || has_left(self.carrier.id) {
            return;
        }
        let reading = follower.read_drawn(interpolating);
        // Only a tick can find room at the other end of a teleport.
        let owner = match follower.model.is_mid_teleport(&reading, clock) {
            true => follower.model.motion().end,
            false => reading.rig * follower.model.drawn_local(&reading, clock),
        };
        self.carrier.draw(&owner, movers, clock.dt(), clock.lead());
    }

    fn obey_inputs(&mut self) {
        let (glove, field) = (self.node.bind(), &mut self.carrier.field);
        let actions = [
            (&glove.push_action, FieldMode::Push),
            (&glove.pull_action, FieldMode::Pull),
        ];
        for (trigger, (action, mode)) in self.triggers.iter_mut().zip(actions) {
            match trigger.edge(
                self.follower
                    .as_ref()
                    .and_then(|follower| follower.input(&action.get())),
            ) {
                Some(true) if glove.enabled.get() => field.set_mode(mode),
                Some(false) if field.mode() == mode => field.set_mode(FieldMode::Off),
                _ => {}
            }
        }
    }
}

fn settings(glove: &WhaliumGlove, stretch: Mat3) -> FieldSettings {
    FieldSettings {
        region: Region::Beam(vec3(glove.field_size.get()) * axis_scales(stretch)),
        grab_offset: stretch * vec3(glove.grab_offset.get()),
        turns_cargo: true,
        push_from_center: glove.push_from_center.get(),
        push_speed: glove.push_speed.get(),
        push_acceleration: glove.push_acceleration.get(),
        pull_speed: glove.pull_speed.get(),
        pull_time: glove.pull_time.get(),
        release_delay: glove.release_delay.get(),
        max_cargo_mass: glove.max_cargo_mass.get(),
        max_cargo_count: glove.max_cargo_count.get() as usize,
        max_lift: glove.max_lift.get(),
        world_scale: world_scale(),
    }
}
