//! Bodies whose flights are swept, and whose cuts through areas are reported.

use godot::classes::Area3D;
use godot::prelude::*;
use heft_core::geometry::{Path, are_within, first_touch};
use heft_core::math::Pose;

use super::holding::Holding;
use crate::engine::{self, Found, Search, server};
use crate::world::{BodyHandle, Event, Strike, World};

/// A body is out of an area once it is this far off, so that a trembling one enters only once.
const CLEARANCE: f32 = 0.005;
/// Areas are followed from this far away, so that a moving one's velocity is known when it is met.
const WATCHED_DISTANCE: f32 = 0.3;

pub struct StrikerProfile {
    /// Its parent, unless it is switched off.
    pub body: Option<InstanceId>,
    pub area_mask: u32,
}

struct Striker {
    id: InstanceId,
    profile: StrikerProfile,
    body: Option<BodyHandle>,
    /// The areas near it, each with its pose and whether the body is in it.
    areas: Vec<(InstanceId, Pose, bool)>,
}

#[derive(Default)]
pub struct Strikers {
    all: Vec<Striker>,
    found: Vec<Found>,
}

impl Strikers {
    pub fn add(&mut self, id: InstanceId, profile: StrikerProfile, world: &mut World) {
        let body = profile
            .body
            .and_then(|body| world.bodies.enter(body))
            .filter(|body| world.bodies.movable(*body).is_some());
        body.and_then(|body| world.bodies.get_mut(body))
            .into_iter()
            .for_each(|record| _ = record.striker.get_or_insert(id));
        self.all.push(Striker {
            id,
            profile,
            body,
            areas: Vec::new(),
        });
    }

    pub fn update(&mut self, id: InstanceId, profile: StrikerProfile, world: &mut World) {
        match self.all.iter_mut().find(|striker| striker.id == id) {
            Some(striker) if striker.profile.body == profile.body => striker.profile = profile,
            Some(_) => {
                self.remove(id, world);
                self.add(id, profile, world);
            }
            None => {}
        }
    }

    pub fn remove(&mut self, id: InstanceId, world: &mut World) {
        for body in self
            .all
            .extract_if(.., |striker| striker.id == id)
            .filter_map(|striker| striker.body)
        {
            world
                .bodies
                .get_mut(body)
                .into_iter()
                .for_each(|record| _ = record.striker.take_if(|own| *own == id));
        }
    }

    pub fn body_of(&self, id: InstanceId) -> Option<BodyHandle> {
        self.all.iter().find(|striker| striker.id == id)?.body
    }

    pub fn begin_flights(&self, holding: &mut Holding, world: &mut World) {
        self.all
            .iter()
            .filter_map(|striker| striker.body)
            .for_each(|body| holding.sweep_if_fast(body, world));
    }

    /// Call after the solve, and before its hits are signalled: a hit ends a path, so it comes last.
    pub fn cut_areas(&mut self, holding: &Holding, world: &mut World) {
        self.all
            .iter_mut()
            .for_each(|striker| _ = striker.cut_areas(&mut self.found, holding, world));
    }
}

impl Striker {
    fn cut_areas(
        &mut self,
        found: &mut Vec<Found>,
        holding: &Holding,
        world: &mut World,
    ) -> Option<()> {
        let (body, dt) = (
            self.body
                .filter(|body| self.profile.area_mask != 0 && world.bodies.get(*body).is_some())?,
            world.dt(),
        );
        let solved = world
            .solver
            .key_of(body.rid)
            .and_then(|key| world.solver.body(key))
            .filter(|solved| solved.id == body.rid.to_u64())
            .map(|solved| {
                (
                    solved.path(dt),
                    (solved.drive.is_none() || solved.pressure > 0.0 || solved.is_jointed())
                        .then_some(solved.free_velocity * dt),
                )
            });
        let rigid = world.read(body).filter(|rigid| {
            solved.is_some() || (!rigid.is_sleeping() && server::fixed_mode(body.rid).is_none())
        })?;
        let unhindered = solved.and_then(|(_, step)| step);
        let path = solved.map(|(path, _)| path).unwrap_or(Path {
            start: rigid.placement.pose,
            center: rigid.center,
            step: rigid.velocity * dt,
        });
        let collider = world.collider(body, rigid.placement.stretch)?;
        let (center, radius) = path.bounding_sphere(&collider);
        found.clear();
        let search = Search {
            areas: true,
            ..Search::bodies(server::space(body.rid), self.profile.area_mask, &[])
        };
        world
            .physics
            .overlaps(search, center, radius + WATCHED_DISTANCE, found);
        found.dedup_by_key(|found| found.rid);
        let (last, mut cuts) = (std::mem::take(&mut self.areas), Vec::new());
        for node in found
            .iter()
            .filter_map(|found| engine::node::<Area3D>(found.node?))
        {
            let Some((area, placement)) = world
                .bodies
                .enter(node.instance_id())
                .and_then(|area| Some((area, world.bodies.placement(area)?)))
            else {
                continue;
            };
            let (shape, known) = (
                world.collider(area, placement.stretch)?,
                last.iter().find(|(id, ..)| *id == area.id),
            );
            let area_path = Path::between(
                known.map_or(placement.pose, |known| known.1),
                placement.pose,
                glam::Vec3::ZERO,
            );
            // What is the body's own, or its holder's, is never entered.
            let is_own = |other: Option<&Gd<Node3D>>| {
                other.is_some_and(|other| engine::contains(other, &node))
            };
            let was_inside = known.is_some_and(|known| known.2)
                || is_own(engine::node(body.id).as_ref())
                || holding
                    .hands_on(body.id)
                    .any(|hand| is_own(hand.tracker.rig().or(hand.tracker.node.get())));
            let hit = (!was_inside)
                .then(|| first_touch(&collider, &path, &shape, &area_path))
                .flatten();
            if let Some(hit) = hit {
                let velocity = |path: &Path| {
                    path.step
                        .at(hit.gap.point - path.at(hit.fraction).transform_point(path.center))
                        / dt
                };
                // A hit later in the tick shortens the path, but the body came at its full speed.
                let speed = |step| velocity(&Path { step, ..path }).distance(velocity(&area_path));
                cuts.push((
                    hit.fraction,
                    Strike {
                        other: Some(area.id),
                        point: hit.gap.point,
                        speed: speed(path.step).max(unhindered.map_or(0.0, speed)),
                    },
                ));
            }
            self.areas.push((
                area.id,
                placement.pose,
                (was_inside || hit.is_some())
                    && are_within(&collider, &path.at(1.0), &shape, &placement.pose, CLEARANCE),
            ));
        }
        cuts.sort_by(|a, b| a.0.total_cmp(&b.0));
        cuts.into_iter()
            .for_each(|(_, cut)| world.events.push(self.id, Event::AreaStruck(cut)));
        Some(())
    }
}
