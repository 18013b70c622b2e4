extends RefCounted
## The state of a scripted controller, and the XRController3D that it should reach.
## tracker_hand.gd delivers it directly; the OpenXR tests deliver it through a runtime.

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
## The velocities over the last frame, as reported.
var velocity := Vector3.ZERO
var spin := Vector3.ZERO

var _previous_pose: Transform3D


func _init(tracker_name: StringName, origin: XROrigin3D) -> void:
	controller.name = tracker_name.to_pascal_case()
	controller.tracker = tracker_name
	controller.pose = &"grip"
	origin.add_child(controller)


## Puts the controller somewhere at once, with no velocity.
func place(where: Transform3D) -> void:
	pose = where
	_previous_pose = where
	velocity = Vector3.ZERO
	spin = Vector3.ZERO


func advance(seconds: float) -> void:
	var rate := 1.0 / seconds if reports_velocity else 0.0
	var turn := (pose.basis * _previous_pose.basis.transposed()).get_rotation_quaternion()
	velocity = (pose.origin - _previous_pose.origin) * rate
	spin = _rotation_vector(turn) * rate
	_previous_pose = pose


## Quaternion.get_angle() rounds small turns to nothing, so this works from the sine.
static func _rotation_vector(turn: Quaternion) -> Vector3:
	var half_sine := Vector3(turn.x, turn.y, turn.z) * (-1.0 if turn.w < 0.0 else 1.0)
	return half_sine.normalized() * 2.0 * atan2(half_sine.length(), absf(turn.w))
