//! Puts a still mechanism to sleep, in such a way that whatever wakes it finds it on its path.

use godot::classes::RigidBody3D;
use heft_core::math::BoundingVolume;
use heft_core::mechanism::{MechanismSettings, is_neighbour};

use crate::engine::{self, Sensor, ServerJoint, server};
use crate::world::{BodyHandle, SolverKey, World};

/// Half of the engines' own time, so that Heft and not the engine puts it to sleep.
const SECONDS_TO_SLEEP: f32 = 0.25;
/// An area reports a body two steps late, in which a hard throw goes this far.
const WATCHED_DISTANCE: f32 = 0.5;

#[derive(Default)]
pub(super) struct Sleep {
    seconds_still: f32,
    /// Awake, since it last put its neighbours to sleep.
    seconds_since_settling: f32,
    /// Holds it in the step after an impulse. Jolt ignores a joint in the step of a collision.
    joint: Option<ServerJoint>,
    /// Sees what may collide with it, from the first time that it sleeps.
    pub sensor: Option<Sensor>,
}

impl Sleep {
    pub fn stir(&mut self) {
        self.seconds_still = 0.0;
    }

    /// A force that has woken it shows only once the engine has stepped.
    pub fn end(&mut self, dt: f32) {
        (self.joint, self.seconds_still) =
            (None, self.seconds_still.min(SECONDS_TO_SLEEP - 1.5 * dt));
    }

    /// Returns whether it is time to sleep.
    pub fn step(&mut self, is_still: bool, world: &World) -> bool {
        self.seconds_still = if is_still {
            self.seconds_still + world.dt()
        } else {
            0.0
        };
        self.seconds_since_settling += world.dt();
        // Neighbours wake each other, so they must all fall asleep in the same tick.
        self.seconds_still >= SECONDS_TO_SLEEP && world.physics.tick.is_multiple_of(2)
    }

    /// `None` if the game does not let it sleep.
    pub fn begin(
        &mut self,
        own: BodyHandle,
        key: SolverKey,
        (settings, value): (&MechanismSettings, f64),
        world: &World,
    ) -> Option<()> {
        let node = world
            .bodies
            .node(own)
            .filter(|node| node.is_able_to_sleep())?;
        let (body, scene) = (world.solver.body(key)?, world.solver.scene(key)?);
        // A neighbour that a gentle force has woken needs time to gather speed.
        if self.seconds_since_settling >= SECONDS_TO_SLEEP {
            self.seconds_since_settling = 0.0;
            (scene
                .bodies()
                .iter()
                .filter(|other| is_neighbour(body, other)))
            .filter_map(|other| engine::node::<RigidBody3D>(world.solver.node(other.id)?))
            .filter(|other| other.is_able_to_sleep())
            .for_each(|other| server::put_to_sleep(&other));
        }
        if let Some(bounds) = body.collider.bounds() {
            self.sensor.get_or_insert_default().place(
                server::space(own.rid),
                body.mask,
                &body.pose,
                &bounds.loosened(WATCHED_DISTANCE),
            );
        }
        let frame = settings.guide.frame();
        self.joint = Some(ServerJoint::new(
            (None, body.pose * frame),
            (node.clone().upcast(), frame),
            &settings.axes_from(value),
            world.physics.is_jolt,
        ));
        server::put_to_sleep(node);
        Some(())
    }
}
