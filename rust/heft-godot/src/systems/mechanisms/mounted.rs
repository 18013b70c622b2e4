//! A mechanism in an assembly, where it is a joint and its pull reaches what it is mounted on.

use glam::Vec3;
use heft_core::dynamics::{JointEnd, Role};
use heft_core::math::{Pose, Velocity, rotate_tensor};
use heft_core::mechanism::{Anchor, MechanismSettings};

use super::part::{MechanismBody, gripping_hands};
use crate::engine::Rigid;
use crate::systems::holding::Holding;
use crate::world::{SolverKey, World};

impl MechanismBody {
    /// Its carrier, if that is in the solve, with the mechanism's pose on it at value 0.
    pub(super) fn solved_carrier(&self, world: &World) -> Option<(SolverKey, Pose)> {
        let carrier = world.bodies.find(self.mount.carrier?)?;
        let (root, offset) = world.weld_root(carrier);
        let key = world
            .solver
            .key_of(root.rid)
            .filter(|_| world.assemblies.are_joined(root.id, self.body.id))?;
        Some((
            key,
            offset
                * world
                    .bodies
                    .placement(carrier)?
                    .pose
                    .inv_mul(&self.mount.placement()?.pose),
        ))
    }

    /// `anchor` is for a mount that is not in the solve.
    pub(super) fn submit_jointed(
        &mut self,
        mut rigid: Rigid,
        settings: &MechanismSettings,
        anchor: Anchor,
        holding: &Holding,
        world: &mut World,
    ) -> Option<()> {
        let (id, guide, dt) = (self.body.id, settings.guide, world.dt());
        let carrier = self.solved_carrier(world).map(|(key, rest)| {
            let body = world.solver.staged(key);
            (body.id, body.pose, body.center, body.free_velocity, rest)
        });
        let anchor = carrier.map_or(anchor, |(_, pose, center, velocity, rest)| Anchor {
            start: pose * rest,
            end: velocity.advance(&pose, center, dt) * rest,
            ..anchor
        });
        let pose = self.mechanism.pose(&guide, &anchor.start);
        rigid.place(pose, world.physics.threaded);
        let hands = gripping_hands(id, holding);
        let mut pull = self.grips.pull(
            hands.clone(),
            (&guide, self.mechanism.value),
            &anchor,
            &world.clock,
        );
        let key = world.stage(self.body, &rigid)?;
        let (assembly, body) = (world.assemblies.of(id)?, world.solver.staged(key));
        body.mass.inertia = rotate_tensor(
            body.mass.inertia,
            pose.rotation * body.pose.rotation.inverse(),
        );
        (body.pose, body.role, body.load) = (
            pose,
            Role::Driven,
            world.assemblies.load_on(id, body.mass.mass),
        );
        // Its own damping is replaced by the mechanism's.
        body.free_velocity = rigid
            .velocity
            .shifted(pose.transform_vector(body.center - rigid.center))
            + rigid.acceleration * dt;
        assembly.carriage.inspect(|carriage| carriage.apply(body));
        if std::mem::take(&mut self.was_put) {
            body.free_velocity = Velocity::between(
                &pose,
                &self.mechanism.pose(&guide, &anchor.end),
                body.center,
                dt,
            );
        }
        let frame = pose * guide.frame();
        let mount = match carrier {
            Some((carrier, carrier_pose, ..)) => {
                body.drive = self
                    .grasp
                    .drive(hands, settings, body, assembly.held_count == 1, dt);
                // Only a knob is turned by the wrist. Anything else follows where the hand pulls it.
                pull.strength = pull.twist_strength;
                JointEnd::Body(carrier, carrier_pose.inv_mul(&frame))
            }
            None => JointEnd::Ground(
                frame,
                Velocity::between(
                    &frame,
                    &(anchor.end * anchor.start.inv_mul(&frame)),
                    Vec3::ZERO,
                    dt,
                ),
            ),
        };
        let joint = self.mechanism.joint(settings, mount, body, &pull, dt);
        world.solver.add_joint(id, world.assemblies.rank(id), joint);
        (self.step, self.key, self.is_jointed) = (Some((rigid, anchor)), Some(key), true);
        Some(())
    }
}
