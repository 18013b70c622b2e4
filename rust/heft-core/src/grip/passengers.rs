//! The loose bodies that move with a held one, as a cube on a tray does.

use crate::dynamics::{Body, Role};
use crate::geometry::SKIN;
use crate::math::{BoundingVolume, Pose, Velocity};

/// Faster than this past a held body, in m/s, another is hit by it and not carried.
const RIDING_SPEED: f32 = 0.3;
/// Each costs a move of its node in every frame. More are drawn by the engine, a step behind.
const MAX_PASSENGERS: usize = 64;

/// Lists each passenger's index, with where it ends the tick: those that the held body pushes,
/// and those stacked on them.
pub fn find_passengers(bodies: &[Body], held: &Body, dt: f32, found: &mut Vec<(usize, Pose)>) {
    let ride = |index: usize| {
        let body = &bodies[index];
        // What the solve did not hold up, the engine will.
        let fall = body.gravity * if body.was_pushed() { 0.0 } else { dt };
        let velocity = Velocity::new(body.velocity.linear - fall, body.velocity.angular);
        let slip = velocity
            .linear
            .distance(held.velocity_at(body.center_position()));
        (slip < RIDING_SPEED).then(|| (index, velocity.advance(&body.pose, body.center, dt)))
    };
    found.clear();
    let pushed =
        (0..bodies.len()).filter(|index| bodies[*index].was_pushed() || bodies[*index].is_in_crowd);
    found.extend(pushed.filter_map(ride).take(MAX_PASSENGERS));
    let mut next = 0;
    while let Some(&(index, _)) = found.get(next) {
        next += 1;
        let (below, bounds) = (
            &bodies[index],
            bodies[index].bounds.map(|bounds| bounds.loosened(SKIN)),
        );
        for (index, body) in bodies.iter().enumerate() {
            if body.role == Role::Dynamic
                && (body.bounds.zip(bounds)).is_some_and(|(a, b)| a.intersects(&b))
                && (body.center_position() - below.center_position())
                    .dot(body.gravity.normalize_or_zero())
                    < -2.0 * SKIN
                && found.len() < MAX_PASSENGERS
                && found.iter().all(|(known, _)| *known != index)
            {
                found.extend(ride(index));
            }
        }
    }
}
