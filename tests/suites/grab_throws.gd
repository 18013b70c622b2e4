extends "res://suites/holding/suite.gd"
## A throw leaves with the true velocity of the centre of mass.

const ALSO_IRREGULAR := true
const GRIP := Transform3D(Basis(), Vector3(0, 1, 0))
const MOST_PERCENT := 7.0
const MOST_DEGREES := 6.0

var _worst_percent := 0.0
var _worst_degrees := 0.0


func test_straight_throws_in_any_direction():
	for speed in [0.5, 2.0, 6.0, 12.0]:
		var hand = await _take_a_ball()
		var velocity: Vector3 = random_direction() * speed
		await swing(right, velocity)
		await _throw(hand, velocity)
	_check_throws()


func test_throws_along_a_quickening_arc():
	for speed in [3.0, 5.0, 8.0]:
		await _throw_along_an_arc(speed)
	_check_throws()


func test_arcs_with_no_velocity_from_the_runtime():
	# With no velocities and a fixed frame rate, nothing tells when a pose is for.
	set_irregular(false)
	right.reports_velocity = false
	for speed in [3.0, 5.0, 8.0]:
		await _throw_along_an_arc(speed)
	_check_throws()


func test_a_flick_gives_the_centre_of_mass_its_speed_and_spin():
	var rod = add_rod(GRIP, Vector3(0.03, 0.03, 1), {mass = 0.2})
	rod.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	rod.center_of_mass = Vector3(0, 0, -0.8)
	var hand = await hold(right, rod, GRIP)
	var flick := func(time):
		right.pose.basis = (
			Basis(Vector3.UP, 8.0 * minf(time / 0.3, 1) * frame_time) * right.pose.basis
		)
	await animate(0.5, flick)
	var wanted := Vector3(0, 8, 0).cross(right.pose.basis * rod.center_of_mass)
	_score(await let_go(hand), wanted)
	_check_throws()
	check_near("rad/s", rod.angular_velocity, Vector3(0, 8, 0), 0.56)


func test_throws_are_in_world_space():
	origin.transform = at(3, 1, -2, random_orientation())
	var body = add_cube(origin.transform * GRIP, {mass = 0.3})
	var hand = await hold(right, body, GRIP)
	var move := func(time):
		right.position.z -= 4.0 * minf(time / 0.2, 1) * frame_time
		right.pose.basis *= Basis(Vector3.RIGHT, 5.0 * frame_time)
	await animate(0.4, move)
	_score(await let_go(hand), origin.basis * Vector3(0, 0, -4))
	_check_throws()
	check_near("rad/s", body.angular_velocity, origin.basis * Vector3(5, 0, 0), 0.35)


func test_throw_scale():
	var hand = await _take_a_ball({throw_scale = 2.0})
	await swing(right, Vector3(3, 0, 0))
	await _throw(hand, Vector3(6, 0, 0))
	_check_throws()


func test_a_two_handed_throw_opened_a_frame_apart():
	var crate = add_cube(GRIP, {mass = 5.0}, 0.4)
	var first = await hold(right, crate, at(0.2, 1, 0))
	var second = await hold(left, crate, at(-0.2, 1, 0))
	var heave := func(time):
		right.position.z -= 4.0 * minf(time / 0.2, 1) * frame_time
		left.position.z = right.position.z
	await animate(0.4, heave)
	first.release()
	heave.call(1.0)
	await frames()
	_score(await let_go(second), Vector3(0, 0, -4))
	_check_throws()
	check_at_most("rad/s", crate.angular_velocity.length(), 0.5)


func test_slow_frames():
	# Four ticks and more to each frame, as when a game stutters.
	Engine.physics_ticks_per_second = roundi(4.5 / frame_time)
	for reports_velocity in [true, false]:
		right.reports_velocity = reports_velocity
		await _throw_along_an_arc(5.0)
	_check_throws()


func test_a_pose_that_is_repeated_for_a_frame():
	# With no velocities and a fixed frame rate, nothing tells when a pose is for.
	set_irregular(false)
	right.reports_velocity = false
	for frames_before in [1, 2, 3]:
		var hand = await _take_a_ball()
		await swing(right, Vector3(5, 0, 0))
		var step := 5.0 * frame_time
		await frames(1)
		right.position.x += step
		for _frame in frames_before:
			right.position.x += step
			await frames()
		await _throw(hand, Vector3(5, 0, 0))
	_check_throws()


func test_a_millimetre_of_tracking_noise():
	for _throw_index in 8:
		var hand = await _take_a_ball()
		var velocity := random_direction() * 4.0
		var move := func(time):
			var travel: float = time * time / 0.4 if time < 0.2 else time - 0.1
			right.position = GRIP.origin + velocity * travel + random_direction() * 0.001
		await animate(ceili(0.4 / frame_time) * frame_time - 1e-7, move)
		await _throw(hand, velocity)
	_check_throws()


func test_a_glitch_just_before_the_release():
	for frames_before in [0, 1, 2, 4]:
		var hand = await _take_a_ball()
		await swing(right, Vector3(4, 0, 0))
		var path := right.position
		for frame in frames_before + 1:
			path.x += 4.0 * frame_time
			right.position = path + (Vector3(0, 1, 0) if frame == 0 else Vector3.ZERO)
			await frames()
		await _throw(hand, Vector3(4, 0, 0))
	_check_throws()


func test_tracking_lost_just_before_the_release():
	var hand = await _take_a_ball()
	await swing(right, Vector3(4, 0, 0))
	right.is_tracked = false
	await frames(2)
	await _throw(hand, Vector3(4, 0, 0))
	_check_throws()


func test_a_hand_that_has_stopped_drops_it():
	var hand = await _take_a_ball()
	await swing(right, Vector3(4, 0, 0))
	await seconds(0.15)
	check_at_most("m/s", (await let_go(hand)).length(), 0.05)


func test_a_blocked_body_is_not_thrown_through_the_wall():
	add_wall(-0.2)
	var hand = await _take_a_ball({break_distance = 5.0})
	var ball: Node3D = hand.get_held()
	await swing(right, Vector3(0, 0, -12), 0.2)
	await let_go(hand)
	await seconds(0.3)
	check_at_least("z", ball.position.z, -0.2)


func _take_a_ball(properties := {}):
	right.place(GRIP)
	var ball = add_body(
		&"VelocityGrabbable", Shapes.sphere(0.04), GRIP, properties.merged({mass = 0.3})
	)
	return await hold(right, ball, GRIP)


func _throw_along_an_arc(speed: float) -> void:
	const ARM := 0.6
	var hand = await _take_a_ball()
	var frame_count := ceili(0.25 / frame_time)
	var duration := frame_count * frame_time
	var shoulder := GRIP.origin - Vector3(0, 0, ARM)
	for frame in range(1, frame_count + 1):
		var arm := Basis(Vector3.LEFT, 0.5 * speed / ARM / duration * pow(frame * frame_time, 2))
		var pose := Transform3D(arm, shoulder + arm.z * ARM)
		if right.reports_velocity:
			# A runtime reports the velocity of this instant, not the mean over the last frame.
			var stride := speed * frame / frame_count * frame_time
			var earlier := arm.rotated(Vector3.LEFT, -stride / ARM)
			right.place(Transform3D(earlier, pose.origin - arm.y * stride))
		right.pose = pose
		await frames()
	await _throw(hand, right.pose.basis.y * speed)


func _throw(hand: Node, wanted: Vector3) -> void:
	var ball: Node = hand.get_held()
	_score(await let_go(hand), wanted)
	await clear([hand, ball] if ball else [hand])


func _score(thrown: Vector3, wanted: Vector3) -> void:
	_worst_percent = maxf(_worst_percent, 100 * absf(thrown.length() / wanted.length() - 1))
	_worst_degrees = maxf(_worst_degrees, rad_to_deg(thrown.angle_to(wanted)))


func _check_throws() -> void:
	check_at_most("% off in speed", _worst_percent, MOST_PERCENT)
	check_at_most("degrees off", _worst_degrees, MOST_DEGREES)
