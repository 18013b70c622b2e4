extends "res://suites/holding/suite.gd"
## Mass counts, and bodies of any shape hold still.

const GRIP := Transform3D(Basis(), Vector3(0, 1, 0))


func test_a_balloon_cannot_push_a_crate_that_a_box_can():
	add_floor()
	check_at_most("m by a 20 g balloon", await _push_a_crate_with(0.02), 0.03)
	check_at_least("m by a 5 kg box", await _push_a_crate_with(5.0), 0.25)


func test_heavier_things_lag_more_without_swinging():
	var lags := []
	for mass in [0.5, 18.0, 24.0, 30.0]:
		var figures := await _jerk(mass)
		note("%s kg: mm behind" % mass, figures.lag)
		check_at_most("mm past the hand", figures.overshoot, maxf(0.25 * figures.lag, 3.0))
		check_at_most("mm of swing back", figures.swing_back, 2.0)
		check_at_most("mm off at the end", figures.rest, 3.0)
		lags.append(figures.lag)
	check("lag grows with mass", lags[0] <= lags[1] and lags[1] < lags[2] and lags[2] < lags[3])
	check_at_least("mm that 30 kg lags", lags[3], 30.0)


func test_a_tonne_stays_on_the_ground():
	add_floor()
	var tonne = add_cube(at(0, 0.25, 0), {mass = 1000.0}, 0.5)
	await hold(right, tonne, at(0.25, 0.5, 0))
	await hold(left, tonne, at(-0.25, 0.5, 0))
	var rise := peak(func(): return 1000 * (drawn_pose(tonne).origin.y - 0.25))
	var lift := func(time):
		right.position.y = 0.5 + time
		left.position.y = 0.5 + time
	await animate(1.0, lift)
	await seconds(0.3)
	check_at_most("mm it is drawn to rise", rise.value, 5.0)
	check("both hands have lost it", not tonne.is_held())


func test_a_tonne_cannot_be_thrown():
	add_floor()
	var tonne = add_cube(at(0, 0.25, 0), {mass = 1000.0}, 0.5)
	var hand = await hold(right, tonne, at(0, 0.5, 0))
	await swing(right, Vector3(3, 3, 0), 0.15)
	check_at_most("m/s", (await let_go(hand)).length(), 0.2)


func test_two_hands_lift_more_than_one():
	add_floor()
	var crate = add_cube(at(0, 0.2, 0), {mass = 60.0}, 0.4)
	var first = await hold(right, crate, at(0, 0.3, 0))
	await reach(right, at(0, 0.6, 0), 1.0)
	check_at_most("m that one hand lifts 60 kg", crate.position.y - 0.2, 0.01)
	await clear([first])
	await hold(right, crate, at(0.2, 0.3, 0))
	await hold(left, crate, at(-0.2, 0.3, 0))
	var lift := func(time):
		right.position.y = 0.3 + 0.3 * smoothstep(0, 1, time)
		left.position.y = right.position.y
	await animate(1.5, lift)
	check_near("m that two do", crate.position.y - 0.2, 0.3, 0.02)


func test_max_force_is_the_weight_that_a_hand_can_bear():
	for mass in [9.0, 11.5]:
		var body = add_cube(GRIP, {mass = mass})
		var hand = await hold(right, body, GRIP, {max_force = 100.0})
		await seconds(1.5)
		check_equal("100 N holds %s kg" % mass, body.is_held(), mass < 10.0)
		await clear([body, hand])


func test_max_torque_lets_a_long_heavy_thing_droop():
	for torque in [60.0, 10.0]:
		var rod = add_rod(GRIP, Vector3(0.04, 0.04, 1), {mass = 5.0})
		var hand = await hold(right, rod, GRIP, {max_torque = torque})
		await seconds(2.5)
		var most := peak(degrees_from_hand.bind(rod, hand))
		var least := peak(func(): return -degrees_from_hand(rod, hand))
		await seconds(1.5)
		stop_peaks()
		if torque > 25.0:
			check_at_most("degrees within its strength", most.value, 1.0)
		else:
			check_at_least("degrees beyond it", most.value, 60.0)
			check_at_most("degrees that it still swings", most.value + least.value, 5.0)
		await clear([rod, hand])


func test_light_things_follow_as_if_attached():
	for mass in [0.005, 0.1, 2.0]:
		var body = add_cube(GRIP, {mass = mass})
		var hand = await hold(right, body, GRIP)
		var gap := peak(mm_from_hand.bind(body, hand))
		var turn := peak(degrees_from_hand.bind(body, hand))
		await wave(right, 1.5)
		stop_peaks()
		check_at_most("%s kg: mm" % mass, gap.value, allowed_mm())
		check_at_most("degrees", turn.value, allowed_degrees())
		await clear([body, hand])


func test_damping_and_gravity_scale_do_not_drag_a_held_body():
	var body = add_cube(GRIP, {linear_damp = 8.0, angular_damp = 8.0, gravity_scale = -3.0})
	var hand = await hold(right, body, GRIP)
	var gap := peak(mm_from_hand.bind(body, hand))
	await wave(right, 1.5)
	check_at_most("mm", gap.value, allowed_mm())


func test_lag_does_not_depend_on_the_tick_rate():
	var lags := []
	for rate in [60, 90, 144, 240]:
		Engine.physics_ticks_per_second = rate
		lags.append((await _jerk(30.0)).lag)
		note("mm at %d" % rate, lags.back())
	check_at_most("greatest over least", lags.max() / lags.min(), 1.2)


func test_the_tick_rate_may_change_during_a_hold():
	var body = add_cube(GRIP)
	var hand = await hold(right, body, GRIP)
	var gap := peak(mm_from_hand.bind(body, hand))
	await swing(right, Vector3(2, 0, 0))
	for rate in [144, 60, 72, 240, 45, 90]:
		Engine.physics_ticks_per_second = rate
		await animate(0.2, func(_time): right.position.x += 2.0 * frame_time)
	stop_peaks()
	check_at_most("mm", gap.value, 6.0)
	check_near("m/s when let go", await let_go(hand), Vector3(2, 0, 0), 0.14)


func test_a_long_body_holds_still_at_any_heading():
	await _check_holds_still(add_rod(GRIP, Vector3(0.02, 0.02, 2), {mass = 2.0}))


func test_a_lopsided_body_holds_still_at_any_heading():
	var hammer = add_rod(GRIP, Vector3(0.03, 0.03, 0.8), {mass = 4.0})
	hammer.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	hammer.center_of_mass = Vector3(0.1, 0.05, -0.7)
	await _check_holds_still(hammer)


func test_a_many_shaped_body_holds_still_at_any_heading():
	var body = add_cube(GRIP, {mass = 3.0})
	for _part in 4:
		for shape in [Shapes.sphere(0.05), Shapes.capsule(0.02, 0.4), Shapes.cube(0.08)]:
			var place := Vector3(0.2, 0, -0.2) + random_direction() * 0.3
			add_shape(body, shape, Transform3D(random_orientation(), place))
	await _check_holds_still(body)


func test_a_body_under_a_moved_and_turned_parent():
	var parent = add(&"Node3D", {transform = at(7, -2, 3, random_orientation())})
	var rod = add_rod(GRIP, Vector3(0.03, 0.03, 1))
	rod.reparent(parent)
	await _check_holds_still(rod)
	check("it keeps its parent", rod.get_parent() == parent)


func test_a_body_under_a_scaled_parent():
	var parent = add(&"Node3D", {scale = Vector3.ONE * 2})
	var body = add_body(&"VelocityGrabbable", Shapes.cube(0.1), at(0, 0.5, 0), {}, parent)
	await _check_holds_still(body)


func test_a_parent_that_moves_during_the_hold_does_not_take_the_body():
	var parent = add(&"Node3D")
	var body = add_body(&"VelocityGrabbable", Shapes.cube(0.1), GRIP, {}, parent)
	var hand = await hold(right, body, GRIP)
	ticked.connect(func(delta): parent.position.x += 2.0 * delta)
	var gap := peak(mm_from_hand.bind(body, hand))
	await seconds(1.0)
	check_at_most("mm", gap.value, allowed_mm())


func test_it_turns_the_short_way_round():
	var start_pose := at(0, 1, 0, turned(Vector3.UP, 170))
	var body = add_cube(start_pose, {mass = 10.0}, 0.5)
	await hold(right, body, start_pose)
	var strayed := peak(func(): return degrees_apart(simulated(body).basis, start_pose.basis))
	await reach(right, at(0, 1, 0, turned(Vector3.UP, -170)), 0.1)
	await seconds(0.5)
	check_between("degrees turned at most", strayed.value, 19.0, 30.0)


func test_a_cube_rides_on_a_held_tray():
	var tray = add_body(&"VelocityGrabbable", Shapes.box(Vector3(0.4, 0.02, 0.4)), GRIP)
	await hold(right, tray, at(0, 1, 0.2))
	var cube = add_body(&"RigidBody3D", Shapes.cube(0.08), at(0, 1.052, 0), {mass = 0.5})
	await seconds(1.5)
	var slip := peak(func(): return 1000 * _seat(cube, tray).distance_to(Vector3(0, 0.05, 0)))
	for stop_at in [at(0, 1.4, 0.2), at(0.6, 1.4, -0.2), at(0.6, 0.9, -0.2)]:
		await reach(right, stop_at, 1.0)
	await seconds(0.5)
	check_at_most("mm it shifts on the way", slip.value, 20.0)
	check_near("where it sits", _seat(cube, tray), Vector3(0, 0.05, 0), 0.01)
	check_at_most("m/s at rest", cube.linear_velocity.length(), 0.02)


func test_two_held_things_pressed_together_stay_calm():
	for masses in [[1.0, 1.0], [0.2, 5.0]]:
		var a = add_cube(at(0.2, 1, 0), {mass = masses[0]}, 0.2)
		var hands := [await hold(right, a, a.transform)]
		var b = add_cube(at(-0.2, 1, 0), {mass = masses[1]}, 0.2)
		hands.append(await hold(left, b, b.transform))
		var press := func(time):
			right.position.x = 0.2 - 0.3 * time
			left.position.x = -right.position.x
		await animate(0.55, press)
		await seconds(0.5)
		var poses := [drawn_pose(a), drawn_pose(b)]
		var shake := peak(func(): return maxf(_mm_from(a, poses[0]), _mm_from(b, poses[1])))
		await seconds(1.0)
		stop_peaks()
		check_at_most("mm of shake", shake.value, 1.0)
		check_near("m between centres", a.position - b.position, Vector3(0.2, 0, 0), 0.005)
		await clear(hands + [a, b])


func test_a_body_held_still_for_long_falls_when_let_go():
	var body = add_cube(GRIP)
	var hand = await hold(right, body, GRIP)
	await seconds(3.0)
	hand.release()
	await seconds(0.5)
	check_near("m fallen", 1.0 - body.position.y, 1.2, 0.12)


func _seat(cube: RigidBody3D, tray: RigidBody3D) -> Vector3:
	return simulated(tray).affine_inverse() * simulated(cube).origin


func _mm_from(body: Node, pose: Transform3D) -> float:
	return 1000 * drawn_pose(body).origin.distance_to(pose.origin)


func _push_a_crate_with(mass: float) -> float:
	var crate = add_body(&"RigidBody3D", Shapes.cube(0.5), at(0, 0.25, -0.45), {mass = 15.0})
	var pusher = add_cube(at(0, 0.15, 0), {mass = mass}, 0.2)
	var hand = await hold(right, pusher, pusher.transform)
	await reach(right, at(0, 0.15, -0.45), 1.5)
	var moved: float = -0.45 - crate.position.z
	await clear([crate, pusher, hand])
	return moved


## Moves the hand 40 cm in 0.3 s, and measures in mm how the body follows.
func _jerk(mass: float) -> Dictionary:
	var body = add_cube(GRIP, {mass = mass})
	var hand = await hold(right, body, GRIP)
	var lag := peak(func(): return 1000 * (right.position.x - drawn_pose(body).origin.x))
	var overshoot := peak(func(): return 1000 * (drawn_pose(body).origin.x - 0.4))
	await reach(right, at(0.4, 1, 0), 0.3)
	await until(func(): return drawn_pose(body).origin.x > 0.399, 1.0)
	var swing_back := peak(func(): return 1000 * (0.4 - drawn_pose(body).origin.x))
	await seconds(1.0)
	stop_peaks()
	var rest := mm_from_hand(body, hand)
	await clear([body, hand])
	return {
		lag = lag.value, overshoot = overshoot.value, swing_back = swing_back.value, rest = rest
	}


func _check_holds_still(body: RigidBody3D) -> void:
	var hand = await hold(right, body, GRIP)
	var worst := Vector3.ZERO
	for _heading in 4:
		# Slowly enough to be within the hand's torque, since lag is not what this measures.
		await reach(right, Transform3D(random_orientation(), GRIP.origin), 1.4)
		await seconds(0.5)
		var gap := peak(func(): return 1000 * simulated(body).origin.distance_to(GRIP.origin))
		var turn := peak(func(): return degrees_apart(simulated(body).basis, hand.global_basis))
		var spin := peak(func(): return body.angular_velocity.length())
		await seconds(0.2)
		stop_peaks()
		worst = worst.max(Vector3(gap.value, turn.value, spin.value))
	check_at_most("mm", worst.x, 3.0)
	check_at_most("degrees", worst.y, 1.0)
	check_at_most("rad/s", worst.z, 0.05)
	check_at_most("mm as drawn", mm_from_hand(body, hand), 3.0)
