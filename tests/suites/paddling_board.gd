extends "res://suites/paddling/lake.gd"

const ALSO_THREADED := true
const Waves := preload("res://suites/paddling/waves.gd")


func test_it_floats_at_the_depth_that_its_mass_and_hull_give():
	add(&"HeftWater")
	var boards := []
	for mass in [1.0, 90.0, 300.0]:
		boards.append(add_board(at(5 * boards.size(), 0.5, 0), {mass = mass}))
	var half_a_ball := 1000.0 * 2.0 / 3.0 * PI * pow(0.5, 3)
	var ball = add_body(&"PaddleBoard", Shapes.sphere(0.5), at(-5, 0, 0), {mass = half_a_ball})
	await seconds(8.0)
	for each in boards:
		var draft: float = each.mass / (1000.0 * HULL.x * HULL.z)
		check_near("draft of %d kg" % each.mass, HULL.y / 2.0 - each.position.y, draft, 0.001)
		check_at_most("degrees of tilt", tilt_of(each), 0.1)
	check_near("height of a half-dense ball", ball.position.y, 0.0, 0.01)


func test_cargo_and_a_changed_hull_change_the_draft():
	add(&"HeftWater")
	board = add_board()
	var crate = add_body(&"RigidBody3D", Shapes.cube(0.4), at(0, 0.32, 0), {mass = 64.0})
	await seconds(5.0)
	check_near("m deeper with 64 kg", AFLOAT - board.position.y, 0.025, 0.002)
	crate.free()
	await seconds(3.0)
	check_near("m deeper without it", AFLOAT - board.position.y, 0.0, 0.001)
	board.get_node("Shape").shape.size.x *= 2.0
	await seconds(3.0)
	check_near("draft when twice as wide", HULL.y / 2.0 - board.position.y, 0.0176, 0.001)


func test_it_glides_as_far_at_any_tick_rate():
	add(&"HeftWater")
	for rate in [60, 90, 144]:
		Engine.physics_ticks_per_second = rate
		board = add_board(at(rate, AFLOAT, 0))
		await seconds(0.2)
		board.linear_velocity = Vector3(0, 0, -2)
		await seconds(32.0)
		check_near("m at %d ticks" % rate, -board.position.z, 2.0 / 0.2, 0.1)


func test_it_tracks_straight_and_stops_turning():
	add(&"HeftWater")
	board = add_board(at(0, AFLOAT, 0), {linear_velocity = Vector3(2, 0, -2)})
	var spinner = add_board(at(9, AFLOAT, 0), {angular_velocity = Vector3(0, 1.5, 0)})
	await seconds(2.0)
	check_near("m/s ahead", -board.linear_velocity.z, 2.0 * exp(-0.4), 0.02)
	check_near("m sideways", board.position.x, 2.0 / 2.5, 0.04)
	check_near("rad turned", spinner.rotation.y, 1.5 / 3.0, 0.03)


func test_it_cruises_at_a_real_paddler_s_speed():
	await launch()
	var start := Vector3.ZERO
	for stroke in 28:
		if stroke == 16:
			start = board.position
		var side := 1.0 if stroke % 4 < 2 else -1.0
		await reach(right, Transform3D(Basis(), pull_point(side, 0)), STROKE_SECONDS - PULL_SECONDS)
		await pull(right, side)
	check_near("m/s", board.position.distance_to(start) / (12 * STROKE_SECONDS), 2.19, 0.15)


func test_being_squeezed_against_a_rock_never_launches_it():
	add(&"HeftWater")
	board = add_board(at(0, AFLOAT, 0), {max_linear_speed = 4.0, max_angular_speed = 2.0})
	add_body(&"StaticBody3D", Shapes.sphere(1.0), at(1.4, -0.4, 0.8))
	var ram = add_body(&"AnimatableBody3D", Shapes.sphere(1.0), at(-2, -0.4, 0))
	ticked.connect(func(delta): ram.position.x = minf(ram.position.x + 12.0 * delta, 0.5))
	var height := peak(func(): return board.position.y)
	await seconds(0.4)
	var speed := peak(func(): return board.linear_velocity.slide(Vector3.UP).length())
	await seconds(3.0)
	check_at_least("m that it was shoved", board.position.length(), 0.3)
	check_at_most("m high", height.value, 2.0)
	check_at_most("level m/s once the ram stops", speed.value, 4.1)


func test_a_kick_is_capped():
	await launch()
	board.linear_velocity = Vector3(0, 0, -300)
	board.angular_velocity = Vector3(0, 40, 0)
	await ticks(3)
	check_between("m/s", board.linear_velocity.length(), 7.0, 8.01)
	check_between("rad/s", board.angular_velocity.length(), 2.0, 3.01)
	check_at_most("m that the rider moved", origin.position.length(), 0.6)


func test_it_sleeps_at_rest_and_wakes_when_it_should():
	await launch()
	var causes := {
		"a stroke": pull.bind(right, 1),
		"a push": func(): board.apply_central_impulse(Vector3(9, 0, 0)),
		"a tide": func(): water.position.y += 0.05,
		"a current": func(): water.current = Vector3(0.02, 0, 0),
	}
	for cause in causes:
		check("asleep before " + cause, await until(func(): return board.sleeping, 40.0))
		var from: Vector3 = board.position
		await causes[cause].call()
		await seconds(2.0)
		check_at_least("m moved by " + cause, board.position.distance_to(from), 0.02)
	check("it stays awake in a slow current", not board.sleeping)


func test_it_falls_when_its_water_goes_away():
	await launch()
	check("asleep", await until(func(): return board.sleeping))
	water.free()
	await seconds(0.5)
	check_at_most("height", board.position.y, -1.0)
	check("it is dry", not board.is_in_water())


func test_out_of_the_water_it_is_an_ordinary_body():
	add(&"HeftWater", {position = Vector3(0, -100, 0)})
	var thrown := {linear_velocity = Vector3(20, 3, 0), angular_velocity = Vector3(0, 6, 0)}
	board = add_board(at(0, 0, 0), thrown)
	var plain = add_body(&"RigidBody3D", Shapes.box(HULL), at(0, 0, 9), thrown)
	await seconds(1.0)
	check_near("velocity", board.linear_velocity, plain.linear_velocity, 0.001)
	check_near("spin", board.angular_velocity, plain.angular_velocity, 0.001)


func test_a_disabled_board_sinks_with_its_own_settings():
	await launch()
	board.linear_velocity = Vector3(0, 0, -1)
	await seconds(0.5)
	board.enabled = false
	await ticks(2)
	var left_at := origin.position
	add_body(&"StaticBody3D", Shapes.box(Vector3(9, 1, 9)), at(0, -1.5, 0))
	check("it sleeps on the bed", await until(func(): return board.sleeping))
	check_at_most("height", board.position.y, -0.9)
	check_equal("the rider's place", origin.position, left_at)


func test_bounded_waters_at_different_heights():
	add(&"HeftWater", {size = Vector2(10, 10)})
	add(&"HeftWater", {size = Vector2(10, 10), position = Vector3(10, 0, 0)})
	add(&"HeftWater", {size = Vector2(6, 6), position = Vector3(0, 5, 0), density = 2000.0})
	var low = add_board()
	var high = add_board(at(0, 5.2, 0))
	var on_the_seam = add_board(at(5, AFLOAT, 0))
	var outside = add_board(at(0, AFLOAT, 9))
	await seconds(3.0)
	check_near("low", low.position.y, AFLOAT, 0.001)
	check_near("high, in denser water", high.position.y, 5.075 - 0.0176, 0.001)
	check_near("on the seam", on_the_seam.position, Vector3(5, AFLOAT, 0), 0.001)
	check_at_most("outside", outside.position.y, -10.0)


func test_water_in_another_world_or_disabled_is_ignored():
	add(&"HeftWater", {enabled = false})
	var viewport = add(&"SubViewport", {own_world_3d = true})
	add(&"HeftWater", {}, viewport)
	var there = add_body(&"PaddleBoard", Shapes.box(HULL), at(0, 0, 0), {mass = MASS}, viewport)
	board = add_board()
	await seconds(2.0)
	check_near("height there", there.position.y, AFLOAT, 0.002)
	check_at_most("height here", board.position.y, -5.0)


func test_a_current_carries_it():
	add(&"HeftWater", {current = Vector3(1, 0, -0.5)})
	board = add_board()
	await seconds(25.0)
	check_near("velocity", board.linear_velocity, Vector3(1, 0, -0.5), 0.01)


func test_a_script_s_waves_lift_and_tilt_it():
	water = _add_waves(func(point): return 0.3 * sin(elapsed + point.z * 0.3))
	check_near("height", water.get_height_at(Vector3(0, 9, 2)), 0.3 * sin(0.6), 0.01)
	board = add_board()
	await seconds(2.0)
	var afloat := func(): return board.position.y - water.get_height_at(board.position)
	var error := peak(func(): return absf(afloat.call() - AFLOAT))
	var tilt := peak(tilt_of.bind(board))
	await seconds(7.0)
	check_at_most("m off the surface", error.value, 0.04)
	check_near("most degrees of tilt", tilt.value, rad_to_deg(0.09), 0.7)


func test_a_height_that_is_not_a_number_counts_as_flat_water():
	expect_logged("_get_height_at", 1)
	water = _add_waves(func(_point): return NAN)
	board = add_board()
	await seconds(1.0)
	check_near("the board's height", board.position.y, AFLOAT, 0.001)
	check_equal("the water's height", water.get_height_at(Vector3.ZERO), 0.0)


func test_a_height_function_may_use_and_free_other_nodes():
	board = add_board()
	blade = add(&"PaddleBlade", {board = board})
	var survivor = add_board(at(5, AFLOAT, 0))
	var meddle := func(_point):
		if elapsed > 0.2 and is_instance_valid(board) and board.is_in_water():
			board.free()
			blade.free()
		return water.current.y
	water = _add_waves(meddle)
	await seconds(1.0)
	check("the board is gone", not is_instance_valid(board))
	check_near("the other's height", survivor.position.y, AFLOAT, 0.001)


func test_the_arcade_scene_is_faster_than_the_realistic_one():
	add(&"HeftWater")
	var speeds := []
	for file in ["paddle_board.tscn", "paddle_board_arcade.tscn"]:
		var scene = load("res://addons/heft/scenes/" + file).instantiate()
		scene.position.x = 20.0 * speeds.size()
		add_child(scene)
		await seconds(1.0)
		board = scene.get_node("Board")
		origin.global_transform = board.get_node("Stand").global_transform
		board.rider = origin
		var paddle = scene.get_node("Paddle")
		right.place(origin.global_transform.inverse() * paddle.global_transform)
		var hand = add(&"HeftHand", {}, right.controller)
		await seconds(0.1)
		check("the paddle is taken", hand.grab(paddle))
		await reach(right, at(0.6, 1.4, -0.8), 1.0)
		await reach(right, at(0.6, 0.6, -0.8))
		await reach(right, at(0.6, 0.6, 0.6))
		speeds.append(board.linear_velocity.length())
		hand.free()
		scene.free()
	check_between("realistic m/s after a stroke", speeds[0], 0.6, 1.6)
	check_at_least("arcade, as a multiple", speeds[1] / speeds[0], 1.3)


func _add_waves(height_at: Callable):
	var waves := Waves.new()
	waves.height_at = height_at
	add_child(waves)
	return waves
