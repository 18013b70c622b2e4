//! A reference to a node that ends when the node leaves the tree.
//!
//! Moving a node can call its script at once, and that script may free or remove other nodes in
//! the middle of a step. So no node is kept in any other way, except an ancestor of one that is.

use std::cell::Cell;
use std::rc::Rc;

use godot::prelude::*;

/// The second is for a reference that was made while the node was already on its way out.
const EXIT_SIGNALS: [&str; 2] = ["tree_exiting", "tree_exited"];

pub struct NodeRef<T: Inherits<Node>> {
    node: Gd<T>,
    has_exited: Rc<Cell<bool>>,
    on_exit: Callable,
}

impl<T: Inherits<Node>> NodeRef<T> {
    /// `None` unless the node is a `T` in the tree.
    pub fn new(id: InstanceId) -> Option<Self> {
        let mut node =
            super::node::<T>(id).filter(|node| node.upcast_ref::<Node>().is_inside_tree())?;
        let has_exited = Rc::new(Cell::new(false));
        let flag = has_exited.clone();
        let on_exit = Callable::from_fn("end_reference", move |_: &[&Variant]| flag.set(true));
        for signal in EXIT_SIGNALS {
            node.upcast_mut::<Node>().connect(signal, &on_exit);
        }
        Some(Self {
            node,
            has_exited,
            on_exit,
        })
    }

    pub fn id(&self) -> InstanceId {
        self.node.instance_id_unchecked()
    }

    /// `None` once the node has left the tree, even if it has come back. Ask again after any call
    /// that moves a node.
    pub fn get(&self) -> Option<&Gd<T>> {
        // A node whose signals are blocked is freed with no notice.
        (!self.has_exited.get() && self.node.is_instance_valid()).then_some(&self.node)
    }
}

impl<T: Inherits<Node>> Drop for NodeRef<T> {
    fn drop(&mut self) {
        if self.node.is_instance_valid() {
            for signal in EXIT_SIGNALS {
                self.node
                    .upcast_mut::<Node>()
                    .disconnect(signal, &self.on_exit);
            }
        }
    }
}
