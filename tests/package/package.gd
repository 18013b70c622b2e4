extends "res://support/suite.gd"
## Runs in a new project that holds nothing but the unzipped addon and this harness.


func test_three_steps():
	# The rig brings its own origin, camera and controllers, which follow the scripted trackers.
	origin.free()
	right.place(at(0.29, 0.87, -0.5))
	add_floor()
	add_body(&"StaticBody3D", Shapes.box(Vector3(0.4, 0.05, 0.3)), at(0.2, 0.75, -0.5))
	add_child(load("res://addons/heft/scenes/player.tscn").instantiate())
	var cube = load("res://addons/heft/scenes/grabbable.tscn").instantiate()
	cube.position = Vector3(0.2, 0.85, -0.5)
	add_child(cube)
	await seconds(0.5)

	right.grip = 1.0
	await seconds(0.1)
	await reach(right, at(0.2, 1.5, -0.4))
	check("held", cube.is_held())
	check_at_least("lifted to", cube.position.y, 1.3)

	await slide(right, Vector3(0.2, 1.5, -1.0), 5.0)
	right.grip = 0.0
	await slide(right, Vector3(0.2, 1.5, -1.2), 5.0)
	await seconds(1.0)
	check_at_least("m thrown", -cube.position.z, 3.0)
	check_at_most("height after landing", cube.position.y, 0.3)
