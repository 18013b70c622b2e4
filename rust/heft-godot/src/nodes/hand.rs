use godot::classes::RigidBody3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use heft_core::math::Velocity;

use super::HeftEndurance;
use crate::engine::convert::vector3;
use crate::holding::Hand;
use crate::runtime::Runtime;
use crate::setting::{Link, Owner, Setting};
use crate::{departures, engine, report, runtime, setup_warnings};

/// A hand that grabs, carries and throws.
///
/// Under an [XRController3D] it reads the controller's input and velocity, and drives its haptics.
/// Anywhere else, move it as you like and call [method grab] and [method release].
#[derive(GodotClass)]
#[class(tool, base = Node3D)]
pub struct HeftHand {
    /// While off, it holds nothing and grabs nothing.
    #[export]
    pub(crate) enabled: Setting<bool>,
    /// Which hand this is, for a [HeftGrabPoint] that takes only one: 0 asks the controller, 1 is
    /// left and 2 is right.
    #[export(enum = (Automatic = 0, Left = 1, Right = 2))]
    pub(crate) side: Setting<i32>,

    /// The OpenXR action that grabs. Leave it empty to grab only from a script.
    #[export_group(name = "Grabbing")]
    #[export]
    pub(crate) grab_action: Setting<StringName>,
    /// How far from its origin it can reach a body.
    #[export(range = (0.01, 0.5, 0.001, or_greater, or_less, suffix = "m"))]
    pub(crate) grab_radius: Setting<f32>,
    /// Makes one press grab and the next let go, so that the grip need not be held.
    #[export]
    pub(crate) toggle_grab: Setting<bool>,
    /// The physics layers on which it looks for things to grab.
    #[export(flags_3d_physics)]
    pub(crate) collision_mask: Setting<u32>,

    /// The most force that it moves a held body with. It does not limit a [SpringSword].
    #[export_group(name = "Strength")]
    #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "N"))]
    pub(crate) max_force: Setting<f32>,
    /// The most torque that it turns a held body with. It does not limit a [SpringSword].
    #[export(range = (0.0, 300.0, 0.1, or_greater, suffix = "N·m"))]
    pub(crate) max_torque: Setting<f32>,
    /// The fighter's energy, which a held [SpringSword] drains. Give both hands the same one. With
    /// none, the hand never tires.
    #[export]
    pub(crate) endurance: Link<HeftEndurance>,

    /// Scales the vibration from grabs and impacts. 0 turns it off.
    #[export_group(name = "Feedback")]
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    pub(crate) haptic_strength: Setting<f32>,
    /// Highlights the body that it would grab.
    #[export]
    pub(crate) highlight_hovered: Setting<bool>,

    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for HeftHand {
    fn init(base: Base<Node3D>) -> Self {
        let of = Owner::new(&base);
        Self {
            enabled: of.flag("enabled", true),
            side: of.integer("side", 0, 0..=2),
            grab_action: of.action("grab_action", "grip"),
            grab_radius: of.number("grab_radius", 0.1, 0.001..=100.0),
            toggle_grab: of.flag("toggle_grab", false),
            collision_mask: of.mask("collision_mask", 1),
            max_force: of.number("max_force", 400.0, 0.0..=1e7),
            max_torque: of.number("max_torque", 60.0, 0.0..=1e7),
            endurance: of.link(),
            haptic_strength: of.number("haptic_strength", 1.0, 0.0..=10.0),
            highlight_hovered: of.flag("highlight_hovered", true),
            base,
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                runtime::notify(self, |runtime, this| runtime.hand_entered(this))
            }
            Node3DNotification::EXIT_TREE => departures::announce(self, Runtime::hand_left),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl HeftHand {
    /// The controller says which hand it is.
    #[constant]
    pub(crate) const SIDE_AUTOMATIC: i32 = 0;
    /// A left hand.
    #[constant]
    pub(crate) const SIDE_LEFT: i32 = 1;
    /// A right hand.
    #[constant]
    pub(crate) const SIDE_RIGHT: i32 = 2;

    /// Emitted when it takes hold of [param body].
    #[signal]
    pub(crate) fn grabbed(body: Gd<RigidBody3D>);

    /// Emitted when it lets go, for any reason. [param body] is null if it has been freed.
    #[signal]
    pub(crate) fn released(body: Option<Gd<RigidBody3D>>);

    /// Emitted when the body that it would grab changes. [param body] is null when none is in
    /// reach.
    #[signal]
    pub(crate) fn hover_changed(body: Option<Gd<RigidBody3D>>);

    /// Takes hold of [param body] from any distance, and drops what it held before. The body keeps
    /// its place relative to the hand unless a [HeftGrabPoint] says otherwise. Returns `false` for
    /// anything that is not grabbable now.
    #[func(gd_self)]
    fn grab(this: Gd<Self>, body: Variant) -> bool {
        let id = this.instance_id();
        let Ok(body) = body.try_to::<Gd<Object>>().map(|body| body.instance_id()) else {
            report::warn(
                id,
                "grab() was given null, a freed node, or no node at all.",
            );
            return false;
        };
        runtime::act(|runtime| runtime.grab(id, body)).unwrap_or(false)
    }

    /// Grabs the body that [method get_hovered] returns. Returns `false` if there is none.
    #[func(gd_self)]
    fn grab_nearest(this: Gd<Self>) -> bool {
        runtime::act(|runtime| runtime.grab_nearest(this.instance_id())).unwrap_or(false)
    }

    /// Lets go. The body is thrown with the hand's motion, unless another hand still has it.
    #[func(gd_self)]
    fn release(this: Gd<Self>) {
        let id = this.instance_id();
        runtime::command(move |runtime| runtime.release(id));
    }

    /// Returns the body that it holds, or null.
    #[func(gd_self)]
    fn get_held(this: Gd<Self>) -> Option<Gd<RigidBody3D>> {
        engine::node(state(&this, |hand, _| hand.held)??)
    }

    /// Returns the nearest body in reach as of the last physics tick, or null. A full hand hovers nothing.
    #[func(gd_self)]
    fn get_hovered(this: Gd<Self>) -> Option<Gd<RigidBody3D>> {
        engine::node(state(&this, |hand, _| hand.hovered)??)
    }

    /// Returns whether an obstacle keeps the held body over 3 cm from the hand, or anything keeps it
    /// half of its `break_distance` away.
    #[func(gd_self)]
    fn is_blocked(this: Gd<Self>) -> bool {
        let blocked = state(&this, |hand, runtime| {
            Some(runtime.holding.hold_on(hand.held?)?.blocked)
        });
        blocked.flatten().unwrap_or(false)
    }

    /// Returns `false` while its controller has lost tracking. It then keeps what it holds.
    #[func(gd_self)]
    fn is_tracked(this: Gd<Self>) -> bool {
        state(&this, |hand, _| hand.follower.model.is_tracked()).unwrap_or(false)
    }

    /// Returns its global velocity in m/s, with walking but without teleports, noise or glitches.
    #[func(gd_self)]
    fn get_velocity(this: Gd<Self>) -> Vector3 {
        vector3(velocity(&this).linear)
    }

    /// Returns its global angular velocity in rad/s, without snap turns, noise or glitches.
    #[func(gd_self)]
    fn get_angular_velocity(this: Gd<Self>) -> Vector3 {
        vector3(velocity(&this).angular)
    }

    /// Says that the player has just been moved at once, for every hand of its rig. Long teleports
    /// and snap turns are found without it; call it for ones so short that they could be a step.
    #[func(gd_self)]
    fn notify_teleport(this: Gd<Self>) {
        let id = this.instance_id();
        runtime::command(move |runtime| {
            let rig = runtime
                .holding
                .hand(id)
                .and_then(|hand| hand.follower.rig.clone());
            runtime.announce_teleport(id, rig);
        });
    }

    /// Vibrates its controller at [param amplitude] from 0 to 1, times [member haptic_strength],
    /// for up to 10 [param seconds].
    #[func(gd_self)]
    fn pulse(this: Gd<Self>, amplitude: f32, seconds: f32) {
        let id = this.instance_id();
        if !(amplitude >= 0.0 && seconds >= 0.0 && (amplitude + seconds).is_finite()) {
            return report::warn(
                id,
                "pulse() needs an amplitude and a time that are finite and not negative.",
            );
        }
        runtime::command(move |runtime| {
            if let Some(hand) = runtime.holding.hand(id) {
                hand.pulse(amplitude.min(1.0), seconds.min(10.0));
            }
        });
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::hand(self)
    }
}

/// `None` outside the tree.
fn state<R>(node: &Gd<HeftHand>, read: impl FnOnce(&Hand, &runtime::Runtime) -> R) -> Option<R> {
    runtime::ask(|runtime| Some(read(runtime.holding.hand(node.instance_id())?, runtime)))?
}

fn velocity(node: &Gd<HeftHand>) -> Velocity {
    state(node, |hand, runtime| {
        hand.follower.model.velocity(&runtime.clock)
    })
    .unwrap_or_default()
}
