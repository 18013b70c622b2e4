//! An area in the server alone, on no layer, that knows which bodies are in a box.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::physics_server_3d::AreaBodyStatus;
use godot::classes::{BoxShape3D, PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;
use heft_core::math::{Aabb, Pose};

use super::convert::{transform, vector3};

pub struct Sensor {
    area: Rid,
    shape: Gd<BoxShape3D>,
    /// Each body that can move, once for each of its shapes that is inside.
    inside: Rc<RefCell<Vec<(Rid, InstanceId)>>>,
}

impl Default for Sensor {
    fn default() -> Self {
        let (server, shape) = (&mut *PhysicsServer3D::singleton(), BoxShape3D::new_gd());
        let (area, inside) = (server.area_create(), Rc::<RefCell<Vec<_>>>::default());
        let list = inside.clone();
        server.area_add_shape(area, shape.get_rid());
        server.area_set_collision_layer(area, 0);
        server.area_set_ray_pickable(area, false);
        server.area_set_monitor_callback(
            area,
            &Callable::from_fn("note_body", move |arguments: &[&Variant]| {
                _ = note(&mut list.borrow_mut(), arguments)
            }),
        );
        Self {
            area,
            shape,
            inside,
        }
    }
}

impl Sensor {
    /// `bounds` are in the space of `pose`.
    pub fn place(&mut self, space: Rid, mask: u32, pose: &Pose, bounds: &Aabb) {
        let server = &mut *PhysicsServer3D::singleton();
        if self.shape.get_size() != vector3(bounds.extents()) {
            self.shape.set_size(vector3(bounds.extents()));
        }
        server.area_set_transform(
            self.area,
            transform(&(*pose * Pose::from_translation(bounds.center()))),
        );
        if server.area_get_collision_mask(self.area) != mask {
            server.area_set_collision_mask(self.area, mask);
        }
        if server.area_get_space(self.area) != space {
            server.area_set_space(self.area, space);
        }
    }

    pub fn any_inside(&self, mut is_wanted: impl FnMut(Rid) -> bool) -> bool {
        self.inside
            .borrow()
            .iter()
            .any(|(rid, node)| node.lookup_validity() && is_wanted(*rid))
    }
}

impl Drop for Sensor {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.area);
    }
}

fn note(inside: &mut Vec<(Rid, InstanceId)>, arguments: &[&Variant]) -> Option<()> {
    let [status, rid, node, ..] = arguments else {
        return None;
    };
    let body = (
        rid.try_to().ok()?,
        InstanceId::try_from_i64(node.try_to().ok()?)?,
    );
    if status.try_to::<AreaBodyStatus>().ok()? == AreaBodyStatus::REMOVED {
        inside.swap_remove(inside.iter().position(|other| *other == body)?);
    } else if super::node::<PhysicsBody3D>(body.1)
        .is_some_and(|node| node.get_class() != "StaticBody3D")
    {
        inside.push(body);
    }
    Some(())
}
