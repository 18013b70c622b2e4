use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Quat, Vec3};
use heft_core::math::{Pose, blend, ease};

use crate::arena::{Arena, RATES, Thing, upright, wrist, yaw};

/// A fifth of the blade's thickness. Going through takes at least half.
const DEEPEST: f32 = 0.002;

fn swings() -> u64 {
    std::env::var("SWINGS").map_or(300, |count| count.parse().unwrap())
}

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

pub fn tilt(rng: &mut Rng, most: f32) -> Pose {
    let turn = Vec3::from_array([(); 3].map(|()| between(rng, -most, most)));
    Pose::from_rotation(Quat::from_scaled_axis(turn))
}

/// Swings through the place where `target` is put, which stands along its Y. A target that is a
/// sword swings to meet the blow.
fn swing(seed: u64, collides: bool, target: fn(&mut Rng, Pose) -> Thing) -> Arena {
    let rng = &mut Rng::with_seed(seed);
    let world = Pose::from_translation(Vec3::splat(between(rng, -20.0, 20.0))) * tilt(rng, 3.0);
    let roll = Pose::from_rotation(Quat::from_rotation_z(between(rng, 0.0, TAU)));
    let (start, speed) = (between(rng, -110.0, -70.0), between(rng, 10.0, 47.0));
    let hand = |time: f32| world * yaw((start + (speed * time).to_degrees()).min(30.0)) * roll;
    let stiffness = 10.0_f32.powf(between(rng, 0.0, 1.5));
    let sword = Thing::sword(wrist(8000.0 * stiffness, 200.0 * stiffness), hand(0.0));

    let place = Pose::from_translation(Vec3::NEG_Z * between(rng, 0.15, 0.97));
    let place = world * place * tilt(rng, 0.3);
    let mut target = target(rng, place);
    let (guard, guard_speed) = (target.pose, between(rng, 0.0, 40.0));
    let meeting = -start.to_radians() / speed;
    let parry = |time: f32| {
        let angle = (guard_speed * (time - meeting)).clamp(-0.9, 0.4);
        guard * Pose::from_rotation(Quat::from_rotation_y(-angle))
    };
    if let Some((_, hand)) = &mut target.held {
        (*hand, target.pose) = (parry(0.0), parry(0.0));
    }
    let friction = [0.0, 0.3, 1.0][rng.usize(..3)];
    let mut arena = Arena::new(
        RATES[rng.usize(..5)],
        [sword.with_friction(friction), target],
    );
    arena.collides = collides;
    arena.play(0.6, |index, time| {
        Some(if index == 0 { hand(time) } else { parry(time) })
    });
    arena
}

fn never_through(target: fn(&mut Rng, Pose) -> Thing) {
    let depths = (0..swings()).map(|seed| (seed, swing(seed, true, target).deepest));
    let through: Vec<_> = depths.filter(|(_, depth)| *depth > DEEPEST).collect();
    assert!(through.is_empty(), "seeds and depths: {through:?}");
    let unchecked = (0..30).filter(|seed| swing(*seed, false, target).deepest > DEEPEST);
    assert!(unchecked.count() >= 27, "the swings miss their target");
}

#[test]
fn not_through_a_thin_box() {
    never_through(|_, pose| Thing::block(Vec3::new(0.02, 3.0, 0.02), pose));
}

#[test]
fn not_through_a_capsule() {
    never_through(|rng, pose| Thing::capsule(between(rng, 0.003, 0.05), 2.0, pose));
}

#[test]
fn not_through_a_cylinder() {
    never_through(|rng, pose| Thing::cylinder(between(rng, 0.003, 0.05), 2.0, pose));
}

#[test]
fn not_through_a_triangle() {
    never_through(|_, pose| Thing::triangle([Vec3::Y, Vec3::NEG_Y, Vec3::NEG_Z], pose));
}

#[test]
fn not_through_a_loose_prop() {
    never_through(|rng, pose| {
        let mass = 10.0_f32.powf(between(rng, -1.5, 1.5));
        Thing::prop(mass, Vec3::new(0.03, 0.6, 0.03), pose)
    });
}

#[test]
fn not_through_a_moving_blade() {
    never_through(|rng, pose| {
        let stiffness = 10.0_f32.powf(between(rng, 0.0, 1.5));
        let grip = pose * upright(Vec3::NEG_Y * between(rng, 0.1, 0.9));
        Thing::sword(wrist(8000.0 * stiffness, 200.0 * stiffness), grip)
    });
}

/// Waves both hands about wildly, then takes them back to where they began.
fn flail(seed: u64, others: fn(&mut Rng) -> Vec<Thing>) -> Arena {
    let rng = &mut Rng::with_seed(seed);
    let mut things = vec![Thing::sword(wrist(20000.0, 500.0), yaw(0.0))];
    things.extend(others(rng));
    let homes: Vec<Pose> = things.iter().map(|thing| thing.pose).collect();
    let mut arena = Arena::new(RATES[rng.usize(..5)], things);
    arena.gravity = Vec3::NEG_Y * 9.8;
    let mut from = homes.clone();
    for _ in 0..12 {
        let wander = |home: &Pose| {
            let shift = Vec3::from_array([(); 3].map(|()| between(rng, -0.25, 0.25)));
            *home * Pose::from_translation(shift) * tilt(rng, 1.0)
        };
        let to: Vec<Pose> = homes.iter().map(wander).collect();
        let seconds = between(rng, 0.05, 0.25);
        arena.play(seconds, |index, time| {
            Some(blend(&from[index], &to[index], ease(time / seconds)))
        });
        from = to;
    }
    arena
}

fn never_through_while_flailing(others: fn(&mut Rng) -> Vec<Thing>) {
    let (mut impacts, mut through) = (0, Vec::new());
    for seed in 0..swings() / 5 {
        let arena = flail(seed, others);
        impacts += arena.impacts.len() as u64;
        if arena.deepest > DEEPEST {
            through.push((seed, arena.deepest));
        }
    }
    assert!(through.is_empty(), "seeds and depths: {through:?}");
    assert!(impacts > swings() / 10, "only {impacts} impacts");
}

#[test]
fn not_through_a_flailing_blade() {
    never_through_while_flailing(|_| {
        let facing = Pose::from_translation(Vec3::new(0.1, 0.0, -1.0)) * yaw(180.0);
        vec![Thing::sword(wrist(8000.0, 200.0), facing)]
    });
}

#[test]
fn not_through_the_bars_of_a_cage() {
    never_through_while_flailing(|rng| {
        let bar = |x: f32| {
            let place = Pose::from_translation(Vec3::new(x, 0.0, between(rng, -0.7, -0.4)));
            Thing::block(Vec3::new(0.01, 3.0, 0.01), place * tilt(rng, 0.1))
        };
        [-0.5, -0.3, -0.1, 0.1, 0.3, 0.5].map(bar).into()
    });
}

#[test]
fn not_out_of_a_funnel_of_triangles() {
    never_through_while_flailing(|_| {
        let rim = |side: u8| Quat::from_rotation_z(f32::from(side) * TAU / 5.0) * Vec3::X;
        let wall = |side| [rim(side), rim(side + 1), Vec3::NEG_Z * 1.1];
        (0..5)
            .map(|side| Thing::triangle(wall(side), Pose::IDENTITY))
            .collect()
    });
}

#[test]
fn not_through_a_prop_pinned_to_a_wall() {
    never_through_while_flailing(|_| {
        let at = |y: f32| Pose::from_translation(Vec3::new(0.0, y, -0.6));
        let gate = Thing::block(Vec3::new(3.0, 0.1, 3.0), at(-0.4));
        vec![Thing::prop(0.2, Vec3::new(0.8, 0.05, 0.3), at(-0.32)), gate]
    });
}
