//! Nodes that have left the tree without the runtime having heard of it yet.
//!
//! Moving a node can call its script at once, and that script may free or remove other nodes while
//! the runtime is busy. So after any such move, a stored node is used only unless [`has_left`].
//! That covers its ancestors too, which cannot go without it.

use std::cell::RefCell;

use godot::obj::WithBaseField;
use godot::prelude::*;

use crate::runtime::{self, Runtime};

thread_local! {
    static LEFT: RefCell<Vec<InstanceId>> = const { RefCell::new(Vec::new()) };
}

/// Makes no call to the engine.
pub fn has_left(node: InstanceId) -> bool {
    LEFT.with_borrow(|left| left.contains(&node))
}

/// Like [`runtime::notify`], for a node that is leaving. `forget` gets its id.
pub fn announce<T: WithBaseField>(
    node: &mut T,
    forget: impl FnOnce(&mut Runtime, InstanceId) + 'static,
) {
    let departure = Departure::of(node.to_gd().instance_id());
    runtime::notify(node, move |runtime, _| forget(runtime, departure.node()));
}

/// Its node [`has_left`] until this is dropped.
pub struct Departure(InstanceId);

impl Departure {
    pub fn of(node: InstanceId) -> Self {
        LEFT.with_borrow_mut(|left| left.push(node));
        Self(node)
    }

    pub fn node(&self) -> InstanceId {
        self.0
    }
}

impl Drop for Departure {
    fn drop(&mut self) {
        // The list may be gone already as the thread ends.
        let _ = LEFT.try_with(|left| {
            let mut left = left.borrow_mut();
            if let Some(index) = left.iter().position(|node| *node == self.0) {
                left.swap_remove(index);
            }
        });
    }
}
