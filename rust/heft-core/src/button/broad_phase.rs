//! Finds the buttons near a presser, and groups them so that few queries cover them all.

use glam::Vec3;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

use crate::dynamics::QuerySphere;
use crate::math::{Aabb, BoundingVolume};

/// The longest diagonal of a group: a large room. One query then finds little that is far away.
const GROUP_SPAN: f32 = 12.0;
/// An engine's query sphere may be this much larger than the one asked for.
const QUERY_OVERSIZE: f32 = 1.2;

/// The space around a button or a group of them, and the layers that press there.
#[derive(Clone, Copy)]
pub struct ButtonArea {
    pub space: u64,
    pub mask: u32,
    pub bounds: Aabb,
}

pub struct BroadPhase<Id> {
    ids: Vec<Id>,
    tree: Bvh,
    groups: Vec<ButtonArea>,
}

impl<Id> Default for BroadPhase<Id> {
    fn default() -> Self {
        Self {
            ids: Vec::new(),
            tree: Bvh::new(),
            groups: Vec::new(),
        }
    }
}

impl<Id: Copy> BroadPhase<Id> {
    pub fn new(buttons: impl Iterator<Item = (Id, ButtonArea)>) -> Self {
        let (ids, areas): (Vec<Id>, Vec<ButtonArea>) = buttons.unzip();
        let mut groups: Vec<ButtonArea> = Vec::new();
        for area in &areas {
            let fits = |group: &&mut ButtonArea| {
                let span = group.bounds.merged(&area.bounds).extents().length();
                group.space == area.space && span < GROUP_SPAN
            };
            match groups.iter_mut().find(fits) {
                Some(group) => {
                    group.mask |= area.mask;
                    group.bounds.merge(&area.bounds);
                }
                None => groups.push(*area),
            }
        }
        let leaves = areas.iter().map(|area| area.bounds).enumerate();
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
        Self { ids, tree, groups }
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    pub fn buttons_in<'a>(&'a self, bounds: &'a Aabb) -> impl Iterator<Item = Id> {
        (self.tree.intersect_aabb(bounds)).map(|index| self.ids[index as usize])
    }

    /// Spheres that hold all that is within `margin` of a button.
    pub fn queries(&self, margin: f32) -> impl Iterator<Item = QuerySphere> {
        self.groups.iter().map(move |group| QuerySphere {
            space: group.space,
            mask: group.mask,
            center: group.bounds.center(),
            radius: group.bounds.half_extents().length() + margin,
        })
    }

    /// Whether those queries could find something within `bounds`.
    pub fn could_find(&self, bounds: &Aabb, margin: f32) -> bool {
        self.queries(margin).any(|query| {
            let half = Vec3::splat(QUERY_OVERSIZE * query.radius);
            Aabb::from_half_extents(query.center, half).intersects(bounds)
        })
    }
}
