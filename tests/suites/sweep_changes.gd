extends "res://suites/holding/lane.gd"
## The sweep follows obstacles that are edited, moved, freed or filtered out in mid-hold.


func test_a_resized_box():
	var shape := Shapes.box(PANE)
	await _meet(shape)
	for thickness in [0.6, 0.1]:
		shape.size.z = thickness
		await _check_surface_at(thickness / 2)


func test_an_edited_trimesh():
	var shape := Shapes.trimesh(quad())
	await _meet(shape)
	for z in [0.3, -0.2]:
		shape.set_faces(quad(z))
		await _check_surface_at(z)


func test_an_edited_convex():
	var shape := Shapes.convex_box(PANE)
	await _meet(shape)
	shape.points = Shapes.convex_box(Vector3(2, 2, 0.6)).points
	await _check_surface_at(0.3)


func test_an_edited_height_map():
	var shape := Shapes.height_map(5, func(_x, _z): return 0.0)
	await _meet(shape, Basis(Vector3.RIGHT, PI / 2))
	shape.map_data = Shapes.height_map(5, func(_x, _z): return 0.3).map_data
	await _check_surface_at(0.3)


func test_a_swapped_and_shifted_shape():
	var collider := (await _meet(Shapes.trimesh(quad()))).get_node("Shape")
	collider.shape = Shapes.trimesh(quad(0.3))
	await _check_surface_at(0.3)
	collider.position.z = -0.5
	await _check_surface_at(-0.2)


func test_a_moved_and_rescaled_obstacle():
	var obstacle := await _meet(Shapes.trimesh(quad(0.1)))
	obstacle.scale = Vector3.ONE * 3
	await _check_surface_at(0.3)
	obstacle.position.z = -0.5
	await _check_surface_at(-0.2)


func test_resized_csg():
	var wall := add_csg_box(PANE, lane)
	await take_up()
	await check_stopped("before", [15.0])
	wall.size.z = 0.6
	await _check_surface_at(0.3)


func test_an_edited_grid_map():
	var grid := add_grid_map(Shapes.trimesh_box(PANE), lane)
	await take_up()
	await check_stopped("before", [15.0])
	grid.set_cell_item(Vector3i.ZERO, GridMap.INVALID_CELL_ITEM)
	await check_passes("cell cleared")
	grid.set_cell_item(Vector3i.ZERO, 0)
	await _check_surface_at(0.005)


func test_a_mesh_edited_in_the_server():
	var shape := Shapes.trimesh(quad())
	add_server_body(shape, lane)
	await take_up()
	await check_stopped("before", [15.0])
	PhysicsServer3D.shape_set_data(shape.get_rid(), {faces = quad(0.3), backface_collision = false})
	await seconds(1.0)
	await _check_surface_at(0.3)


func test_a_box_swapped_for_a_world_boundary():
	var collider := (await _meet(Shapes.box(PANE))).get_node("Shape")
	collider.shape = WorldBoundaryShape3D.new()
	collider.shape.plane = Plane(Vector3.BACK, 0.0)
	await _check_surface_at(0.0)


func test_a_wall_that_gains_many_shapes():
	var obstacle := await _meet(Shapes.box(PANE))
	for index in 9:
		add_shape(obstacle, Shapes.box(PANE), at(0, 0, 0.3 - 0.03 * index))
	await _check_surface_at(0.305)


func test_a_height_map_from_below():
	await _meet(Shapes.height_map(5, func(_x, _z): return 0.0), Basis(Vector3.RIGHT, -PI / 2))


func test_the_held_shape_grows_in_mid_hold():
	await _meet(Shapes.box(PANE))
	held.get_node("Shape").shape.size = Vector3.ONE * 0.3
	await ticks(2)
	await check_stopped("grown", [15.0])


func test_obstacles_freed_while_pressed():
	await take_up()
	var makers := {
		box = func(): return add_obstacle(Shapes.box(PANE)).free,
		trimesh = func(): return add_obstacle(Shapes.trimesh(quad())).free,
		csg = func(): return add_csg_box(PANE, lane).free,
		grid = func(): return add_grid_map(Shapes.box(PANE), lane).free,
		server = func(): return free_server_body.bind(add_server_body(Shapes.box(PANE), lane)),
	}
	for label in makers:
		var remove: Callable = makers[label].call()
		await reach(right, in_lane(-0.3), 0.3)
		check_near(label + " stops it", lane_z(simulated(held)), 0.055, 0.01)
		remove.call()
		await seconds(0.3)
		check_near("and then does not", lane_z(simulated(held)), -0.3, 0.003)
		await reach(right, in_lane(RUN_UP), 0.3)


func test_a_wall_that_appears_just_ahead():
	await take_up()
	await slide(right, in_lane(0.25).origin, 10.0)
	add_obstacle(Shapes.box(PANE))
	var depth := peak(func(): return 1000 * (0.055 - lane_z(simulated(held))))
	await slide(right, in_lane(-0.3).origin, 10.0)
	await seconds(0.1)
	check_between("mm in", depth.value, -MOST_GAP, MOST_DEPTH)


func test_a_moving_wall_pushes_a_still_body():
	await _check_a_moving_wall(&"AnimatableBody3D", {}, 0.0)


func test_a_moving_wall_meets_a_moving_body():
	await _check_a_moving_wall(&"AnimatableBody3D", {}, 8.0)


func test_a_moving_character_meets_a_moving_body():
	await _check_a_moving_wall(&"CharacterBody3D", {}, 8.0)


func test_a_turning_kinematic_bar_does_not_pass_through():
	await take_up()
	var pivot := in_lane(RUN_UP) * at(-1, 0, 0, turned(Vector3.UP, 60))
	var bar = add_body(&"AnimatableBody3D", Shapes.box(Vector3(3, 1, 0.01)), pivot)
	var turn := {angle = 60.0}
	var swing_bar := func(delta):
		turn.angle = maxf(turn.angle - 500.0 * delta, -15.0)
		bar.basis = turned(Vector3.UP, turn.angle)
	ticked.connect(swing_bar)
	await seconds(0.6)
	check_near("m in front of the bar", bar.to_local(simulated(held).origin).z, 0.06, 0.02)


func test_layers_and_masks():
	var obstacle := await _meet(Shapes.box(PANE))
	obstacle.collision_layer = 2
	obstacle.collision_mask = 2
	await check_passes("on another layer")
	held.collision_mask = 3
	await check_stopped("once masked", [15.0])
	held.collision_mask = 1
	obstacle.collision_mask = 1
	await check_passes("when only the wall's mask matches")


func test_disabled_shapes():
	var collider := (await _meet(Shapes.box(PANE))).get_node("Shape")
	collider.disabled = true
	await check_passes("the wall's disabled")
	collider.disabled = false
	await check_stopped("enabled again", [15.0])
	held.get_node("Shape").disabled = true
	add_shape(held, Shapes.cube(0.1), at(0, 3, 0))
	held.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	await check_passes("the held body's disabled")


func test_one_disabled_shape_among_several():
	var obstacle := add_obstacle(Shapes.box(PANE), in_lane(0.3))
	obstacle.get_node("Shape").disabled = true
	add_shape(obstacle, Shapes.box(PANE), at(0, 0, -0.3))
	await take_up()
	await _check_surface_at(0.005)


func test_collision_exceptions_on_either_body():
	var obstacle := await _meet(Shapes.box(PANE))
	for pair in [[held, obstacle], [obstacle, held]]:
		pair[0].add_collision_exception_with(pair[1])
		await check_passes("excepted")
		pair[0].remove_collision_exception_with(pair[1])
		await check_stopped("no longer", [15.0])


func test_areas_stop_nothing():
	add_body(&"Area3D", Shapes.box(PANE), lane)
	await take_up()
	await check_passes("through an area")


func test_an_obstacle_that_leaves_the_tree_and_comes_back():
	var obstacle := await _meet(Shapes.box(PANE))
	remove_child(obstacle)
	await check_passes("outside the tree")
	add_child(obstacle)
	await check_stopped("back", [15.0])


func test_an_obstacle_whose_processing_is_disabled_is_gone():
	var obstacle := await _meet(Shapes.box(PANE))
	obstacle.process_mode = Node.PROCESS_MODE_DISABLED
	await check_passes("removed from the space")


## Hits the obstacle once, so that anything cached of it is stale after a change.
func _meet(shape: Shape3D, orientation := Basis()) -> StaticBody3D:
	var obstacle := add_obstacle(shape, in_lane(0, orientation))
	await take_up()
	await check_stopped("before", [15.0])
	return obstacle


func _check_surface_at(surface_z: float) -> void:
	await ticks(3)
	check_near("the engine's z", await engine_stop(), surface_z + 0.05, 0.005)
	await check_stopped("after", [15.0])


func _check_a_moving_wall(type: StringName, properties: Dictionary, hand_speed: float) -> void:
	await take_up()
	var wall = add_body(type, Shapes.box(PANE), in_lane(-1.0), properties)
	await ticks(2)
	var end_z := RUN_UP + 0.2
	ticked.connect(func(delta): wall.position.z = minf(wall.position.z + 8.0 * delta, end_z))
	var depth := peak(func(): return 1000 * (0.055 + _server_z(wall) - lane_z(simulated(held))))
	if hand_speed > 0.0:
		await slide(right, in_lane(-0.3).origin, hand_speed)
	await seconds(0.7)
	check_at_most("mm in", depth.value, MOST_DEPTH)
	check_near("z at rest", lane_z(simulated(held)), end_z + 0.055, 0.005)


func _server_z(body: PhysicsBody3D) -> float:
	return lane_z(
		PhysicsServer3D.body_get_state(body.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM)
	)
