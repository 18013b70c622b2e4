//! Turns the world's events into Godot's signals and calls, while the runtime is free.

use std::cell::Cell;

use godot::classes::node::InternalMode;
use godot::prelude::*;

use super::{RUNTIME, command};
use crate::engine::convert::vector3;
use crate::engine::{self, xr};
use crate::world::{Event, Strike, attach_overlay};

/// Handlers that undo each other for ever must not hang the game. The rest wait for the next flush.
const MAX_IN_ONE_FLUSH: usize = 4096;

thread_local! {
    static FLUSHING: Cell<bool> = const { Cell::new(false) };
}

/// Events caused by a handler go out after that handler returns, so their order is the true one.
/// Returns whether any went out.
pub(super) fn flush() -> bool {
    struct Flushing;
    impl Drop for Flushing {
        fn drop(&mut self) {
            FLUSHING.set(false);
        }
    }

    if FLUSHING.replace(true) {
        return false;
    }
    let _flushing = Flushing;
    let next = || RUNTIME.with_borrow_mut(|runtime| runtime.as_mut()?.world.events.pop());
    let events = std::iter::from_fn(next).take(MAX_IN_ONE_FLUSH);
    events.map(|(node, event)| dispatch(node, event)).count() > 0
}

fn dispatch(id: InstanceId, event: Event) {
    let emit = |signal: &str, arguments: &[Variant]| {
        if let Some(emitter) = engine::node::<Node>(id) {
            Signal::from_object_signal(&emitter, signal).emit(arguments);
        }
    };
    match event {
        Event::Grabbed(other) => emit("grabbed", &[node(Some(other))]),
        Event::Released(None) => emit("released", &[]),
        Event::Released(other) => emit("released", &[node(other)]),
        Event::HoverChanged(body) => emit("hover_changed", &[node(body)]),
        Event::Struck(hit) => emit("struck", &arguments(hit)),
        Event::Clashed(hit) => emit("clashed", &arguments(hit)),
        Event::ValueChanged(value) => emit("value_changed", vslice![value]),
        Event::DetentReached(index) => emit("detent_reached", vslice![index]),
        Event::LimitReached(is_upper) => emit("limit_reached", vslice![is_upper]),
        Event::Pressed => emit("pressed", &[]),
        Event::Toggled(on) => emit("toggled", vslice![on]),
        Event::SwingStarted => emit("swing_started", &[]),
        Event::Exhausted => emit("exhausted", &[]),
        Event::Recovered => emit("recovered", &[]),
        Event::PickedUp(body) => emit("picked_up", &[node(Some(body))]),
        Event::Dropped(body) => emit("dropped", &[node(Some(body))]),
        Event::Deactivated => emit("deactivated", &[]),
        Event::Recalled => emit("recalled", &[]),
        Event::Inserted(body) => emit("inserted", &[node(Some(body))]),
        Event::Removed(body) => emit("removed", &[node(Some(body))]),
        Event::AreaStruck(hit) => emit("area_struck", &arguments(hit)),
        Event::Stabbed(hit) => emit("stabbed", &arguments(hit)),
        Event::Withdrawn(body) => emit("withdrawn", &[node(Some(body))]),
        Event::Used(hand, is_down) => emit(
            if is_down { "activated" } else { "deactivated" },
            &[node(Some(hand))],
        ),
        Event::Drawn => emit("drawn", &[]),
        Event::SleepingStateChanged => emit("sleeping_state_changed", &[]),
        Event::EnteredWater(speed) => emit("entered_water", vslice![speed]),
        Event::ExitedWater => emit("exited_water", &[]),
        Event::SurfaceHit(hit) => emit("surface_hit", &arguments(hit)),
        Event::Swished(speed) => emit("swished", vslice![speed]),

        Event::DescribeHit(cell, hit) => cell.set(hit),
        Event::Vibrate(pulse) => {
            if let Some(mut controller) = engine::node(id) {
                xr::vibrate(&mut controller, pulse);
            }
        }
        Event::Offer(body) => command(id, move |systems, world| {
            systems.control.offer(id, body, world)
        }),
        Event::ShowOverlay {
            parent,
            subject,
            material,
        } => _ = attach_overlay(id, parent, subject, &material),
        Event::Attach(parent) => {
            if let Some((mut parent, child)) =
                engine::node::<Node>(parent).zip(engine::node::<Node>(id))
            {
                parent
                    .add_child_ex(&child)
                    .internal(InternalMode::BACK)
                    .done();
            }
        }
        Event::HideOverlay => {
            if let Some(mut overlay) = engine::node::<Node3D>(id) {
                overlay.hide();
            }
        }
    }
}

/// A node is looked up only as the signal goes out, and is null if it has been freed.
fn node(id: Option<InstanceId>) -> Variant {
    id.and_then(|id| Gd::<Object>::try_from_instance_id(id).ok())
        .to_variant()
}

fn arguments(hit: Strike) -> [Variant; 3] {
    [
        node(hit.other),
        vector3(hit.point).to_variant(),
        hit.speed.to_variant(),
    ]
}
