//! What the glove's methods and the pearl's have in common.

use godot::classes::RigidBody3D;
use godot::prelude::*;
use heft_core::field::FieldMode;

use crate::systems::fields::Carrier;
use crate::{engine, runtime};

pub(super) fn read<R>(id: InstanceId, read: impl FnOnce(&Carrier) -> R) -> Option<R> {
    runtime::ask(id, |systems, _| {
        Some(read(systems.control.fields.carrier(id)?))
    })?
}

pub(super) fn is_in_mode(id: InstanceId, mode: FieldMode) -> bool {
    read(id, |carrier| carrier.field.mode()) == Some(mode)
}

pub(super) fn carried(id: InstanceId) -> Array<Gd<RigidBody3D>> {
    let nodes = |carrier: &Carrier| {
        carrier
            .carried()
            .filter_map(|body| engine::node(body.id))
            .collect()
    };
    read(id, nodes).unwrap_or_default()
}

pub(super) fn stop(id: InstanceId) {
    runtime::command(id, move |systems, world| {
        systems.control.fields.set_mode(id, FieldMode::Off, world)
    });
}
