//! Moves a held body over a jump, with its assembly and with what rests in it.

use glam::Vec3;
use godot::prelude::*;
use heft_core::geometry::{Collider, Path, free_share};
use heft_core::grip::find_contents;
use heft_core::math::Pose;
use heft_core::tracking::Jump;

use crate::engine::{Rigid, Search, server};
use crate::world::{BodyHandle, Controller, Surroundings, World};

/// A held body and all that a jump takes along with it, as this tick starts.
pub struct Load {
    root: BodyHandle,
    pub pose: Pose,
    center: Vec3,
    bodies: Vec<(BodyHandle, Rigid)>,
    /// All of their shapes, in the root's space.
    collider: Collider,
    exclude: Vec<Rid>,
    mask: u32,
}

impl World {
    /// The loose bodies that rested in or on `whole` in the last solve.
    pub fn contents_of(&mut self, whole: &[BodyHandle]) -> Vec<BodyHandle> {
        let solved = whole
            .iter()
            .find_map(|body| self.solver.last_scene_of(body.rid))
            .map_or(&[][..], |scene| scene.bodies());
        let contents = find_contents(solved, |id| {
            whole.iter().any(|body| body.rid.to_u64() == id)
        });
        let rids: Vec<Rid> = contents
            .into_iter()
            .map(|index| Rid::new(solved[index].id))
            .collect();
        let nodes = rids
            .into_iter()
            .filter_map(|rid| Some((rid, self.solver.last_node(rid)?)))
            .collect::<Vec<_>>();
        let handles = nodes
            .into_iter()
            .filter_map(|(rid, node)| self.bodies.enter(node).filter(|body| body.rid == rid))
            .collect::<Vec<_>>();
        // What hangs from a joint would be torn from it.
        handles
            .into_iter()
            .filter(|body| {
                self.bodies.controller(body.id) <= Controller::Flight
                    && self.joints.of_body(body.id).is_empty()
            })
            .collect()
    }

    /// Call it only in a tick, before the solve.
    pub fn load_of(&mut self, root: BodyHandle) -> Option<Load> {
        let (mut whole, own) = (Vec::new(), self.read(root)?);
        self.list_whole(root, &mut whole);
        let solid = whole.len();
        for content in self.contents_of(&whole) {
            whole.extend(self.with_mounted(content));
        }
        let mut load = Load {
            root,
            pose: own.placement.pose,
            center: own.center,
            bodies: Vec::new(),
            collider: Collider::default(),
            exclude: whole.iter().map(|body| body.rid).collect(),
            mask: self.bodies.movable(root)?.get_collision_mask(),
        };
        for (index, body) in whole.into_iter().enumerate() {
            let Some(rigid) = self
                .read(body)
                .filter(|_| server::fixed_mode(body.rid).is_none())
            else {
                continue;
            };
            if index < solid {
                load.collider.add_pieces(
                    &*self.collider(body, rigid.placement.stretch)?,
                    &load.pose.inv_mul(&rigid.placement.pose),
                );
            }
            load.bodies.push((body, rigid));
        }
        Some(load)
    }

    /// The share of the way to `wanted` that a load can go among the things that stand around it.
    pub fn free_share_of(&mut self, load: &Load, wanted: Pose) -> f32 {
        let path = Path::between(load.pose, wanted, load.center);
        let around = Surroundings::of(
            load.search(),
            load.root.id,
            path.bounding_sphere(&load.collider),
            self,
        );
        free_share(&load.collider, &path, around.obstacles())
    }

    /// Moves a load by `delta` at once, as far as there is room, with no speed added.
    pub fn carry(
        &mut self,
        load: Load,
        (jump, delta): (Jump, Pose),
        player_at: impl FnOnce(f32) -> Option<Vec3>,
    ) {
        let wanted = normalized(delta * load.pose);
        let pose = match jump {
            Jump::Teleport => self
                .find_room_for(&load, &wanted, player_at(wanted.translation.y))
                .unwrap_or(load.pose),
            Jump::Tracking => {
                Path::between(load.pose, wanted, load.center).at(self.free_share_of(&load, wanted))
            }
        };
        self.put(load, pose, delta.rotation);
    }

    /// Whether a load's least width can go straight to a point.
    pub fn can_pass_to(&mut self, load: &Load, point: Vec3) -> bool {
        // A little under half of that width, so that what it lies on does not count.
        const RADIUS_SHARE: f32 = 0.4;
        load.collider.bounds().is_none_or(|bounds| {
            let ends = [load.pose.transform_point(bounds.center()), point];
            self.has_passage(
                load.search(),
                load.root.id,
                RADIUS_SHARE * bounds.extents().min_element(),
                ends,
            )
        })
    }

    pub fn find_room_for(
        &mut self,
        load: &Load,
        wanted: &Pose,
        player: Option<Vec3>,
    ) -> Option<Pose> {
        self.find_free_pose(load.search(), load.root.id, &load.collider, wanted, player)
    }

    /// Teleports a load so that its root is at `pose`, and turns its velocities.
    pub fn put(&mut self, load: Load, pose: Pose, turn: glam::Quat) {
        let mut bodies = load.bodies;
        bodies.sort_by_key(|(body, _)| self.welds.nesting(body.id));
        for (body, rigid) in bodies {
            let placement = rigid
                .placement
                .at(normalized(pose * load.pose.inv_mul(&rigid.placement.pose)));
            // Its node is read before the next step, by the mechanisms on it and by whatever draws it.
            if self.bodies.controller(body.id) != Controller::Mechanism {
                self.bodies
                    .get_mut(body)
                    .and_then(|record| record.jump_node(&placement));
            }
            if self.bodies.get(body).is_some() {
                Rigid::teleport(body.rid, &placement, rigid.velocity.rotated(turn));
            }
        }
    }
}

impl Load {
    fn search(&self) -> Search<'_> {
        Search::bodies(server::space(self.root.rid), self.mask, &self.exclude)
    }
}

fn normalized(pose: Pose) -> Pose {
    Pose::from_parts(pose.translation, pose.rotation.normalize())
}
