extends "res://suites/holding/suite.gd"
## A real headset's timing, and slow motion.

const GRIP := Transform3D(Basis(), Vector3(0, 1, 0))


func test_hits_keep_the_hand_s_speed():
	set_irregular(true)
	add_wall(-3.05)
	var worst := 0.0
	for _trial in 25:
		var speed := rng.randf_range(2.0, 6.0)
		var cube = add_cube(GRIP, {mass = 0.5})
		var hand = await hold(right, cube, GRIP)
		var hits := watch(cube.struck)
		await slide(right, Vector3(0, 1, -3.4), speed)
		await seconds(0.1)
		worst = maxf(worst, absf(hits[0][2] / speed - 1.0))
		await clear([cube, hand])
	check_at_most("% off", 100 * worst, 10.0)


func test_throws_keep_the_hand_s_speed():
	set_irregular(true)
	var worst := 0.0
	for _trial in 25:
		var velocity := random_direction() * rng.randf_range(2.0, 9.0)
		var cube = add_cube(GRIP, {mass = 0.3})
		var hand = await hold(right, cube, GRIP)
		await swing(right, velocity)
		worst = maxf(worst, (await let_go(hand)).distance_to(velocity) / velocity.length())
		await clear([cube, hand])
	check_at_most("% off", 100 * worst, 10.0)


func test_a_hitch_leaves_nothing_behind_and_adds_no_energy():
	var cube = add_cube(GRIP)
	var hand = await hold(right, cube, GRIP)
	var ball = add_body(&"RigidBody3D", Shapes.sphere(0.05), at(3, 1, 0), {mass = 0.1})
	ball.gravity_scale = 0.0
	await swing(right, Vector3(3, 0, 0), 0.3)
	var gap := peak(mm_from_hand.bind(cube, hand))
	var speed := peak(func(): return cube.linear_velocity.length())
	await _go_on(Vector3(3, 0, 0), 0.2, 0.1)
	check_at_most(
		"m that the body itself is behind", right.position.x - simulated(cube).origin.x, 0.12
	)
	check_at_most("mm from the hand", gap.value, 10.0)
	await animate((2.6 - right.position.x) / 3.0, func(_time): right.position.x += 3.0 * frame_time)
	await _go_on(Vector3(3, 0, 0), 0.2, 0.2)
	check_at_most("m/s of the cube", speed.value, 3.3)
	check_between("m/s of a ball that it met in a hitch", ball.linear_velocity.length(), 2.5, 3.4)


func test_a_hitch_is_no_effort():
	var energies := []
	for lost in [0.0, 0.1]:
		var endurance = add(&"HeftEndurance", {recovery_rate = 0.0})
		var sword = add_rod(GRIP, Vector3(0.04, 0.01, 1), {mass = 1.5}, &"SpringSword")
		var hand = await hold(right, sword, GRIP, {endurance = endurance})
		await swing(right, Vector3(3, 0, 0))
		endurance.energy = 1.0
		await _go_on(Vector3(3, 0, 0), lost, 0.3)
		energies.append(endurance.energy)
		await clear([sword, hand])
	check_near("energy", energies[1], energies[0], 0.002)


func test_in_slow_motion_things_follow_the_arm_as_at_full_speed():
	for type in [&"VelocityGrabbable", &"SpringSword"]:
		var lags := []
		for time_scale in [1.0, 0.1]:
			var rod = add_rod(GRIP, Vector3(0.03, 0.03, 0.3), {mass = 1.0}, type)
			var hand = await hold(right, rod, GRIP)
			Engine.time_scale = time_scale
			var gap := peak(mm_from_hand.bind(rod, hand))
			var turn := peak(degrees_from_hand.bind(rod, hand))
			await wave(right, 2.0)
			stop_peaks()
			lags.append(Vector2(gap.value, turn.value))
			Engine.time_scale = 1.0
			await clear([rod, hand])
		check_at_most("mm of lag", lags[1].x, lags[0].x + 3.0)
		check_at_most("degrees of lag", lags[1].y, lags[0].y + 1.0)


func test_the_end_of_slow_motion_adds_no_energy():
	for time_scale in [0.3, 0.02]:
		var cube = add_cube(GRIP)
		var hand = await hold(right, cube, GRIP)
		Engine.time_scale = time_scale
		await swing(right, Vector3(2, 0, 0))
		Engine.time_scale = 1.0
		var gap := peak(mm_from_hand.bind(cube, hand))
		await _go_on(Vector3(2, 0, 0), 0.0, 0.3)
		stop_peaks()
		check_at_most("mm from the hand", gap.value, 10.0)
		await clear([cube, hand])


func test_a_door_follows_the_arm_in_the_slowest_motion():
	var door = add_rod(GRIP, Vector3(0.04, 1, 0.8), {mass = 12.0}, &"VelocityHinge")
	await hold(right, door, GRIP * at(0, 0, -0.7))
	Engine.time_scale = 0.02
	var turn := func(time):
		right.pose = (
			GRIP * at(0, 0, 0, Basis(Vector3.UP, 1.4 * smoothstep(0, 0.6, time))) * at(0, 0, -0.7)
		)
	await animate(0.7, turn)
	check_near("radians", door.value, 1.4, 0.02)


func test_slow_motion_lifts_nothing_that_is_too_heavy():
	add_floor()
	var anvil = add_cube(at(0, 0.05, 0), {mass = 80.0})
	await hold(right, anvil, anvil.transform)
	Engine.time_scale = 0.1
	await reach(right, at(0, 0.3, 0), 2.0)
	check_near("height", anvil.position.y, 0.05, 0.01)


## The hand goes on at a velocity: first unseen for `lost` seconds, and then for `seen`.
func _go_on(velocity: Vector3, lost: float, seen: float) -> void:
	for _frame in roundi(lost / frame_time):
		right.position += velocity * frame_time
		_headset.miss_frame()
	await animate(seen, func(_time): right.position += velocity * frame_time)
