use glam::Vec2;
use godot::prelude::*;
use heft_core::button::{Cap, CapSettings, Edge, Face, Stroke, Touch};
use heft_core::math::{Aabb, BoundingVolume};
use rustc_hash::FxHashMap;

use super::cap::CapNode;
use super::presser::Presser;
use super::trail::Trail;
use super::{Click, Moment};
use crate::departures::has_left;
use crate::engine::convert::Placement;
use crate::engine::space_of;
use crate::nodes::TraceButton;
use crate::runtime::signals::{self, Arg};
use crate::scale::axis_scales;

/// A sudden move longer than this puts a button somewhere, and presses it on nothing.
const LEAP: f32 = 0.25;
/// A teleport that shifts a presser less than this against its button has carried both.
/// In the player's metres.
const SHARED_JUMP: f32 = 0.03;
/// Covers a move of the button that has not been heard of yet.
const SURROUNDINGS: f32 = 0.1;
const MOMENTS_AWAKE: u32 = 4;
const CLICK_SECONDS: f32 = 0.02;

#[derive(Clone, Copy, PartialEq)]
enum Duty {
    Active,
    /// Its cap stays where it is.
    Paused,
    Off,
}

pub(super) struct Button {
    pub space: Rid,
    pub mask: u32,
    /// Whether its settings are to be read again.
    pub is_stale: bool,
    node: Gd<TraceButton>,
    duty: Duty,
    face: Face,
    feel: CapSettings,
    cap: Cap,
    cap_node: CapNode,
    scale: glam::Vec3,
    trail: Option<Trail>,
    touches: Vec<(Rid, Touch)>,
    /// The deepest push of this moment, in metres.
    push: Option<(Rid, f32)>,
    moments_left_awake: u32,
}

impl Button {
    pub fn new(node: Gd<TraceButton>) -> Self {
        Self {
            space: Rid::Invalid,
            mask: 0,
            is_stale: true,
            node,
            duty: Duty::Off,
            face: Face::default(),
            feel: CapSettings::default(),
            cap: Cap::default(),
            cap_node: CapNode::default(),
            scale: glam::Vec3::ONE,
            trail: None,
            touches: Vec::new(),
            push: None,
            moments_left_awake: 0,
        }
    }

    /// Returns whether it was asleep.
    pub fn wake(&mut self) -> bool {
        std::mem::replace(&mut self.moments_left_awake, MOMENTS_AWAKE) == 0
    }

    pub fn is_active(&self) -> bool {
        self.duty == Duty::Active && self.trail.is_some()
    }

    pub fn holders(&self) -> impl Iterator<Item = Rid> {
        self.touches
            .iter()
            .filter(|(_, touch)| touch.depth() > 0.0)
            .map(|(rid, _)| *rid)
    }

    pub fn is_held_by(&self, presser: Rid) -> bool {
        self.holders().any(|rid| rid == presser)
    }

    pub fn forget(&mut self, presser: Rid) {
        self.touches.retain(|(rid, _)| *rid != presser);
    }

    pub fn surroundings(&self) -> Aabb {
        let pose = self
            .trail
            .as_ref()
            .map(|trail| trail.now)
            .unwrap_or_default();
        self.face
            .bounds()
            .transform_by(&pose)
            .loosened(SURROUNDINGS)
    }

    /// `None` unless it has just moved.
    pub fn swept_bounds(&self, moment: Moment) -> Option<Aabb> {
        let trail = self
            .trail
            .as_ref()
            .filter(|trail| trail.has_moved(moment))?;
        Some(
            self.face
                .bounds()
                .transform_by(&trail.before(moment))
                .merged(&self.surroundings()),
        )
    }

    /// Reads its node, once in a moment. Returns whether anything has changed.
    pub fn refresh(&mut self, moment: Moment) -> bool {
        let is_read = |trail: &Trail| trail.is_read(moment);
        if self.trail.as_ref().is_some_and(is_read) || self.has_left() {
            return false;
        }
        let placement = Placement::of_node(&self.node);
        if let Some(Placement { stretch, .. }) = placement {
            let scale = axis_scales(stretch);
            self.is_stale |= !self.scale.abs_diff_eq(scale, 1e-4);
            self.scale = scale;
        }
        let changed = std::mem::take(&mut self.is_stale);
        if changed {
            self.read_settings(moment);
        }
        let Some(Placement { pose, .. }) = placement.filter(|_| self.duty == Duty::Active) else {
            self.touches.clear();
            return self.trail.take().is_some() || changed;
        };
        let is_new = self.trail.is_none();
        let trail = self.trail.get_or_insert_with(|| Trail::new(pose));
        trail.record(pose, moment.at_least(LEAP), moment);
        changed || is_new || trail.has_moved(moment)
    }

    /// Follows a presser over this moment. Returns whether it pushes the cap or the button moved.
    pub fn meet(&mut self, presser: &Presser, moment: Moment) -> bool {
        let Some(trail) = &self.trail else {
            return false;
        };
        let index = self.touches.iter().position(|(rid, _)| *rid == presser.rid);
        let mut touch =
            index.map_or_else(Touch::default, |index| self.touches.swap_remove(index).1);
        if presser.space != self.space
            || presser.layer & self.mask == 0
            || self.cap_node.carries(presser.node)
        {
            return false;
        }
        let before = trail.before(moment);
        let mut stroke = Stroke {
            collider: &presser.collider,
            from: before.inv_mul(&presser.trail.before(moment)),
            to: trail.now.inv_mul(&presser.trail.now),
            noise: 1e-5 + 5e-7 * trail.now.translation.length(),
        };
        if (trail.has_jumped(moment) || presser.trail.has_jumped(moment))
            && stroke.length() > SHARED_JUMP * moment.world_scale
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
        depth > 0.0 || trail.has_moved(moment)
    }

    /// Moves the cap and tells the game. Returns whether it stays awake.
    pub fn finish(
        &mut self,
        pressers: &FxHashMap<Rid, Presser>,
        clicks: &mut Vec<Click>,
        moment: Moment,
    ) -> bool {
        let push = self.push.take();
        let is_moving = push.is_some() || self.cap.depth() > 0.0;
        if self.duty == Duty::Active && is_moving && !self.has_left() {
            // Real seconds, because a menu may stop the game's time.
            let seconds = if moment.is_tick() {
                moment.clock.tick_seconds
            } else {
                0.0
            };
            let share = push.map_or(0.0, |(_, depth)| depth / self.face.travel());
            let edge = self.cap.step(share, &self.feel, seconds);
            let presser = push.and_then(|(rid, _)| pressers.get(&rid));
            if let Some(presser) = presser.filter(|_| edge == Some(Edge::Pressed)) {
                self.click(presser, clicks);
            }
            self.publish(edge, presser.and_then(|presser| presser.node));
            self.show_cap();
            self.wake();
        }
        self.moments_left_awake = self.moments_left_awake.saturating_sub(1);
        self.moments_left_awake > 0
    }

    pub fn let_go(&mut self) {
        let edge = std::mem::take(&mut self.cap)
            .is_pressed()
            .then_some(Edge::Released);
        if self.node.is_instance_valid() {
            self.publish(edge, None);
        }
        self.cap_node.restore();
    }

    fn has_left(&self) -> bool {
        has_left(self.node.instance_id_unchecked())
    }

    fn read_settings(&mut self, moment: Moment) {
        self.space = space_of(&self.node);
        let runs = self.node.can_process();
        let node = self.node.bind();
        let size = Vec2::new(
            node.size.get().x * self.scale.x,
            node.size.get().y * self.scale.z,
        );
        self.face.resize(
            size,
            node.travel.get() * self.scale.y,
            node.trace_depth.get(),
        );
        self.feel = CapSettings {
            press_threshold: node.press_threshold.get(),
            release_threshold: node.release_threshold.get(),
            return_time: node.return_time.get(),
        };
        self.mask = node.collision_mask.get();
        let is_on = node.enabled.get() && self.scale.min_element() > 1e-4;
        drop(node);
        self.duty = match (is_on, runs) {
            (true, true) => Duty::Active,
            (true, false) if moment.paused => Duty::Paused,
            _ => Duty::Off,
        };
        if self.duty == Duty::Off {
            self.let_go();
        }
        self.cap_node.restore();
        if !self.has_left() {
            self.cap_node.choose(&mut self.node);
            self.show_cap();
        }
    }

    fn show_cap(&mut self) {
        let travel = self.node.bind().travel.get();
        self.cap_node.show(&self.node, self.cap.depth() * travel);
    }

    fn publish(&mut self, edge: Option<Edge>, presser: Option<InstanceId>) {
        let id = self.node.instance_id();
        let mut node = self.node.bind_mut();
        node.state = self.cap;
        node.presser = presser.or(node.presser).filter(|_| self.cap.depth() > 0.0);
        match edge {
            Some(Edge::Pressed) => {
                signals::emit(id, "pressed", []);
                if node.toggle_mode.get() {
                    let on = !node.toggled_on.get();
                    node.toggled_on.put(on);
                    signals::emit(id, "toggled", [Arg::value(on)]);
                }
            }
            Some(Edge::Released) => signals::emit(id, "released", []),
            None => {}
        }
    }

    fn click(&self, presser: &Presser, clicks: &mut Vec<Click>) {
        let (amplitude, seconds) = (self.node.bind().haptic_strength.get(), CLICK_SECONDS);
        match presser.follower() {
            Some(follower) => follower.pulse(amplitude, seconds),
            None => clicks.extend(presser.node.map(|presser| Click {
                presser,
                amplitude,
                seconds,
            })),
        }
    }
}
