extends VelocityHinge
## A lever that latches the door that is its parent, whenever that is shut and the lever is up.

## In radians. The door counts as shut within this of value 0.
const SHUT := 0.02

## While on, the lever does not open the door.
@export var is_bolted := false

@onready var _door: VelocityHinge = get_parent()


func _ready() -> void:
	value_changed.connect(_update.unbind(1))
	_door.value_changed.connect(_update.unbind(1))


func _update() -> void:
	var is_latched := absf(_door.value) < SHUT and (is_bolted or get_ratio() < 0.5)
	if is_latched != _door.locked:
		_door.locked = is_latched
		if is_latched:
			_door.value = 0.0
