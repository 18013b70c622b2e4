//! What the hands on holds ask of a player's body.

use glam::Vec3;
use godot::prelude::*;
use heft_core::math::{Pose, twist_between};
use heft_core::player::Pull;
use heft_core::tracking::Jump;

use crate::systems::endurance::EnergyPools;
use crate::systems::holding::Holding;
use crate::world::World;

/// A hand that a wall keeps this far from its hold lets go.
const BREAK_DISTANCE: f32 = 0.5;

#[derive(Default)]
pub(super) struct Climber {
    /// The hands that were on holds in the last tick, each with where its hold was.
    hands: Vec<(InstanceId, Pose)>,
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

    pub fn pull(
        &mut self,
        rig: InstanceId,
        holding: &mut Holding,
        endurance: &mut EnergyPools,
        world: &mut World,
    ) -> Option<Pull> {
        let last = std::mem::take(&mut self.hands);
        let ids = holding.climbing_hands(rig);
        // Two hands share the body's move, so each is off by half of how they differ.
        let has_lost_a_hand = last.iter().any(|(hand, _)| !ids.contains(hand));
        let (mut sum, dt) = (Pull::default(), world.dt());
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
                frame.transform_point(climb.anchor.translation) - was_at.translation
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
            sum.shift += hold - now.translation;
            sum.turn += was_at.map_or(0.0, |was_at| {
                twist_between(was_at.rotation, frame.rotation, Vec3::Y)
            });
            sum.release_velocity += hold_shift / dt - own_velocity;
            self.hands
                .push((*id, Pose::from_parts(hold, frame.rotation)));
        }
        let count = self.hands.len() as f32;
        self.is_climbing().then(|| Pull {
            shift: sum.shift / count,
            turn: sum.turn / count,
            release_velocity: sum.release_velocity / count,
        })
    }
}
