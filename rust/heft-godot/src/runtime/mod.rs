//! The singleton that owns the world and the systems, and the ways in to it from a node.

mod inbox;
mod registry;
mod signals;
mod stepper;
mod tick;

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use godot::classes::Engine;
use godot::classes::notify::{Node3DNotification, NodeNotification};
use godot::obj::WithBaseField;
use godot::prelude::*;

use self::inbox::Message;
pub use self::registry::{Described, Update, update};
pub use self::stepper::ensure as start;
use crate::engine::{self, report};
use crate::systems::Systems;
use crate::world::World;

#[derive(Default)]
struct Runtime {
    world: World,
    systems: Systems,
}

thread_local! {
    // It holds engine objects, so it is dropped with the engine and never with the thread.
    static RUNTIME: RefCell<ManuallyDrop<Option<Runtime>>> = const { RefCell::new(ManuallyDrop::new(None)) };
}

/// Reads or changes the runtime for a node. The caller must have no node bound, so use `#[func(gd_self)]`.
/// `None` in the editor, on another thread, and inside a script that the engine called back in the middle of a step.
pub fn ask<R>(node: InstanceId, question: impl FnOnce(&mut Systems, &mut World) -> R) -> Option<R> {
    may_enter(node).then(|| with(question))?
}

/// Like [`ask`], and then emits the signals that it caused.
pub fn act<R>(node: InstanceId, action: impl FnOnce(&mut Systems, &mut World) -> R) -> Option<R> {
    may_enter(node).then(|| with_signals(action))?
}

/// Like [`act`], for an order that must not be lost: in the middle of a step it waits its turn.
pub fn command(node: InstanceId, order: impl FnOnce(&mut Systems, &mut World) + Send + 'static) {
    let is_main = may_enter(node);
    if !is_main && is_in_tree(node) {
        return;
    }
    if inbox::post(Message::Command(Box::new(order))) && is_main {
        with_signals(|_, _| ());
    }
}

/// Whether this is the main thread. A node outside the tree may be used on any, and has no part in
/// the game to ask about.
fn may_enter(node: InstanceId) -> bool {
    if !engine::is_main_thread() && is_in_tree(node) {
        report::error(
            node,
            "it is in the scene tree, so only the main thread may use it. Use call_deferred().",
        );
    }
    engine::is_main_thread()
}

fn is_in_tree(node: InstanceId) -> bool {
    engine::node::<Node>(node).is_some_and(|node| node.is_inside_tree())
}

fn with<R>(question: impl FnOnce(&mut Systems, &mut World) -> R) -> Option<R> {
    RUNTIME.with(|cell| {
        let mut slot = cell.try_borrow_mut().ok()?;
        if slot.is_none() && Engine::singleton().is_editor_hint() {
            return None;
        }
        let Runtime { systems, world } = slot.get_or_insert_default();
        inbox::drain(systems, world);
        let answer = question(systems, world);
        inbox::drain(systems, world);
        Some(answer)
    })
}

fn with_signals<R>(action: impl FnOnce(&mut Systems, &mut World) -> R) -> Option<R> {
    let outcome = with(action)?;
    signals::flush();
    Some(outcome)
}

/// For `on_notification`. Signals wait for the next step, because the scene tree is locked now
/// and a handler could not free or add anything.
pub fn notify<T: WithBaseField>(
    node: &mut T,
    news: impl FnOnce(&mut Systems, &mut World, InstanceId) + Send + 'static,
) {
    let id = node.to_gd().instance_id();
    // Lets the runtime bind this node again.
    let _unbound = node.base_mut();
    if inbox::post(Message::Command(Box::new(move |systems, world| {
        news(systems, world, id)
    }))) && engine::is_main_thread()
    {
        stepper::ensure();
        with(|_, _| ());
    }
}

/// Call from `on_notification` as the node comes into the game.
pub fn enter<T: Described>(node: &mut T) {
    notify(node, registry::enter::<T>);
}

/// Call from `on_notification` as the node goes out of the game.
pub fn leave<T: Described>(node: &mut T) {
    notify(node, registry::leave::<T>);
}

/// An `on_notification` for a node that takes part while it is in the tree.
pub fn follow_tree<T: Described>(node: &mut T, what: impl Into<i32>) {
    match NodeNotification::from(what.into()) {
        NodeNotification::ENTER_TREE => enter(node),
        NodeNotification::EXIT_TREE => leave(node),
        NodeNotification::DISABLED | NodeNotification::ENABLED => {
            changed(node.to_gd().instance_id(), update::<T>)
        }
        _ => {}
    }
}

/// An `on_notification` for a node that takes part while it is in a 3D world.
pub fn follow_world<T: Described>(node: &mut T, what: Node3DNotification) {
    match what {
        Node3DNotification::ENTER_WORLD => enter(node),
        Node3DNotification::EXIT_WORLD => leave(node),
        _ => {}
    }
}

/// Has a node described again. A setter runs while its node is bound, so this only leaves a message.
pub fn changed(node: InstanceId, update: Update) {
    // Reading a node that another thread is still setting up would race with it.
    if engine::is_main_thread() {
        inbox::post(Message::Changed(node, update));
    }
}

/// Whether this thread may write a node's settings. It logs an error if not.
pub fn may_change(node: InstanceId) -> bool {
    may_enter(node) || !is_in_tree(node)
}

pub fn shut_down() {
    inbox::clear();
    drop(RUNTIME.with_borrow_mut(|slot| slot.take()));
}
