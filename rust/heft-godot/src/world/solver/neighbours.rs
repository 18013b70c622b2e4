//! The floors, tables and walls that stay near driven bodies. Being told of one by a query costs
//! several times as much as reading it, so they are left out of queries and read in each tick.

use godot::classes::PhysicsBody3D;
use godot::prelude::*;
use heft_core::dynamics::{Body, QuerySphere};

use crate::engine::{self, Found, Physics, describe_layers, describe_platform, server};
use crate::world::{Bodies, BodyHandle, Freshness};

/// A body with more shapes is left to the query, which picks out the near ones.
const MAX_SHAPES: usize = 4;
/// One is kept until it is this many times as far as a query looks, so that none comes and goes.
const HYSTERESIS: f32 = 1.5;

pub(super) struct Neighbour {
    pub handle: BodyHandle,
    pub body: Body,
    node: Gd<PhysicsBody3D>,
    space: Rid,
    is_wanted: bool,
}

#[derive(Default)]
pub(super) struct Neighbours {
    known: Vec<Neighbour>,
    adopted: Vec<Neighbour>,
}

impl Neighbours {
    /// Reads each again, and forgets those that nothing was near or that are no longer fit.
    pub fn begin_tick(&mut self, physics: &mut Physics, bodies: &mut Bodies, dt: f32) {
        self.known.append(&mut self.adopted);
        self.known.retain_mut(|neighbour| {
            std::mem::take(&mut neighbour.is_wanted)
                && neighbour.read(physics, bodies, dt).is_some()
        });
    }

    pub fn rids(&self) -> impl Iterator<Item = Rid> {
        self.known.iter().map(|neighbour| neighbour.handle.rid)
    }

    /// Takes over a fixed body that a query found, from the next tick on, if it is fit for that.
    /// A world boundary is not, because it is cut down to size for each island.
    pub fn adopt(&mut self, Found { rid, node, .. }: Found, bodies: &mut Bodies) {
        // Only a body's own node tells when it is freed, and which of its shapes are disabled.
        if let Some(node) = node.and_then(engine::node::<PhysicsBody3D>)
            && node.get_rid() == rid
            && self.adopted.iter().all(|other| other.handle.rid != rid)
            && server::has_few_bounded_shapes(rid, MAX_SHAPES)
            && let Some(handle) = bodies.enter(node.instance_id())
        {
            self.adopted.push(Neighbour {
                handle,
                node,
                body: Body::default(),
                space: Rid::Invalid,
                is_wanted: true,
            });
        }
    }

    /// Those that are in any of `views`.
    pub fn within(
        &mut self,
        views: impl Iterator<Item = QuerySphere> + Clone,
    ) -> impl Iterator<Item = &Neighbour> {
        self.known.iter_mut().filter_map(move |neighbour| {
            let remoteness = (views.clone())
                .map(|view| view.remoteness(&neighbour.body, neighbour.space.to_u64()))
                .fold(f32::MAX, f32::min);
            neighbour.is_wanted |= remoteness < HYSTERESIS;
            (remoteness < 1.0).then_some(&*neighbour)
        })
    }
}

impl Neighbour {
    /// `None` if it is gone, or is no longer fixed and simple.
    fn read(&mut self, physics: &mut Physics, bodies: &mut Bodies, dt: f32) -> Option<()> {
        let (record, body, rid) = (
            bodies.get_mut(self.handle)?,
            &mut self.body,
            self.handle.rid,
        );
        self.space = Some(server::space(rid)).filter(|space| space.is_valid())?;
        body.reset(rid.to_u64());
        let stretch =
            describe_platform(Some(&self.node), server::fixed_mode(rid)?, body, dt)?.stretch;
        describe_layers(body);
        let cache = record.collider(physics, stretch, Freshness::Current);
        body.collider.copy_from(&cache.collider);
        (cache.shape_count() <= MAX_SHAPES && !cache.has_boundary).then_some(())
    }
}
