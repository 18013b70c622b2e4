//! What a field is doing, and the rules by which bodies join and leave it.

use glam::{Quat, Vec3};

use super::cargo::Cargo;
use super::item::{Item, leveled};
use super::lift::Lift;
use super::settings::FieldSettings;
use crate::dynamics::{BodyId, Drive};
use crate::geometry::{Collider, SKIN, are_within, find_free_pose};
use crate::math::{Aabb, Pose, Velocity, twist_between};

/// A pulled body reaches `pull_speed` in this time, or sooner at the least acceleration.
const PULL_RAMP_SECONDS: f32 = 0.1;
/// About 6 g, so that a slow pull still lifts a body against gravity and friction.
const MIN_PULL_ACCELERATION: f32 = 60.0;
/// Cargo is on the end of a long lever, so it needs more to keep up with a turn of the wrist.
const CARRY_STRENGTH: f32 = 2.5;
/// A pulled body that is this late is stuck, and is let go.
const STUCK_SECONDS: f32 = 2.0;
/// Bodies that arrive together can jam around the location. Once they are this late, the distance
/// that counts as arriving grows, up to a few times their size.
const JAM_SECONDS: f32 = 0.3;
/// Further than this, the first body would visibly be taken from afar.
const MAX_JAM_REACHES: f32 = 4.0;
/// The solver keeps bodies a skin apart, so touching means a little more than that.
const WELD_GAP: f32 = 2.0 * SKIN;
/// Cargo this near its place is inside the field, wherever `grab_offset` puts that place.
const NEAR_LOCATION: f32 = 0.25;
/// How far teleported cargo may be put from its place: the default grab offset's length.
const TELEPORT_ROOM: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FieldMode {
    #[default]
    Off,
    Push,
    Pull,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldEvent {
    PickedUp(BodyId),
    /// A member left the cargo, with this velocity.
    Dropped(BodyId, Velocity),
    /// A pulled body was let go before it arrived.
    Abandoned(BodyId),
    Deactivated,
}

struct Pulled {
    item: Item,
    /// Its wanted rotation at a heading of zero.
    attitude: Quat,
    /// Seconds past the time at which it could have arrived.
    lateness: f32,
}

/// Each tick: [`Self::aim`], refresh the items, [`Self::claim`] while it is taking, [`Self::step`],
/// [`Self::lift_over`], and then solve the drives.
#[derive(Default)]
pub struct Field {
    pub settings: FieldSettings,
    pub cargo: Cargo,
    /// For the owner to drain.
    pub events: Vec<FieldEvent>,
    mode: FieldMode,
    /// Seconds since the mode began.
    age: f32,
    pulled: Vec<Pulled>,
    owner: Pose,
    region: Collider,
    /// The grab location with no lift, and the heading, as the tick starts and as it ends.
    locations: [Vec3; 2],
    headings: [Quat; 2],
    attitude: Quat,
    lift: Lift,
    lift_before: f32,
    seconds_outside: f32,
}

impl Field {
    pub fn mode(&self) -> FieldMode {
        self.mode
    }

    /// Ends the present push or pull, unless it is the one asked for.
    pub fn set_mode(&mut self, mode: FieldMode) {
        if mode == self.mode {
            return;
        }
        self.abandon_pulled();
        self.drop_cargo();
        if self.mode != FieldMode::Off {
            self.events.push(FieldEvent::Deactivated);
        }
        (self.mode, self.age) = (mode, 0.0);
    }

    /// Whether this is the first tick of a push or a pull.
    pub fn is_starting(&self) -> bool {
        self.age == 0.0
    }

    pub fn is_taking(&self) -> bool {
        self.mode == FieldMode::Pull && self.age <= self.settings.pull_time
    }

    pub fn lift(&self) -> f32 {
        self.lift.height
    }

    /// The owner's pose as the tick ends.
    pub fn owner(&self) -> &Pose {
        &self.owner
    }

    /// Takes the owner's motion over this tick.
    pub fn aim(&mut self, start: &Pose, end: &Pose, dt: f32) {
        let before = self.heading_at(start);
        self.headings = [before, (self.twist(start, end) * before).normalize()];
        self.locations = [start, end].map(|pose| pose.transform_point(self.settings.grab_offset));
        (self.owner, self.lift_before) = (*end, self.lift.height);
        self.settings.region.fill(&mut self.region);
        (self.lift).follow((self.locations[1] - self.locations[0]) / dt, dt);
    }

    /// What takes cargo along when the owner goes from its last pose to `owner`.
    pub fn carriage_to(&self, owner: &Pose) -> Pose {
        let turn = self.twist(&self.owner, owner);
        let location = owner.transform_point(self.settings.grab_offset);
        Pose::from_parts(location - turn * self.locations[1], turn)
    }

    /// Takes the cargo along to an owner that has jumped, if there is room in its sight.
    /// Call it before [`Self::aim`]. Returns whether the cargo moved.
    pub fn teleport<'a>(
        &mut self,
        owner: &Pose,
        obstacles: impl Iterator<Item = (&'a Collider, Pose)> + Clone,
    ) -> bool {
        self.abandon_pulled();
        if self.cargo.is_empty() {
            return false;
        }
        let (carriage, whole) = (self.carriage_to(owner), self.cargo.whole());
        let (wanted, eye) = (carriage * whole.pose, Some(owner.translation));
        let velocity = whole.velocity.rotated(carriage.rotation);
        let range = self.settings.at_least(TELEPORT_ROOM);
        find_free_pose(&whole.collider, &wanted, eye, range, obstacles)
            .map(|pose| self.cargo.set_motion(pose, velocity))
            .is_some()
    }

    /// The global box in which obstacles matter to [`Self::teleport`].
    pub fn teleport_bounds(&self, owner: &Pose) -> Aabb {
        let whole = self.cargo.whole();
        let grip = self
            .carriage_to(owner)
            .transform_point(whole.grip_position());
        let reach = whole.collider.reach(whole.grip) + self.settings.at_least(TELEPORT_ROOM);
        Aabb::from_points([grip, owner.translation]).add_half_extents(Vec3::splat(reach))
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.settings
            .region
            .contains(self.owner.inverse_transform_point(point))
    }

    pub fn reaches(&self, item: &Item) -> bool {
        self.contains(item.center_position())
            || are_within(&item.collider, &item.pose, &self.region, &self.owner, 0.0)
    }

    /// How far an item has to come. When not all fit, claim the nearest first.
    pub fn distance_to(&self, item: &Item) -> f32 {
        item.grip_position().distance(self.location(1))
    }

    pub fn has_room_for(&self, mass: f32) -> bool {
        let (count, load) = self.load();
        // Masses come from an engine as inverses, so an exact fit needs some slack.
        count < self.settings.max_cargo_count
            && load + mass <= self.settings.max_cargo_mass * 1.0001
    }

    /// Starts pulling a body, if the field is taking and has room.
    pub fn claim(&mut self, item: &Item) -> bool {
        let accepted = self.is_taking() && self.has_room_for(item.mass.mass);
        if accepted {
            self.pulled.push(Pulled {
                attitude: self.headings[0].inverse() * leveled(item.pose.rotation),
                lateness: -self.distance_to(item) / self.settings.pull_speed,
                item: item.clone(),
            });
        }
        accepted
    }

    /// The bodies on their way in, for the owner to refresh.
    pub fn pulled_mut(&mut self) -> impl Iterator<Item = &mut Item> {
        self.pulled.iter_mut().map(|pulled| &mut pulled.item)
    }

    /// Lets one body go, and keeps the rest.
    pub fn remove(&mut self, id: BodyId) {
        if let Some(index) = self.pulled.iter().position(|pulled| pulled.item.id == id) {
            self.pulled.remove(index);
            self.events.push(FieldEvent::Abandoned(id));
        }
        let member = self.cargo.velocities().find(|member| member.0 == id);
        if let Some((_, velocity)) = member {
            self.events.push(FieldEvent::Dropped(id, velocity));
            self.attitude *= self.cargo.remove(id);
            self.attitude = leveled(self.attitude);
        }
        if self.cargo.is_empty() && self.pulled.is_empty() {
            self.lift.reset();
        }
    }

    /// Welds what has arrived, and lets go of what is stuck.
    pub fn step(&mut self, dt: f32) {
        self.age += dt;
        if self.mode != FieldMode::Pull {
            return;
        }
        if self.cargo.is_empty() {
            self.take_first();
        }
        // Each weld may bring the cargo to another body.
        let mut count = usize::MAX;
        while std::mem::replace(&mut count, self.pulled.len()) > count {
            let mut index = 0;
            while let Some(pulled) = self.pulled.get(index) {
                match self.touches_cargo(&pulled.item) {
                    true => self.weld(index),
                    false => index += 1,
                }
            }
        }
        self.cargo.index();
        self.pulled.retain_mut(|pulled| {
            pulled.lateness += dt;
            let stuck = pulled.lateness > STUCK_SECONDS;
            self.events
                .extend(stuck.then_some(FieldEvent::Abandoned(pulled.item.id)));
            !stuck
        });
        self.check_cargo_is_inside(dt);
        if !self.is_taking() && self.pulled.is_empty() && self.cargo.is_empty() {
            self.set_mode(FieldMode::Off);
        }
    }

    /// The global box in which obstacles matter to [`Self::lift_over`], if any do.
    pub fn lift_bounds(&self) -> Option<Aabb> {
        let (item, attitude) = leader(&self.cargo, self.attitude, &self.pulled)?;
        // Cargo that is far behind would have the whole level searched.
        if self.settings.max_lift == 0.0 || (self.seconds_outside > 0.0 && !self.cargo.is_empty()) {
            return None;
        }
        (self.lift).bounds(item, &self.unlifted(item, attitude), &self.settings)
    }

    pub fn lift_over<'a>(
        &mut self,
        obstacles: impl Iterator<Item = (&'a Collider, Pose)> + Clone,
        dt: f32,
    ) {
        if let Some((item, attitude)) = leader(&self.cargo, self.attitude, &self.pulled) {
            let target = self.unlifted(item, attitude);
            self.lift.step(item, &target, &self.settings, obstacles, dt);
        }
    }

    pub fn cargo_drive(&self) -> Option<Drive> {
        let whole = self.cargo.whole();
        (!self.cargo.is_empty()).then(|| self.drive(whole, self.attitude, CARRY_STRENGTH))
    }

    pub fn pull_drives(&self) -> impl Iterator<Item = (&Item, Drive)> {
        (self.pulled.iter()).map(|it| (&it.item, self.drive(&it.item, it.attitude, 1.0)))
    }

    fn drive(&self, item: &Item, attitude: Quat, strength: f32) -> Drive {
        let speed = self.settings.pull_speed;
        let acceleration = (speed / PULL_RAMP_SECONDS).max(MIN_PULL_ACCELERATION) * strength;
        let poses =
            [0, 1].map(|end| item.held_at(self.location(end), self.headings[end] * attitude));
        item.drive(poses, acceleration, speed * strength)
    }

    fn location(&self, end: usize) -> Vec3 {
        self.locations[end] + Vec3::Y * [self.lift_before, self.lift.height][end]
    }

    fn unlifted(&self, item: &Item, attitude: Quat) -> Pose {
        item.held_at(self.locations[1], self.headings[1] * attitude)
    }

    fn twist(&self, from: &Pose, to: &Pose) -> Quat {
        if self.settings.turns_cargo {
            Quat::from_rotation_y(twist_between(from.rotation, to.rotation, Vec3::Y))
        } else {
            Quat::IDENTITY
        }
    }

    fn heading_at(&self, owner: &Pose) -> Quat {
        self.twist(&self.owner, owner) * self.headings[1]
    }

    fn load(&self) -> (usize, f32) {
        let carried = if self.cargo.is_empty() {
            0.0
        } else {
            self.cargo.whole().mass.mass
        };
        let coming: f32 = self.pulled.iter().map(|it| it.item.mass.mass).sum();
        (self.cargo.len() + self.pulled.len(), carried + coming)
    }

    fn take_first(&mut self) {
        let distance = |pulled: &Pulled| pulled.item.grip_position().distance(self.location(0));
        let has_arrived = |pulled: &Pulled| {
            let reaches = (pulled.lateness / JAM_SECONDS).clamp(1.0, MAX_JAM_REACHES);
            distance(pulled) < pulled.item.collider.reach(pulled.item.center).max(0.05) * reaches
        };
        let first = (self.pulled.iter().enumerate())
            .filter(|(_, pulled)| has_arrived(pulled))
            .min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        if let Some((index, pulled)) = first {
            (self.attitude, self.seconds_outside) = (pulled.attitude, 0.0);
            self.weld(index);
        }
    }

    fn touches_cargo(&self, item: &Item) -> bool {
        let Item { collider, pose, .. } = self.cargo.whole();
        !self.cargo.is_empty() && are_within(&item.collider, &item.pose, collider, pose, WELD_GAP)
    }

    fn weld(&mut self, index: usize) {
        let item = self.pulled.remove(index).item;
        self.events.push(FieldEvent::PickedUp(item.id));
        self.cargo.weld(item);
    }

    fn check_cargo_is_inside(&mut self, dt: f32) {
        let whole = self.cargo.whole();
        if self.cargo.is_empty() || self.distance_to(whole) < NEAR_LOCATION || self.reaches(whole) {
            self.seconds_outside = 0.0;
            return;
        }
        self.seconds_outside += dt;
        if self.seconds_outside > self.settings.release_delay {
            self.drop_cargo();
        }
    }

    fn abandon_pulled(&mut self) {
        let abandoned = self.pulled.drain(..);
        (self.events).extend(abandoned.map(|pulled| FieldEvent::Abandoned(pulled.item.id)));
    }

    fn drop_cargo(&mut self) {
        let dropped = self.cargo.velocities();
        (self.events).extend(dropped.map(|(id, velocity)| FieldEvent::Dropped(id, velocity)));
        self.cargo.clear();
        self.lift.reset();
    }
}

/// What the lift makes room for. Before there is cargo that is the nearest pulled body, which
/// could never arrive at a location in the floor.
fn leader<'a>(cargo: &'a Cargo, attitude: Quat, pulled: &'a [Pulled]) -> Option<(&'a Item, Quat)> {
    let carried = (!cargo.is_empty()).then(|| (cargo.whole(), attitude));
    carried.or_else(|| pulled.first().map(|first| (&first.item, first.attitude)))
}
