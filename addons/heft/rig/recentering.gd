extends Node
## Keeps the player on their spot when the head's pose jumps: as the headset is recentred, and as
## its first pose arrives after a teleport.

const Locomotion := preload("locomotion.gd")
const Riding := preload("riding.gd")

## A runtime announces a recentring ahead of its poses, by at most this many seconds.
const LONGEST_NOTICE := 1.0
## A head whose step differs from its last by this many metres or radians has jumped.
const JUMP_DISTANCE := 0.01
const JUMP_ANGLE := 0.03

## The camera's transform as last seen.
var _head: Transform3D
## Its last move, in its own space.
var _step: Transform3D
var _has_head_pose := false
var _awaits_first_pose := false
var _seconds_of_notice := 0.0
var _was_view_hidden := false

@onready var _rig: XROrigin3D = get_parent()
@onready var _camera: XRCamera3D = $"../Camera"
@onready var _locomotion: Locomotion = $"../Locomotion"
@onready var _riding: Riding = $"../Riding"


func _ready() -> void:
	_head = _camera.transform
	_locomotion.teleported.connect(_on_teleported)


# A frame's poses may be seen first by either of these.
func _physics_process(_delta: float) -> void:
	_follow_head()


func _process(delta: float) -> void:
	_follow_head()
	_seconds_of_notice -= delta


## A jump of the head in the next moment is a recentring.
func expect_recentering() -> void:
	_seconds_of_notice = LONGEST_NOTICE
	_was_view_hidden = (_locomotion.get_node(^"Body") as HeftPlayerBody).get_view_fade() == 1.0


## The rig was just placed for the head as it is now, which may not be a real pose yet.
func _on_teleported() -> void:
	var has_moved := _camera.transform != _head and not _is_placeholder()
	_has_head_pose = _has_head_pose or has_moved or (_get_pose() != null and not _is_placeholder())
	_awaits_first_pose = not _has_head_pose
	_head = _camera.transform


## The camera's present transform is the head's true pose.
func confirm_head_pose() -> void:
	_follow_head()
	_has_head_pose = true
	_awaits_first_pose = false


func _follow_head() -> void:
	if _camera.transform == _head or (not _has_head_pose and _is_placeholder()):
		return
	var before := _head
	_head = _camera.transform
	_has_head_pose = true
	if not (_awaits_first_pose or (_seconds_of_notice > 0.0 and _is_jump(before * _step, _head))):
		_step = before.affine_inverse() * _head
	else:
		# On foot, recentring turns the view to the rig's own front. On a board it faces the bow.
		var heading := _locomotion.get_heading()
		if _awaits_first_pose:
			heading = _rig.global_basis * _level(before.basis)
		elif _riding.get_board() != null:
			heading = _level(_riding.get_board().global_basis)
		_awaits_first_pose = false
		var feet := (
			_locomotion.get_feet()
			+ _rig.global_basis * (before.origin - _head.origin).slide(Vector3.UP)
		)
		# Recentring must not bring the body after a head that is through a wall.
		if _was_view_hidden:
			feet = _locomotion.global_position
		_locomotion.teleport(Transform3D(heading, feet))


func _get_pose() -> XRPose:
	var tracker := XRServer.get_tracker(&"head") as XRPositionalTracker
	return null if tracker == null else tracker.get_pose(&"default")


## Godot gives the head a made-up pose until the runtime has found it.
func _is_placeholder() -> bool:
	var pose := _get_pose()
	return pose != null and pose.tracking_confidence == XRPose.XR_TRACKING_CONFIDENCE_NONE


func _is_jump(from: Transform3D, to: Transform3D) -> bool:
	var distance := from.origin.distance_to(to.origin) / XRServer.world_scale
	return distance > JUMP_DISTANCE or from.basis.x.angle_to(to.basis.x) > JUMP_ANGLE


func _level(basis: Basis) -> Basis:
	return Basis(Vector3.UP, atan2(-basis.x.z, basis.x.x))
