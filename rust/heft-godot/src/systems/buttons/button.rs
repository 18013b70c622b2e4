use glam::{Vec3, Vec3Swizzles};
use godot::prelude::*;
use heft_core::button::{Cap, Edge, Face, Stroke, Touch};
use heft_core::grip::Pulse;
use heft_core::math::{Aabb, BoundingVolume, axis_scales};
use heft_core::tracking::{JumpThreshold, PoseHistory};
use rustc_hash::FxHashMap;

use super::cap::CapNode;
use super::presser::Presser;
use super::{ButtonProfile, Sample};
use crate::engine::{NodeRef, Placement, space_of};
use crate::world::{Event, Events, World};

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
    pub space: Rid,
    /// Whether its profile or its process mode has changed.
    pub is_stale: bool,
    node: NodeRef<Node3D>,
    activity: Activity,
    face: Face,
    cap: Cap,
    cap_node: Option<CapNode>,
    scale: Vec3,
    history: Option<PoseHistory>,
    touches: Vec<(Rid, Touch)>,
    /// The deepest push of this sample, in metres.
    push: Option<(Rid, f32)>,
    samples_left_awake: u32,
}

impl Button {
    pub fn new(node: NodeRef<Node3D>, profile: ButtonProfile) -> Self {
        Self {
            profile,
            space: Rid::Invalid,
            is_stale: true,
            node,
            activity: Activity::Off,
            face: Face::default(),
            cap: Cap::default(),
            cap_node: None,
            scale: Vec3::ONE,
            history: None,
            touches: Vec::new(),
            push: None,
            samples_left_awake: 0,
        }
    }

    /// Returns whether it was asleep.
    pub fn wake(&mut self) -> bool {
        std::mem::replace(&mut self.samples_left_awake, SAMPLES_AWAKE) == 0
    }

    pub fn is_active(&self) -> bool {
        self.activity == Activity::Active && self.history.is_some()
    }

    pub fn holders(&self) -> impl Iterator<Item = Rid> {
        (self.touches.iter().filter(|(_, touch)| touch.depth() > 0.0)).map(|(rid, _)| *rid)
    }

    pub fn is_held_by(&self, presser: Rid) -> bool {
        self.holders().any(|rid| rid == presser)
    }

    pub fn forget(&mut self, presser: Rid) {
        self.touches.retain(|(rid, _)| *rid != presser);
    }

    pub fn surroundings(&self) -> Aabb {
        let pose = self
            .history
            .as_ref()
            .map(|history| history.now)
            .unwrap_or_default();
        self.face
            .bounds()
            .transform_by(&pose)
            .loosened(SURROUNDINGS)
    }

    /// `None` unless it has just moved.
    pub fn swept_bounds(&self, sample: Sample) -> Option<Aabb> {
        let history = self
            .history
            .as_ref()
            .filter(|history| history.has_moved(sample.number))?;
        Some(
            (self
                .face
                .bounds()
                .transform_by(&history.before(sample.number)))
            .merged(&self.surroundings()),
        )
    }

    /// Reads its node, once in a sample. Returns whether anything has changed.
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
        changed || is_new || history.has_moved(sample.number)
    }

    /// Follows a presser over this sample. Returns whether it pushes the cap or the button moved.
    pub fn meet(&mut self, presser: &Presser, sample: Sample) -> bool {
        let (Some(history), number) = (&self.history, sample.number) else {
            return false;
        };
        let index = self.touches.iter().position(|(rid, _)| *rid == presser.rid);
        let mut touch =
            index.map_or_else(Touch::default, |index| self.touches.swap_remove(index).1);
        if presser.space != self.space
            || presser.layer & self.profile.mask == 0
            || self
                .cap_node
                .as_ref()
                .is_some_and(|cap| cap.carries(presser.node))
        {
            return false;
        }
        let before = history.before(number);
        let mut stroke = Stroke {
            collider: &presser.collider,
            from: before.inv_mul(&presser.history.before(number)),
            to: history.now.inv_mul(&presser.history.now),
            noise: 1e-5 + 5e-7 * history.now.translation.length(),
        };
        let apart = JumpThreshold::CARRIED_TOGETHER.scaled(sample.world_scale);
        if (history.has_jumped(number) || presser.history.has_jumped(number))
            && apart.is_exceeded_by(stroke.length(), 0.0)
        {
            (touch, stroke.from) = (Touch::default(), stroke.to);
        }
        let cap_depth = self.cap.depth() * self.face.travel();
        let mut depth = touch.depth();
        if depth > 0.0 || stroke.length() > stroke.noise / 10.0 {
            depth = 0.0;
            if let Some(bounce) = presser.bounce.map(|bounce| before.inv_mul(&bounce)) {
                depth = touch.follow(
                    &self.face,
                    &Stroke {
                        to: bounce,
                        ..stroke
                    },
                    cap_depth,
                );
                stroke.from = bounce;
            }
            depth = depth.max(touch.follow(&self.face, &stroke, cap_depth));
        }
        if !touch.is_clear() {
            self.touches.push((presser.rid, touch));
        }
        if depth > self.push.map_or(0.0, |(_, deepest)| deepest) {
            self.push = Some((presser.rid, depth));
        }
        depth > 0.0 || history.has_moved(number)
    }

    /// Moves the cap and tells the game. Returns whether it stays awake.
    pub fn finish(
        &mut self,
        pressers: &mut FxHashMap<Rid, Presser>,
        clicks: &mut Vec<(InstanceId, Pulse)>,
        world: &mut World,
    ) -> bool {
        let push = self.push.take();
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
            let presser = push.and_then(|(rid, _)| pressers.get_mut(&rid));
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
