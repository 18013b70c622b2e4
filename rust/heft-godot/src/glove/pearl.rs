//! A field on a thrown body, which can hang in the air and be called back.

use glam::Vec3;
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use heft_core::field::{FieldMode, FieldSettings, Region};
use heft_core::math::Velocity;
use heft_core::tracking::{Clock, Jump};

use super::body::{restore_mode, set_velocity};
use super::carrier::{Aim, Carrier};
use super::homing::Homing;
use super::reach::Reach;
use super::{Bodies, Tools, footing};
use crate::departures::has_left;
use crate::engine::convert::Placement;
use crate::engine::{self, Movers, Releases, Rigid};
use crate::nodes::WhaliumPearl;
use crate::runtime::{self, signals};
use crate::scale::world_scale;

/// A pearl that is this much further from where it was heading than its speed explains has been
/// put there. One that a script moves has no speed to go by.
const SIMULATED_LEAP: f32 = 0.1;
const SCRIPTED_LEAP: f32 = 1.0;

enum State {
    Free,
    Thrown { seconds: f32 },
    Suspended,
    Recalled(Box<Homing>),
}

pub struct Pearl {
    pub carrier: Carrier,
    node: Gd<WhaliumPearl>,
    body: Gd<RigidBody3D>,
    state: State,
    /// Whether a recall has let it pass through the player.
    is_passing: bool,
    /// How far it was expected to go in the last tick.
    last_travel: f32,
}

impl Pearl {
    pub(super) fn new(node: Gd<WhaliumPearl>) -> Self {
        let mut carrier = Carrier::new(node.instance_id());
        carrier.companions.push(node.clone().upcast());
        Self {
            carrier,
            body: node.clone().upcast(),
            node,
            state: State::Free,
            is_passing: false,
            last_travel: 0.0,
        }
    }

    pub fn is_suspended(&self) -> bool {
        matches!(self.state, State::Suspended)
    }

    pub fn suspend(&mut self) {
        self.state = State::Suspended;
        set_velocity(&mut self.body, Velocity::ZERO);
        self.hold_still();
    }

    /// Ends a suspension, a recall, or the wait for `suspend_after`.
    pub fn resume(&mut self) {
        let was_suspended = matches!(
            std::mem::replace(&mut self.state, State::Free),
            State::Suspended
        );
        if was_suspended && self.body.is_instance_valid() {
            restore_mode(&self.body);
        }
    }

    pub fn launch(&mut self, velocity: Vec3) {
        self.begin_flight();
        set_velocity(&mut self.body, Velocity::new(velocity, Vec3::ZERO));
    }

    pub fn recall(&mut self, target: InstanceId) {
        self.resume();
        self.state = State::Recalled(Box::new(Homing::new(target)));
    }

    pub(super) fn begin_flight(&mut self) {
        self.resume();
        self.state = State::Thrown { seconds: 0.0 };
    }

    pub(super) fn stop_passing(&mut self, releases: &mut Releases) {
        if std::mem::take(&mut self.is_passing) {
            releases.let_go(self.carrier.id);
        }
    }

    pub(super) fn is_enabled(&self) -> bool {
        self.node.is_instance_valid() && self.node.bind().enabled.get()
    }

    pub(super) fn is_busy(&self) -> bool {
        let is_working =
            !matches!(self.state, State::Free) || self.carrier.field.mode() != FieldMode::Off;
        (is_working || self.is_passing) && self.node.is_instance_valid()
    }

    /// Moves the pearl itself.
    pub(super) fn fly(&mut self, bodies: &Bodies, tools: &mut Tools) {
        if !matches!(self.state, State::Recalled(_)) {
            self.stop_passing(tools.releases);
        }
        if !self.node.is_instance_valid() || !self.body.is_inside_tree() || !self.body.can_process()
        {
            return;
        }
        match &mut self.state {
            State::Free => {}
            State::Suspended => self.hold_still(),
            State::Thrown { seconds } => {
                let wait = self.node.bind().suspend_after.get();
                // A field that catches it ends the throw, as a hand does.
                if wait == 0.0 || bodies.owners.contains_key(&self.carrier.id) {
                    self.state = State::Free;
                } else if *seconds >= wait {
                    self.suspend();
                } else {
                    *seconds += tools.clock.dt();
                }
            }
            State::Recalled(homing) => {
                let target = homing.target;
                let has_arrived = homing.fly(&self.body, tools);
                self.is_passing = true;
                match has_arrived {
                    Some(true) => self.arrive(target),
                    Some(false) => {}
                    None => self.state = State::Free,
                }
            }
        }
    }

    pub(super) fn submit(&mut self, bodies: &mut Bodies, reach: &mut Reach, tools: &mut Tools) {
        let is_waiting = self.node.is_instance_valid() && !self.body.is_inside_tree();
        if self.carrier.field.mode() == FieldMode::Off || is_waiting {
            return;
        }
        let Some(aim) = self.aim(tools) else {
            self.carrier.field.set_mode(FieldMode::Off);
            return self.carrier.settle(bodies, tools.releases);
        };
        self.carrier.space = engine::space_of(&self.body);
        self.carrier.field.settings = settings(&self.node.bind());
        self.follow_holder(bodies, tools);
        self.carrier.submit(&aim, bodies, reach, tools);
    }

    pub(super) fn draw(&mut self, clock: &Clock, movers: &mut Movers) {
        if self.carrier.field.cargo.is_empty() || has_left(self.carrier.id) {
            return;
        }
        // The engine's interpolated pose is from before a hand put it where it is drawn.
        let drawn = match self.body.is_physics_interpolated_and_enabled() {
            true => self.body.get_global_transform_interpolated(),
            false => self.body.get_global_transform(),
        };
        if let Some(placement) = Placement::of(drawn) {
            self.carrier
                .draw(&placement.pose, movers, clock.dt(), clock.lead());
        }
    }

    /// In a hand it follows a glove's rules about the player.
    fn follow_holder(&mut self, bodies: &mut Bodies, tools: &mut Tools) {
        let (carrier, holding) = (&mut self.carrier, tools.holding);
        let Some(hand) = holding.hands_on(carrier.id).next() else {
            carrier.wearer = carrier.id;
            carrier.companions.truncate(1);
            return carrier.footing.clear();
        };
        if carrier.wearer != hand.id {
            carrier.companions.truncate(1);
            carrier.companions.extend(hand.follower.player_bodies());
            for claim in carrier.claims.values().filter(|claim| claim.is_present()) {
                tools.releases.take(&claim.node, &carrier.companions);
            }
        }
        footing::update(carrier, &hand.follower, bodies, tools);
    }

    /// In every tick, because setting `freeze` or `lock_rotation` resets the mode.
    fn hold_still(&self) {
        PhysicsServer3D::singleton().body_set_mode(self.body.get_rid(), BodyMode::STATIC);
    }

    fn arrive(&mut self, target: InstanceId) {
        self.suspend();
        let pearl = self.carrier.id;
        signals::later(move || {
            runtime::command(move |runtime| {
                if runtime
                    .holding
                    .hand(target)
                    .is_some_and(|hand| hand.held.is_none())
                {
                    runtime.grab(target, pearl);
                }
            });
        });
        signals::emit(pearl, "recalled", []);
    }

    fn aim(&mut self, tools: &Tools) -> Option<Aim> {
        if !self.node.is_instance_valid() || !self.body.can_process() {
            return None;
        }
        let (start, end, leap) = if self.is_suspended() || self.body.is_freeze_enabled() {
            let pose = Placement::of_node(&self.body)?.pose;
            (pose, pose, SCRIPTED_LEAP)
        } else {
            let rigid = Rigid::read(self.body.get_rid())?;
            let start = rigid.placement.pose;
            let end = rigid
                .velocity
                .advance(&start, rigid.center, tools.clock.dt());
            (start, end, SIMULATED_LEAP)
        };
        let travel = start.translation.distance(end.translation);
        let explained = travel + std::mem::replace(&mut self.last_travel, travel);
        let field = &self.carrier.field;
        let has_leapt = field.owner().translation.distance(start.translation) > leap + explained;
        let mut hands = tools.holding.hands_on(self.carrier.id);
        let went_with_hand =
            hands.any(|hand| hand.follower.model.motion().jump == Some(Jump::Teleport));
        let teleported = !field.is_starting() && (has_leapt || went_with_hand);
        Some(Aim {
            start,
            end,
            teleported,
            mask: self.body.get_collision_mask(),
        })
    }
}

fn settings(pearl: &WhaliumPearl) -> FieldSettings {
    FieldSettings {
        region: Region::Ball(pearl.radius.get()),
        grab_offset: Vec3::ZERO,
        turns_cargo: false,
        push_from_center: true,
        push_speed: pearl.push_speed.get(),
        push_acceleration: pearl.push_acceleration.get(),
        pull_speed: pearl.pull_speed.get(),
        pull_time: pearl.pull_time.get(),
        release_delay: pearl.release_delay.get(),
        max_cargo_mass: pearl.max_cargo_mass.get(),
        max_cargo_count: pearl.max_cargo_count.get() as usize,
        max_lift: 0.0,
        world_scale: world_scale(),
    }
}
