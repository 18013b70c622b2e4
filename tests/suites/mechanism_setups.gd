extends "res://suites/mechanisms/bench.gd"
## Doors and drawers at other scales of space and time, and with physics interpolation.

const ALSO_THREADED := true
const WORLD_SCALES := [0.1, 10.0]


func test_a_lever_follows_the_hand_at_any_world_scale():
	for world_scale in WORLD_SCALES:
		var lever = _add_scaled(&"VelocityHinge", world_scale, Vector3(0.3, 0.03, 0.03))
		await hold(lever, Vector3(0.25, 0, 0) * world_scale)
		await swing(1.0, 0.5)
		await seconds(0.1)
		check_near("value at %s" % world_scale, lever.value, 1.0, 0.005)
		lever.free()


func test_a_knob_follows_the_wrist_at_any_world_scale():
	for world_scale in WORLD_SCALES:
		var knob = _add_scaled(&"VelocityHinge", world_scale, Vector3.ONE * 0.04)
		await hold(knob, Vector3(0.02, 0.02, 0) * world_scale)
		await reach(right, Transform3D(Basis(Vector3.UP, 1.0), right.position))
		await seconds(0.1)
		check_near("value at %s" % world_scale, knob.value, 1.0, 0.005)
		knob.free()


func test_a_drawer_is_flung_or_left_by_the_same_hand_at_any_world_scale():
	for world_scale in WORLD_SCALES:
		for speed in [0.1, 0.5]:
			var properties := {use_limits = false, friction = 0.0, damping = 2.0}
			var drawer = _add_scaled(&"VelocitySlider", world_scale, Vector3.ONE * 0.2, properties)
			var grabber = await hold(drawer, Vector3.ZERO)
			await animate(0.3, func(_time): right.position.z += speed * frame_time)
			grabber.release()
			var released_at: float = drawer.value
			await seconds(3.0)
			var coasted: float = (drawer.value - released_at) / world_scale
			check_near("coast at %s" % world_scale, coasted, 0.25 if speed > 0.2 else 0.0, 0.02)
			drawer.free()


func test_a_giant_s_door_opens_in_its_flush_frame():
	var jamb = add_body(&"StaticBody3D", Shapes.box(Vector3(10, 30, 2)), at(-5, 1.1, 0))
	var properties := {spring_rest = 1.0, spring_stiffness = 500.0, damping = 10.0}
	var door = add_part(&"VelocityHinge", DOOR_SIZE * 10, Vector3(4, 0, 0), properties, self)
	await seconds(2.0)
	check_near("value", door.value, 1.0, 0.01)
	check_equal("its housing", door.get_collision_exceptions(), [jamb])


func test_a_held_door_follows_and_a_free_one_coasts_in_game_time():
	for time_scale in [0.25, 2.0]:
		Engine.time_scale = time_scale
		var door = add_door({mass = 1.0, friction = 0.0, damping = 2.0, upper_limit = 3.0})
		var grabber = await hold(door, HANDLE)
		await swing(1.0, 1.0)
		await seconds(0.2)
		check_near("value held at %s" % time_scale, door.value, 1.0, 0.005)
		grabber.free()
		await seconds(0.1)
		door.apply_torque_impulse(Vector3(0, 0.2135, 0))
		await seconds(0.5 / time_scale)
		check_near("radians coasted", door.value - 1.0, 0.5 * (1 - exp(-1)), 0.015)
		door.free()


func test_it_waits_while_time_stands_still():
	var door = add_door({friction = 0.0, damping = 0.0})
	await ticks(2)
	door.apply_torque_impulse(Vector3(0, 2.135, 0))
	await seconds(0.3)
	Engine.time_scale = 0.0
	await seconds(0.1)
	var before: float = door.value
	await seconds(0.5)
	check_equal("value while stopped", door.value, before)
	Engine.time_scale = 1.0
	await seconds(0.5)
	check_near("radians in the next half second", door.value - before, 0.5, 0.03)


func test_a_falling_sash_is_no_faster_after_time_has_stood_still():
	var sash = add_drawer({axis = Vector3.UP, use_limits = false, friction = 0.0, damping = 0.0})
	await seconds(0.1)
	Engine.time_scale = 0.0
	await seconds(0.5)
	var before := sash.linear_velocity as Vector3
	Engine.time_scale = 1.0
	await ticks(3)
	check_between("m/s gained", before.y - sash.linear_velocity.y, 0.0, 0.6)


func test_an_announced_teleport_does_not_move_it():
	var drawer = add_drawer()
	var grabber = await hold(drawer, Vector3(0, 0, 0.2))
	origin.position.z += 0.05
	grabber.notify_teleport()
	await seconds(0.3)
	check_near("value", drawer.value, 0.0, 0.001)
	await slide(right, right.position + Vector3(0, 0, 0.1), 0.5)
	await seconds(0.1)
	check_near("value after a pull", drawer.value, 0.1, 0.001)


func test_a_teleport_in_a_pause_does_not_move_it():
	var drawer = add_drawer({process_mode = PROCESS_MODE_PAUSABLE})
	await hold(drawer, Vector3(0, 0, 0.2))
	get_tree().paused = true
	await seconds(0.1)
	origin.position.z += 0.3
	await seconds(0.1)
	get_tree().paused = false
	await seconds(0.3)
	check_near("value", drawer.value, 0.0, 0.001)


func test_it_is_drawn_with_the_hand_on_an_interpolated_lift():
	get_tree().physics_interpolation = true
	var door = add_door({mass = 2.0}, origin)
	await seconds(1.0)
	ticked.connect(func(delta): origin.position += Vector3(2, 3, 0) * delta)
	await seconds(0.1)
	var grabber = await hold(door, HANDLE)
	var visual: Node3D = door.get_node("Visual")
	var drift := peak(func(): return shown(visual).origin.distance_to(shown(origin) * PIVOT))
	var lag := peak(func(): return (shown(visual) * HANDLE).distance_to(shown(grabber).origin))
	await swing(1.0, 1.0)
	await seconds(0.1)
	check_near("value", door.value, 1.0, 0.005)
	check_at_most("mm off its pivot", 1000 * drift.value, 0.5)
	check_at_most("mm from the hand", 1000 * lag.value, 3.0 if has_equal_rates() else 6.0)


func test_a_mirrored_copy_moves_as_the_mirror_image():
	var mirror = add(&"Node3D", {transform = at(-1, 0, 0, Basis.from_scale(Vector3(-1, 1, 1)))})
	var door = add_door({spring_rest = 1.0, spring_stiffness = 50.0, damping = 10.0}, mirror)
	var drawer = add_drawer({position = Vector3(2, 0, 0), axis = Vector3.RIGHT}, mirror)
	await hold(drawer, Vector3.ZERO)
	await slide(right, right.position + Vector3(-0.2, 0, 0), 0.5)
	await seconds(2.0)
	check_near("the handle", door.transform * HANDLE, PIVOT + HANDLE.rotated(Vector3.UP, 1), 0.005)
	check_near("the drawer's value", drawer.value, 0.2, 0.001)
	check_near("the drawer", drawer.position, Vector3(2.2, 0, 0), 0.001)


func test_a_slanted_rail_is_stretched_with_its_parent():
	var parent = add(&"Node3D")
	var drawer = add_drawer({axis = Vector3(1, 0, 1)}, parent)
	await seconds(0.5)
	parent.scale = Vector3(3, 1, 4)
	drawer.value = 0.25
	await seconds(1.0)
	check_near("where it is", drawer.global_position, PIVOT + Vector3(0.15, 0, 0.2), 0.001)
	check_near("its drawn scale", drawn_pose(drawer).basis.get_scale(), parent.scale, 0.001)


func test_an_impulse_across_its_path_never_takes_it_off():
	var drawer = add_drawer({friction = 0.0, damping = 0.0})
	var beside = add_body(&"RigidBody3D", Shapes.cube(0.1), at(0.28, 1.1, 0), {gravity_scale = 0.0})
	await seconds(1.5)
	check("it sleeps", drawer.sleeping)
	var off_path := [0.0]
	ticked.connect(func(_delta): off_path.append(absf(simulated(drawer).origin.x)))
	await ticked
	drawer.apply_central_impulse(Vector3(16, 0, 0.4))
	await seconds(0.5)
	check_at_most("mm off its rail", 1000 * off_path.max(), 0.1)
	check_near("what is beside it", beside.position, Vector3(0.28, 1.1, 0), 0.0001)
	check_near("value", drawer.value, 0.1, 0.005)


func test_a_glove_s_push_never_takes_it_off_its_path():
	var door = add_door()
	add(&"WhaliumComponent", {}, door)
	var glove = add(&"WhaliumGlove", {position = Vector3(0, 1.1, 1)})
	await seconds(1.5)
	var off_path := [0.0]
	ticked.connect(func(_delta): off_path.append(simulated(door).origin.distance_to(PIVOT)))
	glove.start_push()
	await seconds(0.5)
	check_at_most("mm off its pivot", 1000 * off_path.max(), 0.1)
	check_near("value", door.value, PI / 2, 0.001)


func test_a_door_and_a_crate_that_lies_against_it_both_stay_asleep():
	add_floor()
	for gap in [0.0, 0.01]:
		var door = add_door()
		var crate = add_body(&"RigidBody3D", Shapes.cube(0.3), at(0.6, 0.15, -0.17 - gap))
		await seconds(3.0)
		var wakings := watch(door.sleeping_state_changed)
		await seconds(1.0)
		check("both sleep, %s m apart" % gap, door.sleeping and crate.sleeping)
		check_equal("wakings", wakings.size(), 0)
		door.free()
		crate.free()


func test_a_gentle_force_moves_what_sleeps_beside_it():
	add_door()
	var floating := {gravity_scale = 0.0, linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE}
	var crate = add_body(&"RigidBody3D", Shapes.cube(0.3), at(0.2, 1, -0.18), floating)
	await seconds(2.0)
	ticked.connect(func(_delta): crate.apply_central_force(Vector3(0.5, 0, 0)))
	await seconds(1.0)
	check_near("m/s", crate.linear_velocity.x, 0.5, 0.03)


func test_a_door_shoves_any_light_crate_aside():
	add_floor()
	var jams := []
	for _round in 100:
		var side := rng.randf_range(0.15, 0.45)
		var place := Vector3(rng.randf_range(0.45, 0.75), side / 2, -0.4)
		var pose := Transform3D(Basis(Vector3.UP, rng.randf() * TAU), place)
		var mass := rng.randf_range(0.5, 8.0)
		var crate = add_body(&"RigidBody3D", Shapes.cube(side), pose, {mass = mass})
		var door = add_door({break_distance = 10.0, position = Vector3(0, 1.01, 0)})
		await seconds(rng.randf())
		var grabber = await hold(door, HANDLE)
		await swing(1.4, rng.randf_range(0.4, 1.5))
		await seconds(0.5)
		if absf(door.value - 1.4) > 0.01:
			jams.append("%.2f rad on %.1f kg, %.2f m" % [door.value, mass, side])
		for node in [door, crate, grabber]:
			node.free()
	check_equal("jams", jams, [])


## `size` is in the player's metres. The part begins at its origin and runs along +X.
func _add_scaled(type: StringName, world_scale: float, size: Vector3, properties := {}):
	origin.world_scale = world_scale
	size *= world_scale
	var placed := {position = PIVOT * world_scale, break_distance = 0.5 * world_scale}
	return add_part(type, size, Vector3(size.x / 2, 0, 0), properties.merged(placed), self)
