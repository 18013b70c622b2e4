//! At a time scale of zero the engines go on stepping, by no time at all, and neither copes.

use godot::classes::RigidBody3D;
use godot::prelude::*;
use heft_core::tracking::Clock;

use crate::engine::Rigid;
use crate::engine::convert::vector3;

/// Whether such a step is about to follow, unless the tree is paused as well.
pub fn is_coming(clock: &Clock) -> bool {
    clock.ticks_in_frame > 0 && clock.dt() == 0.0
}

/// Jolt adds a body's weight in each such step, and applies the sum when time moves again.
pub fn cancel_weight(body: &Gd<RigidBody3D>) {
    if !body.get_tree().is_paused()
        && let Some(mut rigid) = Rigid::read(body.get_rid())
        && !rigid.state.is_sleeping()
    {
        let force = vector3(rigid.acceleration.linear * body.get_mass());
        rigid.state.apply_central_force_ex().force(-force).done();
    }
}
