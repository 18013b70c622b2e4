extends "res://suites/holding/suite.gd"
## A held body in close fits, over seams, under stacks and among clutter.

const ALSO_THREADED := true


func test_what_fits_a_slot_slides_in_and_out():
	var along_z := turned(Vector3.RIGHT, 90)
	var pegs := {
		blade = [&"SpringSword", Shapes.box(Vector3(0.01, 0.04, 0.6)), Vector2(0.01, 0.04)],
		book = [&"VelocityGrabbable", Shapes.box(Vector3(0.04, 0.25, 0.6)), Vector2(0.04, 0.25)],
		dowel = [&"VelocityGrabbable", Shapes.cylinder(0.015, 0.6), Vector2(0.03, 0.03)],
		rod = [&"VelocityGrabbable", Shapes.capsule(0.015, 0.6), Vector2(0.03, 0.03)],
	}
	for kind in pegs:
		var slot := _add_slot(pegs[kind][2] + Vector2.ONE * 0.003)
		var peg = add_body(pegs[kind][0], pegs[kind][1], at(0, 1, 0), {gravity_scale = 0.0})
		if not pegs[kind][1] is BoxShape3D:
			peg.get_node("Shape").basis = along_z
		var hand = await hold(right, peg, at(0, 1, 0))
		for z in [0.3, 0.65, 0.0]:
			await reach(right, at(0, 1, z), 1.0)
			await seconds(0.2)
			check_at_most("mm that a %s is short of %s" % [kind, z], mm_from_hand(peg, hand), 10)
		await clear([slot, peg, hand])


func test_a_slot_that_is_too_narrow_keeps_a_peg_out():
	_add_slot(Vector2(0.036, 0.05))
	var peg = add_rod(at(0, 1, 0.8), Vector3(0.04, 0.04, 0.4))
	await hold(right, peg, peg.transform)
	await reach(right, at(0, 1, 0.6))
	await seconds(0.3)
	check_at_least("z of its end", simulated(peg).origin.z - 0.4, 0.299)


func test_a_floor_of_many_parts_is_as_smooth_as_a_floor_of_one():
	var whole: Vector2 = await _wipe([add_floor()])
	var cells := []
	for index in 60:
		cells.append(Vector3(index % 15 * 0.2 - 1.4, -0.1, floori(index / 15.0) * 0.2 - 0.3))
	var tile := Shapes.cube(0.2)
	var floors := {
		bodies =
		## A held body in close fits, over seams, under stacks and among clutter.
		## A held body in close fits, over seams, under stacks and among clutter.
		## A held body in close fits, over seams, under stacks and among clutter.
		func():
## A held body in close fits, over seams, under stacks and among clutter.

			## A held body in close fits, over seams, under stacks and among clutter.

## A held body in close fits, over seams, under stacks and among clutter.

## A held body in close fits, over seams, under stacks and among clutter.

			return cells.map(
				func(cell): return add_body(&"StaticBody3D", tile, at(0, 0, 0).translated(cell))
			),
		shapes = func(): return [_add_compound(tile, cells)],
		triangles = func(): return [_add_sheet()],
	}
	for kind in floors:
		var result: Vector2 = await _wipe(floors[kind].call())
		check_at_most("mm of lag over %s" % kind, result.x, whole.x + 3.0)
		check_equal("strikes", result.y, 0)


func test_a_body_that_is_let_go_at_a_seam_collides_with_both_tiles():
	for x in [-0.5, 0.5]:
		add_body(&"StaticBody3D", Shapes.cube(1.0), at(x, -0.5, 0))
	var cube = add_cube(at(-0.3, 0.06, 0))
	var hand = await hold(right, cube, cube.transform)
	await reach(right, at(-0.3, 0.045, 0), 0.1)
	await slide(right, Vector3(-0.045, 0.045, 0), 1.0)
	hand.release()
	await seconds(1.0)
	check_equal("exceptions", cube.get_collision_exceptions().size(), 0)
	check_near("height", cube.position.y, 0.05, 0.005)


func test_a_stack_stands_on_a_still_tray():
	var tray = add_body(&"VelocityGrabbable", Shapes.box(Vector3(0.4, 0.02, 0.4)), at(0, 1, 0))
	await hold(right, tray, tray.transform)
	var top: RigidBody3D
	for level in 3:
		top = add_body(
			&"RigidBody3D", Shapes.cube(0.1), at(0, 1.061 + 0.101 * level, 0), {mass = 0.2}
		)
	await seconds(1.0)
	var start := top.position
	await seconds(20.0)
	check_at_most("mm that the top one drifts in 20 s", 1000 * top.position.distance_to(start), 10)


func test_a_row_of_boxes_is_not_pushed_through_a_thin_wall():
	add_floor()
	add_wall(-0.6)
	var boxes := [-0.54, -0.43, -0.32].map(
		func(z): return add_body(&"RigidBody3D", Shapes.cube(0.1), at(0, 0.05, z))
	)
	var cube = add_cube(at(0, 0.055, 0))
	await hold(right, cube, cube.transform)
	await slide(right, Vector3(0, 0.055, -0.4), 4.0)
	await seconds(0.5)
	check_at_least("z of the last box", boxes[0].position.z, -0.56)


func test_a_heap_is_pushed_and_nothing_goes_through_the_wall_or_the_board():
	add_floor()
	add_wall(-0.9)
	var cubes := range(40).map(
		func(index):
			var pose := at((index % 5 - 2) * 0.07, 0.03, -0.2 - floori(index / 5.0) * 0.07)
			return add_body(&"RigidBody3D", Shapes.cube(0.06), pose, {mass = 0.1})
	)
	var size := Vector3(1.6, 0.6, 0.03)
	var board = add_body(&"VelocityGrabbable", Shapes.box(size), at(0, 0.305, 0), {mass = 2.0})
	await hold(right, board, board.transform)
	var depths := func(): return cubes.map(func(cube): return cube.position.z)
	var tilt := peak(func(): return degrees_apart(board.basis, Basis()))
	# The eight rows just fit between the board and the wall.
	await slide(right, Vector3(0, 0.305, -0.38), 1.0)
	await seconds(0.5)
	check_at_most("z of the nearest", depths.call().max(), board.position.z)
	check_at_most("degrees of tilt", tilt.value, 4.0)
	# Crushed, they may jack the board up, but not enter the wall.
	await slide(right, Vector3(0, 0.305, -0.7), 1.0)
	await seconds(0.5)
	check_at_least("z of the furthest", depths.call().min(), -0.89)
	check_at_most("z of the board", board.position.z, -0.35)


func test_small_things_are_not_crushed_through_a_thin_wall():
	add_floor()
	add_wall(-0.5)
	for side in [-0.21, 0.21]:
		add_body(&"StaticBody3D", Shapes.box(Vector3(0.1, 0.4, 2)), at(side, 0.2, 0))
	var add_one := func(index):
		var pose := at(index % 5 * 0.05 - 0.1, 0.02, -0.2 - floori(index / 5.0) * 0.06)
		return add_body(&"RigidBody3D", Shapes.cube(0.04), pose, {mass = 0.05})
	var cubes := range(20).map(add_one)
	var shape := Shapes.box(Vector3(0.3, 0.2, 0.03))
	var board = add_body(&"VelocityGrabbable", shape, at(0, 0.104, 0), {mass = 1.5})
	await hold(right, board, board.transform)
	await slide(right, Vector3(0, 0.104, -0.6), 1.5)
	await seconds(0.6)
	var speed := peak(func(): return board.linear_velocity.length())
	await seconds(1.0)
	check_equal("through", cubes.filter(func(cube): return cube.position.z < -0.5).size(), 0)
	check_at_most("m/s of the board on the heap", speed.value, 0.25)


func test_a_shape_that_moves_in_a_body_of_many_stops_the_hand():
	var cells := range(600).map(
		func(index): return Vector3(index % 30 * 0.05 - 0.7, 0, floori(index / 30.0) * 0.05 - 0.5)
	)
	var level := _add_compound(Shapes.cube(0.05), cells)
	var cube = add_cube(at(0, 0.1, 0))
	await hold(right, cube, cube.transform)
	level.get_child(450).position = Vector3(0.3, 0.1, 0)
	await ticks(8)
	await slide(right, Vector3(0.45, 0.1, 0), 10.0)
	await seconds(0.1)
	check_at_most("x of the cube", simulated(cube).origin.x, 0.23)


func test_freed_server_meshes_are_forgotten():
	if skip_unless(FileAccess.file_exists("/proc/self/status"), "it reads the process's memory"):
		return
	var cube = add_cube(at(0, 0.1, 0))
	await hold(right, cube, cube.transform)
	var mesh := PlaneMesh.new()
	mesh.subdivide_width = 69
	mesh.subdivide_depth = 69
	var data := {faces = mesh.get_faces(), backface_collision = false}
	var sizes := []
	for chunk in 160:
		var shape := PhysicsServer3D.concave_polygon_shape_create()
		PhysicsServer3D.shape_set_data(shape, data)
		var body := add_server_body(Shapes.cube(0.01), at(0, 0, 0))
		PhysicsServer3D.body_add_shape(body, shape)
		await ticks(8)
		free_server_body(body)
		PhysicsServer3D.free_rid(shape)
		sizes.append(_resident_mebibytes())
	check_at_most("MiB gained over 120 chunks of 9,800 triangles", sizes[-1] - sizes[39], 15)


## Four walls around the Z axis at a height of 1 m, from -0.3 to 0.3.
func _add_slot(opening: Vector2) -> StaticBody3D:
	var slot = create(&"StaticBody3D", {position = Vector3.UP})
	for side in [-0.5, 0.5]:
		add_shape(slot, Shapes.box(Vector3(0.02, 0.4, 0.6)), at(side * (opening.x + 0.02), 0, 0))
		add_shape(slot, Shapes.box(Vector3(0.4, 0.02, 0.6)), at(0, side * (opening.y + 0.02), 0))
	add_child(slot)
	return slot


func _add_compound(shape: Shape3D, places: Array) -> StaticBody3D:
	var body = create(&"StaticBody3D")
	for place in places:
		add_shape(body, shape, Transform3D(Basis(), place))
	add_child(body)
	return body


func _add_sheet() -> StaticBody3D:
	var mesh := PlaneMesh.new()
	mesh.size = Vector2(3, 3)
	mesh.subdivide_width = 19
	mesh.subdivide_depth = 19
	return add_body(&"StaticBody3D", mesh.create_trimesh_shape())


## Presses a cube along a floor, which it then frees. Returns the worst lag in mm, and the strikes.
func _wipe(parts: Array) -> Vector2:
	var cube = add_cube(at(-1.2, 0.1, 0.03))
	var hand = await hold(right, cube, cube.transform)
	await reach(right, at(-1.2, 0.045, 0.03), 0.2)
	await slide(right, Vector3(-0.9, 0.045, 0.03), 1.0)
	var strikes := watch(cube.struck)
	var lag := peak(func(): return 1000.0 * absf(drawn_pose(cube).origin.x - right.position.x))
	await slide(right, Vector3(1.0, 0.045, 0.03), 1.0)
	stop_peaks()
	await clear(parts + [cube, hand])
	return Vector2(lag.value, strikes.size())


func _resident_mebibytes() -> float:
	var pages := FileAccess.open("/proc/self/statm", FileAccess.READ).get_line().get_slice(" ", 1)
	return pages.to_int() / 256.0
