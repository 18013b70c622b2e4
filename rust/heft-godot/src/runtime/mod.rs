//! The one place where everything is stepped, and the ways in to it from a node.

mod links;
mod pacemaker;
pub mod signals;
mod steps;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::mem::ManuallyDrop;

use godot::classes::Engine;
use godot::obj::WithBaseField;
use godot::prelude::*;

pub use steps::Runtime;

use crate::changes;

type Errand = Box<dyn FnOnce(&mut Runtime)>;

thread_local! {
    // It holds engine objects, so it is dropped with the engine and never with the thread.
    static RUNTIME: RefCell<ManuallyDrop<Option<Runtime>>> = const { RefCell::new(ManuallyDrop::new(None)) };
    static ERRANDS: RefCell<VecDeque<Errand>> = const { RefCell::new(VecDeque::new()) };
}

/// Reads or changes the runtime. The caller must have no node bound, so use `#[func(gd_self)]`.
/// `None` in the editor, and inside a script that the engine called back in the middle of a step.
pub fn ask<R>(question: impl FnOnce(&mut Runtime) -> R) -> Option<R> {
    RUNTIME.with(|cell| {
        let mut slot = cell.try_borrow_mut().ok()?;
        if slot.is_none() && Engine::singleton().is_editor_hint() {
            return None;
        }
        let runtime = slot.get_or_insert_with(Runtime::new);
        catch_up(runtime);
        let answer = question(runtime);
        catch_up(runtime);
        Some(answer)
    })
}

/// Like [`ask`], and then emits the signals that it caused.
pub fn act<R>(action: impl FnOnce(&mut Runtime) -> R) -> Option<R> {
    let outcome = ask(action)?;
    signals::flush();
    Some(outcome)
}

/// Like [`act`], for an order that must not be lost: in the middle of a step it waits its turn.
pub fn command(order: impl FnOnce(&mut Runtime) + 'static) {
    if queue(order) {
        act(|_| ());
    }
}

/// For `on_notification`. Signals wait for the next step, because the scene tree is locked now
/// and a handler could not free or add anything.
pub fn notify<T: WithBaseField>(node: &mut T, news: impl FnOnce(&mut Runtime, Gd<T>) + 'static) {
    let this = node.to_gd();
    // Lets the runtime bind this node again.
    let _unbound = node.base_mut();
    if queue(move |runtime| news(runtime, this)) {
        pacemaker::ensure();
        ask(|_| ());
    }
}

pub fn shut_down() {
    ERRANDS.take();
    signals::clear();
    drop(RUNTIME.with_borrow_mut(|slot| slot.take()));
}

fn queue(errand: impl FnOnce(&mut Runtime) + 'static) -> bool {
    let playing = !Engine::singleton().is_editor_hint();
    if playing {
        ERRANDS.with_borrow_mut(|errands| errands.push_back(Box::new(errand)));
    }
    playing
}

fn catch_up(runtime: &mut Runtime) {
    while let Some(errand) = ERRANDS.with_borrow_mut(VecDeque::pop_front) {
        errand(runtime);
    }
    while let Some(node) = changes::take_next() {
        runtime.setting_changed(node);
    }
}
