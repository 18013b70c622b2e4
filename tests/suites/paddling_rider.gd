extends "res://suites/paddling/lake.gd"

const ALSO_IRREGULAR := true
const ALSO_THREADED := true


func test_the_rider_is_carried_without_judder():
	await _cruise()
	await _check_smooth()


func test_the_rider_is_carried_without_judder_at_odd_rates():
	await _cruise()
	for rate in [37, 144]:
		Engine.physics_ticks_per_second = rate
		await seconds(0.3)
		await _check_smooth()


func test_the_rider_is_carried_without_judder_with_physics_interpolation():
	get_tree().physics_interpolation = true
	await _cruise()
	await _check_smooth()
	board.rider = null
	board.enabled = false
	await ticks(3)
	for node in [origin, board]:
		check_equal("mode", node.physics_interpolation_mode, PHYSICS_INTERPOLATION_MODE_INHERIT)


func test_the_rider_is_level_unless_it_sways():
	await launch()
	board.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	board.center_of_mass = Vector3(0.1, 0, 0)
	board.sleeping = false
	await seconds(3.0)
	var list := tilt_of(board)
	check_at_least("degrees that the board lists", list, 2.0)
	for sway in [0.0, 0.5, 1.0]:
		board.rider_sway = sway
		await seconds(0.1)
		check_near("degrees at sway %.1f" % sway, tilt_of(origin), list * sway, 0.05)
	board.rider = null
	await seconds(0.1)
	check_at_most("degrees after getting off", tilt_of(origin), 0.05)


func test_getting_on_keeps_the_offset_and_getting_off_stays_put():
	add(&"HeftWater")
	board = add_board(at(1, AFLOAT, 0), {linear_velocity = Vector3(0, 0, -2)})
	await seconds(0.5)
	origin.rotate_y(1.0)
	var offset := _offset()
	board.rider = origin
	board.angular_velocity = Vector3(0, 2, 0)
	await seconds(1.0)
	check_near("offset", _offset().origin, offset.origin, 0.002)
	check_at_most("degrees turned on the deck", degrees_apart(_offset().basis, offset.basis), 0.1)
	board.rider = null
	var left_at := origin.position
	await seconds(1.0)
	check_near("place after getting off", origin.position, left_at, 0.001)


func test_a_step_or_snap_turn_aboard_becomes_the_new_offset():
	await _cruise()
	var offset := _offset()
	origin.rotate_y(PI / 2.0)
	await seconds(0.2)
	for _step in 10:
		await ticked
		origin.position.x += 0.02
	await seconds(0.5)
	check_near("offset", _offset().origin, offset.origin + Vector3(0.2, 0, 0), 0.002)
	check_near("degrees", degrees_apart(_offset().basis, offset.basis), 90.0, 0.1)


func test_a_pause_and_a_teleport_of_the_board_stay_calm():
	await _cruise()
	var cube = await _hold_cube()
	var offset := _offset()
	var slip := peak(_slip_of.bind(cube))
	get_tree().paused = true
	await frames(2)
	var paused_at := origin.position
	await seconds(0.5)
	check_equal("place while paused", origin.position, paused_at)
	get_tree().paused = false
	await seconds(0.5)
	check_at_most("m between cube and hand", slip.value, 0.01)
	var speed := peak(func(): return cube.linear_velocity.length())
	for moment in [ticked, get_tree().process_frame]:
		for moved in [[board], [board, origin]]:
			var wanted: float = board.position.x + 500.0
			await moment
			for node in moved:
				node.position.x += 500.0
			await seconds(0.5)
			check_near("the board's place", board.position.x, wanted, 0.1)
			check_near("offset", _offset().origin, offset.origin, 0.003)
			offset = _offset()
	check("the cube is still held", cube.is_held())
	check_at_most("m/s of the cube", speed.value, 3.0)
	check_near("m/s of the board", board.linear_velocity.length(), 2.0, 0.02)


func test_a_thing_held_aboard_stays_in_the_hand_and_is_thrown_with_the_board_s_speed():
	await _cruise()
	var cube = await _hold_cube()
	var slip := peak(_slip_of.bind(cube))
	await seconds(1.0)
	check_at_most("m between cube and hand", slip.value, 0.003)
	left.grip = 0.0
	await seconds(0.05)
	check_near("m/s ahead", -cube.linear_velocity.z, 2.0, 0.1)


func test_a_held_thing_cannot_push_its_own_board():
	await launch()
	await _hold_cube()
	await reach(left, at(0, -0.1, -1))
	await reach(left, at(0, -0.1, 1), 1.0)
	await seconds(1.0)
	check_near("the board's place", board.position, Vector3(0, AFLOAT, 0), 0.02)


func test_a_button_aboard_is_pressed_only_by_the_finger():
	await _cruise()
	var facing_back := turned(Vector3.RIGHT, 90)
	var button = add(&"TraceButton", {transform = at(0, 1 - AFLOAT, -0.5, facing_back)}, board)
	left.place(at(0, 1, -0.48))
	add_body(&"Area3D", Shapes.sphere(0.01), Transform3D(), {}, left.controller)
	var presses := watch(button.pressed)
	var depth := peak(button.get_depth)
	await seconds(1.0)
	check_equal("depth with the finger 1 cm away", depth.value, 0.0)
	await reach(left, at(0, 1, -0.515))
	await reach(left, at(0, 1, -0.45))
	check_equal("presses", presses.size(), 1)


func test_a_rider_that_is_freed_or_cannot_ride_leaves_the_board_working():
	expect_logged("carry itself", 1)
	await _cruise()
	board.rider = add(&"Node3D")
	await seconds(0.1)
	board.rider.free()
	await seconds(0.1)
	board.rider = self
	await seconds(0.5)
	check_equal("the world's place", position, Vector3.ZERO)
	check_near("velocity", board.linear_velocity, Vector3(0, 0, -2), 0.01)


func test_a_rider_may_be_a_child_of_the_board():
	await _cruise()
	origin.reparent(board)
	await seconds(0.2)
	var offset := _offset()
	await _check_smooth()
	check_near("offset", _offset().origin, offset.origin, 0.001)


func test_a_frozen_board_that_a_script_moves_carries_its_rider():
	await _cruise()
	board.freeze = true
	await seconds(0.1)
	var offset := _offset()
	var from: Vector3 = board.position
	await animate(0.5, func(time): board.position = from + Vector3.RIGHT * time)
	check_near("m moved", origin.position.x, 0.5, 0.001)
	check_near("offset", _offset().origin, offset.origin, 0.001)


## Under way at a steady 2 m/s.
func _cruise() -> void:
	await launch()
	board.water_linear_damp = 0.0
	board.linear_velocity = Vector3(0, 0, -2)
	await seconds(0.5)


func _check_smooth() -> void:
	var seen := {last = origin.get_global_transform_interpolated().origin, judder = 0.0, slip = 0.0}
	var offset := _offset().origin
	for _frame in 60:
		await frames()
		var now := origin.get_global_transform_interpolated().origin
		seen.judder = maxf(seen.judder, absf(now.distance_to(seen.last) - 2.0 * frame_time))
		seen.slip = maxf(seen.slip, _offset().origin.distance_to(offset))
		seen.last = now
	check_at_most("mm of judder", seen.judder * 1000.0, 0.5)
	check_at_most("mm that the deck slips underfoot", seen.slip * 1000.0, 0.5)


## The rider's pose on the board, as both are drawn.
func _offset() -> Transform3D:
	var deck: Transform3D = board.get_node("Visual").get_global_transform_interpolated()
	return deck.inverse() * origin.get_global_transform_interpolated()


func _hold_cube():
	left.place(at(0, 1, -1))
	add(&"HeftHand", {}, left.controller)
	await seconds(0.1)
	var afloat := {gravity_scale = 0.0, linear_velocity = board.linear_velocity}
	var pose := left.controller.global_transform
	var cube = add_body(&"VelocityGrabbable", Shapes.cube(0.1), pose, afloat)
	add(&"HeftGrabPoint", {}, cube)
	await seconds(0.1)
	left.grip = 1.0
	await seconds(0.5)
	check("the cube is held", cube.is_held())
	return cube


func _slip_of(cube: Node) -> float:
	return drawn_pose(cube).origin.distance_to(left.controller.global_position)
