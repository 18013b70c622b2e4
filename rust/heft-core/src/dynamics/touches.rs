//! What is remembered of contacts between ticks: their impulses, and which are not new.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::body::BodyId;
use super::contact::Contact;

/// The most points kept where two bodies meet.
pub(super) const MOST_POINTS: usize = 8;
/// Two bodies must be apart this long before their next meeting is a new impact.
const PARTING_SECONDS: f32 = 0.1;
/// Slower impacts do not bounce, so that things come to rest.
const LEAST_BOUNCE_SPEED: f32 = 1.0;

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
struct Point {
    local: Vec3,
    normal: Vec3,
    push: f32,
    friction: Vec3,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Touch {
    points: [Point; MOST_POINTS],
    count: usize,
    seconds_apart: f32,
    /// The speed at which they are to part. The tick of the impact only brings them together.
    pub bounce_speed: f32,
}

impl Touch {
    pub fn pressed_along(&self, normal: Vec3) -> bool {
        self.points[..self.count]
            .iter()
            .any(|point| point.normal.dot(normal) > 0.9)
    }

    /// Hands each remembered impulse to the nearest of the new contacts.
    pub fn warm(&self, contacts: &mut [Contact]) {
        for point in &self.points[..self.count] {
            let distance = |contact: &Contact| contact.local_point.distance_squared(point.local);
            let alike = contacts
                .iter_mut()
                .filter(|contact| contact.gap.normal.dot(point.normal) > 0.9);
            if let Some(contact) = alike.min_by(|x, y| distance(x).total_cmp(&distance(y))) {
                contact.push += point.push;
                contact.friction += point.friction;
            }
        }
    }
}

#[derive(Default)]
pub struct Touches(FxHashMap<[BodyId; 2], Touch>);

fn key([a, b]: [BodyId; 2]) -> [BodyId; 2] {
    [a.min(b), a.max(b)]
}

impl Touches {
    /// Call once a tick, after every scene has been solved.
    pub fn age(&mut self, dt: f32) {
        self.0.retain(|_, touch| {
            if touch.seconds_apart > 0.0 {
                (touch.count, touch.bounce_speed) = (0, 0.0);
            }
            touch.seconds_apart += dt;
            touch.seconds_apart < PARTING_SECONDS + dt
        });
    }

    pub(super) fn get(&self, bodies: [BodyId; 2]) -> Option<&Touch> {
        self.0.get(&key(bodies))
    }

    /// Keeps a touch alive while the bodies stay close without pressing.
    pub(super) fn linger(&mut self, bodies: [BodyId; 2]) {
        if let Some(touch) = self.0.get_mut(&key(bodies)) {
            *touch = Touch::default();
        }
    }

    /// Remembers the contacts that pressed. Returns whether the touch is new.
    pub(super) fn press<'a>(
        &mut self,
        bodies: [BodyId; 2],
        contacts: impl Iterator<Item = &'a Contact>,
        closing_speed: f32,
        bounce: f32,
    ) -> bool {
        let mut touch = Touch::default();
        for (point, contact) in touch.points.iter_mut().zip(contacts) {
            let (push, friction) = (contact.push, contact.friction);
            *point = Point {
                local: contact.local_point,
                normal: contact.gap.normal,
                push,
                friction,
            };
            touch.count += 1;
        }
        let was_pressing = self.get(bodies).is_some_and(|last| last.count > 0);
        if !was_pressing && closing_speed > LEAST_BOUNCE_SPEED {
            touch.bounce_speed = bounce * closing_speed;
        }
        self.0.insert(key(bodies), touch).is_none()
    }
}
