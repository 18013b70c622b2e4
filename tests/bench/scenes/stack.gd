extends "res://bench/content_scene.gd"
## A held cube is set on a block of stacked cubes, four high, and pressed there.

const TOP := 0.4


func prepare() -> void:
	add_floor()
	var side := ceili(sqrt(size / 4.0))
	var place := func(index):
		var cell := grid_cell(index >> 2, side) * 0.101
		return at(cell.x, 0.05 + index % 4 * 0.1, cell.y)
	for cube in add_cubes(size, 0.1, place):
		cube.can_sleep = false
	await seconds(1.0)
	await hold(Shapes.cube(0.1), at(0.02, TOP + 0.3, -0.03))


func act(time: float) -> void:
	right.position.y = lerpf(TOP + 0.3, TOP + 0.04, smoothstep(0.0, 0.6, time))
