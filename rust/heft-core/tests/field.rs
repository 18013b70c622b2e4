//! A field in a small world of boxes, moved by the solver alone.

use glam::{Affine3A, Quat, Vec3, vec3};
use heft_core::dynamics::{Body, ContactCache, Drive, Mass, PairRules, Role, Scene};
use heft_core::field::{Field, FieldEvent, FieldMode, FieldSettings, Item, push};
use heft_core::geometry::{Collider, Shape, nearest};
use heft_core::math::{Pose, Velocity};

const DT: f32 = 1.0 / 90.0;

fn block(size: Vec3) -> Collider {
    let half_size = size / 2.0;
    Collider::of(&Shape::Box { half_size }, Affine3A::IDENTITY)
}

fn cube(id: u64, position: Vec3) -> Item {
    Item {
        id,
        collider: block(Vec3::splat(0.2)),
        pose: Pose::from_translation(position),
        mass: Mass::of_box(1.0, Vec3::splat(0.2)),
        ..Item::default()
    }
}

#[derive(Default)]
struct World {
    field: Field,
    walls: Vec<(Collider, Pose)>,
    glove: Pose,
    scene: Scene,
    cache: ContactCache,
}

fn steer<'a>(scene: &'a mut Scene, item: &Item, drive: Drive) -> &'a mut Body {
    let body = scene.add(item.id);
    body.collider.copy_from(&item.collider);
    (body.role, body.drive) = (Role::Driven, Some(drive));
    (body.pose, body.center) = (item.pose, item.center);
    (body.mass, body.free_velocity) = (item.mass, item.velocity);
    body
}

impl World {
    /// Its grab location is 1.5 m ahead of the origin.
    fn pulling(items: &[Item]) -> Self {
        let mut world = Self::default();
        world.field.settings.grab_offset = vec3(0.0, 0.0, -1.5);
        world.field.set_mode(FieldMode::Pull);
        world.field.aim(&Pose::IDENTITY, &Pose::IDENTITY, DT);
        for item in items {
            assert!(world.field.claim(item));
        }
        world
    }

    fn carrying_one() -> Self {
        let mut world = Self::pulling(&[cube(1, vec3(0.0, 0.0, -1.5))]);
        world.run(0.5, Vec3::ZERO);
        world
    }

    fn add_wall(&mut self, size: Vec3, position: Vec3) {
        self.walls
            .push((block(size), Pose::from_translation(position)));
    }

    fn run(&mut self, seconds: f32, velocity: Vec3) {
        for _ in 0..(seconds / DT).round() as usize {
            self.tick(velocity);
        }
    }

    fn tick(&mut self, velocity: Vec3) {
        let start = self.glove;
        self.glove = start.append_translation(velocity * DT);
        let (field, scene) = (&mut self.field, &mut self.scene);
        field.aim(&start, &self.glove, DT);
        field.step(DT);
        field.lift_over(self.walls.iter().map(|(shape, pose)| (shape, *pose)), DT);

        scene.clear();
        let mut rules = PairRules::default();
        for (item, drive) in field.pull_drives() {
            steer(scene, item, drive);
            rules.forbid_push(item.id, field.cargo.whole().id);
        }
        let pulled = scene.bodies().len();
        if let Some(drive) = field.cargo_drive() {
            steer(scene, field.cargo.whole(), drive);
        }
        for (id, (shape, pose)) in (1000..).zip(&self.walls) {
            let wall = scene.add(id);
            wall.collider.copy_from(shape);
            wall.pose = *pose;
        }
        scene.solve(DT, &mut self.cache, &mut rules);
        self.cache.age(DT);
        for (item, body) in field.pulled_mut().zip(scene.bodies()) {
            (item.pose, item.velocity) = (body.end_pose(DT), body.velocity);
        }
        if !field.cargo.is_empty() {
            let body = &scene.bodies()[pulled];
            field.cargo.set_motion(body.end_pose(DT), body.velocity);
        }
    }

    fn position(&self) -> Vec3 {
        self.field.cargo.whole().grip_position()
    }

    fn gap_to_walls(&self) -> f32 {
        let Item { collider, pose, .. } = self.field.cargo.whole();
        (self.walls.iter())
            .filter_map(|(wall, at)| nearest(collider, pose, wall, at, 1.0))
            .fold(1.0, |least, gap| gap.distance.min(least))
    }

    fn member_position(&self, id: u64) -> Vec3 {
        let cargo = &self.field.cargo;
        let (_, place) = cargo.members().find(|member| member.0 == id).unwrap();
        (cargo.whole().pose * place).translation
    }
}

fn three_in_a_row() -> World {
    let row = [(1, 0.0), (2, 0.6), (3, -0.6)].map(|(id, x)| cube(id, vec3(x, 0.0, -1.5)));
    let mut world = World::pulling(&row);
    world.run(1.0, Vec3::ZERO);
    assert_eq!(world.field.cargo.len(), 3);
    world
}

#[test]
fn a_pull_from_anywhere_ends_level_and_still_without_swinging_past() {
    let mut rng = fastrand::Rng::with_seed(1);
    let location = vec3(0.0, 0.0, -1.5);
    for _ in 0..100 {
        let mut spread = || vec3(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
        let offset = spread();
        let mut item = cube(1, location + offset);
        item.pose.rotation = Quat::from_scaled_axis(spread() * 3.0);
        let mut world = World::pulling(&[item]);
        for _ in 0..90 {
            world.tick(Vec3::ZERO);
            if !world.field.cargo.is_empty() {
                assert!((world.position() - location).dot(offset.normalize()) > -0.01);
            }
        }
        let whole = world.field.cargo.whole();
        assert!(world.position().distance(location) < 1e-3);
        assert!(whole.velocity.linear.length() < 1e-3);
        assert!(
            whole
                .pose
                .inverse_transform_vector(Vec3::Y)
                .abs()
                .max_element()
                > 0.9999
        );
    }
}

#[test]
fn a_row_of_cubes_has_the_mass_of_a_bar() {
    let world = three_in_a_row();
    let (found, bar) = (
        world.field.cargo.whole().mass,
        Mass::of_box(3.0, vec3(0.6, 0.2, 0.2)),
    );
    assert_eq!(found.mass, bar.mass);
    assert!(found.inertia.abs_diff_eq(bar.inertia, 0.005), "{found:?}");
}

#[test]
fn losing_the_first_member_leaves_the_others_in_place_and_the_last_comes_to_the_location() {
    let mut world = three_in_a_row();
    let before = world.member_position(2);
    world.field.remove(1);
    world.run(0.5, Vec3::ZERO);
    assert!(world.member_position(2).distance(before) < 1e-3);
    world.field.remove(3);
    assert!(world.member_position(2).distance(before) < 1e-3);
    world.run(0.5, Vec3::ZERO);
    assert!(world.member_position(2).distance(vec3(0.0, 0.0, -1.5)) < 1e-3);
}

#[test]
fn each_member_leaves_with_the_velocity_of_its_own_place() {
    let mut world = three_in_a_row();
    let (pose, arm) = (world.field.cargo.whole().pose, world.member_position(2).x);
    world
        .field
        .cargo
        .set_motion(pose, Velocity::new(Vec3::X, Vec3::Y * 5.0));
    world.field.events.clear();
    world.field.remove(2);
    let [FieldEvent::Dropped(2, velocity)] = world.field.events[..] else {
        panic!("{:?}", world.field.events);
    };
    assert!(velocity.linear.distance(vec3(1.0, 0.0, -5.0 * arm)) < 0.02);
}

#[test]
fn a_body_that_cannot_arrive_is_let_go() {
    let mut world = World::pulling(&[cube(1, vec3(0.0, 0.0, -2.9))]);
    world.add_wall(vec3(9.0, 9.0, 0.01), vec3(0.0, 0.0, -2.5));
    world.run(3.0, Vec3::ZERO);
    assert_eq!(
        world.field.events,
        [FieldEvent::Abandoned(1), FieldEvent::Deactivated]
    );
}

#[test]
fn cargo_clears_any_low_wall_without_touching_it_and_comes_down() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..40 {
        let (top, speed) = (rng.f32() * 0.85, 0.2 + rng.f32() * 2.8);
        let mut world = World::carrying_one();
        world.add_wall(vec3(0.01 + rng.f32(), 2.0, 4.0), vec3(2.5, top - 1.0, -1.5));
        while world.glove.translation.x < 4.0 {
            world.tick(Vec3::X * speed);
            assert!(world.gap_to_walls() > 0.004, "{top} m at {speed} m/s");
        }
        world.run(1.5, Vec3::ZERO);
        assert!(world.position().y.abs() < 1e-3);
    }
}

#[test]
fn cargo_is_not_lifted_for_a_wall_too_high_or_a_gap_too_small() {
    for (top, ceiling) in [(0.95, 9.0), (0.4, 0.55)] {
        let mut world = World::carrying_one();
        world.add_wall(vec3(0.1, 2.0, 4.0), vec3(1.0, top - 1.0, -1.5));
        world.add_wall(vec3(9.0, 0.1, 9.0), vec3(0.0, ceiling + 0.05, 0.0));
        for _ in 0..120 {
            world.tick(Vec3::X);
            assert_eq!(world.field.lift(), 0.0);
        }
        assert!(world.position().x < 0.85);
    }
}

#[test]
fn cargo_finds_a_window() {
    let mut world = World::carrying_one();
    world.add_wall(vec3(0.1, 2.0, 4.0), vec3(1.0, -0.7, -1.5));
    world.add_wall(vec3(0.1, 2.0, 4.0), vec3(1.0, 1.65, -1.5));
    world.run(2.0, Vec3::X);
    assert!(world.position().x > 1.99);
}

#[test]
fn cargo_lowered_onto_a_tower_hovers_just_over_it() {
    let mut world = World::carrying_one();
    world.add_wall(vec3(0.2, 1.0, 0.2), vec3(0.0, -1.0, -1.5));
    for _ in 0..60 {
        world.tick(Vec3::NEG_Y);
        assert!(world.gap_to_walls() > 0.004);
    }
    world.run(0.5, Vec3::ZERO);
    assert!(world.gap_to_walls() < 0.02);
}

#[test]
fn a_push_runs_along_the_ground_and_is_weaker_on_what_is_too_heavy() {
    let (settings, still) = (
        FieldSettings::default(),
        (vec3(0.0, -1.0, -1.0), Vec3::ZERO),
    );
    let burst = |mass, gravity| push(&settings, &Pose::IDENTITY, still, (mass, gravity), None);
    assert!(burst(1.0, Vec3::NEG_Y).abs_diff_eq(vec3(0.0, 0.0, -8.0), 1e-4));
    assert!(burst(1.0, Vec3::ZERO).abs_diff_eq(still.0.normalize() * 8.0, 1e-4));
    assert!(burst(800.0, Vec3::NEG_Y).abs_diff_eq(vec3(0.0, 0.0, -2.0), 1e-4));
}
