extends VelocityHinge
## A lock. A key slides into it and turns it, and cannot come out until it is turned back.

## Emitted with true when the key is turned all the way, and with false when it is turned back.
signal turned(is_open: bool)

## The share of its turn within which the key can come out.
const HOME := 0.1

@onready var _keyhole: HeftSocket = $Keyhole


func _physics_process(_delta: float) -> void:
	var is_turned := get_ratio() < 1.0 - HOME
	if locked != (_keyhole.item == null) or _keyhole.locked != is_turned:
		locked = _keyhole.item == null
		_keyhole.locked = is_turned


func _on_limit_reached(is_upper: bool) -> void:
	turned.emit(not is_upper)
