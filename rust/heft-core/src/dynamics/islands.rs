//! Groups the driven bodies that can meet within a tick, and plans the queries around them.

use glam::Vec3;

use super::body::Body;

/// Anything slower than this, in m/s, is found before it can reach a driven body. It is above the
/// fastest throw.
const FASTEST_VISITOR: f32 = 40.0;
/// Bounds a query at a low tick rate, or when a drive's target is far away.
const LONGEST_LOOK: f32 = 0.7;
/// Covers the skin, and the distance at which Jolt makes contacts.
const MARGIN: f32 = 0.02;
/// A shared query is at most this many times as wide as the widest that it stands for. Beyond
/// that, what it finds in the space between costs more than a second query.
const WIDEST_SHARE: f32 = 1.7;

/// A part of one physics space, and the layers that matter there.
#[derive(Clone, Copy, Debug, Default)]
pub struct QuerySphere {
    pub space: u64,
    pub center: Vec3,
    pub radius: f32,
    pub mask: u32,
}

impl QuerySphere {
    /// Holds all that `body` can reach in a tick.
    pub fn around(body: &Body, space: u64, mask: u32, dt: f32) -> Self {
        let center = body.center_position();
        let error = (body.drive).map_or(0.0, |drive| {
            drive.to.transform_point(body.center).distance(center)
        });
        let travel = body.free_velocity.linear.length() * dt + error.min(LONGEST_LOOK);
        Self {
            space,
            center,
            radius: body.radius() + travel + MARGIN,
            mask,
        }
    }

    /// Also holds all that can come into this sphere in a tick.
    pub fn with_visitors(self, dt: f32) -> Self {
        Self {
            radius: self.radius + (FASTEST_VISITOR * dt).min(LONGEST_LOOK),
            ..self
        }
    }

    pub fn meets(&self, center: Vec3, radius: f32) -> bool {
        self.center.distance(center) < self.radius + radius
    }

    /// How many radii away a body in `space` is, which is endless if it cannot matter here.
    pub fn remoteness(&self, body: &Body, space: u64) -> f32 {
        if self.space != space || self.mask & body.layer == 0 {
            return f32::INFINITY;
        }
        let center = body.pose.inverse_transform_point(self.center);
        body.collider.distance_to_bounds(center) / self.radius
    }

    fn merged(&self, other: &Self) -> Self {
        let (wide, narrow) = if self.radius >= other.radius {
            (self, other)
        } else {
            (other, self)
        };
        let towards = narrow.center - wide.center;
        let growth = (towards.length() + narrow.radius - wide.radius).max(0.0) / 2.0;
        Self {
            center: wide.center + towards.normalize_or_zero() * growth,
            radius: wide.radius + growth,
            mask: self.mask | other.mask,
            ..*self
        }
    }
}

/// The connected groups of spheres that overlap, by sweep and prune and then union-find.
#[derive(Default)]
pub struct Islands {
    /// Each index leads to a lower one in its island, and the lowest to itself.
    parents: Vec<usize>,
    order: Vec<usize>,
}

impl Islands {
    /// The two spheres of each link are in one island, however far apart they are.
    pub fn build(&mut self, spheres: &[QuerySphere], links: impl Iterator<Item = [usize; 2]>) {
        self.parents.clear();
        self.parents.extend(0..spheres.len());
        self.order.clone_from(&self.parents);
        let start = |index: usize| spheres[index].center.x - spheres[index].radius;
        self.order
            .sort_unstable_by(|a, b| start(*a).total_cmp(&start(*b)));
        for (place, &a) in self.order.iter().enumerate() {
            let end = spheres[a].center.x + spheres[a].radius;
            for &b in self.order[place + 1..]
                .iter()
                .take_while(|b| start(**b) <= end)
            {
                let other = &spheres[b];
                if spheres[a].space == other.space && spheres[a].meets(other.center, other.radius) {
                    unite(&mut self.parents, [a, b]);
                }
            }
        }
        links.for_each(|link| unite(&mut self.parents, link));
        for index in 0..spheres.len() {
            self.parents[index] = root(&mut self.parents, index);
        }
        self.order
            .sort_unstable_by_key(|index| (self.parents[*index], *index));
    }

    /// Each island's indices, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = &[usize]> {
        self.order
            .chunk_by(|a, b| self.parents[*a] == self.parents[*b])
    }
}

fn unite(parents: &mut [usize], pair: [usize; 2]) {
    let [a, b] = pair.map(|index| root(parents, index));
    parents[a.max(b)] = a.min(b);
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

/// Covers spheres with few queries, by letting those that are close together share one.
#[derive(Default)]
pub struct QueryPlan {
    /// Each with the radius of the widest sphere that it stands for.
    queries: Vec<(QuerySphere, f32)>,
}

impl QueryPlan {
    pub fn clear(&mut self) {
        self.queries.clear();
    }

    /// Returns the index of the query that will cover `sphere`.
    pub fn cover(&mut self, sphere: QuerySphere) -> usize {
        for (index, (query, widest_part)) in self.queries.iter_mut().enumerate() {
            let (merged, widest) = (query.merged(&sphere), widest_part.max(sphere.radius));
            if query.space == sphere.space && merged.radius <= WIDEST_SHARE * widest {
                (*query, *widest_part) = (merged, widest);
                return index;
            }
        }
        self.queries.push((sphere, sphere.radius));
        self.queries.len() - 1
    }

    pub fn queries(&self) -> impl Iterator<Item = &QuerySphere> {
        self.queries.iter().map(|(query, _)| query)
    }
}
