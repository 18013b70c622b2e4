//! Keeps a held body from crushing a heap of light things into a wall.
//!
//! Too few of a heap's contacts are solved here for the wall to be felt through them, and an engine
//! lets light things through when a heavy one is driven into them. So the heap is traced instead.

use glam::Vec3;

use super::body::{Body, Role};
use super::broad_phase::is_light;
use super::row::Row;
use super::scene::{Scene, Step};
use crate::geometry::ray_cast;

/// In m/s. A pinned heap still gives way and spreads, but under a force that an engine can bear.
const YIELD_SPEED: f32 = 0.15;
/// Fewer light things are solved exactly.
const SMALLEST_HEAP: usize = 5;
/// Two things lean on each other if their centres are within this many of their mean widths.
const TOUCHING_WIDTHS: f32 = 1.5;
/// The cosine, 70°, within which one of them is in the other's way.
const IN_THE_WAY: f32 = 0.35;

/// A light body, and the step that it would take if the held body took it along.
#[derive(Clone, Copy)]
pub(super) struct HeapMember {
    index: usize,
    center: Vec3,
    width: f32,
    step: Vec3,
}

impl Scene {
    pub(super) fn guard_heaps(&mut self, step: &mut Step) {
        for index in 0..self.count {
            let driven = &self.bodies[index];
            let has_struck = |other: &Body| {
                other.role == Role::Dynamic && step.cache.get([driven.id, other.id]).is_some()
            };
            let mut others = self
                .pairs
                .iter()
                .filter(|pair| pair.bodies.contains(&index));
            if driven.drive.is_some()
                && others.any(|pair| {
                    pair.bodies
                        .iter()
                        .any(|side| has_struck(&self.bodies[*side]))
                })
            {
                self.slow_at_heap(index, step);
                self.sweep_scattered(index, step);
            }
        }
    }

    /// Sweeps the light things that the engine has knocked towards a wall faster than it can stop them.
    fn sweep_scattered(&mut self, driven: usize, step: &mut Step) {
        let mut is_any_found = false;
        for index in 0..self.count {
            let body = &self.bodies[index];
            let (travel, width) = (body.velocity.linear * step.dt, width_of(body));
            if is_light(body, &self.bodies[driven])
                && !body.swept
                && travel.length() > width / 8.0
                && self.meets_wall(index, travel, step)
            {
                (self.bodies[index].swept, is_any_found) = (true, true);
            }
        }
        if is_any_found {
            self.find_pairs(step);
        }
    }

    fn meets_wall(&self, index: usize, travel: Vec3, step: &Step) -> bool {
        let body = &self.bodies[index];
        let ray = travel + travel.normalize() * width_of(body) * TOUCHING_WIDTHS / 2.0;
        self.bodies()
            .iter()
            .filter(|wall| wall.role == Role::Fixed)
            .any(|wall| {
                ray_cast(body.center_position(), ray, &wall.collider, &wall.pose).is_some()
                    && step.filter.rules().is_obstacle(body, wall)
            })
    }

    fn slow_at_heap(&mut self, index: usize, step: &Step) {
        let (driven, mut heap) = (&self.bodies[index], std::mem::take(&mut self.heap));
        heap.clear();
        heap.extend(
            self.bodies()
                .iter()
                .enumerate()
                .filter(|(_, body)| is_light(body, driven))
                .filter_map(|(index, body)| {
                    let (center, width) = (body.center_position(), width_of(body));
                    let velocity = driven.velocity_at(center);
                    (velocity.length() > YIELD_SPEED).then(|| HeapMember {
                        index,
                        center,
                        width,
                        step: velocity * step.dt,
                    })
                }),
        );
        let pinned = if heap.len() < SMALLEST_HEAP {
            0
        } else {
            self.move_pinned_to_front(&mut heap, step)
        };
        for member in &heap[..pinned] {
            let (driven, direction) = (&self.bodies[index], member.step.normalize());
            let back = -direction * self.bodies[member.index].radius() - member.step;
            if ray_cast(member.center, back, &driven.collider, &driven.pose).is_some() {
                let arm = member.center - driven.center_position();
                let row = Row {
                    linear: direction,
                    angular: arm.cross(direction),
                    target_speed: YIELD_SPEED,
                    min_impulse: f32::MIN,
                    ..Row::default()
                };
                self.bodies[index].rows.push(row);
                self.bodies[index].begin_contact();
            }
        }
        self.heap = heap;
    }

    /// Returns how many have a fixed body in their way, or another that has.
    fn move_pinned_to_front(&self, heap: &mut [HeapMember], step: &Step) -> usize {
        let mut count = 0;
        for place in 0..heap.len() {
            if self.meets_wall(heap[place].index, heap[place].step, step) {
                heap.swap(count, place);
                count += 1;
            }
        }
        let mut next = 0;
        while next < count {
            let (ahead, unpinned) = (heap[next], count..heap.len());
            for place in unpinned {
                let (own, towards) = (heap[place], ahead.center - heap[place].center);
                let reach = TOUCHING_WIDTHS * own.width.midpoint(ahead.width) + own.step.length();
                if towards.length_squared() < reach * reach
                    && towards.normalize_or_zero().dot(own.step.normalize()) > IN_THE_WAY
                {
                    heap.swap(count, place);
                    count += 1;
                }
            }
            next += 1;
        }
        count
    }
}

fn width_of(body: &Body) -> f32 {
    body.collider
        .bounds()
        .map_or(0.0, |bounds| bounds.extents().min_element())
}
