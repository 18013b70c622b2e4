//! Small areas on a bare hand's fingertips, for buttons to feel.

use godot::classes::node::{PhysicsInterpolationMode, ProcessMode};
use godot::classes::{Area3D, CollisionShape3D, SphereShape3D};
use godot::prelude::*;

use crate::engine::convert::vector3;
use crate::world::{Event, Events, Tracker};

const RADIUS: f32 = 0.008;

#[derive(Default)]
pub(super) struct Fingertips(Vec<Gd<Area3D>>);

impl Fingertips {
    pub fn follow(&mut self, tracker: &Tracker, events: &mut Events) {
        let Some(fingers) = tracker
            .fingers
            .as_ref()
            .filter(|fingers| fingers.hand.skeleton.is_some())
        else {
            return self.remove();
        };
        if self.0.is_empty() {
            self.0 = fingers
                .hand
                .tips
                .iter()
                .map(|_| new_area(RADIUS * tracker.model.world_scale()))
                .collect();
            self.0
                .iter()
                .for_each(|area| events.push(area.instance_id(), Event::Attach(tracker.id())));
        }
        for (area, tip) in self
            .0
            .iter_mut()
            .zip(fingers.hand.tips)
            .filter(|(area, _)| area.is_instance_valid())
        {
            area.set_position(vector3(tip));
        }
    }

    fn remove(&mut self) {
        self.0
            .drain(..)
            .filter(Gd::is_instance_valid)
            .for_each(|mut area| area.queue_free());
    }
}

impl Drop for Fingertips {
    fn drop(&mut self) {
        self.remove();
    }
}

fn new_area(radius: f32) -> Gd<Area3D> {
    let (mut area, mut shape, mut sphere) = (
        Area3D::new_alloc(),
        CollisionShape3D::new_alloc(),
        SphereShape3D::new_gd(),
    );
    sphere.set_radius(radius);
    shape.set_shape(&sphere);
    area.add_child(&shape);
    area.set_name("Fingertip");
    area.set_monitoring(false);
    area.set_collision_mask(0);
    area.set_process_mode(ProcessMode::ALWAYS);
    area.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    area
}
