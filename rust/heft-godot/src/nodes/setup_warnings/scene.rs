//! Questions about the scene around a node, which need not be in the tree.

use std::iter::{once, successors};

use godot::classes::{PhysicsBody3D, XrOrigin3D};
use godot::prelude::*;

pub fn is<T: Inherits<Node>>(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<T>().is_ok()
}

pub fn ancestor<T: Inherits<Node>>(node: &Gd<Node>) -> Option<Gd<T>> {
    successors(node.get_parent(), |node| node.get_parent()).find_map(|node| node.try_cast().ok())
}

/// The root of the scene open in the editor gets its parent only when that scene is used.
pub fn is_edited_root(node: &Gd<Node>) -> bool {
    node.is_inside_tree() && node.get_tree().get_edited_scene_root().as_ref() == Some(node)
}

/// Whether the scene is one prop or a rig, which relies on a level for water and things to touch.
pub fn is_lone_part(node: &Gd<Node>) -> bool {
    let root = root(node);
    root == *node || is::<PhysicsBody3D>(&root) || is::<XrOrigin3D>(&root)
}

pub fn has<T: Inherits<Node>>(node: &Gd<Node>) -> bool {
    all::<T>(node).next().is_some()
}

/// Every `T` in the scene. The engine searches, which is far faster than a call for each node.
pub fn all<T: Inherits<Node>>(node: &Gd<Node>) -> impl Iterator<Item = Gd<T>> {
    let root = root(node);
    let class = T::class_id().to_gstring();
    let found = root.find_children_ex("").type_(&class).owned(false).done();
    let descendants = (0..found.len()).map(move |index| found.at(index));
    once(root)
        .chain(descendants)
        .filter_map(|node| node.try_cast().ok())
}

/// Whether there are candidates and none fits.
pub fn are_all_unfit(fits: impl Iterator<Item = bool>) -> bool {
    let mut fits = fits.peekable();
    fits.peek().is_some() && !fits.any(|fits| fits)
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
