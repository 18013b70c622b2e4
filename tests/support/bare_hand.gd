extends RefCounted
## A scripted XRHandTracker for the right hand, with the ready hand's proportions.

const FINGERS := ["Thumb", "Index", "Middle", "Ring", "Little"]
## The bends of each finger's three joints.
const OPEN := [[0, 0, 0], [0.1, 0.1, 0], [0.1, 0.1, 0], [0.1, 0.1, 0], [0.1, 0.1, 0]]
const FIST := [[0, 0, 0], [1.2, 1.4, 0.7], [1.2, 1.4, 0.7], [1.2, 1.4, 0.7], [1.2, 1.4, 0.7]]
const POINT := [[0, 0, 0], [0.1, 0.1, 0], [1.2, 1.4, 0.7], [1.2, 1.4, 0.7], [1.2, 1.4, 0.7]]
const PINCH := [[0, 0, 0], [0.7, 0.8, 0.4], [0.1, 0.1, 0], [0.1, 0.1, 0], [0.1, 0.1, 0]]

var tracker := XRHandTracker.new()
## Where a controller's grip would be.
var pose := Transform3D()
var bends := OPEN
var size := 1.0
## The standard deviation of each joint's position.
var noise := 0.0
var is_tracked := true

var _skeleton: Skeleton3D = load("res://addons/heft/rig/hand_right.tscn").instantiate()


func _init(test: Node) -> void:
	tracker.name = &"/user/hand_tracker/right"
	tracker.hand = XRPositionalTracker.TRACKER_HAND_RIGHT
	tracker.hand_tracking_source = XRHandTracker.HAND_TRACKING_SOURCE_UNOBSTRUCTED
	XRServer.add_tracker(tracker)
	test.tree_exited.connect(XRServer.remove_tracker.bind(tracker))
	test.tree_exited.connect(_skeleton.free)
	test._headset.hands_moved.connect(_send)
	test.set_meta(&"bare_hand", self)


func tip(finger: int) -> Vector3:
	return tracker.get_hand_joint_transform(5 + 5 * finger).origin


func _send() -> void:
	tracker.has_tracking_data = is_tracked
	if not is_tracked:
		tracker.invalidate_pose(&"default")
		return
	var joints := [_skeleton.get_bone_global_rest(1), _skeleton.get_bone_global_rest(0)]
	for finger in 5:
		var first := _skeleton.find_bone("Right%sMetacarpal" % FINGERS[finger])
		var joint: Transform3D = joints[1]
		var turns: Array = bends[finger] + [0] if finger == 0 else [0] + bends[finger] + [0]
		for index in turns.size():
			joint = (joint * _skeleton.get_bone_rest(first + index)).rotated_local(
				Vector3.RIGHT, turns[index]
			)
			joints.append(joint)
	if bends == PINCH:
		joints[5].origin = joints[10].origin + Vector3(0, 0.012, 0)
	for index in joints.size():
		var shake := Vector3(randfn(0, noise), randfn(0, noise), randfn(0, noise))
		var joint := Transform3D(joints[index].basis, joints[index].origin * size + shake)
		tracker.set_hand_joint_transform(index, pose * joint)
	var palm := tracker.get_hand_joint_transform(0)
	tracker.set_pose(
		&"default", palm, Vector3.ZERO, Vector3.ZERO, XRPose.XR_TRACKING_CONFIDENCE_HIGH
	)
