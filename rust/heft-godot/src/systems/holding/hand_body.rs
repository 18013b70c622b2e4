//! An empty hand as a body. It is held by its own hand, on the same drive as anything else.

use godot::classes::PhysicsBody3D;
use godot::classes::physics_server_3d::BodyMode;
use godot::prelude::*;
use heft_core::dynamics::Material;
use heft_core::grip::{Coupling, HoldSettings};
use heft_core::math::{Pose, Velocity};

use super::hand::Hand;
use super::hold::{Hold, Holder};
use super::{Holding, drive, jumps};
use crate::engine::{self, Borrowed, Placement, Rigid, Search, server};
use crate::systems::endurance::EnergyPools;
use crate::world::{BodyHandle, Controller, GrabProfile, Override, World};

/// Skin slides on a table more readily than Godot's default surface does.
const SKIN: Material = Material {
    friction: 0.6,
    bounce: 0.0,
};
/// It passes through what it has let go for at least this long, so that following through spoils no throw.
const FOLLOW_THROUGH_SECONDS: f32 = 0.3;
/// A player's hand that is snagged this far off for this long comes back, if the real one is in the clear.
const SNAGGED: (f32, f32) = (0.15, 0.6);

pub struct HandBodyProfile {
    pub enabled: bool,
    pub return_distance: f32,
}

pub struct HandBody {
    pub(super) body: BodyHandle,
    pub(super) hand: InstanceId,
    /// `None` while it is only shown, and touches nothing.
    pub(super) hold: Option<Hold>,
    profile: HandBodyProfile,
    /// In its hand's space. It is read in its first tick.
    rest: Option<Transform3D>,
    /// All that its hand last held, and for how much longer it passes through that.
    last_held: (Vec<BodyHandle>, f32),
    seconds_snagged: f32,
    was_tracked: bool,
}

impl Holding {
    pub fn add_hand_body(&mut self, id: InstanceId, profile: HandBodyProfile, world: &mut World) {
        let hand = engine::node::<Node>(id)
            .and_then(|node| node.get_parent())
            .map(|parent| parent.instance_id());
        if let Some((body, hand)) = world
            .bodies
            .enter(id)
            .zip(hand.filter(|hand| self.hand(*hand).is_some()))
        {
            world.bodies.take_control(body, Controller::Hand);
            world
                .bodies
                .get_mut(body)
                .into_iter()
                .for_each(|record| record.striker = Some(id));
            let mut own = HandBody {
                body,
                hand,
                hold: None,
                profile,
                rest: None,
                last_held: Default::default(),
                seconds_snagged: 0.0,
                was_tracked: true,
            };
            own.park(true, world);
            self.bodies.push(own);
        }
    }

    pub fn update_hand_body(&mut self, id: InstanceId, profile: HandBodyProfile, _: &mut World) {
        if let Some(own) = self.bodies.iter_mut().find(|own| own.body.id == id) {
            own.profile = profile;
        }
    }

    pub fn remove_hand_body(&mut self, id: InstanceId, world: &mut World) {
        for own in self.bodies.extract_if(.., |own| own.body.id == id) {
            world.bodies.give_up_control(own.body, Controller::Hand);
            world.bodies.give_back(own.body, |_| true);
            world.bodies.retire(id);
            engine::node::<Node3D>(id)
                .into_iter()
                .for_each(|mut node| Borrowed::Transform.restore(&mut node));
            self.hands
                .iter_mut()
                .filter(|hand| hand.id() == own.hand)
                .for_each(|hand| hand.stopped_at = None);
        }
    }

    /// The hold of a hand on its own body, while that is solid.
    pub(super) fn body_hold(&self, hand: InstanceId) -> Option<&Hold> {
        self.bodies
            .iter()
            .find(|own| own.hand == hand)?
            .hold
            .as_ref()
    }

    /// Call in every tick, after the hands have taken and let go.
    pub fn switch_hand_bodies(&mut self, world: &mut World) {
        for own in &mut self.bodies {
            let Some(hand) = self.hands.iter_mut().find(|hand| hand.id() == own.hand) else {
                continue;
            };
            if let Some(hold) = self
                .holds
                .iter()
                .find(|hold| Some(hold.body.id) == hand.held)
            {
                own.last_held = (Vec::new(), FOLLOW_THROUGH_SECONDS);
                world.list_whole(hold.body, &mut own.last_held.0);
            }
            own.read_rest(world);
            own.follow_regained_tracking(hand, world);
            let is_wanted = own.profile.enabled
                && hand.is_empty()
                && hand.is_able(world.paused)
                && world
                    .bodies
                    .node(own.body)
                    .is_some_and(|node| !node.is_freeze_enabled());
            if !is_wanted || !world.is_stepping() {
                // In a pause it keeps its layers, for the buttons of a menu.
                own.park(!is_wanted, world);
                hand.stopped_at = None;
            } else if own.hold.is_none() {
                own.make_solid(hand, world);
            }
        }
    }

    pub(super) fn submit_hand_bodies(&mut self, world: &mut World) {
        for own in &mut self.bodies {
            self.hands
                .iter()
                .find(|hand| hand.id() == own.hand)
                .and_then(|hand| own.submit(hand, world));
        }
    }

    pub(super) fn review_hand_bodies(&mut self, endurance: &mut EnergyPools, world: &mut World) {
        for own in &mut self.bodies {
            self.hands
                .iter_mut()
                .find(|hand| hand.id() == own.hand)
                .and_then(|hand| own.review(hand, endurance, world));
        }
    }
}

impl HandBody {
    /// Where it is for a hand at `pose`.
    pub(super) fn placement_at(&self, pose: &Pose) -> Option<Placement> {
        let hand = Placement::of_node(&*engine::node::<Node3D>(self.hand)?)?;
        Placement::of(hand.at(*pose).transform() * self.rest?)
    }

    fn read_rest(&mut self, world: &World) {
        if let Some(mut node) = world
            .bodies
            .node(self.body)
            .filter(|_| self.rest.is_none())
            .cloned()
        {
            Borrowed::Transform.remember(&mut node);
            self.rest = Some(node.get_transform());
        }
    }

    /// A hand that is found far from where it was lost starts again there. Catching up would be a punch.
    fn follow_regained_tracking(&mut self, hand: &mut Hand, world: &mut World) {
        let model = &hand.tracker.model;
        let is_regained =
            !std::mem::replace(&mut self.was_tracked, model.is_tracked()) && model.is_tracked();
        let is_far = |hold: &Hold| {
            let own = hold.state.pose * hold.state.grasp.offsets()[0];
            own.translation.distance(model.motion().start.translation)
                > SNAGGED.0 * model.world_scale()
        };
        if is_regained && self.hold.as_ref().is_some_and(is_far) {
            self.park(true, world);
            hand.shown.in_hand = Pose::IDENTITY;
        }
    }

    fn park(&mut self, is_intangible: bool, world: &mut World) {
        self.hold = None;
        let Some(record) = world.bodies.get_mut(self.body) else {
            return;
        };
        if !record.overrides.has(Override::Mode(BodyMode::STATIC)) {
            record.overrides.set(Override::Mode(BodyMode::STATIC));
        }
        match is_intangible {
            true => record.overrides.set(Override::NoCollision),
            false => record
                .overrides
                .clear(|borrowed| *borrowed == Override::NoCollision),
        }
    }

    fn make_solid(&mut self, hand: &Hand, world: &mut World) -> Option<()> {
        let (own, mut player) = (
            hand.tracker.node.get()?,
            hand.tracker.player_bodies(&world.rigs),
        );
        let on_rig = hand
            .tracker
            .rig()
            .unwrap_or(own)
            .find_children_ex("*")
            .type_("RigidBody3D")
            .owned(false)
            .done();
        let is_worn = |body: &Gd<PhysicsBody3D>| {
            engine::Movable::of(body.instance_id()).is_some_and(|body| body.is_frozen())
        };
        player.extend(
            on_rig
                .iter_shared()
                .filter_map(|body| body.try_cast().ok())
                .filter(is_worn),
        );
        world.pass_through(self.body, &player);
        for held in self
            .last_held
            .0
            .iter()
            .filter(|held| world.bodies.get(**held).is_some())
            .copied()
            .collect::<Vec<_>>()
        {
            world.join(self.body, held.rid, Some(held.id));
        }
        // It starts from the grip that it was shown on, which a wall may have kept from the real hand.
        let start = hand.tracker.model.motion().start;
        let reach = self.profile.return_distance * hand.tracker.model.world_scale();
        let shown = Some(hand.shown.in_hand).filter(|shown| shown.translation.length() < reach);
        let wanted = self.placement_at(&(start * shown.unwrap_or(Pose::IDENTITY)))?;
        let (collider, mask) = (
            world.collider(self.body, wanted.stretch)?,
            world.bodies.node(self.body)?.get_collision_mask(),
        );
        let neck = world
            .player_of(hand.tracker.rig_id())
            .map(|player| player.neck.with_y(start.translation.y));
        let search = Search::bodies(server::space(self.body.rid), mask, &[]);
        let placement = wanted.at(world
            .find_free_pose(search, self.body.id, &collider, &wanted.pose, neck)
            .unwrap_or(wanted.pose));
        let record = world.bodies.get_mut(self.body)?;
        record
            .overrides
            .clear(|borrowed| borrowed.is_mode() || *borrowed == Override::NoCollision);
        record.detach_from_parent();
        record.show(&placement)?;
        server::set_transform(self.body.rid, placement.transform());
        Rigid::teleport(self.body.rid, &placement, Velocity::ZERO);
        let settings = HoldSettings {
            coupling: Coupling::Velocity,
            break_distance: self.profile.return_distance,
            throw_scale: 1.0,
        };
        let profile = GrabProfile {
            material: Some(SKIN),
            show_ghost: true,
            ..GrabProfile::new(self.body.id, settings)
        };
        let mut hold = Hold::new(
            self.body,
            world.bodies.movable(self.body)?,
            profile,
            placement,
        );
        hold.state
            .grasp
            .add(&start, &self.placement_at(&start)?.pose, None);
        hold.holders.push(Holder::new(self.hand, None));
        self.hold = Some(hold);
        Some(())
    }

    fn submit(&mut self, hand: &Hand, world: &mut World) -> Option<()> {
        let hold = self.hold.as_mut()?;
        hold.state.settings.break_distance =
            self.profile.return_distance * hand.tracker.model.world_scale();
        hold.state.jump = hand.tracker.model.motion().jump;
        world.bodies.get_mut(self.body)?.detach_from_parent();
        jumps::follow_jump(hold, &[hand; 2], f32::MAX, &mut Vec::new(), world);
        if drive::drive(hold, &[hand; 2], world) == Some(false) {
            self.park(true, world);
        }
        self.last_held.1 -= world.dt();
        if self.last_held.1 < 0.0 && !std::mem::take(&mut self.last_held.0).is_empty() {
            world.part(self.body, None);
        }
        Some(())
    }

    fn review(
        &mut self,
        hand: &mut Hand,
        endurance: &mut EnergyPools,
        world: &mut World,
    ) -> Option<()> {
        let (hold, end) = (self.hold.as_mut()?, hand.tracker.model.motion().end);
        drive::review(hold, &[hand], endurance, world);
        let (is_far, pose) = (
            hold.state.slipping_hand(&[end; 2], world.dt()).is_some(),
            hold.state.pose * hold.state.grasp.offsets()[0],
        );
        let (gap, is_touching) = (
            pose.translation.distance(end.translation),
            hold.state.is_touching(),
        );
        hand.stopped_at = is_touching.then_some(pose);
        let is_snagged = gap > SNAGGED.0 * hand.tracker.model.world_scale()
            && world.player_of(hand.tracker.rig_id()).is_some();
        self.seconds_snagged = if is_snagged {
            self.seconds_snagged + world.dt()
        } else {
            0.0
        };
        if (is_far || self.seconds_snagged > SNAGGED.1)
            && world.crossing_at(end.translation).is_none()
        {
            self.seconds_snagged = 0.0;
            let (wanted, collider) = (
                self.placement_at(&end)?,
                world
                    .solver
                    .body(self.hold.as_ref()?.key?)?
                    .collider
                    .clone(),
            );
            let search = Search::bodies(
                server::space(self.body.rid),
                world.bodies.node(self.body)?.get_collision_mask(),
                &[],
            );
            world
                .find_free_pose(search, self.body.id, &collider, &wanted.pose, None)
                .filter(|free| *free == wanted.pose)?;
            self.park(true, world);
            hand.shown = Default::default();
        }
        Some(())
    }
}
