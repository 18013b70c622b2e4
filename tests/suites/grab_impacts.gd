extends "res://suites/holding/suite.gd"
## What a held or thrown body reports when it hits, and what it does to what it hits.

const ALSO_IRREGULAR := true
const GRIP := Transform3D(Basis(), Vector3(0, 1, 0))


func test_struck_gives_the_body_the_point_and_the_speed():
	var wall := add_wall(-1.05)
	var body = add_cube(GRIP)
	await hold(right, body, GRIP)
	for speed in [1.0, 3.0, 8.0]:
		var hits := watch(body.struck)
		await _hit_the_wall(speed)
		if check_equal("hits", hits.size(), 1):
			check("the wall", hits[0][0] == wall)
			check_near("point", hits[0][1], Vector3(0, 1, -1.05), 0.075)
			check_near("m/s", hits[0][2], speed, 0.15 * speed)


func test_a_thrown_body_that_struck_freezes_or_reparents_stays_at_the_wall():
	var wall := add_wall(-2.05)
	for reparents in [false, true]:
		for interpolates in [false, true]:
			get_tree().physics_interpolation = interpolates
			var body = add_floating_cube(GRIP)
			var hand = await hold(right, body, GRIP)
			var stick := func(_other, _point, _speed):
				body.freeze = true
				if reparents:
					body.reparent(wall)
			body.struck.connect(stick)
			hand.release()
			body.linear_velocity = Vector3(0, 0, -rng.randf_range(8, 12))
			await seconds(0.5)
			check_near("m of the node", body.global_position.z, -2.0, 0.005)
			check_near("its collider", simulated(body).origin, body.global_position, 0.0001)
			await clear([body, hand])


func test_a_body_frozen_in_a_moving_hand_keeps_its_collider():
	var body = add_cube(GRIP)
	await hold(right, body, GRIP)
	await swing(right, Vector3(5, 0, 0))
	body.freeze = true
	await ticks(5)
	check_near("its collider", simulated(body).origin, body.global_position, 0.0001)


func test_the_pulse_grows_with_the_impact():
	add_wall(-1.05)
	await hold(right, add_cube(GRIP), GRIP)
	var amplitudes := []
	for speed in [0.5, 1.5, 4.0]:
		right.pulses.clear()
		await _hit_the_wall(speed, 0.02)
		amplitudes.append(
			right.pulses.reduce(func(most, pulse): return maxf(most, pulse.amplitude), 0)
		)
	note("amplitudes", amplitudes)
	check("each is stronger", 0 < amplitudes[0] and amplitudes[0] < amplitudes[1])
	check("up to full", amplitudes[1] < amplitudes[2] and amplitudes[2] <= 1.0)
	check_equal("pulses in the other hand", left.pulses.size(), 0)


func test_pressing_and_sliding_strike_no_more():
	add_wall(-0.15)
	var body = add_cube(GRIP)
	var hits := watch(body.struck)
	await hold(right, body, GRIP)
	await slide(right, Vector3(0, 1, -0.15), 1.0)
	await animate(
		1.0, func(_time): right.position = Vector3(0, 1, -0.15) + random_direction() * 0.001
	)
	await reach(right, at(1, 1, -0.15), 1.0)
	check_equal("hits", hits.size(), 1)


func test_lifting_off_a_table_is_no_hit():
	add_floor()
	var body = add_cube(at(0, 0.05, 0))
	await seconds(0.5)
	var hits := watch(body.struck)
	await hold(right, body, body.transform)
	await reach(right, GRIP)
	check_equal("hits", hits.size(), 0)


func test_a_thrown_body_reports_its_hit_with_no_pulse():
	var wall := add_wall(-3.0)
	var body = add_floating_cube(GRIP)
	var hits := watch(body.struck)
	var hand = await hold(right, body, GRIP)
	await swing(right, Vector3(0, 0, -4))
	await let_go(hand)
	right.pulses.clear()
	await seconds(1.0)
	check_equal("pulses", right.pulses.size(), 0)
	if check_equal("hits", hits.size(), 1):
		check("the wall", hits[0][0] == wall)
		check_near("m/s", hits[0][2], 3.9, 0.4)


func test_a_collider_with_no_node_is_null():
	add_server_body(Shapes.box(Vector3(2, 2, 0.01)), at(0, 1, -1.055))
	var body = add_cube(GRIP)
	var hits := watch(body.struck)
	await hold(right, body, GRIP)
	await _hit_the_wall(3.0)
	check_equal("bodies", hits.map(func(hit): return hit[0]), [null])


func test_a_racket_never_misses_a_resting_ball():
	await _check_a_rally(0.0)


func test_a_racket_never_misses_a_ball_in_flight():
	await _check_a_rally(15.0)


func test_a_still_racket_stops_a_fast_ball():
	var racket = add_body(
		&"VelocityGrabbable", Shapes.box(Vector3(0.3, 0.3, 0.01)), GRIP, {mass = 0.3}
	)
	await hold(right, racket, GRIP)
	var misses := 0
	for _serve in 20:
		var ball := _add_ball(
			Vector3(0, 1, -rng.randf_range(2, 3)), Vector3(0, 0, rng.randf_range(10, 40))
		)
		await seconds(0.35)
		misses += int(ball.position.z > 0.0)
		await clear([ball])
	check_equal("misses of 20", misses, 0)


func test_a_bouncy_ball_leaves_faster_than_the_racket():
	var racket = add_body(
		&"VelocityGrabbable", Shapes.box(Vector3(0.3, 0.3, 0.01)), GRIP, {mass = 0.3}
	)
	await hold(right, racket, GRIP)
	var ball := _add_ball(Vector3(0, 1, -1), Vector3.ZERO)
	ball.physics_material_override = PhysicsMaterial.new()
	ball.physics_material_override.bounce = 0.8
	await swing(right, Vector3(0, 0, -5))
	check_near("m/s from a 5 m/s racket with a bounce of 0.8", -ball.linear_velocity.z, 9.0, 1.0)


func test_a_racket_returns_a_ball_that_has_continuous_collision():
	var racket = add_body(
		&"VelocityGrabbable", Shapes.box(Vector3(0.3, 0.3, 0.01)), GRIP, {mass = 0.4}
	)
	await hold(right, racket, GRIP)
	var misses := 0
	for serve in 8:
		var ball := _add_ball(Vector3(0, 1, -rng.randf_range(1.5, 1.7)), Vector3(0, 0, 3))
		ball.continuous_cd = true
		ball.physics_material_override = PhysicsMaterial.new()
		ball.physics_material_override.bounce = 0.1 * serve
		await slide(right, Vector3(0, 1, -2.5), 10.0)
		await seconds(0.1)
		misses += int(ball.position.z > -2.5)
		await seconds(0.3)
		var rid := ball.get_rid()
		misses += int(not PhysicsServer3D.body_is_continuous_collision_detection_enabled(rid))
		await clear([ball])
		await reach(right, GRIP, 0.8)
	check_equal("balls of 8 missed, or left without it", misses, 0)


func _hit_the_wall(speed: float, press := 0.15) -> void:
	await slide(right, Vector3(0, 1, -1.0 - press - speed * 2 * frame_time), speed)
	await seconds(0.3)
	await reach(right, GRIP)
	await seconds(0.2)


## A table-tennis ball.
func _add_ball(place: Vector3, velocity: Vector3) -> RigidBody3D:
	var settings := {mass = 0.003, gravity_scale = 0.0, linear_velocity = velocity}
	settings.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	return add_body(&"RigidBody3D", Shapes.sphere(0.02), Transform3D(Basis(), place), settings)


## Swings a 1 cm thick racket from the wrist at a ball, which is half a metre out.
func _check_a_rally(most_ball_speed: float) -> void:
	const SWINGS := 40
	var drawn_back := at(0, 1, 0, turned(Vector3.UP, -80))
	var racket = add_rod(drawn_back, Vector3(0.02, 0.02, 0.3), {mass = 0.3})
	add_shape(racket, Shapes.box(Vector3(0.01, 0.3, 0.4)), at(0, 0, -0.5))
	await hold(right, racket, drawn_back)
	var misses := 0
	for _swing in SWINGS:
		var spin := rng.randf_range(5, 30)
		var ball_speed := most_ball_speed * rng.randf_range(0.3, 1)
		# The racket speeds up evenly, and is at `spin` when it has turned through 80 degrees.
		var meeting_time := 2 * deg_to_rad(80) / spin
		var aim := Vector3(0, rng.randf_range(0.92, 1.08), rng.randf_range(-0.55, -0.42))
		var ball := _add_ball(
			aim + Vector3.LEFT * ball_speed * meeting_time, Vector3.RIGHT * ball_speed
		)
		var stroke := func(time):
			right.pose.basis = turned(Vector3.UP, 80 * pow(time / meeting_time, 2) - 80)
		await animate(meeting_time * 1.35, stroke)
		await seconds(0.05)
		misses += int(ball.linear_velocity.x > -0.5)
		await clear([ball])
		await reach(right, drawn_back, 0.2)
		await seconds(0.1)
	check_equal("misses of %d" % SWINGS, misses, 0)
