use glam::Vec3;
use heft_core::fencing::{Bot, BotSettings, CHEST, SHOULDER, Style, Threat};
use heft_core::math::Pose;

use crate::arena::{Arena, Thing, wrist, yaw};
use crate::pass_through::{between, tilt};

fn settings(style: Style, seed: u64) -> BotSettings {
    BotSettings {
        style,
        seed,
        reach: 0.65,
        max_hand_speed: 6.0,
    }
}

#[test]
fn the_hand_keeps_within_reach_and_speed_whatever_it_sees() {
    let rng = &mut fastrand::Rng::with_seed(4);
    for seed in 0..100 {
        let (reach, max_hand_speed) = (between(rng, 0.2, 1.5), between(rng, 0.5, 10.0));
        let mut settings = BotSettings {
            reach,
            max_hand_speed,
            ..settings(Style::Dummy, seed)
        };
        let mut bot = Bot::new(&settings);
        for _ in 0..20 {
            settings.style = [Style::Dummy, Style::Defensive, Style::Aggressive][rng.usize(..3)];
            let mut point = || match rng.u8(..8) {
                0 => CHEST,
                1 => Vec3::NAN,
                _ => CHEST + tilt(rng, 3.0) * Vec3::X,
            };
            let (hilt, tip) = (point(), point());
            let strength = between(rng, 0.0, 3.0);
            for _ in 0..150 {
                let before = bot.hand().translation;
                bot.step(&settings, Some(strength), Some(Threat { hilt, tip }), 0.01);
                let hand = bot.hand().translation;
                assert!(hand.distance(SHOULDER) < reach + 1e-4);
                assert!(hand.distance(before) < max_hand_speed * 0.01 + 1e-5);
            }
        }
    }
}

/// For each of an attacker's swings, whether it touched the body of a bot `distance` away.
fn landed(distance: f32, defender_strength: Option<f32>) -> Vec<bool> {
    let stance = Pose::from_translation(Vec3::NEG_Z * distance) * yaw(180.0);
    let settings = [Style::Aggressive, Style::Defensive].map(|style| settings(style, 5));
    let mut bots = settings.each_ref().map(Bot::new);
    let sword = |hand: Pose, strength: f32| {
        Thing::sword(wrist(8000.0 * strength, 200.0 * strength), hand).with_friction(0.2)
    };
    let mut body = Thing::capsule(0.2, 1.1, stance.append_translation(Vec3::Y * 1.25));
    body.layer = 2;
    let mut things = vec![sword(bots[0].hand(), 1.0), body];
    things[0].mask = 3;
    things.extend(defender_strength.map(|strength| sword(stance * bots[1].hand(), strength)));
    let mut arena = Arena::new(90.0, things);
    (arena.gravity, arena.measures_depth) = (Vec3::NEG_Y * 9.8, false);

    let mut landed = Vec::new();
    while landed.len() <= 80 {
        let blade = stance.inv_mul(&arena.things[0].pose);
        let (hilt, tip) = (blade.translation, blade * Vec3::NEG_Z);
        bots[1].step(
            &settings[1],
            defender_strength,
            Some(Threat { hilt, tip }),
            arena.dt,
        );
        if bots[0].step(&settings[0], Some(1.0), None, arena.dt) {
            landed.push(false);
        }
        let hands = [bots[0].hand(), stance * bots[1].hand()];
        arena.tick(|index| Some(hands[index / 2]));
        let hit = arena.impacts.drain(..).any(|hit| hit.bodies == [0, 1]);
        if let Some(last) = landed.last_mut() {
            *last |= hit;
        }
    }
    landed
}

#[test]
fn the_defender_blocks_most_cuts_and_fewer_when_exhausted() {
    for distance in [1.2, 1.4, 1.6] {
        let open = landed(distance, None);
        let dangerous = open.iter().filter(|hit| **hit).count();
        let [fresh, exhausted] = [1.0, 0.25].map(|strength| {
            let swings = open.iter().zip(landed(distance, Some(strength)));
            swings.filter(|(open, hit)| **open && !hit).count() as f32 / dangerous as f32
        });
        println!("at {distance} m, of {dangerous}: {fresh:.2} fresh, {exhausted:.2} exhausted");
        assert!(dangerous > 60 && fresh >= 0.8 && exhausted < fresh - 0.2);
    }
}
