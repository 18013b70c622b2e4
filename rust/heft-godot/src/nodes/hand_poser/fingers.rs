//! Chooses a hand's finger pose in each frame, and eases towards it.

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use heft_core::hand::{FIST, FingerFitter, HandPose, HandSkeleton, RELAXED};

use crate::systems::holding::{Hand, Holding};
use crate::world::World;

/// In rad/s. A fist closes in a tenth of a second.
const FINGER_SPEED: f32 = 16.0;
/// A grasp is fitted again once the hand has moved this far on what it holds, in metres or radians.
const SAME_PLACE: f32 = 4e-4;
/// The inputs that say that the thumb is down.
const THUMB_ACTIONS: [&str; 4] = ["ax_touch", "by_touch", "primary_touch", "ax_button"];

pub(super) struct Fingers {
    shown: Option<HandPose>,
    fitter: FingerFitter,
    /// The last grasp: of what, with the skeleton where on that, and how.
    grasp: Option<(InstanceId, Affine3A, HandPose)>,
    trigger_action: StringName,
    thumb_actions: [StringName; 4],
}

impl Default for Fingers {
    fn default() -> Self {
        Self {
            shown: None,
            fitter: FingerFitter::default(),
            grasp: None,
            trigger_action: "trigger".into(),
            thumb_actions: THUMB_ACTIONS.map(StringName::from),
        }
    }
}

impl Fingers {
    /// `to_world` is from the skeleton's space at rest.
    pub fn choose(
        &mut self,
        shape: &HandSkeleton,
        to_world: Affine3A,
        hand: &Hand,
        holding: &Holding,
        world: &World,
    ) -> HandPose {
        let surfaces = holding.finger_surfaces(hand, world);
        if let Some(tracked) = hand
            .tracker
            .fingers
            .as_ref()
            .and_then(|fingers| fingers.hand.skeleton.as_ref())
        {
            self.shown = None;
            return self
                .fitter
                .fit(shape, to_world, Some(&shape.imitate(tracked)), &surfaces);
        }
        let Some((held, (_, pose))) = holding.held_by(hand.id(), world).zip(surfaces.first())
        else {
            let goal = shape.bend_all(self.follow_inputs(hand));
            return self.fitter.fit(shape, to_world, Some(&goal), &surfaces);
        };
        let on_held = Affine3A::from_rotation_translation(pose.rotation, pose.translation)
            .inverse()
            * to_world;
        self.grasp
            .take_if(|(last, place, _)| *last != held || !place.abs_diff_eq(on_held, SAME_PLACE));
        self.grasp
            .get_or_insert_with(|| {
                (
                    held,
                    on_held,
                    self.fitter.fit(shape, to_world, None, &surfaces),
                )
            })
            .2
    }

    pub fn ease_to(&mut self, pose: HandPose, seconds: f32) -> HandPose {
        let shown = self.shown.get_or_insert(pose);
        for (shown, wanted) in shown.as_flattened_mut().iter_mut().zip(pose.as_flattened()) {
            *shown = shown.move_towards(*wanted, FINGER_SPEED * seconds);
        }
        *shown
    }

    fn follow_inputs(&self, hand: &Hand) -> [Vec3; 5] {
        let level = |action: &StringName| {
            hand.tracker
                .input(action)
                .filter(|level| level.is_finite())
                .unwrap_or(0.0)
                .clamp(0.0, 1.0)
        };
        let (grip, trigger) = (
            level(&hand.profile.grab_action),
            level(&self.trigger_action),
        );
        let thumb = self.thumb_actions.iter().map(level).fold(0.0, f32::max);
        let levels = [
            (0.7 * thumb).max(grip.min(trigger)),
            trigger,
            grip,
            grip,
            grip,
        ];
        std::array::from_fn(|finger| RELAXED[finger].lerp(FIST[finger], levels[finger]))
    }
}
