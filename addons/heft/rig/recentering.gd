extends Node
## Keeps the player on their spot when the head's pose jumps: as the headset is recentred, and as
## its first pose arrives after a teleport.

const Locomotion := preload("locomotion.gd")
const Riding := preload("riding.gd")

## A runtime announces a recentring ahead of its poses, by at most this many seconds.
const LONGEST_NOTICE := 1.0
## A head that goes this many metres or radians in one frame has jumped.
const JUMP_DISTANCE := 0.05
const JUMP_ANGLE := 0.2

## The camera's transform as last seen.
var _head: Transform3D
var _has_head_pose := false
var _awaits_first_pose := false
var _seconds_of_notice := 0.0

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


## The head's next jump is a recentring.
func expect_recentering() -> void:
	_seconds_of_notice = LONGEST_NOTICE


## The rig was just placed for the head as it is now, which may not be a real pose yet.
func _on_teleported() -> void:
	var tracker := XRServer.get_tracker(&"head") as XRPositionalTracker
	var is_tracked := tracker != null and tracker.has_pose(&"default")
	_has_head_pose = _has_head_pose or is_tracked or _camera.transform != _head
	_awaits_first_pose = not _has_head_pose
	_head = _camera.transform


## The camera's present transform is the head's true pose.
func confirm_head_pose() -> void:
	_follow_head()
	_has_head_pose = true
	_awaits_first_pose = false


func _follow_head() -> void:
	var before := _head
	_head = _camera.transform
	if _head == before:
		return
	_has_head_pose = true
	if _awaits_first_pose or (_seconds_of_notice > 0.0 and _is_jump(before, _head)):
		# On foot, recentring turns the view to the rig's own front. On a board it faces the bow.
		var heading := _locomotion.get_heading()
		if _awaits_first_pose:
			heading = _rig.global_basis * _level(before.basis)
		elif _riding.get_board() != null:
			heading = _level(_riding.get_board().global_basis)
		_awaits_first_pose = false
		_seconds_of_notice = 0.0
		var feet := _rig.to_global(before.origin.slide(Vector3.UP))
		_locomotion.teleport(Transform3D(heading, feet))


func _is_jump(from: Transform3D, to: Transform3D) -> bool:
	var distance := from.origin.distance_to(to.origin) / XRServer.world_scale
	return distance > JUMP_DISTANCE or from.basis.x.angle_to(to.basis.x) > JUMP_ANGLE


func _level(basis: Basis) -> Basis:
	return Basis(Vector3.UP, atan2(-basis.x.z, basis.x.x))
