mod bones;
mod fingers;

use godot::classes::{ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D, XrNode3D};
use godot::prelude::*;
use heft_core::hand::{HandPose, RELAXED};

pub(super) use self::bones::HandBones;
use self::fingers::Fingers;
use super::setting::{Link, Owner, Setting};
use super::{HeftHand, HeftHandBody, HeftHandPose, setup_warnings};
use crate::engine::convert::{affine, transform};
use crate::engine::{self, report};
use crate::runtime::{self, Described};
use crate::world::Side;

/// The skeleton, its count of bones and the side that its bones were found for.
type SkeletonKey = (InstanceId, i32, Option<bool>);

/// Poses the fingers of a rigged hand, so that they close on whatever it holds.
///
/// Make it a child of a [Skeleton3D] whose bones have the names that [XRHandModifier3D] uses. An empty hand follows the grip, the trigger and the thumb, and a bare hand its tracked fingers. If the skeleton is under the hand's controller, it also keeps the wrist on what is held.
#[derive(GodotClass)]
#[class(tool, base = SkeletonModifier3D)]
pub struct HeftHandPoser {
    /// While off, it leaves the skeleton as it is.
    #[export]
    enabled: Setting<bool>,
    /// The hand to show. If it is empty, the nearest [HeftHand] above this node is used.
    #[export]
    pub(super) hand: Link<HeftHand>,
    bones: Option<(SkeletonKey, Option<HandBones>)>,
    fingers: Fingers,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for HeftHandPoser {
    fn init(base: Base<SkeletonModifier3D>) -> Self {
        let of = Owner::new::<Self>(&base);
        Self {
            enabled: of.flag("enabled", true),
            hand: of.link(),
            bones: None,
            fingers: Fingers::default(),
            base,
        }
    }

    #[func(gd_self)]
    fn process_modification(this: Gd<Self>) {
        pose_skeleton(this);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl HeftHandPoser {
    /// Returns the mistakes in this node's set-up, each with its cure. The editor shows the same as configuration warnings.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        setup_warnings::of(self, setup_warnings::hand_poser)
    }
}

/// The runtime may bind the node, so its state is taken out of it meanwhile.
fn pose_skeleton(mut this: Gd<HeftHandPoser>) -> Option<()> {
    let (id, mut skeleton) = (
        this.instance_id(),
        this.get_skeleton().filter(|_| this.bind().enabled.get())?,
    );
    let hand = this
        .bind()
        .hand
        .get()
        .or_else(|| engine::nearest(&this))
        .filter(|hand| hand.is_inside_tree());
    let side = hand.as_ref().and_then(|hand| {
        runtime::ask(id, |systems, _| {
            systems.control.holding.hand(hand.instance_id())?.side()
        })?
    });
    let key = (
        skeleton.instance_id(),
        skeleton.get_bone_count(),
        side.map(|side| side == Side::Left),
    );
    let known = this
        .bind_mut()
        .bones
        .take()
        .filter(|(known, _)| *known == key);
    let (_, bones) = known.unwrap_or_else(|| {
        let found = HandBones::find(&skeleton, key.2).inspect_err(|bone| {
            report::warn(
                id,
                &format!("its skeleton has no {bone}, so it poses nothing."),
            )
        });
        (key, found.ok())
    });
    if let Some(bones) = &bones {
        let pose = hand
            .and_then(|hand| follow_hand(&mut this, &hand, bones, &mut skeleton))
            .unwrap_or_else(|| {
                bones.shape.bend_all(
                    engine::nearest::<HeftHandPose>(&this)
                        .map_or(RELAXED, |pose| pose.bind().angles()),
                )
            });
        bones.apply(&mut skeleton, &pose);
    }
    this.bind_mut().bones = Some((key, bones));
    Some(())
}

fn follow_hand(
    this: &mut Gd<HeftHandPoser>,
    node: &Gd<HeftHand>,
    bones: &HandBones,
    skeleton: &mut Gd<Skeleton3D>,
) -> Option<HandPose> {
    let (id, hand_id) = (this.instance_id(), node.instance_id());
    let (shown, point) = runtime::ask(id, |systems, _| {
        let hand = systems.control.holding.hand(hand_id)?;
        Some((hand.shown, systems.control.holding.point_of(hand)))
    })??;
    let poses = point
        .and_then(engine::node::<Node>)
        .map(|point| point.get_children())
        .unwrap_or_default();
    let authored = poses
        .iter_shared()
        .filter_map(|child| engine::node::<HeftHandPose>(child.instance_id()))
        .find(|pose| pose.bind().enabled.get());
    let (drawn, place) = (transform(&shown.pose()?), skeleton.get_global_transform());
    let mut wrist = skeleton.get_bone_global_pose(bones.wrist);
    let carrier = engine::nearest::<XrNode3D>(node)
        .map_or_else(|| node.clone().upcast::<Node3D>(), Gd::upcast);
    // A skeleton that is elsewhere has an arm, whose wrist is the game's to place.
    if engine::contains(&carrier, skeleton) && place.basis.determinant().is_normal() {
        let now = if engine::nearest::<HeftHandBody>(skeleton).is_some() {
            drawn
        } else {
            transform(&shown.hand?)
        };
        let offset = authored.as_ref().map_or(Transform3D::IDENTITY, |pose| {
            pose.bind().offset_for(bones.is_left)
        });
        wrist = place.affine_inverse() * drawn * offset * now.affine_inverse() * place * wrist;
        skeleton.set_bone_global_pose(bones.wrist, wrist);
    }
    let to_world =
        affine(place * wrist) * affine(skeleton.get_bone_global_rest(bones.wrist)).inverse();
    let mut fingers = std::mem::take(&mut this.bind_mut().fingers);
    let pose = runtime::ask(id, |systems, world| {
        let holding = &systems.control.holding;
        let pose = match &authored {
            Some(authored) => bones.shape.bend_all(authored.bind().angles()),
            None => fingers.choose(
                &bones.shape,
                Some(to_world).filter(|place| place.is_finite())?,
                holding.hand(hand_id)?,
                holding,
                world,
            ),
        };
        Some(fingers.ease_to(pose, world.clock.frame_seconds))
    });
    this.bind_mut().fingers = fingers;
    pose?
}

impl Described for HeftHandPoser {
    type Profile = ();

    fn profile(&self) {}
}
