//! What a step has to tell the game. Events wait until nothing is bound or borrowed, so that a
//! handler may do anything.

use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::ShaderMaterial;
use godot::prelude::*;
use heft_core::grip::{HapticMixer, Pulse};

use super::profile::BladeHit;

#[derive(Clone, Copy)]
pub struct Strike {
    pub other: Option<InstanceId>,
    pub point: Vec3,
    pub speed: f32,
}

/// Each is for one node. Those down to [`Self::Swished`] are that node's signals of the same name.
pub enum Event {
    Grabbed(InstanceId),
    /// With the other party for a hand or a grabbable, and with none for a button.
    Released(Option<InstanceId>),
    HoverChanged(Option<InstanceId>),
    Struck(Strike),
    Clashed(Strike),
    ValueChanged(f32),
    DetentReached(i64),
    LimitReached(bool),
    Pressed,
    Toggled(bool),
    SwingStarted,
    Exhausted,
    Recovered,
    PickedUp(InstanceId),
    Dropped(InstanceId),
    Deactivated,
    Recalled,
    Drawn,
    Inserted(InstanceId),
    Removed(InstanceId),
    AreaStruck(Strike),
    Stabbed(Strike),
    Withdrawn(InstanceId),
    SleepingStateChanged,
    EnteredWater(f32),
    ExitedWater,
    SurfaceHit(Strike),
    Swished(f32),

    /// A usable's `activated` or `deactivated`, by this hand.
    Used(InstanceId, bool),
    /// Sets what a blade's getters say during the signal that follows.
    DescribeHit(Rc<Cell<BladeHit>>, BladeHit),
    /// For a controller.
    Vibrate(Pulse),
    /// For a hand, which takes the body if it is empty.
    Offer(InstanceId),
    /// For a node of Heft's own, which becomes a hidden child of this one.
    Attach(InstanceId),
    ShowOverlay {
        parent: InstanceId,
        subject: InstanceId,
        material: Gd<ShaderMaterial>,
    },
    HideOverlay,
}

#[derive(Default)]
pub struct Events {
    queue: VecDeque<(InstanceId, Event)>,
    /// For each tracker that is vibrating, with the controller that last asked. Two may share one.
    mixers: Vec<(StringName, InstanceId, HapticMixer)>,
}

impl Events {
    pub fn push(&mut self, node: InstanceId, event: Event) {
        self.queue.push_back((node, event));
    }

    pub fn vibrate(&mut self, controller: InstanceId, tracker: StringName, pulse: Pulse) {
        let known = self.mixers.iter().position(|(name, ..)| *name == tracker);
        let mut mixer = known
            .map(|index| self.mixers.swap_remove(index).2)
            .unwrap_or_default();
        self.queue.extend(
            mixer
                .add(pulse)
                .map(|pulse| (controller, Event::Vibrate(pulse))),
        );
        self.mixers.push((tracker, controller, mixer));
    }

    pub(super) fn advance_pulses(&mut self, seconds: f32) {
        self.mixers.retain_mut(|(_, controller, mixer)| {
            self.queue.extend(
                mixer
                    .advance(seconds)
                    .map(|pulse| (*controller, Event::Vibrate(pulse))),
            );
            !mixer.is_silent() && controller.lookup_validity()
        });
    }

    pub fn pop(&mut self) -> Option<(InstanceId, Event)> {
        self.queue.pop_front()
    }
}
