extends Marker3D
## Floats a grabbable back to this pose whenever no hand holds it, so that it cannot be lost.

## Seconds in which the item covers most of the way.
const RETURN_TIME := 0.15
const MAX_SPEED := 4.0
## Metres. From further away something is probably in between, so the item is put back at once.
const MAX_DISTANCE := 4.0

@export var item: RigidBody3D
## The moving body that the holster is on, if any. The item does not collide with it, since
## pressing a held thing against one's own vehicle would drive it.
@export var carrier: RigidBody3D


func _ready() -> void:
	if item == null or not item.has_method(&"is_held"):
		push_warning("%s: set `item` to a grabbable." % get_path())
		set_physics_process(false)
	elif carrier != null:
		item.add_collision_exception_with(carrier)


func _physics_process(delta: float) -> void:
	if not is_instance_valid(item) or not item.is_inside_tree() or item.call(&"is_held"):
		return
	if item.global_position.distance_to(global_position) > MAX_DISTANCE:
		item.global_transform = global_transform
		item.reset_physics_interpolation()
	var gap := global_position - item.global_position
	var turn := (global_basis * item.global_basis.inverse()).get_rotation_quaternion()
	var half_turn := Vector3(turn.x, turn.y, turn.z) * (-1.0 if turn.w < 0.0 else 1.0)
	item.linear_velocity = (gap / RETURN_TIME).limit_length(MAX_SPEED) - item.get_gravity() * delta
	item.angular_velocity = 2.0 * half_turn / RETURN_TIME
	if is_instance_valid(carrier):
		var arm := global_position - carrier.global_position
		item.linear_velocity += carrier.linear_velocity + carrier.angular_velocity.cross(arm)
		item.angular_velocity += carrier.angular_velocity
