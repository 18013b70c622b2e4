extends "res://suites/paddling/lake.gd"
## Paddling at other scales of space and time, and with physics interpolation.

const ALSO_THREADED := true


func test_a_stroke_goes_as_far_in_the_player_s_metres_at_any_world_scale():
	var usual := await _speed_after_a_stroke()
	check_at_least("m/s", usual, 0.5)
	for world_scale in [0.1, 10.0]:
		var speed := await _speed_after_a_stroke(world_scale)
		check_near("m/s at %s" % world_scale, speed / world_scale, usual, 0.1 * usual)


func test_a_stroke_that_keeps_pace_with_game_time_gives_the_same_speed():
	var usual := await _speed_after_a_stroke()
	for time_scale in [0.25, 2.0]:
		Engine.time_scale = time_scale
		check_near("m/s at %s" % time_scale, await _speed_after_a_stroke(), usual, 0.05 * usual)


func test_a_stroke_gives_the_same_speed_with_physics_interpolation():
	var usual := await _speed_after_a_stroke()
	get_tree().physics_interpolation = true
	check_near("m/s", await _speed_after_a_stroke(), usual, 0.02 * usual)


func test_a_stroke_while_time_stands_still_does_nothing():
	await launch()
	board.linear_velocity = Vector3(0, 0, -1)
	await seconds(0.2)
	Engine.time_scale = 0.0
	await seconds(0.1)
	var before := [origin.position, board.linear_velocity]
	await pull(right, 1)
	check_near("the rider", origin.position, before[0], 1e-4)
	await seconds(0.1)
	Engine.time_scale = 1.0
	await ticks(3)
	check_near("velocity", board.linear_velocity, before[1], 0.02)


func test_an_announced_step_aboard_gives_no_kick():
	await launch()
	await reach(right, at(0.6, -0.4, -0.5))
	await seconds(3.0)
	board.linear_velocity = Vector3.ZERO
	board.angular_velocity = Vector3.ZERO
	await seconds(0.5)
	origin.position.z += 0.08
	blade.notify_teleport()
	var force := peak(func(): return blade.get_force().length())
	await seconds(0.3)
	check_at_most("N", force.value, 1.0)


func test_a_teleport_is_announced_just_after_a_ridden_board_is_freed():
	await wade()
	board = add_board(at(5, AFLOAT, 0))
	board.rider = add(&"PaddleBlade", {board = board, position = Vector3(5, 1, 0)})
	await seconds(0.1)
	board.free()
	blade.notify_teleport()
	right.place(at(0, -0.5, 0.04))
	var force := peak(func(): return blade.get_force().length())
	await seconds(0.3)
	check_at_most("N", force.value, 1.0)


func test_the_face_and_the_shaft_scale_with_the_blade():
	await wade({scale = Vector3(-2, 2, 2)}, at(0, 0.2, 0))
	check_near("submersion", blade.get_submersion(), 0.25, 0.05)
	var branch = add_body(&"StaticBody3D", Shapes.sphere(0.1), at(0, 2.4, 0.5))
	var hits := watch(blade.surface_hit)
	await drag(Vector3(0, 0, 1), 0.6)
	check_equal("hits", hits.map(func(hit): return hit[0]), [branch])
	blade.basis = Basis.from_scale(Vector3.ZERO)
	await drag(Vector3(0, 0, 1))
	check("with no size its force is finite", blade.get_force().is_finite())


func test_a_board_under_a_scaled_parent_floats_on_the_hull_that_the_engine_has():
	var lake = add(&"Node3D", {scale = Vector3.ONE * 2})
	add(&"HeftWater", {size = Vector2(4, 4)}, lake)
	board = add_body(&"PaddleBoard", Shapes.box(HULL), at(1.4, 0, 0), {mass = MASS}, lake)
	var rider = add(&"Node3D", {position = Vector3(1.4, 0.5, 0)}, lake)
	board.rider = rider
	await seconds(3.0)
	# Godot Physics takes the scale off a rigid body.
	var hull := HULL * (2.0 if is_jolt() else 1.0)
	var afloat := hull.y / 2.0 - MASS / (1000.0 * hull.x * hull.z)
	check_near("the board", board.global_position, Vector3(2.8, afloat, 0), 0.003)
	check_near("the rider", rider.global_position, Vector3(2.8, afloat + 1.0, 0), 0.003)
	check_near("the rider's scale", rider.scale, Vector3.ONE, 1e-4)


## One pull, on a board and with a blade that are built to the player's size.
func _speed_after_a_stroke(size := 1.0) -> float:
	origin.world_scale = size
	origin.transform = Transform3D()
	water = add(&"HeftWater")
	var properties := {mass = MASS * size ** 3, max_linear_speed = 8.0 * size, rider = origin}
	board = add_body(&"PaddleBoard", Shapes.box(HULL * size), at(0, AFLOAT * size, 0), properties)
	right.place(Transform3D(Basis(), CATCH))
	var tuning := {board = board, max_force = 400.0 * size ** 4, max_speed = 3.0 * size}
	blade = add(&"PaddleBlade", tuning.merged({scale = Vector3.ONE * size}), right.controller)
	await seconds(0.5)
	var duration := PULL_SECONDS / Engine.time_scale
	await animate(duration, func(time): right.position = pull_point(1, time / duration))
	var speed: float = -board.linear_velocity.z
	for node in [water, board, blade]:
		node.free()
	return speed
