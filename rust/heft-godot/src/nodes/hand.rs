use std::rc::Rc;

use godot::classes::RigidBody3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use heft_core::grip::{Pulse, Strength};
use heft_core::math::{Pose, Velocity};

use super::HeftEndurance;
use super::setting::{Link, Owner, Setting};
use super::setup_warnings;
use crate::engine::convert::vector3;
use crate::engine::{self, Placement, report};
use crate::runtime::{self, Described};
use crate::systems::holding::{Hand, HandProfile};
use crate::world::{Side, World};

/// A hand that grabs, carries and throws.
///
/// Under an [XRController3D] it reads the controller's input and velocity, and drives its haptics. Under an [XRNode3D] that follows an [XRHandTracker] it is a bare hand, which grabs by a pinch or a fist.
/// Anywhere else, move it as you like and call [method grab] and [method release].
#[derive(GodotClass)]
#[class(tool, base = Node3D)]
pub struct HeftHand {
    /// While off, it holds nothing and grabs nothing.
    #[export]
    pub(super) enabled: Setting<bool>,
    /// Which hand this is, for a [HeftGrabPoint] that takes only one: 0 asks the controller, 1 is
    /// left and 2 is right.
    #[export(enum = (Automatic = 0, Left = 1, Right = 2))]
    pub(super) side: Setting<i32>,

    /// The OpenXR action that grabs. Leave it empty to grab only from a script.
    #[export_group(name = "Grabbing")]
    #[export]
    pub(super) grab_action: Setting<StringName>,
    /// How far from its origin it can reach a body. Under an [XRNode3D], [member XRServer.world_scale] multiplies it.
    #[export(range = (0.01, 0.5, 0.001, or_greater, or_less, suffix = "m"))]
    pub(super) grab_radius: Setting<f32>,
    /// Makes one press grab and the next let go, so that the grip need not be held.
    #[export]
    pub(super) toggle_grab: Setting<bool>,
    /// Keeps what it holds if the grip opens during a pause or in the headset's own menu. It then lets go after the next squeeze.
    #[export]
    pub(super) keep_through_pause: Setting<bool>,
    /// How far away it can fetch a thing that it points at. 0 turns fetching off. It points along its controller's aim pose, or else along its own -Z.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "m"))]
    reach_distance: Setting<f32>,
    /// Keeps what it holds when a wall stops that, in place of letting go at its `break_distance`. The thing finds its way back, on the player's side of the wall.
    #[export]
    keep_when_blocked: Setting<bool>,
    /// Brings a light thing that has no [HeftGrabPoint] to the palm. For a heavy or anchored one, the hand is shown on it instead. The palm is where a controller's grip pose has it.
    #[export]
    snap_to_palm: Setting<bool>,
    /// The physics layers on which it looks for things to grab.
    #[export(flags_3d_physics)]
    pub(super) collision_mask: Setting<u32>,

    /// The most force that it moves a held body with. It does not limit a [SpringSword].
    #[export_group(name = "Strength")]
    #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "N"))]
    pub(super) max_force: Setting<f32>,
    /// The most torque that it turns a held body with. It does not limit a [SpringSword].
    #[export(range = (0.0, 300.0, 0.1, or_greater, suffix = "N·m"))]
    pub(super) max_torque: Setting<f32>,
    /// The fighter's energy, which a held [SpringSword] drains. Give both hands the same one. With
    /// none, the hand never tires.
    #[export]
    pub(super) endurance: Link<HeftEndurance>,

    /// Scales the vibration from grabs and impacts. 0 turns it off.
    #[export_group(name = "Feedback")]
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    pub(super) haptic_strength: Setting<f32>,
    /// Highlights the body that it would grab.
    #[export]
    pub(super) highlight_hovered: Setting<bool>,

    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for HeftHand {
    fn init(base: Base<Node3D>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            side: of.integer("side", 0, 0..=2),
            grab_action: of.action("grab_action", "grip"),
            grab_radius: of.number("grab_radius", 0.1, 0.001..=100.0),
            toggle_grab: of.flag("toggle_grab", false),
            keep_through_pause: of.flag("keep_through_pause", false),
            reach_distance: of.number("reach_distance", 0.0, 0.0..=100.0),
            keep_when_blocked: of.flag("keep_when_blocked", false),
            snap_to_palm: of.flag("snap_to_palm", false),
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
        runtime::follow_tree(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl HeftHand {
    /// The controller says which hand it is.
    #[constant]
    const SIDE_AUTOMATIC: i32 = 0;
    /// A left hand.
    #[constant]
    const SIDE_LEFT: i32 = 1;
    /// A right hand.
    #[constant]
    const SIDE_RIGHT: i32 = 2;

    /// Emitted when it takes hold of [param body].
    #[signal]
    fn grabbed(body: Gd<RigidBody3D>);

    /// Emitted when it lets go, for any reason. [param body] is null if it has been freed.
    #[signal]
    fn released(body: Option<Gd<RigidBody3D>>);

    /// Emitted when the body that it would grab changes. [param body] is null when none is in
    /// reach.
    #[signal]
    fn hover_changed(body: Option<Gd<RigidBody3D>>);

    /// Emitted once in each frame, when Heft has put everything where it will be seen. Place laser sights, trails and arms here, and not in [method Node._process].
    #[signal]
    fn drawn();

    /// Returns where the hand should be shown: on its grip of what it holds, else at its [HeftHandBody], else where it is. It is for this frame from [signal drawn] on, and for the last frame until then.
    #[func(gd_self)]
    fn get_drawn_transform(this: Gd<Self>) -> Transform3D {
        let own = this
            .is_inside_tree()
            .then(|| Placement::of_node(&this))
            .flatten()
            .unwrap_or_default();
        own.at(state(&this, |hand, _| hand.shown.pose())
            .flatten()
            .unwrap_or(own.pose))
            .transform()
    }

    /// Returns whether the controller's grip is squeezed, or a bare hand makes a pinch or a fist.
    #[func(gd_self)]
    fn is_closed(this: Gd<Self>) -> bool {
        state(&this, |hand, _| hand.is_closed()) == Some(true)
    }

    /// Takes hold of [param body] from any distance, and drops what it held before. The body keeps
    /// its place relative to the hand unless a [HeftGrabPoint] says otherwise. Returns `false` for
    /// anything that is not grabbable now.
    #[func(gd_self)]
    fn grab(this: Gd<Self>, body: Variant) -> bool {
        grab_from(&this, &body, None)
    }

    /// Takes hold of [param body] as if the hand were at the global [param pose], and brings that part of it to the hand. To put things back in a player's hands after a load, give it what [method get_drawn_transform] returned when the game was saved.
    #[func(gd_self)]
    fn grab_from_pose(this: Gd<Self>, body: Variant, pose: Transform3D) -> bool {
        let Some(placement) = Placement::of(pose) else {
            report::warn(
                this.instance_id(),
                "grab_from_pose() needs a pose that is finite.",
            );
            return false;
        };
        grab_from(&this, &body, Some(placement.pose))
    }

    /// Grabs the body that [method get_hovered] returns. Returns `false` if there is none.
    #[func(gd_self)]
    fn grab_nearest(this: Gd<Self>) -> bool {
        runtime::act(this.instance_id(), |systems, world| {
            systems.control.grab_nearest(this.instance_id(), world)
        })
        .unwrap_or(false)
    }

    /// Lets go. The body is thrown with the hand's motion, unless another hand still has it.
    #[func(gd_self)]
    fn release(this: Gd<Self>) {
        let id = this.instance_id();
        runtime::command(id, move |systems, world| systems.control.release(id, world));
    }

    /// Returns the body that it holds, or null.
    #[func(gd_self)]
    fn get_held(this: Gd<Self>) -> Option<Gd<RigidBody3D>> {
        engine::node(Self::get_held_node(this)?.instance_id())
    }

    /// Returns whatever it holds, or null. Unlike [method get_held], this may be a bone or a climbing hold.
    #[func(gd_self)]
    fn get_held_node(this: Gd<Self>) -> Option<Gd<Node3D>> {
        let id = this.instance_id();
        engine::node(runtime::ask(id, |systems, world| {
            systems.control.holding.held_by(id, world)
        })??)
    }

    /// Returns the nearest body in reach as of the last physics tick, or null. A full hand hovers nothing.
    #[func(gd_self)]
    fn get_hovered(this: Gd<Self>) -> Option<Gd<RigidBody3D>> {
        engine::node(state(&this, |hand, _| hand.hovered)??)
    }

    /// Returns whether the held body cannot follow the hand. That is so when an obstacle keeps it over 3 cm away. It is also so when it lags by half of its `break_distance` for any reason, such as its weight.
    #[func(gd_self)]
    fn is_blocked(this: Gd<Self>) -> bool {
        let held = state(&this, |hand, _| hand.held).flatten();
        runtime::ask(this.instance_id(), |systems, _| {
            Some(systems.control.holding.hold_on(held?)?.state.blocked)
        }) == Some(Some(true))
    }

    /// Returns `false` while its controller has lost tracking. It then keeps what it holds.
    #[func(gd_self)]
    fn is_tracked(this: Gd<Self>) -> bool {
        state(&this, |hand, _| hand.tracker.model.is_tracked()).unwrap_or(false)
    }

    /// Returns `false` if the OpenXR action map gives the player's present controller no button for [param action].
    #[func(gd_self)]
    fn has_action_binding(this: Gd<Self>, action: StringName) -> bool {
        state(&this, |hand, world| {
            world.bindings.profile_without(&hand.tracker, &action)
        })
        .flatten()
        .is_none()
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
        runtime::command(id, move |systems, _| systems.announce_teleport(id));
    }

    /// Vibrates its controller at [param amplitude] from 0 to 1, times [member haptic_strength],
    /// for up to 10 [param seconds]. While pulses overlap, the strongest is felt.
    #[func(gd_self)]
    fn pulse(this: Gd<Self>, amplitude: f32, seconds: f32) {
        let id = this.instance_id();
        if !(amplitude >= 0.0 && seconds >= 0.0 && (amplitude + seconds).is_finite()) {
            return report::warn(
                id,
                "pulse() needs an amplitude and a time that are finite and not negative.",
            );
        }
        runtime::command(id, move |systems, world| {
            if let Some(hand) = systems.control.holding.hand(id) {
                let pulse = Pulse::new(amplitude.min(1.0), seconds.min(10.0));
                hand.pulse(pulse, &mut world.events);
            }
        });
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::hand)
    }
}

fn grab_from(hand: &Gd<HeftHand>, body: &Variant, from: Option<Pose>) -> bool {
    let id = hand.instance_id();
    let Ok(body) = body.try_to::<Gd<Object>>().map(|body| body.instance_id()) else {
        report::warn(
            id,
            "grab() was given null, a freed node, or no node at all.",
        );
        return false;
    };
    runtime::act(id, |systems, world| {
        systems.control.grab_from(id, body, from, world)
    })
    .unwrap_or(false)
}

/// `None` outside the tree.
fn state<R>(node: &Gd<HeftHand>, read: impl FnOnce(&Hand, &World) -> R) -> Option<R> {
    let id = node.instance_id();
    runtime::ask(id, |systems, world| {
        Some(read(
            systems
                .control
                .holding
                .hand(id)
                .filter(|hand| hand.tracker.node.get().is_some())?,
            world,
        ))
    })?
}

fn velocity(node: &Gd<HeftHand>) -> Velocity {
    state(node, |hand, world| {
        hand.tracker.model.velocity(&world.clock)
    })
    .unwrap_or_default()
}

impl Described for HeftHand {
    type Profile = HandProfile;

    fn profile(&self) -> Self::Profile {
        let endurance = self
            .endurance
            .get()
            .map(|pool| Rc::downgrade(&pool.bind().profile()));
        HandProfile {
            enabled: self.enabled.get(),
            side: match self.side.get() {
                Self::SIDE_LEFT => Some(Side::Left),
                Self::SIDE_RIGHT => Some(Side::Right),
                _ => None,
            },
            grab_action: self.grab_action.get(),
            grab_radius: self.grab_radius.get(),
            toggles: self.toggle_grab.get(),
            keeps_through_pause: self.keep_through_pause.get(),
            mask: self.collision_mask.get(),
            strength: Strength {
                force: self.max_force.get(),
                torque: self.max_torque.get(),
            },
            endurance: endurance.unwrap_or_default(),
            haptic_strength: self.haptic_strength.get(),
            highlights: self.highlight_hovered.get(),
            snaps_to_palm: self.snap_to_palm.get(),
            reach_distance: self.reach_distance.get(),
            keeps_when_blocked: self.keep_when_blocked.get(),
        }
    }
}
