//! Draws an assembly in one piece: each member goes on as it was moving, and stays on its joint.

use godot::prelude::*;
use heft_core::math::{Pose, Velocity, blend};

use super::{Assemblies, Assembly};
use crate::engine::Placement;
use crate::world::World;

impl Assemblies {
    /// A hand would have a member drawn at `pose`, if it drives it. `rig_shift` is how its rig has
    /// moved since the tick, with whether that is a teleport.
    pub fn draw_at(&mut self, body: InstanceId, pose: Option<Pose>, rig_shift: (Pose, bool)) {
        if let Some(&[assembly, member]) = self.places.get(&body) {
            self.all[assembly].members[member].wanted = pose;
            self.all[assembly].rig_shift.get_or_insert(rig_shift);
        }
    }
}

impl World {
    pub fn draw_assemblies(&mut self) {
        let mut all = std::mem::take(&mut self.assemblies.all);
        all.iter_mut()
            .for_each(|assembly| _ = self.draw_assembly(assembly));
        self.assemblies.all = all;
    }

    fn draw_assembly(&mut self, assembly: &mut Assembly) -> Option<()> {
        let (dt, lead) = (self.dt(), self.clock.lead());
        let (rig_shift, is_teleport) = assembly.rig_shift.take().unwrap_or_default();
        let (mut poses, mut share) = (
            Vec::<[Pose; 2]>::with_capacity(assembly.members.len()),
            1.0_f32,
        );
        for member in &mut assembly.members {
            let (key, wanted) = (member.key?, member.wanted.take());
            let body = self.solver.body(key)?;
            let end = body.end_pose(dt);
            let carried = assembly
                .carriage
                .map_or(Velocity::ZERO, |carriage| carriage.velocity_of(body));
            let mut pose = wanted.unwrap_or_else(|| {
                rig_shift * (body.velocity - carried).advance(&end, body.center, lead)
            });
            if let Some((parent, pivot)) = member.parent.filter(|_| wanted.is_none()) {
                let [parent_end, parent_pose] = poses[parent];
                let joint = (parent_pose * parent_end.inv_mul(&end)).transform_point(pivot);
                pose = pose.append_translation(joint - pose.transform_point(pivot));
            }
            if !is_teleport {
                share = share.min(self.solver.drawable_share(key, pose, lead)?);
            }
            poses.push([end, pose]);
        }
        // Moving a node moves those under it.
        let mut order: Vec<usize> = (0..poses.len()).collect();
        order.sort_by_key(|index| self.welds.nesting(assembly.members[*index].body.id));
        for index in order {
            let (member, [end, wanted]) = (&mut assembly.members[index], poses[index]);
            let pose = blend(&end, &wanted, share);
            member.shift = pose * end.inverse();
            self.solver.note_drawn(member.key?, pose);
            if self.bodies.controller(member.body.id).is_swept() {
                self.bodies.show(
                    member.body,
                    &Placement {
                        pose,
                        stretch: member.stretch,
                    },
                );
            }
        }
        Some(())
    }
}
