extends Node
## Moves each of the rig's hands over to its bare hand while that is tracked, and back again.
##
## The controller nodes stay the same, and so does whatever is under them. A bare hand's tracker has
## only a palm pose, so they follow a controller tracker that is made from it.

## The middle of a fist, from the palm's joint in that joint's axes.
const GRIP_ON_PALM := Vector3(0.0, 0.018, 0.033)
## A bare hand aims along the line from its shoulder, which is this far from the head.
const SHOULDER := Vector3(0.15, -0.15, 0.0)
## The seconds for which a bare hand may be lost before a controller takes over.
const PATIENCE := 0.4
const SIDES: Array[String] = ["Left", "Right"]

## While off, the rig follows controllers only.
@export var enabled := true

var _seconds_lost: Array[float] = [0.0, 0.0]
var _stand_ins: Array[XRControllerTracker] = [XRControllerTracker.new(), XRControllerTracker.new()]

@onready var _camera: XRCamera3D = $"../Camera"


func _exit_tree() -> void:
	for stand_in in _stand_ins:
		if XRServer.get_tracker(stand_in.name) == stand_in:
			XRServer.remove_tracker(stand_in)


func _process(delta: float) -> void:
	for index in SIDES.size():
		var side := SIDES[index].to_lower()
		var hand := XRServer.get_tracker("/user/hand_tracker/" + side) as XRHandTracker
		var controller := XRServer.get_tracker(side + "_hand") as XRPositionalTracker
		var is_bare := enabled and _is_bare(hand, controller)
		_seconds_lost[index] = 0.0 if is_bare else _seconds_lost[index] + delta
		var is_gone := hand == null or hand.has_tracking_data or _seconds_lost[index] > PATIENCE
		if is_bare:
			_watch(hand, _stand_ins[index])
			_follow(index, _stand_ins[index].name)
		elif not enabled or (is_gone and _is_tracked(controller)):
			_follow(index, side + "_hand")


func _is_bare(hand: XRHandTracker, controller: XRPositionalTracker) -> bool:
	if hand == null or not hand.has_tracking_data:
		return false
	if hand.hand_tracking_source == XRHandTracker.HAND_TRACKING_SOURCE_UNKNOWN:
		return not _is_tracked(controller)
	return hand.hand_tracking_source == XRHandTracker.HAND_TRACKING_SOURCE_UNOBSTRUCTED


func _is_tracked(controller: XRPositionalTracker) -> bool:
	if controller == null or controller.profile == "/interaction_profiles/none":
		return false
	return controller.has_pose(&"grip") and controller.get_pose(&"grip").has_tracking_data


func _follow(index: int, tracker: StringName) -> void:
	for title: String in [SIDES[index], SIDES[index] + "Aim"]:
		var node: XRController3D = get_parent().get_node(title)
		if node.tracker != tracker:
			# Godot resets the pose with the tracker.
			var pose := node.pose
			node.tracker = tracker
			node.pose = pose


func _watch(hand: XRHandTracker, stand_in: XRControllerTracker) -> void:
	if XRServer.get_tracker(stand_in.name) != stand_in:
		stand_in.name = "heft_bare_" + hand.name.get_file()
		stand_in.hand = hand.hand
		XRServer.add_tracker(stand_in)
	var derive := _derive_poses.bind(stand_in)
	if not hand.pose_changed.is_connected(derive):
		stand_in.set_meta(&"heft_bare_hand", hand)
		hand.pose_changed.connect(derive)
		hand.pose_lost_tracking.connect(derive)
		if hand.has_pose(&"default"):
			derive.call(hand.get_pose(&"default"))


func _derive_poses(palm: XRPose, hand: XRControllerTracker) -> void:
	if palm.name != &"default":
		return
	if not palm.has_tracking_data:
		hand.invalidate_pose(&"grip")
		hand.invalidate_pose(&"aim")
		return
	var side := 1.0 if hand.hand == XRPositionalTracker.TRACKER_HAND_RIGHT else -1.0
	var grip := (
		palm.transform
		* Transform3D(
			Basis(Vector3.FORWARD * side, Vector3.DOWN, Vector3.LEFT * side), GRIP_ON_PALM
		)
	)
	var velocity := palm.linear_velocity
	if velocity != Vector3.ZERO:
		velocity += palm.angular_velocity.cross(grip.origin - palm.transform.origin)
	hand.set_pose(&"grip", grip, velocity, palm.angular_velocity, palm.tracking_confidence)
	var head := XRServer.get_reference_frame().affine_inverse() * _camera.transform
	var shoulder := (
		head.origin / XRServer.world_scale
		+ head.basis.x * side * SHOULDER.x
		+ Vector3.UP * SHOULDER.y
	)
	var ahead := (grip.origin - shoulder).normalized()
	if absf(ahead.y) < 0.999 and ahead != Vector3.ZERO:
		var aim := Transform3D(Basis.looking_at(ahead), grip.origin)
		hand.set_pose(&"aim", aim, velocity, Vector3.ZERO, palm.tracking_confidence)
