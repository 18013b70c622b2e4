//! Warnings about bad input. Each is logged once, since the input may come again in every tick.

use std::cell::RefCell;
use std::hash::BuildHasher;

use godot::global::{push_error, push_warning};
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// Far more than a game that works has warnings, and a bound on memory for one that does not.
const MAX_REMEMBERED: usize = 4096;

thread_local! {
    static LOGGED: RefCell<FxHashSet<(InstanceId, u64)>> = RefCell::default();
}

/// Logs `message` with the node's name, once for each node. The node may be bound, or freed.
pub fn warn(node: InstanceId, message: &str) {
    if is_new(node, message) {
        log(node, message);
    }
}

/// Like [`warn`], for a call that could not be carried out.
pub fn error(node: InstanceId, message: &str) {
    if is_new(node, message) {
        push_error(&[format!("{}: {message}", describe(node)).to_variant()]);
    }
}

/// Like [`warn`], for a message that quotes a value: it is logged once for each node and `topic`.
pub fn warn_about(node: InstanceId, topic: &str, message: impl FnOnce() -> String) {
    if is_new(node, topic) {
        log(node, &message());
    }
}

fn is_new(node: InstanceId, topic: &str) -> bool {
    let entry = (node, FxBuildHasher.hash_one(topic));
    LOGGED.with_borrow_mut(|logged| {
        if logged.len() >= MAX_REMEMBERED && !logged.contains(&entry) {
            logged.retain(|(node, _)| node.lookup_validity());
            // Leaves room, so that the search above stays rare.
            if logged.len() > MAX_REMEMBERED / 2 {
                logged.clear();
            }
        }
        logged.insert(entry)
    })
}

fn log(node: InstanceId, message: &str) {
    push_warning(&[format!("{}: {message}", describe(node)).to_variant()]);
}

fn describe(node: InstanceId) -> String {
    let Ok(node) = Gd::<Node>::try_from_instance_id(node) else {
        return "A freed Heft node".to_owned();
    };
    let class = node.get_class();
    // Only the main thread may ask for a path, and in the editor it runs through the editor's controls.
    if super::is_main_thread() && node.is_inside_tree() && !node.is_part_of_edited_scene() {
        format!("{class} {}", node.get_path())
    } else if node.get_name().is_empty() {
        class.to_string()
    } else {
        format!("{class} {}", node.get_name())
    }
}
