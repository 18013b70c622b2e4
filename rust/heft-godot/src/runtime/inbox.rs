//! The one queue into the runtime, which is drained before and after everything that it does.

use std::cell::RefCell;
use std::collections::VecDeque;

use godot::classes::Engine;
use godot::prelude::*;

use super::Update;
use crate::systems::Systems;
use crate::world::World;

type Command = Box<dyn FnOnce(&mut Systems, &mut World)>;

pub(super) enum Message {
    /// One of the node's settings was written. It may be freed by now, or outside the tree.
    Changed(InstanceId, Update),
    Command(Command),
}

thread_local! {
    static INBOX: RefCell<VecDeque<Message>> = const { RefCell::new(VecDeque::new()) };
}

/// Returns false in the editor, which has no runtime.
pub(super) fn post(message: Message) -> bool {
    if Engine::singleton().is_editor_hint() {
        return false;
    }
    INBOX.with_borrow_mut(|inbox| {
        // Loading a node writes many of its settings in a row.
        if !matches!((inbox.back(), &message), (Some(Message::Changed(a, _)), Message::Changed(b, _)) if a == b) {
            inbox.push_back(message);
        }
    });
    true
}

pub(super) fn drain(systems: &mut Systems, world: &mut World) {
    while let Some(message) = INBOX.with_borrow_mut(VecDeque::pop_front) {
        match message {
            Message::Changed(node, update) => update(systems, world, node),
            Message::Command(order) => order(systems, world),
        }
    }
}

pub(super) fn clear() {
    INBOX.take();
}
