extends "res://bench/content_scene.gd"
## A body of many convex pieces is grabbed for the first time, and waved just over the floor.

var _hand


func prepare() -> void:
	add_floor()
	create_held(at(0, 0.1, 0), {gravity_scale = 0.0})
	for index in size:
		var cell := grid_cell(index, ceili(sqrt(size))) * 0.03
		add_shape(held, Shapes.convex_box(Vector3.ONE * 0.03), at(cell.x, 0, cell.y))
	add_child(held)
	right.place(held.transform)
	# It does not hover, so that the grab is its first sight of the body.
	_hand = add(&"HeftHand", {collision_mask = 0}, right.controller) if uses_heft else null
	await seconds(0.3)


func act(time: float) -> void:
	if time == 0.0 and uses_heft:
		_hand.grab(held)
	elif time == 0.0:
		add_drive()
	right.position = Vector3(0.3 * sin(3.0 * time), 0.06 + 0.04 * cos(4.0 * time), 0)
