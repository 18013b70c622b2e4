//! A joint that the engine keeps, for bodies that Heft is not solving.

use godot::classes::physics_server_3d::{G6dofJointAxisFlag as Flag, G6dofJointAxisParam as Limit};
use godot::classes::{PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;
use heft_core::dynamics::{Axis, JointAxes};
use heft_core::math::Pose;

use super::convert::transform;

/// It ends when dropped, or as either body leaves the tree: a joint must not outlive its bodies.
pub struct ServerJoint {
    rid: Rid,
    bodies: Vec<Gd<PhysicsBody3D>>,
    on_exit: Callable,
}

impl ServerJoint {
    /// Joins the second end to the first, which is the world if it has no body.
    pub fn new(
        (first, first_frame): (Option<Gd<PhysicsBody3D>>, Pose),
        (second, second_frame): (Gd<PhysicsBody3D>, Pose),
        axes: &JointAxes,
        is_jolt: bool,
    ) -> Self {
        let server = &mut *PhysicsServer3D::singleton();
        let (rid, frames) = (
            server.joint_create(),
            [first_frame, second_frame].map(|frame| transform(&frame)),
        );
        match &first {
            Some(first) => server.joint_make_generic_6dof(
                rid,
                first.get_rid(),
                frames[0],
                second.get_rid(),
                frames[1],
            ),
            None => server.joint_make_generic_6dof(
                rid,
                second.get_rid(),
                frames[1],
                Rid::Invalid,
                frames[0],
            ),
        }
        // Only Jolt puts the world back in the first place.
        let sign = if first.is_some() || is_jolt {
            1.0
        } else {
            -1.0
        };
        for (index, axis) in [Vector3Axis::X, Vector3Axis::Y, Vector3Axis::Z]
            .into_iter()
            .enumerate()
        {
            let kinds = [
                (
                    axes.linear[index],
                    sign,
                    Flag::ENABLE_LINEAR_LIMIT,
                    [Limit::LINEAR_LOWER_LIMIT, Limit::LINEAR_UPPER_LIMIT],
                ),
                (
                    axes.angular[index],
                    -sign,
                    Flag::ENABLE_ANGULAR_LIMIT,
                    [Limit::ANGULAR_LOWER_LIMIT, Limit::ANGULAR_UPPER_LIMIT],
                ),
            ];
            for (freedom, sign, flag, [lower, upper]) in kinds {
                let [a, b] = match freedom {
                    Axis::Limited(range) => range.map(|limit| limit * sign),
                    _ => [0.0; 2],
                };
                server.generic_6dof_joint_set_param(rid, axis, lower, a.min(b));
                server.generic_6dof_joint_set_param(rid, axis, upper, a.max(b));
                server.generic_6dof_joint_set_flag(rid, axis, flag, freedom != Axis::Free);
            }
        }
        let on_exit = Callable::from_fn("clear_joint", move |_: &[&Variant]| {
            PhysicsServer3D::singleton().joint_clear(rid)
        });
        let mut bodies: Vec<_> = first.into_iter().chain([second]).collect();
        bodies
            .iter_mut()
            .for_each(|body| _ = body.connect("tree_exiting", &on_exit));
        Self {
            rid,
            bodies,
            on_exit,
        }
    }
}

impl Drop for ServerJoint {
    fn drop(&mut self) {
        for body in self
            .bodies
            .iter_mut()
            .filter(|body| body.is_instance_valid())
        {
            body.disconnect("tree_exiting", &self.on_exit);
        }
        PhysicsServer3D::singleton().free_rid(self.rid);
    }
}
