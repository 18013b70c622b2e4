//! The one queue into the runtime, which is drained before and after everything that it does.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::Engine;
use godot::prelude::*;

use super::Update;
use crate::systems::Systems;
use crate::world::World;

type Command = Box<dyn FnOnce(&mut Systems, &mut World) + Send>;

pub(super) enum Message {
    /// One of the node's settings was written. It may be freed by now, or outside the tree.
    Changed(InstanceId, Update),
    Command(Command),
}

/// Any thread may post, so that a level can be loaded and set up on one.
static INBOX: Mutex<VecDeque<Message>> = Mutex::new(VecDeque::new());

fn inbox() -> MutexGuard<'static, VecDeque<Message>> {
    INBOX.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns false in the editor, which has no runtime.
pub(super) fn post(message: Message) -> bool {
    if Engine::singleton().is_editor_hint() {
        return false;
    }
    let mut inbox = inbox();
    // Loading a node writes many of its settings in a row.
    if !matches!((inbox.back(), &message), (Some(Message::Changed(a, _)), Message::Changed(b, _)) if a == b)
    {
        inbox.push_back(message);
    }
    true
}

pub(super) fn drain(systems: &mut Systems, world: &mut World) {
    for message in std::iter::from_fn(|| inbox().pop_front()) {
        match message {
            Message::Changed(node, update) => update(systems, world, node),
            Message::Command(order) => order(systems, world),
        }
    }
}

pub(super) fn clear() {
    inbox().clear();
}
