//! Bodies welded into one rigid thing.

use glam::{Mat3, Quat, Vec3};

use super::item::Item;
use crate::dynamics::{BodyId, Mass};
use crate::math::{Pose, Velocity, rotate_tensor};

/// Welded members are checked for the game's changes in turns, since that is all they would cost.
const CHECKS_A_TICK: usize = 4;

/// Each member's pose and inertia are in the frame of the whole.
#[derive(Default)]
pub struct Cargo {
    members: Vec<Item>,
    whole: Item,
    /// The inertia of the whole, in its own axes.
    inertia: Mat3,
}

impl Cargo {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Whether it is several bodies, which no engine moves as one. A single body moves itself.
    pub fn is_welded(&self) -> bool {
        self.members.len() > 1
    }

    /// All of it as one item, with the id of its oldest member.
    pub fn whole(&self) -> &Item {
        &self.whole
    }

    /// Each member and its pose within the whole, oldest first.
    pub fn members(&self) -> impl ExactSizeIterator<Item = (BodyId, Pose)> + Clone {
        self.members.iter().map(|member| (member.id, member.pose))
    }

    /// The members to check in this tick. The first is to be read whole, which costs more than the
    /// rest, so it has slower turns of its own.
    pub fn due_for_checks(&self, tick: u64) -> impl Iterator<Item = BodyId> + use<> {
        let turn = tick as usize;
        let ids: [_; CHECKS_A_TICK] = std::array::from_fn(|check| {
            let index = if check == 0 {
                turn
            } else {
                turn * (CHECKS_A_TICK - 1) + check
            };
            (check < self.len()).then(|| self.members[index % self.len()].id)
        });
        ids.into_iter().flatten()
    }

    /// Takes the whole to a new pose and velocity.
    pub fn set_motion(&mut self, pose: Pose, velocity: Velocity) {
        (self.whole.pose, self.whole.velocity) = (pose, velocity);
        self.whole.mass.inertia = rotate_tensor(self.inertia, pose.rotation);
    }

    /// Takes a member's present shape, mass and grip from `fresh`. The weld stays as it is.
    pub fn refresh(&mut self, fresh: &Item) {
        let Some(member) = self.members.iter_mut().find(|item| item.id == fresh.id) else {
            return;
        };
        let turn = member.pose.rotation * fresh.pose.rotation.inverse();
        member.collider.copy_from(&fresh.collider);
        (member.center, member.grip) = (fresh.center, fresh.grip);
        member.mass = Mass {
            mass: fresh.mass.mass,
            inertia: rotate_tensor(fresh.mass.inertia, turn),
        };
        self.rebuild();
        if !self.is_welded() {
            self.whole.grip = fresh.grip;
            self.set_motion(fresh.pose, fresh.velocity);
        }
    }

    /// Whether `fresh` has another size or mass than its member was welded with.
    pub fn is_stale(&self, fresh: &Item) -> bool {
        self.members.iter().any(|member| {
            member.id == fresh.id
                && (member.collider.bounds() != fresh.collider.bounds()
                    || (member.mass.mass / fresh.mass.mass - 1.0).abs() > 1e-3)
        })
    }

    /// Adds a body where it is now.
    pub(super) fn weld(&mut self, mut item: Item) {
        if self.is_empty() {
            self.whole.collider.clear();
            (self.whole.id, self.whole.pose) = (item.id, item.pose);
            (self.whole.grip, self.whole.center) = (item.grip, item.center);
            self.whole.velocity = item.velocity;
        }
        item.pose = self.whole.pose.inv_mul(&item.pose);
        item.mass.inertia = rotate_tensor(item.mass.inertia, self.whole.pose.rotation.inverse());
        self.whole.collider.add_pieces(&item.collider, &item.pose);
        self.members.push(item);
        self.sum_masses();
    }

    /// The velocity that moving with the whole gives each member's centre of mass.
    pub(super) fn velocities(&self) -> impl Iterator<Item = (BodyId, Velocity)> {
        self.members.iter().map(|member| {
            let arm = member.center_position() - self.whole.center;
            let arm = self.whole.pose.transform_vector(arm);
            (member.id, self.whole.velocity.shifted(arm))
        })
    }

    /// Takes a member out. Returns the turn of the whole's frame, in that frame: the last member
    /// left is a body of its own again, held by its own grip.
    pub(super) fn remove(&mut self, id: BodyId) -> Quat {
        self.members.retain(|member| member.id != id);
        self.rebuild();
        let [last] = &mut self.members[..] else {
            return Quat::IDENTITY;
        };
        let place = std::mem::replace(&mut last.pose, Pose::IDENTITY);
        last.mass.inertia = rotate_tensor(last.mass.inertia, place.rotation.inverse());
        self.whole.pose *= place;
        (self.whole.grip, self.whole.center) = (last.grip, last.center);
        self.rebuild();
        place.rotation
    }

    pub(super) fn index(&mut self) {
        self.whole.collider.index();
    }

    pub(super) fn clear(&mut self) {
        self.members.clear();
    }

    fn rebuild(&mut self) {
        let Some(oldest) = self.members.first() else {
            return;
        };
        self.whole.id = oldest.id;
        self.whole.collider.clear();
        for member in &self.members {
            (self.whole.collider).add_pieces(&member.collider, &member.pose);
        }
        self.sum_masses();
    }

    fn sum_masses(&mut self) {
        let members = || self.members.iter();
        let mass: f32 = members().map(|member| member.mass.mass).sum();
        let center: Vec3 = members()
            .map(|member| member.center_position() * (member.mass.mass / mass))
            .sum();
        self.inertia = members()
            .map(|member| member.mass.inertia_about(member.center_position() - center))
            .sum();
        let shift = self.whole.pose.transform_vector(center - self.whole.center);
        (self.whole.center, self.whole.mass.mass) = (center, mass);
        self.set_motion(self.whole.pose, self.whole.velocity.shifted(shift));
    }
}
