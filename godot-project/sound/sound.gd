extends AudioStreamPlayer3D
## Plays a synthesised sound, louder for a faster impact.

const Synth := preload("res://sound/synth.gd")

## Metres a second.
const SILENT_SPEED := 0.3
const LOUDEST_SPEED := 6.0


func _ready() -> void:
	(stream as Synth).render()


func play_at_speed(speed: float) -> void:
	if speed > SILENT_SPEED:
		volume_linear = minf(speed / LOUDEST_SPEED, 1.0)
		play()


## Fits `struck`, `clashed` and `surface_hit`.
func play_impact(_other: Object, _point: Vector3, speed: float) -> void:
	play_at_speed(speed)
