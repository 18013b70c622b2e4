extends "res://bench/content_scene.gd"
## A glove carries 20 cubes just over a mesh, or for the baseline over a box. The size is the
## mesh's triangles to a square metre.

const COUNT := 20
const GRAB_OFFSET := Vector3(0, -0.9, -1.5)

var _glove


func prepare() -> void:
	if uses_heft:
		add_sheet(6.0, sqrt(2.0 / size))
	else:
		add_floor()
	right.place(at(0, 1, 1))
	var place := func(index):
		return at(index % 5 * 0.2 - 0.4, 0.06, floori(index / 5.0) * 0.2 - 0.8)
	for cube in add_cubes(COUNT, 0.12, place):
		add(&"WhaliumComponent", {}, cube)
	_glove = add(&"WhaliumGlove", {grab_offset = GRAB_OFFSET}, right.controller)
	await seconds(0.05)
	OS.delay_msec(200)
	_glove.start_pull()
	await seconds(2.0)


func act(time: float) -> void:
	right.position.x = 0.6 * sin(2.0 * time)


func fault() -> String:
	return "" if _glove.get_carried().size() == COUNT else "not every cube is carried"
