//! Boards and blades, moved as an engine would move them.

use std::f32::consts::PI;

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use heft_core::dynamics::Mass;
use heft_core::geometry::{Collider, Path, Shape};
use heft_core::math::{Pose, Velocity, rotate_tensor};
use heft_core::paddling::*;

const SIZE: Vec3 = vec3(0.8, 0.15, 3.2);
const STILL: Surface = Surface {
    height: 0.0,
    current: Vec3::ZERO,
    density: 1000.0,
};
const BOARD: BoardSettings = BoardSettings {
    linear_damp: 0.2,
    side_damp: 2.5,
    angular_damp: 3.0,
    max_linear_speed: 8.0,
    max_angular_speed: 3.0,
};
const BLADE: BladeSettings = BladeSettings {
    max_force: 400.0,
    max_speed: 3.0,
    smoothing_time: 0.05,
};

struct Lake {
    board: Board,
    body: BoardBody,
    own_mass: Mass,
    dt: f32,
}

fn box_of(size: Vec3) -> Collider {
    let half_size = size / 2.0;
    Collider::of(&Shape::Box { half_size }, Affine3A::IDENTITY)
}

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + rng.f32() * (high - low)
}

fn direction(rng: &mut Rng) -> Vec3 {
    (vec3(rng.f32(), rng.f32(), rng.f32()) - 0.5).normalize()
}

impl Lake {
    fn new(size: Vec3, mass: f32, rate: f32) -> Self {
        let mut board = Board::default();
        board.hull = Hull::trace(&box_of(size));
        let own_mass = Mass::of_box(mass, size);
        let body = BoardBody {
            mass: own_mass,
            gravity: Vec3::NEG_Y * 9.8,
            ..BoardBody::default()
        };
        Self {
            board,
            body,
            own_mass,
            dt: rate.recip(),
        }
    }

    fn tick(&mut self) -> BoardCommand {
        let (body, dt) = (&mut self.body, self.dt);
        let order = self.board.step(&BOARD, body, &[Some(STILL); 24], true, dt);
        match order {
            BoardCommand::Leave => body.velocity.linear += body.gravity * dt,
            BoardCommand::Move(velocity) => body.velocity = velocity,
            BoardCommand::Sleep => body.velocity = Velocity::ZERO,
        }
        body.pose = body.velocity.advance(&body.pose, body.center, dt);
        body.mass.inertia = rotate_tensor(self.own_mass.inertia, body.pose.rotation);
        order
    }

    fn settles(&mut self) -> bool {
        (0..(60.0 / self.dt) as usize).any(|_| self.tick() == BoardCommand::Sleep)
    }

    /// Steps a deep blade that the board carries at the level offset `arm`.
    fn stroke(&mut self, blade: &mut Blade, settings: &BladeSettings, arm: Vec3, own: Vec3) {
        let (body, normal) = (&self.body, Vec3::Z);
        let motion = BladeMotion {
            normal,
            own,
            carried: self.board.stroked_velocity(body).at(arm),
            inverse_mass: body.mass.mobility().inverse_effective_mass(arm, normal),
            blocked: false,
        };
        blade.step(settings, &motion, &[Vec3::NEG_Y], &[Some(STILL)], self.dt);
        let point = body.pose.translation + arm;
        self.board.push(body, point, blade.force * self.dt, self.dt);
    }
}

#[test]
fn a_hull_has_the_volume_of_its_shape() {
    let (radius, height) = (0.4, 3.0);
    let ball = 4.0 / 3.0 * PI * radius * radius * radius;
    let disc = PI * radius * radius;
    let half_size = SIZE / 2.0;
    let cases = [
        (Shape::Box { half_size }, SIZE.element_product()),
        (Shape::Sphere { radius }, ball),
        (Shape::Cylinder { radius, height }, disc * height),
        (Shape::Capsule { radius, height }, ball + disc * 2.2),
    ];
    for (shape, volume) in cases {
        let lying = Affine3A::from_rotation_x(PI / 2.0);
        let traced = Hull::trace(&Collider::of(&shape, lying)).volume();
        assert!((traced / volume - 1.0).abs() < 0.03, "{traced} of {volume}");
    }
    assert_eq!(Hull::trace(&Collider::default()).volume(), 0.0);
}

#[test]
fn any_board_dropped_any_way_up_comes_to_rest_at_its_draft() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let size = SIZE * vec3(between(rng, 1.0, 3.0), between(rng, 0.3, 1.5), 1.0);
        let share = 10.0_f32.powf(between(rng, -3.0, -0.1));
        let mass = share * size.element_product() * STILL.density;
        let mut lake = Lake::new(size, mass, between(rng, 30.0, 240.0));
        lake.body.pose = Pose::from_parts(
            Vec3::Y * between(rng, -2.0, 3.0),
            Quat::from_scaled_axis(direction(rng) * between(rng, 0.0, PI)),
        );
        assert!(lake.settles(), "seed {seed}: {:?}", lake.body);
        let draft = size.y / 2.0 - lake.body.pose.translation.y;
        assert!(
            (draft - share * size.y).abs() < 0.001,
            "seed {seed}: {draft}"
        );
        let up = lake.body.pose.transform_vector(Vec3::Y);
        assert!(up.y.abs() > 0.9999, "seed {seed}: {up}");
    }
}

#[test]
fn a_board_denser_than_water_sinks() {
    let mut lake = Lake::new(SIZE, 500.0, 90.0);
    assert!(!lake.settles());
    assert!(lake.body.pose.translation.y < -5.0);
}

#[test]
fn the_glide_does_not_depend_on_the_tick_rate() {
    for rate in [30.0, 60.0, 90.0, 144.0, 360.0] {
        let mut lake = Lake::new(SIZE, 90.0, rate);
        assert!(lake.settles());
        lake.body.velocity.linear = Vec3::NEG_Z * 2.0;
        assert!(lake.settles());
        let distance = -lake.body.pose.translation.z;
        assert!((distance - 10.0).abs() < 0.1, "{distance} m at {rate}");
    }
}

#[test]
fn planted_blades_never_speed_a_board_up_or_throw_it_back() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let mass = 10.0_f32.powf(between(rng, 0.0, 2.3));
        let mut lake = Lake::new(SIZE, mass, between(rng, 30.0, 144.0));
        assert!(lake.settles());
        let settings = BladeSettings {
            max_force: 10.0_f32.powf(between(rng, 2.0, 5.0)),
            smoothing_time: between(rng, 0.0, 0.5),
            ..BLADE
        };
        let mut blades = [Blade::default(); 3];
        let mut speed = between(rng, 0.5, 6.0);
        lake.body.velocity.linear = Vec3::NEG_Z * speed;
        for _ in 0..200 {
            for blade in &mut blades {
                lake.stroke(blade, &settings, Vec3::Z, Vec3::ZERO);
            }
            lake.tick();
            let now = -lake.body.velocity.linear.z;
            assert!((-1e-4..=speed + 1e-4).contains(&now), "seed {seed}: {now}");
            speed = now;
        }
    }
}

#[test]
fn no_stroke_capsizes_a_board() {
    let mut lake = Lake::new(SIZE, 90.0, 90.0);
    assert!(lake.settles());
    for _ in 0..300 {
        let point = lake.body.pose.translation + Vec3::NEG_Y;
        let impulse = Vec3::X * 2000.0 * lake.dt;
        lake.board.push(&lake.body, point, impulse, lake.dt);
        lake.tick();
        assert!(lake.body.pose.transform_vector(Vec3::Y).y > 0.98);
    }
}

#[test]
fn strokes_do_not_spin_a_dry_board_past_its_cap() {
    let mut lake = Lake::new(SIZE, 90.0, 90.0);
    (lake.body.pose.translation.y, lake.body.gravity) = (5.0, Vec3::ZERO);
    for _ in 0..300 {
        let point = lake.body.pose.translation + Vec3::Z * 3.0;
        lake.board
            .push(&lake.body, point, Vec3::X * 400.0 * lake.dt, lake.dt);
        lake.tick();
    }
    let spin = lake.body.velocity.angular.length();
    assert!((spin - BOARD.max_angular_speed).abs() < 1e-3, "{spin}");
}

#[test]
fn force_is_mapped_speed_times_alignment_times_submersion() {
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let (normal, speed) = (direction(rng), between(rng, 0.1, 6.0));
        let (through, current) = (direction(rng), direction(rng));
        let motion = BladeMotion {
            normal,
            carried: through * speed + current,
            ..BladeMotion::default()
        };
        let water = [Some(Surface { current, ..STILL }); 2];
        let mut blade = Blade::default();
        blade.step(&BLADE, &motion, &[Vec3::NEG_Y, Vec3::Y], &water, 0.01);
        let wanted = normal * -through.dot(normal) * (speed / 3.0).min(1.0) * 400.0 / 2.0;
        assert!(blade.force.distance(wanted) < 0.01, "seed {seed}");
    }
}

#[test]
fn smoothing_does_not_depend_on_the_tick_rate() {
    for ticks in [1, 3, 6, 18] {
        let mut blade = Blade::default();
        let motion = BladeMotion {
            normal: Vec3::Z,
            own: Vec3::Z,
            ..BladeMotion::default()
        };
        for _ in 0..ticks {
            blade.step(&BLADE, &motion, &[], &[], 0.05 / ticks as f32);
        }
        assert!((blade.speed - 0.632).abs() < 0.001, "{}", blade.speed);
    }
}

#[test]
fn samples_measure_the_share_under_water_at_any_angle() {
    let size = vec2(0.2, 0.4);
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let up = Vec2::from_angle(between(rng, 0.0, 2.0 * PI));
        let level = between(rng, -0.2, 0.2);
        let is_wet = |point: &Vec2| point.dot(up) < level;
        let grid = (0..10_000).map(|i| vec2((i % 100) as f32, (i / 100) as f32) + 0.5);
        let area = grid.map(|at| (at / 100.0 - 0.5) * size).filter(is_wet);
        let wet = sample_points(size, 17).map(Vec3::truncate).filter(is_wet);
        let error = wet.count() as f32 / 17.0 - area.count() as f32 / 10_000.0;
        assert!(error.abs() < 0.13, "seed {seed}: {error}");
    }
}

#[test]
fn a_shaft_swung_through_a_thin_post_in_one_tick_hits_it_once() {
    let mut paddle = Collider::default();
    paddle_collider(&mut paddle, vec2(0.2, 0.4), 1.2, 0.02);
    let post = Obstacle {
        id: 1,
        collider: &box_of(vec3(2.0, 0.01, 0.01)),
        path: Path::still(Pose::from_translation(Vec3::Y)),
    };
    let mut contacts = PaddleContacts::default();
    let mut swing = |from: f32, to: f32| {
        let start = Pose::from_translation(Vec3::Z * from);
        contacts.begin(Path::shift(start, Vec3::Z * (to - from)), 0.1);
        contacts.meet(&paddle, &post)
    };
    assert!(swing(-0.6, -0.2).is_none());
    let hit = swing(-0.2, 0.2).unwrap();
    assert!((hit.speed - 4.0).abs() < 0.01, "{hit:?}");
    assert!(hit.point.distance(Vec3::Y) < 0.01, "{hit:?}");
    assert!(swing(0.2, 0.0).is_none());
    assert!(swing(0.0, 0.3).is_none());
    assert!(swing(0.3, 0.3).is_none());
    assert!(swing(0.3, 0.0).is_some());
}

#[test]
fn a_point_belongs_to_the_nearest_pool_that_covers_it() {
    let pool = |height: f32, size: Vec2| {
        let place =
            Affine3A::from_rotation_translation(Quat::from_rotation_y(PI / 2.0), Vec3::Y * height);
        Pool::new(place, size, Vec3::ZERO, 1000.0).unwrap()
    };
    let pools = [pool(0.0, Vec2::ZERO), pool(5.0, vec2(2.0, 10.0))];
    let found = |point| nearest_pool(pools.iter().enumerate(), point).map(|(index, _)| index);
    assert_eq!(found(vec3(4.0, 4.0, 0.0)), Some(1));
    assert_eq!(found(vec3(4.0, 1.0, 0.0)), Some(0));
    assert_eq!(found(vec3(0.0, 5.0, 4.0)), Some(0));
    assert_eq!(found(Vec3::NAN), None);
}

#[test]
fn a_rider_stays_level_through_a_capsize() {
    let mut ride = Ride::new(&Pose::IDENTITY, &Pose::from_translation(Vec3::X));
    let heading = Quat::from_rotation_y(1.0);
    for step in 0..100 {
        let rotation = heading * Quat::from_rotation_z(step as f32 * 0.1);
        let rider = ride.place(&Pose::from_parts(Vec3::ZERO, rotation), 0.0);
        assert!(rider.rotation.dot(heading).abs() > 0.999_999);
        assert!(rider.translation.distance(heading * Vec3::X) < 1e-4);
    }
}
