use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3};
use heft_core::dynamics::{ContactCache, Mass, PairRules, Scene};
use heft_core::geometry::Shape;
use heft_core::math::Pose;
use heft_core::mechanism::{
    Anchor, ArrivalDetector, Freedom, Grip, Guide, HandTarget, Mechanism, MechanismSettings,
};
use heft_core::tracking::Motion;

const DOOR: Guide = Guide {
    freedom: Freedom::Turn,
    axis: Vec3::Y,
};
const DRAWER: Guide = Guide {
    freedom: Freedom::Slide,
    axis: Vec3::Z,
};
const HANDLE: Vec3 = Vec3::new(0.7, 0.0, 0.0);
const CENTER: Vec3 = Vec3::new(0.4, 0.0, 0.0);
const SIZE: Vec3 = Vec3::new(0.8, 2.0, 0.04);

struct Bench {
    settings: MechanismSettings,
    mechanism: Mechanism,
    mass: f32,
    dt: f32,
    gravity: Vec3,
    post: Option<Vec3>,
    hand: Pose,
    grip: Option<Grip>,
    scene: Scene,
    cache: ContactCache,
}

impl Bench {
    fn new(guide: Guide, mass: f32) -> Self {
        Self {
            settings: MechanismSettings::free(guide),
            mechanism: Mechanism::default(),
            mass,
            dt: 1.0 / 90.0,
            gravity: Vec3::ZERO,
            post: None,
            hand: Pose::IDENTITY,
            grip: None,
            scene: Scene::default(),
            cache: ContactCache::default(),
        }
    }

    fn grab(&mut self, point: Vec3) {
        self.hand = Pose::from_translation(point);
        self.grip = Some(Grip::new(
            &self.settings.guide,
            0.0,
            &Pose::IDENTITY,
            &self.hand,
            point,
            1.0,
        ));
    }

    fn step(&mut self, hand: Pose) -> f64 {
        let (guide, anchor) = (self.settings.guide, Anchor::default());
        let motion = Motion {
            start: self.hand,
            end: hand,
            ..Motion::default()
        };
        self.hand = hand;
        let pull = self.grip.as_mut().map_or(HandTarget::default(), |grip| {
            grip.pull(
                &guide,
                self.mechanism.value,
                &anchor,
                &motion,
                [400.0, 60.0],
            )
        });
        self.scene.clear();
        let body = self.scene.add(1);
        body.collider.add(
            &Shape::Box {
                half_size: SIZE / 2.0,
            },
            Affine3A::from_translation(CENTER),
        );
        body.pose = self.mechanism.pose(&guide, &anchor.start);
        (body.center, body.mass, body.gravity) =
            (CENTER, Mass::of_box(self.mass, SIZE), self.gravity);
        body.mass.inertia = heft_core::math::rotate_tensor(body.mass.inertia, body.pose.rotation);
        self.mechanism
            .prepare(&self.settings, &anchor, &pull, body, self.dt);
        if let Some(post) = self.post {
            self.scene
                .add(2)
                .collider
                .add_hull([post + Vec3::Y, post - Vec3::Y], 0.005);
        }
        self.scene
            .solve(self.dt, &mut self.cache, &mut PairRules::default());
        self.mechanism
            .advance(&self.settings, &self.scene.bodies()[0].velocity, self.dt);
        self.mechanism.value
    }

    fn wait(&mut self, seconds: f32) -> f64 {
        for _ in 0..(seconds / self.dt).round() as usize {
            self.step(self.hand);
        }
        self.mechanism.value
    }
}

fn on_arc(angle: f32) -> Pose {
    Pose::from_translation(Quat::from_rotation_y(angle) * HANDLE)
}

#[test]
fn any_mass_catches_up_without_swinging_at_any_tick_rate() {
    let mut rng = Rng::with_seed(1);
    for case in 0..60 {
        let mut bench = Bench::new(DOOR, 10_f32.powf(rng.f32() * 5.0 - 2.0));
        bench.dt = 1.0 / rng.u32(30..240) as f32;
        bench.grab(HANDLE);
        let ticks = (4.0 / bench.dt) as usize;
        let widest = (0..ticks)
            .map(|_| bench.step(on_arc(0.5)))
            .fold(0.0, f64::max);
        assert!(widest < 0.505, "case {case}: {widest}");
        assert!((bench.mechanism.value - 0.5).abs() < 1e-3, "case {case}");
    }
}

#[test]
fn a_wheel_counts_its_turns() {
    let mut bench = Bench::new(DOOR, 2.0);
    bench.grab(HANDLE);
    for tick in 1..=900 {
        bench.step(on_arc(tick as f32 / 90.0 * TAU as f32));
    }
    assert!(
        (bench.mechanism.value - 10.0 * TAU).abs() < 1e-3,
        "{}",
        bench.mechanism.value
    );
}

#[test]
fn no_motion_of_a_hand_takes_it_past_a_limit_or_through_a_post() {
    let mut rng = Rng::with_seed(2);
    for case in 0..40 {
        let mut bench = Bench::new(DOOR, 10_f32.powf(rng.f32() * 3.0 - 2.0));
        bench.settings.limits = Some([-0.3, 2.0]);
        bench.post = Some(on_arc(1.0).translation);
        bench.grab(HANDLE);
        let mut widest: f64 = 0.0;
        for _ in 0..30 {
            let hand = on_arc(rng.f32() * 3.0 - 0.8).append_translation(Vec3::Y * rng.f32());
            for _ in 0..15 {
                let value = bench.step(hand);
                assert!(value >= -0.3, "case {case}: {value}");
                widest = widest.max(value);
            }
        }
        let touching = 1.0 - (0.025_f64 / 0.7).asin();
        assert!(
            (-0.01..0.003).contains(&(widest - touching)),
            "case {case}: {widest}"
        );
    }
}

#[test]
fn friction_stops_it_where_the_energy_runs_out() {
    let mut bench = Bench::new(DRAWER, 2.0);
    (bench.settings.friction, bench.mechanism.rate) = (2.0, 1.0);
    assert!((bench.wait(2.0) - 0.5).abs() < 0.01);
    assert!(bench.mechanism.is_at_rest());
}

#[test]
fn the_stronger_of_hand_and_friction_wins_however_light_the_body() {
    for (friction, expected) in [(390.0, 0.2), (410.0, 0.0)] {
        let mut bench = Bench::new(DRAWER, 0.001);
        bench.settings.friction = friction;
        bench.grab(Vec3::ZERO);
        bench.step(Pose::from_translation(Vec3::Z * 0.2));
        assert!((bench.wait(0.5) - expected).abs() < 1e-3, "{friction} N");
    }
}

#[test]
fn a_spring_of_any_stiffness_carries_its_load() {
    for stiffness in [50.0, 2e3, 1e5] {
        let mut bench = Bench::new(DRAWER, 1.0);
        (bench.settings.spring_stiffness, bench.settings.damping) = (stiffness, 8.0);
        (bench.settings.spring_rest, bench.gravity) = (0.1, Vec3::Z * 10.0);
        let error = bench.wait(4.0) - 0.1 - f64::from(10.0 / stiffness);
        assert!(error.abs() < 3e-4, "{stiffness} N/m: {error}");
    }
}

#[test]
fn it_comes_to_rest_in_a_notch() {
    let mut rng = Rng::with_seed(3);
    for case in 0..40 {
        let mut bench = Bench::new(DRAWER, 10_f32.powf(rng.f32() * 3.0 - 3.0));
        (
            bench.settings.detent_spacing,
            bench.settings.detent_strength,
        ) = (0.05, 10.0);
        (bench.settings.friction, bench.mechanism.rate) = (1.0, rng.f32() * 2.0);
        bench.mechanism.value = rng.f64();
        let notches = bench.wait(5.0) / 0.05;
        assert!(
            (notches - notches.round()).abs() < 0.01,
            "case {case}: {notches}"
        );
    }
}

#[test]
fn each_notch_and_limit_is_reported_once_under_a_trembling_hand() {
    let settings = MechanismSettings {
        limits: Some([0.0, 0.3]),
        detent_spacing: 0.1,
        ..MechanismSettings::free(DRAWER)
    };
    let mut rng = Rng::with_seed(4);
    let mut marks = ArrivalDetector::new(&settings, 0.0);
    let (mut notches, mut limits) = (Vec::new(), Vec::new());
    for stop in [0.0, 0.1, 0.31, 0.3, -0.01] {
        for _ in 0..200 {
            let arrivals = marks.pass(
                &settings,
                settings.within_limits(stop + 0.004 * (rng.f64() - 0.5)),
            );
            notches.extend(arrivals.notches());
            limits.extend(arrivals.limit);
        }
    }
    assert_eq!(
        (notches, limits),
        (vec![1, 2, 3, 2, 1, 0], vec![true, false])
    );
}

#[test]
fn a_weak_spring_moves_a_heavy_body() {
    let mut bench = Bench::new(DRAWER, 100.0);
    (bench.settings.spring_stiffness, bench.settings.spring_rest) = (1.0, 1.0);
    assert!((bench.wait(5.0) - (1.0 - 0.5_f64.cos())).abs() < 0.002);
}
