extends CPUParticles3D
## The spray and the sounds of the PaddleBlade that is its parent.

const Sound := preload("res://sound/sound.gd")

## A splash is as loud as a knock of this many times the speed.
const LOUDNESS := 2.0

@onready var _blade: PaddleBlade = get_parent()


func _ready() -> void:
	_blade.entered_water.connect(_on_entered_water)
	_blade.swished.connect(($Swish as Sound).play_at_speed)
	_blade.surface_hit.connect(($Knock as Sound).play_impact)


func _on_entered_water(speed: float) -> void:
	($Splash as Sound).play_at_speed(LOUDNESS * speed)
	global_position = _blade.global_position + Vector3.DOWN * _blade.size.y / 2.0
	restart()
