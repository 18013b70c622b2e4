//! A field on a thrown body, which can hang in the air and be called back.

use glam::{Mat3, Vec3};
use godot::classes::physics_server_3d::BodyMode;
use godot::prelude::*;
use heft_core::field::{FieldMode, FieldSettings};
use heft_core::math::Velocity;
use heft_core::tracking::{Jump, JumpThreshold};

use super::carrier::{Aim, Carrier};
use super::footing;
use super::homing::Homing;
use super::query::FieldQuery;
use crate::engine::{self, Placement, server, xr};
use crate::systems::holding::Holding;
use crate::world::{BodyHandle, Controller, Event, Override, World};

/// The metadata by which a pearl that is packed in the air loads there.
const SUSPENDED_KEY: &str = "_heft_suspended";

#[derive(Clone, Copy)]
pub struct PearlProfile {
    pub enabled: bool,
    pub settings: FieldSettings,
    /// Zero is never.
    pub suspend_after: f32,
}

enum PearlState {
    Free,
    Thrown { seconds: f32 },
    Suspended,
    Recalled(Box<Homing>),
}

pub struct Pearl {
    pub carrier: Carrier,
    pub(super) profile: PearlProfile,
    /// `None` outside the tree.
    body: Option<BodyHandle>,
    state: PearlState,
    /// Whether a recall has let it pass through the player.
    is_passing: bool,
    /// How far it was expected to go in the last tick.
    last_travel: f32,
}

impl Pearl {
    pub(super) fn new(id: InstanceId, profile: PearlProfile) -> Self {
        let mut carrier = Carrier::new(id);
        carrier.companions.extend(engine::node(id));
        Self {
            carrier,
            profile,
            body: None,
            state: PearlState::Free,
            is_passing: false,
            last_travel: 0.0,
        }
    }

    pub fn is_suspended(&self) -> bool {
        matches!(self.state, PearlState::Suspended)
    }

    pub fn suspend(&mut self, world: &mut World) {
        self.state = PearlState::Suspended;
        self.mark_suspended(true);
        self.set_velocity(Vec3::ZERO);
        self.take_control(world);
    }

    /// Ends a suspension, a recall, or the wait for `suspend_after`.
    pub fn resume(&mut self, world: &mut World) {
        self.mark_suspended(false);
        self.state = PearlState::Free;
        self.body
            .inspect(|body| world.bodies.give_up_control(*body, Controller::Pearl));
    }

    pub fn launch(&mut self, velocity: Vec3, world: &mut World) {
        self.begin_flight(world);
        self.set_velocity(velocity);
    }

    pub fn recall(&mut self, target: InstanceId, world: &mut World) {
        self.resume(world);
        self.state = PearlState::Recalled(Box::new(Homing::new(target)));
        self.take_control(world);
    }

    pub fn begin_flight(&mut self, world: &mut World) {
        self.resume(world);
        self.state = PearlState::Thrown { seconds: 0.0 };
    }

    pub(super) fn is_in_tree(&self) -> bool {
        self.body.is_some()
    }

    pub(super) fn enter(&mut self, world: &mut World) {
        self.body = world.bodies.find(self.carrier.id);
        if engine::node::<Node>(self.carrier.id).is_some_and(|node| node.has_meta(SUSPENDED_KEY)) {
            self.state = PearlState::Suspended;
        }
        self.take_control(world);
    }

    pub(super) fn leave(&mut self, world: &mut World) {
        self.carrier.set_mode(FieldMode::Off, world);
        self.stop_passing(world);
        self.body
            .take()
            .inspect(|body| world.bodies.give_up_control(*body, Controller::Pearl));
    }

    pub(super) fn stop_passing(&mut self, world: &mut World) {
        if std::mem::take(&mut self.is_passing) {
            world.let_go(self.carrier.id);
        }
    }

    /// Moves the pearl itself.
    pub(super) fn fly(&mut self, world: &mut World) -> Option<()> {
        if !matches!(self.state, PearlState::Recalled(_)) {
            self.stop_passing(world);
        }
        let body = self
            .body
            .filter(|_| !matches!(self.state, PearlState::Free))?;
        world.bodies.node(body).filter(|node| node.can_process())?;
        let wait = self.profile.suspend_after;
        // A field that catches it ends the throw, as a hand does.
        let is_caught = matches!(world.bodies.controller(body.id), Controller::Field(_));
        match &mut self.state {
            PearlState::Free | PearlState::Suspended => self.take_control(world),
            PearlState::Thrown { .. } if wait == 0.0 || is_caught => self.state = PearlState::Free,
            PearlState::Thrown { seconds } if *seconds < wait => *seconds += world.dt(),
            PearlState::Thrown { .. } => self.suspend(world),
            PearlState::Recalled(homing) => {
                let target = homing.target;
                self.is_passing = true;
                match homing.fly(body, world) {
                    Some(true) => {
                        self.suspend(world);
                        world.events.push(target, Event::Offer(body.id));
                        world.events.push(body.id, Event::Recalled);
                    }
                    Some(false) => {}
                    None => self.resume(world),
                }
            }
        }
        Some(())
    }

    pub(super) fn submit(
        &mut self,
        query: &mut FieldQuery,
        holding: &Holding,
        world: &mut World,
    ) -> Option<()> {
        let body = self
            .body
            .filter(|_| self.carrier.field.mode() != FieldMode::Off)?;
        self.carrier.space = engine::space_of(world.bodies.node(body)?);
        let Some(aim) = self.aim(body, holding, world) else {
            self.carrier.set_mode(FieldMode::Off, world);
            return None;
        };
        self.carrier.field.settings = self
            .profile
            .settings
            .scaled(Mat3::IDENTITY, xr::world_scale());
        self.follow_holder(holding, world);
        self.carrier.submit(&aim, query, holding, world);
        Some(())
    }

    pub(super) fn draw(&mut self, world: &mut World) -> Option<()> {
        let node = world
            .bodies
            .node(self.body.filter(|_| !self.carrier.field.cargo.is_empty())?)?;
        // The engine's interpolated pose is from before a hand put it where it is drawn.
        let drawn = engine::drawn_transform(node, node.is_physics_interpolated_and_enabled());
        self.carrier.draw(&Placement::of(drawn)?.pose, world)
    }

    fn mark_suspended(&self, is_suspended: bool) {
        // Null takes the entry away.
        if let Some(mut node) = engine::node::<Node>(self.carrier.id) {
            node.set_meta(
                SUSPENDED_KEY,
                &if is_suspended {
                    true.to_variant()
                } else {
                    Variant::nil()
                },
            );
        }
    }

    fn set_velocity(&self, velocity: Vec3) {
        if let Some(node) = engine::node(self.carrier.id) {
            server::set_velocity(&node, Velocity::new(velocity, Vec3::ZERO));
        }
    }

    /// Takes the body if its state calls for that.
    fn take_control(&self, world: &mut World) {
        if matches!(self.state, PearlState::Suspended | PearlState::Recalled(_))
            && let Some(body) = self.body
            && world.bodies.take_control(body, Controller::Pearl)
            && self.is_suspended()
        {
            world.bodies.borrow(body, Override::Mode(BodyMode::STATIC));
        }
    }

    /// In a hand it follows a glove's rules about the player.
    fn follow_holder(&mut self, holding: &Holding, world: &mut World) {
        let carrier = &mut self.carrier;
        let Some(hand) = holding.hands_on(carrier.id).next() else {
            carrier.wearer = carrier.id;
            carrier.companions.truncate(1);
            return carrier.footing.clear();
        };
        if carrier.wearer != hand.id() {
            carrier.companions.truncate(1);
            carrier
                .companions
                .extend(hand.tracker.player_bodies(&world.rigs));
            for claim in carrier.claims.values() {
                world.pass_through(claim.body, &carrier.companions);
            }
        }
        footing::update(carrier, &hand.tracker, world);
    }

    fn aim(&mut self, body: BodyHandle, holding: &Holding, world: &World) -> Option<Aim> {
        let node = world.bodies.node(body).filter(|node| node.can_process())?;
        let (start, end, threshold) = if self.is_suspended() || node.is_freeze_enabled() {
            let pose = Placement::of_node(node)?.pose;
            (pose, pose, JumpThreshold::SCRIPTED)
        } else {
            let rigid = world.read(body)?;
            let start = rigid.placement.pose;
            (
                start,
                rigid.velocity.advance(&start, rigid.center, world.dt()),
                JumpThreshold::DRIVEN_BODY,
            )
        };
        let travel = start.translation.distance(end.translation);
        let explained = travel + std::mem::replace(&mut self.last_travel, travel);
        let field = &self.carrier.field;
        let has_jumped = threshold.is_exceeded_by(
            field.owner().translation.distance(start.translation),
            explained,
        );
        let went_with_hand = (holding.hands_on(body.id))
            .any(|hand| hand.tracker.model.motion().jump == Some(Jump::Teleport));
        let teleported = !field.is_starting() && (has_jumped || went_with_hand);
        Some(Aim {
            start,
            end,
            teleported,
            mask: node.get_collision_mask(),
        })
    }
}
