//! Gives the solver the members that no system has, and the joints between all of them.

use heft_core::dynamics::{Joint, JointEnd};

use super::{AssemblyJoint, AssemblyJointEnd};
use crate::world::{Controller, World};

impl World {
    /// Call after held and thrown bodies are submitted, and before mechanisms are.
    pub fn submit_members(&mut self) {
        let mut all = std::mem::take(&mut self.assemblies.all);
        for assembly in &mut all {
            for body in assembly.members.iter().map(|member| member.body) {
                if !self.solver.has(body.rid)
                    && self.bodies.take_control(body, Controller::Assembly)
                {
                    let is_nested = self.welds.nesting(body.id) > 0;
                    self.bodies.get_mut(body).and_then(|record| {
                        if is_nested {
                            record.detach_from_parent()
                        } else {
                            record.ignore_parent()
                        }
                    });
                    let staged = self.read(body).and_then(|rigid| self.submit(body, rigid));
                    staged
                        .zip(assembly.carriage)
                        .into_iter()
                        .for_each(|((_, staged), carriage)| carriage.apply(staged));
                }
            }
        }
        self.assemblies.all = all;
    }

    /// Call last before the solve.
    pub fn submit_joints(&mut self) {
        let (solver, places) = (&mut self.solver, &self.assemblies.places);
        for assembly in &mut self.assemblies.all {
            for member in &mut assembly.members {
                member.key = solver.key_of(member.body.rid);
                member.stretch = self
                    .bodies
                    .placement(member.body)
                    .map_or(member.stretch, |placement| placement.stretch);
            }
            let group = assembly.members[0].body.rid.to_u64();
            for (link, is_game_joint) in (assembly.joints.iter().map(|link| (link, true)))
                .chain(assembly.ties.iter().map(|link| (link, false)))
            {
                let AssemblyJoint {
                    owner,
                    ends,
                    axes,
                    motor,
                    ..
                } = *link;
                let mut rank = 0;
                let ends = ends.map(|end| match end {
                    AssemblyJointEnd::Ground(frame, velocity) => JointEnd::Ground(frame, velocity),
                    AssemblyJointEnd::Body(body, frame) => {
                        rank = rank.max(places[&body.id][1]);
                        if is_game_joint {
                            solver.rules().join_group(body.rid.to_u64(), group);
                        }
                        JointEnd::Body(body.rid.to_u64(), frame)
                    }
                });
                solver.add_joint(
                    owner,
                    rank,
                    Joint {
                        motor,
                        is_solved_again: is_game_joint,
                        ..Joint::new(ends, axes)
                    },
                );
            }
        }
    }
}
