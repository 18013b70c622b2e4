//! One mechanism's tick: put it on its path, submit it, and tell the game what became of it.

use godot::prelude::*;
use heft_core::dynamics::MAX_SPIN;
use heft_core::grip::Pulse;
use heft_core::math::{Pose, Velocity, rotate_tensor};
use heft_core::mechanism::{
    Anchor, ArrivalDetector, GrippingHand, Grips, Guide, Mechanism, MechanismSettings,
    MountedGrasp, WrittenVelocity, is_calm,
};

use super::MechanismProfile;

use super::housing::Housing;
use super::mount::Mount;
use super::sleep::Sleep;
use crate::engine::{Rigid, server};
use crate::systems::holding::Holding;
use crate::world::{BodyHandle, Event, Events, SolverKey, World};

/// A light click, short enough that those of a spun wheel stay apart.
const DETENT_PULSE: Pulse = Pulse::new(0.3, 0.015);
/// A knock, which cannot be taken for a detent.
const LIMIT_PULSE: Pulse = Pulse::new(0.6, 0.04);

pub(super) struct MechanismBody {
    pub body: BodyHandle,
    pub profile: MechanismProfile,
    pub is_awake: bool,
    /// Whether its profile has changed.
    pub is_stale: bool,
    /// Where the game has put the node since it was last mounted.
    pub moved_to: Option<Transform3D>,
    pub housing: Housing,
    pub grips: Grips,
    pub sleep: Sleep,
    pub grasp: MountedGrasp,
    /// Whether it is a joint in this tick's solve.
    pub is_jointed: bool,
    /// Whether the game has set its value since the last solve.
    pub was_put: bool,

    /// As the node had it. The one in `settings` is as the mount lays it.
    own_guide: Guide,
    settings: MechanismSettings,
    pub mechanism: Mechanism,
    arrivals: ArrivalDetector,
    pub mount: Mount,
    /// What lasts from submitting the body until it is solved.
    pub step: Option<(Rigid, Anchor)>,
    pub key: Option<SolverKey>,
    written: WrittenVelocity,
    published: f32,
}

impl MechanismBody {
    pub fn new(body: BodyHandle, profile: MechanismProfile, world: &World) -> Option<Self> {
        let (node, mut settings) = (world.bodies.node(body)?, profile.settings);
        let own_guide = settings.guide;
        let mount = Mount::new(
            node,
            node.get_transform(),
            (own_guide, profile.shown_value.get()),
            &world.clock,
        )?;
        settings.guide = mount.lay(own_guide);
        let mut mechanism = Mechanism::default();
        mechanism.put(settings.within_limits((profile.value.get() as f32).into()));
        let published = mechanism.value as f32;
        profile.value.set(published.into());
        Some(Self {
            body,
            profile,
            is_awake: true,
            is_stale: false,
            moved_to: None,
            housing: Housing::default(),
            grips: Grips::default(),
            sleep: Sleep::default(),
            grasp: MountedGrasp::default(),
            is_jointed: false,
            was_put: false,
            arrivals: ArrivalDetector::new(&settings, mechanism.value),
            own_guide,
            settings,
            mechanism,
            mount,
            step: None,
            key: None,
            written: WrittenVelocity::default(),
            published,
        })
    }

    pub fn observe(&mut self, world: &mut World) -> Option<()> {
        self.apply_changes(world)?;
        self.mount.observe(&world.clock);
        Some(())
    }

    pub fn submit(&mut self, holding: &Holding, world: &mut World) -> Option<()> {
        let (guide, dt) = (self.settings.guide, world.dt());
        let mut node = world.bodies.node(self.body)?.clone();
        let anchor = self.mount.anchor(dt);
        self.housing
            .exempt(self.body, &self.mount.placement()?, &self.settings, world);
        // A parent's move must reach the server first, or it would undo what is written here.
        node.force_update_transform();
        let is_frozen = world.bodies.node(self.body)?.is_freeze_enabled();
        let Some(mut rigid) = world.read(self.body).filter(|_| !is_frozen) else {
            return self.park(world);
        };
        let settings = MechanismSettings {
            locked: self.settings.locked || !node.can_process(),
            ..self.settings
        };
        self.mechanism
            .set_tempo(holding.hold_on(self.body.id).map(|_| world.clock.tempo()));
        if world.assemblies.of(self.body.id).is_some() {
            return self.submit_jointed(rigid, &settings, anchor, holding, world);
        }
        (self.is_jointed, self.was_put, self.grasp) = Default::default();
        let pose = self.mechanism.pose(&guide, &anchor.start);
        rigid.place(pose, world.physics.threaded);

        let (hands, at) = (
            gripping_hands(self.body.id, holding),
            (&guide, self.mechanism.value),
        );
        let target = self.grips.pull(hands, at, &anchor, &world.clock);

        let key = world.stage(self.body, &rigid)?;
        let body = world.solver.staged(key);
        let forced = rigid.constant_acceleration();
        let change = (self.written).external_change(rigid.velocity, forced, rigid.gravity, dt);
        self.mechanism.absorb(&guide, body, &change);
        body.mass.inertia = rotate_tensor(
            body.mass.inertia,
            pose.rotation * body.pose.rotation.inverse(),
        );
        body.pose = pose;
        // A player starts and stops at once, which would rack the slide of a holstered pistol.
        if self.mount.has_inertia() && !world.seats.intangible().contains(&self.body) {
            self.mechanism.feel_anchor(&guide, &anchor, body, dt);
        }
        self.mechanism
            .prepare(&settings, &anchor, &target, body, dt);
        (self.step, self.key) = (Some((rigid, anchor)), Some(key));
        Some(())
    }

    pub fn review(&mut self, holding: &Holding, world: &mut World) -> Option<()> {
        let ((mut rigid, anchor), key, dt) = (self.step.take()?, self.key?, world.dt());
        let body = world.bodies.get(self.body).and(world.solver.body(key))?;
        let velocity = if self.is_jointed {
            self.mechanism.advance_at(
                &self.settings,
                world.solver.travel(self.body.id).unwrap_or(0.0) / dt,
                dt,
            );
            rigid.follow(body, dt, world.physics.threaded)
        } else {
            self.mechanism.advance(&self.settings, &body.velocity, dt);
            let end = self.mechanism.pose(&self.settings.guide, &anchor.end);
            let velocity = Velocity::between(&body.pose, &end, rigid.center, dt);
            // What the engine would cap must not read back as a blow. The next tick places it anyway.
            let velocity = velocity * (0.9 * MAX_SPIN / velocity.angular.length()).min(1.0);
            rigid.write(velocity, dt);
            velocity
        };
        self.written = WrittenVelocity::new(velocity, rigid.gravity, dt);
        let is_still = !self.is_jointed
            && self.mechanism.is_at_rest()
            && anchor.start == anchor.end
            && self.grips.is_empty()
            && is_calm(body, world.solver.scene(key)?, dt);
        self.show(self.mechanism.value, world);
        if let Some(pulse) = self.publish(&mut world.events) {
            holding.pulse_hands(self.body.id, pulse, &mut world.events);
        }
        if self.sleep.step(is_still, world) {
            self.sleep.begin(
                self.body,
                key,
                (&self.settings, self.mechanism.value),
                world,
            )?;
            (self.is_awake, self.written) = Default::default();
        }
        Some(())
    }

    /// Carries it on from the last tick to this frame, unless that would touch something.
    pub fn draw(&mut self, world: &mut World) -> Option<()> {
        self.apply_changes(world)?;
        let (guide, value, World { solver, clock, .. }) =
            (self.settings.guide, self.mechanism.value, &mut *world);
        let ahead =
            (self.settings).within_limits(value + f64::from(self.mechanism.rate * clock.lead()));
        let is_clear = |key| {
            let wanted: Pose = solver.body(key)?.end_pose(clock.dt()) * guide.offset(ahead - value);
            Some(solver.draw_towards(key, wanted, 0.0)? == wanted)
        };
        let leads = ahead != value && self.key.and_then(is_clear) == Some(true);
        self.show(if leads { ahead } else { value }, world)
    }

    /// Acts on what the game has done to the node since this was last called.
    fn apply_changes(&mut self, world: &mut World) -> Option<()> {
        let node = world.bodies.node(self.body)?;
        let (old_guide, old_own_guide) = (self.settings.guide, self.own_guide);
        if std::mem::take(&mut self.is_stale) {
            self.settings = self.profile.settings;
            self.own_guide = self.settings.guide;
            let value = self.profile.value.get() as f32;
            if value != self.published {
                self.mechanism.put(value.into());
                self.was_put = true;
            }
            self.mechanism.value = self.settings.within_limits(self.mechanism.value);
            self.sleep.stir();
            self.publish(&mut world.events);
        }
        let shown = (old_own_guide, self.profile.shown_value.get());
        if let Some(mount) =
            (self.moved_to.take()).and_then(|local| Mount::new(node, local, shown, &world.clock))
        {
            self.mount = mount;
            self.sleep.stir();
            self.housing.forget(self.body, world);
        }
        self.settings.guide = self.mount.lay(self.own_guide);
        if old_guide != self.settings.guide {
            self.grips = Grips::default();
            self.housing.forget(self.body, world);
        }
        Some(())
    }

    /// Frozen, or out of the simulation: it stays on its path as any node would.
    fn park(&mut self, world: &mut World) -> Option<()> {
        self.mechanism.put(self.mechanism.value);
        (self.is_awake, self.written) = Default::default();
        let rest = self.mount.placement()?;
        let pose = self.mechanism.pose(&self.settings.guide, &rest.pose);
        server::set_transform(self.body.rid, rest.at(pose).transform());
        self.show(self.mechanism.value, world)
    }

    fn show(&mut self, value: f64, world: &mut World) -> Option<()> {
        let mut node = world.bodies.node(self.body)?.clone();
        node.force_update_transform();
        let record = world.bodies.get_mut(self.body)?;
        let rest = self.mount.placement()?;
        // The notification is how the game's moves are told from these.
        node.set_notify_local_transform(false);
        record.show(&rest.at(rest.pose * self.settings.guide.offset(value)));
        node.set_notify_local_transform(true);
        self.profile.shown_value.set(value);
        Some(())
    }

    /// Signals the value and what it has arrived at. Returns the pulse for the hands, if any.
    fn publish(&mut self, events: &mut Events) -> Option<Pulse> {
        let (id, value) = (self.body.id, self.mechanism.value as f32);
        self.profile.value.set(value.into());
        if std::mem::replace(&mut self.published, value) != value {
            events.push(id, Event::ValueChanged(value));
        }
        let arrivals = self.arrivals.pass(&self.settings, self.mechanism.value);
        let mut pulse = None;
        for index in arrivals.notches() {
            events.push(id, Event::DetentReached(index));
            pulse = Some(DETENT_PULSE);
        }
        if let Some(is_upper) = arrivals.limit {
            events.push(id, Event::LimitReached(is_upper));
            pulse = Some(LIMIT_PULSE);
        }
        pulse
    }
}

pub(super) fn gripping_hands(
    body: InstanceId,
    holding: &Holding,
) -> impl Iterator<Item = GrippingHand<'_>> + Clone {
    let offsets = holding.hold_on(body).map(|hold| hold.state.grasp.offsets());
    let hands = holding.hands_on(body).zip(offsets.into_iter().flatten());
    hands.map(|(hand, offset)| GrippingHand {
        id: hand.id().to_i64(),
        model: &hand.tracker.model,
        strength: hand.profile.strength,
        offset: offset.translation,
    })
}
