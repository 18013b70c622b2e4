//! The loose bodies that a jump must take along with a held one, as coins in a basket.

use glam::Vec3;

use crate::dynamics::{Body, BodyId, Role};
use crate::geometry::ray_cast;

/// How high above its support a thing may be, as when it rattles.
const LONGEST_DROP: f32 = 0.3;

/// The index of each loose body that would land on a carrier, or on another that would.
pub fn find_contents(bodies: &[Body], is_carrier: impl Fn(BodyId) -> bool) -> Vec<usize> {
    let supports: Vec<Option<usize>> = bodies
        .iter()
        .map(|body| support_of(body, bodies, &is_carrier))
        .collect();
    let is_carried = |index: &usize| {
        let below = std::iter::successors(supports[*index], |below| supports[*below]);
        below
            .take(bodies.len())
            .any(|below| is_carrier(bodies[below].id))
    };
    (0..bodies.len())
        .filter(|index| !is_carrier(bodies[*index].id))
        .filter(is_carried)
        .collect()
}

fn support_of(body: &Body, bodies: &[Body], is_carrier: &impl Fn(BodyId) -> bool) -> Option<usize> {
    // A driven body with no drive has been thrown.
    let is_loose =
        body.role == Role::Dynamic || (body.role == Role::Driven && body.drive.is_none());
    let down = body.gravity.normalize_or(Vec3::NEG_Y);
    let ray = is_loose.then(|| down * (body.radius() + LONGEST_DROP))?;
    let others = || {
        bodies
            .iter()
            .enumerate()
            .filter(|(_, other)| other.id != body.id)
    };
    let hits = others().filter_map(|(index, other)| {
        Some((
            index,
            ray_cast(body.center_position(), ray, &other.collider, &other.pose)?.fraction,
        ))
    });
    // A ring on a blade has nothing under its middle, but is held up all the same.
    let is_held_up = body.was_pushed()
        && (body.free_velocity - body.velocity)
            .linear
            .normalize_or_zero()
            .dot(down)
            > 0.7;
    hits.min_by(|a, b| a.1.total_cmp(&b.1))
        .or_else(|| {
            others()
                .find(|(_, other)| is_held_up && is_carrier(other.id))
                .map(|(index, _)| (index, 0.0))
        })
        .map(|(index, _)| index)
}
