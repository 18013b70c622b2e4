//! A hidden node under the root that steps the runtime after everything else in the tree.

use std::cell::Cell;

use godot::classes::Engine;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::prelude::*;

use super::inbox::{self, Message};
use super::{Update, tick};
use crate::engine::Borrowed;

thread_local! {
    static IS_REQUESTED: Cell<bool> = const { Cell::new(false) };
}

/// Adds the stepper unless there is one. It is deferred because the root may be busy.
pub fn ensure() {
    if Engine::singleton().is_editor_hint() || IS_REQUESTED.replace(true) {
        return;
    }
    let add = |_: &[&Variant]| {
        let tree = Engine::singleton()
            .get_main_loop()
            .and_then(|main| main.try_cast::<SceneTree>().ok());
        if let Some(mut root) = tree.and_then(|tree| tree.get_root()) {
            root.add_child_ex(&HeftStepper::new_alloc())
                .internal(InternalMode::BACK)
                .done();
        } else {
            IS_REQUESTED.set(false);
        }
    };
    Callable::from_fn("add_heft_stepper", add).call_deferred(&[]);
}

#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct HeftStepper {
    base: Base<Node>,
}

#[godot_api]
impl INode for HeftStepper {
    fn ready(&mut self) {
        let mut this = self.to_gd().upcast::<Node>();
        this.set_process_mode(ProcessMode::ALWAYS);
        this.set_physics_process_priority(i32::MAX);
        this.set_process_priority(i32::MAX);
        let mut tree = this.get_tree();
        tree.connect("physics_frame", &this.callable("on_physics_frame"));
        tree.connect("process_frame", &this.callable("on_process_frame"));
        tree.connect("node_added", &this.callable("on_node_added"));
        let known = tree.get_root().map(|root| {
            root.find_children_ex("*")
                .type_("Node3D")
                .owned(false)
                .done()
        });
        known
            .iter()
            .flat_map(Array::iter_shared)
            .for_each(Self::on_node_added);
    }

    // Binding the node would cost a system call in each of these.
    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, delta: f64) {
        tick::tick(&this.get_tree(), delta as f32);
    }

    #[func(gd_self)]
    fn process(this: Gd<Self>, _delta: f64) {
        tick::draw(&this.get_tree());
    }
}

impl Drop for HeftStepper {
    fn drop(&mut self) {
        IS_REQUESTED.set(false);
    }
}

#[godot_api]
impl HeftStepper {
    #[func]
    fn on_physics_frame() {
        super::with(|_, world| world.time.note_poll());
    }

    #[func]
    fn on_process_frame() {
        tick::begin_frame();
    }

    #[func]
    fn on_node_added(node: Gd<Node>) {
        let Ok(mut node) = node.try_cast::<Node3D>() else {
            return;
        };
        Borrowed::restore_all(&mut node);
        let post = |update: Update| {
            inbox::post(Message::Command(Box::new({
                let id = node.instance_id();
                move |systems, world| update(systems, world, id)
            })))
        };
        if node.is_class("CollisionShape3D") {
            post(|_, world, shape| world.physics.note_added(shape));
        }
        if node.is_class("PhysicsBody3D") {
            post(|_, world, body| world.welds.note_added(body));
        }
        if node.is_class("Joint3D") || node.is_class("PhysicalBone3D") {
            post(|_, world, joint| world.joints.note_added(joint));
        }
    }
}
