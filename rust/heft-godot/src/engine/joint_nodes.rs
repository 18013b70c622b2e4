//! Reads a game's joints from their nodes, since the server tells neither their bodies nor their frames.

use godot::classes::physical_bone_3d::JointType;
use godot::classes::{
    Joint3D, PhysicalBone3D, PhysicsBody3D, PhysicsServer3D, PinJoint3D, Skeleton3D,
};
use godot::prelude::*;
use heft_core::dynamics::{Axis, JointAxes};
use heft_core::math::Pose;

use super::convert::{Placement, pose, vec3};

/// A joint's two frames, each in its body's unscaled space. With no body it is global.
pub type JointFrames = [(Option<InstanceId>, Pose); 2];

/// When this changes, the engine has made the joint anew from the present poses.
#[derive(PartialEq)]
pub enum JointSetup {
    Paths([NodePath; 2]),
    Bone(JointType),
}

pub enum JointNode {
    Plain(Gd<Joint3D>),
    Bone(Gd<PhysicalBone3D>),
}

impl JointNode {
    /// `None` unless it is in the tree.
    pub fn of(id: InstanceId) -> Option<Self> {
        super::node::<Node>(id).filter(|node| node.is_inside_tree())?;
        super::node(id)
            .map(Self::Plain)
            .or_else(|| super::node(id).map(Self::Bone))
    }

    pub fn setup(&self) -> JointSetup {
        match self {
            Self::Plain(joint) => JointSetup::Paths([joint.get_node_a(), joint.get_node_b()]),
            Self::Bone(bone) => JointSetup::Bone(bone.get_joint_type()),
        }
    }

    /// `None` if it joins nothing. Jolt takes the world as the first end, and Godot Physics as the second.
    pub fn frames(&self, is_jolt: bool) -> Option<JointFrames> {
        let (bodies, place) = match self {
            Self::Plain(joint) => (bodies_of(joint)?, joint.get_global_transform()),
            Self::Bone(bone) if bone.get_joint_type() == JointType::NONE => return None,
            Self::Bone(bone) => (
                [
                    Some(parent_bone(bone)?.upcast()),
                    Some(bone.clone().upcast()),
                ],
                bone.get_global_transform() * bone.get_joint_offset(),
            ),
        };
        let place = pose(place)?;
        let [first, second] = [0, 1].map(|side| {
            let Some(body) = &bodies[side] else {
                return Some((None, place));
            };
            let Placement { pose, stretch } = Placement::of_node(body)?;
            let mut frame = pose.inv_mul(&place);
            frame.translation = self
                .pin_point(side, is_jolt)
                .filter(|_| bodies[1].is_some())
                .map_or(frame.translation, |point| stretch * point);
            Some((Some(body.instance_id()), frame))
        });
        let frames = [first?, second?];
        Some(if is_jolt && bodies[1].is_none() {
            [frames[1], frames[0]]
        } else {
            frames
        })
    }

    /// The one thing that the server does tell, and which is right however late it is read.
    fn pin_point(&self, side: usize, is_jolt: bool) -> Option<glam::Vec3> {
        let Self::Plain(joint) = self else {
            return None;
        };
        let (rid, server) = (
            joint.clone().try_cast::<PinJoint3D>().ok()?.get_rid(),
            PhysicsServer3D::singleton(),
        );
        let is_made = is_jolt
            && server.joint_get_type(rid) == godot::classes::physics_server_3d::JointType::PIN;
        is_made.then(|| {
            vec3(if side == 0 {
                server.pin_joint_get_local_a(rid)
            } else {
                server.pin_joint_get_local_b(rid)
            })
        })
    }

    pub fn axes(&self, is_jolt: bool) -> JointAxes {
        let names = PropertyNames(self);
        let mut axes = JointAxes::default();
        match self.kind() {
            JointType::HINGE => axes.angular[2] = names.range("angular_limit", true),
            JointType::SLIDER => {
                axes.linear[0] = names.range("linear_limit", false);
                if !is_jolt {
                    axes.angular[0] = names.range("angular_limit", false);
                }
            }
            JointType::CONE => {
                let [swing, twist] = ["swing_span", "twist_span"].map(|name| names.angle(name));
                axes.angular = [Axis::between(-twist, twist), Axis::Free, Axis::Free];
                axes.cone = (swing >= 0.0).then_some(swing);
            }
            JointType::TYPE_6DOF => {
                let ranges = |kind: &str| {
                    ["x", "y", "z"].map(|axis| match self {
                        Self::Plain(_) => names.range(&format!("{kind}_limit_{axis}"), true),
                        Self::Bone(_) => names.range(&format!("{axis}/{kind}_limit"), true),
                    })
                };
                (axes.linear, axes.angular) = (ranges("linear"), ranges("angular"));
            }
            _ => axes = JointAxes::PIN,
        }
        axes
    }

    /// Whether it has a motor or a spring, which rightly adds energy.
    pub fn is_powered(&self) -> bool {
        let Self::Plain(joint) = self else {
            return false;
        };
        let groups = [
            "linear_motor",
            "linear_spring",
            "angular_motor",
            "angular_spring",
        ];
        let switches = groups
            .into_iter()
            .flat_map(|group| ["x", "y", "z"].map(|axis| format!("{group}_{axis}/enabled")));
        match self.kind() {
            JointType::HINGE => joint.get("motor/enable").booleanize(),
            JointType::TYPE_6DOF => switches
                .into_iter()
                .any(|name| joint.get(&name).booleanize()),
            _ => false,
        }
    }

    fn kind(&self) -> JointType {
        let kinds = [
            ("HingeJoint3D", JointType::HINGE),
            ("SliderJoint3D", JointType::SLIDER),
            ("ConeTwistJoint3D", JointType::CONE),
            ("Generic6DOFJoint3D", JointType::TYPE_6DOF),
        ];
        match self {
            Self::Plain(joint) => kinds
                .into_iter()
                .find(|(class, _)| joint.is_class(*class))
                .map_or(JointType::PIN, |(_, kind)| kind),
            Self::Bone(bone) => bone.get_joint_type(),
        }
    }
}

/// A bone has the same limits as a joint node, under other names and in degrees.
struct PropertyNames<'a>(&'a JointNode);

impl PropertyNames<'_> {
    fn get(&self, name: &str) -> Variant {
        match self.0 {
            JointNode::Plain(joint) => joint.get(name),
            JointNode::Bone(bone) => bone.get(&format!("joint_constraints/{name}")),
        }
    }

    /// The value of the first of `endings` that the group has.
    fn member(&self, group: &str, endings: &[&str]) -> Variant {
        let separator = if matches!(self.0, JointNode::Plain(_)) {
            "/"
        } else {
            "_"
        };
        let mut values = endings
            .iter()
            .map(|ending| self.get(&format!("{group}{separator}{ending}")));
        values.find(|value| !value.is_nil()).unwrap_or_default()
    }

    fn radians(&self, value: f32) -> f32 {
        if matches!(self.0, JointNode::Bone(_)) {
            value.to_radians()
        } else {
            value
        }
    }

    fn angle(&self, name: &str) -> f32 {
        self.radians(self.get(name).try_to().unwrap_or(-1.0))
    }

    fn range(&self, group: &str, has_switch: bool) -> Axis {
        if has_switch && !self.member(group, &["enabled", "enable"]).booleanize() {
            return Axis::Free;
        }
        let is_angle = group.contains("angular");
        let [lower, upper] = ["lower", "upper"].map(|end| {
            let longer = format!("{end}_{}", if is_angle { "angle" } else { "distance" });
            self.member(group, &[&longer, end]).try_to().unwrap_or(0.0)
        });
        // The engines count a turn of the second body the other way round.
        if is_angle {
            Axis::between(-self.radians(upper), -self.radians(lower))
        } else {
            Axis::between(lower, upper)
        }
    }
}

/// A lone body comes first. `None` where the engine refuses the joint.
fn bodies_of(joint: &Gd<Joint3D>) -> Option<[Option<Gd<PhysicsBody3D>>; 2]> {
    let [a, b] = [joint.get_node_a(), joint.get_node_b()].map(|path| {
        joint
            .get_node_or_null(&path)
            .map(Gd::try_cast)
            .transpose()
            .ok()
    });
    match (a?, b?) {
        (a, b) if a == b => None,
        (None, lone) => Some([lone, None]),
        (a, b) => Some([a, b]),
    }
}

fn parent_bone(bone: &Gd<PhysicalBone3D>) -> Option<Gd<PhysicalBone3D>> {
    let skeleton = super::nearest::<Skeleton3D>(bone)?;
    let siblings: Vec<Gd<PhysicalBone3D>> = bone
        .get_parent()?
        .get_children()
        .iter_shared()
        .filter_map(|child| child.try_cast().ok())
        .collect();
    let above = |index: &i32| {
        Some(*index)
            .filter(|index| (0..skeleton.get_bone_count()).contains(index))
            .map(|index| skeleton.get_bone_parent(index))
    };
    let line = std::iter::successors(Some(bone.get_bone_id()), above)
        .skip(1)
        .filter(|index| *index >= 0);
    line.into_iter().find_map(|index| {
        siblings
            .iter()
            .find(|other| other.get_bone_id() == index)
            .cloned()
    })
}
