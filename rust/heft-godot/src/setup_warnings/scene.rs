//! Questions about the scene around a node, which need not be in the tree.

use std::iter::successors;

use godot::classes::{PhysicsBody3D, XrOrigin3D};
use godot::prelude::*;

pub fn is<T: Inherits<Node>>(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<T>().is_ok()
}

pub fn ancestor<T: Inherits<Node>>(node: &Gd<Node>) -> Option<Gd<T>> {
    successors(node.get_parent(), |node| node.get_parent()).find_map(|node| node.try_cast().ok())
}

/// Whether `inner` is `outer` or one of its descendants.
pub fn contains(outer: &Gd<Node>, inner: &Gd<Node>) -> bool {
    outer == inner || outer.is_ancestor_of(inner)
}

/// The root of the scene open in the editor gets its parent only when that scene is used.
pub fn is_edited_root(node: &Gd<Node>) -> bool {
    node.is_inside_tree() && node.get_tree().get_edited_scene_root().as_ref() == Some(node)
}

/// Whether the scene is one prop or a rig, which relies on a level for water and things to touch.
pub fn is_part_of_a_level(node: &Gd<Node>) -> bool {
    let root = root(node);
    root == *node || is::<PhysicsBody3D>(&root) || is::<XrOrigin3D>(&root)
}

pub fn has_any(node: &Gd<Node>, wanted: fn(&Gd<Node>) -> bool) -> bool {
    nodes_around(node).any(|other| wanted(&other))
}

/// Whether the scene has candidates and none fits. `fits` gives `None` for any other node.
pub fn has_only_unfit(node: &Gd<Node>, fits: impl Fn(&Gd<Node>) -> Option<bool>) -> bool {
    let mut verdicts = nodes_around(node)
        .filter_map(|other| fits(&other))
        .peekable();
    verdicts.peek().is_some() && !verdicts.any(|fits| fits)
}

fn root(node: &Gd<Node>) -> Gd<Node> {
    let mut root = node.clone();
    while !is_edited_root(&root)
        && let Some(parent) = root.get_parent()
    {
        root = parent;
    }
    root
}

fn nodes_around(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    let mut waiting = vec![root(node)];
    std::iter::from_fn(move || {
        let next = waiting.pop()?;
        waiting.extend(next.get_children().iter_shared());
        Some(next)
    })
}
