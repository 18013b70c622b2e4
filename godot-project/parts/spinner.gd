extends Node3D
## Turns steadily about its own Y axis.

@export_range(-360.0, 360.0, 1.0, "radians_as_degrees") var speed := 0.6


func _physics_process(delta: float) -> void:
	rotate_object_local(Vector3.UP, speed * delta)
