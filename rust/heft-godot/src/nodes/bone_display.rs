//! Godot poses a ragdoll's skeleton from its bodies a step late. This hidden modifier poses it from
//! where Heft draws them, so that the skin stays in the hand.

use godot::classes::node::InternalMode;
use godot::classes::{Engine, ISkeletonModifier3D, PhysicalBone3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;

use crate::{engine, runtime};

const NAME: &str = "HeftBoneDisplay";

/// Deferred, because the skeleton may be busy adding its children.
pub(super) fn add_to_skeleton_of(node: &Gd<Node>) {
    let is_ragdoll = node.is_class("PhysicalBoneSimulator3D") || node.is_class("PhysicalBone3D");
    let Some(skeleton) = engine::nearest::<Skeleton3D>(node)
        .filter(|_| is_ragdoll && !Engine::singleton().is_editor_hint())
    else {
        return;
    };
    let id = skeleton.instance_id();
    let add = move |_: &[&Variant]| {
        if let Some(mut skeleton) =
            engine::node::<Skeleton3D>(id).filter(|skeleton| !skeleton.has_node(NAME))
        {
            let mut display = HeftBoneDisplay::new_alloc();
            display.set_name(NAME);
            skeleton
                .add_child_ex(&display)
                .internal(InternalMode::BACK)
                .done();
        }
    };
    Callable::from_fn("add_bone_display", add).call_deferred(&[]);
}

#[derive(GodotClass)]
#[class(init, internal, base = SkeletonModifier3D)]
struct HeftBoneDisplay {
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for HeftBoneDisplay {
    fn process_modification(&mut self) {
        let Some(mut skeleton) = self.base().get_skeleton() else {
            return;
        };
        let members = runtime::ask(skeleton.instance_id(), |_, world| {
            world
                .assemblies
                .members()
                .map(|member| member.body.id)
                .collect::<Vec<_>>()
        });
        let bones = members
            .into_iter()
            .flatten()
            .filter_map(engine::node::<PhysicalBone3D>);
        let mut bones: Vec<_> = bones
            .filter(|bone| {
                bone.get_bone_id() >= 0 && engine::nearest(bone).as_ref() == Some(&skeleton)
            })
            .collect();
        // A bone's global pose is kept relative to its parent's, so parents go first.
        bones.sort_by_cached_key(|bone| {
            std::iter::successors(Some(bone.get_bone_id()), |index| {
                Some(skeleton.get_bone_parent(*index)).filter(|parent| *parent >= 0)
            })
            .count()
        });
        let to_skeleton = skeleton.get_global_transform().affine_inverse();
        for bone in bones {
            skeleton.set_bone_global_pose(
                bone.get_bone_id(),
                to_skeleton * bone.get_global_transform() * bone.get_body_offset().affine_inverse(),
            );
        }
    }
}
