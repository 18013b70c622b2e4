extends RefCounted
## A person of fifteen bones with cone joints.

const Shapes := preload("res://support/shapes.gd")

## Each bone's parent, the place of its joint, its other end, its width and its share of the mass.
const BONES := {
	Hips = ["", Vector3(0, 0.9, 0), Vector3(0, 1.1, 0), 0.22, 0.17],
	Chest = ["Hips", Vector3(0, 1.1, 0), Vector3(0, 1.5, 0), 0.24, 0.32],
	Head = ["Chest", Vector3(0, 1.52, 0), Vector3(0, 1.78, 0), 0.18, 0.07],
	Arm = ["Chest", Vector3(0.17, 1.42, 0), Vector3(0.45, 1.42, 0), 0.08, 0.03],
	Forearm = ["Arm", Vector3(0.45, 1.42, 0), Vector3(0.71, 1.42, 0), 0.07, 0.02],
	Hand = ["Forearm", Vector3(0.71, 1.42, 0), Vector3(0.85, 1.42, 0), 0.06, 0.01],
	Thigh = ["Hips", Vector3(0.1, 0.88, 0), Vector3(0.1, 0.48, 0), 0.13, 0.1],
	Shin = ["Thigh", Vector3(0.1, 0.48, 0), Vector3(0.1, 0.1, 0), 0.1, 0.045],
	Foot = ["Shin", Vector3(0.1, 0.08, 0), Vector3(0.1, 0.06, -0.2), 0.08, 0.015],
}


## Returns the simulator, whose parent is the skeleton. It lies on its back, along -Z.
static func create(mass: float) -> PhysicalBoneSimulator3D:
	var skeleton := Skeleton3D.new()
	var simulator := PhysicalBoneSimulator3D.new()
	skeleton.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2), Vector3(0, 0.14, 1))
	skeleton.add_child(simulator)
	for title in BONES:
		for side in ["Left", "Right"] if BONES[title][1].x > 0.0 else [""]:
			simulator.add_child(_create_bone(skeleton, title, side, mass))
	return simulator


static func _create_bone(
	skeleton: Skeleton3D, title: String, side: String, mass: float
) -> PhysicalBone3D:
	var row: Array = BONES[title]
	var mirror := Vector3(-1 if side == "Left" else 1, 1, 1)
	var span: Vector3 = (row[2] - row[1]) * mirror
	var parent := maxi(skeleton.find_bone(row[0]), skeleton.find_bone(side + row[0]))
	var index := skeleton.add_bone(side + title)
	var pose := Transform3D(Basis(Quaternion(Vector3.RIGHT, span.normalized())), row[1] * mirror)
	skeleton.set_bone_parent(index, parent)
	skeleton.set_bone_rest(
		index, pose if parent < 0 else skeleton.get_bone_global_rest(parent).inverse() * pose
	)
	skeleton.reset_bone_pose(index)
	var bone := PhysicalBone3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = Shapes.capsule(row[3] / 2, maxf(span.length(), row[3]))
	collider.rotation.z = PI / 2
	bone.add_child(collider)
	bone.name = side + title
	bone.mass = mass * row[4]
	bone.set(&"bone_name", side + title)
	bone.body_offset = Transform3D(Basis(), Vector3.RIGHT * span.length() / 2)
	bone.joint_offset = bone.body_offset.inverse()
	bone.joint_type = (
		PhysicalBone3D.JOINT_TYPE_CONE if parent >= 0 else PhysicalBone3D.JOINT_TYPE_NONE
	)
	bone.set(&"joint_constraints/swing_span", 90.0 if title == "Arm" else 45.0)
	bone.set(&"joint_constraints/twist_span", 45.0)
	return bone
