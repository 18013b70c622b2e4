extends "res://suites/paddling/lake.gd"

const ALSO_IRREGULAR := true
const ALSO_THREADED := true
const NEWTONS_PER_SPEED := 400.0 / 3.0


func test_samples_give_the_share_under_water():
	await wade()
	check_equal("samples", blade.get_sample_points().size(), 17)
	for share in [0.0, 0.25, 0.5, 0.75, 1.0]:
		await reach(right, at(0, 0.2 - 0.4 * share, 0), 0.2)
		await seconds(0.05)
		check_near("submersion", blade.get_submersion(), share, 0.5 / 17.0 + 0.001)
	blade.sample_count = 100
	await reach(right, at(0, 0.05, 0, turned(Vector3.BACK, 90)), 0.2)
	await seconds(0.05)
	check_near("submersion on its side", blade.get_submersion(), 0.25, 0.02)


func test_the_debug_view_shows_wet_samples_green_and_dry_ones_red():
	await wade({show_samples = true}, at(0, 0.1, 0))
	var wet: MultiMeshInstance3D = blade.get_node("Samples/Wet")
	var dry: MultiMeshInstance3D = blade.get_node("Samples/Dry")
	check_equal("wet", wet.multimesh.visible_instance_count, 4)
	check_equal("dry", dry.multimesh.visible_instance_count, 13)
	check_equal("wet colour", wet.material_override.albedo_color, Color.GREEN)
	check_equal("dry colour", dry.material_override.albedo_color, Color.RED)
	blade.show_samples = false
	await ticks(3)
	check("the view is gone", not blade.has_node("Samples"))


func test_force_is_mapped_speed_times_water_resistance():
	await wade()
	await drag(Vector3(0, 0, 1.5))
	check_near("face on", blade.get_force(), Vector3(0, 0, -1.5 * NEWTONS_PER_SPEED), 2.0)
	await drag(Vector3(0, 0, 5))
	check_near("past max_speed", blade.get_force().z, -400.0, 1.0)
	await reach(right, at(0, 0.1, 0))
	await drag(Vector3(sqrt(3.0), 0, 1))
	check_near("air resistance at 60°", blade.get_air_resistance(), 0.5, 0.01)
	check_near("water resistance", blade.get_water_resistance(), 0.5 * 4 / 17, 0.005)
	check_near("force", blade.get_force(), Vector3(0, 0, -NEWTONS_PER_SPEED * 4 / 17), 1.0)


func test_speed_is_that_of_the_blade_and_not_of_the_hand():
	await wade({position = Vector3(0, -1, 0)}, at(0, 0, 0))
	await animate(0.5, func(time): right.pose.basis = Basis(Vector3.RIGHT, time))
	check_near("m/s from a turn of the wrist", blade.get_speed(), 1.0, 0.03)


func test_speed_is_relative_to_the_current():
	await wade()
	water.current = Vector3(0, 0, 1)
	await seconds(0.1)
	check_near("N on a still blade", blade.get_force().z, NEWTONS_PER_SPEED, 1.0)
	await drag(water.current)
	check_at_most("N on a drifting blade", blade.get_force().length(), 1.0)


func test_smoothing_is_the_same_at_any_tick_rate():
	# It counts on the engine having all of the half second.
	set_irregular(false)
	await wade({smoothing_time = 0.5})
	for rate in [60, 144]:
		Engine.physics_ticks_per_second = rate
		await seconds(4.0)
		await drag(Vector3.BACK, 0.5)
		check_near("m/s after one time constant", blade.get_speed(), 1.0 - exp(-1.0), 0.02)


func test_back_strokes_reverse():
	await launch()
	await reach(right, Transform3D(Basis(), pull_point(1, 1)))
	await animate(0.5, func(time): right.position = pull_point(1, 1.0 - time / 0.5))
	check_at_least("m/s astern", board.linear_velocity.z, 0.5)
	check_at_most("degrees to the left", board.rotation_degrees.y, -1.0)


func test_a_sweep_across_the_bow_turns_the_board():
	await launch()
	var across := turned(Vector3.UP, 90)
	await reach(right, at(0, 0.5, -2, across))
	await reach(right, at(0, -0.3, -2, across))
	await reach(right, at(1, -0.3, -2, across))
	await reach(right, at(1, 0.5, -2, across), 0.2)
	await seconds(1.0)
	check_at_least("degrees to the left", board.rotation_degrees.y, 10.0)
	check_at_most("m moved", board.position.length(), 0.4)


func test_a_planted_blade_brakes_and_steers_to_its_side():
	await launch()
	await reach(right, at(0.6, -0.4, 0))
	await seconds(0.3)
	board.linear_velocity = Vector3(0, 0, -2)
	await seconds(1.0)
	check_at_most("m/s", board.linear_velocity.length(), 0.8)
	check_at_most("degrees to the left", board.rotation_degrees.y, -5.0)


func test_a_slice_does_nothing():
	await launch()
	await reach(right, Transform3D(turned(Vector3.UP, 90), CATCH))
	await seconds(0.3)
	await pull(right, 1)
	check_at_most("m/s", board.linear_velocity.length(), 0.01)


func test_the_board_s_own_motion_is_never_thrust():
	await launch({max_force = 20000.0, smoothing_time = 0.3})
	board.water_linear_damp = 0.0
	await reach(right, at(0, -0.6, 2))
	await seconds(3.0)
	board.linear_velocity = Vector3(0, 0, -3)
	var astern := peak(func(): return board.linear_velocity.z)
	var ahead := peak(func(): return -board.linear_velocity.z)
	await seconds(2.0)
	check_at_most("m/s ahead", ahead.value, 3.0)
	check_at_most("m/s astern", astern.value, 0.02)
	check_at_most("m/s left", board.linear_velocity.length(), 0.02)


func test_a_blade_fixed_to_the_board_is_a_rudder():
	add(&"HeftWater")
	board = add_board()
	var pose := at(0, -0.3, 1.5, turned(Vector3.UP, 60))
	add(&"PaddleBlade", {board = board, transform = pose}, board)
	board.linear_velocity = Vector3(0, 0, -2)
	await seconds(1.5)
	check_at_least("degrees to the left", board.rotation_degrees.y, 10.0)
	check_at_most("m/s", board.linear_velocity.length(), 1.5)


func test_a_blade_in_each_hand_goes_straight():
	await launch()
	left.place(Transform3D(Basis(), pull_point(-1, 0)))
	add(&"PaddleBlade", {board = board}, left.controller)
	await seconds(0.1)
	pull(left, -1)
	await pull(right, 1)
	check_at_least("m/s", -board.linear_velocity.z, 1.2)
	check_near("degrees turned", board.rotation_degrees.y, 0.0, 1.0)


func test_a_paddle_held_in_one_hand_or_two_drives_the_board():
	await launch({enabled = false})
	var paddle = await _take_paddle([-0.8])
	await _pull_paddle([right])
	check_at_least("m/s with one hand", -board.linear_velocity.z, 0.5)
	await reach(right, Transform3D(Basis(), CATCH + Vector3.UP * 0.8))
	left.place(right.pose.translated(Vector3.UP * 0.5))
	var top_hand = add(&"HeftHand", {}, left.controller)
	board.linear_velocity = Vector3.ZERO
	await seconds(0.5)
	top_hand.grab(paddle)
	await _pull_paddle([right, left])
	check_equal("hands", paddle.get_hands().size(), 2)
	check_at_least("m/s with two hands", -board.linear_velocity.z, 0.5)


func test_two_blades_on_one_shaft_each_pull_on_their_own_side():
	await launch({enabled = false})
	await _take_paddle([-1.0, 1.0])
	for side in [1.0, -1.0]:
		var roll := turned(Vector3.BACK, 90 - 45 * side)
		await reach(right, at(0, 1.2, -0.6, roll), 1.0)
		await reach(right, at(0, 0.6, -0.6, roll))
		await reach(right, at(0, 0.6, 0.6, roll))
		check_at_least("rad/s away from the stroke", board.angular_velocity.y * side, 0.1)
		check_at_least("m/s", board.linear_velocity.dot(-board.basis.z), 0.5)
		await reach(right, at(0, 1.2, 0.6, roll), 0.3)


func test_a_paddle_that_no_one_holds_drives_nothing():
	await launch({enabled = false})
	var paddle = await _take_paddle([-0.8])
	paddle.get_hands()[0].release()
	paddle.linear_velocity = Vector3(2, 0, 3)
	await seconds(1.0)
	check_equal("submersion", paddle.get_node("Blade").get_submersion(), 1.0)
	check_at_most("m/s", board.linear_velocity.length(), 0.01)


func test_a_tracking_jump_gives_no_kick():
	await launch()
	await reach(right, at(0.6, 0.5, -0.5))
	await seconds(0.5)
	await reach(right, at(0.6, -0.4, -0.5))
	await seconds(0.5)
	right.place(at(0.6, -0.4, 0.5))
	await _check_no_kick("a jump of 1 m")
	right.place(at(0.6, -0.4, -0.5))
	await frames()
	right.place(at(0.6, -0.4, 0.5))
	await _check_no_kick("a glitch")
	right.is_tracked = false
	await seconds(0.2)
	right.place(at(0.6, -0.4, 0.2))
	right.is_tracked = true
	await _check_no_kick("lost tracking")
	origin.rotate_y(PI / 4.0)
	await _check_no_kick("a snap turn")
	blade.notify_teleport()
	right.place(at(0.6, -0.4, 0.24))
	await _check_no_kick("an announced jump")
	check_at_most("m/s", board.linear_velocity.length(), 0.005)


func test_a_tracking_jump_gives_no_kick_through_a_held_paddle():
	await launch({enabled = false})
	await _take_paddle([-0.8])
	await reach(right, at(0.7, 0.4, -0.5), 1.0)
	await seconds(2.0)
	var before: Vector3 = board.linear_velocity
	right.place(at(0.7, 0.4, 0.5))
	await seconds(0.3)
	check_near("velocity", board.linear_velocity, before, 0.02)


func test_splashes_fire_once_each_way():
	await wade({}, at(0, 1, 0))
	var entries := watch(blade.entered_water)
	var exits := watch(blade.exited_water)
	await slide(right, Vector3(0, 0.188, 0), 2.0)
	await animate(0.5, func(time): right.position.y = 0.188 - 0.003 * sin(time * 80.0))
	await slide(right, Vector3(0, 1, 0), 2.0)
	await slide(right, Vector3(0, -0.5, 0), 2.0)
	check_equal("entries", entries.size(), 2)
	check_equal("exits", exits.size(), 1)
	check_near("m/s of the splash", entries[1][0], 2.0, 0.1)


func test_a_fast_flat_swing_through_air_swishes_once():
	await wade({}, at(0, 1, 0))
	var swishes := watch(blade.swished)
	await drag(Vector3(4, 0, 0))
	check_at_most("swish edge on", blade.get_swish(), 0.01)
	await drag(Vector3(0, 0, 4))
	check_near("swish face on", blade.get_swish(), 1.0, 0.01)
	check_equal("swishes", swishes.size(), 1)


func test_haptics_follow_the_drag():
	# An uneven drag leaves a weaker pulse waiting under the last one.
	set_irregular(false)
	await wade()
	check_equal("pulses at rest", right.pulses.size(), 0)
	for speed in [0.75, 1.5]:
		await drag(Vector3(0, 0, speed))
		check_near("amplitude", right.pulses.back().amplitude, speed / 3.0, 0.02)
	blade.haptic_strength = 0.0
	await ticks(2)
	right.pulses.clear()
	await drag(Vector3(0, 0, 1))
	check_equal("pulses when off", right.pulses.size(), 0)


func test_the_shaft_reports_each_surface_once():
	await launch()
	var rock = add_body(&"StaticBody3D", Shapes.sphere(0.2), at(0.55, 1.4, 1))
	var hits := watch(blade.surface_hit)
	await slide(right, Vector3(0.55, 0.5, 0.8), 2.0)
	await seconds(0.3)
	check("it touches the rock", blade.is_touching())
	check_equal("hits", hits.size(), 1)
	check_equal("body", hits[0][0], rock)
	check_near("point", hits[0][1], Vector3(0.55, 1.4, 0.8), 0.02)
	check_near("m/s", hits[0][2], 2.0, 0.1)
	await slide(right, Vector3(0, 0.5, 0), 2.0)
	check("it is clear", not blade.is_touching())
	await slide(right, Vector3(0, 0.25, 0), 1.0)
	check_equal("the last body", hits.back()[0], board)
	check_equal("hits", hits.size(), 2)


func test_a_thin_wall_is_hit_at_any_speed_if_it_is_on_the_mask():
	await wade({}, at(0, 1, -2))
	var wall = add_csg_box(Vector3(2, 4, 0.01), at(0, 0, 0.03))
	add_body(&"StaticBody3D", Shapes.cube(0.5), at(0, 1, 1), {collision_layer = 2})
	await seconds(0.1)
	var hits := watch(blade.surface_hit)
	await slide(right, Vector3(0, 1, 2), 15.0)
	check_equal("bodies", hits.map(func(hit): return hit[0]), [wall])


func test_block_on_contact_stops_the_thrust_and_is_off_by_default():
	await wade()
	add_body(&"StaticBody3D", Shapes.box(Vector3(9, 1, 9)), at(0, -1.15, 0))
	await drag(Vector3.BACK)
	check("it scrapes the bed", blade.is_touching())
	check_near("N by default", blade.get_force().length(), NEWTONS_PER_SPEED, 2.0)
	blade.block_on_contact = true
	await drag(Vector3.BACK)
	check_equal("force when blocked", blade.get_force(), Vector3.ZERO)


func test_a_disabled_blade_is_silent_and_a_handler_may_free_things():
	await launch({enabled = false})
	var entries := watch(blade.entered_water)
	await pull(right, 1)
	check_equal("entries while off", entries.size(), 0)
	check_at_most("m/s", board.linear_velocity.length(), 0.01)
	blade.enabled = true
	blade.entered_water.connect(func(_speed): board.free())
	blade.exited_water.connect(blade.queue_free)
	await reach(right, Transform3D(Basis(), CATCH))
	await pull(right, 1)
	await seconds(0.1)
	check("the blade is gone", not is_instance_valid(blade))


func _check_no_kick(cause: String) -> void:
	var force := peak(func(): return blade.get_force().length())
	await seconds(0.3)
	check_at_most("N from " + cause, force.value, 1.0)


## Puts an upright paddle in the right hand, with a blade at each of these heights on its shaft.
func _take_paddle(heights: Array):
	right.place(Transform3D(Basis(), CATCH + Vector3.UP * 0.8))
	var shaft := Shapes.capsule(0.02, 1.6)
	var paddle = add_body(&"VelocityGrabbable", shaft, right.pose, {gravity_scale = 0.0})
	for height in heights:
		var pose := at(0, height, 0, turned(Vector3.BACK, 180 if height > 0 else 0))
		add(&"PaddleBlade", {name = "Blade", board = board, transform = pose}, paddle)
	var hand = add(&"HeftHand", {}, right.controller)
	await seconds(0.1)
	hand.grab(paddle)
	paddle.gravity_scale = 1.0
	await seconds(0.3)
	return paddle


func _pull_paddle(hands: Array) -> void:
	var move := func(time):
		for index in hands.size():
			hands[index].position = pull_point(1, time / 0.6) + Vector3.UP * (0.8 + 0.5 * index)
	await animate(0.6, move)
