//! Signals wait here until nothing is bound or borrowed, so that a handler may do anything.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use godot::prelude::*;

/// Handlers that undo each other for ever must not hang the game. The rest wait for the next flush.
const MAX_IN_ONE_FLUSH: usize = 4096;

type Event = Box<dyn FnOnce()>;

thread_local! {
    static WAITING: RefCell<VecDeque<Event>> = const { RefCell::new(VecDeque::new()) };
    static FLUSHING: Cell<bool> = const { Cell::new(false) };
}

/// A signal's argument. A node is looked up only as the signal goes out, and is null if freed.
pub enum Arg {
    Node(Option<InstanceId>),
    Value(Variant),
}

impl Arg {
    pub fn node(id: InstanceId) -> Self {
        Self::Node(Some(id))
    }

    pub fn value(value: impl ToGodot) -> Self {
        Self::Value(value.to_variant())
    }

    fn resolve(self) -> Variant {
        match self {
            Self::Node(id) => id
                .and_then(|id| Gd::<Object>::try_from_instance_id(id).ok())
                .to_variant(),
            Self::Value(value) => value,
        }
    }
}

pub fn emit<const N: usize>(emitter: InstanceId, signal: &'static str, args: [Arg; N]) {
    later(move || {
        if let Ok(emitter) = Gd::<Object>::try_from_instance_id(emitter) {
            Signal::from_object_signal(&emitter, signal).emit(&args.map(Arg::resolve));
        }
    });
}

/// Runs anything else that may reach a game's script, in order with the signals.
pub fn later(event: impl FnOnce() + 'static) {
    WAITING.with_borrow_mut(|waiting| waiting.push_back(Box::new(event)));
}

/// Signals caused by a handler go out after that handler returns, so their order is the true one.
/// Returns whether any went out.
pub(super) fn flush() -> bool {
    struct Flushing;
    impl Drop for Flushing {
        fn drop(&mut self) {
            FLUSHING.set(false);
        }
    }

    if FLUSHING.replace(true) {
        return false;
    }
    let _flushing = Flushing;
    let any = WAITING.with_borrow(|waiting| !waiting.is_empty());
    std::iter::from_fn(|| WAITING.with_borrow_mut(VecDeque::pop_front))
        .take(MAX_IN_ONE_FLUSH)
        .for_each(|event| event());
    any
}

pub(super) fn clear() {
    WAITING.take();
}
