extends RefCounted
## The greatest value of a measure, taken after each drawn frame. A NaN stays.

var value := -INF

var _measure: Callable


func _init(measure: Callable) -> void:
	_measure = measure


func sample() -> void:
	var now: float = _measure.call()
	if now > value or is_nan(now):
		value = now
