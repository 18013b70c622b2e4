//! The order of a tick and of a drawn frame. Data flows one way: hands, drives, solve, server, signals.

use godot::prelude::*;

use super::{signals, with, with_signals};
use crate::systems::Systems;
use crate::world::World;

/// Runs after the game's `_physics_process`, so that its locomotion is already done.
pub(super) fn tick(tree: &SceneTree, delta: f32) {
    let waves = with(|systems, world| {
        world.begin_tick(delta, tree.is_paused());
        // What hands are attached to moves before they are read.
        systems.bots.step(&mut systems.control, world);
        systems.paddling.begin_tick(world);
        systems
            .players
            .step(&mut systems.control.holding, &mut systems.endurance, world);
        world.update_seats();
        observe(systems, world);
        systems.paddling.probe(world)
    });
    // The runtime is free here, for anything that must call a game's script.
    if let Some(mut waves) = waves.flatten() {
        waves.answer();
        with(|systems, _| systems.paddling.waters.apply_waves(waves));
    }
    with(|systems, world| {
        world.undo_divergence();
        world.solver.begin_tick(&mut world.bodies);
        systems.control.holding.end_impossible_holds(world);
        systems.control.holding.update_hovers(world);
        systems.control.obey_inputs(world);
        systems.control.holding.skip_lost_time(world);
        systems.control.holding.switch_hand_bodies(world);
        systems.control.holding.note_jumps(world);
        systems
            .control
            .with_sockets(|sockets, owners| sockets.step(owners, world));
        if world.is_stepping() {
            step_bodies(systems, world);
        } else if world.is_at_standstill() {
            systems.control.stand_still(world);
            systems.paddling.stand_still(world);
        }
        systems.step_buttons(world);
    });
    if signals::flush() {
        with(|systems, world| systems.control.fields.place_welded(world));
    }
}

/// Runs before any `_process`, so a node that is moved there is read at the same point of every frame.
pub(super) fn begin_frame() {
    with_signals(|systems, world| {
        world.solver.end_step(&mut world.bodies);
        if world.open_frame(None) {
            systems.paddling.undo_draw(world);
            observe(systems, world);
            systems.control.obey_inputs(world);
            systems.step_buttons(world);
        }
    });
}

/// Runs after the game's `_process`.
pub(super) fn draw(tree: &SceneTree) {
    with_signals(|systems, world| {
        world.close_frame(tree);
        // Each is drawn after what may carry it.
        systems.paddling.draw(world);
        systems.players.draw();
        systems.control.holding.end_impossible_holds(world);
        systems.control.mechanisms.draw(world);
        systems.control.holding.draw(world);
        systems.control.fields.draw(world);
        world.draw_seats();
        systems.control.sockets.draw(world);
        systems.control.holding.draw_overlays(world);
        systems.control.holding.draw_hands(world);
    });
}

/// Reads every tracker: on each tick, and on each frame that has none.
fn observe(systems: &mut Systems, world: &mut World) {
    systems.control.holding.observe(world);
    systems.control.mechanisms.observe(world);
    systems.paddling.observe(world);
    systems.control.fields.observe(world);
    systems.usables.read_inputs(&systems.control.holding, world);
}

fn step_bodies(systems: &mut Systems, world: &mut World) {
    let control = &mut systems.control;
    // First, so that held things meet each board at its true velocity.
    systems.paddling.step(&control.holding, world);
    systems.strikers.begin_flights(&mut control.holding, world);
    systems.stabbing.submit(&mut control.holding, world);
    control.holding.submit(world);
    control.fields.submit(&control.holding, world);
    control.holding.submit_flights(world);
    world.submit_members();
    control.mechanisms.submit(&control.holding, world);
    world.submit_joints();

    (world.solver).solve(&mut world.physics, &mut world.bodies, world.clock.dt());

    systems.strikers.cut_areas(&control.holding, world);
    control.mechanisms.review(&control.holding, world);
    control.fields.review(world);
    control.holding.review(&mut systems.endurance, world);
    systems.endurance.step(world);
    systems.bots.watch_blades(&control.holding, world);
    world.step_releases();
}
