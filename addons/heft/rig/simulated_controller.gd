extends RefCounted
## One controller of the simulated headset. What is set here reaches its tracker once a frame.

## How far the handle of a typical controller is tilted up from the way it points.
const HANDLE_TILT := deg_to_rad(60.0)

## The grip pose, in metres from the XROrigin3D.
var pose := Transform3D()
var grip := 0.0
var trigger := 0.0
var stick := Vector2.ZERO
var ax_button := false
var by_button := false
var tracker := XRControllerTracker.new()

var _sent_pose := Transform3D()


func _init(tracker_name: StringName, hand: XRPositionalTracker.TrackerHand) -> void:
	tracker.name = tracker_name
	tracker.hand = hand


## The grip pose of a controller that points along the -Z of `aim`.
static func grip_for(aim: Transform3D) -> Transform3D:
	return aim.rotated_local(Vector3.RIGHT, HANDLE_TILT)


## Puts the controller somewhere at once, with no velocity.
func place(where: Transform3D) -> void:
	pose = where
	_sent_pose = where


## Reports the pose, its change over the last `delta` seconds, and the inputs.
func send(delta: float) -> void:
	var rate := 1.0 / delta if delta > 0.0 else 0.0
	var velocity := (pose.origin - _sent_pose.origin) * rate
	var spin := _turn_between(_sent_pose.basis, pose.basis) * rate
	_sent_pose = pose
	var aim := pose.rotated_local(Vector3.RIGHT, -HANDLE_TILT)
	tracker.set_pose(&"grip", pose, velocity, spin, XRPose.XR_TRACKING_CONFIDENCE_HIGH)
	for pose_name: StringName in [&"aim", &"default"]:
		tracker.set_pose(pose_name, aim, velocity, spin, XRPose.XR_TRACKING_CONFIDENCE_HIGH)
	tracker.set_input(&"grip", grip)
	tracker.set_input(&"grip_click", grip > 0.5)
	tracker.set_input(&"trigger", trigger)
	tracker.set_input(&"trigger_click", trigger > 0.5)
	tracker.set_input(&"primary", stick)
	tracker.set_input(&"ax_button", ax_button)
	tracker.set_input(&"by_button", by_button)


## Quaternion.get_angle() rounds small turns to nothing, so this works from the sine.
static func _turn_between(from: Basis, to: Basis) -> Vector3:
	var turn := to.get_rotation_quaternion() * from.get_rotation_quaternion().inverse()
	var half_sine := Vector3(turn.x, turn.y, turn.z) * (-1.0 if turn.w < 0.0 else 1.0)
	return half_sine.normalized() * 2.0 * atan2(half_sine.length(), absf(turn.w))
