extends "res://suites/glove/stage.gd"
## Carrying, lifting and letting go.

const ALSO_THREADED := true


func test_a_hundred_bodies_are_carried_without_slip():
	set_stage({field_size = Vector3(3, 3, 3), grab_offset = Vector3(0, 0.6, -1.5)})
	var bodies := []
	for index in 100:
		var pose := at(index % 10 * 0.2 - 0.9, 0.05, floorf(index / 10.0) * 0.2 - 2.4)
		bodies.append(add_thing(Shapes.cube(0.1) if index % 3 else Shapes.sphere(0.05), pose))
	await pull_in()
	check_equal("carried", glove.get_carried().size(), 100)
	var slip := watch_slip(bodies)
	await reach(right, at(2, 1.5, 0, turned(Vector3.UP, 150)), 1.0)
	await seconds(0.5)
	check_at_most("slip", slip.metres, 0.0005)
	check_near("the first", glove.get_carried()[0].position, glove.get_grab_location(), 0.003)
	glove.stop()
	await seconds(0.05)
	check_at_most("pop", bodies.map(func(body): return body.linear_velocity.length()).max(), 1.0)


func test_a_thousand_pick_ups_leave_every_setting_as_it_was():
	set_stage()
	time_limit = 2000.0
	var bodies := add_row()
	bodies[1].lock_rotation = true
	bodies[2].collision_layer = 5
	bodies[2].gravity_scale = 0.5
	await ticks(2)
	var before := bodies.map(settings_of)
	var pick_ups := watch(glove.picked_up)
	var drops := watch(glove.dropped)
	for _round in 1000:
		glove.start_pull()
		if not await until(func(): return glove.get_carried().size() == 3):
			break
		await ticks(rng.randi_range(0, 2))
		glove.stop()
	await seconds(1.0)
	check_equal("pick-ups", pick_ups.size(), 3000)
	check_equal("drops", drops.size(), 3000)
	check_equal("settings", bodies.map(settings_of), before)


func test_no_member_is_dragged_through_a_thin_wall():
	set_stage({release_delay = 10.0})
	var bodies := add_row()
	await pull_in()
	add_body(&"StaticBody3D", Shapes.trimesh_box(Vector3(0.01, 30, 30)), at(0.805, 0, -1.5))
	var furthest := {x = 0.0}
	var measure := func():
		for body in bodies:
			furthest.x = maxf(furthest.x, drawn_pose(body).origin.x)
	frame_drawn.connect(measure)
	await slide(right, HAND + Vector3(1.5, 0, 0), 12.0)
	await reach(right, at(2, 1, -1, turned(Vector3.UP, -90)), 0.2)
	await seconds(0.5)
	check_between("the furthest centre", furthest.x, 0.6, 0.705)


func test_welded_cargo_knocks_a_loose_body_aside():
	set_stage({max_lift = 0.0})
	add_row()
	await pull_in()
	var pillar = add_body(&"RigidBody3D", Shapes.box(Vector3(0.6, 0.8, 0.6)), at(1.2, 0.4, -1.5))
	await seconds(1.0)
	await slide(right, HAND + Vector3(1.5, 0, 0), 2.0)
	check_at_least("the pillar's x", pillar.position.x, 1.5)


func test_losing_members_leaves_the_rest_carried():
	set_stage()
	var bodies := add_row()
	bodies.append_array([add_cube(0, -2.5), add_cube(0, -0.5)])
	await pull_in()
	var carried: Array = glove.get_carried()
	var drops := watch(glove.dropped)
	carried[0].free()
	await ticks(2)
	carried[1].get_node("Whalium").enabled = false
	await ticks(2)
	check_equal("carried", glove.get_carried(), carried.slice(2))
	remove_child(carried[2])
	carried[3].freeze = true
	await reach(right, at(1, 1.5, 0))
	await seconds(0.5)
	check_equal("the last", glove.get_carried(), [carried[4]])
	check_near("its place", carried[4].position, glove.get_grab_location(), 0.003)
	check_equal("drops", drops.size(), 4)
	add_child(carried[2])
	var modes := carried.slice(1).map(func(body): return PhysicsServer3D.body_get_mode(body))
	var rigid := PhysicsServer3D.BODY_MODE_RIGID
	check_equal("modes", modes, [rigid, rigid, PhysicsServer3D.BODY_MODE_STATIC, rigid])


func test_a_hand_takes_one_member():
	set_stage()
	var bodies := add_row(&"VelocityGrabbable")
	await pull_in()
	left.place(bodies[1].transform)
	var hand = add(&"HeftHand", {}, left.controller)
	await ticks(3)
	left.grip = 1.0
	await ticks(3)
	await reach(left, Transform3D(left.pose.basis, Vector3(1.5, 1, -1.5)))
	await seconds(0.2)
	check_equal("held", hand.get_held(), bodies[1])
	check_near("its place", bodies[1].position, left.position, 0.02)
	check_equal("carried", glove.get_carried(), [bodies[0], bodies[2]])


func test_release_keeps_the_velocity():
	set_stage()
	var bodies := add_row()
	await pull_in()
	await slide(right, HAND + Vector3(2, 0, 0), 3.0)
	glove.stop()
	await ticks(2)
	for body in bodies:
		check_near("velocity", body.linear_velocity, Vector3(3, -0.15, 0), 0.25)


func test_cargo_held_still_for_long_falls_when_let_go():
	set_stage()
	for count in [1, 3]:
		var bodies := add_row() if count == 3 else [add_cube(0, -2)]
		await pull_in()
		await seconds(3.0)
		glove.stop()
		await seconds(1.0)
		for body in bodies:
			check_at_most("height", body.position.y, 0.35)
			body.free()


func test_coming_back_in_time_keeps_the_cargo():
	set_stage()
	var cube = add_cube(0, -1.5)
	await pull_in()
	add_wall(Vector3(0.2, 30, 2), at(0.5, 0, -1.5))
	for _trip in 3:
		await slide(right, HAND + Vector3(2, 0, 0), 6.0)
		await seconds(0.5)
		await slide(right, HAND, 6.0)
	check_equal("carried", glove.get_carried(), [cube])
	await slide(right, HAND + Vector3(2, 0, 0), 6.0)
	await seconds(1.1)
	check("staying away drops it", not glove.is_pulling() and cube.position.x < 0.31)


func test_cargo_goes_over_a_loose_tower_but_not_into_a_ceiling():
	set_stage()
	add_row()
	await pull_in()
	var tower = add_body(&"RigidBody3D", Shapes.box(Vector3(0.2, 0.9, 0.2)), at(1.5, 0.45, -1.5))
	await seconds(0.5)
	await slide(right, HAND + Vector3(3, 0, 0), 1.5)
	await seconds(1.0)
	check_near("the tower", tower.position, Vector3(1.5, 0.45, -1.5), 0.01)
	check_near("lowered again", glove.get_grab_location(), LOCATION + Vector3(3, 0, 0), 0.001)
	add_wall(Vector3(0.2, 0.9, 4), at(4.5, 0.45, -1.5))
	add_wall(Vector3(6, 0.2, 4), at(5, 1.15, -1.5))
	await slide(right, HAND + Vector3(4.4, 0, 0), 1.5)
	check_near("under a ceiling", glove.get_grab_location().y, LOCATION.y, 0.001)


func test_a_player_builds_a_tower_of_four():
	set_stage({field_size = Vector3(0.5, 2, 3)})
	var cubes := [1, 2, 3, 4].map(func(x): return add_cube(x, -1.5))
	for level in 4:
		await reach(right, at(level + 1, 0.6, 0))
		right.inputs.ax_button = true
		await seconds(0.8)
		await reach(right, at(0, 0.3, 0), 2.0)
		await reach(right, at(0, 0.1, 0))
		await seconds(0.3)
		right.inputs.ax_button = false
		await seconds(0.5)
	await seconds(3.0)
	var seat := Vector3(0, 0.1, -1.5)
	for cube in cubes:
		# Godot Physics lets each cube sink a centimetre into the one below.
		check_near("cube", cube.position, seat, 0.015)
		seat = cube.position + Vector3(0, 0.2, 0)


func test_a_teleport_takes_cargo_along_with_no_speed():
	set_stage()
	for count in [1, 3]:
		origin.transform = Transform3D()
		var bodies := add_row() if count == 3 else [add_cube(0, -2)]
		await pull_in()
		var seen := func(body): return origin.transform.affine_inverse() * drawn_pose(body).origin
		var before := bodies.map(seen)
		origin.transform = at(20, 0, 5, turned(Vector3.UP, 90))
		await ticks(2)
		for index in count:
			check_near("place", seen.call(bodies[index]), before[index], 0.005)
		glove.stop()
		await ticks(2)
		for body in bodies:
			check_at_most("speed", body.linear_velocity.length(), 0.5)
			body.free()


func test_a_teleport_up_to_a_wall_keeps_cargo_on_this_side():
	set_stage()
	var bodies := add_row()
	add_wall(Vector3(10, 10, 0.1), at(20, 0, -1.05))
	await pull_in()
	origin.position.x = 20
	await seconds(0.3)
	for body in bodies:
		check_between("z", body.position.z, -0.905, 0.0)
		check_near("x", body.position.x, 20.0, 0.5)


func test_every_way_of_ending_gives_the_bodies_back():
	set_stage()
	var endings := [
		func(): glove.enabled = false,
		func(): glove.process_mode = Node.PROCESS_MODE_DISABLED,
		func(): glove.reparent(self),
		func(): glove.queue_free(),
	]
	for ending in endings:
		glove = add(&"WhaliumGlove", {}, right.controller)
		var bodies := add_row()
		await ticks(2)
		var before := bodies.map(settings_of)
		await pull_in()
		ending.call()
		await seconds(1.0)
		check_equal("settings", bodies.map(settings_of), before)
		for body in bodies:
			check_at_most("height", body.position.y, 0.35)
			body.free()


func test_handlers_may_free_things():
	set_stage()
	var bodies := add_row()
	var sabotage := func(body):
		if is_instance_valid(bodies[0]) and body != bodies[0]:
			bodies[0].free()
			glove.stop()
			glove.queue_free()
	glove.picked_up.connect(sabotage)
	await pull_in()
	await seconds(0.5)
	for body in bodies.slice(1):
		check_at_most("height", body.position.y, 0.35)


func test_a_pause_keeps_the_cargo():
	set_stage()
	var bodies := add_row()
	await pull_in()
	get_tree().paused = true
	bodies[0].get_node("Whalium").pick_up_socket = bodies[0]
	await reach(right, at(0.5, 1, 0))
	get_tree().paused = false
	await seconds(0.5)
	check_equal("carried", glove.get_carried().size(), 3)
	check_near("place", bodies[0].position, glove.get_grab_location(), 0.003)


func test_cargo_is_drawn_with_the_hand_far_from_the_origin_and_when_interpolated():
	set_stage()
	position = Vector3(2000, 0, 2000)
	var bodies := add_row()
	await pull_in()
	var worst := {metres = 0.0}
	var measure := func():
		var gap := drawn_pose(bodies[0]).origin.distance_to(glove.get_grab_location())
		worst.metres = maxf(worst.metres, gap)
	frame_drawn.connect(measure)
	await reach(right, at(1, 1, 0, turned(Vector3.UP, 40)), 0.8)
	get_tree().physics_interpolation = true
	await reach(right, Transform3D(Basis(), HAND), 0.8)
	check_at_most("lag", worst.metres, 0.01)


func test_cargo_does_not_follow_its_parent():
	set_stage()
	var shelf = add(&"Node3D")
	var bodies := add_row()
	for body in bodies:
		body.reparent(shelf)
		body.get_node("Shape").scale = Vector3.ONE * 1.5
		body.position.y = 0.15
	await pull_in()
	var places := bodies.map(func(body): return body.global_position)
	await animate(0.5, func(time): shelf.position.x = time)
	glove.stop()
	await ticks(1)
	for index in 3:
		check_near("place", bodies[index].global_position, places[index], 0.005)
	check_near("spacing", absf(places[1].x - places[0].x), 0.302, 0.003)


func test_a_member_that_grows_collides_at_its_new_size():
	set_stage()
	var bodies := add_row()
	await pull_in()
	bodies[1].get_node("Shape").shape.size.x = 0.6
	add_wall(Vector3(0.1, 30, 30), at(1.05, 0, -1.5))
	await slide(right, HAND + Vector3(0.8, 0, 0), 2.0)
	await seconds(0.2)
	check_between("its centre", bodies[1].position.x, 0.65, 0.705)
