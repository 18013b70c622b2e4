extends AnimatableBody3D
## A pillar that rises and sinks between two floors.

@export var lower_height := 0.8
@export var upper_height := 2.3
@export_range(0.1, 5.0, 0.1, "suffix:m/s") var speed := 0.7
@export var is_raised := false


func _physics_process(delta: float) -> void:
	var goal := upper_height if is_raised else lower_height
	position.y = move_toward(position.y, goal, speed * delta)


## Sends it to the other floor, unless it is on its way.
func send() -> void:
	if is_equal_approx(position.y, upper_height if is_raised else lower_height):
		is_raised = not is_raised
