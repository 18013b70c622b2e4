//! The floors, tables and walls that stay near movers. Being told of one by a query costs several
//! times as much as reading it, so they are left out of queries and read afresh in each tick.

use godot::classes::physics_server_3d::ShapeType;
use godot::classes::{PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;
use heft_core::dynamics::Body;

use super::lookout::View;
use crate::engine;
use crate::engine::obstacles::{describe_platform, fixed_mode};
use crate::engine::physics::{Found, Physics};
use crate::engine::rigid::describe_layers;

/// A body with more shapes is left to the query, which picks out the near ones.
const MAX_SHAPES: usize = 4;
/// One is kept until it is this many times as far as a mover looks, so that none comes and goes.
const LOYALTY: f32 = 1.5;

pub(super) struct Neighbour {
    pub rid: Rid,
    pub node: Gd<PhysicsBody3D>,
    pub body: Body,
    space: Rid,
    is_wanted: bool,
}

#[derive(Default)]
pub(super) struct Neighbours {
    known: Vec<Neighbour>,
    found: Vec<Neighbour>,
}

impl Neighbours {
    /// Reads each again, and forgets those that no mover was near or that are no longer fit.
    pub fn begin_tick(&mut self, physics: &mut Physics, dt: f32) {
        self.known.append(&mut self.found);
        self.known.retain_mut(|neighbour| {
            std::mem::take(&mut neighbour.is_wanted) && neighbour.read(physics, dt).is_some()
        });
    }

    pub fn rids(&self) -> impl Iterator<Item = Rid> {
        self.known.iter().map(|neighbour| neighbour.rid)
    }

    /// Takes over a fixed body that a query found, from the next tick on, if it is fit for that.
    pub fn adopt(&mut self, Found { rid, node, .. }: Found) {
        // Only a body's own node tells when it is freed, and which of its shapes are disabled.
        if let Some(node) = node.and_then(engine::node::<PhysicsBody3D>)
            && node.get_rid() == rid
            && self.found.iter().all(|other| other.rid != rid)
            && has_simple_shapes(rid)
        {
            self.found.push(Neighbour {
                rid,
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
        views: impl Iterator<Item = View> + Clone,
    ) -> impl Iterator<Item = &Neighbour> {
        self.known.iter_mut().filter_map(move |neighbour| {
            let body = &neighbour.body;
            let remoteness = (views.clone())
                .filter(|view| view.space == neighbour.space && view.mask & body.layer != 0)
                .map(|view| {
                    let center = body.pose.inverse_transform_point(view.center);
                    body.collider.distance_to_bounds(center) / view.radius
                })
                .fold(f32::MAX, f32::min);
            neighbour.is_wanted |= remoteness < LOYALTY;
            (remoteness < 1.0).then_some(&*neighbour)
        })
    }
}

impl Neighbour {
    /// `None` if it is gone, or is no longer fixed and simple.
    fn read(&mut self, physics: &mut Physics, dt: f32) -> Option<()> {
        let (server, body) = (&*PhysicsServer3D::singleton(), &mut self.body);
        let id = Some(self.node.instance_id_unchecked()).filter(|id| id.lookup_validity())?;
        self.space = Some(server.body_get_space(self.rid)).filter(|space| space.is_valid())?;
        body.reset(self.rid.to_u64());
        let mode = fixed_mode(server, self.rid)?;
        let stretch = describe_platform(server, Some(&self.node), mode, body, dt)?.stretch;
        describe_layers(server, body);
        let contents = physics.read_body((self.rid, id), &self.node, stretch, &mut body.collider);
        (contents.shapes <= MAX_SHAPES && !contents.has_boundary).then_some(())
    }
}

/// A world boundary is not simple, because it is cut down to size for each island.
fn has_simple_shapes(body: Rid) -> bool {
    let server = PhysicsServer3D::singleton();
    let kind = |index| server.shape_get_type(server.body_get_shape(body, index));
    let count = server.body_get_shape_count(body);
    count as usize <= MAX_SHAPES && (0..count).all(|index| kind(index) != ShapeType::WORLD_BOUNDARY)
}
