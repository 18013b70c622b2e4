//! Finds nodes by id. A cast compares class names in the engine, so each answer is remembered.

use std::any::{Any, TypeId};
use std::cell::RefCell;

use godot::prelude::*;
use rustc_hash::FxHashMap;

/// Answers about freed nodes pile up, so all are forgotten at this count.
const MAX_ANSWERS: usize = 8192;

/// Each is an `Option<Gd<T>>`. The engine never uses an id twice.
type Answers = FxHashMap<(InstanceId, TypeId), Box<dyn Any>>;

thread_local! {
    static ANSWERS: RefCell<Answers> = RefCell::default();
}

/// The node with this id, unless it has been freed or is of another class.
pub fn node<T: Inherits<Node>>(id: InstanceId) -> Option<Gd<T>> {
    if !id.lookup_validity() {
        return None;
    }
    ANSWERS.with_borrow_mut(|answers| {
        if answers.len() >= MAX_ANSWERS {
            answers.clear();
        }
        let answer = answers
            .entry((id, TypeId::of::<T>()))
            .or_insert_with(|| Box::new(Gd::<T>::try_from_instance_id(id).ok()));
        answer.downcast_ref::<Option<Gd<T>>>()?.clone()
    })
}
