use std::rc::Rc;

use godot::classes::Engine;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use heft_core::button::CapSettings;

use super::setting::{Link, Owner, Setting, SharedSetting};
use super::setup_warnings;
use crate::engine;
use crate::runtime::{self, Described};
use crate::systems::buttons::{ButtonProfile, ButtonStatus, fit_plain_cap};

/// A push button that follows whatever presses it, at any speed.
///
/// Its origin is the centre of the cap's top face at rest, and it presses along its -Y. Any area or
/// body on [member collision_mask] can press it, except one that does not move relative to it, such
/// as its housing. It needs no collision shape.
#[derive(GodotClass)]
#[class(tool, base = Node3D)]
pub struct TraceButton {
    /// While off, it is released and cannot be pressed.
    #[export]
    pub(super) enabled: Setting<bool>,

    /// The size of the cap's face, along X and Z.
    #[export_group(name = "Cap")]
    #[export(range = (0.001, 1.0, 0.001, or_greater, suffix = "m"))]
    pub(super) size: Setting<Vector2>,
    /// How far the cap can go down.
    #[export(range = (0.001, 0.2, 0.001, or_greater, or_less, suffix = "m"))]
    pub(super) travel: Setting<f32>,
    /// The node that is moved to show the depth. With none, the button shows a plain cap of its
    /// own.
    #[export]
    pub(super) cap: Link<Node3D>,
    /// How long the cap takes to spring back up.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    pub(super) return_time: Setting<f32>,

    /// The share of [member travel] at which it becomes pressed.
    #[export_group(name = "Pressing")]
    #[export(range = (0.01, 1.0, 0.01))]
    pub(super) press_threshold: Setting<f32>,
    /// The share of [member travel] at which it is released again. Keep it well below
    /// [member press_threshold], so that a trembling hand presses once.
    #[export(range = (0.0, 1.0, 0.01))]
    pub(super) release_threshold: Setting<f32>,
    /// The physics layers of the areas and bodies that can press it.
    #[export(flags_3d_physics)]
    pub(super) collision_mask: Setting<u32>,
    /// How far below the cap a presser that has gone through still holds it down.
    #[export(range = (0.01, 2.0, 0.01, or_greater, or_less, suffix = "m"))]
    pub(super) trace_depth: Setting<f32>,
    /// The strength of the click in the controller that presses it. 0 turns it off.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    pub(super) haptic_strength: Setting<f32>,

    /// Makes each press flip [member toggled_on].
    #[export_group(name = "Toggle")]
    #[export]
    pub(super) toggle_mode: Setting<bool>,
    /// The state of a button in [member toggle_mode].
    #[export]
    pub(super) toggled_on: SharedSetting<bool>,

    status: Rc<ButtonStatus>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for TraceButton {
    fn init(base: Base<Node3D>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            size: of.vector2("size", Vector2::new(0.1, 0.1), 0.001..=100.0),
            travel: of.number("travel", 0.02, 0.0005..=10.0),
            cap: of.link(),
            return_time: of.number("return_time", 0.08, 0.0..=60.0),
            press_threshold: of.number("press_threshold", 0.8, 0.01..=1.0),
            release_threshold: of.number("release_threshold", 0.5, 0.0..=1.0),
            collision_mask: of.mask("collision_mask", 1),
            trace_depth: of.number("trace_depth", 1.0, 0.001..=100.0),
            haptic_strength: of.number("haptic_strength", 0.5, 0.0..=10.0),
            toggle_mode: of.flag("toggle_mode", false),
            toggled_on: SharedSetting::new(of.flag("toggled_on", false)),
            status: Rc::default(),
            base,
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as Notice;
        match what {
            Notice::ENTER_TREE => {
                self.base_mut().set_notify_transform(true);
                // In the editor there is no runtime to keep the plain cap in shape.
                self.base_mut()
                    .set_process_internal(Engine::singleton().is_editor_hint());
                runtime::enter(self);
            }
            Notice::INTERNAL_PROCESS => {
                let (this, profile) = (self.to_gd().upcast(), self.profile());
                let _unbound = self.base_mut();
                fit_plain_cap(&this, &profile);
            }
            Notice::EXIT_TREE => runtime::leave(self),
            // One that is awake is read in every sample anyway.
            Notice::TRANSFORM_CHANGED if !self.status.is_awake.get() => {
                runtime::notify(self, |systems, _, id| systems.buttons.moved(id))
            }
            Notice::PAUSED
            | Notice::UNPAUSED
            | Notice::DISABLED
            | Notice::ENABLED
            | Notice::ENTER_WORLD => {
                runtime::changed(self.base().instance_id(), runtime::update::<Self>);
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl TraceButton {
    /// Emitted when the cap goes down past [member press_threshold].
    #[signal]
    fn pressed();

    /// Emitted when the cap comes back up past [member release_threshold].
    #[signal]
    fn released();

    /// Emitted in [member toggle_mode] when a press flips [member toggled_on].
    #[signal]
    fn toggled(on: bool);

    /// Returns how far down the cap is, from 0 at rest to 1 at the end of its [member travel].
    #[func]
    fn get_depth(&self) -> f32 {
        self.status.cap.get().depth()
    }

    /// Returns whether it is between [signal pressed] and [signal released].
    #[func]
    fn is_pressed(&self) -> bool {
        self.status.cap.get().is_pressed()
    }

    /// Returns the area or body that pushes the cap deepest, or last did. It is null while the cap
    /// is at rest.
    #[func]
    fn get_presser(&self) -> Option<Gd<Node3D>> {
        self.status.presser.get().and_then(engine::node)
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::button)
    }
}

impl Described for TraceButton {
    type Profile = ButtonProfile;

    fn profile(&self) -> Self::Profile {
        ButtonProfile {
            enabled: self.enabled.get(),
            size: self.size.get().to_array().into(),
            travel: self.travel.get(),
            trace_depth: self.trace_depth.get(),
            settings: CapSettings {
                press_threshold: self.press_threshold.get(),
                release_threshold: self.release_threshold.get(),
                return_time: self.return_time.get(),
            },
            mask: self.collision_mask.get(),
            haptic_strength: self.haptic_strength.get(),
            cap: self.cap.id(),
            toggle: self.toggle_mode.get().then(|| self.toggled_on.cell.clone()),
            status: self.status.clone(),
        }
    }
}
