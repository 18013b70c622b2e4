extends "res://bench/content_scene.gd"
## A pull begins among cubes that lie in four layers. The baseline puts a force on each.

const Cargo := preload("res://bench/scenes/cargo.gd")
const GRAB_OFFSET := Vector3(0, 0.3, -1.5)

var _cubes: Array[RigidBody3D]
var _glove


func prepare() -> void:
	add_floor()
	right.place(at(0, 0.8, 1.5))
	var place := func(index):
		var cell := grid_cell(index >> 2, ceili(sqrt(size / 4.0))) * 0.12
		return at(cell.x, 0.04 + index % 4 * 0.08, cell.y)
	_cubes.assign(add_cubes(size, 0.08, place))
	if uses_heft:
		for cube in _cubes:
			add(&"WhaliumComponent", {}, cube)
		_glove = add(&"WhaliumGlove", {}, right.controller)
	await seconds(1.0)


func act(time: float) -> void:
	if time == 0.0 and uses_heft:
		_glove.start_pull()
	elif time == 0.0:
		var attractor := Cargo.Attractor.new()
		attractor.bodies = _cubes
		attractor.position = GRAB_OFFSET
		right.controller.add_child(attractor)


func fault() -> String:
	var carried: int = _glove.get_carried().size() if uses_heft else size
	return "" if carried >= mini(size, 100) else "only %d cubes are carried" % carried
