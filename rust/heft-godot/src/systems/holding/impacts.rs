//! Turns a solved body's new contacts into `struck` and `clashed`.

use glam::Vec3;
use heft_core::grip::BladePart;

use crate::world::{BladeHit, BodyHandle, Event, HitReport, SolverKey, Strike, World};

/// Returns the speed of the hardest, if there was any. On a body's first tick, what it already
/// lay on is no impact.
pub(super) fn announce(
    body: BodyHandle,
    key: SolverKey,
    is_first: bool,
    world: &mut World,
) -> Option<f32> {
    let World {
        solver,
        bodies,
        events,
        ..
    } = world;
    let (solved, profile) = (solver.body(key)?, bodies.get(body)?.grab.as_ref());
    let mut hardest = None;
    for impact in solver
        .impacts(key)
        .filter(|impact| !(is_first && impact.resting))
    {
        let hit = Strike {
            other: solver.node(impact.bodies[1]),
            point: impact.point,
            speed: impact.speed,
        };
        hardest = Some(impact.speed.max(hardest.unwrap_or(0.0)));
        bodies
            .get(body)?
            .striker
            .inspect(|striker| events.push(*striker, Event::Struck(hit)));
        let Some(profile) = profile else { continue };
        match &profile.hits {
            HitReport::Silent => {}
            HitReport::Plain => events.push(profile.emitter, Event::Struck(hit)),
            HitReport::Blade(last_hit) => {
                let size = solved
                    .collider
                    .bounds()
                    .map_or(Vec3::ONE, |bounds| bounds.extents());
                let part =
                    BladePart::facing(solved.pose.inverse_transform_vector(impact.normal), size);
                let details = BladeHit {
                    impulse: impact.impulse,
                    normal: impact.normal,
                    part,
                };
                events.push(
                    profile.emitter,
                    Event::DescribeHit(last_hit.clone(), details),
                );
                let other = hit
                    .other
                    .and_then(|other| bodies.of_node(other)?.grab.as_ref());
                let is_clash = other.is_some_and(|other| other.is_blade());
                events.push(
                    body.id,
                    if is_clash {
                        Event::Clashed(hit)
                    } else {
                        Event::Struck(hit)
                    },
                );
            }
        }
    }
    hardest
}
