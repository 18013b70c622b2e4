use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use heft_core::player::PlayerSettings;

use super::setting::{Owner, Setting, check_vector};
use super::setup_warnings;
use crate::engine::convert::vector3;
use crate::engine::report;
use crate::runtime::{self, Described};
use crate::systems::player::{Order, PlayerBody, PlayerProfile};
use crate::world::World;

/// In m/s. Anything faster would look at too much of the level in each tick.
const MAX_SPEED: f32 = 1000.0;

/// The rules of a player's body: steps, slopes, walls, clutter, platforms and climbing.
///
/// Make it a child of a top-level [CharacterBody3D] that is under the [XROrigin3D], and call [method move] in each physics tick. It moves the body and the rig. The body's capsule gives its radius, and the body's [member CharacterBody3D.floor_max_angle] its steepest slope. The ready rigs do all of this. Its lengths and speeds are multiplied by [member XRServer.world_scale].
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct HeftPlayerBody {
    /// While off, it moves nothing, fades nothing and holds no climbing hold.
    #[export]
    enabled: Setting<bool>,
    /// The highest step that the player takes, up or down.
    #[export(range = (0.0, 0.6, 0.01, or_greater, suffix = "m"))]
    step_height: Setting<f32>,
    /// Loose things of up to a seventh of this are kicked aside. Heavier ones block the player, and push them by their momentum.
    #[export(range = (1.0, 200.0, 0.1, or_greater, or_less, suffix = "kg"))]
    mass: Setting<f32>,
    /// The most speed that the player keeps on letting go of a climbing hold.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]
    max_fling_speed: Setting<f32>,
    /// Lets the player fall where there is no ground below. While off, they stay in the air there.
    #[export]
    falls_without_ground: Setting<bool>,
    /// Raises the rig's floor above the feet, so that a seated player sees from a standing height.
    #[export(range = (-1.0, 1.0, 0.01, or_greater, or_less, suffix = "m"))]
    height_offset: Setting<f32>,
    base: Base<Node>,
}

#[godot_api]
impl INode for HeftPlayerBody {
    fn init(base: Base<Node>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            step_height: of.number("step_height", 0.3, 0.0..=2.0),
            mass: of.number("mass", 70.0, 0.001..=1e6),
            max_fling_speed: of.number("max_fling_speed", 8.0, 0.0..=100.0),
            falls_without_ground: of.flag("falls_without_ground", false),
            height_offset: of.number("height_offset", 0.0, -2.0..=2.0),
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        runtime::follow_tree(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl HeftPlayerBody {
    /// Has the body walk at the level, global [param velocity] at the end of this physics tick, and fall, ride and climb. The head may lean [param max_lean] metres from a blocked body before the rig is pushed back. In a tick with no call, the body stays as it is.
    #[func(gd_self, rename = move)]
    fn move_at(this: Gd<Self>, velocity: Vector3, max_lean: f32) {
        if let Some(velocity) = check_vector(&this, "move()", velocity, MAX_SPEED) {
            let max_lean = if max_lean >= 0.0 {
                max_lean.min(100.0)
            } else {
                0.0
            };
            state(&this, |body, _| {
                body.order = Some(Order::Move { velocity, max_lean })
            });
        }
    }

    /// Call this in place of [method move] while something else carries the rig. The body then stays under the head, and nothing stops it.
    #[func(gd_self)]
    fn follow(this: Gd<Self>) {
        state(&this, |body, _| body.order = Some(Order::Follow));
    }

    /// Has the body leave the ground at [param speed] m/s in this tick's move, if it is on the ground.
    #[func(gd_self)]
    fn jump(this: Gd<Self>, speed: f32) {
        match (0.0..=MAX_SPEED).contains(&speed) {
            true => _ = state(&this, |body, _| body.jump_speed = speed),
            false => report::warn(
                this.instance_id(),
                "jump() needs a speed from 0 to 1000 m/s.",
            ),
        }
    }

    /// Puts the body under the head at once, and lets go of climbing holds. Call it after teleporting the rig. Teleports of over 0.5 m are found without it.
    #[func(gd_self)]
    fn place(this: Gd<Self>) {
        let id = this.instance_id();
        runtime::command(id, move |systems, world| {
            systems
                .players
                .get(id)
                .and_then(|body| body.place(&mut systems.control.holding, world));
        });
    }

    /// Returns the body's height in metres. It is the eye's height, or less under a low roof.
    #[func(gd_self)]
    fn get_height(this: Gd<Self>) -> f32 {
        state(&this, |body, _| body.player.height()).unwrap_or(0.0)
    }

    /// Returns how much of the view to hide, from 0 in the open to 1 with the head at a wall or past it.
    #[func(gd_self)]
    fn get_view_fade(this: Gd<Self>) -> f32 {
        state(&this, |body, _| body.fade).unwrap_or(0.0)
    }

    /// Returns whether any hand is on a climbing hold.
    #[func(gd_self)]
    fn is_climbing(this: Gd<Self>) -> bool {
        state(&this, |body, _| body.is_climbing()) == Some(true)
    }

    /// Returns the global point where a line first meets a wall, a floor or a door, or [param to] if it meets none. It passes loose things, and what the player holds or wears. Call it in a physics tick.
    #[func(gd_self)]
    fn cast_line(this: Gd<Self>, from: Vector3, to: Vector3) -> Vector3 {
        let Some((from, to)) = check_vector(&this, "cast_line()", from, 1e6).zip(check_vector(
            &this,
            "cast_line()",
            to,
            1e6,
        )) else {
            return Vector3::ZERO;
        };
        vector3(
            state(&this, |body, world| body.find_wall([from, to], world))
                .flatten()
                .unwrap_or(to),
        )
    }

    /// Returns whether there is ground that is not too steep at the global [param point], and room to crouch on it. Call it in a physics tick.
    #[func(gd_self)]
    fn can_stand_at(this: Gd<Self>, point: Vector3) -> bool {
        let point = check_vector(&this, "can_stand_at()", point, 1e6);
        state(&this, |body, world| body.can_stand_at(point?, world)) == Some(Some(true))
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::player_body)
    }
}

/// `None` outside the tree, or outside a rig.
fn state<R>(
    node: &Gd<HeftPlayerBody>,
    read: impl FnOnce(&mut PlayerBody, &mut World) -> R,
) -> Option<R> {
    let id = node.instance_id();
    runtime::ask(id, |systems, world| {
        Some(read(systems.players.get(id)?, world))
    })?
}

impl Described for HeftPlayerBody {
    type Profile = PlayerProfile;

    fn profile(&self) -> Self::Profile {
        PlayerProfile {
            enabled: self.enabled.get(),
            settings: PlayerSettings {
                step_height: self.step_height.get(),
                mass: self.mass.get(),
                max_fling_speed: self.max_fling_speed.get(),
                ..PlayerSettings::default()
            },
            falls_without_ground: self.falls_without_ground.get(),
            height_offset: self.height_offset.get(),
        }
    }
}
