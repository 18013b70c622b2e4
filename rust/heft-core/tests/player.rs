//! The player's body on random steps, slopes and walls.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3};
use heft_core::dynamics::Scene;
use heft_core::geometry::{Collider, Shape, nearest_to_point};
use heft_core::math::{Pose, Velocity};
use heft_core::player::{Intent, Player, Solidity, Terrain, TerrainSurface};

const DT: f32 = 1.0 / 90.0;

struct Level {
    scene: Scene,
    surfaces: Vec<TerrainSurface>,
    player: Player,
    head: Vec3,
}

impl Level {
    fn new() -> Self {
        let mut level = Self {
            scene: Scene::default(),
            surfaces: Vec::new(),
            player: Player::default(),
            head: Vec3::Y * 1.65,
        };
        level.add_box(
            Vec3::new(100.0, 1.0, 100.0),
            Pose::from_translation(Vec3::NEG_Y * 0.5),
        );
        level.player.place(Vec3::ZERO);
        level
    }

    fn add(&mut self, shape: Shape, pose: Pose) {
        let body = self.scene.add(self.surfaces.len() as u64);
        (body.collider, body.pose) = (Collider::of(&shape, Affine3A::IDENTITY), pose);
        self.surfaces.push(TerrainSurface {
            solidity: Solidity::Wall,
            belt: Default::default(),
        });
    }

    fn add_box(&mut self, size: Vec3, pose: Pose) {
        self.add(
            Shape::Box {
                half_size: size / 2.0,
            },
            pose,
        );
    }

    /// A face that rises from the floor at z = -1.
    fn add_slope(&mut self, degrees: f32) {
        let turn = Quat::from_rotation_x(degrees.to_radians());
        self.add_box(
            Vec3::new(90.0, 1.0, 40.0),
            Pose::from_parts(Vec3::NEG_Z + turn * Vec3::NEG_Y * 0.5, turn),
        );
    }

    /// `step` is the head's own move in the room. Returns the rig's.
    fn tick(&mut self, walk: Vec3, step: Vec3) -> Vec3 {
        self.head += step;
        let terrain = Terrain {
            bodies: self.scene.bodies(),
            surfaces: &self.surfaces,
        };
        let shift = self
            .player
            .step(
                &Intent {
                    head: self.head,
                    walk,
                    gravity: 9.8,
                    ..Intent::default()
                },
                terrain,
                DT,
            )
            .shift;
        self.head += shift;
        shift
    }
}

fn between(rng: &mut fastrand::Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

fn heading(angle: f32) -> Vec3 {
    Quat::from_rotation_y(angle) * Vec3::NEG_Z
}

#[test]
fn steps_of_any_shape_are_taken_up_and_down_at_any_speed_and_angle() {
    for seed in 0..300 {
        let (mut rng, mut level) = (fastrand::Rng::with_seed(seed), Level::new());
        let (height, speed) = (
            between(&mut rng, 0.02, 0.32).min(0.3),
            0.2 * 40_f32.powf(rng.f32()),
        );
        let lying = Pose::from_parts(
            Vec3::new(0.0, height / 2.0, -1.0),
            Quat::from_rotation_z(TAU / 4.0),
        );
        match seed % 3 {
            0 => level.add_box(Vec3::new(height, 60.0, between(&mut rng, 0.02, 1.0)), lying),
            1 => level.add(
                Shape::Capsule {
                    radius: height / 2.0,
                    height: 60.0,
                },
                lying,
            ),
            _ => level.add(
                Shape::Cylinder {
                    radius: height / 2.0,
                    height: 60.0,
                },
                lying,
            ),
        }
        let walk = heading(between(&mut rng, -1.4, 1.4)) * speed;
        for _ in 0..(2.2 / -walk.z / DT) as usize {
            let shift = level.tick(walk, Vec3::ZERO);
            assert!(
                shift.y.abs() / DT < 2.5 + speed * 1.1,
                "seed {seed}: the eye moves at {} m/s",
                shift.y / DT
            );
            assert!(
                level.player.is_on_ground(),
                "seed {seed}: off the ground at {}",
                level.head
            );
        }
        assert!(
            level.head.z < -2.0,
            "seed {seed}: stopped at {}",
            level.head
        );
    }
}

#[test]
fn a_higher_step_or_a_steep_face_is_climbed_neither_by_stick_nor_on_foot() {
    for seed in 0..120 {
        let (mut rng, mut level) = (fastrand::Rng::with_seed(seed), Level::new());
        let height = between(&mut rng, 0.33, 0.6);
        match seed % 2 {
            0 => level.add_slope(between(&mut rng, 48.0, 89.0)),
            _ => level.add_box(
                Vec3::new(90.0, height, 4.0),
                Pose::from_translation(Vec3::new(0.0, height / 2.0, -3.0)),
            ),
        }
        let (motion, by_stick) = (
            heading(between(&mut rng, -1.0, 1.0)) * between(&mut rng, 1.0, 5.0),
            rng.bool(),
        );
        for _ in 0..270 {
            let _ = if by_stick {
                level.tick(motion, Vec3::ZERO)
            } else {
                level.tick(Vec3::ZERO, motion * DT)
            };
            assert!(
                level.player.feet().y < 0.01,
                "seed {seed}: at {}",
                level.player.feet()
            );
        }
        assert!(
            (level.player.feet().x - 3.0 * motion.x).abs() < 0.3,
            "seed {seed}: it does not slide along, at {}",
            level.player.feet()
        );
    }
}

#[test]
fn a_slope_is_walked_at_its_true_height_and_sway_does_not_creep_down_it() {
    for degrees in [5.0_f32, 20.0, 35.0, 44.0] {
        let mut level = Level::new();
        level.add_slope(degrees);
        (0..180).for_each(|_| _ = level.tick(Vec3::NEG_Z * 2.5, Vec3::ZERO));
        let start = level.head;
        assert!(
            start.distance(Vec3::new(
                0.0,
                1.65 + 4.0 * degrees.to_radians().tan(),
                -5.0
            )) < 0.01,
            "{degrees}°: {start}"
        );
        (0..900)
            .for_each(|tick| _ = level.tick(Vec3::ZERO, heading(TAU * tick as f32 / 90.0) * 0.002));
        assert!(
            level.head.distance(start) < 0.002,
            "{degrees}°: {}",
            level.head - start
        );
    }
}

#[test]
fn no_walk_among_random_solids_puts_the_body_in_one() {
    for seed in 0..40 {
        let (mut rng, mut level) = (fastrand::Rng::with_seed(seed), Level::new());
        for _ in 0..25 {
            let size = Vec3::from([0; 3].map(|_| 0.01 + 1.2 * rng.f32().powi(2)));
            let place = heading(TAU * rng.f32()) * between(&mut rng, 1.3, 3.0)
                + Vec3::Y * 2.0 * rng.f32().powi(2);
            level.add_box(
                size,
                Pose::from_parts(
                    place,
                    Quat::from_scaled_axis(Vec3::from([0; 3].map(|_| 3.0 * rng.f32()))),
                ),
            );
        }
        let (mut walk, mut stature) = (Vec3::ZERO, 1.65);
        for tick in 0..1500 {
            if tick % 40 == 0 {
                (walk, stature) = (
                    heading(TAU * rng.f32()) * 6.0 * rng.f32() - level.head.with_y(0.0) * 0.5,
                    between(&mut rng, 0.7, 1.9),
                );
            }
            let rise = (level.player.feet().y + stature - level.head.y).clamp(-0.02, 0.02);
            level.tick(walk, heading(tick as f32 * 0.02) * 0.005 + Vec3::Y * rise);
            let neck = level.player.neck() - Vec3::Y * 0.01;
            let nearest = level
                .scene
                .bodies()
                .iter()
                .filter_map(|body| nearest_to_point(neck, &body.collider, &body.pose, 0.025))
                .next();
            assert!(
                nearest.is_none() && level.player.feet().y > -0.35,
                "seed {seed}, tick {tick}: {nearest:?} at {}",
                level.player.feet()
            );
        }
    }
}

/// The player has only the rim of their soles on a platform, which then moves by `shift` each tick.
fn assert_unmoved_beside_a_platform(shift: Vec3, ticks: usize) {
    let mut level = Level::new();
    level.add_box(
        Vec3::new(2.0, 0.5, 2.0),
        Pose::from_translation(Vec3::NEG_Z * 2.0),
    );
    while level.head.z > -0.9 {
        level.tick(Vec3::NEG_Z * 0.5, Vec3::ZERO);
    }
    let start = level.head;
    for _ in 0..ticks {
        level.scene.bodies_mut()[1].pose.translation += shift;
        level.tick(Vec3::ZERO, Vec3::ZERO);
        assert!(level.head.distance(start) < 0.003, "{}", level.head - start);
    }
}

#[test]
fn a_low_platform_beside_the_feet_does_not_carry_them() {
    assert_unmoved_beside_a_platform(Vec3::new(0.005, -0.003, 0.0), 120);
}

#[test]
fn the_feet_stay_on_the_floor_when_a_step_beside_them_goes() {
    assert_unmoved_beside_a_platform(Vec3::NEG_Z * 0.02, 60);
}

#[test]
fn the_feet_stay_on_the_floor_when_a_step_beside_them_jolts_up_and_away() {
    assert_unmoved_beside_a_platform(Vec3::new(0.0, 0.22, -0.2), 60);
}

#[test]
fn a_lift_that_sinks_past_a_floor_leaves_the_player_on_that() {
    let mut level = Level::new();
    level.add_box(Vec3::ONE, Pose::IDENTITY);
    level.player.place(Vec3::Y * 0.5);
    level.head.y += 0.5;
    for _ in 0..60 {
        level.tick(Vec3::ZERO, Vec3::ZERO);
        level.scene.bodies_mut()[1].pose.translation.y -= 0.06;
        assert!(level.player.feet().y > -0.003, "{}", level.player.feet());
    }
    assert!(level.player.feet().y < 0.003, "{}", level.player.feet());
}

#[test]
fn the_feet_never_sink_into_the_floor_among_tumbling_crates() {
    for seed in 0..20 {
        let (mut rng, mut level) = (fastrand::Rng::with_seed(seed), Level::new());
        for index in 1..=6 {
            let size = between(&mut rng, 0.2, 0.45);
            let place = heading(index as f32) * 0.7 + Vec3::Y * size / 2.0;
            level.add_box(Vec3::splat(size), Pose::from_translation(place));
            level.surfaces[index].solidity = [Solidity::Bulky, Solidity::Heavy][index % 2];
        }
        let (mut walk, mut tumbles) = (Vec3::ZERO, [Velocity::ZERO; 6]);
        for tick in 0..900 {
            if tick % 15 == 0 {
                walk = heading(TAU * rng.f32()) * 2.0 * rng.f32() - level.head.with_y(0.0);
                tumbles = tumbles.map(|_| {
                    let [linear, angular] = [1.5, 8.0]
                        .map(|most| Vec3::from([0; 3].map(|_| between(&mut rng, -most, most))));
                    Velocity::new(linear, angular) * rng.f32().powi(3)
                });
            }
            for (body, tumble) in level.scene.bodies_mut()[1..].iter_mut().zip(tumbles) {
                body.pose = tumble.advance(&body.pose, Vec3::ZERO, DT);
                let place = &mut body.pose.translation;
                *place = place.clamp(Vec3::new(-0.8, 0.0, -0.8), Vec3::new(0.8, 0.3, 0.8));
            }
            level.tick(walk, Vec3::ZERO);
            let feet = level.player.feet();
            assert!(feet.y > -0.003, "seed {seed}, tick {tick}: at {feet}");
        }
    }
}
