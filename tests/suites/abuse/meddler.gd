extends Node3D
## Does a deed inside the first transform notification that comes while it is armed.

var deed: Callable
var is_armed := false
var has_struck := false


func _notification(what: int) -> void:
	var is_move := what in [NOTIFICATION_TRANSFORM_CHANGED, NOTIFICATION_LOCAL_TRANSFORM_CHANGED]
	if is_move and is_armed and not has_struck:
		has_struck = true
		deed.call()
