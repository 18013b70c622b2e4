//! The waters in the tree, and what they say about the points asked of them in a tick.

use std::cell::Cell;
use std::ops::Range;

use glam::{Vec2, Vec3};
use godot::classes::Engine;
use godot::prelude::*;
use heft_core::paddling::{Pool, Surface, nearest_pool};

use crate::engine::convert::{affine, vector3};
use crate::engine::{self, NodeRef, report, space_of};
use crate::world::World;

const HEIGHT_METHOD: &str = "_get_height_at";
/// In metres. Beyond this, the forces on a board overflow.
const HIGHEST_WAVE: f32 = 1e6;

thread_local! {
    static IN_HEIGHT_METHOD_OF: Cell<Option<InstanceId>> = const { Cell::new(None) };
}

pub struct WaterProfile {
    pub enabled: bool,
    pub size: Vec2,
    pub current: Vec3,
    pub density: f32,
}

struct Water {
    node: NodeRef<Node3D>,
    profile: WaterProfile,
    space: Rid,
    /// `None` while it is switched off.
    pool: Option<Pool>,
    has_waves: bool,
}

struct HeightQuery {
    probe: usize,
    water: InstanceId,
    point: Vec3,
    height: Option<f32>,
}

/// The heights that only a game's script can give.
#[derive(Default)]
pub struct Waves(Vec<HeightQuery>);

impl Waves {
    /// Calls the scripts, so the runtime must not be borrowed.
    pub fn answer(&mut self) {
        for query in &mut self.0 {
            let water = engine::node(query.water);
            query.height = water.and_then(|water| wave_height(water, vector3(query.point)));
        }
    }
}

#[derive(Default)]
pub struct Waters {
    all: Vec<Water>,
    surfaces: Vec<Option<Surface>>,
    waves: Waves,
}

impl Waters {
    pub fn add(&mut self, id: InstanceId, profile: WaterProfile, _: &mut World) {
        if let Some(node) = NodeRef::<Node3D>::new(id) {
            let space = node.get().map_or(Rid::Invalid, |node| space_of(node));
            self.all.push(Water {
                node,
                profile,
                space,
                pool: None,
                has_waves: false,
            });
        }
    }

    pub fn update(&mut self, id: InstanceId, profile: WaterProfile, _: &mut World) {
        if let Some(water) = self.all.iter_mut().find(|water| water.node.id() == id) {
            water.profile = profile;
        }
    }

    pub fn remove(&mut self, id: InstanceId, _: &mut World) {
        self.all.retain(|water| water.node.id() != id);
    }

    pub fn begin_tick(&mut self) {
        self.surfaces.clear();
        self.waves.0.clear();
        for water in &mut self.all {
            let node = water.node.get();
            water.pool = node.and_then(|node| read_pool(node, &water.profile));
            water.has_waves = node.is_some_and(|node| node.has_method(HEIGHT_METHOD));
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
                self.waves.0.push(HeightQuery {
                    probe: self.surfaces.len(),
                    water: water.node.id(),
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
        for query in &waves.0 {
            if let (Some(surface), Some(height)) = (&mut self.surfaces[query.probe], query.height) {
                surface.height = height;
            }
        }
        self.waves = waves;
    }

    pub fn surfaces(&self, probes: Range<usize>) -> &[Option<Surface>] {
        &self.surfaces[probes]
    }
}

fn read_pool(node: &Gd<Node3D>, water: &WaterProfile) -> Option<Pool> {
    if !water.enabled || !node.can_process() {
        return None;
    }
    let pool = Pool::new(
        affine(node.get_global_transform()),
        water.size,
        water.current,
        water.density,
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
pub fn wave_height(mut water: Gd<Node3D>, point: Vector3) -> Option<f32> {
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
