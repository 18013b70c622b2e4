//! Contacts kept between ticks: their impulses for a warm start, and which of them are not new.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::body::BodyId;
use super::contact::Contact;
use super::supports::Supports;
use crate::geometry::Gap;

/// The most points kept where two bodies meet: both ends of a peg, on eight sides of its hole.
pub(super) const MAX_POINTS: usize = 16;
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
    /// How far one has gone since it slid onto the other from a flush surface. Endless if it hit it.
    slid: f32,
    /// The speed at which they are to part. The tick of the impact only brings them together.
    pub bounce_speed: f32,
}

impl CachedPair {
    pub fn impulse(&self) -> f32 {
        (self.points[..self.count].iter())
            .map(|point| point.normal_impulse)
            .sum()
    }

    pub fn has_impulse_along(&self, normal: Vec3) -> bool {
        self.points[..self.count]
            .iter()
            .any(|point| point.normal.dot(normal) > SAME_NORMAL)
    }

    /// Hands a share of each remembered impulse to the nearest of the new contacts.
    pub fn warm_start(&self, contacts: &mut [Contact], share: f32) {
        for point in &self.points[..self.count] {
            let distance = |contact: &Contact| contact.local_point.distance_squared(point.local);
            let alike = contacts
                .iter_mut()
                .filter(|contact| contact.gap.normal.dot(point.normal) > SAME_NORMAL);
            if let Some(contact) = alike.min_by(|x, y| distance(x).total_cmp(&distance(y))) {
                contact.normal_impulse += point.normal_impulse * share;
                contact.tangent_impulse += point.tangent_impulse * share;
            }
        }
    }
}

#[derive(Default)]
pub struct ContactCache {
    pairs: FxHashMap<[BodyId; 2], CachedPair>,
    surfaces: FxHashMap<BodyId, CachedSurfaces>,
    /// The seconds since each body was last in a close fit.
    fits: FxHashMap<BodyId, f32>,
    /// What the joints of each body pulled with in the last tick, and in this one.
    tensions: [FxHashMap<BodyId, f32>; 2],
}

/// What one body has pressed on lately, and in this tick.
#[derive(Default)]
struct CachedSurfaces {
    last: Supports,
    next: Supports,
    seconds_apart: f32,
}

fn key([a, b]: [BodyId; 2]) -> [BodyId; 2] {
    [a.min(b), a.max(b)]
}

impl ContactCache {
    /// Call once a tick, after every scene has been solved.
    pub fn age(&mut self, dt: f32) {
        self.pairs.retain(|_, cached| {
            if cached.seconds_apart > 0.0 {
                (cached.count, cached.bounce_speed) = (0, 0.0);
            }
            cached.seconds_apart += dt;
            cached.seconds_apart < PARTING_SECONDS + dt
        });
        self.tensions.swap(0, 1);
        self.tensions[1].clear();
        self.fits.retain(|_, seconds| {
            *seconds += dt;
            *seconds < PARTING_SECONDS + dt
        });
        self.surfaces.retain(|_, cached| {
            cached.seconds_apart += dt;
            if !cached.next.planes().is_empty() {
                (cached.last, cached.seconds_apart) = (std::mem::take(&mut cached.next), 0.0);
            }
            cached.seconds_apart < PARTING_SECONDS
        });
    }

    pub(super) fn tension(&self, body: BodyId) -> f32 {
        self.tensions[0].get(&body).copied().unwrap_or(0.0)
    }

    pub(super) fn store_tension(&mut self, body: BodyId, tension: f32) {
        self.tensions[1].insert(body, tension);
    }

    pub(super) fn store_fit(&mut self, body: BodyId) {
        self.fits.insert(body, 0.0);
    }

    pub(super) fn was_in_fit(&self, body: BodyId) -> bool {
        self.fits.contains_key(&body)
    }

    pub(super) fn supports(&self, body: BodyId) -> Supports {
        self.surfaces
            .get(&body)
            .map_or_else(Supports::default, |cached| cached.last)
    }

    pub(super) fn is_on_surface(&self, body: BodyId, gap: &Gap) -> bool {
        self.supports(body).contain(gap)
    }

    pub(super) fn store_surfaces<'a>(
        &mut self,
        body: BodyId,
        contacts: impl Iterator<Item = &'a Contact>,
    ) {
        let cached = self.surfaces.entry(body).or_default();
        contacts.for_each(|contact| cached.next.add(contact.gap));
    }

    pub(super) fn get(&self, bodies: [BodyId; 2]) -> Option<&CachedPair> {
        self.pairs.get(&key(bodies))
    }

    /// Keeps a pair cached while the bodies stay close without pressing.
    pub(super) fn keep_alive(&mut self, bodies: [BodyId; 2]) {
        if let Some(cached) = self.pairs.get_mut(&key(bodies)) {
            *cached = CachedPair {
                slid: cached.slid,
                ..CachedPair::default()
            };
        }
    }

    /// Remembers the contacts that pressed. Returns whether that is an impact: the pair is new, and
    /// the one did not just slide onto the other.
    pub(super) fn store<'a>(
        &mut self,
        bodies: [BodyId; 2],
        contacts: impl Iterator<Item = &'a Contact>,
        closing_speed: f32,
        bounce: f32,
        slides_on: bool,
    ) -> bool {
        let slid = if slides_on { 0.0 } else { f32::INFINITY };
        let mut cached = CachedPair {
            slid: self.get(bodies).map_or(slid, |last| last.slid),
            ..CachedPair::default()
        };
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
        self.pairs.insert(key(bodies), cached).is_none() && !slides_on
    }

    /// Adds to how far a pair that is in contact has slid, and returns that.
    pub(super) fn slide(&mut self, bodies: [BodyId; 2], travel: f32) -> Option<f32> {
        let cached = self
            .pairs
            .get_mut(&key(bodies))
            .filter(|cached| cached.seconds_apart == 0.0)?;
        cached.slid += travel;
        Some(cached.slid)
    }
}
