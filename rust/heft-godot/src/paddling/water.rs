//! The waters in the tree, and what they say about the points asked of them in a tick.

use std::cell::Cell;
use std::ops::Range;

use glam::{Vec2, Vec3};
use godot::classes::Engine;
use godot::prelude::*;
use heft_core::paddling::{Pool, Surface, nearest_pool};

use crate::departures::has_left;
use crate::engine::convert::{affine, vec3, vector3};
use crate::engine::{self, space_of};
use crate::nodes::HeftWater;
use crate::report;

const HEIGHT_METHOD: &str = "_get_height_at";
/// In metres. Beyond this, the forces on a board overflow.
const HIGHEST_WAVE: f32 = 1e6;

thread_local! {
    static IN_HEIGHT_METHOD_OF: Cell<Option<InstanceId>> = const { Cell::new(None) };
}

struct Water {
    id: InstanceId,
    node: Gd<HeftWater>,
    space: Rid,
    /// `None` while it is switched off.
    pool: Option<Pool>,
    has_waves: bool,
}

struct Question {
    probe: usize,
    water: InstanceId,
    point: Vec3,
    height: Option<f32>,
}

/// The heights that only a game's script can give.
#[derive(Default)]
pub struct Waves(Vec<Question>);

impl Waves {
    /// Calls the scripts, so the runtime must not be borrowed.
    pub fn answer(&mut self) {
        for question in &mut self.0 {
            let water = engine::node(question.water);
            question.height = water.and_then(|water| wave_height(water, vector3(question.point)));
        }
    }
}

#[derive(Default)]
pub(super) struct Waters {
    all: Vec<Water>,
    surfaces: Vec<Option<Surface>>,
    waves: Waves,
}

impl Waters {
    pub fn add(&mut self, node: Gd<HeftWater>) {
        self.all.push(Water {
            id: node.instance_id(),
            space: space_of(&node),
            node,
            pool: None,
            has_waves: false,
        });
    }

    pub fn remove(&mut self, id: InstanceId) {
        self.all.retain(|water| water.id != id);
    }

    pub fn begin_tick(&mut self) {
        self.surfaces.clear();
        self.waves.0.clear();
        self.all.retain(|water| !has_left(water.id));
        for water in &mut self.all {
            water.pool = read_pool(&water.node);
            water.has_waves = water.node.has_method(HEIGHT_METHOD);
        }
    }

    /// Returns where [`Self::surfaces`] will have the answers, for the rest of this tick.
    pub fn probe(&mut self, space: Rid, points: impl Iterator<Item = Vec3>) -> Range<usize> {
        let first = self.surfaces.len();
        for point in points {
            let here = self.all.iter().filter(|water| water.space == space);
            let pools = here.filter_map(|water| Some((water, water.pool.as_ref()?)));
            let found = nearest_pool(pools, point);
            if let Some((water, _)) = found.filter(|(water, _)| water.has_waves) {
                self.waves.0.push(Question {
                    probe: self.surfaces.len(),
                    water: water.id,
                    point,
                    height: None,
                });
            }
            self.surfaces.push(found.map(|(_, pool)| pool.surface));
        }
        first..self.surfaces.len()
    }

    pub fn take_waves(&mut self) -> Option<Waves> {
        (!self.waves.0.is_empty()).then(|| std::mem::take(&mut self.waves))
    }

    pub fn apply_waves(&mut self, waves: Waves) {
        for question in &waves.0 {
            if let (Some(surface), Some(height)) =
                (&mut self.surfaces[question.probe], question.height)
            {
                surface.height = height;
            }
        }
        self.waves = waves;
    }

    pub fn surfaces(&self, probes: Range<usize>) -> &[Option<Surface>] {
        &self.surfaces[probes]
    }
}

fn read_pool(node: &Gd<HeftWater>) -> Option<Pool> {
    let water = node.bind();
    if !water.enabled.get() || !node.can_process() {
        return None;
    }
    let (place, size) = (affine(node.get_global_transform()), water.size.get());
    let current = vec3(water.current.get());
    let pool = Pool::new(
        place,
        Vec2::new(size.x, size.y),
        current,
        water.density.get(),
    );
    if pool.is_none() {
        report::warn(
            node.instance_id(),
            "its transform is flat or not finite, so it is ignored.",
        );
    }
    pool
}

/// What the water's script says, if it says anything of use. Asked from within that script, it
/// says nothing, so that a script can add its waves to the still height.
pub fn wave_height(mut water: Gd<HeftWater>, point: Vector3) -> Option<f32> {
    let id = water.instance_id();
    if IN_HEIGHT_METHOD_OF.get() == Some(id) || !water.has_method(HEIGHT_METHOD) {
        return None;
    }
    let outer = IN_HEIGHT_METHOD_OF.replace(Some(id));
    let answer = water.try_call(HEIGHT_METHOD, &[point.to_variant()]);
    IN_HEIGHT_METHOD_OF.set(outer);
    let height = answer.ok().and_then(|height| height.try_to_relaxed().ok());
    let height = height.filter(|height: &f32| height.abs() < HIGHEST_WAVE);
    // The editor runs only tool scripts.
    if height.is_none() && !Engine::singleton().is_editor_hint() {
        report::warn(
            id,
            "_get_height_at must return a number within 1000 km of zero. It did not, so the water \
             is taken as flat there.",
        );
    }
    height
}
