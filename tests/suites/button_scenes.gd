extends "res://suites/buttons/bench.gd"

const ALSO_IRREGULAR := true
const ALSO_THREADED := true


func test_a_housing_never_presses_even_far_away_on_a_moving_thing():
	var cart = add(&"Node3D", {position = Vector3(2000, 1, -500)})
	add_button(at(0.3, 0.1, 0), {}, cart)
	add_body(&"StaticBody3D", Shapes.cube(0.3), at(0.3, -0.06, 0), {}, cart)
	add_body(&"Area3D", Shapes.cube(2.0), Transform3D(), {}, cart)
	var deepest := peak(button.get_depth)
	await seconds(0.2)
	ticked.connect(func(delta): cart.position += Vector3(3, 8, 1) * delta)
	ticked.connect(func(delta): cart.rotate(Vector3(0.6, 0, 0.8), delta))
	await seconds(2.0)
	check_equal("deepest", deepest.value, 0.0)


func test_a_button_that_is_driven_into_a_wall_is_pressed():
	add_button(at(0, 1, 0))
	add_body(&"StaticBody3D", Shapes.cube(1.0), at(0, 7.5, 0))
	await seconds(0.3)
	ticked.connect(func(delta): button.position.y = minf(button.position.y + 5.0 * delta, 7.02))
	await seconds(1.5)
	check_equal("presses", presses.size(), 1)


func test_it_works_on_a_moving_rig_and_stays_down_through_a_teleport():
	add_button(at(0, 1, 0), {}, origin)
	await add_finger(right)
	ticked.connect(func(delta): origin.position += Vector3(6, -4, 0) * delta)
	await push(right, 0.9)
	origin.position += Vector3(40, 3, 0)
	origin.rotate_y(1.0)
	await seconds(0.3)
	check_near("depth", button.get_depth(), 0.9, 0.02)
	check_equal("presses and releases", [presses.size(), releases.size()], [1, 0])


func test_teleports_snap_turns_and_glitches_press_nothing():
	add_button(at(0, 1, -0.6, turned(Vector3.FORWARD, 90)))
	await add_finger(right, Vector3(0, 0.15, 0))
	for jump in [at(-0.4, 0, 0), at(0, 0, 0, turned(Vector3.UP, 30))]:
		for pose in [jump, Transform3D()]:
			origin.transform = pose
			await seconds(0.2)
	for x in [-0.5, 0.15]:
		right.place(at(x, 1, -0.6))
		await frames()
	await seconds(0.2)
	check_equal("presses", presses.size(), 0)
	await tap(right)
	check_equal("presses by the hand itself", presses.size(), 1)


func test_an_announced_teleport_presses_nothing_however_short():
	add_button()
	await add_finger(right, Vector3(0, 0.02, 0))
	var hand = add(&"HeftHand", {}, right.controller)
	await seconds(0.1)
	origin.position.y -= 0.06
	hand.notify_teleport()
	await seconds(0.2)
	check_equal("presses", presses.size(), 0)


func test_a_menu_that_appears_across_a_finger_is_not_pressed():
	add_button(at(0, 0.7, 0))
	await add_finger(right, Vector3(0, 0.2, 0))
	button.position.y = 1.1
	await seconds(0.2)
	check_equal("presses", presses.size(), 0)


func test_a_respawned_body_presses_nothing():
	add_button()
	var ball = add_ball(at(0, 1.2, 0), Vector3.ZERO)
	await seconds(0.1)
	ball.position.y = 0.8
	await seconds(0.1)
	check_equal("presses", presses.size(), 0)


func test_a_pause_menu_works_and_the_game_s_buttons_do_not():
	origin.process_mode = PROCESS_MODE_ALWAYS
	add_button(at(0, 1.05, 0), {process_mode = PROCESS_MODE_PAUSABLE})
	var game_presses := presses
	await add_finger(right, Vector3(0, 0.1, 0), &"AnimatableBody3D")
	get_tree().paused = true
	await seconds(0.1)
	add_button(at(0, 1, 0), {process_mode = PROCESS_MODE_WHEN_PAUSED})
	await seconds(0.1)
	await push(right, 1.0)
	await push(right, -1.0)
	check_equal("menu presses and releases", [presses.size(), releases.size()], [1, 1])
	get_tree().paused = false
	await seconds(0.2)
	check_equal("game presses", game_presses.size(), 0)


func test_it_lets_go_when_either_side_is_turned_off():
	add_button()
	var finger = await add_finger(right)
	var switches := [
		[button, "enabled", false],
		[button, "collision_mask", 2],
		[button, "process_mode", PROCESS_MODE_DISABLED],
		[finger, "collision_layer", 2],
		[finger.get_node("Shape"), "disabled", true],
	]
	for switch in switches:
		await push(right, 1.0)
		check("pressed before %s" % switch[1], button.is_pressed())
		var before = switch[0].get(switch[1])
		switch[0].set(switch[1], switch[2])
		await seconds(0.2)
		check_equal("depth after", button.get_depth(), 0.0)
		await push(right, -5.0)
		await tap(right)
		switch[0].set(switch[1], before)
		await seconds(0.1)
	check_equal("presses and releases", [presses.size(), releases.size()], [5, 5])


func test_a_handler_may_free_the_presser_and_the_button():
	add_button(at(0, 1, 0), {toggle_mode = true})
	var finger = await add_finger(right)
	button.pressed.connect(finger.free)
	button.released.connect(button.queue_free)
	await push(right, 1.0)
	await seconds(0.2)
	check("both are gone", not is_instance_valid(finger) and not is_instance_valid(button))


func test_a_body_with_no_node_presses():
	add_button()
	var body := add_server_body(Shapes.cube(0.1), at(0, 1.2, 0))
	await seconds(0.1)
	var lower := func(time):
		PhysicsServer3D.body_set_state(
			body, PhysicsServer3D.BODY_STATE_TRANSFORM, at(0, 1.2 - time, 0)
		)
	await animate(0.2, lower)
	await seconds(0.1)
	check("it is pressed", button.is_pressed())
	free_server_body(body)
	await seconds(0.2)
	check_equal("releases", releases.size(), 1)


func test_only_the_right_one_of_a_wall_of_buttons_is_pressed():
	var pressed := []
	for index in 100:
		add_button(at(index * 0.25, 1, 0))
		button.pressed.connect(func(): pressed.append(index))
	right.place(at(0, 1.1, 0))
	add_body(&"Area3D", Shapes.sphere(TIP), Transform3D(), {}, right.controller)
	for index in [3, 32, 33, 97]:
		for height in [1.1, 0.95, 1.1]:
			await slide(right, Vector3(index * 0.25, height, 0), 5.0)
			await frames(2)
	check_equal("buttons pressed", pressed, [3, 32, 33, 97])


func test_it_works_while_time_stands_still():
	add_button()
	await add_finger(right)
	Engine.time_scale = 0.0
	await tap(right)
	check_equal("presses and releases", [presses.size(), releases.size()], [1, 1])


func test_a_presser_in_another_world_presses_only_its_own_button():
	add_button()
	var presses_here := presses
	var viewport = add(&"SubViewport", {own_world_3d = true})
	add_button(at(0, 1, 0), {}, viewport)
	var finger = add_body(&"Area3D", Shapes.sphere(TIP), at(0, 1.1, 0), {}, viewport)
	await seconds(0.1)
	await animate(0.2, func(time): finger.position.y = 1.1 - time)
	check_equal("presses here and there", [presses_here.size(), presses.size()], [0, 1])


func test_a_copy_or_a_reparented_button_has_one_cap_and_works():
	add_button(at(3, 1, 0))
	await seconds(0.1)
	button = button.duplicate()
	button.position.x = 0.0
	add_child(button)
	presses = watch(button.pressed)
	var finger = await add_finger(right)
	button.reparent(add(&"Node3D"))
	finger.reparent(add(&"Node3D", {}, right.controller))
	await seconds(0.1)
	await tap(right)
	check_equal("caps and presses", [button.get_child_count(true), presses.size()], [1, 1])
