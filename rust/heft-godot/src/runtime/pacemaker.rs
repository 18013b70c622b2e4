//! A hidden node under the root that steps the runtime after everything else in the tree.

use std::cell::Cell;
use std::time::Instant;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{CollisionShape3D, Engine};
use godot::prelude::*;
use heft_core::tracking::{Clock, FrameForecast};

use super::{act, steps};

thread_local! {
    static ORDERED: Cell<bool> = const { Cell::new(false) };
}

/// Adds the pacemaker unless there is one. It is deferred because the root may be busy.
pub(super) fn ensure() {
    if ORDERED.replace(true) {
        return;
    }
    let add = |_: &[&Variant]| {
        let tree = Engine::singleton()
            .get_main_loop()
            .and_then(|main| main.try_cast::<SceneTree>().ok());
        if let Some(mut root) = tree.and_then(|tree| tree.get_root()) {
            root.add_child_ex(&HeftPacemaker::new_alloc())
                .internal(InternalMode::BACK)
                .done();
        }
    };
    Callable::from_fn("add_heft_pacemaker", add).call_deferred(&[]);
}

#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct HeftPacemaker {
    /// Kept because finding it, or this node's own handle, takes a cast in every callback.
    tree: Option<Gd<SceneTree>>,
    base: Base<Node>,
}

#[godot_api]
impl INode for HeftPacemaker {
    fn ready(&mut self) {
        let mut this = self.to_gd().upcast::<Node>();
        this.set_process_mode(ProcessMode::ALWAYS);
        this.set_physics_process_priority(i32::MAX);
        this.set_process_priority(i32::MAX);
        let tree = self.tree.insert(this.get_tree());
        tree.connect("process_frame", &this.callable("on_process_frame"));
        tree.connect("node_added", &this.callable("on_node_added"));
    }

    fn physics_process(&mut self, delta: f64) {
        if let Some(tree) = &self.tree {
            steps::tick(tree, delta as f32);
        }
    }

    fn process(&mut self, _delta: f64) {
        if let Some(tree) = &self.tree {
            act(|runtime| runtime.draw(tree));
        }
    }
}

impl Drop for HeftPacemaker {
    fn drop(&mut self) {
        ORDERED.set(false);
    }
}

#[godot_api]
impl HeftPacemaker {
    /// Comes before any `_process`, so a node moved there is read at the same point of every frame.
    #[func]
    fn on_process_frame() {
        act(super::Runtime::observe_if_no_tick_did);
    }

    #[func]
    fn on_node_added(node: Gd<Node>) {
        if let Ok(shape) = node.try_cast::<CollisionShape3D>() {
            let id = shape.instance_id();
            super::queue(move |runtime| runtime.physics.shapes.expect(id));
        }
    }
}

/// Keeps the [`Clock`] in step with the engine's frames.
#[derive(Default)]
pub(super) struct Timekeeper {
    frame_open: bool,
    last_frame_began: Option<Instant>,
    next_tick_seconds: Option<f32>,
    forecast: FrameForecast,
}

impl Timekeeper {
    /// Opens a frame unless one is open. Returns whether it did. `tick_delta` is `None` if it has no tick.
    pub fn open_frame(&mut self, clock: &mut Clock, tick_delta: Option<f32>) -> bool {
        if std::mem::replace(&mut self.frame_open, true) {
            return false;
        }
        let now = Instant::now();
        let wall_seconds = self
            .last_frame_began
            .replace(now)
            .map_or(0.0, |began| (now - began).as_secs_f32());
        let engine = &*Engine::singleton();
        let current = project_tick_seconds(engine);
        // A rate that was changed during this frame counts from the next.
        let is_current =
            |delta: f32| (delta - current * engine.get_time_scale() as f32).abs() < 1e-6;
        let tick_seconds = self
            .next_tick_seconds
            .filter(|last| *last != current && !tick_delta.is_some_and(is_current))
            .unwrap_or(current);
        let longest = tick_seconds * engine.get_max_physics_steps_per_frame() as f32;
        let expected = self.forecast.predict(wall_seconds.min(longest));
        clock.begin_frame(
            tick_seconds,
            engine.get_physics_interpolation_fraction() as f32,
            tick_delta.map(|_| expected),
        );
        true
    }

    pub fn close_frame(&mut self, clock: &mut Clock) {
        self.open_frame(clock, None);
        self.frame_open = false;
        self.next_tick_seconds = Some(project_tick_seconds(&Engine::singleton()));
        clock.end_frame();
        self.forecast.learn(clock.frame_seconds);
    }
}

fn project_tick_seconds(engine: &Engine) -> f32 {
    1.0 / engine.get_physics_ticks_per_second() as f32
}
