use glam::{Quat, Vec3};

use crate::math::{Pose, blend, ease, turn_between};

pub const MAX_HANDS: usize = 2;
/// One value for each hand, in the order they took hold. With one hand, both are its own.
pub type PerHand<T> = [T; MAX_HANDS];

/// Hands closer than this are too close for the line between them to steer by.
const STEERING_SPAN: f32 = 0.1;
/// A hand further than this from its own grip is no longer seen as being on it.
const LONGEST_SLIP: f32 = 0.1;
/// The least time in which coming to the hand is seen as motion, and not as a jump.
const EASE_SECONDS: f32 = 0.1;
/// Keeps the mean speed from a distance under 7 m/s.
const EASE_SECONDS_PER_METRE: f32 = 0.15;
/// Keeps the spin of a half turn under the engine's cap.
const EASE_SECONDS_PER_RADIAN: f32 = 0.03;

/// Where one hand is in the body's space.
#[derive(Clone, Copy, Default)]
struct HandOffset {
    from: Pose,
    to: Pose,
    progress: f32,
}

impl HandOffset {
    fn new(now: Pose, goal: Option<Pose>) -> Self {
        Self {
            from: now,
            to: goal.unwrap_or(now),
            progress: if goal.is_some() { 0.0 } else { 1.0 },
        }
    }

    fn offset(&self) -> Pose {
        if self.progress >= 1.0 {
            return self.to;
        }
        // Blended as the body moves in the hand's space, so that it takes the straight way.
        let pivot = Pose::from_translation(self.to.translation);
        pivot
            * blend(
                &self.from.inv_mul(&pivot),
                &self.to.inv_mul(&pivot),
                ease(self.progress),
            )
            .inverse()
    }

    fn seconds(&self) -> f32 {
        EASE_SECONDS
            + EASE_SECONDS_PER_METRE
                * self
                    .from
                    .translation
                    .distance(self.to.translation)
                    .min(10.0)
            + EASE_SECONDS_PER_RADIAN * turn_between(self.from.rotation, self.to.rotation).length()
    }
}

#[derive(Clone, Default)]
pub struct Grasp {
    grips: PerHand<HandOffset>,
    count: usize,
    /// The ends of the shaft that runs through the second hand, in the body's space.
    shaft: Option<[Vec3; 2]>,
    /// The global pose that a fetched body set out from, and the least time that it may take.
    fetch: Option<(Pose, f32)>,
}

impl Grasp {
    /// Takes hold where the hand is. With a `goal` in the body's space, it then eases to that.
    pub fn add(&mut self, hand: &Pose, body: &Pose, goal: Option<Pose>) {
        self.shaft = None;
        self.grips[self.count..].fill(HandOffset::new(body.inv_mul(hand), goal));
        self.count = MAX_HANDS.min(self.count + 1);
    }

    /// Lets the second hand run between two points of the body.
    pub fn slide_along(&mut self, ends: [Vec3; 2]) {
        self.shaft = Some(ends).filter(|_| self.count == MAX_HANDS);
    }

    /// Has the body come straight from `from`, however the hand turns, at no more than `acceleration`.
    pub fn fetch(&mut self, from: Pose, acceleration: f32) {
        // The eased way peaks at `6·distance / seconds²`.
        let distance = self.grips[0]
            .from
            .translation
            .distance(self.grips[0].to.translation);
        self.fetch = Some((from, (6.0 * distance / acceleration).sqrt()));
    }

    /// Call once in a tick, with the hands as it ends.
    pub fn follow(&mut self, hands: &PerHand<Pose>, has_jumped: bool) {
        self.grips[1].to.translation = self.slid(hands);
        self.fetch = self
            .fetch
            .filter(|_| self.is_easing() && self.count == 1 && !has_jumped);
        if let Some((from, _)) = self.fetch {
            self.grips
                .iter_mut()
                .for_each(|grip| grip.from = from.inv_mul(&hands[0]));
        }
    }

    /// The second hand's place, such that the grips are as far apart as the hands are.
    fn slid(&self, hands: &PerHand<Pose>) -> Vec3 {
        let [first, second] = self.grips.map(|grip| grip.to.translation);
        let Some([start, end]) = self.shaft.filter(|_| self.count == MAX_HANDS) else {
            return second;
        };
        let (axis, along) = ((end - start).normalize_or_zero(), |point: Vec3| {
            (point - start).dot((end - start).normalize_or_zero())
        });
        let span = hands[0].translation.distance_squared(hands[1].translation)
            - (first - start)
                .reject_from_normalized(axis)
                .length_squared();
        start
            + axis
                * (along(first) + span.max(1e-4).sqrt().copysign(along(second) - along(first)))
                    .clamp(0.0, start.distance(end))
    }

    /// One of two hands lets go. The other keeps the body as it is, or eases to `goal`.
    pub fn remove(&mut self, index: usize, hands: &PerHand<Pose>, goal: Option<Pose>) {
        let (own, shared) = (
            self.offsets()[1 - index],
            self.target(hands).inv_mul(&hands[1 - index]),
        );
        // Hands that were pulled far apart would leave the body floating between them.
        let offset = if own.translation.distance(shared.translation) < LONGEST_SLIP {
            shared
        } else {
            own
        };
        (self.grips, self.count) = ([HandOffset::new(offset, goal); MAX_HANDS], 1);
    }

    /// One of two hands lets go. The other keeps the place where it took hold.
    pub fn remove_in_place(&mut self, index: usize) {
        (self.grips, self.count) = ([self.grips[1 - index]; MAX_HANDS], 1);
    }

    /// Takes each hand's present turn against the body as its own, and keeps its place.
    pub fn take_turns(&mut self, hands: &PerHand<Pose>, body: &Pose) {
        for (grip, hand) in self.grips.iter_mut().zip(hands) {
            grip.to.rotation = body.rotation.inverse() * hand.rotation;
        }
    }

    pub fn ease(&mut self, dt: f32) {
        for grip in self.grips.iter_mut().filter(|grip| grip.progress < 1.0) {
            grip.progress += dt
                / grip
                    .seconds()
                    .max(self.fetch.map_or(0.0, |(_, seconds)| seconds));
        }
    }

    pub fn is_easing(&self) -> bool {
        self.grips.iter().any(|grip| grip.progress < 1.0)
    }

    pub fn is_easing_at(&self, index: usize) -> bool {
        self.grips[index].progress < 1.0
    }

    /// Where each hand is in the body's space.
    pub fn offsets(&self) -> PerHand<Pose> {
        self.grips.map(|grip| grip.offset())
    }

    /// Where the body is driven, in its own space.
    pub fn grip(&self) -> Vec3 {
        self.grips[0]
            .to
            .translation
            .midpoint(self.grips[1].to.translation)
    }

    /// The distance between the two grips, which is their leverage.
    pub fn span(&self) -> f32 {
        self.grips[0]
            .to
            .translation
            .distance(self.grips[1].to.translation)
    }

    /// Where the hands would have the body.
    pub fn target(&self, hands: &PerHand<Pose>) -> Pose {
        if self.count < MAX_HANDS {
            // A fetched body's way starts in the world, so a turn of the wrist must not swing it.
            let from = self
                .fetch
                .map_or(self.grips[0].from, |(from, _)| from.inv_mul(&hands[0]));
            return hands[0]
                * HandOffset {
                    from,
                    ..self.grips[0]
                }
                .offset()
                .inverse();
        }
        let mut offsets = self.offsets();
        offsets[1].translation += self.slid(hands) - self.grips[1].to.translation;
        let held = offsets[1].translation - offsets[0].translation;
        let apart = hands[1].translation - hands[0].translation;
        let steering = ease(held.length().min(apart.length()) / STEERING_SPAN);
        let [first, second] = [0, 1].map(|index| {
            let own = hands[index].rotation * offsets[index].rotation.inverse();
            let swing = Quat::from_rotation_arc(
                (own * held).normalize_or(Vec3::X),
                apart.normalize_or(Vec3::X),
            );
            Quat::from_scaled_axis(turn_between(Quat::IDENTITY, swing) * steering) * own
        });
        let rotation =
            (Quat::from_scaled_axis(turn_between(first, second) / 2.0) * first).normalize();
        let middle = offsets[0].translation.midpoint(offsets[1].translation);
        Pose::from_parts(
            hands[0].translation.midpoint(hands[1].translation) - rotation * middle,
            rotation,
        )
    }
}
