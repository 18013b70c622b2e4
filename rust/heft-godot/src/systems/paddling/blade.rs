//! A paddle's blade in the tree: finds how it moves, and passes its force to the board.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::{RigidBody3D, XrNode3D};
use godot::prelude::*;
use heft_core::geometry::Path;
use heft_core::grip::Pulse;
use heft_core::math::axis_scales;
use heft_core::paddling::{Blade, BladeEvents, BladeMotion, BladeSettings, sample_points};

use super::board::{FloatingBody, is_simulated};
use super::contact::{PaddleQuery, PaddleSensor, PaddleSweep};
use super::sample_view::SampleView;
use super::water::Waters;
use crate::engine::convert::pose;
use crate::engine::{self, Placement, Rigid, ancestors, space_of};
use crate::systems::holding::Holding;
use crate::world::{Event, Events, Tracker, World};

/// Longer than any frame, so that the pulses of a stroke join up.
const PULSE_SECONDS: f32 = 0.05;
/// Less cannot be felt.
const FAINTEST_PULSE: f32 = 0.02;

/// Lengths are in the blade's own units.
pub struct BladeProfile {
    pub enabled: bool,
    pub settings: BladeSettings,
    pub size: Vec2,
    pub board: Option<InstanceId>,
    pub haptic_strength: f32,
    pub sample_count: usize,
    pub shows_samples: bool,
    pub blocks_on_contact: bool,
    pub shaft_length: f32,
    pub shaft_radius: f32,
    pub mask: u32,
    pub status: Rc<Cell<BladeStatus>>,
}

/// What the node's getters read.
#[derive(Clone, Copy, Default)]
pub struct BladeStatus {
    pub blade: Blade,
    pub is_touching: bool,
}

/// How a blade moves in one tick.
struct BladeStep {
    path: Path,
    /// Whether the path is a body's, and so ends as the tick begins.
    on_body: bool,
    /// The part of its velocity that a rig gives it.
    rig_velocity: Vec3,
    scale: Vec3,
    probes: Range<usize>,
}

pub(super) struct Paddle {
    pub tracker: Tracker,
    pub profile: BladeProfile,
    space: Rid,
    /// The paddle that it is part of, unless it hangs from a tracker or a board.
    body: Option<Gd<RigidBody3D>>,
    /// Its board, while that carries it.
    aboard: Option<InstanceId>,
    blade: Blade,
    sensor: PaddleSensor,
    samples: Vec<Vec3>,
    view: Option<SampleView>,
    step: Option<BladeStep>,
}

impl Paddle {
    pub fn new(id: InstanceId, profile: BladeProfile, world: &World) -> Option<Self> {
        let tracker = Tracker::new(id, world)?;
        let body = ancestors(tracker.node.get()?)
            .take_while(|above| above.clone().try_cast::<XrNode3D>().is_err())
            .find_map(|above| above.try_cast::<RigidBody3D>().ok())
            .filter(|body| world.rigs.vehicle(body.instance_id()).is_none());
        Some(Self {
            space: space_of(tracker.node.get()?),
            tracker,
            profile,
            body,
            aboard: None,
            blade: Blade::default(),
            sensor: PaddleSensor::default(),
            samples: Vec::new(),
            view: None,
            step: None,
        })
    }

    /// A blade with no rig of its own takes what carries it as one, so that its own motion is
    /// known apart from the board's.
    pub fn observe(&mut self, world: &World) -> Option<()> {
        let node = self.tracker.node.get()?;
        let board = (self
            .profile
            .board
            .and_then(|board| world.rigs.vehicle(board)))
        .filter(|board| board.carries(node));
        let aboard = board.map(|board| board.body.id);
        if std::mem::replace(&mut self.aboard, aboard) != aboard {
            let mut rig = world.rigs.rig_of(node);
            if let Some(board) =
                board.filter(|board| !rig.as_ref().is_some_and(|rig| board.carries(rig)))
            {
                let rider = board
                    .mounted
                    .and_then(engine::node::<Node3D>)
                    .filter(|rider| engine::contains(rider, node));
                rig = rider.or_else(|| engine::node(board.body.id));
            }
            self.tracker.set_rig(rig, &world.clock);
        }
        self.tracker.observe(&world.clock);
        if world.is_tick() {
            // The board has lost that time too.
            self.tracker.model.skip(None, &world.clock);
        }
        Some(())
    }

    pub fn probe(&mut self, waters: &mut Waters, dt: f32) {
        self.step = self.find_step(waters, dt);
        if self.step.is_none() {
            (self.blade, self.sensor, self.view) = Default::default();
            self.profile.status.take();
        }
    }

    pub fn find_contacts(
        &mut self,
        query: &mut PaddleQuery,
        holding: &Holding,
        world: &mut World,
    ) -> Option<()> {
        let (step, profile) = (self.step.as_ref()?, &self.profile);
        let blade = self.tracker.node.get()?;
        let hand = self
            .body_id()
            .and_then(|body| holding.hands_on(body).next());
        let sweep = PaddleSweep {
            blade,
            space: self.space,
            mask: profile.mask,
            size: profile.size * step.scale.xy(),
            shaft_length: profile.shaft_length * step.scale.y,
            shaft_radius: profile.shaft_radius * step.scale.x,
            path: step.path,
            is_past: step.on_body,
            body: self.body.as_ref(),
            board: profile.board,
            player: hand.map_or(&self.tracker, |hand| &hand.tracker),
        };
        self.sensor.sweep(&sweep, query, world);
        Some(())
    }

    pub fn stroke(
        &mut self,
        boards: &mut [FloatingBody],
        waters: &Waters,
        holding: &Holding,
        world: &mut World,
    ) -> Option<()> {
        let (step, profile, dt) = (self.step.take()?, &self.profile, world.dt());
        let board = boards
            .iter_mut()
            .find(|board| Some(board.body.id) == profile.board);
        let board = board.filter(|board| board.is_stepping_in(self.space));
        let mut motion = self.motion(&step, board.as_deref(), dt);
        let is_touching = self.sensor.is_touching();
        motion.blocked =
            (profile.blocks_on_contact && is_touching) || self.is_adrift(holding, world);

        let water = waters.surfaces(step.probes);
        let events = self
            .blade
            .step(&profile.settings, &motion, &self.samples, water, dt);
        if let Some(board) = board.filter(|_| self.blade.force != Vec3::ZERO) {
            board.push(step.path.at(1.0).translation, self.blade.force, dt);
        }
        profile.status.set(BladeStatus {
            blade: self.blade,
            is_touching,
        });
        self.announce(events, &mut world.events);
        self.vibrate(holding, &mut world.events);

        self.view
            .take_if(|view| !profile.shows_samples || view.is_freed());
        let node = self.tracker.node.get().filter(|_| profile.shows_samples)?;
        let view = self.view.get_or_insert_with(|| SampleView::add_to(node));
        view.update(
            sample_points(profile.size, self.samples.len()),
            &self.samples,
            water,
        );
        Some(())
    }

    fn body_id(&self) -> Option<InstanceId> {
        self.body.as_ref().map(Gd::instance_id_unchecked)
    }

    fn find_step(&mut self, waters: &mut Waters, dt: f32) -> Option<BladeStep> {
        let node = self
            .tracker
            .node
            .get()
            .filter(|node| self.profile.enabled && node.can_process())?;
        let placement = Placement::of_node(node)?;
        let scale = axis_scales(placement.stretch);
        // A frozen body has no velocity, and other addons hold things by freezing them.
        let body = self.body.as_ref().filter(|body| is_simulated(body));
        let (path, rig_velocity) = match body {
            Some(body) => {
                let rigid = Rigid::read(body.get_rid())?;
                let offset = pose(body.get_global_transform())?.inv_mul(&placement.pose);
                let end = rigid.placement.pose;
                let start = rigid.velocity.advance(&end, rigid.center, -dt);
                (
                    Path::between(start * offset, end * offset, Vec3::ZERO),
                    Vec3::ZERO,
                )
            }
            None => {
                let motion = self.tracker.model.motion();
                if motion.jump.is_some() {
                    self.blade.interrupt();
                }
                let own = motion.rig_start * motion.rig_end.inv_mul(&motion.end);
                let rig_velocity = (motion.end.translation - own.translation) / dt;
                (
                    Path::between(motion.start, motion.end, Vec3::ZERO),
                    rig_velocity,
                )
            }
        };
        let (end, points) = (
            path.at(1.0),
            sample_points(self.profile.size * scale.xy(), self.profile.sample_count),
        );
        self.samples.clear();
        self.samples
            .extend(points.map(|point| end.transform_point(point)));
        let probes = waters.probe(self.space, self.samples.iter().copied());
        Some(BladeStep {
            path,
            on_body: body.is_some(),
            rig_velocity,
            scale,
            probes,
        })
    }

    fn motion(&self, step: &BladeStep, board: Option<&FloatingBody>, dt: f32) -> BladeMotion {
        let motion = BladeMotion::along(&step.path, step.rig_velocity, dt);
        let is_rigged = self.aboard.is_some() && !step.on_body;
        let is_carried =
            |board: &&FloatingBody| is_rigged || (self.body.is_some() && board.deck.has_rider());
        board.filter(is_carried).map_or(motion, |board| {
            let support = board.support(self.tracker.rig_id() == Some(board.body.id));
            support.carry(motion, step.path.at(1.0).translation, is_rigged)
        })
    }

    /// A paddle that has been dropped must not row the board from wherever it drifts to.
    fn is_adrift(&self, holding: &Holding, world: &World) -> bool {
        let body = self.body_id().filter(|id| holding.hold_on(*id).is_none());
        body.and_then(|id| world.bodies.of_node(id))
            .is_some_and(|record| record.grab.is_some())
    }

    fn announce(&self, happened: BladeEvents, events: &mut Events) {
        let all = [
            (
                happened.entered_water,
                Event::EnteredWater(self.blade.speed),
            ),
            (happened.exited_water, Event::ExitedWater),
            (happened.swished, Event::Swished(self.blade.speed)),
        ];
        for (_, event) in all.into_iter().filter(|(has_happened, _)| *has_happened) {
            events.push(self.tracker.id(), event);
        }
    }

    fn vibrate(&self, holding: &Holding, events: &mut Events) {
        let drag = self.blade.force.length() / self.profile.settings.max_force;
        let pulse = Pulse::new(drag * self.profile.haptic_strength, PULSE_SECONDS);
        if pulse.amplitude >= FAINTEST_PULSE {
            let hands = self
                .body_id()
                .into_iter()
                .flat_map(|body| holding.hands_on(body));
            for tracker in hands.map(|hand| &hand.tracker).chain([&self.tracker]) {
                tracker.pulse(pulse, events);
            }
        }
    }
}
