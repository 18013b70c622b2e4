//! A `PaddleBlade` in the tree: finds how it moves, and passes its force to the board.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::{RigidBody3D, XrNode3D};
use godot::prelude::*;
use heft_core::geometry::Path;
use heft_core::paddling::{Blade, BladeEvents, BladeMotion, sample_points};
use heft_core::tracking::{Clock, HandModel};

use super::board::Craft;
use super::contact::{Feeler, Reach, Surroundings};
use super::sample_view;
use super::water::Waters;
use crate::engine::convert::{Placement, pose};
use crate::engine::{Follower, Physics, Rigid, ancestors, space_of};
use crate::holding::{Grabbable, Holding};
use crate::nodes::{PaddleBlade, PaddleBoard};
use crate::runtime::signals::{self, Arg};
use crate::scale::axis_scales;

/// Longer than any frame, so that the pulses of a stroke join up.
const PULSE_SECONDS: f32 = 0.05;
const FAINTEST_PULSE: f32 = 0.02;

/// How a blade moves in one tick.
struct Pass {
    path: Path,
    /// Whether the path is a body's, and so ends as the tick begins.
    on_body: bool,
    /// The part of its velocity that a rig gives it.
    rig_velocity: Vec3,
    size: Vec2,
    scale: Vec3,
    probes: Range<usize>,
}

pub(super) struct Paddle {
    pub id: InstanceId,
    node: Gd<PaddleBlade>,
    space: Rid,
    pub follower: Follower,
    /// The paddle that it is part of, unless it hangs from a tracker or a board.
    body: Option<Gd<RigidBody3D>>,
    /// Its board, while that carries it.
    aboard: Option<InstanceId>,
    blade: Blade,
    feeler: Feeler,
    samples: Vec<Vec3>,
    pass: Option<Pass>,
}

impl Paddle {
    pub fn new(node: Gd<PaddleBlade>, clock: &Clock) -> Self {
        let body = ancestors(&node)
            .take_while(|above| above.clone().try_cast::<XrNode3D>().is_err())
            .find_map(|above| above.try_cast::<RigidBody3D>().ok())
            .filter(|body| body.clone().try_cast::<PaddleBoard>().is_err());
        Self {
            id: node.instance_id(),
            space: space_of(&node),
            follower: Follower::new(node.clone().upcast(), clock),
            node,
            body,
            aboard: None,
            blade: Blade::default(),
            feeler: Feeler::default(),
            samples: Vec::new(),
            pass: None,
        }
    }

    pub fn observe(&mut self, boards: &[Craft], clock: &Clock) {
        let wanted = self.node.bind().board.id();
        let board = boards.iter().find(|board| Some(board.id) == wanted);
        let board = board.filter(|board| board.carries(&self.follower.node));
        if self.aboard != board.map(|board| board.id) {
            self.embark(board, clock);
        }
        self.follower.observe(clock);
    }

    pub fn probe(&mut self, waters: &mut Waters, dt: f32) {
        self.pass = self.find_pass(waters, dt);
        if self.pass.is_none() {
            (self.blade, self.feeler) = Default::default();
            self.publish();
            sample_view::hide(&mut self.node);
        }
    }

    pub fn feel(
        &mut self,
        near: &mut Surroundings,
        physics: &mut Physics,
        holding: &Holding,
        dt: f32,
    ) {
        let Some(pass) = &self.pass else { return };
        let node = self.node.bind();
        let hand = self
            .body
            .as_ref()
            .and_then(|body| holding.hands_on(body.instance_id()).next());
        let reach = Reach {
            blade: self.id,
            space: self.space,
            mask: node.collision_mask.get(),
            size: pass.size,
            shaft_length: node.shaft_length.get() * pass.scale.y,
            shaft_radius: node.shaft_radius.get() * pass.scale.x,
            path: pass.path,
            is_past: pass.on_body,
            body: self.body.as_ref(),
            board: node.board.id(),
            player: hand.map_or(&self.follower, |hand| &hand.follower),
        };
        drop(node);
        self.feeler.feel(&reach, near, physics, dt);
    }

    pub fn stroke(&mut self, boards: &mut [Craft], waters: &Waters, holding: &Holding, dt: f32) {
        let Some(pass) = self.pass.take() else { return };
        let (settings, wanted, blocks) = {
            let node = self.node.bind();
            (
                node.settings(),
                node.board.id(),
                node.block_on_contact.get(),
            )
        };
        let board = boards.iter_mut().find(|board| Some(board.id) == wanted);
        let board = board.filter(|board| board.is_stepping_in(self.space));
        let mut motion = self.motion(&pass, board.as_deref(), dt);
        motion.blocked = (blocks && self.feeler.is_touching()) || self.is_adrift(holding);

        let water = waters.surfaces(pass.probes);
        let events = self
            .blade
            .step(&settings, &motion, &self.samples, water, dt);
        if let Some(board) = board.filter(|_| self.blade.force != Vec3::ZERO) {
            board.push(pass.path.at(1.0).translation, self.blade.force, dt);
        }
        self.publish();
        self.announce(events);
        self.vibrate(self.blade.force.length() / settings.max_force, holding);
        sample_view::update(&mut self.node, &self.samples, water);
    }

    /// A blade with no rig of its own takes what carries it as one, so that its own motion is
    /// known apart from the board's.
    fn embark(&mut self, board: Option<&Craft>, clock: &Clock) {
        self.aboard = board.map(|board| board.id);
        let node = self.follower.node.clone();
        self.follower = Follower::new(node.clone(), clock);
        if let Some(board) = board
            && !self
                .follower
                .rig
                .as_ref()
                .is_some_and(|rig| board.carries(rig))
        {
            // Never a node that could be freed without the blade.
            let rider = board
                .deck
                .rider()
                .filter(|rider| **rider == node || rider.is_ancestor_of(&node));
            self.follower.rig = rider.cloned().or_else(|| crate::engine::node(board.id));
            self.follower.model = HandModel::new(&self.follower.read(), clock);
        }
    }

    fn find_pass(&mut self, waters: &mut Waters, dt: f32) -> Option<Pass> {
        let (size, count) = {
            let node = self.node.bind();
            let is_on = node.enabled.get() && self.node.can_process();
            is_on.then(|| (node.face_size(), node.sample_count.get() as usize))?
        };
        let placement = Placement::of_node(&self.node)?;
        let scale = axis_scales(placement.stretch);
        let size = size * scale.xy();
        // A frozen body has no velocity, and other addons hold things by freezing them.
        let body = self
            .body
            .as_ref()
            .filter(|body| !body.is_freeze_enabled() && body.can_process());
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
                let motion = self.follower.model.motion();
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
        let end = path.at(1.0);
        self.samples.clear();
        self.samples
            .extend(sample_points(size, count).map(|point| end.transform_point(point)));
        Some(Pass {
            path,
            on_body: body.is_some(),
            rig_velocity,
            size,
            scale,
            probes: waters.probe(self.space, self.samples.iter().copied()),
        })
    }

    fn motion(&self, pass: &Pass, board: Option<&Craft>, dt: f32) -> BladeMotion {
        let end = pass.path.at(1.0);
        let (point, normal) = (end.translation, end.transform_vector(Vec3::Z));
        let velocity = pass.path.step.linear / dt;
        let mut motion = BladeMotion {
            normal,
            own: velocity - pass.rig_velocity,
            carried: pass.rig_velocity,
            ..BladeMotion::default()
        };
        let Some(board) = board else { return motion };
        let rig = self.follower.rig.as_ref().map(Gd::instance_id);
        let [before, after] = board.carrying_velocity(point, rig == Some(board.id));
        let is_rigged = self.aboard.is_some() && !pass.on_body;
        if is_rigged || (self.body.is_some() && board.deck.rider().is_some()) {
            (motion.carried, motion.inverse_mass) =
                (after, board.inverse_effective_mass(point, normal));
            if !is_rigged {
                motion.own = velocity - before;
            }
        }
        motion
    }

    /// A paddle that has been dropped must not row the board from wherever it drifts to.
    fn is_adrift(&self, holding: &Holding) -> bool {
        let body = self.body.as_ref().map(Gd::instance_id);
        body.is_some_and(|id| holding.hold_on(id).is_none() && Grabbable::find(id).is_some())
    }

    fn publish(&mut self) {
        let mut node = self.node.bind_mut();
        (node.state, node.touching) = (self.blade, self.feeler.is_touching());
    }

    fn announce(&self, events: BladeEvents) {
        let speed = || [Arg::value(self.blade.speed)];
        if events.entered_water {
            signals::emit(self.id, "entered_water", speed());
        }
        if events.exited_water {
            signals::emit(self.id, "exited_water", []);
        }
        if events.swished {
            signals::emit(self.id, "swished", speed());
        }
    }

    fn vibrate(&self, drag: f32, holding: &Holding) {
        let amplitude = drag * self.node.bind().haptic_strength.get();
        if amplitude >= FAINTEST_PULSE {
            let hands = self
                .body
                .iter()
                .flat_map(|body| holding.hands_on(body.instance_id()));
            for follower in hands.map(|hand| &hand.follower).chain([&self.follower]) {
                follower.pulse(amplitude, PULSE_SECONDS);
            }
        }
    }
}
