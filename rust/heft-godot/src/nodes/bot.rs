use godot::classes::node::InternalMode;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use heft_core::fencing::{Bot, BotSettings, Style};

use super::setting::{Link, Owner, Setting};
use super::setup_warnings;
use super::{HeftEndurance, HeftHand, SpringSword};
use crate::engine::convert::transform;
use crate::runtime::{self, Described};
use crate::systems::bots::BotProfile;

/// A sparring partner with the same hand, wrist and endurance as the player.
///
/// It stands at its origin, facing -Z, and takes up [member sword] by itself. It has no body or
/// mesh; add your own as children.
#[derive(GodotClass)]
#[class(tool, base = Node3D)]
pub struct SwordBot {
    /// While off, it lets go of its sword.
    #[export]
    pub(super) enabled: Setting<bool>,
    /// How it fights: 0 holds a guard, 1 blocks the nearest held blade, and 2 swings at random.
    #[export(enum = (Dummy = 0, Defensive = 1, Aggressive = 2))]
    pub(super) style: Setting<i32>,
    /// The sword that it fights with.
    #[export]
    pub(super) sword: Link<SpringSword>,
    /// The same seed gives the same swings.
    #[export]
    pub(super) random_seed: Setting<i64>,

    /// How far its hand can go from its shoulder.
    #[export_group(name = "Arm")]
    #[export(range = (0.2, 2.0, 0.01, or_greater, or_less, suffix = "m"))]
    pub(super) reach: Setting<f32>,
    /// The fastest that it moves its hand.
    #[export(range = (0.1, 15.0, 0.1, or_greater, or_less, suffix = "m/s"))]
    pub(super) max_hand_speed: Setting<f32>,

    pub(super) hand: Link<HeftHand>,
    endurance: Link<HeftEndurance>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for SwordBot {
    fn init(base: Base<Node3D>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            style: of.integer("style", 0, 0..=2),
            sword: of.link(),
            random_seed: of.seed("random_seed", 0),
            reach: of.number("reach", 0.65, 0.1..=100.0),
            max_hand_speed: of.number("max_hand_speed", 6.0, 0.01..=100.0),
            hand: of.link(),
            endurance: of.link(),
            base,
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                // First, so that its hand finds it as its rig.
                runtime::enter(self);
                self.get_hand();
            }
            Node3DNotification::EXIT_TREE => runtime::leave(self),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl SwordBot {
    /// Holds a guard.
    #[constant]
    const STYLE_DUMMY: i32 = 0;
    /// Blocks the nearest held blade.
    #[constant]
    const STYLE_DEFENSIVE: i32 = 1;
    /// Swings at random.
    #[constant]
    const STYLE_AGGRESSIVE: i32 = 2;

    /// Emitted when it begins an attack.
    #[signal]
    fn swing_started();

    /// Returns the hand that it fights with, which is an internal child.
    #[func]
    fn get_hand(&mut self) -> Gd<HeftHand> {
        self.hand.get().unwrap_or_else(|| {
            let mut hand = HeftHand::new_alloc();
            hand.set_transform(transform(&Bot::new(&self.settings()).hand()));
            let endurance = self.get_endurance();
            hand.bind_mut().endurance.put(Some(&endurance));
            hand.bind_mut().highlight_hovered.put(false);
            self.hand.put(Some(&hand));
            self.adopt(hand.clone().upcast(), "Hand");
            hand
        })
    }

    /// Returns its own pool of energy, which is an internal child. Tune it to set the difficulty.
    #[func]
    fn get_endurance(&mut self) -> Gd<HeftEndurance> {
        self.endurance.get().unwrap_or_else(|| {
            let endurance = HeftEndurance::new_alloc();
            self.endurance.put(Some(&endurance));
            if let Some(mut hand) = self.hand.get() {
                hand.bind_mut().endurance.put(Some(&endurance));
            }
            self.adopt(endurance.clone().upcast(), "Endurance");
            endurance
        })
    }

    /// Returns `true` from [signal swing_started] until it has drawn its blade back.
    #[func(gd_self)]
    fn is_swinging(this: Gd<Self>) -> bool {
        runtime::ask(this.instance_id(), |systems, _| {
            systems.bots.is_swinging(this.instance_id())
        })
        .unwrap_or(false)
    }

    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as
    /// configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::bot)
    }
}

impl SwordBot {
    fn settings(&self) -> BotSettings {
        BotSettings {
            style: match self.style.get() {
                Self::STYLE_DUMMY => Style::Dummy,
                Self::STYLE_DEFENSIVE => Style::Defensive,
                _ => Style::Aggressive,
            },
            seed: self.random_seed.get().cast_unsigned(),
            reach: self.reach.get(),
            max_hand_speed: self.max_hand_speed.get(),
        }
    }

    fn adopt(&mut self, mut part: Gd<Node>, name: &str) {
        part.set_name(name);
        let mut base = self.base_mut();
        base.add_child_ex(&part)
            .internal(InternalMode::FRONT)
            .done();
    }
}

impl Described for SwordBot {
    type Profile = BotProfile;

    fn profile(&self) -> Self::Profile {
        BotProfile {
            settings: self.settings(),
            hand: self.hand.id(),
            sword: self.sword.id().filter(|_| self.enabled.get()),
        }
    }
}
