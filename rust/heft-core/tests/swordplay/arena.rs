//! A world with no contacts of its own, so that only the solver can stop a blade. Parry's exact
//! shapes judge the result.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use heft_core::dynamics::{ContactCache, Drive, Effort, Impact, Mass, PairRules, Role, Scene};
use heft_core::geometry::{Collider, Mesh, Path, Shape};
use heft_core::math::{Pose, Velocity, blend, ease, rotate_tensor, turn_between};
use rapier3d::parry::query;
use rapier3d::parry::shape::SharedShape;

pub const BLADE: Vec3 = Vec3::new(0.04, 0.01, 1.0);
pub const RATES: [f32; 5] = [60.0, 72.0, 90.0, 120.0, 144.0];

pub fn wrist(linear_stiffness: f32, angular_stiffness: f32) -> Effort {
    Effort::Spring {
        linear_stiffness,
        angular_stiffness,
        damping_ratio: 0.8,
    }
}

pub fn yaw(degrees: f32) -> Pose {
    Pose::from_rotation(Quat::from_rotation_y(degrees.to_radians()))
}

/// Turns a blade to point up.
pub fn upright(at: Vec3) -> Pose {
    Pose::from_parts(at, Quat::from_rotation_x(90.0_f32.to_radians()))
}

pub struct Thing {
    pub role: Role,
    pub pose: Pose,
    pub velocity: Velocity,
    pub friction: f32,
    pub layer: u32,
    pub mask: u32,
    /// The wrist, and where the hand is.
    pub held: Option<(Effort, Pose)>,
    pub pressure: f32,
    center: Vec3,
    mass: Mass,
    collider: Collider,
    exact: SharedShape,
}

impl Thing {
    fn new(shape: &Shape, exact: SharedShape, center: Vec3, pose: Pose) -> Self {
        Self {
            role: Role::Fixed,
            pose,
            velocity: Velocity::ZERO,
            friction: 1.0,
            layer: 1,
            mask: 1,
            held: None,
            pressure: 0.0,
            center,
            mass: Mass::default(),
            collider: Collider::of(shape, Affine3A::from_translation(center)),
            exact,
        }
    }

    fn cuboid(size: Vec3, center: Vec3, pose: Pose) -> Self {
        let half_size = size / 2.0;
        let exact = SharedShape::cuboid(half_size.x, half_size.y, half_size.z);
        Self::new(&Shape::Box { half_size }, exact, center, pose)
    }

    pub fn block(size: Vec3, pose: Pose) -> Self {
        Self::cuboid(size, Vec3::ZERO, pose)
    }

    pub fn prop(mass: f32, size: Vec3, pose: Pose) -> Self {
        Self {
            role: Role::Dynamic,
            mass: Mass::of_box(mass, size),
            ..Self::block(size, pose)
        }
    }

    pub fn capsule(radius: f32, height: f32, pose: Pose) -> Self {
        let exact = SharedShape::capsule_y(height / 2.0 - radius, radius);
        Self::new(&Shape::Capsule { radius, height }, exact, Vec3::ZERO, pose)
    }

    pub fn cylinder(radius: f32, height: f32, pose: Pose) -> Self {
        let exact = SharedShape::cylinder(height / 2.0, radius);
        Self::new(&Shape::Cylinder { radius, height }, exact, Vec3::ZERO, pose)
    }

    pub fn triangle([a, b, c]: [Vec3; 3], pose: Pose) -> Self {
        let mesh = Mesh::from_triangles(vec![[a, b, c]], true).unwrap();
        let exact = SharedShape::triangle(a, b, c);
        Self::new(&Shape::Mesh(Arc::new(mesh)), exact, Vec3::ZERO, pose)
    }

    pub fn sword(effort: Effort, hand: Pose) -> Self {
        Self {
            role: Role::Driven,
            held: Some((effort, hand)),
            mass: Mass::of_box(1.5, BLADE),
            ..Self::cuboid(BLADE, Vec3::NEG_Z * 0.5, hand)
        }
    }

    pub fn with_friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    pub fn hand(&self) -> Pose {
        self.held.unwrap().1
    }

    /// The angle between the blade and the hand's aim.
    pub fn bend(&self) -> f32 {
        (self.pose.rotation * Vec3::Z).angle_between(self.hand().rotation * Vec3::Z)
    }

    pub fn turn_from_hand(&self) -> Vec3 {
        turn_between(self.hand().rotation, self.pose.rotation)
    }

    fn path(&self, dt: f32) -> Path {
        Path {
            start: self.pose,
            center: self.center,
            step: self.velocity * dt,
        }
    }
}

pub struct Arena {
    pub things: Vec<Thing>,
    pub dt: f32,
    pub gravity: Vec3,
    pub collides: bool,
    pub measures_depth: bool,
    pub impacts: Vec<Impact>,
    /// The most that the first thing has been inside another, at any moment within a tick.
    pub deepest: f32,
    scene: Scene,
    cache: ContactCache,
}

impl Arena {
    pub fn new(rate: f32, things: impl Into<Vec<Thing>>) -> Self {
        Self {
            things: things.into(),
            dt: rate.recip(),
            gravity: Vec3::ZERO,
            collides: true,
            measures_depth: true,
            impacts: Vec::new(),
            deepest: 0.0,
            scene: Scene::default(),
            cache: ContactCache::default(),
        }
    }

    /// `hand_at` takes a thing's index and the time, and gives a pose for a hand that moves.
    pub fn play(&mut self, seconds: f32, hand_at: impl Fn(usize, f32) -> Option<Pose>) {
        for tick in 1..=(seconds / self.dt).round() as usize {
            let time = tick as f32 * self.dt;
            self.tick(|index| hand_at(index, time));
        }
    }

    pub fn rest(&mut self, seconds: f32) {
        self.play(seconds, |_, _| None);
    }

    /// Eases the first thing's hand to a pose.
    pub fn glide(&mut self, to: Pose, seconds: f32) {
        let from = self.things[0].hand();
        self.play(seconds, |index, time| {
            (index == 0).then(|| blend(&from, &to, ease(time / seconds)))
        });
    }

    pub fn tick(&mut self, hand: impl Fn(usize) -> Option<Pose>) {
        self.scene.clear();
        for (index, thing) in self.things.iter_mut().enumerate() {
            let body = self.scene.add(index as u64);
            body.collider.copy_from(&thing.collider);
            (body.role, body.pose, body.center) = (thing.role, thing.pose, thing.center);
            body.mass = Mass {
                inertia: rotate_tensor(thing.mass.inertia, thing.pose.rotation),
                ..thing.mass
            };
            body.material.get_or_insert_default().friction = thing.friction;
            (body.layer, body.mask) = (thing.layer, thing.mask);
            body.free_velocity = thing.velocity;
            if thing.role != Role::Fixed {
                body.gravity = self.gravity;
                body.free_velocity.linear += self.gravity * self.dt;
            }
            body.drive = thing.held.as_mut().map(|(effort, at)| {
                let to = hand(index).unwrap_or(*at);
                Drive {
                    grip: Vec3::ZERO,
                    from: std::mem::replace(at, to),
                    to,
                    effort: *effort,
                }
            });
        }
        let mut rules = PairRules::default();
        if !self.collides {
            for body in self.scene.bodies() {
                rules.pass_through_all(body.id);
            }
        }
        self.scene.solve(self.dt, &mut self.cache, &mut rules);
        self.cache.age(self.dt);
        self.impacts.extend(self.scene.impacts());
        for (thing, body) in self.things.iter_mut().zip(self.scene.bodies()) {
            assert!(body.velocity.is_finite());
            (thing.velocity, thing.pressure) = (body.velocity, body.pressure);
        }
        for other in self.things[1..].iter().filter(|_| self.measures_depth) {
            let depth = deepest_overlap([&self.things[0], other], self.dt);
            self.deepest = self.deepest.max(depth);
        }
        for thing in &mut self.things {
            thing.pose = thing.path(self.dt).at(1.0);
        }
    }
}

/// Walks the tick in steps in which no point moves further than the gap, or 1 mm.
fn deepest_overlap(things: [&Thing; 2], dt: f32) -> f32 {
    let travel = |thing: &Thing| {
        let swing = thing.velocity.angular.length() * thing.collider.reach(thing.center);
        (thing.velocity.linear.length() + swing) * dt
    };
    let travel = travel(things[0]) + travel(things[1]);
    let (mut fraction, mut deepest) = (0.0, 0.0_f32);
    while fraction <= 1.0 {
        let [a, b] =
            things.map(|thing| thing.path(dt).at(fraction) * Pose::from_translation(thing.center));
        let (shape_a, shape_b) = (&*things[0].exact, &*things[1].exact);
        let gap = query::contact(&a, shape_a, &b, shape_b, 0.1).unwrap();
        let gap = gap.map_or(0.1, |contact| contact.dist);
        deepest = deepest.max(-gap);
        fraction += gap.max(0.001) / travel;
    }
    deepest
}
