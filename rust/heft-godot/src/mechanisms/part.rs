//! One mechanism's tick: put it on its path, submit it, and tell the game what became of it.

use godot::classes::physics_server_3d::BodyState;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use heft_core::math::{Pose, Velocity, rotate_tensor};
use heft_core::mechanism::{Anchor, ArrivalDetector, Guide, Mechanism, MechanismSettings};
use heft_core::tracking::Clock;

use super::grips::Grips;
use super::housing::Housing;
use super::mount::Mount;
use super::node::MechanismNode;
use super::sleep;
use crate::departures::has_left;
use crate::engine::{Movers, Physics, Puppet, Rigid, Ticket, space_of};
use crate::holding::Holding;
use crate::runtime::signals::{self, Arg};
use crate::standstill;

const SECONDS_TO_SLEEP: f32 = 0.25;
/// Amplitudes and seconds.
const DETENT_PULSE: (f32, f32) = (0.3, 0.015);
const LIMIT_PULSE: (f32, f32) = (0.6, 0.04);

/// What lasts from submitting the body until it is solved.
struct Step {
    rigid: Rigid,
    anchor: Anchor,
}

pub(super) struct Part {
    pub id: InstanceId,
    pub rid: Rid,
    pub is_awake: bool,
    /// Whether its settings are to be read again.
    pub is_stale: bool,
    node: MechanismNode,
    body: Gd<RigidBody3D>,
    /// As the node has it. The one in `settings` is as the mount lays it.
    own_guide: Guide,
    settings: MechanismSettings,
    mechanism: Mechanism,
    marks: ArrivalDetector,
    mount: Mount,
    /// Where the game has put the node since it was last mounted.
    moved_to: Option<Transform3D>,
    housing: Option<Housing>,
    puppet: Puppet,
    pub grips: Grips,
    step: Option<Step>,
    ticket: Option<Ticket>,
    /// What the engine was last told to move it at, less the gravity that this allowed for, since a
    /// new body has none until its first step. `None` if it was left to itself.
    given: Option<Velocity>,
    published: f32,
    pub seconds_still: f32,
    /// Awake, since it last put its neighbours to sleep.
    seconds_since_settling: f32,
}

impl Part {
    pub fn new(mut node: MechanismNode, clock: &Clock) -> Option<Self> {
        let body = node.body().filter(|body| body.is_inside_tree())?;
        let (id, mut settings) = (body.instance_id(), node.settings());
        let own_guide = settings.guide;
        let shown = (own_guide, node.shown_value());
        let mount = Mount::new(&body, body.get_transform(), shown, clock)?;
        settings.guide = mount.lay(own_guide);
        let mut mechanism = Mechanism::default();
        mechanism.put(settings.within_limits(node.value().into()));
        let published = mechanism.value as f32;
        node.put_value(published);
        Some(Self {
            id,
            rid: body.get_rid(),
            is_awake: true,
            is_stale: false,
            marks: ArrivalDetector::new(&settings, mechanism.value),
            puppet: Puppet::new(body.clone().upcast()),
            node,
            body,
            own_guide,
            settings,
            mechanism,
            mount,
            moved_to: None,
            housing: None,
            grips: Grips::new(id),
            step: None,
            ticket: None,
            given: None,
            published,
            seconds_still: 0.0,
            seconds_since_settling: 0.0,
        })
    }

    /// The game has moved the node, and its path goes with it.
    pub fn remount(&mut self, local: Transform3D) {
        self.moved_to = Some(local);
    }

    pub fn observe(&mut self, clock: &Clock) {
        self.take_orders(clock);
        self.mount.observe(clock);
        if standstill::is_coming(clock) {
            standstill::cancel_weight(&self.body);
        }
    }

    pub fn submit(
        &mut self,
        holding: &Holding,
        movers: &mut Movers,
        physics: &mut Physics,
        clock: &Clock,
    ) {
        let dt = clock.dt();
        let (guide, rid) = (self.settings.guide, self.rid);
        let anchor = self.mount.anchor(dt);
        let Some(rest) = self.mount.placement() else {
            return;
        };
        let housing = self
            .housing
            .get_or_insert_with(|| Housing::find(&self.body, &rest, &self.settings, physics));
        // A parent's move must reach the server first, or it would undo what is written here.
        self.body.force_update_transform();
        if has_left(self.id) {
            return;
        }
        let Some(mut rigid) = Rigid::read(rid).filter(|_| !self.body.is_freeze_enabled()) else {
            self.mechanism.put(self.mechanism.value);
            self.given = None;
            return self.park();
        };
        let pose = self.mechanism.pose(&guide, &anchor.start);
        let placed = rigid.placement.at(pose).transform();
        if physics.threaded {
            // Its queue is behind the direct state.
            PhysicsServer3D::singleton().body_set_state(
                rid,
                BodyState::TRANSFORM,
                &placed.to_variant(),
            );
        }
        rigid.state.set_transform(placed);

        let (ticket, _) = movers.add(&self.body, space_of(&self.body));
        housing
            .members()
            .for_each(|member| movers.ignore(rid, member));
        let pull = self
            .grips
            .pull(holding, &guide, self.mechanism.value, &anchor, clock);
        let Some(body) = movers.staged(ticket) else {
            return;
        };
        rigid.describe(body, dt);
        physics.read_collider(
            &self.body.clone().upcast(),
            rigid.placement.stretch,
            &mut body.collider,
        );
        self.mechanism
            .absorb(&guide, body, &blow(&rigid, self.given, dt));
        body.mass.inertia = rotate_tensor(
            body.mass.inertia,
            pose.rotation * body.pose.rotation.inverse(),
        );
        body.pose = pose;
        let locked = self.settings.locked || !self.body.can_process();
        self.mechanism.prepare(
            &MechanismSettings {
                locked,
                ..self.settings
            },
            &anchor,
            &pull,
            body,
            dt,
        );
        (self.step, self.ticket) = (Some(Step { rigid, anchor }), Some(ticket));
    }

    pub fn review(&mut self, holding: &Holding, movers: &Movers, dt: f32) {
        let Some((Step { mut rigid, anchor }, ticket)) = self.step.take().zip(self.ticket) else {
            return;
        };
        let (Some(body), Some(scene)) = (movers.body(ticket), movers.scene(ticket)) else {
            return;
        };
        self.mechanism.advance(&self.settings, &body.velocity, dt);
        let end = self.mechanism.pose(&self.settings.guide, &anchor.end);
        let velocity = Velocity::between(&body.pose, &end, rigid.center, dt);
        rigid.write(velocity, dt);
        self.given = Some(velocity - fall(&rigid, dt));
        self.show(self.mechanism.value);
        if let Some((amplitude, seconds)) = self.publish() {
            holding
                .hands_on(self.id)
                .for_each(|hand| hand.pulse(amplitude, seconds));
        }

        let is_still = self.mechanism.is_at_rest()
            && anchor.start == anchor.end
            && self.grips.is_empty()
            && sleep::is_calm(body, scene, dt);
        self.seconds_still = if is_still {
            self.seconds_still + dt
        } else {
            0.0
        };
        self.seconds_since_settling += dt;
        if self.seconds_still >= SECONDS_TO_SLEEP && self.body.is_able_to_sleep() {
            // One that a gentle force has woken needs time to gather speed.
            if self.seconds_since_settling >= SECONDS_TO_SLEEP {
                self.seconds_since_settling = 0.0;
                sleep::settle_neighbours(body, scene, movers);
            }
            sleep::put_to_sleep(&mut self.body);
            (self.is_awake, self.given) = (false, None);
        }
    }

    /// Carries it on from the last tick to this frame, unless that would touch something.
    pub fn draw(&mut self, movers: &mut Movers, clock: &Clock) {
        self.take_orders(clock);
        let (guide, value) = (self.settings.guide, self.mechanism.value);
        let ahead = self
            .settings
            .within_limits(value + f64::from(self.mechanism.rate * clock.lead()));
        let is_clear = |ticket| {
            let wanted: Pose =
                movers.body(ticket)?.end_pose(clock.dt()) * guide.offset(ahead - value);
            Some(movers.draw_towards(ticket, wanted, 0.0)? == wanted)
        };
        let leads = ahead != value && self.ticket.and_then(is_clear) == Some(true);
        self.show(if leads { ahead } else { value });
    }

    /// Acts on what the game has done to the node since this was last called.
    fn take_orders(&mut self, clock: &Clock) {
        let (old_guide, old_own_guide) = (self.settings.guide, self.own_guide);
        if std::mem::take(&mut self.is_stale) {
            self.settings = self.node.settings();
            self.own_guide = self.settings.guide;
            if self.node.value() != self.published {
                self.mechanism.put(self.node.value().into());
            }
            self.mechanism.value = self.settings.within_limits(self.mechanism.value);
            self.seconds_still = 0.0;
            self.publish();
        }
        let remount = |local| {
            let shown = (old_own_guide, self.node.shown_value());
            Mount::new(&self.body, local, shown, clock)
        };
        if let Some(mount) = self.moved_to.take().and_then(remount) {
            (self.mount, self.housing, self.seconds_still) = (mount, None, 0.0);
        }
        self.settings.guide = self.mount.lay(self.own_guide);
        if old_guide != self.settings.guide {
            (self.housing, self.grips) = (None, Grips::new(self.id));
        }
    }

    /// Frozen, or out of the simulation: it stays on its path as any node would.
    fn park(&mut self) {
        if let Some(rest) = self.mount.placement() {
            let placed = rest
                .at(self.mechanism.pose(&self.settings.guide, &rest.pose))
                .transform();
            PhysicsServer3D::singleton().body_set_state(
                self.rid,
                BodyState::TRANSFORM,
                &placed.to_variant(),
            );
            self.show(self.mechanism.value);
        }
        self.is_awake = false;
    }

    fn show(&mut self, value: f64) {
        self.body.force_update_transform();
        let Some(rest) = (!has_left(self.id))
            .then(|| self.mount.placement())
            .flatten()
        else {
            return;
        };
        self.body.set_notify_local_transform(false);
        self.puppet
            .show(&rest.at(rest.pose * self.settings.guide.offset(value)));
        self.body.set_notify_local_transform(true);
        self.node.put_shown_value(value);
    }

    /// Signals the value and what it has arrived at. Returns the pulse for the hands, if any.
    fn publish(&mut self) -> Option<(f32, f32)> {
        let value = self.mechanism.value as f32;
        self.node.put_value(value);
        if std::mem::replace(&mut self.published, value) != value {
            signals::emit(self.id, "value_changed", [Arg::value(value)]);
        }
        let arrivals = self.marks.pass(&self.settings, self.mechanism.value);
        let mut pulse = None;
        for index in arrivals.notches() {
            signals::emit(self.id, "detent_reached", [Arg::value(index)]);
            pulse = Some(DETENT_PULSE);
        }
        if let Some(is_upper) = arrivals.limit {
            signals::emit(self.id, "limit_reached", [Arg::value(is_upper)]);
            pulse = Some(LIMIT_PULSE);
        }
        pulse
    }
}

/// What the engine's contacts, and a game's impulses and forces, add to its velocity in a step.
fn blow(rigid: &Rigid, given: Option<Velocity>, dt: f32) -> Velocity {
    // A body that was woken may or may not have had a step of gravity since.
    let fall = fall(rigid, dt);
    let has_fallen = rigid.velocity.linear.distance(fall.linear) < rigid.velocity.linear.length();
    let unforced = if has_fallen { fall } else { Velocity::ZERO };
    rigid.velocity - given.map_or(unforced, |given| given + fall) + (rigid.acceleration * dt - fall)
}

fn fall(rigid: &Rigid, dt: f32) -> Velocity {
    Velocity::new(rigid.gravity * dt, glam::Vec3::ZERO)
}
