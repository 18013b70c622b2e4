use glam::{Vec3, Vec3Swizzles};
use godot::prelude::*;
use heft_core::button::{ButtonArea, Cap, Edge, Face, PresserMove, Sample, Touches};
use heft_core::grip::Pulse;
use heft_core::math::{Aabb, BoundingVolume, axis_scales};
use heft_core::tracking::{JumpThreshold, PoseHistory};
use rustc_hash::FxHashMap;

use super::ButtonProfile;
use super::cap::CapNode;
use super::presser::Presser;
use crate::engine::convert::vec3;
use crate::engine::{self, NodeRef, Placement, space_of};
use crate::world::{Event, Events, Override, Overrides, World};

/// Covers a move of the button that has not been heard of yet.
const SURROUNDINGS: f32 = 0.1;
/// Longer than a moving button is ever still, where ticks and frames differ.
const SAMPLES_AWAKE: u32 = 4;
/// Short enough to be felt as a click, and not a buzz.
const CLICK_SECONDS: f32 = 0.02;

#[derive(Clone, Copy, PartialEq)]
enum Activity {
    Active,
    /// Its cap stays where it is.
    Paused,
    Off,
}

pub(super) struct Button {
    pub profile: ButtonProfile,
    space: Rid,
    /// Whether its profile or its process mode has changed.
    pub is_stale: bool,
    node: NodeRef<Node3D>,
    activity: Activity,
    face: Face,
    cap: Cap,
    cap_node: Option<CapNode>,
    scale: Vec3,
    history: Option<PoseHistory>,
    /// Its bounds in the broad phase.
    listed: Option<Aabb>,
    overrides: Overrides,
    touches: Touches,
    samples_left_awake: u32,
}

impl Button {
    pub fn new(node: NodeRef<Node3D>, profile: ButtonProfile) -> Self {
        Self {
            profile,
            space: Rid::Invalid,
            is_stale: true,
            overrides: Overrides::new(node.id(), Rid::Invalid),
            node,
            activity: Activity::Off,
            face: Face::default(),
            cap: Cap::default(),
            cap_node: None,
            scale: Vec3::ONE,
            history: None,
            listed: None,
            touches: Touches::default(),
            samples_left_awake: 0,
        }
    }

    /// Returns whether it was asleep.
    pub fn wake(&mut self) -> bool {
        self.samples_left_awake = SAMPLES_AWAKE;
        !self.profile.status.is_awake.replace(true)
    }

    pub fn has_moved(&self, sample: Sample) -> bool {
        (self.history.as_ref()).is_some_and(|history| history.has_moved(sample.number))
    }

    pub fn holders(&self) -> impl Iterator<Item = Rid> {
        self.touches.holders().map(Rid::new)
    }

    pub fn forget(&mut self, presser: Rid) {
        self.touches.forget(presser.to_u64());
    }

    /// Where something could press it in this sample. `None` unless it is active.
    pub fn list(&mut self, sample: Sample) -> Option<ButtonArea> {
        self.listed = self.swept(sample).map(|swept| swept.loosened(SURROUNDINGS));
        Some(ButtonArea {
            space: self.space.to_u64(),
            mask: self.profile.mask,
            bounds: self.listed?,
        })
    }

    fn swept(&self, sample: Sample) -> Option<Aabb> {
        let history = self
            .history
            .as_ref()
            .filter(|_| self.activity == Activity::Active)?;
        Some(history.swept(&self.face.bounds(), sample.number))
    }

    /// Reads its node, once in a sample. Returns whether it must be listed again.
    pub fn refresh(&mut self, sample: Sample, world: &mut World) -> bool {
        let is_read = self
            .history
            .as_ref()
            .is_some_and(|history| history.is_read(sample.number));
        let Some(node) = self.node.get().filter(|_| !is_read) else {
            return false;
        };
        let placement = Placement::of_node(node);
        if let Some(Placement { stretch, .. }) = placement {
            let scale = axis_scales(stretch);
            self.is_stale |= !self.scale.abs_diff_eq(scale, 1e-4);
            self.scale = scale;
        }
        let changed = std::mem::take(&mut self.is_stale);
        if changed {
            self.apply_profile(world);
        }
        let Some(Placement { pose, .. }) = placement.filter(|_| self.activity == Activity::Active)
        else {
            self.touches.clear();
            return self.history.take().is_some() || changed;
        };
        let is_new = self.history.is_none();
        let history = self.history.get_or_insert_with(|| PoseHistory::new(pose));
        history.record(
            pose,
            sample.scaled(JumpThreshold::BUTTON),
            0.0,
            sample.number,
        );
        if !history.has_moved(sample.number) {
            return changed || is_new;
        }
        self.samples_left_awake = SAMPLES_AWAKE;
        // It is read in every sample while it moves, so only a script has any use for notices.
        if !self.overrides.has(Override::NoTransformNotification)
            && self
                .node
                .get()
                .is_some_and(|node| node.get_script().is_none())
        {
            self.overrides.set(Override::NoTransformNotification);
        }
        let is_covered =
            |(listed, swept): (Aabb, Aabb)| listed.contains(&swept.loosened(SURROUNDINGS / 4.0));
        changed || !self.listed.zip(self.swept(sample)).is_some_and(is_covered)
    }

    /// Whether a presser has moved as one with the button, as its own panel does, without pressing it.
    pub fn is_carried_with(&self, presser: &Presser, sample: Sample) -> bool {
        let (own, other) = (self.history.as_ref(), &presser.history);
        other.is_read(sample.number)
            && !self.holders().any(|rid| rid == presser.rid)
            && own.is_some_and(|own| {
                own.has_moved(sample.number) && own.moved_with(other, sample.number)
            })
    }

    /// False for a presser on a hand that has come through a wall.
    pub fn is_within_reach(&self, presser: &Presser, world: &mut World) -> bool {
        let position = |node: &Gd<Node3D>| vec3(node.get_global_position());
        let ends = || {
            Some([
                position(&engine::node(presser.node?)?),
                position(self.node.get()?),
            ])
        };
        world
            .players
            .iter()
            .all(|player| player.crossings.is_empty())
            || self.holders().any(|rid| rid == presser.rid)
            || ends().is_none_or(|[from, to]| world.can_reach(from, to, &[]))
    }

    /// Follows a presser over this sample. Returns whether it pushes the cap or the button moved.
    pub fn meet(&mut self, presser: &Presser, sample: Sample) -> bool {
        let is_on_cap = || (self.cap_node.as_ref()).is_some_and(|cap| cap.carries(presser.node));
        let counts = presser.space == self.space && presser.layer & self.profile.mask != 0;
        let Some(history) = self.history.as_ref().filter(|_| counts && !is_on_cap()) else {
            self.forget(presser.rid);
            return false;
        };
        let moved = PresserMove {
            id: presser.rid.to_u64(),
            collider: &presser.collider,
            history: &presser.history,
            bounce: presser.bounce,
        };
        let cap_depth = self.cap.depth() * self.face.travel();
        let depth = (self.touches).follow((&self.face, history), &moved, cap_depth, sample);
        depth > 0.0 || history.has_moved(sample.number)
    }

    /// Moves the cap and tells the game. Returns whether it stays awake.
    pub fn finish(
        &mut self,
        pressers: &mut FxHashMap<Rid, Presser>,
        clicks: &mut Vec<(InstanceId, Pulse)>,
        world: &mut World,
    ) -> bool {
        let push = self.touches.deepest.take();
        let is_moving = push.is_some() || self.cap.depth() > 0.0;
        if self.activity == Activity::Active && is_moving && self.node.get().is_some() {
            // Real seconds, because a menu may stop the game's time.
            let seconds = if world.is_tick() {
                world.clock.tick_seconds
            } else {
                0.0
            };
            let share = push.map_or(0.0, |(_, depth)| depth / self.face.travel());
            let edge = self.cap.step(share, &self.profile.settings, seconds);
            let presser = push.and_then(|(id, _)| pressers.get_mut(&Rid::new(id)));
            let node = presser.as_ref().and_then(|presser| presser.node);
            if let Some(presser) = presser.filter(|_| edge == Some(Edge::Pressed)) {
                let click = Pulse::new(self.profile.haptic_strength, CLICK_SECONDS);
                match presser.motion.tracker() {
                    Some(tracker) => tracker.pulse(click, &mut world.events),
                    None => clicks.extend(node.map(|node| (node, click))),
                }
            }
            self.publish(edge, node, &mut world.events);
            self.show_cap();
            self.wake();
        }
        self.samples_left_awake = self.samples_left_awake.saturating_sub(1);
        self.profile
            .status
            .is_awake
            .set(self.samples_left_awake > 0);
        if self.samples_left_awake == 1 {
            self.overrides.clear(|_| true);
        }
        self.samples_left_awake > 0
    }

    pub fn let_go(&mut self, events: &mut Events) {
        let edge = std::mem::take(&mut self.cap)
            .is_pressed()
            .then_some(Edge::Released);
        self.publish(edge, None, events);
        self.cap_node = None;
    }

    fn apply_profile(&mut self, world: &mut World) -> Option<()> {
        let (node, profile) = (self.node.get()?, &self.profile);
        self.space = space_of(node);
        (self.face).resize(
            profile.size * self.scale.xz(),
            profile.travel * self.scale.y,
            profile.trace_depth,
        );
        let is_on = profile.enabled && self.scale.min_element() > 1e-4;
        self.activity = match (is_on, node.can_process()) {
            (true, true) => Activity::Active,
            (true, false) if world.paused => Activity::Paused,
            _ => Activity::Off,
        };
        if self.activity == Activity::Off {
            self.let_go(&mut world.events);
        }
        // The old one goes back up first, because it may be the same node.
        self.cap_node = None;
        self.cap_node = CapNode::choose(self.node.get()?, &self.profile);
        self.show_cap()
    }

    fn show_cap(&mut self) -> Option<()> {
        (self.cap_node.as_mut()?).show(self.node.get()?, self.cap.depth() * self.profile.travel);
        Some(())
    }

    fn publish(&self, edge: Option<Edge>, presser: Option<InstanceId>, events: &mut Events) {
        let (id, status) = (self.node.id(), &self.profile.status);
        status.cap.set(self.cap);
        (status.presser).set(
            presser
                .or(status.presser.get())
                .filter(|_| self.cap.depth() > 0.0),
        );
        match edge {
            Some(Edge::Pressed) => {
                events.push(id, Event::Pressed);
                if let Some(toggle) = &self.profile.toggle {
                    toggle.set(!toggle.get());
                    events.push(id, Event::Toggled(toggle.get()));
                }
            }
            Some(Edge::Released) => events.push(id, Event::Released(None)),
            None => {}
        }
    }
}
