extends CPUParticles3D
## A burst of sparks where two blades meet.

## Metres a second.
const MIN_SPEED := 1.5


func burst(_other: Object, point: Vector3, speed: float) -> void:
	if speed > MIN_SPEED:
		global_position = point
		restart()
