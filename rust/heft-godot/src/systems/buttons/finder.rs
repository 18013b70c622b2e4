//! Finds pressers on their way to buttons, with one query for each group of buttons. Those already
//! known are left out of it, so it usually comes back empty.

use godot::prelude::*;
use heft_core::math::{Aabb, BoundingVolume};
use rustc_hash::FxHashMap;

use super::Sample;
use super::button::Button;
use super::presser::Presser;
use crate::engine::{Found, Physics, Search};
use crate::world::World;

/// The longest diagonal of a group: a large room. One query then finds little that is far away.
const GROUP_SPAN: f32 = 12.0;
/// More than anything crosses in the tick or two by which the server is behind.
const MARGIN: f32 = 1.5;
/// In a pause the server keeps kinematic bodies where the pause found them.
const PAUSED_MARGIN: f32 = 4.0;
/// A presser that has gone away costs only a reading, so there is no hurry to forget it.
const SAMPLES_BETWEEN_PURGES: u64 = 64;

struct ButtonGroup {
    space: Rid,
    mask: u32,
    bounds: Aabb,
}

#[derive(Default)]
pub(super) struct Finder {
    /// Whether a button has come, gone, moved or changed since they were grouped.
    pub is_stale: bool,
    pub pressers: FxHashMap<Rid, Presser>,
    surroundings: Vec<(InstanceId, Aabb)>,
    groups: Vec<ButtonGroup>,
    known: Vec<Rid>,
    found: Vec<Found>,
}

impl Finder {
    pub fn buttons_in(&self, reach: Aabb) -> impl Iterator<Item = InstanceId> {
        let is_near = (self.groups.iter()).any(|group| group.bounds.intersects(&reach));
        let candidates = if is_near { &self.surroundings[..] } else { &[] };
        candidates
            .iter()
            .filter(move |(_, bounds)| bounds.intersects(&reach))
            .map(|(id, _)| *id)
    }

    pub fn update(
        &mut self,
        buttons: &mut FxHashMap<InstanceId, Button>,
        sample: Sample,
        world: &mut World,
    ) {
        if std::mem::take(&mut self.is_stale) {
            self.regroup(buttons);
        }
        // One that has come back must be found afresh.
        let departed: Vec<Rid> = self
            .pressers
            .values()
            .filter(|presser| !presser.is_in_tree(world))
            .map(|presser| presser.rid)
            .collect();
        departed
            .into_iter()
            .for_each(|rid| self.forget(rid, buttons));
        if sample.is_tick {
            self.search(sample, world);
        }
        let purges = self.groups.is_empty() || sample.number.is_multiple_of(SAMPLES_BETWEEN_PURGES);
        let farthest = PAUSED_MARGIN * sample.giant_scale();
        let mut lost = Vec::new();
        for presser in self.pressers.values_mut() {
            let is_far = |presser: &Presser| {
                let is_near = |group: &ButtonGroup| presser.is_near(&group.reach(farthest), sample);
                !self.groups.iter().any(is_near)
                    && !buttons
                        .values()
                        .any(|button| button.is_held_by(presser.rid))
            };
            if !presser.poll(sample, world) || (purges && is_far(presser)) {
                lost.push(presser.rid);
            }
        }
        lost.into_iter().for_each(|rid| self.forget(rid, buttons));
    }

    fn forget(&mut self, rid: Rid, buttons: &mut FxHashMap<InstanceId, Button>) {
        self.pressers.remove(&rid);
        self.known.retain(|other| *other != rid);
        buttons.values_mut().for_each(|button| button.forget(rid));
    }

    fn regroup(&mut self, buttons: &FxHashMap<InstanceId, Button>) {
        self.surroundings.clear();
        self.groups.clear();
        for (id, button) in buttons.iter().filter(|(_, button)| button.is_active()) {
            let (space, mask, bounds) = (button.space, button.profile.mask, button.surroundings());
            self.surroundings.push((*id, bounds));
            let fits = |group: &&mut ButtonGroup| {
                group.space == space && group.bounds.merged(&bounds).extents().length() < GROUP_SPAN
            };
            match self.groups.iter_mut().find(fits) {
                Some(group) => {
                    (group.mask, group.bounds) = (group.mask | mask, group.bounds.merged(&bounds))
                }
                None => self.groups.push(ButtonGroup {
                    space,
                    mask,
                    bounds,
                }),
            }
        }
    }

    fn search(&mut self, sample: Sample, world: &mut World) {
        let margin = sample.giant_scale() * if world.paused { PAUSED_MARGIN } else { MARGIN };
        for group in &self.groups {
            let search = Search {
                space: group.space,
                mask: group.mask,
                exclude: &self.known,
                areas: true,
            };
            let (center, radius) = (group.bounds.center(), group.radius(margin));
            self.found.clear();
            world
                .physics
                .overlaps(search, center, radius, &mut self.found);
            for found in self.found.chunk_by(|a, b| a.rid == b.rid) {
                let rid = found[0].rid;
                let presser = self.pressers.entry(rid).or_insert_with(|| {
                    let is_body = |physics: &mut Physics| {
                        let mut bodies = Vec::new();
                        physics.overlaps(
                            Search::bodies(group.space, group.mask, &self.known),
                            center,
                            radius,
                            &mut bodies,
                        );
                        bodies.iter().any(|body| body.rid == rid)
                    };
                    Presser::new(&found[0], is_body, sample, world)
                });
                if !presser.note_found(found, sample) {
                    self.known.push(rid);
                }
            }
        }
    }
}

impl ButtonGroup {
    fn radius(&self, margin: f32) -> f32 {
        self.bounds.half_extents().length() + margin
    }

    /// Holds all that a search could find, whose sphere may be a little large.
    fn reach(&self, margin: f32) -> Aabb {
        Aabb::from_half_extents(
            self.bounds.center(),
            glam::Vec3::splat(1.2 * self.radius(margin)),
        )
    }
}
