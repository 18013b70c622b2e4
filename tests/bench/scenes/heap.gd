extends "res://bench/content_scene.gd"
## A held board pushes small cubes along the floor and into a thin wall.

var _cubes: Array


func prepare() -> void:
	add_floor()
	add_body(&"StaticBody3D", Shapes.box(Vector3(3, 1, 0.02)), at(0, 0.5, -0.9))
	var place := func(index):
		return at((index % 5 - 2) * 0.07, 0.03, -0.2 - floori(index / 5.0) * 0.07)
	_cubes = add_cubes(size, 0.06, place)
	await seconds(1.0)
	await hold(Shapes.box(Vector3(0.5, 0.15, 0.03)), at(0, 0.085, 0), {mass = 2.0})


func act(time: float) -> void:
	right.position.z = -minf(0.5 * time, 0.65)


func summary() -> String:
	var lost := _cubes.filter(func(cube): return cube.position.z < -0.9 or cube.position.y < 0.0)
	return "%d went through" % lost.size() if lost else ""
