extends "res://support/hand.gd"
## A scripted controller that reaches its XRController3D through a tracker of its own.

const POSE_NAMES: Array[StringName] = [&"default", &"aim", &"grip"]

var _tracker := XRControllerTracker.new()
var _pose_before: Transform3D


func _init(tracker_name: StringName, origin: XROrigin3D) -> void:
	_tracker.name = tracker_name
	_tracker.hand = (
		XRPositionalTracker.TRACKER_HAND_LEFT
		if tracker_name == &"left_hand"
		else XRPositionalTracker.TRACKER_HAND_RIGHT
	)
	XRServer.add_tracker(_tracker)
	super(tracker_name, origin)


func place(where: Transform3D) -> void:
	super(where)
	_send_pose(where)


func advance(seconds: float) -> void:
	_pose_before = _previous_pose
	super(seconds)


## `timing` is the headset's, and may be null.
func send(timing: RefCounted) -> void:
	if timing == null or pose == _pose_before:
		_send_pose(pose)
	elif not timing.is_stale:
		_send_pose(pose.interpolate_with(_pose_before, timing.delay))
	var all_inputs := {
		grip = grip, grip_click = grip > 0.5, trigger = trigger, trigger_click = trigger > 0.5
	}
	all_inputs.merge(inputs, true)
	for action in all_inputs:
		_tracker.set_input(action, all_inputs[action])


## Only a runtime's trackers have an interaction profile.
func set_profile(profile: String) -> void:
	_tracker.profile = profile


func unplug() -> void:
	XRServer.remove_tracker(_tracker)


func _send_pose(sent: Transform3D) -> void:
	for pose_name in POSE_NAMES:
		if is_tracked:
			_tracker.set_pose(pose_name, sent, velocity, spin, XRPose.XR_TRACKING_CONFIDENCE_HIGH)
		else:
			_tracker.invalidate_pose(pose_name)
