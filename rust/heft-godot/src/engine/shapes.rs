//! Shapes read from the physics server, kept until they are edited or freed.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::object::ConnectFlags;
use godot::classes::physics_server_3d::ShapeType;
use godot::classes::{PhysicsServer3D, Shape3D};
use godot::prelude::*;
use heft_core::geometry::{Mesh, MeshIndexer, Shape};
use rustc_hash::FxHashMap;

use super::convert::vec3;

/// A shape with no resource tells nobody of an edit, so it is read again once in a tick for
/// every this many points.
const POLLED_POINTS_A_TICK: u64 = 600;
/// Rare enough that looking at every entry costs nothing.
pub(super) const TICKS_BETWEEN_PURGES: u64 = 64;
/// Over a minute, so that a shape is not read again each time the player comes back to it.
const UNUSED_TICKS: u64 = 8192;
/// The server does not say when a mesh is freed, so of those with no resource or node that are
/// not in use, only the latest are kept, up to about 8 MiB.
const MAX_UNUSED_POINTS: usize = 150_000;

/// How an edit of a mesh will be noticed. A convex shape is small, and is simply read again.
pub(super) enum Origin {
    Resource(Gd<Shape3D>),
    /// By a change of this value on this node.
    Stamped(InstanceId, Rid),
    Unknown,
}

enum EditWatch {
    Resource {
        id: InstanceId,
        is_edited: Rc<Cell<bool>>,
    },
    Stamp(InstanceId, Rid),
    Poll {
        data: Variant,
        due: u64,
        points: usize,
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
    pub(super) tick: u64,
    reads: u64,
    indexer: MeshIndexer,
}

impl Shapes {
    /// Forgets what has been freed, or may have been.
    pub(super) fn purge(&mut self) {
        let mut unused = Vec::new();
        self.entries.retain(|rid, entry| match entry.watch {
            EditWatch::Resource { id, .. } | EditWatch::Stamp(id, _) => id.lookup_validity(),
            EditWatch::Poll { points, .. } => {
                let age = self.tick - entry.last_used;
                unused.extend((points > 0 && age > 1).then_some((age, points, *rid)));
                age < UNUSED_TICKS
            }
        });
        unused.sort_unstable();
        let mut kept = 0;
        for (_, points, rid) in unused {
            if kept > MAX_UNUSED_POINTS {
                self.entries.remove(&rid);
            }
            kept += points;
        }
        self.indexer.purge();
    }

    pub(super) fn get(
        &mut self,
        server: &PhysicsServer3D,
        rid: Rid,
        origin: impl Fn() -> Origin,
    ) -> &ShapeEntry {
        let (tick, reads, indexer) = (self.tick, &mut self.reads, &mut self.indexer);
        let mut read = || {
            let data = server.shape_get_data(rid);
            let (shape, points) = (parse(server.shape_get_type(rid), &data), point_count(&data));
            if let Some(Shape::Mesh(mesh)) = &shape {
                indexer.index(mesh);
            }
            *reads += 1;
            // A convex shape that was forgotten comes back as it was, and changes no collider.
            let version = if points > 0 {
                *reads << 32
            } else {
                data.hash_u32().into()
            };
            let watch = match (points > 0).then(&origin) {
                Some(Origin::Resource(resource)) => watch_resource(resource),
                Some(Origin::Stamped(node, stamp)) => EditWatch::Stamp(node, stamp),
                _ => EditWatch::Poll {
                    data,
                    due: next_poll(tick, points),
                    points,
                },
            };
            ShapeEntry {
                shape,
                version,
                watch,
                last_used: tick,
            }
        };
        let entry = self.entries.entry(rid).or_insert_with(&mut read);
        let is_fresh = match &mut entry.watch {
            EditWatch::Resource { is_edited, .. } => !is_edited.get(),
            EditWatch::Stamp(_, stamp) => {
                matches!(origin(), Origin::Stamped(_, now) if now == *stamp)
            }
            EditWatch::Poll { due, .. } if tick < *due => true,
            EditWatch::Poll { data, due, points } => {
                *due = next_poll(tick, *points);
                *data == server.shape_get_data(rid)
            }
        };
        if !is_fresh {
            *entry = read();
        }
        entry.last_used = tick;
        entry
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

fn next_poll(tick: u64, points: usize) -> u64 {
    tick + 1 + points as u64 / POLLED_POINTS_A_TICK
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
