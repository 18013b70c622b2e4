//! Undoes a step in which the engine's own joints began to blow an assembly apart.

use glam::Vec3;
use heft_core::dynamics::{Axis, find_divergence};
use heft_core::math::{Pose, Velocity};

use super::{Assembly, AssemblyJoint, AssemblyJointEnd};
use crate::engine::{JointNode, Rigid};
use crate::world::World;

/// A body that ends its step nearer than this to where it was sent has had its velocity changed since.
const SAME_PLACE: f32 = 5e-4;
/// One that is further off than this has been put there.
const MOVED_BY_GAME: f32 = 1.0;
/// A sound step opens no joint by this much.
const WIDEST_GAP: f32 = 0.005;

impl World {
    /// Call before the solver forgets the last tick.
    pub fn undo_divergence(&mut self) {
        let all = std::mem::take(&mut self.assemblies.all);
        all.iter()
            .filter(|assembly| assembly.has_game_joints() && !self.physics.is_jolt)
            .for_each(|assembly| _ = self.undo_step(assembly));
        self.assemblies.all = all;
    }

    fn undo_step(&self, assembly: &Assembly) -> Option<()> {
        let dt = self.solver.dt();
        let links = assembly
            .members
            .iter()
            .map(|member| Some((self.solver.body(member.key?)?, self.read(member.body)?)))
            .collect::<Option<Vec<_>>>()?;
        let strays = links.iter().map(|(body, rigid)| {
            let error =
                Velocity::between(&body.end_pose(dt), &rigid.placement.pose, body.center, 1.0);
            error.linear.length() + error.angular.length() * body.radius()
        });
        (SAME_PLACE..MOVED_BY_GAME)
            .contains(&strays.fold(0.0, f32::max))
            .then_some(())?;
        let gap = |joint: &AssemblyJoint, pose_of: &dyn Fn(usize) -> Pose| {
            let [a, b] = joint.ends.map(|end| match end {
                AssemblyJointEnd::Body(body, frame) => {
                    pose_of(self.assemblies.rank(body.id)) * frame
                }
                AssemblyJointEnd::Ground(frame, velocity) => {
                    velocity.advance(&frame, Vec3::ZERO, dt)
                }
            });
            Vec3::select(
                joint.axes.linear.map(|axis| axis == Axis::Locked).into(),
                a.inverse_transform_point(b.translation),
                Vec3::ZERO,
            )
            .length()
        };
        let has_opened = assembly.joints.iter().any(|joint| {
            gap(joint, &|index| links[index].1.placement.pose)
                > gap(joint, &|index| links[index].0.end_pose(dt)) + WIDEST_GAP
        });
        let (outside, has_gained) = find_divergence(
            links
                .iter()
                .map(|(body, rigid)| (rigid.mass, [body.engine_step(dt).0, rigid.velocity])),
        );
        let is_powered = || {
            assembly
                .joints
                .iter()
                .filter_map(|joint| JointNode::of(joint.owner))
                .any(|joint| joint.is_powered())
        };
        (has_opened || (has_gained && !is_powered())).then_some(())?;
        // What an anchor adds does not come from outside.
        let outside = Velocity::new(
            if assembly.is_anchored {
                Vec3::ZERO
            } else {
                outside
            },
            Vec3::ZERO,
        );
        for (body, rigid) in links {
            Rigid::teleport(
                rigid.rid,
                &rigid.placement.at(body.end_pose(dt)),
                body.engine_step(dt).0 + outside,
            );
        }
        Some(())
    }
}
