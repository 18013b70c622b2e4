//! One bot in the scene: it keeps hold of its sword, looks for a threat, and moves its hand.

use godot::prelude::*;
use heft_core::fencing::{Bot, Style, Threat};

use crate::departures::has_left;
use crate::engine::convert::{affine, transform};
use crate::engine::space_of;
use crate::holding::Blade;
use crate::nodes::{HeftHand, SwordBot};
use crate::runtime::{Runtime, signals};

/// A dropped sword lies this long, which is the opening that disarming a bot earns.
const REARM_SECONDS: f32 = 1.0;

pub(super) struct Fighter {
    pub id: InstanceId,
    node: Gd<SwordBot>,
    mind: Bot,
    /// The sword that it is trying to hold.
    sword: Option<InstanceId>,
    seconds_to_rearm: f32,
}

impl Fighter {
    pub fn new(node: Gd<SwordBot>) -> Self {
        let mind = Bot::new(&node.bind().settings());
        Self {
            id: node.instance_id(),
            node,
            mind,
            sword: None,
            seconds_to_rearm: 0.0,
        }
    }

    pub fn is_swinging(&self) -> bool {
        self.mind.is_swinging()
    }

    pub fn step(&mut self, runtime: &mut Runtime) {
        if has_left(self.id) || !self.node.can_process() {
            return;
        }
        let Some(mut hand) = self.node.bind().hand.get() else {
            return;
        };
        let (dt, settings) = (runtime.clock.dt(), self.node.bind().settings());
        let is_armed = self.keep_hold(&hand, runtime, dt);
        if has_left(self.id) || has_left(hand.instance_id_unchecked()) {
            return;
        }
        let strength = is_armed.then(|| super::strength_of(&hand));
        let watches = is_armed && settings.style == Style::Defensive;
        let threat = watches.then(|| self.nearest_threat(&runtime.fencing.blades));
        if self.mind.step(&settings, strength, threat.flatten(), dt) {
            signals::emit(self.id, "swing_started", []);
        }
        let place = transform(&self.mind.hand());
        if place != hand.get_transform() {
            hand.set_transform(place);
        }
    }

    /// Returns whether it has its sword.
    fn keep_hold(&mut self, hand: &Gd<HeftHand>, runtime: &mut Runtime, dt: f32) -> bool {
        let (enabled, sword) = (self.node.bind().enabled.get(), self.node.bind().sword.get());
        let sword = sword.filter(|sword| enabled && sword.is_inside_tree());
        let (hand, sword) = (hand.instance_id(), sword.map(|sword| sword.instance_id()));
        if std::mem::replace(&mut self.sword, sword) != sword {
            runtime.drop_held(hand);
            self.seconds_to_rearm = 0.0;
        }
        let Some(sword) = sword else { return false };
        if runtime.holding.hold_on(sword).is_some() {
            self.seconds_to_rearm = REARM_SECONDS;
            return runtime.holding.hands_on(sword).any(|on| on.id == hand);
        }
        self.seconds_to_rearm -= dt;
        if self.seconds_to_rearm > 0.0 {
            return false;
        }
        self.seconds_to_rearm = REARM_SECONDS;
        runtime.grab(hand, sword)
    }

    fn nearest_threat(&self, blades: &[Blade]) -> Option<Threat> {
        let to_local = affine(self.node.get_global_transform()).inverse();
        let space = space_of(self.node.upcast_ref());
        (blades.iter())
            .filter(|blade| blade.space == space && Some(blade.id) != self.sword)
            .map(|blade| Threat {
                hilt: to_local.transform_point3(blade.hilt),
                tip: to_local.transform_point3(blade.tip),
            })
            .min_by(|a, b| a.distance().total_cmp(&b.distance()))
    }
}
