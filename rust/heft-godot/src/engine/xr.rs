//! What an XR tracker says about a hand, and whether to believe it.

use std::cell::Cell;

use glam::Vec3;
use godot::classes::xr_hand_tracker::HandJoint;
use godot::classes::xr_positional_tracker::TrackerHand;
use godot::classes::{XrController3D, XrHandTracker, XrNode3D, XrPositionalTracker, XrServer};
use godot::prelude::*;
use heft_core::grip::Pulse;
use heft_core::hand::JOINT_COUNT;
use heft_core::math::{Pose, Velocity};

use super::convert::{mat3, pose, vec3};

/// Godot stops updating such a controller, and goes on calling its last pose tracked.
const UNBOUND_PROFILE: &str = "/interaction_profiles/none";

/// On a controller tracker that stands for a bare hand, this metadata is that hand's tracker.
const BARE_HAND: &str = "heft_bare_hand";
/// The output in Godot's default action map.
pub const HAPTIC_ACTION: &str = "haptic";

/// The metres of the world in one of the player's.
pub fn world_scale() -> f32 {
    XrServer::singleton().get_world_scale() as f32
}

pub fn vibrate(controller: &mut Gd<XrController3D>, pulse: Pulse) {
    let amplitude = pulse.amplitude.min(1.0).into();
    controller.trigger_haptic_pulse(HAPTIC_ACTION, 0.0, amplitude, pulse.seconds.into(), 0.0);
}

pub struct XrTracker {
    pub node: Gd<XrNode3D>,
    last_pose: Cell<Transform3D>,
}

pub struct TrackerReport {
    pub is_tracked: bool,
    /// In the origin's space. A part that the runtime does not know is exactly zero.
    pub velocity: Velocity,
}

pub struct HandReport {
    pub is_left: bool,
    /// The palm and every joint in the origin's space, while they are tracked.
    pub joints: Option<(Pose, [Vec3; JOINT_COUNT])>,
}

impl XrTracker {
    pub fn new(node: Gd<XrNode3D>) -> Self {
        Self {
            node,
            last_pose: Cell::default(),
        }
    }

    /// `None` while the node has no tracker.
    pub fn report(&self, world_scale: f32) -> Option<TrackerReport> {
        let server = &*XrServer::singleton();
        let sample = &*self.node.get_pose()?;
        let frame = mat3(server.get_reference_frame().basis);
        Some(TrackerReport {
            is_tracked: sample.get_has_tracking_data() && !self.is_made_up(sample.get_transform()),
            velocity: Velocity::new(
                frame * vec3(sample.get_linear_velocity()) * world_scale,
                frame * vec3(sample.get_angular_velocity()),
            ),
        })
    }

    /// Where OpenXR knows only the orientation, Godot gives a position of zero. Only a runtime's
    /// tracker has a profile; one that a script drives may really be there.
    fn is_made_up(&self, pose: Transform3D) -> bool {
        let has_no_position = vec3(pose.origin) == Vec3::ZERO;
        let is_suspect = self.last_pose.replace(pose) == pose || has_no_position;
        is_suspect
            && self.profile().is_some_and(|profile| {
                has_no_position || profile == UNBOUND_PROFILE || super::openxr::is_unfocused()
            })
    }

    /// `None` unless it follows a bare hand.
    pub fn report_hand(&self, world_scale: f32) -> Option<HandReport> {
        let server = &*XrServer::singleton();
        let hand = server
            .get_tracker(&self.node.get_tracker())?
            .try_cast::<XrHandTracker>();
        let hand = hand.map_or_else(
            |other| {
                other
                    .has_meta(BARE_HAND)
                    .then(|| other.get_meta(BARE_HAND).try_to().ok())?
            },
            Some,
        )?;
        let frame = server.get_reference_frame();
        let joint = |index: usize| {
            let joint = hand.get_hand_joint_transform(HandJoint::from_ord(index as i32));
            frame * Transform3D::new(joint.basis, joint.origin * world_scale)
        };
        let palm = hand
            .get_has_tracking_data()
            .then(|| pose(joint(0)))
            .flatten();
        Some(HandReport {
            is_left: hand.get_tracker_hand() == TrackerHand::LEFT,
            joints: palm.map(|palm| (palm, std::array::from_fn(|index| vec3(joint(index).origin)))),
        })
    }

    /// The global aim pose of its tracker, if that has one.
    pub fn aim(&self) -> Option<Pose> {
        let tracker = XrServer::singleton()
            .get_tracker(&self.node.get_tracker())?
            .try_cast::<XrPositionalTracker>()
            .ok()?;
        let aim = tracker.has_pose("aim").then(|| tracker.get_pose("aim"))??;
        pose(self.node.get_parent_node_3d()?.get_global_transform() * aim.get_adjusted_transform())
    }

    pub fn profile(&self) -> Option<GString> {
        let tracker = XrServer::singleton().get_tracker(&self.node.get_tracker())?;
        let profile = tracker
            .try_cast::<XrPositionalTracker>()
            .ok()?
            .get_tracker_profile();
        (!profile.is_empty()).then_some(profile)
    }
}
