extends Node3D
## Follows the player's hips, which no headset tracks. Put sockets under it.
##
## It turns once the head has stayed turned for a moment, so a glance leaves it where it is.

## From the eyes to the neck, which stays still as the head turns or nods.
const NECK := Vector3(0.0, -0.1, 0.09)
## A head that is turned further than the first angle for this many seconds, or past the second at
## all, has taken the body with it.
const GLANCE_ANGLE := deg_to_rad(35.0)
const LONGEST_GLANCE := 1.0
const NECK_LIMIT := deg_to_rad(100.0)
const TURN_SPEED := 4.0

## How far it is below the neck.
@export_range(0.0, 1.0, 0.01, "suffix:m") var drop := 0.55

var _seconds_turned := 0.0

@onready var _camera: XRCamera3D = $"../Camera"


func _ready() -> void:
	rotation.y = _get_head_yaw()
	_follow()


func _physics_process(delta: float) -> void:
	var turn := angle_difference(rotation.y, _get_head_yaw())
	var is_turning := _seconds_turned > LONGEST_GLANCE
	if absf(turn) > NECK_LIMIT:
		_seconds_turned = INF
	elif absf(turn) > (0.02 if is_turning else GLANCE_ANGLE):
		_seconds_turned += delta
	else:
		_seconds_turned = 0.0
	if is_turning:
		rotation.y += clampf(turn, -TURN_SPEED * delta, TURN_SPEED * delta)
	_follow()


func _process(_delta: float) -> void:
	_follow()


func _follow() -> void:
	var size := XRServer.world_scale
	var neck := _camera.transform * (NECK * size)
	scale = Vector3.ONE * size
	position = Vector3(neck.x, maxf(neck.y - drop * size, 0.3 * neck.y), neck.z)


func _get_head_yaw() -> float:
	var ahead := Vector3.UP.cross(_camera.basis.x)
	return atan2(-ahead.x, -ahead.z)
