//! The velocity drive on bodies of any mass and build, held anywhere.

use fastrand::Rng;
use glam::{Affine3A, Vec3};
use heft_core::dynamics::{ContactCache, Drive, Mass, PairRules, Role, Scene};
use heft_core::geometry::Shape;
use heft_core::grip::Strength;
use heft_core::math::{Pose, Velocity, rotate_tensor, turn_between};

use super::{between, rotation, vector};

const HAND: Strength = Strength {
    force: 400.0,
    torque: 60.0,
};
const GRAVITY: Vec3 = Vec3::new(0.0, -9.8, 0.0);

struct Held {
    size: Vec3,
    mass: f32,
    grip: Vec3,
    pose: Pose,
    velocity: Velocity,
    dt: f32,
    scene: Scene,
    cache: ContactCache,
}

impl Held {
    fn any(rng: &mut Rng) -> Self {
        let size = Vec3::new(
            between(rng, 0.01, 0.2),
            between(rng, 0.01, 0.2),
            between(rng, 0.05, 1.0),
        );
        Self {
            size,
            mass: 10.0_f32.powf(between(rng, -2.0, 0.8)),
            grip: size * vector(rng, 0.5) + vector(rng, 0.05),
            pose: Pose::from_parts(Vec3::ZERO, rotation(rng)),
            velocity: Velocity::ZERO,
            dt: 1.0 / between(rng, 60.0, 144.0),
            scene: Scene::default(),
            cache: ContactCache::default(),
        }
    }

    /// Returns the force that changed its velocity, apart from gravity.
    fn step(&mut self, target: Pose, wall_z: Option<f32>) -> f32 {
        self.scene.clear();
        let body = self.scene.add(1);
        body.collider.add(
            &Shape::Box {
                half_size: self.size / 2.0,
            },
            Affine3A::IDENTITY,
        );
        body.mass = Mass::of_box(self.mass, self.size);
        body.mass.inertia = rotate_tensor(body.mass.inertia, self.pose.rotation);
        (body.role, body.pose, body.gravity) = (Role::Driven, self.pose, GRAVITY);
        body.free_velocity = self.velocity + Velocity::new(GRAVITY * self.dt, Vec3::ZERO);
        body.material.get_or_insert_default().friction = 1.0;
        body.drive = Some(Drive {
            grip: self.grip,
            from: target,
            to: target,
            effort: HAND.effort(self.mass, 0.0),
        });
        if let Some(z) = wall_z {
            let wall = self.scene.add(2);
            wall.material.get_or_insert_default().friction = 1.0;
            wall.collider.add(
                &Shape::Box {
                    half_size: Vec3::new(5.0, 5.0, 0.005),
                },
                Affine3A::from_translation(Vec3::Z * z),
            );
        }
        self.scene
            .solve(self.dt, &mut self.cache, &mut PairRules::default());
        self.cache.age(self.dt);
        let body = &self.scene.bodies()[0];
        (self.pose, self.velocity) = (body.end_pose(self.dt), body.velocity);
        body.velocity.linear.distance(body.free_velocity.linear) * self.mass / self.dt
    }

    fn ticks(&self, seconds: f32) -> std::ops::Range<u32> {
        0..(seconds / self.dt) as u32
    }

    fn fastest_point(&self) -> f32 {
        self.velocity.linear.length() + self.velocity.angular.length() * self.size.length() / 2.0
    }
}

#[test]
fn any_body_reaches_any_target_within_the_hand_s_strength_and_stays() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let mut held = Held::any(rng);
        let target = Pose::from_parts(vector(rng, 0.3), rotation(rng));
        let strongest = held
            .ticks(1.5)
            .map(|_| held.step(target, None))
            .fold(0.0, f32::max);
        assert!(strongest < HAND.force * 1.001, "seed {seed}: {strongest} N");
        let off = held.pose.translation.distance(target.translation)
            + turn_between(held.pose.rotation, target.rotation).length();
        assert!(
            off < 1e-3 && held.fastest_point() < 0.01,
            "seed {seed}: off by {off} at {} m/s",
            held.fastest_point()
        );
    }
}

#[test]
fn a_heavy_body_lags_and_does_not_swing_past() {
    for mass in [1.0, 5.0, 15.0, 30.0] {
        let mut held = Held {
            mass,
            grip: Vec3::ZERO,
            ..Held::any(&mut Rng::with_seed(1))
        };
        let target = held.pose.append_translation(Vec3::X * 0.4);
        let path: Vec<f32> = held
            .ticks(2.0)
            .map(|_| (held.step(target, None), held.pose.translation.x).1)
            .collect();
        let arrival = path.iter().position(|x| *x > 0.399).unwrap() as f32 * held.dt;
        let fastest_possible = 2.0 * (0.4 * mass / HAND.force).sqrt();
        assert!(
            arrival > 0.7 * fastest_possible,
            "{mass} kg arrived in {arrival} s"
        );
        assert!(path.iter().all(|x| *x < 0.402), "{mass} kg swung past");
    }
}

#[test]
fn any_body_forced_against_a_thin_wall_stays_out_and_comes_to_rest() {
    let mut restless = Vec::new();
    for seed in 0..1000 {
        let rng = &mut Rng::with_seed(seed);
        let mut held = Held::any(rng);
        let touching = |held: &Held| {
            (held.pose.rotation.inverse() * Vec3::Z)
                .abs()
                .dot(held.size / 2.0)
                - held.pose.translation.z
        };
        let wall_z = -touching(&held) - 0.1;
        let target = held
            .pose
            .append_translation(Vec3::Z * -between(rng, 0.12, 0.5));
        for _ in held.ticks(3.0) {
            held.step(target, Some(wall_z));
            let depth = touching(&held) + wall_z + 0.005;
            assert!(depth < 0.001, "seed {seed}: {depth} m in");
        }
        let speed = held
            .ticks(0.2)
            .map(|_| (held.step(target, Some(wall_z)), held.fastest_point()).1)
            .fold(0.0, f32::max);
        restless.extend((speed > 0.05).then_some((seed, speed, held.mass)));
    }
    assert_eq!(restless, [], "seeds, speeds and masses");
}
