//! A game may pack or duplicate a node at any time, and with it whatever Heft has borrowed. So the
//! node's own value is kept in its metadata, and is put back as the copy enters the tree.

use godot::prelude::*;

#[derive(Clone, Copy)]
pub enum Borrowed {
    Interpolation,
    Position,
    Transform,
}

impl Borrowed {
    /// The property, and the metadata that keeps it.
    fn names(self) -> [&'static str; 2] {
        match self {
            Self::Interpolation => ["physics_interpolation_mode", "_heft_own_interpolation"],
            Self::Position => ["position", "_heft_own_position"],
            Self::Transform => ["transform", "_heft_own_transform"],
        }
    }

    /// Call before changing the property.
    pub fn remember(self, node: &mut Node3D) {
        let [property, key] = self.names();
        if !node.has_meta(key) {
            let value = node.get(property);
            node.set_meta(key, &value);
        }
    }

    pub fn restore(self, node: &mut Node3D) {
        let [property, key] = self.names();
        if node.has_meta(key) {
            let value = node.get_meta(key);
            node.remove_meta(key);
            node.set(property, &value);
        }
    }

    pub fn restore_all(node: &mut Node3D) {
        [Self::Interpolation, Self::Position, Self::Transform]
            .into_iter()
            .for_each(|each| each.restore(node));
    }
}
