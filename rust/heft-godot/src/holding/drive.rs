//! A held body's tick: submit its drive, and see what became of it.

use godot::prelude::*;
use heft_core::dynamics::{Drive, Material};
use heft_core::grip::{PerHand, Strain, Wrist};
use heft_core::math::{Pose, turn_between};

use super::grabbable::Kind;
use super::hand::Hand;
use super::hold::{Hold, motions};
use super::impacts;
use super::jumps::carry;
use crate::departures::has_left;
use crate::engine::Rigid;
use crate::engine::convert::Placement;
use crate::runtime::Runtime;
use crate::standstill;

/// Steel on steel, for a sword with no physics material. Godot's default of 1 would make blades stick.
const BLADE_FRICTION: f32 = 0.2;
/// A body that is pressed on and this far from its target is blocked.
const BLOCKED_DISTANCE: f32 = 0.03;
/// A heavy thing may trail past `break_distance` for this long in a fast swing.
const BREAK_SECONDS: f32 = 0.2;
/// Further than this past `break_distance`, it is not trailing but left behind.
const LONGEST_TRAIL: f32 = 1.0;
const PRESSURE_PULSE_SECONDS: f32 = 0.05;
/// The force, in N, at which pressing vibrates the hand most.
const FULL_PRESSURE: f32 = 400.0;

#[derive(PartialEq)]
enum Outcome {
    Driven,
    /// The game has put the body out of reach, as in a respawn.
    TakenAway,
}

impl Runtime {
    pub fn drive_held(&mut self, dt: f32) {
        for hold in &mut self.holding.holds {
            if let Some(puppet) = hold.puppet.as_mut().filter(|_| !has_left(hold.id)) {
                puppet.ignore_parent();
            }
        }
        let mut taken = Vec::new();
        for index in 0..self.holding.holds.len() {
            let hold = &self.holding.holds[index];
            if let Some(hands) = hold
                .hands(&self.holding.hands)
                .filter(|_| !hold.body.is_mechanism())
            {
                let board = self.board_under(hands[0]);
                if matches!(hold.body.kind, Kind::Sword(_)) {
                    let hands = hands[..hold.holders.len()].iter();
                    self.holding.holds[index].wrist_strength =
                        hands.map(|hand| self.wrist_strength(hand)).sum();
                }
                if self.drive(index, board, dt) == Some(Outcome::TakenAway) {
                    taken.push(self.holding.holds[index].id);
                }
            }
        }
        taken
            .into_iter()
            .for_each(|body| self.take_from_hands(body));
    }

    /// Call in a tick that takes no time.
    pub fn keep_held_still(&self) {
        let holds = self.holding.holds.iter();
        holds
            .filter(|hold| !hold.body.is_mechanism() && !has_left(hold.id))
            .for_each(|hold| standstill::cancel_weight(&hold.body.node));
    }

    fn drive(&mut self, index: usize, board: Option<Rid>, dt: f32) -> Option<Outcome> {
        let hold = &mut self.holding.holds[index];
        let hands = hold.hands(&self.holding.hands)?;
        let (motions, is_sword) = (motions(&hands), matches!(hold.body.kind, Kind::Sword(_)));
        let strength = hold.strength(&hands);
        let break_distance = hold.body.settings().break_distance;
        let mut rigid = Rigid::read(hold.body.rid)?;
        let from = hold.grasp.target(&motions.map(|motion| motion.start));
        hold.grasp.ease(dt);
        let to = hold.grasp.target(&motions.map(|motion| motion.end));

        let is_far_from = |pose: &Pose| {
            let (grip, limit) = (hold.grasp.grip(), break_distance + LONGEST_TRAIL);
            rigid
                .placement
                .pose
                .transform_point(grip)
                .distance(pose.transform_point(grip))
                > limit
        };
        if is_far_from(&hold.placement.pose) {
            if is_far_from(&from) {
                return Some(Outcome::TakenAway);
            }
            // The game has carried it along with its player already.
            hold.jump = None;
        }

        let share = if is_sword {
            1.0
        } else {
            strength.carried_share(rigid.mass.mass, rigid.gravity.length())
        };
        if let (Some(jump), Some(last)) = (hold.jump.take(), hold.last.target)
            && share > 0.0
        {
            rigid = carry(
                hold,
                &hands,
                rigid,
                from * last.inverse(),
                jump,
                &mut self.physics,
            )?;
        }
        hold.placement = rigid.placement;
        let (ticket, body) =
            self.movers
                .add_rigid(&mut self.physics, &hold.body.node, hold.space, rigid, dt);
        hold.ticket = Some(ticket);

        // Walking takes no strength. A body against a wall did not take the last change on,
        // so it must not be given the next.
        let rig_velocity = motions[0].rig_velocity(body.pose.transform_point(body.center), dt);
        let rig_change = rig_velocity - hold.last.rig_velocity;
        if hold.last.target.is_some() && !hold.blocked {
            body.free_velocity += rig_change * share;
        }
        hold.last.velocity += rig_change;
        (hold.last.rig_velocity, hold.last.carried_share) = (rig_velocity, share);

        let effort = match &hold.body.kind {
            Kind::Sword(sword) => {
                let sword = sword.bind();
                if !sword.sweep_enabled.get() {
                    body.mask = 0;
                }
                if hold.body.node.get_physics_material_override().is_none() {
                    body.material = Some(Material {
                        friction: BLADE_FRICTION,
                        bounce: 0.0,
                    });
                }
                let wrist = Wrist {
                    linear_stiffness: sword.linear_stiffness.get(),
                    angular_stiffness: sword.angular_stiffness.get(),
                    damping_ratio: sword.damping_ratio.get(),
                };
                wrist.effort(hold.wrist_strength, hold.grasp.span())
            }
            _ => strength.effort(body.mass.mass, hold.grasp.span()),
        };
        body.drive = Some(Drive {
            grip: hold.grasp.grip(),
            from,
            to,
            effort,
        });
        body.rig_velocity = rig_velocity.linear * share;
        if let Some(board) = board {
            self.movers
                .rules
                .forbid_push(hold.body.rid.to_u64(), board.to_u64());
        }
        Some(Outcome::Driven)
    }

    /// Reads the solved bodies, signals their impacts, and lets go of those left too far behind.
    pub fn review_held(&mut self, dt: f32) {
        for index in (0..self.holding.holds.len()).rev() {
            if let Some(strain) = self.review(index, dt) {
                for holder in 0..self.holding.holds[index].holders.len() {
                    self.strain_wrist(self.holding.holds[index].holders[holder].hand, &strain);
                }
            }
            let hold = &mut self.holding.holds[index];
            if let Some(hand) = hold
                .hands(&self.holding.hands)
                .and_then(|hands| slipping_hand(hold, &hands, dt))
            {
                self.drop_held(hand);
            }
        }
    }

    /// Returns the strain on each wrist, for a sword.
    fn review(&mut self, index: usize, dt: f32) -> Option<Strain> {
        let hold = &mut self.holding.holds[index];
        let (ticket, hands) = (hold.ticket?, hold.hands(&self.holding.hands)?);
        let hands = &hands[..hold.holders.len()];
        let body = self.movers.body(ticket)?;
        let (drive, end) = (body.drive?, body.end_pose(dt));
        let is_first = hold.last.target.replace(drive.to).is_none();
        let change = body.velocity - hold.last.velocity;
        let lag = end
            .transform_point(drive.grip)
            .distance(drive.to.transform_point(drive.grip));
        let miss = lag
            + turn_between(end.rotation, drive.to.rotation).length()
                * body.collider.reach(drive.grip);
        (hold.last.center, hold.last.velocity, hold.last.miss) = (body.center, body.velocity, miss);
        hold.placement.pose = end;

        let is_sword = matches!(hold.body.kind, Kind::Sword(_));
        // A sword is meant to bend away at the tip, so only its grip counts.
        let kept_by = if is_sword { lag } else { miss };
        hold.blocked = body.pressure > 0.0 && kept_by > BLOCKED_DISTANCE;
        hold.seconds_with_one_hand += dt;
        hold.seconds_since_pulse += dt;
        if let Some(amplitude) = impacts::announce(&hold.body, &self.movers, ticket, is_first) {
            hands
                .iter()
                .for_each(|hand| hand.pulse(amplitude, PRESSURE_PULSE_SECONDS));
            hold.seconds_since_pulse = 0.0;
            // A handler that sticks it to what it hit must find it there.
            hold.puppet.as_mut()?.show(&hold.placement);
        } else if is_sword
            && body.pressure > 0.02 * FULL_PRESSURE
            && hold.seconds_since_pulse >= PRESSURE_PULSE_SECONDS
        {
            let amplitude = 0.5 * (body.pressure / FULL_PRESSURE).min(1.0);
            hands
                .iter()
                .for_each(|hand| hand.pulse(amplitude, PRESSURE_PULSE_SECONDS));
            hold.seconds_since_pulse = 0.0;
        }
        let at_work = !is_first && !hold.grasp.is_easing();
        (is_sword && at_work).then(|| Strain::of(body, change, dt).shared_by(hands.len()))
    }
}

/// The hand that has been past `break_distance` for too long, if any.
fn slipping_hand(hold: &mut Hold, hands: &PerHand<&Hand>, dt: f32) -> Option<InstanceId> {
    if hold.body.is_mechanism() {
        hold.placement = Placement::of_node(&hold.body.node)?;
    }
    let (offsets, motions) = (hold.grasp.offsets(), motions(hands));
    let gaps = [0, 1].map(|index| {
        hold.placement
            .pose
            .transform_point(offsets[index].translation)
            .distance(motions[index].end.translation)
    });
    let (gap, limit) = (gaps[0].max(gaps[1]), hold.body.settings().break_distance);
    // A joint holds a body back with no contact to show for it.
    hold.blocked = (hold.blocked && !hold.body.is_mechanism()) || gap > limit / 2.0;
    hold.seconds_too_far = if gap > limit {
        hold.seconds_too_far + dt
    } else {
        0.0
    };
    (hold.seconds_too_far > BREAK_SECONDS || gap > limit + LONGEST_TRAIL).then(|| {
        hold.seconds_too_far = 0.0;
        // Pulled apart evenly, the second hand is the one to slip.
        hands[usize::from(gaps[1] > 0.9 * gaps[0])].id
    })
}
