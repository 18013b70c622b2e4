extends HeftWater
## Water whose height a test decides.

var height_at: Callable


func _get_height_at(point: Vector3) -> float:
	return height_at.call(point)
