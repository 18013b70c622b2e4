extends "res://bench/content_scene.gd"
## A closed box with small cubes in it is shaken twice a second.

var _cubes: Array


func prepare() -> void:
	create_held(at(0, 1, 0), {gravity_scale = 0.0})
	for axis: Vector3 in [Vector3.RIGHT, Vector3.UP, Vector3.BACK]:
		for side in [-0.175, 0.175]:
			var wall := Shapes.box(Vector3.ONE * 0.4 - axis * 0.35)
			add_shape(held, wall, Transform3D(Basis(), axis * side))
	await take_held()
	_cubes = add_cubes(size, 0.05, _place)
	await seconds(0.3)


func act(time: float) -> void:
	var swing := 1.0 - cos(TAU * 2.0 * time)
	right.position = Vector3(0.08 * swing, 1.0 + 0.1 * swing, 0)


func summary() -> String:
	var lost := _cubes.filter(func(cube): return cube.position.distance_to(held.position) > 0.3)
	return "%d fell out" % lost.size() if lost else ""


func _place(index: int) -> Transform3D:
	var cell := grid_cell(index % 16, 4) * 0.065
	return at(cell.x, 0.88 + (index >> 4) * 0.06, cell.y)
