extends Marker3D
## Keeps a board at this spot, against the current, while nobody rides it.

## Accelerations for each metre or radian out of place, and for each unit of speed.
const STIFFNESS := 3.0
const DAMPING := 3.0
## Metres. A board left further away is brought back at once.
const ROPE_LENGTH := 4.0

@export var board: PaddleBoard


func _physics_process(delta: float) -> void:
	if board.rider != null:
		return
	var gap := (global_position - board.global_position).slide(Vector3.UP)
	if gap.length() > ROPE_LENGTH:
		board.global_transform = global_transform
		board.linear_velocity = Vector3.ZERO
		return
	var drift := board.linear_velocity.slide(Vector3.UP)
	var turn := angle_difference(board.global_rotation.y, global_rotation.y)
	board.apply_central_force((gap * STIFFNESS - drift * DAMPING) * board.mass)
	board.angular_velocity.y += turn * STIFFNESS * delta
