extends "res://suites/mechanisms/bench.gd"

const ALSO_THREADED := true


func test_a_lever_on_any_axis_is_drawn_with_the_hand():
	var axis := random_direction()
	var grip := axis.cross(Vector3.UP).normalized() * 0.3
	var properties := {axis = axis * 3, upper_limit = 3.0}
	var lever = add_part(
		&"VelocityHinge", Vector3.ONE * 0.05, grip, properties.merged({friction = 5.0}), self
	)
	await hold(lever, grip)
	var lag := peak(func(): return (drawn_pose(lever) * grip).distance_to(right.position))
	await swing(2.0, 1.0, axis)
	await seconds(0.1)
	check_near("value", lever.value, 2.0, 0.005)
	check_near("ratio", lever.get_ratio(), 2.0 / 3.0, 0.005)
	check_at_most("mm from the hand", 1000 * lag.value, 3.0 if has_equal_rates() else 6.0)


func test_no_motion_of_the_hand_takes_it_off_its_path():
	var door = add_door({break_distance = 100.0})
	await hold(door, HANDLE)
	var shift := peak(func(): return drawn_pose(door).origin.distance_to(Vector3(0, 1.1, 0)))
	var tilt := peak(func(): return drawn_pose(door).basis.y.distance_to(Vector3.UP))
	var beyond := peak(func(): return absf(door.value - PI / 4) - PI / 4)
	for _move in 20:
		await reach(right, Transform3D(random_orientation(), Vector3.UP + random_direction()), 0.2)
	check_at_most("mm off the pivot", 1000 * shift.value, 0.1)
	check_at_most("tilt", tilt.value, 1e-4)
	check_between("radians past a limit", beyond.value, -1e-6, 1e-6)


func test_a_wheel_counts_past_a_full_turn_and_coasts():
	var properties := {axis = Vector3.BACK, use_limits = false, friction = 0.0}
	var wheel = add_part(&"VelocityHinge", Vector3(0.6, 0.6, 0.04), Vector3.ZERO, properties, self)
	var grabber = await hold(wheel, Vector3(0.25, 0, 0))
	await swing(3 * TAU, 3.0, Vector3.BACK)
	await seconds(0.1)
	check_near("turns", wheel.value / TAU, 3.0, 0.002)
	var spin := func(time):
		right.position = Vector3(0, 1.1, 0) + Vector3(0.25, 0, 0).rotated(Vector3.BACK, 5 * time)
	await animate(0.5, spin)
	grabber.release()
	var released_at: float = wheel.value
	await seconds(2.0)
	check_near("radians coasted from 5 rad/s", wheel.value - released_at, 10 * (1 - exp(-1)), 0.2)


func test_a_knob_follows_the_wrist_and_clicks():
	var properties := {mass = 0.05, axis = Vector3.BACK, upper_limit = 5.0, detent_spacing = 0.5}
	var knob = add_part(&"VelocityHinge", Vector3.ONE * 0.04, Vector3.ZERO, properties, self)
	var notches := watch(knob.detent_reached)
	var grabber = await hold(knob, Vector3(0.01, 0, 0.03))
	right.pulses.clear()
	await reach(
		right, Transform3D(Basis(Vector3.BACK, 1.35), right.position + Vector3(0.02, -0.02, 0))
	)
	await seconds(0.1)
	check_near("value while held", knob.value, 1.35, 0.005)
	check_equal("clicks", right.pulses.size(), 2)
	grabber.release()
	await seconds(0.3)
	check_near("value let go", knob.value, 1.5, 0.001)
	check_equal("notches", notches, [[1], [2], [3]])


func test_a_thin_post_stops_a_slammed_door():
	var door = add_door({mass = 2.0, break_distance = 10.0, upper_limit = 3.0})
	add_body(&"StaticBody3D", Shapes.cylinder(0.005, 3.0), at(0, 1.1, -0.7))
	await hold(door, HANDLE)
	var widest := peak(func(): return drawn_pose(door).basis.x.angle_to(Vector3.RIGHT))
	await swing(2.5, 0.2)
	await seconds(0.5)
	var touching := PI / 2 - asin(0.025 / 0.7)
	check_between("mm into the post", 700 * (widest.value - touching), -4.0, 1.0)
	await swing(-2.0, 0.5)
	await seconds(0.1)
	check_near("value on the way back", door.value, 0.5, 0.005)


func test_a_door_pushes_a_light_crate_and_not_a_heavy_one():
	add_floor()
	for mass in [2.0, 2000.0]:
		var door = add_door({break_distance = 10.0})
		var crate = add_body(&"RigidBody3D", Shapes.cube(0.3), at(0.6, 0.15, -0.4), {mass = mass})
		var grabber = await hold(door, HANDLE)
		await swing(1.2, 1.0)
		await seconds(0.3)
		if mass < 10:
			check_near("value past a light crate", door.value, 1.2, 0.01)
		else:
			check_between("value against a heavy one", door.value, 0.25, 0.33)
		for node in [door, crate, grabber]:
			node.free()


func test_a_ball_and_a_held_box_each_push_a_sleeping_door():
	var door = add_door({damping = 4.0})
	await seconds(1.0)
	check("it sleeps", door.sleeping)
	var throw := {gravity_scale = 0.0, linear_velocity = Vector3(0, 0, -4)}
	var ball = add_body(&"RigidBody3D", Shapes.sphere(0.1), at(0.6, 1.1, 0.5), throw)
	await seconds(1.0)
	# With no bounce, the angular momentum of 2.4 is shared with the ball, then damped away.
	check_near("value after the ball", door.value, 2.4 / (2.135 + 0.36) / 4.0, 0.06)
	ball.free()
	door.value = 0.0
	var box = add_body(
		&"VelocityGrabbable", Shapes.cube(0.1), at(0.5, 1.1, 0.3), {gravity_scale = 0.0}
	)
	await seconds(1.0)
	await hold(box, Vector3.ZERO)
	await slide(right, Vector3(0.5, 1.1, -0.2), 0.5)
	await seconds(0.2)
	check_near("the box", box.position, right.position, 0.01)
	check_between("value after the box", door.value, 0.5, 0.9)
	check_near("pivot", door.position, Vector3(0, 1.1, 0), 0.0001)


func test_a_hatch_falls_onto_a_prop_and_shut_once_that_is_gone():
	var properties := {axis = Vector3.RIGHT, value = 1.2}
	var hatch = add_part(
		&"VelocityHinge", Vector3(0.5, 0.02, 0.5), Vector3(0, 0, -0.25), properties, self
	)
	var prop = add_body(&"StaticBody3D", Shapes.sphere(0.02), at(0, 1.3, -0.3))
	var stops := watch(hatch.limit_reached)
	await seconds(2.0)
	check_near("value on the prop", hatch.value, atan2(0.2, 0.3) + asin(0.03 / 0.3606), 0.01)
	prop.free()
	await seconds(2.0)
	check_equal("value", hatch.value, 0.0)
	check_equal("stops", stops, [[false]])
	check("it sleeps", hatch.sleeping)


func test_friction_holds_a_sash_up_and_a_spring_returns_a_bolt():
	var sash = add_drawer({axis = Vector3.UP, friction = 25.0, value = 0.2})
	var bolt = add_drawer({position = Vector3(2, 1, 0), friction = 0.0, damping = 20.0})
	await seconds(1.0)
	check_near("the sash", sash.value, 0.2, 1e-5)
	sash.friction = 15.0
	bolt.spring_rest = 0.1
	bolt.spring_stiffness = 200.0
	await seconds(1.5)
	check_equal("the sash with less friction", sash.value, 0.0)
	check_near("the bolt", bolt.value, 0.1, 0.001)


func test_a_lock_holds_against_a_hand_until_it_breaks_away():
	var drawer = add_drawer({locked = true})
	var grabber = await hold(drawer, Vector3(0, 0, 0.2))
	await slide(right, Vector3(0, 1.1, 0.4), 1.0)
	check_equal("value while locked", drawer.value, 0.0)
	drawer.locked = false
	await seconds(0.3)
	check_near("value unlocked", drawer.value, 0.2, 0.002)
	await slide(right, Vector3(0, 1.1, 0.95), 1.0)
	await seconds(0.3)
	check("held 45 cm past the end", drawer.is_held())
	await slide(right, Vector3(0, 1.1, 1.1), 1.0)
	await seconds(0.5)
	check("dropped 60 cm past it", grabber.get_held() == null)


func test_two_hands_move_what_one_cannot():
	var drawer = add_drawer({friction = 600.0})
	await hold(drawer, Vector3(0.1, 0, 0.2))
	await hold(drawer, Vector3(-0.1, 0, 0.2), left)
	var pull := func(time):
		left.position.z = 0.2 + 0.2 * time
		right.position.z = 0.2 + 0.2 * time
	await animate(0.5, pull)
	await seconds(0.1)
	check_near("value with two", drawer.value, 0.1, 0.002)
	drawer.get_hands()[1].release()
	await slide(right, right.position + Vector3(0, 0, 0.1), 0.5)
	check_near("value with one", drawer.value, 0.1, 0.002)


func test_a_script_sets_the_value():
	var door = add_door()
	var changes := watch(door.value_changed)
	await seconds(1.0)
	check_equal("signals while idle", changes.size(), 0)
	door.value = 1.0
	await seconds(0.2)
	check_at_most("degrees off", degrees_apart(door.basis, Basis(Vector3.UP, 1.0)), 0.01)
	check_equal("signals", changes, [[1.0]])
	door.value = 9.0
	await seconds(0.2)
	check_near("value past the limit", door.value, PI / 2, 1e-6)


func test_a_drawer_carries_its_contents_and_sleeps_under_them():
	var drawer = add_drawer()
	var cube = add_body(&"RigidBody3D", Shapes.cube(0.06), at(0.1, 1.16, 0), {mass = 3.0})
	await seconds(3.0)
	check("both sleep", drawer.sleeping and cube.sleeping)
	await hold(drawer, Vector3(0, 0, 0.2))
	await reach(right, at(0, 1.1, 0.45), 1.0)
	await seconds(1.0)
	check_near("the cube", cube.position, Vector3(0.1, 1.14, 0.25), 0.01)


func test_a_constant_force_acts_along_the_path():
	var drawer = add_drawer({damping = 0.0})
	await seconds(1.0)
	drawer.add_constant_central_force(Vector3(5, 5, 2))
	await seconds(1.0)
	check_near("value after 1 s at 0.5 m/s²", drawer.value, 0.25, 0.02)


func test_tracking_noise_does_not_send_it_off_on_release():
	var drawer = add_drawer({value = 0.15})
	await ticks(2)
	var grabber = await hold(drawer, Vector3(0, 0, 0.2))
	var furthest := 0.0
	for _round in 8:
		grabber.grab(drawer)
		await animate(0.3, func(_time): right.position.z = 0.35 + rng.randfn(0.0, 0.001))
		grabber.release()
		var released_at: float = drawer.value
		await seconds(0.4)
		furthest = maxf(furthest, absf(drawer.value - released_at))
	check_at_most("mm that it coasts", 1000 * furthest, 10.0)
