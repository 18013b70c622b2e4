extends Node
## The options that players expect in a comfort menu. Each is off until the game sets it.

const ViewFade := preload("view_fade.gd")

## How far the right stick is pulled back to jump, and how far it must return before the next jump.
const JUMP_THRESHOLD := 0.7
const JUMP_RESET := 0.3
## The speed in m/s, and the rate of turn in rad/s, at which the vignette is at its full strength.
const FULL_SPEED := 2.0
const FULL_TURN := 1.0
## The seconds that the vignette takes to close or open.
const VIGNETTE_TIME := 0.15

## The right stick turns the player steadily at this rate, in place of snap turns. Zero is off.
@export_range(0.0, 360.0, 1.0, "radians_as_degrees", "suffix:°/s") var smooth_turn_speed := 0.0
## How much of the view's edge is hidden while the rig moves or turns. Zero is off.
@export_range(0.0, 1.0, 0.01) var vignette := 0.0
## The player walks where the left hand points, and not where they look.
@export var walk_by_hand := false
## Raises a seated player's eyes to this height. It is measured when set, and when the headset is
## recentred. Zero is off.
@export_range(0.0, 2.2, 0.01, "suffix:m") var seated_eye_height := 0.0:
	set(value):
		_must_measure = _must_measure or value != seated_eye_height
		seated_eye_height = value
## Pulling the right stick back jumps this high. Zero is off.
@export_range(0.0, 2.0, 0.01, "or_greater", "suffix:m") var jump_height := 0.0

var _must_measure := false
var _is_jump_held := false
var _last_heading := 0.0
var _motion := 0.0

@onready var _rig: XROrigin3D = get_parent()
@onready var _camera: XRCamera3D = $"../Camera"
@onready var _character: CharacterBody3D = $"../Locomotion"
@onready var _body: HeftPlayerBody = $"../Locomotion/Body"
@onready var _left_aim: XRController3D = $"../LeftAim"
@onready var _right: XRController3D = $"../Right"
@onready var _right_hand: HeftHand = $"../Right/Hand"
@onready var _view: ViewFade = $"../Camera/ViewFade"


func _physics_process(delta: float) -> void:
	if _must_measure and _has_head_pose():
		_must_measure = false
		var missing := seated_eye_height - _camera.position.y / XRServer.world_scale
		_body.height_offset = missing if seated_eye_height > 0.0 else 0.0
	if jump_height > 0.0:
		_jump()
	if vignette > 0.0 or _view.vignette > 0.0:
		_narrow_view(delta)


## Measures a seated player's height again.
func measure_height() -> void:
	_must_measure = _must_measure or seated_eye_height > 0.0


## The direction to walk in, given the one that the head faces.
func steer(heading: Basis) -> Basis:
	if not walk_by_hand or not _left_aim.get_has_tracking_data():
		return heading
	var ahead := -_left_aim.global_basis.z
	return heading if absf(ahead.y) > 0.95 else Basis(Vector3.UP, atan2(-ahead.x, -ahead.z))


func _has_head_pose() -> bool:
	var tracker := XRServer.get_tracker(&"head") as XRPositionalTracker
	var pose: XRPose = null if tracker == null else tracker.get_pose(&"default")
	return pose == null or pose.tracking_confidence != XRPose.XR_TRACKING_CONFIDENCE_NONE


func _jump() -> void:
	var pull := -_right.get_vector2(&"primary").y if _right_hand.is_tracked() else 0.0
	if pull > JUMP_THRESHOLD and not _is_jump_held:
		var height := jump_height * XRServer.world_scale
		_body.jump(sqrt(2.0 * _character.get_gravity().length() * height))
	_is_jump_held = pull > (JUMP_RESET if _is_jump_held else JUMP_THRESHOLD)


func _narrow_view(delta: float) -> void:
	var turn := absf(angle_difference(_last_heading, _rig.global_rotation.y))
	_last_heading = _rig.global_rotation.y
	var speed := _character.velocity.length() / XRServer.world_scale
	# A snap turn is no motion.
	var turning := turn / maxf(delta, 1e-6) / FULL_TURN if turn < 0.15 else 0.0
	var wanted := snappedf(minf(maxf(speed / FULL_SPEED, turning), 1.0), 0.05)
	_motion = move_toward(_motion, wanted, delta / VIGNETTE_TIME)
	_view.vignette = vignette * _motion
