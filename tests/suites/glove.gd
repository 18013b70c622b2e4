extends "res://suites/glove/stage.gd"
## Pushing, pulling, and what may be pulled.

const ALSO_THREADED := true


func test_a_push_is_a_burst_and_then_a_steady_force():
	set_stage()
	var first = add_floating_cube(LOCATION)
	var beside = add_floating_cube(LOCATION + Vector3(1.2, 0, 0))
	var overlapping = add_floating_cube(LOCATION + Vector3(-1.05, 0, 0))
	var ignored = add_floating_cube(LOCATION + Vector3(0.6, 0, 0))
	ignored.get_node("Whalium").enabled = false
	await ticks(3)
	glove.start_push()
	await ticks(3)
	check_near("burst", first.linear_velocity, Vector3(0, 0, -8), 0.1)
	check_near("one that reaches over the edge", overlapping.linear_velocity.length(), 8.0, 0.1)
	var late = add_floating_cube(HAND + Vector3(0, 0, -0.5))
	await seconds(0.25)
	check_between("a latecomer's speed", -late.linear_velocity.z, 2.4, 3.1)
	check_equal("outside the field", beside.linear_velocity, Vector3.ZERO)
	check_equal("with its component off", ignored.linear_velocity, Vector3.ZERO)


func test_a_push_can_come_from_the_centre():
	set_stage({push_from_center = true})
	var near = add_floating_cube(LOCATION + Vector3(0, 0, 0.5))
	await ticks(3)
	glove.start_push()
	await ticks(3)
	check_near("velocity", near.linear_velocity, Vector3(0, 0, 8), 0.1)


func test_the_controller_pushes_and_pulls_on_its_edges():
	set_stage()
	var cube = add_cube(0, -2)
	var endings := watch(glove.deactivated)
	await ticks(3)
	right.inputs.ax_button = true
	await seconds(1.0)
	check_equal("carried", glove.get_carried(), [cube])
	check_at_least("pulses", right.pulses.size(), 1)
	right.trigger = 1.0
	await seconds(0.1)
	check_at_least("a push fires the cargo", -cube.linear_velocity.z, 7.0)
	right.inputs.ax_button = false
	await ticks(3)
	check("the push outlasts the other button", glove.is_pushing())
	right.trigger = 0.0
	await ticks(3)
	check("off", not glove.is_pushing() and not glove.is_pulling())
	check_equal("endings", endings.size(), 2)


func test_any_shape_and_mass_settles_at_the_grab_location():
	set_stage()
	var shapes := [
		Shapes.cube(0.03), Shapes.sphere(0.15), Shapes.capsule(0.05, 0.5), Shapes.cylinder(0.2, 0.1)
	]
	for shape in shapes:
		for mass in [0.02, 150.0]:
			var pose := Transform3D(random_orientation(), LOCATION + Vector3(0.7, 0.3, -1.0))
			var body = add_thing(shape, pose, {mass = mass})
			await pull_in()
			check_near("place", body.position, LOCATION, 0.003)
			check_at_most("speed", body.linear_velocity.length(), 0.01)
			check("picked up", body.get_node("Whalium").is_picked_up())
			glove.stop()
			check("put down", not body.get_node("Whalium").is_picked_up())
			body.free()


func test_a_pull_takes_things_only_at_first():
	set_stage()
	var endings := watch(glove.deactivated)
	await pull_in()
	check("an empty pull switches off", not glove.is_pulling() and endings.size() == 1)
	var cube = add_cube(0, -2)
	await pull_in()
	var late = add_cube(0.5, -1)
	await seconds(1.0)
	check_equal("carried", glove.get_carried(), [cube])
	check_near("the latecomer", late.position, Vector3(0.5, 0.1, -1), 0.02)


func test_nothing_is_moved_through_a_wall():
	set_stage()
	var hidden = add_cube(0, -2.5)
	add_body(&"StaticBody3D", Shapes.trimesh_box(Vector3(6, 6, 0.02)), at(0, 0, -2))
	await pull_in()
	glove.start_push()
	await seconds(0.3)
	check_near("place", hidden.position, Vector3(0, 0.1, -2.5), 0.02)


func test_a_body_that_is_seen_but_barred_is_let_go():
	set_stage({pull_speed = 60.0})
	var cube = add_floating_cube(LOCATION + Vector3(0, 0, -1.2))
	for side in [-1, 1]:
		add_wall(Vector3(2, 4, 0.01), at(side * 1.05, 0, -2.3))
	await pull_in()
	check("it gives up", await until(func(): return not glove.is_pulling(), 2.0))
	check_at_most("z", cube.position.z, -2.39)


func test_the_limits_keep_the_nearest():
	set_stage({max_cargo_count = 2, max_cargo_mass = 10.0})
	add_cube(0, -2.8)
	add_cube(0, -1.5, {mass = 11.0})
	var wanted := [add_cube(0.4, -1.5), add_cube(-0.7, -1.5, {mass = 9.0})]
	await pull_in()
	check_equal("by mass", glove.get_carried(), wanted)
	glove.stop()
	await seconds(1.0)
	glove.max_cargo_mass = 100.0
	await pull_in()
	check_equal("by count", glove.get_carried().size(), 2)


func test_a_frozen_body_is_left_alone():
	set_stage()
	var cube = add_cube(0, -2, {freeze = true})
	await pull_in()
	check_equal("place", cube.position, Vector3(0, 0.1, -2))
	check("off", not glove.is_pulling())


func test_a_rig_cannot_pull_what_it_stands_on():
	set_stage()
	origin.position.y = 0.2
	var raft = add_thing(Shapes.box(Vector3(1, 0.2, 3)), at(0, 0.1, -0.5))
	await pull_in()
	check_near("place", raft.position, Vector3(0, 0.1, -0.5), 0.02)
	origin.position.x = 0.8
	await pull_in()
	check_equal("once stepped off", glove.get_carried(), [raft])


func test_a_flat_character_carries_but_cannot_fly():
	add_floor()
	var player = add_body(&"CharacterBody3D", Shapes.capsule(0.3, 1.6), at(0, 1.01, 0))
	glove = add(&"WhaliumGlove", {}, player)
	var raft = add_thing(Shapes.box(Vector3(1, 0.2, 2)), at(0, 0.1, -0.5), {mass = 50.0})
	var cube = add_cube(0.8, -2)
	var walk := {velocity = Vector3.DOWN}
	var move := func(_delta):
		player.velocity = walk.velocity
		player.move_and_slide()
	ticked.connect(move)
	await pull_in()
	check_equal("carried", glove.get_carried(), [cube])
	check_at_most("the raft's height", raft.position.y, 0.11)
	walk.velocity = Vector3(3, -1, 0)
	await seconds(1.5)
	check_near("while walking", drawn_pose(cube).origin, glove.get_grab_location(), 0.01)
	check_at_least("walked", player.position.x, 4.0)


func test_a_player_cannot_ride_cargo_nor_what_rests_on_it():
	add_floor()
	var player = add_body(&"CharacterBody3D", Shapes.capsule(0.3, 1.6), at(0, 0.81, 0))
	glove = add(&"WhaliumGlove", {grab_offset = Vector3(0, -0.5, -1.5), max_lift = 0.0}, player)
	var fall := func(_delta):
		player.velocity = Vector3.DOWN * 3
		player.move_and_slide()
	ticked.connect(fall)
	var raft = add_thing(Shapes.box(Vector3(1, 0.1, 1)), at(0, 0.05, -1.5), {mass = 50.0})
	for has_mat in [false, true]:
		player.position = Vector3(0, 0.81, 0)
		glove.grab_offset = Vector3(0, -0.5, -1.5)
		await pull_in()
		check_equal("carried", glove.get_carried(), [raft])
		if has_mat:
			add_body(&"RigidBody3D", Shapes.box(Vector3(0.8, 0.1, 0.8)), at(0, 0.42, -1.5))
		player.position = Vector3(0, 1.3, -1.5)
		glove.grab_offset = Vector3(0, -0.8, 0)
		await seconds(2.0)
		check_at_most("the player's height", player.position.y, 1.05)
		glove.stop()


func test_a_rider_cannot_move_their_own_board():
	right.place(Transform3D(Basis(), HAND))
	glove = add(&"WhaliumGlove", {}, right.controller)
	var tuning := {gravity_scale = 0.0, rider = origin}
	var board = add_thing(Shapes.box(Vector3(1, 0.1, 1)), at(0, 0, -2), tuning, &"PaddleBoard")
	await pull_in()
	glove.start_push()
	await seconds(0.3)
	check_equal("place", board.position, Vector3(0, 0, -2))


func test_a_drawer_is_pushed_but_not_pulled():
	set_stage()
	var tuning := {axis = Vector3.FORWARD}
	var drawer = add_thing(Shapes.cube(0.2), at(0, 0.6, -2), tuning, &"VelocitySlider")
	await pull_in()
	check("the pull found nothing", not glove.is_pulling())
	glove.start_push()
	await seconds(0.5)
	check_near("value", drawer.value, drawer.upper_limit, 0.005)


func test_a_thrown_grabbable_is_caught():
	set_stage()
	var ball = add_thing(Shapes.sphere(0.05), at(-0.9, 1, -2), {}, &"VelocityGrabbable")
	var hand = add(&"HeftHand", {position = ball.position})
	await ticks(1)
	hand.grab(ball)
	await ticks(2)
	hand.release()
	ball.linear_velocity = Vector3(8, 0, 0)
	glove.start_pull()
	await seconds(1.0)
	check_near("place", ball.position, LOCATION, 0.003)


func test_a_small_thing_is_picked_up_with_the_glove_aimed_into_the_floor():
	set_stage()
	right.place(at(0, 0.6, 0, turned(Vector3.RIGHT, -50)))
	var die = add_thing(Shapes.cube(0.03), at(0.3, 0.015, -0.8))
	await pull_in()
	check_equal("carried", glove.get_carried(), [die])
	check_between("height", die.position.y, 0.02, 0.035)


func test_a_glove_keeps_to_its_own_world():
	set_stage()
	var outside = add_floating_cube(LOCATION + Vector3(0.5, 0, 0))
	var world = add(&"SubViewport", {own_world_3d = true})
	var inside = add_floating_cube(LOCATION + Vector3(-0.5, 0, 0))
	inside.reparent(world)
	var other = add(&"WhaliumGlove", {position = HAND}, world)
	other.start_pull()
	await pull_in()
	check_equal("carried", [glove.get_carried(), other.get_carried()], [[outside], [inside]])


func test_the_first_field_to_claim_a_body_keeps_it():
	set_stage()
	var cube = add_cube(0, -2)
	var rival = add(&"WhaliumGlove", {position = Vector3(0.5, 0.6, 0)})
	await pull_in()
	await pull_in(rival)
	check("the rival found nothing", not rival.is_pulling())
	rival.start_push()
	await seconds(0.3)
	check_near("place", cube.position, LOCATION, 0.003)


func test_a_hand_outranks_a_field():
	set_stage()
	var cube = add_cube(0, -2, {}, &"VelocityGrabbable")
	var hand = add(&"HeftHand", {position = cube.position})
	await ticks(3)
	hand.grab(cube)
	await pull_in()
	check("a held body is not pulled", not glove.is_pulling() and hand.get_held() == cube)
	hand.release()
	await pull_in()
	hand.position = cube.position
	await ticks(3)
	check("a hand takes cargo", hand.grab(cube))
	await ticks(3)
	check("which ends the pull", not glove.is_pulling() and hand.get_held() == cube)


func test_a_socket_says_where_a_thing_is_held():
	set_stage()
	var plank = add_thing(Shapes.box(Vector3(1.2, 0.1, 0.2)), at(0, 0.05, -2), {mass = 30.0})
	var socket = add(&"Marker3D", {position = Vector3(0.55, 0, 0)}, plank)
	plank.get_node("Whalium").pick_up_socket = socket
	await pull_in()
	check_near("socket", socket.global_position, LOCATION, 0.003)
	check_at_most("sag in degrees", degrees_apart(plank.basis, Basis()), 1.0)
	socket.free()
	await seconds(0.5)
	check_near("with the socket gone", plank.position, LOCATION, 0.003)


func test_it_can_be_started_outside_the_tree():
	add_floor()
	var cube = add_cube(0, -2)
	glove = create(&"WhaliumGlove", {position = HAND})
	glove.start_pull()
	check_equal("carried", glove.get_carried(), [])
	check_near("grab location", glove.get_grab_location(), HAND + glove.grab_offset, 1e-6)
	add_child(glove)
	await pull_in()
	check_equal("carried", glove.get_carried(), [cube])
