extends CharacterBody3D
## The player's body. The left stick walks it, the right stick snap-turns, and the rig goes along.
##
## It trails the head instead of being fixed under it, so the player can lean over a table. Its
## HeftPlayerBody child does the moving.

## Emitted after `teleport`.
signal teleported

const HeftComfort := preload("comfort.gd")
const HeftViewFade := preload("view_fade.gd")

const STICK_DEAD_ZONE := 0.15
const TURN_THRESHOLD := 0.7
const TURN_RESET := 0.3
## It has no effect, and is kept for scripts that read it.
const MAX_FALL := 200.0
## Metres. Resizing a shape is slow, so the capsule follows the head's height in steps.
const HEIGHT_STEP := 0.05

## The speed at full stick. Zero turns walking off.
@export_range(0.0, 10.0, 0.1, "suffix:m/s") var walk_speed := 2.5
## The angle of one snap turn. Zero turns snap turning off.
@export_range(0.0, 90.0, 1.0, "radians_as_degrees") var snap_angle := PI / 6.0
## How far the head may get from a blocked body before the rig is pushed back.
@export_range(0.1, 2.0, 0.05, "suffix:m") var max_lean := 0.7

## While true something else carries the rig, so the body neither walks, falls nor collides.
var is_carried := false:
	set(value):
		if value != is_carried:
			is_carried = value
			_shape.set_deferred(&"disabled", value)

var _is_turning := false
var _player_body: HeftPlayerBody

@onready var _rig: XROrigin3D = get_parent()
@onready var _camera: XRCamera3D = $"../Camera"
@onready var _left: XRController3D = $"../Left"
@onready var _right: XRController3D = $"../Right"
@onready var _shape: CollisionShape3D = $Shape
@onready var _comfort_options: HeftComfort = get_node_or_null(^"../Comfort")


# A notification, because a script that extends this one may have a `_ready` of its own.
func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		_player_body = get_node_or_null(^"Body") as HeftPlayerBody
		# A copy of the rig's scene may have neither of these.
		if _player_body == null:
			_player_body = HeftPlayerBody.new()
			_player_body.name = "Body"
			add_child(_player_body)
		get_node(^"../Camera").add_child(HeftViewFade.new(_player_body), false, INTERNAL_MODE_BACK)


func _physics_process(delta: float) -> void:
	_snap_turn()
	_fit_height()
	if is_carried:
		_player_body.follow()
	else:
		_walk(delta)


## The point on the floor under the head.
func get_feet() -> Vector3:
	var raised := Vector3.UP * _player_body.height_offset * XRServer.world_scale
	return _rig.to_global(_camera.position * Vector3(1.0, 0.0, 1.0)) - raised


## The level direction that the head faces, also when it looks straight up or down.
func get_heading() -> Basis:
	var ahead := Vector3.UP.cross(_camera.global_basis.x)
	return Basis(Vector3.UP, atan2(-ahead.x, -ahead.z))


## Puts the feet on a spot, facing along its -Z.
func teleport(spot: Transform3D) -> void:
	_turn(spot.basis.orthonormalized().get_euler().y - get_heading().get_euler().y)
	_rig.global_position += spot.origin - get_feet()
	_player_body.place()
	_announce_jump()
	teleported.emit()


## Godot keeps the last inputs of a controller that is lost or unbound.
func _read_stick(controller: XRController3D) -> Vector2:
	var hand := controller.get_node_or_null(^"Hand") as HeftHand
	return controller.get_vector2(&"primary") if hand == null or hand.is_tracked() else Vector2.ZERO


func _snap_turn() -> void:
	# A turn would take the hands off their holds, or spoil the aim of a teleport.
	var arc := get_node_or_null(^"../TeleportAim") as Node3D
	var is_busy := _player_body.is_climbing() or (arc != null and arc.visible)
	var push := 0.0 if is_busy else _read_stick(_right).x
	if _comfort_options != null and _comfort_options.smooth_turn_speed > 0.0:
		if absf(push) > STICK_DEAD_ZONE:
			_turn(-push * _comfort_options.smooth_turn_speed / Engine.physics_ticks_per_second)
	elif absf(push) < TURN_RESET:
		_is_turning = false
	elif absf(push) > TURN_THRESHOLD and not _is_turning:
		_is_turning = true
		_turn(-signf(push) * snap_angle)
		_announce_jump()


## About the head, which would otherwise swing round the middle of the room.
func _turn(angle: float) -> void:
	var feet := get_feet()
	_rig.global_rotate(Vector3.UP, angle)
	_rig.global_position += feet - get_feet()


func _announce_jump() -> void:
	_rig.reset_physics_interpolation()
	_rig.propagate_call(&"notify_teleport")


func _fit_height() -> void:
	var capsule: CapsuleShape3D = _shape.shape
	var size := XRServer.world_scale
	var height := maxf(_player_body.get_height() / size, 2.0 * capsule.radius)
	if absf(height - capsule.height) > HEIGHT_STEP or not is_equal_approx(_shape.scale.y, size):
		capsule.height = height
		_shape.transform = Transform3D(
			Basis.from_scale(Vector3.ONE * size), Vector3.UP * height * size / 2.0
		)


func _walk(_delta: float) -> void:
	var stick := _read_stick(_left).limit_length()
	if stick.length() < STICK_DEAD_ZONE:
		stick = Vector2.ZERO
	var heading := (
		get_heading() if _comfort_options == null else _comfort_options.steer(get_heading())
	)
	var speed := walk_speed * XRServer.world_scale
	_player_body.move(heading * Vector3(stick.x, 0.0, -stick.y) * speed, max_lean)
