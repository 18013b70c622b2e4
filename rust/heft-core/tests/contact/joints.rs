//! Chains and ragdolls in the hand.

use fastrand::Rng;
use glam::{Quat, Vec3};
use heft_core::dynamics::{Axis, Joint, JointAxes, JointEnd};
use heft_core::math::Pose;

use super::{Room, at, between, cuboid};

/// Hangs boxes of these lengths and masses from the held one, end to end, and returns the last.
fn hang(room: &mut Room, links: &[(f32, f32)], axes: JointAxes) -> usize {
    let (mut above, mut top) = (0, room.things[0].pose.translation - Vec3::Y * 0.05);
    for &(length, mass) in links {
        let (own, pose) = (
            room.things.len(),
            Pose::from_translation(top - Vec3::Y * length / 2.0),
        );
        room.add(cuboid(Vec3::new(0.03, 0.8 * length, 0.03)), pose, mass);
        let frame = Pose::from_parts(top, Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
        let ends = [above, own]
            .map(|index| JointEnd::Body(index as u64, room.things[index].pose.inv_mul(&frame)));
        room.joints.insert(
            0,
            Joint {
                is_solved_again: true,
                ..Joint::new(ends, axes)
            },
        );
        (above, top) = (own, top - Vec3::Y * length);
    }
    above
}

fn holding_a_handle() -> Room {
    Room::holding(cuboid(Vec3::splat(0.08)), at(0.0, 0.0, 0.0), 0.5)
}

impl Room {
    fn widest_gap(&self) -> f32 {
        let point = |end: JointEnd| match end {
            JointEnd::Body(id, frame) => (self.things[id as usize].pose * frame).translation,
            JointEnd::Ground(frame, _) => frame.translation,
        };
        self.joints
            .iter()
            .map(|joint| point(joint.ends[0]).distance(point(joint.ends[1])))
            .fold(0.0, f32::max)
    }
}

#[test]
fn a_hand_lifts_what_hangs_from_it_up_to_its_strength() {
    for (trunk, is_lifted) in [(20.0, true), (34.0, true), (45.0, false)] {
        let mut room = holding_a_handle();
        let last = hang(
            &mut room,
            &[(0.3, 1.5), (0.3, 2.0), (0.3, trunk)],
            JointAxes::PIN,
        );
        room.add(cuboid(Vec3::new(9.0, 1.0, 9.0)), at(0.0, -1.425, 0.0), 0.0);
        let start = room.things[last].pose.translation.y;
        for _ in 0..2 {
            room.slide(at(0.0, 0.3, 0.0), 1.5, |room| {
                assert!(room.widest_gap() < 0.001)
            });
        }
        let rise = room.things[last].pose.translation.y - start;
        assert!(
            (rise - if is_lifted { 0.3 } else { 0.0 }).abs() < 0.03,
            "{trunk} kg rose {rise} m"
        );
    }
}

#[test]
fn any_flail_stays_whole_and_out_of_thin_walls() {
    let mut faults = Vec::new();
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let mut links: Vec<_> = (0..rng.usize(1..10))
            .map(|_| (between(rng, 0.06, 0.15), between(rng, 0.05, 0.5)))
            .collect();
        links.push((0.1, between(rng, 0.5, 5.0)));
        let cone = JointAxes {
            angular: [Axis::Limited([-0.5, 0.5]), Axis::Free, Axis::Free],
            cone: Some(0.8),
            ..JointAxes::PIN
        };
        let hinge = JointAxes {
            angular: [Axis::Locked, Axis::Locked, Axis::Limited([-1.5, 1.0])],
            ..JointAxes::PIN
        };
        let mut room = holding_a_handle();
        let last = hang(
            &mut room,
            &links,
            [JointAxes::PIN, cone, hinge][seed as usize % 3],
        );
        for x in [-0.5, 0.5] {
            room.add(cuboid(Vec3::new(0.01, 9.0, 9.0)), at(x, 0.0, 0.0), 0.0);
        }
        let (mut gap, mut depth) = (0.0_f32, 0.0_f32);
        for _ in 0..10 {
            let place = Vec3::from_array([0.6, 0.3, 0.4].map(|size| between(rng, -size, size)));
            let hand = Pose::from_parts(place, Quat::from_rotation_z(between(rng, -1.0, 1.0)));
            room.slide(hand, between(rng, 0.12, 0.4), |room| {
                gap = gap.max(room.widest_gap());
                depth = (0..=last)
                    .map(|index| room.depth(index))
                    .fold(depth, f32::max);
            });
        }
        faults.extend((gap > 0.02 || depth > 0.002).then_some((seed, gap, depth)));
    }
    assert_eq!(faults, [], "seeds, gaps and depths");
}

#[test]
fn a_hanging_chain_gains_no_energy() {
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        let mut room = holding_a_handle();
        let links = [
            &[(0.07, between(rng, 0.02, 0.3)); 8][..],
            &[(0.1, between(rng, 1.0, 20.0))],
        ]
        .concat();
        hang(&mut room, &links, JointAxes::PIN);
        let hand = at(0.05, 0.0, 0.02);
        room.slide(hand, 0.3, |_| {});
        room.slide(hand, 0.2, |_| {});
        let energy = |room: &Room| {
            let each = room.things.iter().map(|thing| {
                thing.mass
                    * (thing.velocity.linear.length_squared() / 2.0
                        + 9.8 * thing.pose.translation.y)
            });
            each.sum::<f32>()
        };
        let mut peaks = [f32::MIN; 2];
        for peak in &mut peaks {
            room.slide(hand, 4.0, |room| *peak = peak.max(energy(room)));
        }
        assert!(peaks[1] <= peaks[0] + 1e-4, "seed {seed}: {peaks:?} J");
    }
}

#[test]
fn a_limit_holds_its_link_out_sideways() {
    let mut room = holding_a_handle();
    let stiff = JointAxes {
        angular: [Axis::Locked, Axis::Locked, Axis::Limited([-0.3, 0.3])],
        ..JointAxes::PIN
    };
    let link = hang(&mut room, &[(0.3, 2.0)], stiff);
    let hand = Pose::from_rotation(Quat::from_rotation_z(1.5));
    for _ in 0..2 {
        room.slide(hand, 1.0, |_| {});
    }
    let bend = room.things[0]
        .pose
        .rotation
        .angle_between(room.things[link].pose.rotation);
    assert!((bend - 0.3).abs() < 0.01, "{bend}");
}
