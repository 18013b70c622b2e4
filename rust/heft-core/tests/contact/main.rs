//! Seeded property tests of a held body in close fits, over seams and among clutter.

mod clutter;
mod fits;
mod joints;
mod seams;

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3};
use heft_core::dynamics::{Body, ContactCache, Drive, Joint, Mass, PairRules, Role, Scene};
use heft_core::geometry::{Collider, Shape, nearest};
use heft_core::grip::{Strength, Wrist};
use heft_core::math::{Pose, Velocity, blend, rotate_tensor};

const DT: f32 = 1.0 / 90.0;
const GRAVITY: Vec3 = Vec3::new(0.0, -9.8, 0.0);

struct Thing {
    collider: Collider,
    pose: Pose,
    velocity: Velocity,
    /// Zero for one that is fixed.
    mass: f32,
}

/// The first thing is held. With no engine here, loose things pass through each other unless the
/// solver pairs them.
struct Room {
    things: Vec<Thing>,
    joints: Vec<Joint>,
    is_spring: bool,
    hand: Pose,
    impacts: usize,
    scene: Scene,
    cache: ContactCache,
}

impl Room {
    fn holding(collider: Collider, pose: Pose, mass: f32) -> Self {
        let mut room = Self {
            things: Vec::new(),
            joints: Vec::new(),
            is_spring: false,
            hand: pose,
            impacts: 0,
            scene: Scene::default(),
            cache: ContactCache::default(),
        };
        room.add(collider, pose, mass);
        room
    }

    fn add(&mut self, mut collider: Collider, pose: Pose, mass: f32) {
        collider.index();
        self.things.push(Thing {
            collider,
            pose,
            velocity: Velocity::ZERO,
            mass,
        });
    }

    fn step(&mut self, hand: Pose) {
        self.scene.clear();
        for (id, thing) in self.things.iter().enumerate() {
            thing.describe(self.scene.add(id as u64));
        }
        let (mut rules, mut load) = (PairRules::default(), 0.0);
        for joint in &self.joints {
            let [above, own] = joint.ends.map(|end| end.body().unwrap());
            [above, own]
                .into_iter()
                .for_each(|body| rules.join_group(body, 0));
            self.scene.bodies_mut()[own as usize].role = Role::Driven;
            load += self.things[own as usize].mass;
            self.scene.add_joint(*joint);
        }
        self.scene.bodies_mut()[0].load = load;
        let effort = match self.is_spring {
            true => Wrist {
                linear_stiffness: 8000.0,
                angular_stiffness: 200.0,
                damping_ratio: 0.8,
            }
            .effort(1.0, 0.0),
            false => Strength {
                force: 400.0,
                torque: 60.0,
            }
            .effort(self.things[0].mass + load, 0.0),
        };
        let (held, from) = (
            &mut self.scene.bodies_mut()[0],
            std::mem::replace(&mut self.hand, hand),
        );
        (held.role, held.drive) = (
            Role::Driven,
            Some(Drive {
                grip: Vec3::ZERO,
                from,
                to: hand,
                effort,
            }),
        );
        self.scene.solve(DT, &mut self.cache, &mut rules);
        self.cache.age(DT);

        self.impacts += self.scene.impacts_of(0).count();
        for (thing, body) in self.things.iter_mut().zip(self.scene.bodies()) {
            // As the engine's floor would, this holds up what the solver left alone.
            if body.role == Role::Driven || body.was_pushed() {
                thing.velocity = body.velocity;
            }
            thing.pose = thing.velocity.advance(&body.pose, body.center, DT);
            thing.velocity = body.tangent_velocity.unwrap_or(thing.velocity);
        }
    }

    /// Moves the hand steadily, and calls `watch` after each tick.
    fn slide(&mut self, to: Pose, seconds: f32, mut watch: impl FnMut(&Self)) {
        let (from, ticks) = (self.hand, (seconds / DT).ceil());
        for tick in 1..=ticks as u32 {
            self.step(blend(&from, &to, tick as f32 / ticks));
            watch(self);
        }
    }

    fn error(&self) -> Vec3 {
        self.things[0].pose.translation - self.hand.translation
    }

    /// How far one thing is inside any fixed one.
    fn depth(&self, index: usize) -> f32 {
        let own = &self.things[index];
        let fixed = self.things.iter().filter(|other| other.mass == 0.0);
        let gaps = fixed.filter_map(|other| {
            nearest(&own.collider, &own.pose, &other.collider, &other.pose, 0.0)
        });
        gaps.fold(0.0, |depth, gap| depth.max(-gap.distance))
    }
}

impl Thing {
    fn describe(&self, body: &mut Body) {
        body.collider.copy_from(&self.collider);
        body.pose = self.pose;
        body.material.get_or_insert_default().friction = 1.0;
        if self.mass > 0.0 {
            let bounds = self.collider.bounds().unwrap();
            body.mass = Mass::of_box(self.mass, bounds.extents());
            body.mass.inertia = rotate_tensor(body.mass.inertia, self.pose.rotation);
            (body.role, body.center, body.gravity) = (Role::Dynamic, bounds.center(), GRAVITY);
            body.free_velocity = self.velocity + Velocity::new(GRAVITY * DT, Vec3::ZERO);
        }
    }
}

fn add_box(collider: &mut Collider, size: Vec3, place: Affine3A) {
    collider.add(
        &Shape::Box {
            half_size: size / 2.0,
        },
        place,
    );
}

fn cuboid(size: Vec3) -> Collider {
    Collider::of(
        &Shape::Box {
            half_size: size / 2.0,
        },
        Affine3A::IDENTITY,
    )
}

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

fn any_frame(rng: &mut Rng) -> Pose {
    let mut vector = |size: f32| Vec3::from_array([(); 3].map(|()| between(rng, -size, size)));
    Pose::from_parts(vector(10.0), Quat::from_scaled_axis(vector(3.0)))
}

fn at(x: f32, y: f32, z: f32) -> Pose {
    Pose::from_translation(Vec3::new(x, y, z))
}
