//! What the hands on holds ask of a player's body.

use glam::Vec3;
use godot::prelude::*;
use heft_core::math::Pose;
use heft_core::tracking::Jump;

use crate::systems::endurance::EnergyPools;
use crate::systems::holding::Holding;
use crate::world::World;

/// A hand that a wall keeps this far from its hold lets go.
const BREAK_DISTANCE: f32 = 0.5;

#[derive(Default)]
pub(super) struct Climber {
    /// The hands that were on holds in the last tick, each with where its hold was.
    hands: Vec<(InstanceId, Vec3)>,
}

impl Climber {
    pub fn is_climbing(&self) -> bool {
        !self.hands.is_empty()
    }

    pub fn let_go(&mut self, rig: InstanceId, holding: &mut Holding, world: &mut World) {
        holding
            .climbing_hands(rig)
            .into_iter()
            .for_each(|hand| holding.drop_held(hand, world));
        self.hands.clear();
    }

    /// The move that puts the hands back on their holds, and the velocity to leave with.
    pub fn pull(
        &mut self,
        rig: InstanceId,
        holding: &mut Holding,
        endurance: &mut EnergyPools,
        world: &mut World,
    ) -> Option<[Vec3; 2]> {
        let last = std::mem::take(&mut self.hands);
        let ids = holding.climbing_hands(rig);
        // Two hands share the body's move, so each is off by half of how they differ.
        let has_lost_a_hand = last.iter().any(|(hand, _)| !ids.contains(hand));
        let (mut sum, dt) = ([Vec3::ZERO; 2], world.dt());
        for id in &ids {
            let Some(hand) = holding.hand_mut(*id) else {
                continue;
            };
            let (reading, model) = (hand.tracker.read(), &hand.tracker.model);
            let now = reading.rig * model.drawn_local(&reading, &world.clock);
            let (own_velocity, jumped) = (
                model.own_velocity(&world.clock).linear,
                model.motion().jump == Some(Jump::Tracking),
            );
            let (was_at, ended, pool) = (
                last.iter().find(|(hand, _)| hand == id).map(|(_, at)| *at),
                model.motion().end,
                hand.profile.endurance.upgrade(),
            );
            let Some((climb, frame)) = hand
                .climb
                .as_mut()
                .and_then(|climb| Some((climb.frame()?, climb)))
                .map(|(frame, climb)| (climb, frame))
            else {
                continue;
            };
            let hold_shift = was_at.map_or(Vec3::ZERO, |was_at| {
                frame.transform_point(climb.anchor.translation) - was_at
            });
            if jumped || has_lost_a_hand {
                let kept: Pose = if jumped { now } else { ended };
                climb.anchor.translation =
                    frame.inverse_transform_point(kept.translation + hold_shift);
            }
            let hold = frame.transform_point(climb.anchor.translation);
            let is_spent = pool.is_some_and(|pool| {
                climb.drain > 0.0 && !endurance.drain(&pool, climb.drain / ids.len() as f32)
            });
            if is_spent
                || hold.distance(now.translation)
                    > BREAK_DISTANCE * reading.world_scale + hold_shift.length().min(1.0)
            {
                holding.drop_held(*id, world);
                continue;
            }
            sum = [
                sum[0] + hold - now.translation,
                sum[1] + hold_shift / dt - own_velocity,
            ];
            self.hands.push((*id, hold));
        }
        self.is_climbing()
            .then(|| sum.map(|sum| sum / self.hands.len() as f32))
    }
}
