//! The rules of a hold, played against the solver with no engine.

use fastrand::Rng;
use glam::{Affine3A, Vec3, vec3};
use heft_core::dynamics::{Body, ContactCache, Mass, PairRules, Role, Scene};
use heft_core::geometry::Shape;
use heft_core::grip::{
    ContactHaptics, Coupling, FlightTimer, HoldSettings, HoldState, HoldView, Strength,
};
use heft_core::math::{Pose, Velocity};
use heft_core::tracking::{Clock, HandModel, Reading};

const DT: f32 = 1.0 / 90.0;
const HAND: Strength = Strength {
    force: 400.0,
    torque: 60.0,
};

/// A weightless 10 cm cube in one hand, with a wall whose face is at x = 1.
struct Held {
    state: HoldState,
    hand: HandModel,
    reading: Reading,
    clock: Clock,
    mass: f32,
    scene: Scene,
    cache: ContactCache,
}

impl Held {
    fn new(mass: f32, throw_scale: f32) -> Self {
        let settings = HoldSettings {
            coupling: Coupling::Velocity,
            break_distance: 0.5,
            throw_scale,
        };
        let mut state = HoldState::new(settings, Pose::IDENTITY, Velocity::ZERO);
        state.grasp.add(&Pose::IDENTITY, &Pose::IDENTITY, None);
        let reading = Reading {
            rig: Pose::IDENTITY,
            local: Pose::IDENTITY,
            tracker_velocity: None,
            tracked: true,
            world_scale: 1.0,
        };
        let clock = Clock::default();
        Self {
            state,
            hand: HandModel::new(&reading, &clock),
            reading,
            clock,
            mass,
            scene: Scene::default(),
            cache: ContactCache::default(),
        }
    }

    /// Moves the hand and the rig at these velocities. Returns whether the hand slips.
    fn tick(&mut self, own: Vec3, walking: Vec3) -> bool {
        self.reading.local.translation += own * DT;
        self.reading.rig.translation += walking * DT;
        self.clock.begin_frame(DT, 0.0, Some(DT));
        self.clock.begin_tick();
        self.hand.observe(&self.reading, &self.clock);
        self.clock.end_frame();

        let (motion, pose) = (self.hand.motion(), self.state.pose);
        let targets = self
            .state
            .aim(&[motion; 2], &pose, DT)
            .expect("it is in reach");
        self.scene.clear();
        let body = self.scene.add(1);
        body.collider.add(
            &Shape::Box {
                half_size: Vec3::splat(0.05),
            },
            Affine3A::IDENTITY,
        );
        (body.role, body.pose, body.free_velocity) = (Role::Driven, pose, self.state.velocity);
        body.mass = Mass::of_box(self.mass, Vec3::splat(0.1));
        self.state.drive(body, targets, motion, (HAND, 1.0), DT);
        let wall = Shape::Box {
            half_size: vec3(0.5, 50.0, 50.0),
        };
        (self.scene.add(2).collider).add(&wall, Affine3A::from_translation(Vec3::X * 1.5));
        self.scene
            .solve(DT, &mut self.cache, &mut PairRules::default());
        self.cache.age(DT);
        self.state.review(&self.scene.bodies()[0], DT);
        self.state.slipping_hand(&[motion.end; 2], DT).is_some()
    }

    fn play(&mut self, ticks: usize, own: Vec3, walking: Vec3) {
        for _ in 0..ticks {
            assert!(!self.tick(own, walking));
        }
    }

    fn throw(&self) -> Vec3 {
        let velocity = self.hand.velocity(&self.clock);
        self.state
            .throw(&self.hand.latest(), &velocity, &HAND, self.mass)
            .linear
    }
}

#[test]
fn a_throw_scales_the_hand_s_own_velocity_and_adds_the_walk() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..50 {
        let own = vec3(-rng.f32(), rng.f32(), rng.f32()) * 5.0;
        let (walking, scale) = (vec3(0.0, 0.0, 3.0 * rng.f32()), 2.0 * rng.f32());
        let mut held = Held::new(0.1 + rng.f32(), scale);
        held.play(30, own, walking);
        assert!(held.throw().distance(own * scale + walking) < 0.02);
    }
}

#[test]
fn a_heavy_body_is_not_thrown_at_the_hand_s_speed() {
    let mut held = Held::new(100.0, 1.0);
    held.play(5, Vec3::Z * 5.0, Vec3::ZERO);
    assert!((0.1..0.6).contains(&held.throw().length()));
}

#[test]
fn a_wall_blocks_then_breaks_the_hold_and_spoils_the_throw() {
    let mut held = Held::new(1.0, 1.0);
    held.play(80, Vec3::X, Vec3::ZERO);
    assert!(!held.state.blocked);
    held.play(15, Vec3::X, Vec3::ZERO);
    assert!(held.state.blocked);
    assert!(held.throw().length() < 0.01);
    while !held.tick(Vec3::X, Vec3::ZERO) {}
    // The cube stops at 0.95 m. The hand goes 0.5 m further, and then on for 0.2 s.
    assert!((held.reading.local.translation.x - 1.65).abs() < 0.03);
}

#[test]
fn a_body_that_the_game_moves_far_away_is_let_go() {
    let mut held = Held::new(1.0, 1.0);
    held.play(5, Vec3::ZERO, Vec3::ZERO);
    let motions = [held.hand.motion(); 2];
    let mut aim_at = |z: f32| {
        held.state
            .aim(&motions, &Pose::from_translation(Vec3::Z * z), DT)
    };
    assert!(aim_at(1.4).is_some());
    assert!(aim_at(1.6).is_none());
}

#[test]
fn a_light_body_is_drawn_at_the_newest_hand_and_a_blocked_one_where_it_is() {
    let drawn = |held: &Held| {
        let mut reading = held.reading;
        reading.local.translation.x += 0.005;
        let view = HoldView::new(&held.state, [&held.hand; 2], [reading; 2], &held.clock);
        let hand = reading.local.translation;
        assert!(view.ghost_pose(&held.state).translation.distance(hand) < 1e-5);
        (view.body_pose(&held.state).translation, hand)
    };
    let mut held = Held::new(0.2, 1.0);
    held.play(40, Vec3::X, Vec3::ZERO);
    let (body, hand) = drawn(&held);
    assert!(body.distance(hand) < 1e-4);
    held.play(60, Vec3::X, Vec3::ZERO);
    assert!(drawn(&held).0.distance(held.state.pose.translation) < 1e-4);
}

#[test]
fn a_harder_hit_vibrates_more_and_a_press_repeats() {
    let hit = |speed| {
        ContactHaptics::default()
            .step(Some(speed), 0.0, DT)
            .expect("a pulse")
    };
    assert!(hit(0.0).amplitude > 0.0 && hit(1.0).amplitude < hit(3.0).amplitude);
    assert_eq!(hit(60.0).amplitude, 1.0);
    let pulses = |force| {
        let mut haptics = ContactHaptics::default();
        (0..90)
            .filter_map(|_| haptics.step(None, force, DT))
            .count()
    };
    assert_eq!((pulses(1.0), pulses(200.0)), (0, 18));
}

#[test]
fn a_flight_lasts_over_the_top_of_its_arc_and_ends_at_rest() {
    let (mut timer, body) = (FlightTimer::default(), Body::default());
    for tick in 0..90 {
        let rising = Vec3::Y * (5.0 - 9.8 * DT * tick as f32);
        timer.step(&body, &Velocity::new(rising, Vec3::ZERO), DT);
        assert!(!timer.is_over());
    }
    (0..45).for_each(|_| timer.step(&body, &Velocity::ZERO, DT));
    assert!(timer.is_over());
}
