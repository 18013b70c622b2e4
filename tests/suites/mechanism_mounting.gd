extends "res://suites/mechanisms/bench.gd"

const ALSO_THREADED := true


func test_it_rides_a_moving_parent_held_or_not():
	var door = add_door({}, origin)
	var drawer = add_drawer({position = Vector3(3, 1, 0), value = 0.1}, origin)
	await seconds(1.0)
	ticked.connect(func(delta): origin.position += Vector3(5, 1, -3) * delta)
	ticked.connect(func(delta): origin.rotate_y(delta))
	await hold(door, HANDLE)
	var drift := peak(
		func(): return origin.to_local(drawn_pose(drawer).origin).distance_to(Vector3(3, 1, 0.1))
	)
	await swing(1.0, 1.0)
	origin.position += Vector3(30, 0, 0)
	await seconds(0.5)
	check("it is still held", door.is_held())
	check_near("the door's value", door.value, 1.0, 0.005)
	check_at_most("mm that the drawer drifts", 1000 * drift.value, 0.5)


func test_a_lid_stays_on_a_falling_chest():
	add_floor()
	var chest = add_body(
		&"RigidBody3D", Shapes.cube(0.5), at(0, 2, 0, turned(Vector3.BACK, 10)), {mass = 20.0}
	)
	var properties := {position = Vector3(0, 0.25, 0.25), axis = Vector3.RIGHT}
	var lid = add_part(
		&"VelocityHinge", Vector3(0.5, 0.04, 0.5), Vector3(0, 0, -0.25), properties, chest
	)
	var drift := peak(
		func(): return chest.to_local(drawn_pose(lid).origin).distance_to(properties.position)
	)
	await seconds(4.0)
	check_at_most("mm off its hinge", 1000 * drift.value, 0.5)
	check_near("the chest's height", chest.position.y, 0.25, 0.025)
	check("both sleep", chest.sleeping and lid.sleeping)


func test_a_lid_gains_no_speed_when_its_spinning_chest_is_teleported():
	var settings := {gravity_scale = 0.0, angular_velocity = Vector3(0, 3, 0)}
	var chest = add_body(&"RigidBody3D", Shapes.cube(0.5), at(0, 2, 0), settings)
	var lid = add_part(
		&"VelocityHinge",
		Vector3(0.5, 0.04, 0.5),
		Vector3.ZERO,
		{position = Vector3.UP * 0.3},
		chest
	)
	await seconds(0.2)
	var speed := peak(func(): return lid.linear_velocity.length())
	await ticked
	chest.position.x += 40.0
	await seconds(0.2)
	check_at_most("m/s of the lid", speed.value, 0.1)


func test_what_it_was_built_into_does_not_jam_it():
	var cabinet = add_body(&"StaticBody3D", Shapes.cube(0.5), at(0, 1.1, 0))
	add_body(&"StaticBody3D", Shapes.cube(1.0), at(0.7, 1.1, 0))
	var drawer = add_drawer()
	await hold(drawer, Vector3(0, 0, 0.26))
	await reach(right, at(0, 1.1, 0.55))
	await reach(right, at(0, 1.1, 0.3))
	await seconds(0.1)
	check_near("value", drawer.value, 0.04, 0.002)
	check_equal("its exceptions", drawer.get_collision_exceptions(), [cabinet])
	remove_child(drawer)
	await ticks(2)
	check_equal("its exceptions outside the tree", drawer.get_collision_exceptions(), [])
	drawer.free()


func test_a_freed_housing_leaves_no_exception():
	var cabinet = add_body(&"StaticBody3D", Shapes.cube(0.5), at(0, 1.1, 0))
	var drawer = add_drawer()
	await seconds(1.0)
	cabinet.free()
	drawer.value = 0.1
	await ticks(2)
	check_equal("its exceptions", drawer.get_collision_exceptions(), [])


func test_moving_or_reparenting_the_node_moves_its_path():
	var drawer = add_drawer({value = 0.1})
	await seconds(1.0)
	drawer.position.x = 2.0
	await seconds(0.1)
	drawer.reparent(add(&"Node3D", {transform = at(5, 0, 0, random_orientation())}))
	await seconds(0.1)
	check_near("where it was put", drawer.global_position, Vector3(2, 1.1, 0.1), 0.0001)
	drawer.value = 0.3
	await seconds(0.1)
	check_near("further along", drawer.global_position, Vector3(2, 1.1, 0.3), 0.0001)


func test_it_keeps_its_path_while_disabled_frozen_or_paused():
	var properties := {axis = Vector3.UP, value = 0.3, process_mode = PROCESS_MODE_PAUSABLE}
	var sash = add_drawer(properties.merged({enabled = false}))
	for switch in [
		[sash, "freeze", true],
		[get_tree(), "paused", true],
		[sash, "process_mode", PROCESS_MODE_DISABLED]
	]:
		sash.value = 0.3
		await ticks(3)
		var before = switch[0].get(switch[1])
		switch[0].set(switch[1], switch[2])
		await seconds(0.5)
		check_between("value during %s" % switch[1], sash.value, 0.27, 0.3)
		switch[0].set(switch[1], before)
		await seconds(1.0)
		check_near("where it falls to", sash.position, Vector3(0, 1.1, 0), 0.0001)


func test_a_door_opens_in_a_flush_frame_of_any_kind_and_stops_at_a_wall():
	add_floor()
	add_csg_box(Vector3(1, 3, 0.2), at(-0.5, 1.1, 0))
	add_server_body(Shapes.box(Vector3(1, 3, 0.2)), at(1.305, 1.1, 0))
	add_body(&"StaticBody3D", Shapes.box(Vector3(4, 3, 0.1)), at(0, 1.1, -0.75))
	await ticks(2)
	var door = add_door({position = Vector3(0, 1, 0)})
	await hold(door, HANDLE)
	await swing(1.3, 0.8)
	await seconds(0.2)
	check_near("how far its edge reaches", (door.transform * Vector3(0.8, 0, -0.02)).z, -0.7, 0.004)


func test_a_handle_turns_on_a_swinging_door():
	var door = add_door({damping = 0.0, friction = 0.0})
	var properties := {
		position = HANDLE, axis = Vector3.BACK, mass = 0.2, spring_stiffness = 2.0, damping = 30.0
	}
	var handle = add_part(&"VelocityHinge", Vector3(0.1, 0.02, 0.1), Vector3.ZERO, properties, door)
	await seconds(1.0)
	var drift := peak(
		func(): return (drawn_pose(door) * HANDLE).distance_to(drawn_pose(handle).origin)
	)
	door.apply_impulse(Vector3(0, 0, -3), HANDLE)
	handle.spring_rest = 0.5
	await seconds(1.0)
	check_near("the door's value", door.value, 3 * 0.7 / 2.135, 0.04)
	check_near("the handle's value", handle.value, 0.5, 0.015)
	check_at_most("mm between them", 1000 * drift.value, 0.1)


func test_one_hand_works_a_bolt_on_what_the_other_holds():
	var rifle = add_body(&"VelocityGrabbable", Shapes.box(Vector3(0.05, 0.1, 0.8)), at(0, 1.1, 0))
	rifle.gravity_scale = 0.0
	var properties := {position = Vector3(0, 0.05, -0.2), mass = 0.1, upper_limit = 0.15}
	var bolt = add_part(&"VelocitySlider", Vector3.ONE * 0.04, Vector3.ZERO, properties, rifle)
	await hold(rifle, Vector3.ZERO, left)
	await hold(bolt, Vector3.ZERO)
	var lag := peak(func(): return drawn_pose(bolt).origin.distance_to(right.position))
	var work := func(time):
		left.position = Vector3(0.3, 0.2, 0.5) * smoothstep(0, 1, time) + Vector3(0, 1.1, 0)
		right.position = left.position + Vector3(0, 0.05, -0.2 + 0.1 * smoothstep(0, 1, time))
	await animate(1.0, work)
	await seconds(0.1)
	check_near("value", bolt.value, 0.1, 0.001)
	check_at_most("mm from the hand", 1000 * lag.value, 3.0 if has_equal_rates() else 6.0)


func test_it_works_far_away_under_a_scaled_parent():
	origin.position = Vector3(2000, 0, 0)
	var house = add(&"Node3D", {transform = at(2000, 0, 0, Basis.from_scale(Vector3.ONE * 2))})
	var drawer = add_drawer({}, house)
	var grabber = await hold(drawer, Vector3.ZERO)
	await reach(right, at(0, 2.2, 0.2))
	await seconds(0.2)
	grabber.release()
	await seconds(1.0)
	check_near("where it is", drawer.global_position, Vector3(2000, 2.2, 0.2), 0.002)
	check("it sleeps", drawer.sleeping)


func test_a_short_teleport_does_not_yank_it():
	var drawer = add_drawer()
	await hold(drawer, Vector3(0, 0, 0.2))
	origin.position.z += 0.3
	await seconds(0.3)
	check_near("value", drawer.value, 0.0, 0.001)


func test_drawers_that_nearly_touch_move_alone_and_all_fall_asleep():
	var drawers := range(4).map(
		func(row): return add_drawer({position = Vector3(0, 1 + 0.0205 * row, 0)})
	)
	await seconds(1.0)
	var grabber = await hold(drawers[1], Vector3(0, 0, 0.2))
	for _frame in 9:
		right.position.z += 0.5 * frame_time
		await frames()
	grabber.release()
	var released_at: float = drawers[1].value
	await seconds(4.0)
	check_near("the one that was flung", drawers[1].value - released_at, 0.19, 0.02)
	check_equal(
		"the others", [drawers[0].value, drawers[2].value, drawers[3].value], [0.0, 0.0, 0.0]
	)
	var awake := peak(func(): return drawers.filter(func(one): return not one.sleeping).size())
	await seconds(1.0)
	check_equal("most awake at once", awake.value, 0)
