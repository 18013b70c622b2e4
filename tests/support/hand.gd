extends RefCounted
## A scripted controller. What a test writes here reaches `controller` through a real tracker,
## before the next frame's ticks.

const POSE_NAMES: Array[StringName] = [&"default", &"aim", &"grip"]

var controller := XRController3D.new()
## In tracking space: metres from the XROrigin3D, before `world_scale`.
var pose: Transform3D
var position: Vector3:
	get:
		return pose.origin
	set(value):
		pose.origin = value
var grip := 0.0
var trigger := 0.0
## Any other inputs by action name, such as `inputs.ax_button = true`.
var inputs := {}
## While false the runtime has lost the controller, and reports no pose.
var is_tracked := true
## While false the velocities are reported as zero, as some runtimes do.
var reports_velocity := true
## Each haptic pulse so far, as {action, frequency, amplitude, duration}.
var pulses: Array[Dictionary] = []

var _tracker := XRControllerTracker.new()
var _previous_pose: Transform3D


func _init(tracker_name: StringName, origin: XROrigin3D, start: Transform3D) -> void:
	_tracker.name = tracker_name
	_tracker.hand = (
		XRPositionalTracker.TRACKER_HAND_LEFT
		if tracker_name == &"left_hand"
		else XRPositionalTracker.TRACKER_HAND_RIGHT
	)
	XRServer.add_tracker(_tracker)
	controller.name = tracker_name.to_pascal_case()
	controller.tracker = tracker_name
	controller.pose = &"grip"
	origin.add_child(controller)
	place(start)


## Puts the controller somewhere at once, with no velocity.
func place(where: Transform3D) -> void:
	pose = where
	_send_pose(Vector3.ZERO, Vector3.ZERO)


func advance(seconds: float) -> void:
	var rate := 1.0 / seconds if reports_velocity else 0.0
	var turn := (pose.basis * _previous_pose.basis.transposed()).get_rotation_quaternion()
	_send_pose((pose.origin - _previous_pose.origin) * rate, _rotation_vector(turn) * rate)
	var all_inputs := {
		grip = grip, grip_click = grip > 0.5, trigger = trigger, trigger_click = trigger > 0.5
	}
	all_inputs.merge(inputs, true)
	for action in all_inputs:
		_tracker.set_input(action, all_inputs[action])


func unplug() -> void:
	XRServer.remove_tracker(_tracker)


func _send_pose(velocity: Vector3, spin: Vector3) -> void:
	_previous_pose = pose
	for pose_name in POSE_NAMES:
		if is_tracked:
			_tracker.set_pose(pose_name, pose, velocity, spin, XRPose.XR_TRACKING_CONFIDENCE_HIGH)
		else:
			_tracker.invalidate_pose(pose_name)


## Quaternion.get_angle() rounds small turns to nothing, so this works from the sine.
static func _rotation_vector(turn: Quaternion) -> Vector3:
	var half_sine := Vector3(turn.x, turn.y, turn.z) * (-1.0 if turn.w < 0.0 else 1.0)
	return half_sine.normalized() * 2.0 * atan2(half_sine.length(), absf(turn.w))
