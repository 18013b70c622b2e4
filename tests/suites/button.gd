extends "res://support/suite.gd"

const ALSO_THREADED := true
const TRAVEL := 0.02
const TIP := 0.006

var button
var presses: Array
var releases: Array


func add_button(pose := at(0, 1, 0), properties := {}, parent: Node = self) -> void:
	button = add(&"TraceButton", properties.merged({transform = pose}), parent)
	presses = watch(button.pressed)
	releases = watch(button.released)


## A fingertip on the hand, at `start` in the button's space.
func add_finger(hand: Hand, start := Vector3(0, 0.1, 0), type := &"Area3D"):
	hand.place(Transform3D(Basis(), in_rig(start)))
	var properties := {sync_to_physics = false} if type == &"AnimatableBody3D" else {}
	var finger = add_body(type, Shapes.sphere(TIP), Transform3D(), properties, hand.controller)
	await seconds(0.1)
	return finger


func in_rig(point: Vector3) -> Vector3:
	return origin.to_local(button.global_transform.orthonormalized() * point)


## Takes a fingertip to where it pushes the cap down by this share of the travel.
func push(hand: Hand, share: float, speed := 0.5, x := 0.0) -> void:
	await slide(hand, in_rig(Vector3(x, TIP - share * TRAVEL, 0)), speed)
	await seconds(0.12)


func tap(hand: Hand, speed := 0.5) -> void:
	await push(hand, 1.2, speed)
	await push(hand, -5.0, speed)


func test_the_cap_follows_a_fingertip_in_any_orientation():
	var worst := 0.0
	for _round in 5:
		add_button(at(0, 1, 0, random_orientation()))
		var finger = await add_finger(right)
		for share in [0.2, 0.7, 0.4, 1.0]:
			await push(right, share)
			worst = maxf(worst, absf(button.get_depth() - share))
		check("it is pressed by the finger", button.is_pressed() and button.get_presser() == finger)
		finger.free()
		button.free()
	check_at_most("mm between cap and finger", worst * TRAVEL * 1000, 0.2)


func test_every_shape_presses_once_at_any_speed():
	add_button()
	var finger = await add_finger(right, Vector3(0, 0.6, 0), &"AnimatableBody3D")
	var size := Vector3(0.2, 0.01, 0.15)
	var exact := 0
	for shape in [
		Shapes.sphere(TIP),
		Shapes.box(size),
		Shapes.capsule(0.01, 0.2),
		Shapes.cylinder(0.15, 0.01),
		Shapes.convex_box(size),
		Shapes.trimesh_box(size),
	]:
		finger.get_node("Shape").shape = shape
		for speed in [1.0, 3.0, 6.0, 12.0, 20.0]:
			await reach(right, at(0, 1.5 + 0.2 * rng.randf(), 0, random_orientation()), 0.3)
			presses.clear()
			await slide(right, Vector3(0, 0.7, 0), speed)
			await slide(right, Vector3(0, 1.5, 0), speed)
			exact += int(presses.size() == 1)
	check_equal("hits of 30 with exactly one press", exact, 30)


func test_a_slash_across_the_cap_between_two_ticks_is_one_press():
	add_button()
	await add_finger(right, Vector3(-0.5, 0.5, 0))
	await slide(right, Vector3(0.5, 0.5, 0), 20.0)
	await seconds(0.2)
	check_equal("presses and releases", [presses.size(), releases.size()], [1, 1])


func test_a_tap_that_lasts_one_frame_counts():
	add_button()
	await add_finger(right, Vector3(0, 0.015, 0))
	for _tap in 12:
		for height in [0.985, 1.015]:
			right.position.y = height
			await frames()
		await frames(20)
	check_equal("presses", presses.size(), 12)


func test_a_side_entry_keeps_its_offset():
	add_button()
	await add_finger(right, Vector3(0.2, TIP - 0.9 * TRAVEL, 0))
	await push(right, 0.9, 2.0)
	check_at_most("depth after the stab", button.get_depth(), 0.01)
	await push(right, 1.4)
	check_near("depth after pushing on", button.get_depth(), 0.5, 0.03)
	await push(right, -1.0)
	await push(right, 0.5)
	check_near("depth on coming back from above", button.get_depth(), 0.5, 0.03)


func test_it_stays_down_as_far_as_the_trace_reaches():
	add_button(at(0, 1, 0), {trace_depth = 0.3})
	await add_finger(right)
	await push(right, 14.0)
	check("pressed 28 cm below", button.is_pressed())
	await push(right, 18.0)
	check("released 36 cm below", not button.is_pressed())
	await push(right, -5.0)
	check_equal("presses after rising through it", presses.size(), 1)


func test_hysteresis():
	add_button()
	await add_finger(right)
	var states := []
	for share in [0.75, 0.85, 0.55, 0.85, 0.45, 0.75]:
		await push(right, share)
		states.append(button.is_pressed())
	check_equal("states", states, [false, true, true, true, false, false])


func test_the_deepest_of_several_pressers_holds_it():
	add_button()
	var first = await add_finger(left, Vector3(-0.02, 0.1, 0))
	var second = await add_finger(right, Vector3(0.02, 0.1, 0))
	await push(left, 0.9, 0.5, -0.02)
	await push(right, 0.6, 0.5, 0.02)
	check_equal("presser", button.get_presser(), first)
	await push(left, -3.0, 0.5, -0.02)
	check_near("depth under the other", button.get_depth(), 0.6, 0.02)
	check_equal("presser then", button.get_presser(), second)
	check_equal("presses and releases", [presses.size(), releases.size()], [1, 0])


func test_a_thrown_ball_presses_once_and_bounces_off_the_housing():
	add_button(at(0, 1, 0, turned(Vector3.RIGHT, 90)))
	add_body(&"StaticBody3D", Shapes.cube(1.0), at(0, 1, -0.5 - TRAVEL))
	var exact := 0
	for speed in [2.0, 4.0, 8.0, 15.0, 30.0]:
		for _throw in 6:
			presses.clear()
			var ball = add_ball(at(0, 1, 1.0 + rng.randf()), Vector3(0, 0, -speed))
			await seconds(2.2 / speed + 0.3)
			exact += int(presses.size() == 1)
			ball.free()
			await seconds(0.1)
	check_equal("throws of 30 with exactly one press", exact, 30)


func test_a_ball_that_bounces_off_a_cover_presses_nothing():
	if skip_unless(is_jolt(), "Godot Physics lets a ball sink into the cover"):
		return
	add_button(at(0, 1, 0, turned(Vector3.RIGHT, 90)), {travel = 0.004})
	add_body(&"StaticBody3D", Shapes.box(Vector3(1, 1, 0.004)), at(0, 1, 0.004))
	for _throw in 12:
		var ball = add_ball(at(0, 1, 0.2 + 0.1 * rng.randf()), Vector3(0, 0, -1.15))
		await seconds(0.4)
		check("it bounced", ball.linear_velocity.z > 0.0)
		ball.free()
	check_equal("presses", presses.size(), 0)


func add_ball(pose: Transform3D, velocity: Vector3):
	var properties := {
		gravity_scale = 0.0,
		linear_velocity = velocity,
		physics_material_override = create(&"PhysicsMaterial", {bounce = 0.8}),
	}
	return add_body(&"RigidBody3D", Shapes.sphere(0.03), pose, properties)


func test_a_housing_never_presses_even_far_away_on_a_moving_thing():
	var cart = add(&"Node3D", {position = Vector3(2000, 1, -500)})
	add_button(at(0.3, 0.1, 0), {}, cart)
	add_body(&"StaticBody3D", Shapes.cube(0.3), at(0.3, -0.06, 0), {}, cart)
	add_body(&"Area3D", Shapes.cube(2.0), Transform3D(), {}, cart)
	var deepest := [0.0]
	frame_drawn.connect(func(): deepest[0] = maxf(deepest[0], button.get_depth()))
	await seconds(0.2)
	ticked.connect(func(delta): cart.position += Vector3(3, 8, 1) * delta)
	ticked.connect(func(delta): cart.rotate(Vector3(0.6, 0, 0.8), delta))
	await seconds(2.0)
	check_equal("deepest", deepest[0], 0.0)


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


func test_toggle_mode_and_the_click():
	add_button(at(0, 1, 0), {toggle_mode = true, haptic_strength = 0.7})
	var toggles := watch(button.toggled)
	await add_finger(right)
	await push(right, 1.0)
	check_equal("clicks", right.pulses.size(), 1)
	check_near("amplitude", right.pulses[0].amplitude, 0.7, 0.01)
	check("it is on", button.toggled_on)
	await push(right, -3.0)
	right.pulses.clear()
	button.haptic_strength = 0.0
	await tap(right)
	check_equal("toggles", toggles, [[true], [false]])
	check_equal("clicks when silent", right.pulses.size() + left.pulses.size(), 0)


func test_a_cap_springs_back_and_its_own_collider_does_not_hold_it():
	add_button(at(0, 1, 0), {return_time = 0.5})
	var cap = add_body(&"StaticBody3D", Shapes.cube(0.1), at(0, -0.05, 0), {}, button)
	button.cap = cap
	var finger = await add_finger(right)
	await push(right, 1.0)
	check_near("cap down", cap.position.y, -0.05 - TRAVEL, 0.0003)
	finger.free()
	await seconds(0.25)
	check_near("depth half way back", button.get_depth(), 0.5, 0.05)
	await seconds(0.3)
	check_near("cap up", cap.position.y, -0.05, 1e-6)


func test_the_default_cap_shows_only_without_a_cap():
	add_button(at(0, 1, 0), {size = Vector2(0.2, 0.05)})
	await add_finger(right)
	await push(right, 0.5)
	var shown: MeshInstance3D = button.get_child(0, true)
	var bounds: AABB = shown.global_transform * shown.get_aabb()
	check_near("its top corner", bounds.end, Vector3(0.1, 1 - TRAVEL / 2, 0.025), 0.0003)
	check_equal("children that a game sees", button.get_child_count(), 0)
	button.cap = add(&"Node3D", {}, button)
	await seconds(0.1)
	check("it is hidden", not shown.visible)


func test_a_scaled_button_has_a_scaled_travel():
	add_button(at(0, 1, 0, Basis.from_scale(Vector3.ONE * 2)))
	await add_finger(right, Vector3(0.08, 0.1, 0))
	await push(right, 1.0, 0.5, 0.08)
	check_near("depth", button.get_depth(), 0.5, 0.02)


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
		PhysicsServer3D.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, at(0, 1.2 - time, 0))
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


func test_a_held_body_presses_and_its_hand_feels_the_click():
	add_button(at(0, 1, 0), {haptic_strength = 0.9})
	var bat = add_body(&"VelocityGrabbable", Shapes.cube(0.06), at(0, 1.5, 0), {gravity_scale = 0.0})
	right.place(at(0, 1.5, 0))
	var hand = add(&"HeftHand", {}, right.controller)
	await seconds(0.1)
	hand.grab(bat)
	await seconds(0.1)
	right.pulses.clear()
	for speed in [0.5, 4.0, 10.0]:
		for height in [0.9, 1.5]:
			await slide(right, Vector3(0, height, 0), speed)
			await seconds(0.2)
	check_equal("presses", presses.size(), 3)
	check_equal("clicks", right.pulses.filter(func(pulse): return pulse.amplitude > 0.89).size(), 3)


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
