//! The order of a tick and of a drawn frame. Data flows one way: hands, drives, sweep, server, signals.

use godot::prelude::*;
use heft_core::tracking::Clock;

use super::pacemaker::Timekeeper;
use super::{ask, signals};
use crate::buttons::Buttons;
use crate::engine::{Movers, Physics, Releases};
use crate::fencing::Fencing;
use crate::glove::Fields;
use crate::holding::Holding;
use crate::mechanisms::Mechanisms;
use crate::paddling::{Paddling, Waves};
use crate::standstill;

pub struct Runtime {
    pub clock: Clock,
    /// Whether the scene tree is paused, and with it the physics server.
    pub paused: bool,
    timekeeper: Timekeeper,
    pub physics: Physics,
    pub movers: Movers,
    pub releases: Releases,
    pub holding: Holding,
    pub buttons: Buttons,
    pub mechanisms: Mechanisms,
    pub fencing: Fencing,
    pub paddling: Paddling,
    pub fields: Fields,
}

/// Runs after the game's `_physics_process`, so that its locomotion is already done.
pub(super) fn tick(tree: &SceneTree, delta: f32) {
    let waves = ask(|runtime| {
        runtime.begin_tick(tree, delta);
        runtime.observe();
        runtime.probe_water()
    });
    // The runtime is free here, for anything that must call a game's script.
    if let Some(mut waves) = waves.flatten() {
        waves.answer();
        ask(|runtime| runtime.paddling.apply_waves(waves));
    }
    ask(Runtime::finish_tick);
    if signals::flush() {
        ask(|runtime| runtime.fields.undo_handlers_moves());
    }
}

impl Runtime {
    pub(super) fn new() -> Self {
        Self {
            clock: Clock::default(),
            paused: false,
            timekeeper: Timekeeper::default(),
            physics: Physics::new(),
            movers: Movers::default(),
            releases: Releases::default(),
            holding: Holding::default(),
            buttons: Buttons::default(),
            mechanisms: Mechanisms::default(),
            fencing: Fencing::default(),
            paddling: Paddling::default(),
            fields: Fields::default(),
        }
    }

    /// Whether the engine will step the bodies after this tick.
    pub fn is_stepping(&self) -> bool {
        !self.paused && self.clock.dt() > 1e-6
    }

    /// One of the node's settings was written. It may be freed, or outside the tree.
    pub(super) fn setting_changed(&mut self, node: InstanceId) {
        self.buttons.changed(node);
        self.mechanisms.changed(node);
        self.fencing.notice(node);
        self.fields.setting_changed(node, &mut self.releases);
        if self.holding.hand(node).is_some() || self.holding.hold_on(node).is_some() {
            self.end_impossible_holds();
        }
    }

    /// Moves what hands are attached to, before they are read.
    fn begin_tick(&mut self, tree: &SceneTree, delta: f32) {
        self.timekeeper.open_frame(&mut self.clock, Some(delta));
        self.clock.begin_tick();
        self.clock.time_scale = delta / self.clock.tick_seconds;
        self.paused = tree.is_paused();
        self.physics.begin_tick();
        self.move_bots();
        let dt = self.is_stepping().then(|| self.clock.dt());
        self.paddling.begin_tick(&mut self.physics, dt);
    }

    /// Reads every follower: on each tick, and on each frame that has none.
    fn observe(&mut self) {
        self.holding.observe(&self.clock);
        self.mechanisms.observe(&self.clock);
        self.paddling.observe(&self.clock);
        self.fields.observe(&self.clock, &mut self.releases);
    }

    fn probe_water(&mut self) -> Option<Waves> {
        let dt = self.is_stepping().then(|| self.clock.dt())?;
        self.paddling.probe(dt)
    }

    pub(super) fn observe_if_no_tick_did(&mut self) {
        if self.timekeeper.open_frame(&mut self.clock, None) {
            self.paddling.undo_draw();
            self.observe();
            self.obey_grips();
            self.step_buttons();
        }
    }

    fn finish_tick(&mut self) {
        self.movers.clear();
        self.end_impossible_holds();
        self.update_hovers();
        self.obey_grips();
        self.note_hand_jumps();
        if self.is_stepping() {
            self.step_bodies();
        } else if standstill::is_coming(&self.clock) {
            self.keep_held_still();
        }
        self.step_buttons();
    }

    fn step_bodies(&mut self) {
        let dt = self.clock.dt();
        self.paddling.step(&mut self.physics, &self.holding, dt);

        // Each family submits its movers.
        self.drive_held(dt);
        self.drive_fields();
        self.mechanisms.submit(
            &self.holding,
            &mut self.movers,
            &mut self.physics,
            &self.clock,
        );
        self.sweep_flights(dt);

        self.movers.solve(&mut self.physics, dt);

        // Each family reads what became of them.
        self.mechanisms.review(&self.holding, &self.movers, dt);
        self.fields.finish(&self.movers, dt);
        self.review_held(dt);
        self.review_flights(dt);
        self.review_fencing(dt);

        self.releases.tick(&mut self.physics, dt);
    }

    /// Runs after the game's `_process`.
    pub(super) fn draw(&mut self, tree: &SceneTree) {
        self.timekeeper.close_frame(&mut self.clock);
        self.paused = tree.is_paused();
        self.paddling.draw(&self.clock);
        self.end_impossible_holds();
        self.mechanisms.draw(&mut self.movers, &self.clock);
        let interpolating = tree.is_physics_interpolation_enabled();
        self.draw_held(interpolating);
        self.draw_flights(interpolating);
        self.fields
            .draw(&self.clock, &mut self.movers, interpolating);
    }
}
