//! Nodes whose settings changed. Setters only leave a note here, because they run while their
//! node is bound and so may not call into the runtime.

use std::cell::RefCell;

use godot::obj::InstanceId;

thread_local! {
    static CHANGED: RefCell<Vec<InstanceId>> = const { RefCell::new(Vec::new()) };
}

pub fn note(node: InstanceId) {
    CHANGED.with_borrow_mut(|changed| {
        if changed.last() != Some(&node) {
            changed.push(node);
        }
    });
}

pub fn take_next() -> Option<InstanceId> {
    CHANGED.with_borrow_mut(Vec::pop)
}
