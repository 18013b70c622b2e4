use glam::Vec3;
use godot::classes::node::InternalMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, PackedScene};
use godot::prelude::*;

use super::setting::{Owner, Setting};
use super::{HeftGrabPoint, setup_warnings};
use crate::engine::convert::vec3;
use crate::runtime::Described;

const PREVIEW: &str = "Preview";

/// A pose that the fingers take on a [HeftGrabPoint], in place of closing on the surface.
///
/// Make it a direct child of the grab point. The editor shows the ready hand in the pose. Each finger has the bends of its three joints, from the palm outwards, and moving this node moves the hand. It is for a right hand and is mirrored for a left one, unless the grab point is for the left hand only.
#[derive(GodotClass)]
#[class(tool, base = Node3D)]
pub struct HeftHandPose {
    /// While off, the fingers close on the surface.
    #[export]
    pub(super) enabled: Setting<bool>,
    /// The thumb's swing out in front of the palm, and its two bends.
    #[export(range = (-45.0, 110.0, 1.0, radians_as_degrees))]
    thumb: Setting<Vector3>,
    /// The bends of the index finger.
    #[export(range = (-45.0, 110.0, 1.0, radians_as_degrees))]
    index: Setting<Vector3>,
    /// The bends of the middle finger.
    #[export(range = (-45.0, 110.0, 1.0, radians_as_degrees))]
    middle: Setting<Vector3>,
    /// The bends of the ring finger.
    #[export(range = (-45.0, 110.0, 1.0, radians_as_degrees))]
    ring: Setting<Vector3>,
    /// The bends of the little finger.
    #[export(range = (-45.0, 110.0, 1.0, radians_as_degrees))]
    little: Setting<Vector3>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for HeftHandPose {
    fn init(base: Base<Node3D>) -> Self {
        let of = Owner::new::<Self>(&base);
        let finger = |name| of.vector3(name, Vector3::new(1.0, 1.125, 0.75), -2.0..=2.0);
        Self {
            enabled: of.flag("enabled", true),
            thumb: of.vector3("thumb", Vector3::new(1.0, 0.5, 0.5), -2.0..=2.0),
            index: finger("index"),
            middle: finger("middle"),
            ring: finger("ring"),
            little: finger("little"),
            base,
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::READY
            && Engine::singleton().is_editor_hint()
            && !self.base().has_node(PREVIEW)
        {
            self.add_preview();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl HeftHandPose {
    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::hand_pose)
    }
}

impl HeftHandPose {
    pub(super) fn angles(&self) -> [Vec3; 5] {
        [
            &self.thumb,
            &self.index,
            &self.middle,
            &self.ring,
            &self.little,
        ]
        .map(|finger| vec3(finger.get()))
    }

    /// Where it puts a hand, in that hand's own space.
    pub(super) fn offset_for(&self, is_left: bool) -> Transform3D {
        let mirror = Transform3D::IDENTITY.scaled(Vector3::new(
            if is_left == self.is_for_left() {
                1.0
            } else {
                -1.0
            },
            1.0,
            1.0,
        ));
        mirror * self.base().get_transform() * mirror
    }

    fn is_for_left(&self) -> bool {
        let point = self
            .base()
            .get_parent()
            .and_then(|parent| parent.try_cast::<HeftGrabPoint>().ok());
        point.is_some_and(|point| point.bind().hand.get() == HeftGrabPoint::HAND_LEFT)
    }

    /// It has no owner, so it is not saved.
    fn add_preview(&mut self) -> Option<()> {
        let path = format!(
            "res://addons/heft/rig/hand_{}.tscn",
            if self.is_for_left() { "left" } else { "right" }
        );
        let mut preview = try_load::<PackedScene>(&path).ok()?.instantiate()?;
        preview.set_name(PREVIEW);
        self.base_mut()
            .add_child_ex(&preview)
            .internal(InternalMode::BACK)
            .done();
        Some(())
    }
}

impl Described for HeftHandPose {
    type Profile = ();

    fn profile(&self) {}
}
