extends "res://suites/holding/suite.gd"
## The hand's velocity, and how the rig's motion is kept apart from it.

const ALSO_IRREGULAR := true
const GRIP := Transform3D(Basis(), Vector3(0.3, 1, -0.5))


## A game that moves something in `_process`.
class FrameMover:
	extends Node

	var step: Callable

	func _process(delta: float) -> void:
		step.call(delta)


func test_a_controller_gives_its_velocities():
	await _check_velocities_of_a_controller()


func test_velocities_are_measured_when_the_runtime_reports_none():
	# With no velocities and a fixed frame rate, nothing tells when a pose is for.
	set_irregular(false)
	right.reports_velocity = false
	await _check_velocities_of_a_controller()


func test_velocities_are_in_world_space_under_a_turned_rig():
	origin.basis = turned(Vector3.UP, 90)
	var hand = add_hand(right, GRIP)
	await swing(right, Vector3(0, 0, -2))
	check_near("m/s", hand.get_velocity(), Vector3(-2, 0, 0), 0.05)


func test_a_still_hand_has_no_velocity():
	var hand = add_hand(right, GRIP)
	var speed := peak(func(): return hand.get_velocity().length())
	await seconds(0.3)
	check_at_most("m/s from the start", speed.value, 0.001)
	await swing(right, Vector3(3, 0, 0))
	await seconds(0.15)
	check_at_most("m/s after a stop", hand.get_velocity().length(), 0.01)


func test_a_hitch_means_nothing_when_frames_have_a_fixed_length():
	# The only hitches here are the wall clock's.
	set_irregular(false)
	var hand = add_hand(right, GRIP)
	var body = add_cube(GRIP)
	await take(hand, body)
	frame_drawn.connect(func(): right.position.x += 2.0 * frame_time)
	# As when a film is recorded on a machine that only just keeps up.
	for _frame in 40:
		OS.delay_usec(roundi(0.9e6 * frame_time))
		await frames()
	var error := peak(func(): return body.linear_velocity.distance_to(Vector3(2, 0, 0)))
	for _hitch in 3:
		OS.delay_usec(roundi(5e6 * frame_time))
		await frames(3)
	check_at_most("m/s off", error.value, 0.05)


func test_a_plain_node_moved_each_tick():
	await _check_a_plain_hand(func(step): ticked.connect(step))


func test_a_plain_node_moved_each_frame():
	await _check_a_plain_hand(_each_frame)


func test_a_plain_node_moved_by_a_tween():
	var body = add_cube(GRIP)
	var hand = add(&"HeftHand", {transform = GRIP})
	await take(hand, body)
	create_tween().tween_property(hand, "position:x", 4.3, 2.0)
	await seconds(1.0)
	check_near("m/s when let go", await let_go(hand), Vector3(2, 0, 0), 0.14)


func test_walking_each_tick_carries_the_body():
	await _check_walking(func(step): ticked.connect(step))


func test_walking_each_frame_carries_the_body():
	await _check_walking(_each_frame)


func test_a_smooth_turn_carries_the_body():
	var body = add_cube(GRIP)
	var hand = await hold(right, body, GRIP)
	ticked.connect(func(delta): origin.rotate_y(2.0 * delta))
	await seconds(0.3)
	var gap := peak(mm_from_hand.bind(body, hand))
	await seconds(0.5)
	stop_peaks()
	check_at_most("mm from the hand", gap.value, allowed_mm())
	var wanted := Vector3(0, 2, 0).cross(hand.global_position)
	check_near("m/s when let go", await let_go(hand), wanted, 0.1)
	check_near("rad/s", body.angular_velocity, Vector3(0, 2, 0), 0.15)


func test_walking_does_not_use_up_the_hands_strength():
	var body = add_cube(GRIP, {mass = 25.0})
	var hand = await hold(right, body, GRIP)
	await seconds(0.7)
	ticked.connect(func(delta): origin.position.x += 5.0 * delta)
	var gap := peak(mm_from_hand.bind(body, hand))
	await seconds(1.0)
	check("25 kg is still held after a standing start at 5 m/s", body.is_held())
	check_at_most("mm from the hand", gap.value, 60.0)


func test_walking_into_a_wall_does_not_carry_the_body_through():
	add_wall(-1.0)
	var body = add_cube(GRIP)
	await hold(right, body, GRIP)
	ticked.connect(func(delta): origin.position.z -= 6.0 * delta)
	var depth := peak(func(): return 1000 * (-0.95 - drawn_pose(body).origin.z))
	await seconds(0.8)
	check_at_most("mm into the wall", depth.value, 5.0)
	check("it is dropped", not body.is_held())


func test_teleports_carry_the_body_at_once():
	add_body(&"StaticBody3D", Shapes.box(Vector3(0.2, 9, 9)), at(2, 0, 0))
	var jumps := [
		at(5, 0, 0), at(5, 0, 0.7), at(5, 3, 0.7), at(-80, 0, 40, turned(Vector3.UP, 170))
	]
	await _check_jumps(jumps)


func test_snap_turns_carry_the_body_at_once():
	var angles := [30, 75, 45, 135, 315, 330]
	await _check_jumps(angles.map(func(angle): return at(0, 0, 0, turned(Vector3.UP, angle))))


func test_a_teleport_in_a_physics_tick():
	var body = add_cube(GRIP, {mass = 5.0})
	var hand = await hold(right, body, GRIP)
	var gap := peak(mm_from_hand.bind(body, hand))
	ticked.connect(func(_delta): origin.position.x += 6.0, CONNECT_ONE_SHOT)
	await ticks(2)
	check_at_most("mm from the hand", gap.value, 10.0)
	check_at_most("m/s when let go", (await let_go(hand)).length(), 0.3)


func test_a_teleport_of_the_rigs_parent():
	var vehicle = add(&"Node3D")
	origin.reparent(vehicle)
	var body = add_cube(GRIP, {mass = 5.0})
	var hand = await hold(right, body, GRIP)
	vehicle.transform = at(12, 0, 3, turned(Vector3.UP, 90))
	await ticks(1)
	check_at_most("mm from the hand", mm_from_hand(body, hand), 10.0)
	check_at_most("m/s when let go", (await let_go(hand)).length(), 0.3)


func test_letting_go_in_the_frame_of_a_teleport():
	var body = add_cube(GRIP)
	var hand = await hold(right, body, GRIP)
	origin.position.x = 10.0
	check_at_most("m/s", (await let_go(hand)).length(), 0.3)


func test_a_teleport_in_mid_swing_keeps_the_swing():
	var body = add_cube(GRIP)
	var hand = await hold(right, body, GRIP)
	await swing(right, Vector3(0, 0, -3))
	origin.transform = at(10, 0, 0, turned(Vector3.UP, 90))
	await animate(0.03, func(_time): right.position.z -= 3.0 * frame_time)
	check_near("m/s, turned with the rig", await let_go(hand), Vector3(-3, 0, 0), 0.3)


func test_a_teleport_while_walking_keeps_the_walk():
	var body = add_cube(GRIP)
	var hand = await hold(right, body, GRIP)
	ticked.connect(func(delta): origin.position.x += 3.0 * delta)
	await seconds(0.5)
	origin.position.z += 8.0
	await ticks(3)
	check_near("m/s", await let_go(hand), Vector3(3, 0, 0), 0.3)


func test_a_plain_hand_that_jumps_far_is_teleported():
	add_body(&"StaticBody3D", Shapes.box(Vector3(0.2, 9, 9)), at(2, 0, 0))
	var body = add_cube(GRIP, {mass = 5.0})
	var hand = add(&"HeftHand", {transform = GRIP})
	await take(hand, body)
	hand.position.x += 10.0
	await ticks(4)
	check_at_most("mm from the hand", mm_from_hand(body, hand), 10.0)
	check_at_most("m/s when let go", (await let_go(hand)).length(), 0.3)


func test_notify_teleport_announces_a_step_too_small_to_notice():
	var body = add_cube(GRIP, {mass = 20.0})
	var hand = await hold(right, body, GRIP)
	await seconds(0.5)
	origin.position.x += 0.06
	hand.notify_teleport()
	var speed := peak(func(): return hand.get_velocity().length())
	await ticks(1)
	check_at_most("mm from the hand", mm_from_hand(body, hand), 10.0)
	check_at_most("m/s when let go", (await let_go(hand)).length(), 0.3)
	check_at_most("m/s of the hand", speed.value, 0.3)


func test_notify_teleport_on_a_plain_hand_before_or_after_the_move():
	var body = add_cube(GRIP, {mass = 20.0})
	var hand = add(&"HeftHand", {transform = GRIP})
	await take(hand, body)
	var speed := peak(func(): return body.linear_velocity.length())
	for announces_first in [true, false]:
		if announces_first:
			hand.notify_teleport()
		hand.position.x += 0.08
		if not announces_first:
			hand.notify_teleport()
		await ticks(1)
		check_at_most("mm from the hand", mm_from_hand(body, hand), 10.0)
		await seconds(0.2)
	check_at_most("m/s", speed.value, 0.3)


func test_a_pause_keeps_the_hold_and_adds_no_speed():
	var body = add_cube(GRIP)
	var hand = await hold(right, body, GRIP)
	get_tree().paused = true
	await reach(right, GRIP.translated(Vector3(0.7, 0.2, 0)), 0.3)
	await seconds(0.1)
	get_tree().paused = false
	await ticks(3)
	check("still held", body.is_held())
	check_at_most("mm from the hand", mm_from_hand(body, hand), 10.0)
	check_at_most("m/s when let go", (await let_go(hand)).length(), 0.3)


func test_a_grip_opened_during_a_pause_lets_go_after_it():
	var body = add_floating_cube(GRIP)
	add_hand(right, GRIP)
	await ticks(3)
	right.grip = 1.0
	await ticks(3)
	get_tree().paused = true
	right.grip = 0.0
	await seconds(0.1)
	check("held while paused", body.is_held())
	get_tree().paused = false
	await ticks(3)
	check("let go afterwards", not body.is_held())


func test_world_scale_scales_the_velocity():
	for world_scale in [0.1, 1.0, 10.0]:
		origin.world_scale = world_scale
		var hand = add_hand(right, GRIP)
		await swing(right, Vector3(2, 0, 0))
		check_near("m/s over the scale", hand.get_velocity() / world_scale, Vector3(2, 0, 0), 0.05)
		await clear([hand])


func test_changing_world_scale_in_mid_hold_adds_no_speed():
	var body = add_cube(GRIP)
	var hand = await hold(right, body, GRIP)
	origin.world_scale = 3.0
	await ticks(4)
	check_at_most("mm from the hand", mm_from_hand(body, hand), 10.0)
	check_at_most("m/s when let go", (await let_go(hand)).length(), 0.3)


func _each_frame(step: Callable) -> void:
	var mover := FrameMover.new()
	mover.step = step
	add_child(mover)


func _check_velocities_of_a_controller() -> void:
	var hand = add_hand(right, GRIP)
	var velocity := random_direction() * 3.0
	var axis := random_direction()
	var move := func(_time):
		right.position += velocity * frame_time
		right.pose.basis = Basis(axis, 6.0 * frame_time) * right.pose.basis
	await animate(0.3, move)
	var error := peak(func(): return hand.get_velocity().distance_to(velocity))
	var spin_error := peak(func(): return hand.get_angular_velocity().distance_to(axis * 6.0))
	await animate(0.5, move)
	check_at_most("m/s off 3", error.value, 0.1)
	check_at_most("rad/s off 6", spin_error.value, 0.2)


func _check_a_plain_hand(schedule: Callable) -> void:
	var body = add_cube(GRIP)
	var arm = add(&"Node3D", {transform = GRIP})
	var hand = add(&"HeftHand", {}, arm)
	await take(hand, body)
	var step := func(delta):
		arm.position.x += 2.0 * delta
		arm.rotate_y(3.0 * delta)
	schedule.call(step)
	await seconds(0.4)
	var error := peak(func(): return hand.get_velocity().distance_to(Vector3(2, 0, 0)))
	var gap := peak(mm_from_hand.bind(body, hand))
	await seconds(0.5)
	stop_peaks()
	check("it counts as tracked", hand.is_tracked())
	check_at_most("m/s off 2", error.value, 0.1)
	check_at_most("mm from the hand", gap.value, allowed_mm())
	check_near("m/s when let go", await let_go(hand), Vector3(2, 0, 0), 0.14)
	check_near("rad/s", body.angular_velocity, Vector3(0, 3, 0), 0.21)


func _check_walking(schedule: Callable) -> void:
	var body = add_cube(GRIP)
	var hand = await hold(right, body, GRIP)
	schedule.call(func(delta): origin.position.x += 4.0 * delta)
	await seconds(0.3)
	var gap := peak(mm_from_hand.bind(body, hand))
	await seconds(0.5)
	stop_peaks()
	check_at_most("mm from the hand", gap.value, allowed_mm())
	await swing(right, Vector3(0, 0, -3))
	check_near("m/s of walk and throw", await let_go(hand), Vector3(4, 0, -3), 0.35)


func _check_jumps(rig_poses: Array) -> void:
	var body = add_cube(GRIP, {mass = 5.0})
	var hand = add_hand(right, GRIP)
	var fastest := 0.0
	var farthest := 0.0
	for pose in rig_poses:
		move_now(body, hand.global_transform)
		await take(hand, body)
		var gap := peak(mm_from_hand.bind(body, hand))
		origin.transform = pose
		await ticks(1)
		stop_peaks()
		farthest = maxf(farthest, gap.value)
		fastest = maxf(fastest, (await let_go(hand)).length())
	check_at_most("mm from the hand", farthest, 10.0)
	check_at_most("m/s when let go", fastest, 0.3)
