extends "res://suites/holding/suite.gd"
## Lost tracking, glitches and haptics.

const ALSO_IRREGULAR := true
const GRIP := Transform3D(Basis(), Vector3(0, 1, 0))


func test_is_tracked_follows_the_controller():
	var hand = add_hand(right, GRIP)
	for is_tracked in [true, false, true]:
		right.is_tracked = is_tracked
		await ticks(3)
		check_equal("tracked", hand.is_tracked(), is_tracked)


func test_a_lost_hand_keeps_its_body_and_comes_to_rest():
	var body = add_cube(GRIP)
	var hand = await hold(right, body, GRIP)
	await swing(right, Vector3(3, 0, 0))
	var lost_at := right.position
	right.is_tracked = false
	await seconds(1.0)
	check("still held", body.is_held())
	check_at_most("m from where it was lost", body.position.distance_to(lost_at), 0.3)
	check_at_most("m/s of the body", body.linear_velocity.length(), 0.05)
	check_at_most("m/s of the hand", hand.get_velocity().length(), 0.05)


func test_a_hand_found_elsewhere_adds_no_speed():
	var body = add_cube(GRIP)
	var hand = await hold(right, body, GRIP)
	right.is_tracked = false
	await seconds(0.3)
	right.is_tracked = true
	right.place(at(0.8, 1.2, 0, turned(Vector3.UP, 100)))
	var speed := peak(func(): return hand.get_velocity().length())
	await seconds(0.3)
	check_at_most("m/s of the hand", speed.value, 0.3)
	check_at_most("mm from the hand", mm_from_hand(body, hand), 3.0)
	check_at_most("m/s when let go", (await let_go(hand)).length(), 0.3)


func test_letting_go_as_tracking_returns_throws_nothing():
	var body = add_cube(GRIP)
	var hand = await hold(right, body, GRIP)
	right.is_tracked = false
	await seconds(0.3)
	right.is_tracked = true
	right.place(at(0.4, 1, 0))
	await ticks(2)
	check_at_most("m/s", (await let_go(hand)).length(), 0.3)


func test_a_lost_hand_still_walks_with_its_rig():
	var body = add_cube(GRIP)
	await hold(right, body, GRIP)
	right.is_tracked = false
	ticked.connect(func(delta): origin.position.x += 2.0 * delta)
	await seconds(1.0)
	check_near("position", drawn_pose(body).origin, origin.position + GRIP.origin, 0.01)


func test_a_controller_that_has_only_its_orientation_is_lost():
	right.set_profile("/interaction_profiles/oculus/touch_controller")
	var body = add_cube(GRIP)
	var hand = await hold(right, body, GRIP)
	right.place(Transform3D())
	await seconds(0.3)
	check("it is not tracked", not hand.is_tracked())
	check_near("position", body.position, GRIP.origin, 0.01)
	right.place(GRIP)
	await ticks(3)
	check("it is found again", hand.is_tracked())


func test_a_controller_that_the_runtime_has_unbound_is_lost():
	right.set_profile("/interaction_profiles/oculus/touch_controller")
	var hand = add_hand(right, GRIP)
	await ticks(3)
	check("a still one is tracked", hand.is_tracked())
	right.set_profile("/interaction_profiles/none")
	await ticks(3)
	check("an unbound one is not", not hand.is_tracked())


func test_a_throw_in_which_the_runtime_stops_reporting_velocity():
	# With no velocities and a fixed frame rate, nothing tells when a pose is for.
	set_irregular(false)
	var body = add_cube(GRIP)
	var hand = await hold(right, body, GRIP)
	await swing(right, Vector3(6, 0, 0))
	right.reports_velocity = false
	await animate(0.1, func(_time): right.position.x += 6.0 * frame_time)
	check_near("m/s", await let_go(hand), Vector3(6, 0, 0), 0.42)


func test_a_one_frame_glitch_does_not_move_the_body():
	# A late or stale pose would not last exactly one frame.
	set_irregular(false)
	var body = add_cube(GRIP)
	await hold(right, body, GRIP)
	var moved := peak(func(): return 1000 * simulated(body).origin.distance_to(GRIP.origin))
	var drawn := peak(func(): return 1000 * drawn_pose(body).origin.distance_to(GRIP.origin))
	for distance in [0.5, 1.0, 3.0, 100.0]:
		for reports_velocity in [true, false]:
			right.reports_velocity = reports_velocity
			right.position = GRIP.origin + random_direction() * distance
			await frames(1)
			right.position = GRIP.origin
			await frames(13)
	check("still held", body.is_held())
	check_at_most("mm moved", moved.value, 10.0)
	check_at_most("mm drawn away", drawn.value, 10.0)


func test_a_one_frame_flip_does_not_turn_the_body():
	# A late or stale pose would not last exactly one frame.
	set_irregular(false)
	var body = add_rod(GRIP, Vector3(0.03, 0.03, 0.4))
	await hold(right, body, GRIP)
	var turn := peak(func(): return degrees_apart(simulated(body).basis, Basis()))
	for _glitch in 4:
		right.pose.basis = turned(random_direction(), 170)
		await frames(1)
		right.pose.basis = Basis()
		await frames(13)
	check_at_most("degrees", turn.value, 3.0)


func test_a_jump_that_stays_is_followed_with_no_speed():
	var body = add_cube(GRIP)
	var hand = await hold(right, body, GRIP)
	right.place(at(1, 1, 0))
	await ticks(6)
	check_at_most("mm from the hand", mm_from_hand(body, hand), 10.0)
	check_at_most("m/s when let go", (await let_go(hand)).length(), 0.3)


func test_the_fastest_real_swing_is_no_glitch():
	var hand = add_hand(right, GRIP)
	await swing(right, Vector3(20, 0, 0), 0.3)
	check_near("m/s", hand.get_velocity().x, 20.0, 1.0)


func test_pulse_reaches_only_its_own_controller():
	var hand = add_hand(right, GRIP)
	add_hand(left, at(1, 1, 0))
	await ticks(2)
	hand.pulse(0.6, 0.25)
	await ticks(2)
	check_equal("left pulses", left.pulses.size(), 0)
	if check_equal("right pulses", right.pulses.size(), 1):
		check_equal("action", right.pulses[0].action, "haptic")
		check_near("amplitude", right.pulses[0].amplitude, 0.6, 0.001)
		check_near("seconds", right.pulses[0].duration, 0.25, 0.001)


func test_haptic_strength_scales_pulses_up_to_full():
	var hand = add_hand(right, GRIP)
	await ticks(2)
	for strength in [0.5, 0.0, 4.0]:
		hand.haptic_strength = strength
		hand.pulse(0.6, 0.01)
		await seconds(0.1)
	if check_equal("pulses", right.pulses.size(), 2):
		check_near("halved", right.pulses[0].amplitude, 0.3, 0.001)
		check_near("capped", right.pulses[1].amplitude, 1.0, 0.001)


func test_a_hand_deep_under_its_controller_finds_it():
	var wrist = add(&"Node3D", {position = Vector3(0, 0, -0.2)}, right.controller)
	var hand = add(&"HeftHand", {}, wrist)
	right.place(GRIP)
	await animate(0.4, func(_time): right.pose.basis *= Basis(Vector3.UP, 5.0 * frame_time))
	var wanted := Vector3(0, 5, 0).cross(hand.global_position - GRIP.origin)
	check_near("m/s at its own origin", hand.get_velocity(), wanted, 0.1)
	hand.pulse(1.0, 0.1)
	await ticks(2)
	check_equal("pulses", right.pulses.size(), 1)


func test_a_plain_hand_pulses_no_controller():
	var hand = add(&"HeftHand")
	await ticks(2)
	hand.pulse(1.0, 0.1)
	await ticks(2)
	check_equal("pulses", left.pulses.size() + right.pulses.size(), 0)


func test_holding_in_the_air_is_silent():
	await hold(right, add_cube(GRIP), GRIP)
	right.pulses.clear()
	await wave(right, 1.0)
	origin.position.x += 10.0
	await seconds(0.2)
	check_equal("pulses", right.pulses.size(), 0)
