//! Contacts kept between ticks: their impulses for a warm start, and which of them are not new.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::body::BodyId;
use super::contact::Contact;

/// The most points kept where two bodies meet: four corners on each of two faces.
pub(super) const MAX_POINTS: usize = 8;
/// Two bodies must be apart this long before their next meeting is a new impact.
const PARTING_SECONDS: f32 = 0.1;
/// Slower impacts do not bounce, so that things come to rest.
const MIN_BOUNCE_SPEED: f32 = 1.0;

/// The cosine, 26°, within which a normal is last tick's. A body turns less than that in a tick.
const SAME_NORMAL: f32 = 0.9;

/// The start of a contact.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    pub bodies: [BodyId; 2],
    pub point: Vec3,
    /// From the second body towards the first.
    pub normal: Vec3,
    pub speed: f32,
    /// What it takes to stop the closing, in N·s. It does not depend on where in the tick they met.
    pub impulse: f32,
    /// Whether they were already touching as the tick began.
    pub resting: bool,
}

#[derive(Clone, Copy, Default)]
struct CachedPoint {
    local: Vec3,
    normal: Vec3,
    normal_impulse: f32,
    tangent_impulse: Vec3,
}

#[derive(Clone, Copy, Default)]
pub(super) struct CachedPair {
    points: [CachedPoint; MAX_POINTS],
    count: usize,
    seconds_apart: f32,
    /// The speed at which they are to part. The tick of the impact only brings them together.
    pub bounce_speed: f32,
}

impl CachedPair {
    pub fn has_impulse_along(&self, normal: Vec3) -> bool {
        self.points[..self.count]
            .iter()
            .any(|point| point.normal.dot(normal) > SAME_NORMAL)
    }

    /// Hands each remembered impulse to the nearest of the new contacts.
    pub fn warm_start(&self, contacts: &mut [Contact]) {
        for point in &self.points[..self.count] {
            let distance = |contact: &Contact| contact.local_point.distance_squared(point.local);
            let alike = contacts
                .iter_mut()
                .filter(|contact| contact.gap.normal.dot(point.normal) > SAME_NORMAL);
            if let Some(contact) = alike.min_by(|x, y| distance(x).total_cmp(&distance(y))) {
                contact.normal_impulse += point.normal_impulse;
                contact.tangent_impulse += point.tangent_impulse;
            }
        }
    }
}

#[derive(Default)]
pub struct ContactCache(FxHashMap<[BodyId; 2], CachedPair>);

fn key([a, b]: [BodyId; 2]) -> [BodyId; 2] {
    [a.min(b), a.max(b)]
}

impl ContactCache {
    /// Call once a tick, after every scene has been solved.
    pub fn age(&mut self, dt: f32) {
        self.0.retain(|_, cached| {
            if cached.seconds_apart > 0.0 {
                (cached.count, cached.bounce_speed) = (0, 0.0);
            }
            cached.seconds_apart += dt;
            cached.seconds_apart < PARTING_SECONDS + dt
        });
    }

    pub(super) fn get(&self, bodies: [BodyId; 2]) -> Option<&CachedPair> {
        self.0.get(&key(bodies))
    }

    /// Keeps a pair cached while the bodies stay close without pressing.
    pub(super) fn keep_alive(&mut self, bodies: [BodyId; 2]) {
        if let Some(cached) = self.0.get_mut(&key(bodies)) {
            *cached = CachedPair::default();
        }
    }

    /// Remembers the contacts that pressed. Returns whether the pair is new.
    pub(super) fn store<'a>(
        &mut self,
        bodies: [BodyId; 2],
        contacts: impl Iterator<Item = &'a Contact>,
        closing_speed: f32,
        bounce: f32,
    ) -> bool {
        let mut cached = CachedPair::default();
        for (point, contact) in cached.points.iter_mut().zip(contacts) {
            *point = CachedPoint {
                local: contact.local_point,
                normal: contact.gap.normal,
                normal_impulse: contact.normal_impulse,
                tangent_impulse: contact.tangent_impulse,
            };
            cached.count += 1;
        }
        let was_pressing = self.get(bodies).is_some_and(|last| last.count > 0);
        if !was_pressing && closing_speed > MIN_BOUNCE_SPEED {
            cached.bounce_speed = bounce * closing_speed;
        }
        self.0.insert(key(bodies), cached).is_none()
    }
}
