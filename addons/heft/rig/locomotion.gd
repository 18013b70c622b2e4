extends CharacterBody3D
## The player's body. The left stick walks it, the right stick snap-turns, and the rig goes along.
##
## It trails the head instead of being fixed under it, so the player can lean over a table.

## Emitted after `teleport`.
signal teleported

const STICK_DEAD_ZONE := 0.15
const TURN_THRESHOLD := 0.7
const TURN_RESET := 0.3
## How far down to look for ground, in metres.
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
## Where this script left the rig. Anywhere else means that the game has moved it.
var _rig_position := Vector3.INF

@onready var _rig: XROrigin3D = get_parent()
@onready var _camera: XRCamera3D = $"../Camera"
@onready var _left: XRController3D = $"../Left"
@onready var _right: XRController3D = $"../Right"
@onready var _shape: CollisionShape3D = $Shape


func _physics_process(delta: float) -> void:
	_snap_turn()
	_fit_height()
	if is_carried or not _rig.global_position.is_equal_approx(_rig_position):
		global_position = get_feet()
		velocity = Vector3.ZERO
	if not is_carried:
		_trail_head()
		_walk(delta)
	_rig_position = _rig.global_position


## The point on the rig's floor under the head.
func get_feet() -> Vector3:
	return _rig.to_global(_camera.position * Vector3(1.0, 0.0, 1.0))


## The level direction that the head faces, also when it looks straight up or down.
func get_heading() -> Basis:
	var ahead := Vector3.UP.cross(_camera.global_basis.x)
	return Basis(Vector3.UP, atan2(-ahead.x, -ahead.z))


func teleport(spot: Transform3D) -> void:
	_turn(spot.basis.orthonormalized().get_euler().y - get_heading().get_euler().y)
	_rig.global_position += spot.origin - get_feet()
	global_position = spot.origin
	velocity = Vector3.ZERO
	_announce_jump()
	teleported.emit()


## Godot keeps the last inputs of a controller that is lost or unbound.
func _read_stick(controller: XRController3D) -> Vector2:
	var hand := controller.get_node_or_null(^"Hand") as HeftHand
	return controller.get_vector2(&"primary") if hand == null or hand.is_tracked() else Vector2.ZERO


func _snap_turn() -> void:
	var push := _read_stick(_right).x
	if absf(push) < TURN_RESET:
		_is_turning = false
	elif absf(push) > TURN_THRESHOLD and not _is_turning:
		_is_turning = true
		_turn(-signf(push) * snap_angle)
		_announce_jump()


## About the head, which would otherwise swing round the middle of the room.
func _turn(angle: float) -> void:
	var feet := get_feet()
	var was_in_place := _rig.global_position.is_equal_approx(_rig_position)
	_rig.global_rotate(Vector3.UP, angle)
	_rig.global_position += feet - get_feet()
	if was_in_place:
		_rig_position = _rig.global_position


func _announce_jump() -> void:
	_rig.reset_physics_interpolation()
	_rig.propagate_call(&"notify_teleport")


func _fit_height() -> void:
	var capsule: CapsuleShape3D = _shape.shape
	var height := maxf(_camera.position.y, 2.0 * capsule.radius)
	if absf(height - capsule.height) > HEIGHT_STEP:
		capsule.height = height
		_shape.position.y = height / 2.0


func _trail_head() -> void:
	var lean := (get_feet() - global_position).slide(Vector3.UP)
	if lean.is_zero_approx():
		return
	var height := global_position.y
	var hit := move_and_collide(lean)
	if hit != null:
		move_and_collide(hit.get_remainder().slide(hit.get_normal()))
	lean = (get_feet() - global_position).slide(Vector3.UP)
	var climb := Vector3.UP * (global_position.y - height)
	_rig.global_position += climb + lean.limit_length(max_lean) - lean


func _walk(delta: float) -> void:
	var stick := _read_stick(_left).limit_length()
	if stick.length() < STICK_DEAD_ZONE:
		stick = Vector2.ZERO
	var fall := 0.0
	if not is_on_floor() and _has_ground_below():
		fall = velocity.y + get_gravity().y * delta
	velocity = get_heading() * Vector3(stick.x, 0.0, -stick.y) * walk_speed + Vector3.UP * fall
	var start := global_position
	move_and_slide()
	_rig.global_position += global_position - start


## A rig in a scene with no floor yet should stay where it was put.
func _has_ground_below() -> bool:
	var from := _shape.global_position
	var ray := PhysicsRayQueryParameters3D.create(
		from, from + Vector3.DOWN * MAX_FALL, collision_mask, [get_rid()]
	)
	return not get_world_3d().direct_space_state.intersect_ray(ray).is_empty()
