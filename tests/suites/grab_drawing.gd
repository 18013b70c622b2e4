extends "res://suites/holding/suite.gd"
## What is drawn while a body follows, and while it is blocked.

const GRIP := Transform3D(Basis(), Vector3(0, 1, 0))


func test_it_is_drawn_at_the_hand():
	await _check_drawn_at_the_hand()


func test_it_is_drawn_at_the_hand_with_interpolation():
	get_tree().physics_interpolation = true
	await _check_drawn_at_the_hand()


func test_it_is_drawn_at_a_walking_hand_with_interpolation():
	get_tree().physics_interpolation = true
	await _check_drawn_at_the_hand(3.0)


func test_it_is_drawn_at_the_hand_at_30_ticks():
	Engine.physics_ticks_per_second = 30
	await _check_drawn_at_the_hand()


func test_it_is_never_drawn_inside_a_wall():
	await _check_never_drawn_in_a_wall()


func test_it_is_never_drawn_inside_a_wall_with_interpolation():
	get_tree().physics_interpolation = true
	await _check_never_drawn_in_a_wall()


func test_a_throw_is_drawn_with_no_step_back():
	for interpolates in [false, true]:
		get_tree().physics_interpolation = interpolates
		var body = add_floating_cube(GRIP)
		var hand = await hold(right, body, GRIP)
		await swing(right, Vector3(4, 0, 0))
		var visual: Node3D = body.get_node("Visual")
		var released_at := shown(visual).origin.x
		hand.release()
		var back := peak(func(): return 1000 * (released_at - shown(visual).origin.x))
		await seconds(0.3)
		stop_peaks()
		check_at_most("mm back, interpolation %s" % interpolates, back.value, 3.0)
		check_equal("the visual's own transform", visual.transform, Transform3D())
		await clear([body, hand])


func test_a_ghost_shows_at_the_hand_while_blocked():
	add_wall(-0.3)
	var hand = await hold(right, add_cube(GRIP), GRIP)
	check("no ghost while free", _ghost_bounds(hand) == null and not hand.is_blocked())
	await reach(right, at(0, 1, -0.55))
	await seconds(0.2)
	check("blocked", hand.is_blocked())
	if check("a ghost", _ghost_bounds(hand) != null):
		check_near("its centre", _ghost_bounds(hand).get_center(), right.position, 0.01)
	await reach(right, GRIP)
	await seconds(0.3)
	check("gone again", _ghost_bounds(hand) == null and not hand.is_blocked())


func test_no_ghost_shows_in_a_free_wave():
	var hand = await hold(right, add_cube(GRIP), GRIP)
	var ghosts := peak(func(): return float(_ghost_bounds(hand) != null))
	await wave(right, 1.5)
	check_equal("ghosts", ghosts.value, 0)


func test_show_ghost_turns_it_off():
	add_wall(-0.3)
	var hand = await hold(right, add_cube(GRIP, {show_ghost = false}), GRIP)
	await reach(right, at(0, 1, -0.55))
	await seconds(0.2)
	check("blocked, with no ghost", hand.is_blocked() and _ghost_bounds(hand) == null)


func test_it_is_dropped_past_break_distance():
	add_wall(-0.3)
	for distance in [0.2, 0.5, 1.0]:
		var body = add_floating_cube(GRIP, {break_distance = distance})
		var hand = await hold(right, body, GRIP)
		var releases := watch(hand.released)
		await slide(right, Vector3(0, 1, -0.25 - distance + 0.03), 1.0)
		await seconds(0.6)
		check("held just within %s m" % distance, body.is_held())
		await slide(right, Vector3(0, 1, -0.25 - distance - 0.05), 1.0)
		await seconds(0.6)
		check_equal("releases just beyond", releases, [[body]])
		check("the ghost is gone", _ghost_bounds(hand) == null)
		check_near("z where it is left", body.position.z, -0.25, 0.05)
		await clear([body, hand])


func test_a_freed_body_returns_to_the_hand_without_a_swing():
	var wall := add_wall(-0.3)
	var body = add_cube(GRIP)
	await hold(right, body, GRIP)
	await reach(right, at(0, 1, -0.65))
	wall.free()
	var past := peak(func(): return 1000 * (-0.65 - drawn_pose(body).origin.z))
	await seconds(0.5)
	check_between("mm past the hand", past.value, -1.0, 10.0)


func test_a_teleport_into_a_wall_puts_the_body_somewhere_free():
	var grip := at(0, 1.2, -0.6)
	for make_wall in [_add_solid_block, add_csg_box]:
		origin.position = Vector3.ZERO
		var wall = make_wall.call(Vector3(4, 4, 2), at(10, 1, -1.4))
		var body = add_floating_cube(grip)
		var hand = await hold(right, body, grip)
		origin.position.x = 10.0
		var depth := peak(func(): return 1000 * (-0.35 - drawn_pose(body).origin.z))
		var speed := peak(func(): return body.linear_velocity.length())
		await seconds(0.4)
		stop_peaks()
		check_at_most("mm into the wall", depth.value, 5.0)
		check_at_most("m from the hand", mm_from_hand(body, hand) / 1000, 0.5)
		check("still held", body.is_held())
		note("m/s", speed.value)
		check_at_most("m/s when let go", (await let_go(hand)).length(), 0.3)
		await clear([wall, body, hand])


func test_a_snap_turn_into_a_wall_leaves_a_rod_on_the_players_side():
	add_wall(-0.8)
	origin.basis = turned(Vector3.UP, 90)
	var grip := at(0, 1.2, -0.3)
	var rod = add_rod(origin.transform * grip, Vector3(0.03, 0.03, 0.8))
	await hold(right, rod, grip)
	origin.basis = Basis()
	var depth := peak(func(): return 1000 * (-0.8 - (drawn_pose(rod) * Vector3(0, 0, -0.8)).z))
	await seconds(0.5)
	check_at_most("mm that its tip is in or past the wall", depth.value, 5.0)


func _add_solid_block(size: Vector3, pose: Transform3D) -> StaticBody3D:
	return add_body(&"StaticBody3D", Shapes.box(size), pose)


func _ghost_bounds(hand: Node):
	return visible_bounds(hand, "Ghost")


func _check_drawn_at_the_hand(walking_speed := 0.0) -> void:
	var rod = add_rod(GRIP, Vector3(0.04, 0.04, 0.4))
	var hand = await hold(right, rod, GRIP)
	ticked.connect(func(delta): origin.position.z += walking_speed * delta)
	await seconds(0.2)
	var gap := peak(mm_from_hand.bind(rod, hand))
	var turn := peak(degrees_from_hand.bind(rod, hand))
	await wave(right, 2.5)
	check_at_most("mm", gap.value, allowed_mm())
	check_at_most("degrees", turn.value, allowed_degrees())


func _check_never_drawn_in_a_wall() -> void:
	add_wall(-0.55)
	var body = add_cube(GRIP)
	await hold(right, body, GRIP)
	var extent := AABB(-Vector3.ONE * 0.05, Vector3.ONE * 0.1)
	var visual: Node3D = body.get_node("Visual")
	var depth := peak(func(): return 1000 * (-0.55 - (shown(visual) * extent).position.z))
	for speed in [0.5, 3.0, 6.0, 10.0, 15.0]:
		await slide(right, Vector3(0, 1, -0.8), speed)
		await seconds(0.2)
		await reach(right, at(0, 1, rng.randf() * 0.1, random_orientation()), 0.4)
	check_between("mm into a 1 cm wall", depth.value, -5.0, 5.0)
	check("still held", body.is_held())
