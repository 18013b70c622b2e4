//! Shapes read from the physics server, kept until they are edited or freed.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::object::ConnectFlags;
use godot::classes::physics_server_3d::ShapeType;
use godot::classes::{CollisionShape3D, ConcavePolygonShape3D, PhysicsServer3D, Shape3D};
use godot::prelude::*;
use heft_core::geometry::{Mesh, MeshIndexer, Shape};
use rustc_hash::FxHashMap;

use super::convert::vec3;

/// A shape with no resource tells nobody of an edit, so it is read again once in a tick for
/// every this many points.
const POLLED_POINTS_A_TICK: u64 = 600;
/// Rare enough that looking at every entry costs nothing.
const TICKS_BETWEEN_SWEEPS: u64 = 256;
/// Over a minute, so that a mesh is not read again each time the player comes back to it.
const UNUSED_TICKS: u64 = 8192;

/// How an edit of a shape will be noticed.
pub(super) enum Origin {
    Resource(Gd<Shape3D>),
    /// By a change of this value.
    Stamped(Rid),
    Unknown,
}

enum EditWatch {
    Resource {
        id: InstanceId,
        is_edited: Rc<Cell<bool>>,
    },
    Stamp(Rid),
    Poll {
        data: Variant,
        due: u64,
    },
}

pub(super) struct ShapeEntry {
    /// `None` for a shape that is empty, or has no volume to hit.
    pub shape: Option<Shape>,
    /// Differs after each edit.
    pub version: u64,
    watch: EditWatch,
    last_used: u64,
}

#[derive(Default)]
pub struct Shapes {
    entries: FxHashMap<Rid, ShapeEntry>,
    tick: u64,
    reads: u64,
    reads_ahead: bool,
    expected: Vec<InstanceId>,
    indexer: MeshIndexer,
}

impl Shapes {
    /// From now on reads meshes as they enter the tree, so that first contact costs no frame.
    /// `node` is any node in the tree.
    pub fn read_ahead(&mut self, node: InstanceId) {
        if !std::mem::replace(&mut self.reads_ahead, true)
            && let Some(root) =
                super::node::<Node>(node).and_then(|node| node.get_tree().get_root())
        {
            let shapes = root
                .find_children_ex("*")
                .type_("CollisionShape3D")
                .owned(false)
                .done();
            self.expected
                .extend(shapes.iter_shared().map(|shape| shape.instance_id()));
        }
    }

    /// A `CollisionShape3D` entered the tree. It may not have its shape until the next tick.
    pub fn expect(&mut self, node: InstanceId) {
        if self.reads_ahead {
            self.expected.push(node);
        }
    }

    pub(super) fn begin_tick(&mut self, tick: u64) {
        self.tick = tick;
        while let Some(node) = self.expected.pop() {
            let shape = super::node::<CollisionShape3D>(node).and_then(|node| node.get_shape());
            if let Some(mesh) =
                shape.and_then(|shape| shape.try_cast::<ConcavePolygonShape3D>().ok())
            {
                self.get(mesh.get_rid(), || Origin::Resource(mesh.clone().upcast()));
            }
        }
        if self.tick.is_multiple_of(TICKS_BETWEEN_SWEEPS) {
            self.entries.retain(|_, entry| match entry.watch {
                EditWatch::Resource { id, .. } => id.lookup_validity(),
                _ => self.tick - entry.last_used < UNUSED_TICKS,
            });
        }
    }

    pub(super) fn get(&mut self, rid: Rid, origin: impl Fn() -> Origin) -> Option<&ShapeEntry> {
        let read = || PhysicsServer3D::singleton().shape_get_data(rid);
        let tick = self.tick;
        let fresh = self
            .entries
            .get_mut(&rid)
            .is_some_and(|entry| match &mut entry.watch {
                EditWatch::Resource { is_edited, .. } => !is_edited.get(),
                EditWatch::Stamp(stamp) => {
                    matches!(origin(), Origin::Stamped(now) if now == *stamp)
                }
                EditWatch::Poll { due, .. } if tick < *due => true,
                EditWatch::Poll { data, due } => {
                    *due = next_poll(tick, data);
                    *data == read()
                }
            });
        if !fresh {
            let data = read();
            let shape = parse(PhysicsServer3D::singleton().shape_get_type(rid), &data);
            if let Some(Shape::Mesh(mesh)) = &shape {
                self.indexer.index(mesh);
            }
            let watch = match origin() {
                Origin::Resource(resource) => watch_resource(resource),
                Origin::Stamped(stamp) => EditWatch::Stamp(stamp),
                Origin::Unknown => EditWatch::Poll {
                    due: next_poll(tick, &data),
                    data,
                },
            };
            self.reads += 1;
            self.entries.insert(
                rid,
                ShapeEntry {
                    shape,
                    version: self.reads,
                    watch,
                    last_used: tick,
                },
            );
        }
        let entry = self.entries.get_mut(&rid)?;
        entry.last_used = tick;
        Some(entry)
    }
}

fn watch_resource(mut resource: Gd<Shape3D>) -> EditWatch {
    let is_edited = Rc::new(Cell::new(false));
    let flag = is_edited.clone();
    let forget = move |_: &[&Variant]| flag.set(true);
    // Deferred, because a shape may be edited on any thread.
    resource.connect_flags(
        "changed",
        &Callable::from_fn("forget_shape", forget),
        ConnectFlags::ONE_SHOT | ConnectFlags::DEFERRED,
    );
    EditWatch::Resource {
        id: resource.instance_id(),
        is_edited,
    }
}

fn next_poll(tick: u64, data: &Variant) -> u64 {
    tick + 1 + point_count(data) as u64 / POLLED_POINTS_A_TICK
}

fn field<T: FromGodot>(data: &Variant, key: &str) -> Option<T> {
    data.try_to::<VarDictionary>()
        .ok()?
        .get(key)?
        .try_to_relaxed()
        .ok()
}

fn point_count(data: &Variant) -> usize {
    let faces = field::<PackedVector3Array>(data, "faces").map(|faces| faces.len());
    faces
        .or_else(|| Some(field::<PackedFloat32Array>(data, "heights")?.len()))
        .unwrap_or(0)
}

fn parse(kind: ShapeType, data: &Variant) -> Option<Shape> {
    Some(match kind {
        ShapeType::BOX => Shape::Box {
            half_size: vec3(data.try_to().ok()?),
        },
        ShapeType::SPHERE => Shape::Sphere {
            radius: data.try_to_relaxed().ok()?,
        },
        ShapeType::CAPSULE => Shape::Capsule {
            radius: field(data, "radius")?,
            height: field(data, "height")?,
        },
        ShapeType::CYLINDER => Shape::Cylinder {
            radius: field(data, "radius")?,
            height: field(data, "height")?,
        },
        ShapeType::CONVEX_POLYGON => {
            let points = data.try_to::<PackedVector3Array>().ok()?;
            Shape::Hull(points.as_slice().iter().copied().map(vec3).collect())
        }
        ShapeType::CONCAVE_POLYGON => {
            let faces = field::<PackedVector3Array>(data, "faces")?;
            // Godot winds its triangles clockwise.
            let triangles = faces
                .as_slice()
                .as_chunks()
                .0
                .iter()
                .map(|[a, b, c]| [*a, *c, *b].map(vec3));
            let two_sided = field(data, "backface_collision")?;
            Shape::Mesh(Arc::new(Mesh::from_triangles(
                triangles.collect(),
                two_sided,
            )?))
        }
        ShapeType::HEIGHTMAP => {
            let heights = field::<PackedFloat32Array>(data, "heights")?.to_vec();
            let width = usize::try_from(field::<i64>(data, "width")?).ok()?;
            Shape::Mesh(Arc::new(Mesh::from_heights(width, heights)?))
        }
        ShapeType::WORLD_BOUNDARY => {
            let plane = data.try_to::<Plane>().ok()?;
            Shape::HalfSpace {
                normal: vec3(plane.normal),
                distance: plane.d,
            }
        }
        _ => return None,
    })
}
