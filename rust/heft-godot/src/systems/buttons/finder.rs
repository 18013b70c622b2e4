//! Finds pressers on their way to buttons, with one query for each group of buttons. Those already
//! known are left out of it, so it usually comes back empty.

use godot::prelude::*;
use heft_core::button::{BroadPhase, Sample};
use rustc_hash::FxHashMap;

use super::button::Button;
use super::presser::Presser;
use crate::engine::{Found, Physics, Search};
use crate::world::World;

/// More than anything crosses in the tick or two by which the server is behind.
const MARGIN: f32 = 1.5;
/// In a pause the server keeps kinematic bodies where the pause found them.
const PAUSED_MARGIN: f32 = 4.0;
/// A presser that has gone away costs only a reading, so there is no hurry to forget it.
const SAMPLES_BETWEEN_PURGES: u64 = 64;

#[derive(Default)]
pub(super) struct Finder {
    /// Whether a button has come, gone, moved or changed since the broad phase was built.
    pub is_stale: bool,
    pub pressers: FxHashMap<Rid, Presser>,
    pub broad_phase: BroadPhase<InstanceId>,
    known: Vec<Rid>,
    found: Vec<Found>,
}

impl Finder {
    pub fn update(
        &mut self,
        buttons: &mut FxHashMap<InstanceId, Button>,
        sample: Sample,
        world: &mut World,
    ) {
        if std::mem::take(&mut self.is_stale) {
            let area = |(id, button): (&InstanceId, &mut Button)| Some((*id, button.list(sample)?));
            self.broad_phase = BroadPhase::new(buttons.iter_mut().filter_map(area));
        }
        // One that has come back must be found afresh.
        self.forget(buttons, |presser, _, _| !presser.is_in_tree(world));
        if sample.is_tick {
            self.search(sample, world);
        }
        let purges =
            self.broad_phase.is_empty() || sample.number.is_multiple_of(SAMPLES_BETWEEN_PURGES);
        let farthest = PAUSED_MARGIN * sample.giant_scale();
        self.forget(buttons, |presser, broad_phase, buttons| {
            let is_held = |button: &Button| button.holders().any(|rid| rid == presser.rid);
            let is_far = purges
                && !broad_phase.could_find(&presser.swept_bounds(sample), farthest)
                && !buttons.values().any(is_held);
            is_far || !presser.poll(sample, world)
        });
    }

    fn forget(
        &mut self,
        buttons: &mut FxHashMap<InstanceId, Button>,
        mut is_lost: impl FnMut(
            &mut Presser,
            &BroadPhase<InstanceId>,
            &FxHashMap<InstanceId, Button>,
        ) -> bool,
    ) {
        self.pressers.retain(|rid, presser| {
            let is_lost = is_lost(presser, &self.broad_phase, buttons);
            if is_lost {
                self.known.retain(|other| other != rid);
                buttons.values_mut().for_each(|button| button.forget(*rid));
            }
            !is_lost
        });
    }

    fn search(&mut self, sample: Sample, world: &mut World) {
        let margin = sample.giant_scale() * if world.paused { PAUSED_MARGIN } else { MARGIN };
        for query in self.broad_phase.queries(margin) {
            let find = |physics: &mut Physics, exclude: &[Rid], areas, found: &mut Vec<Found>| {
                let bodies = Search::bodies(Rid::new(query.space), query.mask, exclude);
                physics.overlaps(
                    Search { areas, ..bodies },
                    query.center,
                    query.radius,
                    found,
                );
            };
            self.found.clear();
            find(&mut world.physics, &self.known, true, &mut self.found);
            for found in self.found.chunk_by(|a, b| a.rid == b.rid) {
                let rid = found[0].rid;
                let is_body = |physics: &mut Physics| {
                    let mut bodies = Vec::new();
                    find(physics, &self.known, false, &mut bodies);
                    bodies.iter().any(|body| body.rid == rid)
                };
                let presser = (self.pressers.entry(rid))
                    .or_insert_with(|| Presser::new(&found[0], is_body, sample, world));
                if !presser.note_found(found, sample) {
                    self.known.push(rid);
                }
            }
        }
    }
}
